"""The part for travel: what shelters a party on a journey.

Every game has the map, the supplies and the vehicle. A game that does more as time passes on the road also
subclasses the `Travel` command.
"""

from typing import ClassVar, NamedTuple

from rules.core.play import AnyPlay
from rules.travel.state import Place


class VehicleShelter(NamedTuple):
    """The vehicle gives the shelter with this id for so many minutes, and then runs out of fuel."""

    shelter: str | None
    minutes: int


class TravelRules:
    """This part says where there is shelter. By default there is none, and nobody needs any."""

    has_shelters: ClassVar[bool] = False
    """Daylight is a danger, so the pages offer to give places and vehicles a shelter, and warn of the sunrise."""

    def shelter_at(self, place: Place) -> str | None:
        """Returns the id of the shelter that a place gives. A party that waits in one burns no fuel."""
        return None

    def vehicle_shelter(self, play: AnyPlay, fed: bool) -> VehicleShelter:
        """Returns the shelter that the party takes along. A party that is `fed` uses none of its supplies."""
        return VehicleShelter(None, minutes=0)
