"""A build is one way of making an archetype's choices: which stat gets its special dice, and which get its shifts."""

from collections.abc import Iterator
from itertools import permutations
from random import Random
from typing import NamedTuple

from rules.games.alpha.effects import Stat
from rules.games.alpha.ruleset import AlphaRuleset, Archetype


class Build(NamedTuple):
    """`dice` has the formula of every stat, and `shifts` has what is added to some of them afterwards."""

    dice: dict[Stat, str]
    shifts: dict[Stat, int]


def _dice_on_offer(ruleset: AlphaRuleset, archetype: Archetype) -> list[dict[Stat, str]]:
    dice = ruleset.dice | archetype.dice
    if archetype.choice is None:
        return [dice]
    return [dice | {stat: archetype.choice.dice} for stat in dict.fromkeys(archetype.choice.among)]


def _shifts_of(archetype: Archetype) -> tuple[list[Stat], tuple[int, ...]]:
    """Returns the stats that may be shifted, and the amounts."""
    if archetype.shifts is None:
        return [], ()
    return list(dict.fromkeys(archetype.shifts.among)), archetype.shifts.amounts


def every_build(ruleset: AlphaRuleset, archetype: Archetype) -> Iterator[Build]:
    """Yields each build that creation allows."""
    stats, amounts = _shifts_of(archetype)
    for dice in _dice_on_offer(ruleset, archetype):
        for shifted in permutations(stats, len(amounts)):
            yield Build(dice, dict(zip(shifted, amounts, strict=True)))


def any_build(ruleset: AlphaRuleset, archetype: Archetype, random: Random) -> Build:
    """Returns one of the builds, each as likely as another."""
    stats, amounts = _shifts_of(archetype)
    dice = random.choice(_dice_on_offer(ruleset, archetype))
    shifted = random.sample(stats, len(amounts))
    return Build(dice, dict(zip(shifted, amounts, strict=True)))
