"""Keeps a known NPC as the players last saw it, while it is in a fight without their knowledge.

It stays in their list of characters, since its going would give the ambush away. So would a change in its health.
"""

from rules.characters import Character
from rules.core.play import Play
from rules.core.stage.state import Stage
from rules.world import World


def _lurkers(play: Play) -> set[str]:
    """Returns those who are in a running fight in which the players cannot see them."""
    found = set()
    for fight in play.encounters.values():
        if not fight.running:
            continue
        for combatant in fight.combatants:
            if combatant.concealed and not combatant.left:
                found.add(combatant.character)
    return found


def _stands_in_the_open(play: Play, character: str) -> bool:
    for fight in play.encounters.values():
        if fight.secret or fight.phase in ("wrap_up", "closed"):
            continue
        combatant = fight.find(character)
        if combatant and not combatant.concealed and not combatant.left:
            return True
    return False


def _is_on_stage(world: World, character: str) -> bool:
    stage = world.others.get("stage")
    return isinstance(stage, Stage) and stage.scene is not None and character in stage.scene.cast


def _is_named_in_public(play: Play, character: str) -> bool:
    for event in play.events:
        if event.readers is not None:
            continue
        for value in event.values.values():
            if isinstance(value, dict) and value.get("id") == character:
                return True
    return False


def _is_seen_again(play: Play, before: World, character: Character) -> bool:
    if _stands_in_the_open(play, character.id):
        return True
    if _is_on_stage(play.world, character.id) and not _is_on_stage(before, character.id):
        return True
    earlier = before.characters.get(character.id, character)
    if character.exposure != earlier.exposure:
        return True
    # The log has told everyone of this change, so their list must agree with it.
    return character != earlier and _is_named_in_public(play, character.id)


def update_last_seen(play: Play, before: World) -> None:
    """Remembers each known NPC that has begun to lurk, and brings the players up to date on each that they meet."""
    lurkers = _lurkers(play)
    for character in list(play.characters.values()):
        if character.id not in lurkers:
            if character.last_seen and _is_seen_again(play, before, character):
                play.put(character.but(last_seen=None))
        elif character.npc and character.exposure != "hidden" and character.last_seen is None:
            # The command that made it a lurker may also have changed it, so it is remembered as it was before that.
            earlier = before.characters.get(character.id, character)
            play.put(character.last_seen_as(earlier))
