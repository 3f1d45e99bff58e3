"""This module makes sensible choices for a player who has asked to have a character made for them."""

from collections.abc import Mapping

from rules.core.creation import pick_one
from rules.dice.source import Dice
from rules.games.alpha.effects import Stat
from rules.games.alpha.ruleset import AlphaRuleset, Shifts


def suggest_archetype(ruleset: AlphaRuleset, dice: Dice) -> str:
    """Returns an archetype's key. Daywalkers and the evil do not suit every party, so they are a last resort."""
    ordinary = []
    for key, archetype in ruleset.archetypes.items():
        if not archetype.daywalker and not archetype.evil:
            ordinary.append(key)
    return pick_one(ordinary or list(ruleset.archetypes), dice)


def suggest_shifts(shifts: Shifts, rolled: Mapping[Stat, int], chosen: list[Stat | None]) -> list[Stat]:
    """Returns a different stat for each shift, keeping those that are `chosen` already.

    The largest shift goes to the highest score, which can best bear a loss and makes the most of a gain.
    """
    stats: dict[int, Stat] = {}
    for position, stat in enumerate(chosen):
        if stat and stat not in stats.values():
            stats[position] = stat

    positions = range(len(shifts.amounts))
    for position in sorted(positions, key=lambda position: -abs(shifts.amounts[position])):
        if position not in stats:
            free_stats = [stat for stat in shifts.among if stat not in stats.values()]
            stats[position] = max(free_stats, key=lambda stat: rolled[stat])
    return [stats[position] for position in positions]


def suggest_weapon(ruleset: AlphaRuleset, scores: Mapping[Stat, int], dice: Dice) -> str | None:
    """Returns the key of a weapon that uses the character's best fighting stat, or None if the library has none."""
    if not ruleset.weapons:
        return None
    best_score = max(scores[weapon.stat] for weapon in ruleset.weapons.values())
    suitable = [key for key, weapon in ruleset.weapons.items() if scores[weapon.stat] == best_score]
    # A weapon that must be reloaded after every attack is a poor one to learn with.
    handy = [key for key in suitable if ruleset.weapons[key].shots != 1]
    return pick_one(handy or suitable, dice)
