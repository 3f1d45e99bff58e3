"""What time uses up, on the road or off it, and how long the vehicle's Bonfire burns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from rules.core.goods import stash_goods
from rules.core.play import Play
from rules.core.text import Name, is_named
from rules.core.time.clock import Clock
from rules.errors import RuleError
from rules.travel.roads import Roads
from rules.travel.state import LONGEST, Bonfire, Supply, caravan_of, chart_of
from rules.travel.stretches import Stretch


class TimeSpent(NamedTuple):
    minutes: int
    by_a_bonfire: int
    """The part that is spent waiting at a place's Bonfire, which saves fuel."""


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
    bonfire: Bonfire | None


def _portion(play: Play, supply: Supply) -> int:
    """Returns what one interval takes. A player's plan counts only those whom that player knows of."""
    if supply.per == "party":
        return supply.amount
    eaters = 0
    for character in play.party:
        if play.by.knows(character) and not play.game.health(character, play.ruleset).gone:
            eaters += 1
    return supply.amount * eaters


def on_the_way(stretches: list[Stretch]) -> TimeSpent:
    sheltered = [stretch for stretch in stretches if stretch.by_a_bonfire]
    return TimeSpent(sum(stretch.minutes for stretch in stretches), sum(stretch.minutes for stretch in sheltered))


def while_staying(play: Play, minutes: int) -> TimeSpent:
    here = Roads(chart_of(play), caravan_of(play)).here
    return TimeSpent(minutes, minutes if here and here.bonfire else 0)


def uses(play: Play, time: TimeSpent, fed: bool, drawn: Sequence[Drawn]) -> list[Use]:
    """Returns what each supply would take, and then the other goods that are `drawn`."""
    found = []
    rules = () if fed else caravan_of(play).supplies
    for supply in rules:
        minutes = time.minutes - time.by_a_bonfire if supply.fuel else time.minutes
        intervals, carried = divmod(supply.carried + minutes, supply.every)
        use = Use(
            name=supply.name,
            held=stash_goods.held(play.stash, supply.name),
            drawn=sum(goods.count_wanted for goods in drawn if is_named(goods.name, supply.name)),
            needed=intervals * _portion(play, supply),
            supply=supply.but(carried=carried),
        )
        found.append(use)
    for goods in drawn:
        if not any(is_named(goods.name, supply.name) for supply in rules):
            found.append(Use(goods.name, stash_goods.held(play.stash, goods.name), drawn=goods.count_wanted))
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
        held = stash_goods.held(play.stash, supply.name)
        stash_goods.use_up(play, supply.name, needed)
        if needed > held:
            play.emit("ran_out", name=supply.name, short=needed - held)
        else:
            play.emit("supply_used", name=supply.name, before=held, after=held - needed)
    if rules := tuple(use.supply for use in planned if use.supply):
        play.others["route"] = caravan_of(play).but(supplies=rules)


def _burning_time(play: Play, fed: bool) -> int:
    caravan, times = caravan_of(play), [LONGEST]
    for supply in caravan.supplies:
        if supply.fuel and not fed and (portion := _portion(play, supply)):
            times.append(stash_goods.held(play.stash, supply.name) // portion * supply.every - supply.carried)
    return max(0, min(times)) if caravan.vehicle and caravan.vehicle.bonfire else 0


def spells(play: Play, stretches: list[Stretch], fed: bool) -> list[Spell]:
    found: list[Spell] = []
    fuel = _burning_time(play, fed)

    def add(spell: Spell) -> None:
        if found and replace(found[-1], minutes=spell.minutes) == spell:
            found[-1] = replace(spell, minutes=found[-1].minutes + spell.minutes)
        elif spell.minutes:
            found.append(spell)

    for stretch in stretches:
        if stretch.by_a_bonfire:
            add(Spell(stretch.minutes, True, stretch.place.bonfire))
        else:
            lit = min(fuel, stretch.minutes)
            fuel -= lit
            add(Spell(lit, stretch.hop is None, "small_bonfire"))
            add(Spell(stretch.minutes - lit, stretch.hop is None, None))
    return found
