"""What time uses up, on the road or off it, and what shelter the party has meanwhile."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from rules.core.goods import stash_goods
from rules.core.play import Play
from rules.core.text import Name, is_named
from rules.core.time.clock import Clock
from rules.errors import RuleError
from rules.travel.roads import Roads
from rules.travel.state import Supply, caravan_of, chart_of
from rules.travel.stretches import Stretch


class TimeSpent(NamedTuple):
    minutes: int
    sheltered: int
    """So many of the minutes are spent waiting in a place's shelter, which saves fuel."""


class Drawn(NamedTuple):
    """Goods that a game's own rule takes from the stash, such as doses."""

    name: Name
    count_wanted: int


@dataclass(frozen=True)
class Use:
    """What some time takes of one of the stash's goods."""

    name: Name
    held: int
    drawn: int = 0
    """How many a game's own rule takes first."""
    needed: int = 0
    supply: Supply | None = None
    """The rule that needs them, with the part of an interval that it carries over."""

    @property
    def left(self) -> int:
        return self.held - self.drawn - self.needed


@dataclass(frozen=True)
class Spell:
    """Time that is spent in one way."""

    minutes: int
    in_camp: bool
    shelter: str | None
    """This is the id of one of the game's shelters."""


def portion(play: Play, supply: Supply) -> int:
    """Returns what one interval takes. A player's plan counts only those whom that player knows of."""
    if supply.per == "party":
        return supply.amount
    eaters = 0
    for character in play.party:
        if play.by.knows(character) and not play.game.sheet.health(character, play.ruleset).gone:
            eaters += 1
    return supply.amount * eaters


def _shelter_in_camp(play: Play, stretch: Stretch) -> str | None:
    """Returns the shelter of the place where a stretch is spent, or None for a stretch on the road."""
    if stretch.hop is not None:
        return None
    return play.game.travel.shelter_at(stretch.place)


def on_the_way(play: Play, stretches: list[Stretch]) -> TimeSpent:
    """Returns the time that a journey takes."""
    minutes = sum(stretch.minutes for stretch in stretches)
    sheltered = sum(stretch.minutes for stretch in stretches if _shelter_in_camp(play, stretch))
    return TimeSpent(minutes, sheltered)


def while_staying(play: Play, minutes: int) -> TimeSpent:
    """Returns the time that passes while the party stays where it is."""
    here = Roads(chart_of(play), caravan_of(play)).here
    if here and play.game.travel.shelter_at(here):
        return TimeSpent(minutes, sheltered=minutes)
    return TimeSpent(minutes, sheltered=0)


def uses(play: Play, time: TimeSpent, fed: bool, drawn: Sequence[Drawn]) -> list[Use]:
    """Returns what each supply would take, and then the other goods that are `drawn`."""
    found = []
    rules = () if fed else caravan_of(play).supplies
    for supply in rules:
        minutes = time.minutes - time.sheltered if supply.fuel else time.minutes
        intervals, carried = divmod(supply.carried + minutes, supply.every)
        use = Use(
            name=supply.name,
            held=stash_goods.count_named(play.stash, supply.name),
            drawn=sum(goods.count_wanted for goods in drawn if is_named(goods.name, supply.name)),
            needed=intervals * portion(play, supply),
            supply=supply.but(carried=carried),
        )
        found.append(use)
    for goods in drawn:
        if not any(is_named(goods.name, supply.name) for supply in rules):
            found.append(Use(goods.name, stash_goods.count_named(play.stash, goods.name), drawn=goods.count_wanted))
    return found


def shortfalls(planned: list[Use]) -> list[RuleError]:
    """Returns a refusal for each supply that would run out. A game refuses what it draws in its own words."""
    return [
        RuleError("shortfall", name=use.name, needed=use.drawn + use.needed, held=use.held)
        for use in planned
        if use.needed and use.left < 0
    ]


def _uneaten(play: Play, supply: Supply, began: Clock) -> int:
    """Returns the portions that were planned for those who have died since the time `began`."""
    if supply.per == "party":
        return 0
    party = {character.id for character in play.party}
    meals = (supply.carried + play.clock.minutes - began.minutes) // supply.every
    missed = 0
    for event in play.events:
        if "died_at" in event.values and event.values["character"]["id"] in party:
            missed += meals - (supply.carried + event.values["died_at"] - began.minutes) // supply.every
    return missed * supply.amount


def use_up(play: Play, planned: list[Use], began: Clock) -> None:
    """Takes from the stash what the time since `began` has used, and keeps the parts of intervals for next time."""
    for supply in caravan_of(play).supplies:
        needed = sum(use.needed for use in planned if use.name == supply.name) - _uneaten(play, supply, began)
        if needed <= 0:
            continue
        held = stash_goods.count_named(play.stash, supply.name)
        stash_goods.use_up(play, supply.name, needed)
        if needed > held:
            play.emit("ran_out", name=supply.name, short=needed - held)
        else:
            play.emit("supply_used", name=supply.name, before=held, after=held - needed)
    if rules := tuple(use.supply for use in planned if use.supply):
        play.others["route"] = caravan_of(play).but(supplies=rules)


def _append_spell(spells: list[Spell], spell: Spell) -> None:
    """Adds a spell to the list, or lengthens the last one if that is spent in the same way."""
    if spells and spells[-1].in_camp == spell.in_camp and spells[-1].shelter == spell.shelter:
        spells[-1] = replace(spell, minutes=spells[-1].minutes + spell.minutes)
    elif spell.minutes:
        spells.append(spell)


def spells(play: Play, stretches: list[Stretch], fed: bool) -> list[Spell]:
    """Divides a journey wherever the party makes or breaks camp, or its shelter changes."""
    vehicle = play.game.travel.vehicle_shelter(play, fed)
    minutes_left = vehicle.minutes
    journey: list[Spell] = []
    for stretch in stretches:
        in_camp = stretch.hop is None
        place_shelter = _shelter_in_camp(play, stretch)
        if place_shelter:
            _append_spell(journey, Spell(stretch.minutes, in_camp, place_shelter))
            continue
        sheltered = min(minutes_left, stretch.minutes)
        minutes_left -= sheltered
        _append_spell(journey, Spell(sheltered, in_camp, vehicle.shelter))
        _append_spell(journey, Spell(stretch.minutes - sheltered, in_camp, None))
    return journey
