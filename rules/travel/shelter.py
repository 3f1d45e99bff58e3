"""What shelters the party at each point of a journey. The game's `travel` part says what counts as a shelter."""

from dataclasses import dataclass, replace

from rules.core.play import Play
from rules.travel.stretches import Stretch


@dataclass(frozen=True)
class Period:
    """A period is a part of a journey with one shelter, spent either all in camp or all on the road."""

    minutes: int
    in_camp: bool
    shelter: str | None
    """This is the id of one of the game's shelters."""


def shelter_in_camp(play: Play, stretch: Stretch) -> str | None:
    """Returns the shelter of the place where a stretch is spent, or None for a stretch on the road."""
    if not stretch.in_camp:
        return None
    return play.game.travel.shelter_at(stretch.place)


def _append_period(periods: list[Period], period: Period) -> None:
    """Adds a period to the list, or lengthens the last one if that is spent in the same way."""
    if periods and periods[-1].in_camp == period.in_camp and periods[-1].shelter == period.shelter:
        periods[-1] = replace(period, minutes=periods[-1].minutes + period.minutes)
    elif period.minutes:
        periods.append(period)


def split_by_shelter(play: Play, stretches: list[Stretch], fed: bool) -> list[Period]:
    """Divides a journey wherever the party makes or breaks camp, or its shelter changes.

    A place's shelter comes first. Elsewhere the vehicle shelters the party, for as long as its fuel lasts.
    """
    vehicle = play.game.travel.vehicle_shelter(play, fed)
    minutes_of_fuel = vehicle.minutes
    periods: list[Period] = []
    for stretch in stretches:
        place_shelter = shelter_in_camp(play, stretch)
        if place_shelter:
            _append_period(periods, Period(stretch.minutes, stretch.in_camp, place_shelter))
            continue
        sheltered_minutes = min(minutes_of_fuel, stretch.minutes)
        minutes_of_fuel -= sheltered_minutes
        _append_period(periods, Period(sheltered_minutes, stretch.in_camp, vehicle.shelter))
        _append_period(periods, Period(stretch.minutes - sheltered_minutes, stretch.in_camp, None))
    return periods
