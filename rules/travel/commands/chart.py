"""Drawing the chart. Players hear only of what is revealed after it was drawn in secret."""

from typing import Annotated, Any, Literal

from pydantic import Field

from rules.core.base import Key, Label, Typed
from rules.core.commands.base import Command
from rules.core.events import GM_ONLY
from rules.core.play import Play
from rules.core.stage.commands import get_stage
from rules.core.time.clock import DAY, HOUR, in_minutes
from rules.errors import InvalidError, RuleError
from rules.travel.roads import Roads
from rules.travel.state import (
    LONGEST,
    MOST_LEGS,
    MOST_PLACES,
    Caravan,
    Chart,
    Leg,
    LegParts,
    Place,
    PlaceParts,
    Spot,
    caravan_of,
    chart_of,
)


def find_place(play: Play, key: str) -> Place:
    found = next((each for each in chart_of(play).places if each.id == key), None)
    if found is None:
        raise RuleError("place_gone")
    return found


def _find_leg(play: Play, key: str) -> Leg:
    found = next((each for each in chart_of(play).legs if each.id == key), None)
    if found is None:
        raise RuleError("leg_gone")
    return found


def _check_road_stays(chart: Chart, redrawn: Chart, caravan: Caravan) -> None:
    """Refuses to remove or hide the leg that the party has halted on, which would undo its hours on that leg."""
    if caravan.underway is None:
        return
    hop = Roads(chart, caravan).underway
    if hop and all(leg.id != hop.leg.id for leg in Roads(redrawn, caravan).legs):
        raise RuleError("party_is_on_the_leg", one=hop.start.name, other=hop.end.name)


def _redraw(play: Play, **changes: Any) -> None:
    chart = chart_of(play)
    key = chart.id or play.dice.new_id()
    redrawn = chart.but(id=key, **changes)
    _check_road_stays(chart, redrawn, caravan_of(play))
    play.others["route"] = caravan_of(play).but(charted=True)
    play.others[key] = redrawn


def put_place(play: Play, place: Place) -> None:
    _redraw(play, places=tuple(place if each.id == place.id else each for each in chart_of(play).places))


def _ends(play: Play, leg: Leg) -> dict[str, Any]:
    return {key: find_place(play, end).name for key, end in zip(("one", "other"), leg.between, strict=True)}


class RouteCommand(Command):
    address = "route"
    gm_only = True

    def given(self, model: Any) -> dict[str, Any]:
        """Those of its fields that were sent, and that a model has too."""
        return {name: getattr(self, name) for name in self.model_fields_set & model.model_fields.keys()}


class Timed(RouteCommand):
    minutes: Annotated[int, Field(ge=0, le=LONGEST), Typed] = 0
    hours: Annotated[float, Field(ge=0, le=LONGEST // HOUR), Typed] = Field(0, description="Added to `minutes`.")

    def length(self) -> int:
        minutes = in_minutes(self.minutes, self.hours)
        if not 0 < minutes <= LONGEST:
            raise InvalidError("leg_takes_time", field="minutes", most=LONGEST // DAY)
        return minutes


class AddPlace(Timed, PlaceParts):
    """The party starts at the first that is not secret."""

    type: Literal["add_place"] = "add_place"
    name: Label
    x: Spot
    y: Spot
    near: Key | None = Field(None, description="Also adds a leg to this place, which takes `minutes`.")

    def run(self, play: Play) -> None:
        places = chart_of(play).places
        if len(places) >= MOST_PLACES:
            raise RuleError("too_many_places", most=f"{MOST_PLACES:,}")
        place = Place(id=play.dice.new_id(), **self.given(Place))
        _redraw(play, places=(*places, place))
        play.emit("place_added", name=place.name, only=GM_ONLY)
        if self.near:
            AddLeg(between=(self.near, place.id), minutes=self.length()).run(play)
        if not (place.secret or caravan_of(play).at):
            play.others["route"] = caravan_of(play).but(at=place.id)
        play.result["place"] = place.id


class EditPlace(RouteCommand, PlaceParts):
    """Changes the fields that are given."""

    type: Literal["edit_place"] = "edit_place"
    place: Key
    name: Label | None = None
    x: Spot | None = None
    y: Spot | None = None

    def run(self, play: Play) -> None:
        old = find_place(play, self.place)
        required = {name: value for name in ("name", "x", "y") if (value := getattr(self, name)) is not None}
        new = old.but(**self.given(PlaceParts), **required)
        put_place(play, new)
        if old.secret and not new.secret:
            play.emit("place_revealed", name=new.name)
        else:
            play.emit("place_edited", name=new.name, only=GM_ONLY)


class RemovePlace(RouteCommand):
    """With its legs."""

    type: Literal["remove_place"] = "remove_place"
    place: Key

    def run(self, play: Play) -> None:
        chart, place = chart_of(play), find_place(play, self.place)
        legs = tuple(each for each in chart.legs if place.id not in each.between)
        _redraw(play, places=tuple(each for each in chart.places if each is not place), legs=legs)
        play.emit("place_removed", name=place.name, only=GM_ONLY)


class AddLeg(Timed, LegParts):
    """It takes the same time both ways."""

    type: Literal["add_leg"] = "add_leg"
    between: tuple[Key, Key]

    def run(self, play: Play) -> None:
        legs = chart_of(play).legs
        leg = Leg(id=play.dice.new_id(), between=self.between, minutes=self.length(), **self.given(LegParts))
        ends = _ends(play, leg)
        if len(set(leg.between)) < 2:
            raise InvalidError("leg_needs_two", field="between")
        if any(set(each.between) == set(leg.between) for each in legs):
            raise RuleError("leg_is_there", **ends)
        if len(legs) >= MOST_LEGS:
            raise RuleError("too_many_legs", most=f"{MOST_LEGS:,}")
        _redraw(play, legs=(*legs, leg))
        play.emit("leg_added", only=GM_ONLY, **ends)
        play.result["leg"] = leg.id


class EditLeg(Timed, LegParts):
    """Changes the fields that are given."""

    type: Literal["edit_leg"] = "edit_leg"
    leg: Key

    def run(self, play: Play) -> None:
        old = _find_leg(play, self.leg)
        is_timed = self.model_fields_set & {"minutes", "hours"}
        new = old.but(minutes=self.length() if is_timed else old.minutes, **self.given(LegParts))
        _redraw(play, legs=tuple(new if each is old else each for each in chart_of(play).legs))
        if old.secret and not (new.secret or any(find_place(play, end).secret for end in new.between)):
            play.emit("leg_revealed", **_ends(play, new))
        else:
            play.emit("leg_edited", only=GM_ONLY, **_ends(play, new))


class RemoveLeg(RouteCommand):
    """Takes a leg off the chart, unless the party has halted on it."""

    type: Literal["remove_leg"] = "remove_leg"
    leg: Key

    def run(self, play: Play) -> None:
        leg = _find_leg(play, self.leg)
        _redraw(play, legs=tuple(each for each in chart_of(play).legs if each is not leg))
        play.emit("leg_removed", only=GM_ONLY, **_ends(play, leg))


def _hold_back_the_picture(play: Play) -> None:
    """Makes a new picture wait for an unfolding of its own, unless the route is on the table now."""
    shown = get_stage(play)
    if shown.route_was_shown and not shown.route:
        play.others["stage"] = shown.but(route_was_shown=False)


class SetSheet(RouteCommand):
    """Lays the chart on an uploaded image, all of which players see from the next time the route is unfolded."""

    type: Literal["set_sheet"] = "set_sheet"
    image: Key | None = Field(None, description="Null is a plain sheet.")

    def run(self, play: Play) -> None:
        if self.image != chart_of(play).image:
            _hold_back_the_picture(play)
        _redraw(play, image=self.image)
        play.emit("sheet_changed", only=GM_ONLY)


class SetAt(RouteCommand):
    """Puts the party at a place, which is revealed, in no time."""

    type: Literal["set_at"] = "set_at"
    place: Key

    def run(self, play: Play) -> None:
        place = find_place(play, self.place)
        put_place(play, place.but(secret=False))
        play.others["route"] = caravan_of(play).but(at=place.id, underway=None, bound=None, met=None)
        play.emit("party_is_at", name=place.name)


COMMANDS = (AddPlace, EditPlace, RemovePlace, AddLeg, EditLeg, RemoveLeg, SetSheet, SetAt)
