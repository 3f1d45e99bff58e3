"""Works out, after a command, what each group of a split party has noticed of it and what it has missed.

A *witness* is a play from the point of view of one group, or of the whole table, in which no command is sent.
"""

from rules.board.memory import remember_changes
from rules.board.out_of_sight import ids_by_sight
from rules.board.sightings import notice_on_shown_maps
from rules.board.standing import is_stranger
from rules.characters import SEEN_AT_A_GLANCE, Character, Viewer
from rules.core.events import Event
from rules.core.groups.companions import follow_companions
from rules.core.groups.namesakes import tell_apart
from rules.core.groups.untold import follow_meetings
from rules.core.play import Play
from rules.core.secrets.last_seen import update_last_seen
from rules.tracker.flow import settle_all
from rules.tracker.state import Encounter
from rules.tracker.visibility import notice_foes
from rules.world import World


def witness_of(play: Play, world: World, group_id: str | None) -> Play:
    """Returns a play of a world as a group knows it or, with None, as the whole table does."""
    return Play(play.game, world, play.ruleset, play.server_dice, Viewer(group=group_id))


def assign_encounters(play: Play, before: World) -> None:
    """Gives each presented encounter to the groups that are in it, or else to the one that it was presented in."""
    for fight in list(play.encounters.values()):
        if fight.phase == "closed" or (fight.secret and not fight.groups):
            continue
        group_ids = play.groups_in_fight(fight.id)
        earlier = before.encounters.get(fight.id)
        if not group_ids and play.group and (earlier is None or earlier.secret):
            group_ids = [play.group]
        if set(group_ids) != set(fight.groups):
            play.encounters[fight.id] = fight.but(groups=tuple(group_ids), secret=False)


def _own_fights(witness: Play) -> list[Encounter]:
    """Returns the encounters that a group is being shown, and that are not over."""
    shown = [fight for fight in witness.encounters.values() if not fight.secret]
    return [fight for fight in shown if fight.phase not in ("wrap_up", "closed")]


def _ids_met_in_fights(witness: Play) -> set[str]:
    character_ids = set()
    for fight in _own_fights(witness):
        for combatant in fight.combatants:
            if not combatant.left and not combatant.concealed:
                character_ids.add(combatant.character)
    return character_ids


def _meet_foes_of_allies(witness: Play) -> None:
    """Makes known to a group the foes in its fights that another group met first, under the names they got then."""
    newcomer_ids = set()
    for character_id in _ids_met_in_fights(witness):
        character = witness[character_id]
        for acquaintance in character.apart.values():
            if witness[character_id].exposure == "hidden" and acquaintance.exposure != "hidden":
                witness.put(character.but(name=acquaintance.name, exposure="seen"))
                newcomer_ids.add(character_id)
    tell_apart(witness, newcomer_ids)


def _keep_as_last_seen(witness: Play, character: Character, earlier: Character) -> None:
    """Has a group go on knowing a character as it did before the command."""
    last_seen = earlier.last_seen
    if last_seen is None and character.differs_from(earlier):
        witness.put(character.last_seen_as(earlier))
    elif last_seen is not None and character.last_seen is None:
        witness.put(character.last_seen_as(last_seen))


def _amend_memory(witness: Play, character_id: str, earlier: Character, fields: tuple[str, ...]) -> None:
    """Puts into a group's memory of a character what has changed in these fields, since the group was told of that."""
    character = witness[character_id]
    changes = {}
    for name in fields:
        if getattr(character, name) != getattr(earlier, name):
            changes[name] = getattr(character, name)
    if character.last_seen and changes:
        witness.put(character.but(last_seen=character.last_seen.but(**changes)))


def _ids_seen_to_be_gone(witness: Play, earlier_witness: Play) -> set[str]:
    """Returns the ids of the archived characters that a group still counts on, and would see if they were there."""
    expected = {}
    for character in witness.characters.values():
        earlier = earlier_witness.characters.get(character.id, character)
        if character.archived and not (earlier.last_seen or earlier).archived:
            expected[character.id] = character.but(archived=False, binned=None)
    if not expected:
        return set()
    believed = witness_of(witness, witness.stored_world(), witness.group)
    believed.characters |= expected
    in_sight, _ = ids_by_sight(believed)
    return in_sight & expected.keys()


def _miss_what_happened_elsewhere(witness: Play, earlier_witness: Play, was_there: bool) -> None:
    """Keeps from a group the changes to other groups' characters and, unless it `was_there`, those to NPCs."""
    in_sight, _ = ids_by_sight(witness)
    met_ids = in_sight | witness.glimpsed | _ids_met_in_fights(witness)
    met_ids |= _ids_seen_to_be_gone(witness, earlier_witness)
    for character in list(witness.characters.values()):
        earlier = earlier_witness.characters.get(character.id, character)
        home_id = witness.groups.of_character(character)
        if character.id in met_ids or (home_id and home_id == witness.group):
            is_outdated = character.last_seen and character.last_seen.archived != character.archived
            if character.last_seen and (is_outdated or not is_stranger(character)):
                witness.put(character.but(last_seen=None))
        elif home_id and character.id not in earlier_witness.characters:
            witness.put(character.last_seen_as(character.but(exposure="hidden")))
        elif home_id or (not was_there and character.exposure != "hidden" and character.differs_from(earlier)):
            _keep_as_last_seen(witness, character, earlier)
        if was_there:
            _amend_memory(witness, character.id, earlier, ("exposure",) if home_id else SEEN_AT_A_GLANCE)


def _is_told(event: Event, group_id: str | None) -> bool:
    return event.apart is None or group_id in event.apart.groups


def _look_round(witness: Play, before: World) -> None:
    """Reveals whoever has come into a group's view, and carries on its fights."""
    _meet_foes_of_allies(witness)
    for fight in _own_fights(witness):
        if witness.group in fight.groups:
            with witness.within(fight.id):
                notice_foes(witness)
    notice_on_shown_maps(witness)
    if witness.group:
        with witness.within(None):
            settle_all(witness, before)


def _follow_in(play: Play, before: World, group_id: str | None) -> None:
    """Brings one group's knowledge up to date, and adds to the play's events what that group has noticed."""
    witness = witness_of(play, play.stored_world(), group_id)
    was_there = play.group in (None, group_id)
    told = [position for position, event in enumerate(play.events) if _is_told(event, group_id)]
    witness.events = [play.events[position] for position in told]
    witness.mentioned = play.mentioned
    if was_there:
        witness.glimpsed = set(play.glimpsed)

    _look_round(witness, before)
    earlier_witness = witness_of(play, before, group_id)
    remember_changes(witness, earlier_witness)
    update_last_seen(witness, earlier_witness)
    _miss_what_happened_elsewhere(witness, earlier_witness, was_there)
    follow_meetings(witness, earlier_witness)
    follow_companions(witness, earlier_witness)

    play.adopt(witness.stored_world())
    play.relied_on |= witness.relied_on
    if group_id is None:
        # The whole table has no log of its own. Each group is told what it has noticed.
        return
    if was_there:
        # An event about someone who is out of the group's sight has been withheld.
        for position, event in zip(told, witness.events, strict=False):
            if event is not play.events[position]:
                play.events[position] = event
    play.events += witness.events[len(told) :]


def follow_in_every_group(play: Play, before: World) -> None:
    """Brings every group's knowledge up to date. `before` is the world as the command found it."""
    for group_id in (*play.groups.ids, None):
        _follow_in(play, before, group_id)
