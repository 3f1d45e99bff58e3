"""Shows the players a known NPC as they last saw it, while it lurks in a fight without their knowledge.

If the NPC vanished from their list of characters, that would give the ambush away. So would a change in its health.
The NPC therefore keeps an earlier copy of itself in `last_seen`, and the players are shown that copy.
"""

from rules.characters import Character
from rules.core.play import Play
from rules.core.stage.state import Stage
from rules.world import World


def _lurker_ids(play: Play) -> set[str]:
    """Returns the ids of the characters who are in a running fight where the players cannot see them."""
    character_ids = set()
    for fight in play.encounters.values():
        if not fight.running:
            continue
        for combatant in fight.combatants:
            if combatant.concealed and not combatant.left:
                character_ids.add(combatant.character)
    return character_ids


def _is_visible_in_a_fight(play: Play, character_id: str) -> bool:
    """Returns whether the players can see the character in a fight that is not yet over."""
    for fight in play.encounters.values():
        if fight.secret or fight.phase in ("wrap_up", "closed"):
            continue
        combatant = fight.find(character_id)
        if combatant and not combatant.concealed and not combatant.left:
            return True
    return False


def _is_on_stage(world: World, character_id: str) -> bool:
    """Returns whether the character is in the cast of the scene that the players are being shown."""
    stage = world.others.get("stage")
    if not isinstance(stage, Stage) or stage.scene is None:
        return False
    return character_id in stage.scene.cast


def _is_named_in_public(play: Play, character_id: str) -> bool:
    """Returns whether the command has named the character in an event that everyone can read."""
    for event in play.events:
        if event.readers is not None:
            continue
        for value in event.values.values():
            # An event holds a character as a dictionary with its id and its name.
            if isinstance(value, dict) and value.get("id") == character_id:
                return True
    return False


def _is_seen_again(play: Play, before: World, character: Character) -> bool:
    """Returns whether the players now meet the character again. `before` is the world before the command."""
    if _is_visible_in_a_fight(play, character.id):
        return True
    if _is_on_stage(play.world, character.id) and not _is_on_stage(before, character.id):
        return True
    earlier = before.characters.get(character.id, character)
    if character.exposure != earlier.exposure:
        return True
    # If the log has told everyone of a change to the character, their list must agree with the log.
    return character != earlier and _is_named_in_public(play, character.id)


def update_last_seen(play: Play, before: World) -> None:
    """Sets `last_seen` on each known NPC that has begun to lurk, and clears it on each that the players meet again.

    This runs after every command. `before` is the world as it was before that command.
    """
    lurker_ids = _lurker_ids(play)
    for character in list(play.characters.values()):
        if character.id in lurker_ids:
            is_known_npc = character.npc and character.exposure != "hidden"
            if is_known_npc and character.last_seen is None:
                # The command that hid the NPC may also have changed it, so the copy is from before that command.
                earlier = before.characters.get(character.id, character)
                play.put(character.last_seen_as(earlier))
        elif character.last_seen and _is_seen_again(play, before, character):
            play.put(character.but(last_seen=None))
