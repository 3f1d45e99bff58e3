"""Gives another group the start that a demo gave the first, since an export leaves all of that out.

The demo's `Arrival` has the ids of the evening's things, so they are found whatever they are called now.
"""

from dataclasses import replace
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from campaigns.journal import writing
from campaigns.journal.schemas import PageEdit
from core.seats import Seat
from core.web.problems import problem
from rules.errors import InvalidError, MissingError, RuleError
from table.adventures import demos
from table.adventures.arrivals import Demo, arrivals_in
from table.adventures.contents import Adventure, SavedRoute
from table.adventures.evenings import Step, evening_of, start_of
from table.adventures.material import texts_in
from table.adventures.planning import Plan


class _EveningThing(NamedTuple):
    """This is one thing of a first evening."""

    sort: str
    name: str


def demo_in(seat: Seat) -> Demo | None:
    """Returns what a campaign knows of the first evening that it began with, or None if it is no demo."""
    for arrival in arrivals_in(seat.stored):
        if arrival.demo:
            return arrival.demo
    return None


def _things_of(evening: Adventure) -> dict[str, _EveningThing]:
    """Returns the things of an evening by their ids."""
    head = evening.head
    things = {}
    for page in evening.pages:
        if page.id:
            things[page.id] = _EveningThing("page", page.title)
    for character in head.characters:
        things[character.id] = _EveningThing("character", character.name)
    for scene in head.scenes:
        things[scene.id] = _EveningThing("scene", scene.title)
    for encounter in head.encounters:
        things[encounter.id] = _EveningThing("encounter", encounter.name)
    for saved_map in head.maps:
        things[saved_map.id] = _EveningThing("map", saved_map.name or saved_map.id)
    route = head.route or SavedRoute()
    for place in route.places:
        things[place.id] = _EveningThing("place", place.name)
    return things


def _ids_in(value: Any) -> list[str]:
    """Returns the evening's ids that some of a step names."""
    return [text.removeprefix("@") for text in texts_in(value) if text.startswith("@")]


class Rerun:
    """Holds what was prepared in a demo, to be started as its evening was."""

    def __init__(self, source: Seat, demo: Demo, prepared: Adventure) -> None:
        self.source = source
        self.demo = demo
        self.evening = evening_of(source.campaign.game, demo.language)
        self.things = _things_of(self.evening)
        self.prepared = prepared
        self.ids: dict[str, str] = {}
        """This gives the id in `prepared` for each thing of the evening that is still there."""
        for key, source_id in demo.ids.items():
            if key in self.things and source_id in prepared.exported_ids:
                self.ids[key] = prepared.exported_ids[source_id]

    def adventure(self) -> Adventure:
        """Returns what was prepared, under the evening's title."""
        head = self.prepared.head.but(title=self.evening.head.title, summary=self.evening.head.summary)
        return replace(self.prepared, head=head)

    def demo_for(self, plan: Plan) -> Demo:
        """Returns the demo with the new campaign's ids. An export's ids count only within their sort."""
        builder = plan.builder
        by_sort = {
            "page": plan.pages.ids,
            "character": builder.character_ids,
            "scene": builder.scene_ids,
            "encounter": builder.encounter_ids,
            "map": builder.map_ids,
            "place": plan.route.place_ids,
        }
        new_ids = {}
        for key, exported_id in self.ids.items():
            new_ids[key] = by_sort[self.things[key].sort][exported_id]
        return self.demo.but(ids=new_ids)

    def _for_those_left(self, step: Step) -> Step | None:
        """Returns a step without the things in its lists that are gone, or None if it cannot do without one."""
        fields = {}
        for name, value in (step.model_extra or {}).items():
            if isinstance(value, list) and value:
                value = [item for item in value if self._has_all_of(item)]
                if not value:
                    return None
            if not self._has_all_of(value):
                return None
            fields[name] = value
        return Step(at=step.at, logged=step.logged, **fields)

    def _has_all_of(self, value: Any) -> bool:
        return all(key in self.ids for key in _ids_in(value))

    def _take_step(self, seat: Seat, step: Step, new_ids: dict[str, str]) -> list[str]:
        """Takes as much of a step as the GM's edits allow, and returns warnings of the rest."""
        warnings = []
        for key in _ids_in(step.model_extra):
            if key not in self.ids:
                warning = _("The evening starts without “%(name)s”, which is no longer in the campaign.")
                warnings.append(warning % {"name": self.things[key].name})
        possible_step = self._for_those_left(step)
        if possible_step is None:
            return warnings
        try:
            demos.perform(seat, [demos.command_for(seat, possible_step, new_ids)], step.logged)
        except (InvalidError, MissingError, RuleError) as error:
            warning = _("Part of the evening's start could not be set up: %(why)s")
            warnings.append(warning % {"why": problem(error).detail})
        return warnings

    def open(self, plan: Plan) -> list[str]:
        """Takes the new campaign to the evening's first scene, and returns warnings of what could not be set up."""
        seat = plan.seat
        start = start_of(seat.campaign.game)
        new_ids = self.demo_for(plan).ids
        # A page that the GM has made secret since then stays so.
        open_pages = self.source.campaign.pages.filter(visibility="table")
        for key in start.open_pages:
            if key in new_ids and open_pages.filter(id=self.demo.ids[key]).exists():
                writing.edit_page(seat, new_ids[key], PageEdit(visibility="table"))

        warnings = []
        for step in start.ready + start.opening:
            warnings += self._take_step(seat, step, new_ids)
        return list(dict.fromkeys(warnings))
