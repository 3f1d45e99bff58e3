"""Takes a command from JSON to the rules, and their outcome to the database."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Annotated, Any

from pydantic import BaseModel, Field

from accounts.limits import CHAT
from core.seats import Seat
from core.storage import quotas, records, withdrawals
from core.storage.amendments import rewrite_line
from core.storage.kinds import KINDS
from core.storage.snapshot import Snapshot
from core.storage.writes import Receipt, Retry, Write, write
from rules import engine, registry
from rules.core.base import Key, View
from rules.core.commands.base import Address, Command
from rules.core.commands.characters import Archive, SetPortrait
from rules.core.commands.lines import LineCommand
from rules.core.commands.talk import Talk
from rules.core.mentions import mentions
from rules.core.play import Play
from rules.core.ruleset import pick
from rules.dice.source import Dice
from rules.errors import InvalidError, MissingError
from rules.world import Outcome, World


def new_dice() -> Dice:
    return Dice(secrets.SystemRandom())


def parse(seat: Seat, address: Address, body: dict[str, Any], subject: str | None = None) -> Command:
    """`subject` is the character or encounter that the route names."""
    known = registry.commands(seat.campaign.game, address)
    if not known:
        raise MissingError
    if not isinstance(body.get("type"), str):
        raise InvalidError("missing", field="type")
    command = pick(known, body["type"], "type")
    return command.model_validate({**body, address: subject} if subject else body)


class Group(BaseModel):
    characters: Annotated[tuple[Key, ...], Field(min_length=1, max_length=200)]


def parse_for_each(seat: Seat, body: dict[str, Any]) -> list[Command]:
    """A character's command, with a list of `characters` who each get it."""
    command = {field: value for field, value in body.items() if field != "characters"}
    return [parse(seat, "character", command, each) for each in dict.fromkeys(Group.model_validate(body).characters)]


def _world_for(snapshot: Snapshot, commands: Sequence[Command]) -> World:
    everyone = any(command.needs_everyone for command in commands)
    party = snapshot.collection("party") if everyone or any(command.needs_party for command in commands) else []
    npcs = snapshot.collection("npcs") if everyone else []
    cast = [*(each.id for each in (*party, *npcs)), *mentions(tuple(commands))]
    encounters = [encounter for command in commands if (encounter := getattr(command, "encounter", None))]
    with_ids = [kind.name for kind in KINDS.values() if not kind.single]
    subjects = [getattr(command, command.address) for command in commands if command.address in with_ids]
    named = [key for command in commands for key in command.needs() if key]
    shelved = [
        each.id
        for command in commands
        for collection in command.needs_collections
        for each in snapshot.collection(collection)
    ]
    world = snapshot.world(cast, [*encounters, *shelved], [*subjects, *named, *shelved])
    for kind in KINDS.values():
        if kind.lends and any(command.address == kind.name for command in commands):
            world = replace(world, others={**world.others, **kind.lends(snapshot)})
    return world


def _keep(current: Write, before: World, outcome: Outcome) -> dict[str, Any]:
    old, campaign = before.parts(), current.seat.campaign
    changed = {key: state for key, state in outcome.world.parts().items() if state != old.get(key)}
    states = {records.key_of(campaign.id, key): state for key, state in changed.items()}
    relied_on = sorted(records.key_of(campaign.id, key) for key in outcome.relied_on)
    current.snapshot.load(relied_on, object)  # A command may rely on a state that it had no need to read.
    current.save(states, dict.fromkeys([*states, *relied_on], campaign.revision))
    current.report(outcome.events)
    current.rewrote_lines = withdrawals.withdraw(campaign, campaign.revision, outcome.events)
    current.entry.dice, current.entry.entered = outcome.dice, outcome.entered
    current.entry.revealing = outcome.revealing
    return outcome.result


def _makes_room(command: Command) -> bool:
    """What is to be deleted is first archived, or taken off show."""
    return isinstance(command, Archive) or (isinstance(command, SetPortrait) and command.image is None)


def perform(current: Write, commands: Sequence[Command]) -> dict[str, Any]:
    if not all(map(_makes_room, commands)):
        quotas.check(current.seat.campaign)
    snapshot = current.snapshot
    world = _world_for(snapshot, commands)
    return _keep(
        current, world, engine.apply(snapshot.game, world, commands, snapshot.ruleset, new_dice(), current.seat.viewer)
    )


def run_in_write(current: Write, act: Callable[[Play], object]) -> None:
    """For the rules' work that is no command, and needs nothing loaded: rolling a draft, setting up a demo."""
    quotas.check(current.seat.campaign)
    snapshot = current.snapshot
    world = snapshot.world()
    play = Play(snapshot.game, world, snapshot.ruleset, new_dice(), current.seat.viewer)
    act(play)
    _keep(current, world, engine.outcome(play))


def send(seat: Seat, commands: Sequence[Command], retry: Retry | None = None) -> Receipt:
    if any(isinstance(command, Talk | LineCommand) for command in commands):
        CHAT.count(seat.user.id)
    if len(commands) == 1 and isinstance(command := commands[0], LineCommand):
        return write(seat, lambda current: rewrite_line(current, command), retry)
    return write(seat, lambda current: perform(current, commands), retry, only_states=True)


def preview(seat: Seat, command: Command) -> View:
    snapshot = seat.snapshot
    return engine.preview(snapshot.game, _world_for(snapshot, [command]), command, snapshot.ruleset, seat.viewer)
