"""Turns an adventure's route into places and legs. All are secret until the GM shares the route."""

from accounts.keys import new_id
from rules.core.goods.stash import PORTABLE
from rules.core.ruleset import pick
from rules.errors import InvalidError
from rules.travel.state import Caravan, Good, Leg, Place
from table.adventures.building import Builder, Ids
from table.adventures.clashes import Names
from table.adventures.contents import SavedGood, SavedRoute


def _good(builder: Builder, saved: SavedGood) -> Good:
    """Returns a line of a price list, whose thing has been checked as a row of a sheet."""
    sheet_type = builder.play.game.character_type.model_fields["sheet"].annotation
    pick({name: None for name in PORTABLE if name in sheet_type.lists()}, saved.rows, "rows")
    row_type = sheet_type.model_fields[saved.rows].annotation.__args__[0]
    row = row_type.model_validate(builder.merger.follow(saved.values))
    return Good(id=new_id(), rows=saved.rows, values=row.model_dump(mode="json"), price=saved.price)


class BuiltRoute:
    """Holds the route as it arrives, and what sharing it will change."""

    def __init__(self, builder: Builder, saved: SavedRoute, names: Names) -> None:
        self.place_ids = Ids(place.id for place in saved.places)
        self.image = builder.media.picture(saved.image) if saved.image else None
        self.places: list[Place] = []
        self.legs: list[Leg] = []
        self.open_ids: list[str] = []
        for saved_place in saved.places:
            place = Place(
                id=self.place_ids[saved_place.id],
                name=names.of(saved_place.name),
                secret=True,
                page=builder.page_id(saved_place.page),
                scenes=tuple(builder.scene_ids[file_id] for file_id in saved_place.scenes),
                encounters=tuple(builder.encounter_ids[file_id] for file_id in saved_place.encounters),
                goods=tuple(_good(builder, good) for good in saved_place.goods),
                **saved_place.model_dump(include={"x", "y", "bonfire", "market", "pays"}),
            )
            self.places.append(place)
            if not saved_place.secret:
                self.open_ids.append(place.id)

        start_id = self.place_ids.optional(saved.start)
        if start_id not in self.open_ids:
            start_id = self.open_ids[0] if self.open_ids else None
        self.setting_out = Caravan(at=start_id, charted=True, supplies=tuple(saved.supplies), vehicle=saved.vehicle)

        joined: set[frozenset[str]] = set()
        for saved_leg in saved.legs:
            ends = frozenset(saved_leg.between)
            if len(ends) == 1 or ends in joined:
                raise InvalidError("adventure_id_twice", field="file", name=saved_leg.between)
            joined.add(ends)
            one_end, other_end = saved_leg.between
            leg = Leg(
                id=new_id(),
                between=(self.place_ids[one_end], self.place_ids[other_end]),
                minutes=saved_leg.minutes,
                secret=True,
                by_day=builder.page_id(saved_leg.by_day),
                by_night=builder.page_id(saved_leg.by_night),
                rolls=saved_leg.rolls,
            )
            self.legs.append(leg)
            if not saved_leg.secret:
                self.open_ids.append(leg.id)
