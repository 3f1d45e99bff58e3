"""The GM's commands for the party's supplies and its vehicle."""

from typing import Any, Literal

from pydantic import Field

from rules.core.base import Count, Label, merged
from rules.core.play import Play
from rules.core.text import is_named
from rules.core.time.clock import span
from rules.errors import RuleError
from rules.travel.commands.base import RouteCommand
from rules.travel.state import MOST_SUPPLIES, Minutes, Supply, Vehicle, caravan_of, change_caravan


def _supplies_except(play: Play, name: str) -> tuple[Supply, ...]:
    return tuple(supply for supply in caravan_of(play).supplies if not is_named(supply.name, name))


class AddSupply(RouteCommand):
    """Adds a rule for what time uses up, on the road or off it. It replaces any rule of the same name."""

    type: Literal["add_supply"] = "add_supply"
    name: Label = Field(description="The supply is taken from the stash's goods of this name.")
    amount: Count
    every: Minutes = Field(description="The amount is taken each time that this many minutes have passed.")
    per: Literal["party", "person"]
    fuel: bool = Field(False, description="It feeds the vehicle's Bonfire.")

    def run(self, play: Play) -> None:
        other_supplies = _supplies_except(play, self.name)
        if len(other_supplies) >= MOST_SUPPLIES:
            raise RuleError("too_many_supplies", most=MOST_SUPPLIES)
        supply = Supply(**self.fields_sent_for(Supply))
        change_caravan(play, supplies=(*other_supplies, supply))
        event_code = "supply_for_each" if self.per == "person" else "supply_for_all"
        play.emit(event_code, name=self.name, amount=self.amount, span=span(self.every))


class RemoveSupply(RouteCommand):
    """Removes a rule for what time uses up. The goods stay in the stash."""

    type: Literal["remove_supply"] = "remove_supply"
    name: Label

    def run(self, play: Play) -> None:
        other_supplies = _supplies_except(play, self.name)
        if other_supplies == caravan_of(play).supplies:
            raise RuleError("row_gone")
        change_caravan(play, supplies=other_supplies)
        play.emit("supply_removed", name=self.name)


def _patched_vehicle(old_vehicle: Vehicle | None, patch: dict[str, Any]) -> Vehicle:
    """Returns the vehicle with a JSON merge patch applied. Its health never exceeds its maximum."""
    old_fields = old_vehicle.model_dump() if old_vehicle else {}
    vehicle = Vehicle.model_validate(merged(old_fields, patch))
    # A vehicle that is given no maximum is taken to be at full health.
    if "most_health" not in vehicle.model_fields_set and vehicle.health:
        vehicle = vehicle.but(most_health=vehicle.health)
    return vehicle.but(health=min(vehicle.health, vehicle.most_health))


class SetVehicle(RouteCommand):
    """Gives the party a vehicle, or changes those of its fields that are given.

    The fields are `name`, `speed` in per cent, `health`, `most_health`, `hold` and `bonfire`.
    """

    type: Literal["set_vehicle"] = "set_vehicle"
    vehicle: dict[str, Any] | None = Field(None, description="Null leaves the party on foot.")

    def run(self, play: Play) -> None:
        if self.vehicle is None:
            change_caravan(play, vehicle=None)
            play.emit("on_foot")
            return
        vehicle = _patched_vehicle(caravan_of(play).vehicle, self.vehicle)
        change_caravan(play, vehicle=vehicle)
        play.emit("vehicle_set", name=vehicle.name, health=vehicle.health, most=vehicle.most_health)


COMMANDS = (AddSupply, RemoveSupply, SetVehicle)
