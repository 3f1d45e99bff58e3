"""Takes a command from JSON to the rules, and takes the outcome to the database.

A view calls `parse` and then `send`. Under the campaign's lock, `send` loads the states that the command can reach,
lets the rules apply it, and saves the states that have changed.
"""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from accounts.limits import CHAT
from core.seats import Seat
from core.storage import group_sharing, groups, quotas, records, withdrawals
from core.storage.amendments import quote_line, rewrite_line
from core.storage.kinds import KINDS
from core.storage.snapshot import Snapshot
from core.storage.writes import Receipt, Result, Retry, Write, run_write
from rules import engine, registry
from rules.board.map_commands import RemovePicture
from rules.board.state import Board
from rules.characters import Character
from rules.core.base import Frozen, Key, Lenient, View
from rules.core.commands.base import Address, Command
from rules.core.commands.characters import Archive, SetPortrait
from rules.core.commands.lines import LineCommand
from rules.core.commands.talk import Talk
from rules.core.groups.commands import GroupCommand
from rules.core.groups.witnesses import follow_in_every_group
from rules.core.mentions import mentions
from rules.core.play import Play
from rules.core.ruleset import pick
from rules.dice.source import Dice
from rules.errors import InvalidError, MissingError
from rules.world import Outcome, World

LARGEST_GROUP = 200


class Group(Lenient):
    """The characters who each get the same command."""

    characters: Annotated[tuple[Key, ...], Field(min_length=1, max_length=LARGEST_GROUP)]


def new_dice() -> Dice:
    """Returns dice that draw on the operating system's randomness, so that nobody can predict them."""
    return Dice(secrets.SystemRandom())


def parse(seat: Seat, address: Address, body: dict[str, Any], subject: str | None = None) -> Command:
    """Returns the validated command that a request's body describes.

    `address` is the kind of thing that the command was sent to, such as "character". `subject` is that thing's id, if
    the URL names one. Raises `MissingError` if the game has no commands for the address, and `InvalidError` or
    pydantic's `ValidationError` if the body is wrong.
    """
    classes_by_type = registry.commands(seat.campaign.game, address)
    if not classes_by_type:
        raise MissingError
    if not isinstance(body.get("type"), str):
        raise InvalidError("missing", field="type")

    command_class = pick(classes_by_type, body["type"], "type")
    if subject:
        body = {**body, address: subject}
    return command_class.model_validate(body)


def parse_for_each(seat: Seat, body: dict[str, Any]) -> list[Command]:
    """Returns one command for each of the `characters` in the body. A character who is named twice gets it once."""
    group = Group.model_validate(body)
    command_body = dict(body)
    del command_body["characters"]
    character_ids = dict.fromkeys(group.characters)
    return [parse(seat, "character", command_body, character_id) for character_id in character_ids]


def send(seat: Seat, commands: Sequence[Command], retry: Retry | None = None) -> Receipt:
    """Performs some commands as one write. If the rules refuse any of them with a `RuleError`, nothing is saved."""
    if any(isinstance(command, Talk | LineCommand) for command in commands):
        # Chat has a rate limit of its own, and this raises an error once the sender is past it.
        CHAT.count(seat.user.id)

    if len(commands) == 1 and isinstance(commands[0], LineCommand):
        # Such a command works on an entry of the log, and not on any state.
        line_command = commands[0]
        return run_write(seat, lambda write: rewrite_line(write, line_command), retry)
    return run_write(seat, lambda write: perform(write, commands), retry, only_states=True)


def perform(write: Write, commands: Sequence[Command]) -> Result:
    """Applies some commands within a write that is under way, saves the outcome, and returns the sender's answer."""
    if not all(_prepares_deletion(command) for command in commands):
        quotas.check(write.seat.campaign)

    snapshot = write.snapshot
    world = _world_for(snapshot, commands)
    outcome = engine.apply(snapshot.game, world, commands, snapshot.ruleset, new_dice(), write.seat.viewer)
    _save_outcome(write, world, outcome)
    for command in commands:
        if isinstance(command, Talk) and command.quote is not None:
            quote_line(write, command.quote)
    return outcome.result


def run_in_write(write: Write, act: Callable[[Play], object]) -> None:
    """Runs work of the rules that is not a command, such as rolling a draft, and saves it.

    The play that `act` gets has only the states that every command gets, such as the clock.
    """
    quotas.check(write.seat.campaign)
    world = _world_for(write.snapshot, [])
    _save_outcome(write, world, _outcome_of(write, world, act))


def change_outside_undo(write: Write, character_id: str, **changes: Any) -> None:
    """Changes some fields of a character in a way that cannot be undone. Other groups go on seeing it as it was."""
    world = _world_for(write.snapshot, [], also=[character_id])
    outcome = _outcome_of(write, world, lambda play: play.put(play[character_id].but(**changes)))
    write.save_outside_undo({character_id: outcome.world.characters[character_id]})


def _outcome_of(write: Write, world: World, act: Callable[[Play], object]) -> Outcome:
    snapshot = write.snapshot
    play = Play(snapshot.game, world, snapshot.ruleset, new_dice(), write.seat.viewer)
    act(play)
    if play.groups.groups:
        follow_in_every_group(play, world)
    return engine.outcome(play)


def preview(seat: Seat, command: Command) -> View:
    """Returns what the sender may know of a command before sending it, such as its odds. Nothing is saved."""
    snapshot = seat.stored
    world = _world_for(snapshot, [command])
    return engine.preview(snapshot.game, world, command, snapshot.ruleset, seat.viewer)


def _prepares_deletion(command: Command) -> bool:
    """Returns whether a command is a step towards making room, which even a full campaign must allow.

    A character is archived before it is deleted, and a picture is taken off its character or its map first.
    """
    if isinstance(command, SetPortrait):
        return command.image is None
    return isinstance(command, Archive | RemovePicture)


def _world_for(snapshot: Snapshot, commands: Sequence[Command], also: Sequence[str] = ()) -> World:
    """Returns a world with every state that the commands name or ask for, and `also` these characters."""
    collection_ids = _ids_in_needed_collections(snapshot, commands)
    character_ids = [*_needed_character_ids(snapshot, commands), *also]
    if any(isinstance(command, GroupCommand) for command in commands):
        collection_ids += groups.ids_known_apart(snapshot)
        character_ids += collection_ids
    # A collection may hold encounters or other states. Each of the two lists ignores the ids that are not its own.
    encounter_ids = _named_encounter_ids(commands) + collection_ids
    named_ids = _other_needed_ids(commands)
    other_ids = named_ids + collection_ids
    if _needs_shown_maps(snapshot, commands, character_ids):
        encounter_ids += _resting_encounter_ids(snapshot, commands)
        other_ids += _explored_map_ids(snapshot)
    world = snapshot.world(character_ids, encounter_ids, other_ids)

    next_ids = _map_ids_to_count(snapshot, world, named_ids)
    for command in commands:
        next_ids += command.needs_next(world)
    if next_ids:
        world = snapshot.world(character_ids, encounter_ids, other_ids + next_ids)

    addresses = {command.address for command in commands}
    for kind in KINDS.values():
        if kind.extra_states and kind.name in addresses:
            world = replace(world, others={**world.others, **kind.extra_states(snapshot)})
    return world


def _needed_character_ids(snapshot: Snapshot, commands: Sequence[Command]) -> list[str]:
    """Returns the ids of the characters that the commands name, after those of the party or the NPCs if asked for."""
    characters = []
    # Who is in which group follows from the whole party.
    if snapshot.groups.groups or any(command.needs_party or command.needs_everyone for command in commands):
        characters += snapshot.collection("party")
    if any(command.needs_everyone for command in commands):
        characters += snapshot.collection("npcs")

    character_ids = [character.id for character in characters]
    character_ids.extend(mentions(tuple(commands)))
    return character_ids


def _named_encounter_ids(commands: Sequence[Command]) -> list[str]:
    encounter_ids = []
    for command in commands:
        encounter_id = getattr(command, "encounter", None)
        if encounter_id:
            encounter_ids.append(encounter_id)
    return encounter_ids


def _other_needed_ids(commands: Sequence[Command]) -> list[str]:
    """Returns the ids of the states that the commands were sent to, and then of those that they ask for by id."""
    state_ids = []
    for command in commands:
        for address in (command.address, *command.also_at):
            kind = KINDS.get(address)
            if kind is not None and not kind.single:
                # A command that is sent to a board, for example, has the board's id in a field called `board`.
                state_ids.append(getattr(command, address))
    for command in commands:
        state_ids += command.needs()
    return [state_id for state_id in state_ids if state_id]


def _needs_shown_maps(snapshot: Snapshot, commands: Sequence[Command], character_ids: list[str]) -> bool:
    """Returns whether the commands may change what the party sees, or concern an NPC who may be out of its sight."""
    # While the party is split, every group's view is worked out after each command.
    if snapshot.groups.groups or any(command.may_change_view for command in commands):
        return True
    return any(character.npc for character in snapshot.load(character_ids, Character).values())


def _map_ids_to_count(snapshot: Snapshot, world: World, named_ids: list[str]) -> list[str]:
    """Returns the ids of the lasting maps if a command names a quick one, which then counts towards their limit."""
    for state_id in named_ids:
        state = world.others.get(state_id)
        if isinstance(state, Board) and state.name is None:
            return [board.id for board in snapshot.collection("maps")]
    return []


def _resting_encounter_ids(snapshot: Snapshot, commands: Sequence[Command]) -> list[str]:
    """Returns the ids of the shown encounters that are not running, if a command to a character could bear on them.

    Such a character may stand on an encounter's map. A running fight needs no listing, since its characters name it.
    """
    # While the party is split, any command may change something that one group is watching.
    if not snapshot.groups.groups and not any(command.address == "character" for command in commands):
        return []
    encounters = snapshot.collection("encounters")
    return [encounter.id for encounter in encounters if not encounter.secret and not encounter.running]


def _explored_map_ids(snapshot: Snapshot) -> list[str]:
    """Returns the ids of the maps on the stages. They decide whether the party sees what a command does."""
    return [map_id for stage in snapshot.stages for map_id in stage.all_maps]


def _ids_in_needed_collections(snapshot: Snapshot, commands: Sequence[Command]) -> list[str]:
    state_ids = []
    for command in commands:
        for name in command.needs_collections:
            state_ids += [state.id for state in snapshot.collection(name)]
    return state_ids


def _changed_states(campaign_id: str, old_world: World, new_world: World) -> dict[str, Frozen]:
    """Returns the states of the new world that are new or different, by their records' keys."""
    old_states = old_world.parts()
    changed_states = {}
    for part, state in new_world.parts().items():
        old_state = old_states.get(part)
        # A state that the rules have left alone is the very same object, which is much quicker to tell than equality.
        if state is not old_state and state != old_state:
            changed_states[records.key_of(campaign_id, part)] = state
    return changed_states


def _save_outcome(write: Write, old_world: World, outcome: Outcome) -> None:
    """Saves the states that the rules have changed, and puts the events and the dice into the write's entry."""
    campaign = write.seat.campaign
    changed_states = _changed_states(campaign.id, old_world, outcome.world)
    events = [group_sharing.with_meeting(write.snapshot, event) for event in outcome.events]

    # What a command relied on, such as an attacker's sheet, is stamped too. It then cannot be undone from under it.
    relied_on_keys = sorted(records.key_of(campaign.id, part) for part in outcome.relied_on)
    # A command may rely on a state that it had no need to read, and a record must be read before it is stamped.
    write.snapshot.load(relied_on_keys, object)
    stamps = dict.fromkeys([*changed_states, *relied_on_keys], campaign.revision)
    write.save(changed_states, stamps)

    if campaign.has_split:
        viewer = write.seat.viewer
        events = groups.keep_apart(write.snapshot.as_saved(), events, () if viewer.gm else (write.seat.user.id,))
    write.report(events)
    has_withdrawn = withdrawals.withdraw(campaign, campaign.revision, events)
    has_shared = group_sharing.share(campaign, campaign.revision, events)
    write.rewrote_lines = has_withdrawn or has_shared
    write.entry.dice = outcome.dice
    write.entry.entered = outcome.entered
    write.entry.revealing = outcome.revealing
