"""What a journey uses up, and how long the vehicle's Bonfire burns."""

from dataclasses import dataclass, replace

from rules import stowing
from rules.play import Play
from rules.route.state import LONGEST, Bonfire, Supply, caravan_of
from rules.route.stretches import Stretch


@dataclass(frozen=True)
class Use:
    supply: Supply
    """With what it carries over to the next journey."""
    held: int
    needed: int


@dataclass(frozen=True)
class Spell:
    """Time that is spent in one way."""

    minutes: int
    in_camp: bool
    bonfire: Bonfire | None
    rested: int = 0
    """The minutes for which the party may have been resting when it begins."""


def _portion(play: Play, supply: Supply) -> int:
    """Someone who is hidden eats nothing, or the stash would give them away."""
    eaters = (each for each in play.party if each.known_to is None and not play.game.health(each, play.ruleset).gone)
    return supply.amount * (1 if supply.per == "party" else sum(1 for _ in eaters))


def uses(play: Play, stretches: list[Stretch]) -> list[Use]:
    found = []
    for supply in caravan_of(play).supplies:
        minutes = sum(each.minutes for each in stretches if not (supply.fuel and each.by_a_bonfire))
        intervals, carried = divmod(supply.carried + minutes, supply.every)
        needed = intervals * _portion(play, supply)
        found.append(Use(supply.but(carried=carried), stowing.held(play.stash, supply.name), needed))
    return found


def _burning_time(play: Play) -> int:
    caravan, times = caravan_of(play), [LONGEST]
    for supply in caravan.supplies:
        if supply.fuel and (portion := _portion(play, supply)):
            times.append(stowing.held(play.stash, supply.name) // portion * supply.every - supply.carried)
    return max(0, min(times)) if caravan.vehicle and caravan.vehicle.bonfire else 0


def spells(play: Play, stretches: list[Stretch]) -> list[Spell]:
    found: list[Spell] = []
    fuel = _burning_time(play)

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
