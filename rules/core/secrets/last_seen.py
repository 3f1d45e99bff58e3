"""Shows the players a known NPC as they last saw it, while it lurks in a fight or is out of their sight on a map.

If the NPC vanished from their list of characters, that would give an ambush away. So would a change in its health.
The NPC therefore keeps an earlier copy of itself in `last_seen`, and the players are shown that copy.
"""

from rules.board.out_of_sight import ids_by_sight
from rules.board.standing import is_stranger
from rules.characters import Character
from rules.core.events import GM_ONLY, Event
from rules.core.play import Play
from rules.core.stage.commands import get_stage
from rules.tracker import order

HEARD = ("said", "whispered")
"""These are the codes of the events that reach the players from someone whom they cannot see."""
SIGHTINGS = ("revealed", "moved")
"""The players read an event with one of these codes only if they have seen its character, however briefly."""


def _lurker_ids(play: Play) -> set[str]:
    """Returns the ids of the characters who are in a running fight where the players cannot see them."""
    character_ids = set()
    for fight in play.encounters.values():
        if not fight.running or fight.is_elsewhere:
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


def _is_on_stage(play: Play, character_id: str) -> bool:
    """Returns whether the character is in the cast of the scene that the players are being shown."""
    scene = get_stage(play).scene
    return scene is not None and character_id in scene.cast


def _ids_named_in(play: Play, event: Event) -> set[str]:
    # An event holds a character as a dictionary with its id and its name.
    dictionaries = [value for value in event.values.values() if isinstance(value, dict)]
    return {value["id"] for value in dictionaries if value.get("id") in play.characters}


def _is_named_in_public(play: Play, character_id: str) -> bool:
    """Returns whether the command has named the character in an event that everyone can read."""
    return any(event.readers is None and character_id in _ids_named_in(play, event) for event in play.events)


def _is_seen_again(play: Play, before: Play, character: Character) -> bool:
    """Returns whether the players meet the character away from a fight. `before` has the earlier world."""
    if _is_on_stage(play, character.id) and not _is_on_stage(before, character.id):
        return True
    earlier = before.characters.get(character.id, character)
    if character.exposure != earlier.exposure:
        return True
    # If the log has told everyone of a change to the character, their list must agree with the log.
    return character != earlier and _is_named_in_public(play, character.id)


def _glimpsed_ids(play: Play) -> set[str]:
    """Returns the ids of those whom the party has seen in passing during the command."""
    character_ids = set(play.glimpsed)
    for event in play.events:
        if event.readers is None and event.code in SIGHTINGS:
            character_ids |= _ids_named_in(play, event)
    return character_ids


def _includes_the_party(play: Play, character_ids: set[str]) -> bool:
    return not all(is_stranger(play[character_id]) for character_id in character_ids)


def _ids_in_contact(play: Play) -> set[str]:
    """Returns the ids of those who have dealt with one of the party during the command, such as by a shot."""
    character_ids: set[str] = set()
    for event in play.events:
        named_ids = _ids_named_in(play, event)
        if event.readers is None and _includes_the_party(play, named_ids):
            character_ids |= named_ids
    return character_ids


def _looks_different(character: Character, earlier: Character) -> bool:
    """Returns whether any of the fields that `last_seen` stands in for has changed."""
    return (character.sheet, character.effects, character.growth) != (earlier.sheet, earlier.effects, earlier.growth)


def _withhold_events(play: Play, unwatched_ids: set[str]) -> None:
    """Keeps the events that name any of these characters for the GM, unless one of the party has a part in them."""
    for position, event in enumerate(play.events):
        named_ids = _ids_named_in(play, event)
        if event.code == "overridden":
            named_ids = set(play.mentioned)
        if event.code not in HEARD and named_ids & unwatched_ids and not _includes_the_party(play, named_ids):
            play.events[position] = event.but(readers=GM_ONLY)


def _keep_marks_as_seen(play: Play, earlier_play: Play, unwatched_ids: set[str]) -> None:
    """Stores whether a combatant seemed out before the GM marked it out of sight, until the party sees it again."""
    for fight in list(play.encounters.values()):
        if fight.phase == "closed" or fight.is_elsewhere:
            continue
        earlier_fight = earlier_play.encounters.get(fight.id, fight)
        for combatant in fight.combatants:
            character_id = combatant.character
            if character_id not in unwatched_ids and combatant.out_as_seen is None:
                continue
            earlier = earlier_fight.find(character_id) or combatant
            if character_id in unwatched_ids and combatant.out != earlier.out:
                seemed_out = order.seems_out(earlier_play, earlier)
                fight = fight.with_combatant_changed(character_id, out_as_seen=seemed_out)
            elif character_id not in unwatched_ids:
                fight = fight.with_combatant_changed(character_id, out_as_seen=None)
        play.encounters[fight.id] = fight


def update_last_seen(play: Play, earlier_play: Play) -> None:
    """Keeps from the players what has happened to each NPC out of their sight, and updates those that they meet again.

    This runs after every command. `earlier_play` has the world as it was before that command.
    """
    before = earlier_play.world
    lurker_ids = _lurker_ids(play)
    in_sight, out_of_sight = ids_by_sight(play)
    _, out_of_sight_before = ids_by_sight(earlier_play)
    glimpsed_ids = _glimpsed_ids(play)
    seen_ids = in_sight | glimpsed_ids
    unwatched_ids = (out_of_sight & out_of_sight_before) - glimpsed_ids - _ids_in_contact(play)
    _withhold_events(play, unwatched_ids)

    for character in list(play.characters.values()):
        # The command that hid the NPC may also have changed it, so the copy is from before that command.
        earlier = before.characters.get(character.id, character)
        # An NPC that is only out of sight needs no copy until it changes. So a move stores no character.
        has_changed_unwatched = character.id in unwatched_ids and _looks_different(character, earlier)
        if character.id in lurker_ids or has_changed_unwatched:
            is_known_npc = character.npc and character.exposure != "hidden"
            if is_known_npc and character.last_seen is None:
                play.put(character.last_seen_as(earlier))
        elif character.last_seen:
            is_in_open_fight = character.id not in out_of_sight and _is_visible_in_a_fight(play, character.id)
            if character.id in seen_ids or is_in_open_fight or _is_seen_again(play, earlier_play, character):
                play.put(character.but(last_seen=None))
    _keep_marks_as_seen(play, earlier_play, unwatched_ids)
