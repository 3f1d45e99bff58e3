"""The party's supplies and its vehicle."""

from typing import Any, Literal

from pydantic import Field

from rules.core.base import Count, Label, merged
from rules.core.play import Play
from rules.core.text import is_named
from rules.core.time.clock import span
from rules.errors import RuleError
from rules.travel.commands.chart import RouteCommand
from rules.travel.state import MOST_SUPPLIES, Minutes, Supply, Vehicle, caravan_of


class AddSupply(RouteCommand):
    """Adds a rule for what time uses up, on the road or off it. It replaces any of the same name."""

    type: Literal["add_supply"] = "add_supply"
    name: Label = Field(description="Of the goods in the stash that it is drawn from.")
    amount: Count
    every: Minutes = Field(description="In minutes.")
    per: Literal["party", "person"]
    fuel: bool = Field(False, description="It feeds the vehicle's Bonfire.")

    def run(self, play: Play) -> None:
        caravan = caravan_of(play)
        others = [each for each in caravan.supplies if not is_named(each.name, self.name)]
        if len(others) >= MOST_SUPPLIES:
            raise RuleError("too_many_supplies", most=MOST_SUPPLIES)
        play.others["route"] = caravan.but(supplies=(*others, Supply(**self.given(Supply))))
        code = "supply_for_each" if self.per == "person" else "supply_for_all"
        play.emit(code, name=self.name, amount=self.amount, span=span(self.every))


class RemoveSupply(RouteCommand):
    """The goods stay in the stash."""

    type: Literal["remove_supply"] = "remove_supply"
    name: Label

    def run(self, play: Play) -> None:
        caravan = caravan_of(play)
        others = tuple(each for each in caravan.supplies if not is_named(each.name, self.name))
        if others == caravan.supplies:
            raise RuleError("row_gone")
        play.others["route"] = caravan.but(supplies=others)
        play.emit("supply_removed", name=self.name)


class SetVehicle(RouteCommand):
    """Merges into the vehicle: `name`, `speed` in per cent, `health`, `most_health`, `hold` and `bonfire`."""

    type: Literal["set_vehicle"] = "set_vehicle"
    vehicle: dict[str, Any] | None = Field(None, description="Null leaves the party on foot.")

    def run(self, play: Play) -> None:
        caravan = caravan_of(play)
        if self.vehicle is None:
            play.others["route"] = caravan.but(vehicle=None)
            play.emit("on_foot")
            return
        new = Vehicle.model_validate(merged(caravan.vehicle.model_dump() if caravan.vehicle else {}, self.vehicle))
        if "most_health" not in new.model_fields_set and new.health:
            new = new.but(most_health=new.health)
        new = new.but(health=min(new.health, new.most_health))
        play.others["route"] = caravan.but(vehicle=new)
        play.emit("vehicle_set", name=new.name, health=new.health, most=new.most_health)


COMMANDS = (AddSupply, RemoveSupply, SetVehicle)
