"""Fills a new campaign with its game's first evening, and plays it up to where the demo begins."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from campaigns.journal import writing
from campaigns.journal.schemas import PageEdit
from core.seats import Seat
from core.storage import commands
from core.storage.writes import Write, run_write
from rules.core.commands.base import Command
from rules.core.play import Play
from table.adventures.arrivals import Demo, Part
from table.adventures.bringing import add_adventure
from table.adventures.evenings import Step, evening_of, start_of
from table.adventures.planning import Plan


def _new_ids(plan: Plan) -> dict[str, str]:
    """Returns the campaign's id for each id of the evening."""
    builder = plan.builder
    return {
        **plan.pages.ids,
        **plan.route.place_ids,
        **builder.character_ids,
        **builder.scene_ids,
        **builder.map_ids,
        **builder.encounter_ids,
    }


def _with_new_ids(value: Any, new_ids: Mapping[str, str]) -> Any:
    """Returns some of a step with the campaign's ids in place of those that are marked with "@"."""
    if isinstance(value, list):
        return [_with_new_ids(item, new_ids) for item in value]
    if isinstance(value, dict):
        return {name: _with_new_ids(item, new_ids) for name, item in value.items()}
    if isinstance(value, str) and value.startswith("@"):
        return new_ids[value.removeprefix("@")]
    return value


def command_for(seat: Seat, step: Step, new_ids: Mapping[str, str]) -> Command:
    """Returns the command of a step, given the campaign's id for each id of the evening."""
    return commands.parse(seat, step.at, _with_new_ids(step.model_extra, new_ids))


def perform(seat: Seat, batch: Sequence[Command], logged: bool) -> None:
    """Performs some commands. They cannot be undone, since a demo has nothing earlier to go back to."""

    def work(write: Write) -> None:
        commands.perform(write, batch)
        write.close_to_undo()
        if not logged:
            write.report([])

    run_write(seat, work)


def _add_sample_catalogue(seat: Seat) -> None:
    """Gives the campaign the sample entries of its game's catalogue, if the game has one."""
    catalogue = seat.campaign.game.catalogue
    if catalogue is None:
        return

    def add_entries(play: Play) -> None:
        for entry in catalogue.starter():
            entry_id = play.dice.new_id()
            play.others[entry_id] = entry.but(id=entry_id)

    def work(write: Write) -> None:
        commands.run_in_write(write, add_entries)
        write.close_to_undo()

    run_write(seat, work)


def set_up_demo(seat: Seat, opening: bool, **signal: Any) -> None:
    """Sets up the demo. It begins at the first scene with `opening`, and otherwise at the first fight or contest."""
    game = seat.campaign.game
    start = start_of(game)
    # Nothing can be bought during a film, and a demo of the first fight is also for trying the shop.
    shared_parts: list[Part] = ["characters", "route", "catalogue"]
    if opening:
        shared_parts.append("film")
    language = seat.viewer.language
    plan = Plan(seat, evening_of(game, language), shared_parts, take_rules=True)
    new_ids = _new_ids(plan)
    plan.demo = Demo(language=language, ids=new_ids)
    add_adventure(plan)

    for page_id in start.open_pages:
        writing.edit_page(seat, plan.pages.ids[page_id], PageEdit(visibility="table"))
    _add_sample_catalogue(seat)

    steps = start.ready + (start.opening if opening else start.action)
    for logged, neighbours in groupby(steps, key=lambda step: step.logged):
        perform(seat, [command_for(seat, step, new_ids) for step in neighbours], logged)
