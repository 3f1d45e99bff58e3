"""The GM's commands for drawing the map.

Only the GM's log records the drawing. Players are told when a secret place or leg is revealed.
"""

from typing import Annotated, Any, Literal

from pydantic import Field

from rules.core.base import Key, Label, Typed
from rules.core.events import GM_ONLY
from rules.core.play import Play
from rules.core.stage.commands import get_stage, on_every_stage, put_stage
from rules.core.time.clock import DAY, HOUR, in_minutes
from rules.errors import InvalidError, RuleError
from rules.travel.commands.base import RouteCommand
from rules.travel.roads import Roads
from rules.travel.state import (
    LONGEST_JOURNEY,
    MOST_LEGS,
    MOST_PLACES,
    Caravan,
    Chart,
    Coordinate,
    Leg,
    LegOptions,
    Place,
    PlaceOptions,
    caravan_of,
    change_caravan,
    chart_of,
)


def find_place(play: Play, place_id: str) -> Place:
    """Returns a place, secret or not. Raises RuleError if it is not on the chart."""
    for place in chart_of(play).places:
        if place.id == place_id:
            return place
    raise RuleError("place_gone")


def _find_leg(play: Play, leg_id: str) -> Leg:
    """Returns a leg, secret or not. Raises RuleError if it is not on the chart."""
    for leg in chart_of(play).legs:
        if leg.id == leg_id:
            return leg
    raise RuleError("leg_gone")


def _end_names(play: Play, leg: Leg) -> tuple[str, str]:
    """Returns the names of the places at a leg's ends. Raises RuleError if either is not on the chart."""
    one_id, other_id = leg.between
    return find_place(play, one_id).name, find_place(play, other_id).name


def _check_party_keeps_its_leg(old_chart: Chart, new_chart: Chart, caravan: Caravan) -> None:
    """Refuses to remove or hide the leg that the party has halted on, which would undo its hours on that leg."""
    if caravan.underway is None:
        return
    hop = Roads(old_chart, caravan).underway
    if hop is None:
        return
    known_leg_ids = {leg.id for leg in Roads(new_chart, caravan).legs}
    if hop.leg.id not in known_leg_ids:
        raise RuleError("party_is_on_the_leg", one=hop.start.name, other=hop.end.name)


def _change_chart(play: Play, **changes: Any) -> None:
    """Stores the chart with some fields changed. The first change gives the chart its id."""
    old_chart = chart_of(play)
    chart_id = old_chart.id or play.dice.new_id()
    new_chart = old_chart.but(id=chart_id, **changes)
    _check_party_keeps_its_leg(old_chart, new_chart, caravan_of(play))
    change_caravan(play, charted=True)
    play.others[chart_id] = new_chart


def replace_place(play: Play, new_place: Place) -> None:
    """Stores a changed place instead of the one with the same id."""
    places = [new_place if place.id == new_place.id else place for place in chart_of(play).places]
    _change_chart(play, places=tuple(places))


def _replace_leg(play: Play, new_leg: Leg) -> None:
    legs = [new_leg if leg.id == new_leg.id else leg for leg in chart_of(play).legs]
    _change_chart(play, legs=tuple(legs))


class LegTimeCommand(RouteCommand):
    """A command of this kind can say how long a leg takes, in minutes, hours or both."""

    minutes: Annotated[int, Field(ge=0, le=LONGEST_JOURNEY), Typed] = 0
    hours: Annotated[float, Field(ge=0, le=LONGEST_JOURNEY // HOUR), Typed] = Field(
        0, description="These are added to `minutes`."
    )

    def leg_minutes(self) -> int:
        """Returns the whole time in minutes. Raises InvalidError if it is zero or too long."""
        minutes = in_minutes(self.minutes, self.hours)
        if not 0 < minutes <= LONGEST_JOURNEY:
            raise InvalidError("leg_takes_time", field="minutes", most=LONGEST_JOURNEY // DAY)
        return minutes


class AddPlace(LegTimeCommand, PlaceOptions):
    """Adds a place to the chart. The party starts at the first place that is not secret."""

    type: Literal["add_place"] = "add_place"
    name: Label
    x: Coordinate
    y: Coordinate
    near: Key | None = Field(None, description="A leg to this place is added too, and takes `minutes`.")

    def run(self, play: Play) -> None:
        places = chart_of(play).places
        if len(places) >= MOST_PLACES:
            raise RuleError("too_many_places", most=f"{MOST_PLACES:,}")
        place = Place(id=play.dice.new_id(), **self.fields_sent_for(Place))
        _change_chart(play, places=(*places, place))
        play.emit("place_added", name=place.name, only=GM_ONLY)
        if self.near:
            AddLeg(between=(self.near, place.id), minutes=self.leg_minutes()).run(play)
        if not place.secret and not caravan_of(play).at:
            change_caravan(play, at=place.id)
        play.result["place"] = place.id


class EditPlace(RouteCommand, PlaceOptions):
    """Changes those fields of a place that are given."""

    type: Literal["edit_place"] = "edit_place"
    place: Key
    name: Label | None = None
    x: Coordinate | None = None
    y: Coordinate | None = None

    def run(self, play: Play) -> None:
        old_place = find_place(play, self.place)
        changes = self.fields_sent_for(PlaceOptions)
        # A place cannot do without these, so null leaves them as they are.
        for field in ("name", "x", "y"):
            value = getattr(self, field)
            if value is not None:
                changes[field] = value
        new_place = old_place.but(**changes)
        replace_place(play, new_place)

        if old_place.secret and not new_place.secret:
            play.emit("place_revealed", name=new_place.name)
        else:
            play.emit("place_edited", name=new_place.name, only=GM_ONLY)


class RemovePlace(RouteCommand):
    """Takes a place off the chart, together with its legs."""

    type: Literal["remove_place"] = "remove_place"
    place: Key

    def run(self, play: Play) -> None:
        removed = find_place(play, self.place)
        chart = chart_of(play)
        places = tuple(place for place in chart.places if place is not removed)
        legs = tuple(leg for leg in chart.legs if removed.id not in leg.between)
        _change_chart(play, places=places, legs=legs)
        play.emit("place_removed", name=removed.name, only=GM_ONLY)


class AddLeg(LegTimeCommand, LegOptions):
    """Joins two places with a leg, which takes the same time both ways."""

    type: Literal["add_leg"] = "add_leg"
    between: tuple[Key, Key]

    def run(self, play: Play) -> None:
        options = self.fields_sent_for(LegOptions)
        new_leg = Leg(id=play.dice.new_id(), between=self.between, minutes=self.leg_minutes(), **options)
        one_name, other_name = _end_names(play, new_leg)
        if self.between[0] == self.between[1]:
            raise InvalidError("leg_needs_two", field="between")

        legs = chart_of(play).legs
        for leg in legs:
            if set(leg.between) == set(self.between):
                raise RuleError("leg_is_there", one=one_name, other=other_name)
        if len(legs) >= MOST_LEGS:
            raise RuleError("too_many_legs", most=f"{MOST_LEGS:,}")

        _change_chart(play, legs=(*legs, new_leg))
        play.emit("leg_added", one=one_name, other=other_name, only=GM_ONLY)
        play.result["leg"] = new_leg.id


class EditLeg(LegTimeCommand, LegOptions):
    """Changes those fields of a leg that are given."""

    type: Literal["edit_leg"] = "edit_leg"
    leg: Key

    def run(self, play: Play) -> None:
        old_leg = _find_leg(play, self.leg)
        changes = self.fields_sent_for(LegOptions)
        if "minutes" in self.model_fields_set or "hours" in self.model_fields_set:
            changes["minutes"] = self.leg_minutes()
        new_leg = old_leg.but(**changes)
        _replace_leg(play, new_leg)

        one_name, other_name = _end_names(play, new_leg)
        # Players still cannot see a leg that leads to a secret place, so they must not be told of it.
        has_secret_end = any(find_place(play, place_id).secret for place_id in new_leg.between)
        if old_leg.secret and not new_leg.secret and not has_secret_end:
            play.emit("leg_revealed", one=one_name, other=other_name)
        else:
            play.emit("leg_edited", one=one_name, other=other_name, only=GM_ONLY)


class RemoveLeg(RouteCommand):
    """Takes a leg off the chart, unless the party has halted on it."""

    type: Literal["remove_leg"] = "remove_leg"
    leg: Key

    def run(self, play: Play) -> None:
        removed = _find_leg(play, self.leg)
        legs = tuple(leg for leg in chart_of(play).legs if leg is not removed)
        _change_chart(play, legs=legs)
        one_name, other_name = _end_names(play, removed)
        play.emit("leg_removed", one=one_name, other=other_name, only=GM_ONLY)


def _hide_picture_until_shown(play: Play) -> None:
    """Keeps a new picture from the players until the GM next shows the route, unless it is on the table now."""
    for _ in on_every_stage(play):
        stage = get_stage(play)
        if stage.route_was_shown and not stage.route:
            put_stage(play, stage.but(route_was_shown=False))


class SetSheet(RouteCommand):
    """Lays the chart on an uploaded image. Players see all of it from the next time that the route is unfolded."""

    type: Literal["set_sheet"] = "set_sheet"
    image: Key | None = Field(None, description="Null gives the chart a plain background.")

    def run(self, play: Play) -> None:
        if self.image != chart_of(play).image:
            _hide_picture_until_shown(play)
        _change_chart(play, image=self.image)
        play.emit("sheet_changed", only=GM_ONLY)


class SetAt(RouteCommand):
    """Puts the party at a place, and no time passes. A secret place is revealed."""

    type: Literal["set_at"] = "set_at"
    place: Key
    bound: Key | None = Field(None, description="The plan of the next journey starts with this place as its goal.")

    def run(self, play: Play) -> None:
        place = find_place(play, self.place)
        goal_id = find_place(play, self.bound).id if self.bound else None
        replace_place(play, place.but(secret=False))
        change_caravan(play, at=place.id, underway=None, bound=goal_id, met=None)
        play.emit("party_is_at", name=place.name)


COMMANDS = (AddPlace, EditPlace, RemovePlace, AddLeg, EditLeg, RemoveLeg, SetSheet, SetAt)
