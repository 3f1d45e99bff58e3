"""Bonfires shelter travellers from the daylight. A place may have a small or a large one, and a vehicle a small one."""

from rules.core.goods import stash_goods
from rules.core.parts.travel import TravelRules, VehicleShelter
from rules.games.alpha.state import AlphaPlay
from rules.travel import supplies
from rules.travel.state import LONGEST_JOURNEY, Place, caravan_of


def _minutes_of_fuel(play: AlphaPlay) -> int:
    """Returns how long the vehicle's Bonfire burns before the stash runs out of one of its fuels."""
    minutes = LONGEST_JOURNEY
    for supply in caravan_of(play).supplies:
        if not supply.fuel:
            continue
        portion = supplies.portion(play, supply)
        if portion:
            intervals = stash_goods.count_named(play.party_stash, supply.name) // portion
            minutes = min(minutes, intervals * supply.every - supply.carried)
    return max(0, minutes)


class Bonfires(TravelRules):
    """A place's Bonfire always burns. The vehicle's burns as long as its fuel lasts."""

    has_shelters = True

    def shelter_at(self, place: Place) -> str | None:
        return place.bonfire

    def vehicle_shelter(self, play: AlphaPlay, fed: bool) -> VehicleShelter:
        vehicle = caravan_of(play).vehicle
        if vehicle is None or not vehicle.bonfire:
            return VehicleShelter(None, minutes=0)
        minutes = LONGEST_JOURNEY if fed else _minutes_of_fuel(play)
        return VehicleShelter("small_bonfire", minutes)
