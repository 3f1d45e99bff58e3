"""The chance of each number of successes on a handful of d10, and a quick way to draw one such number."""

from functools import lru_cache
from itertools import accumulate
from random import Random

from rules.dice.rolling import MOST_DICE, POOL_TARGET

TAIL = 60
"""This many more counts are listed past the likely ones. What lies beyond them is far below rounding."""


@lru_cache(maxsize=256)
def of_dice(count: int, again: int) -> tuple[float, ...]:
    """Returns the chance of 0, 1, 2… successes on at most `MOST_DICE` dice, which add a die from `again` up."""
    fails = (POOL_TARGET - 1) / 10
    succeeds = (again - POOL_TARGET) / 10
    adds = (11 - again) / 10
    # The chances are the coefficients of ((fails + succeeds·x) / (1 − adds·x)) ** count. Differentiating that gives
    # each of them from the two before it, so a thousand dice take a thousand steps and not a million.
    growth = count * (succeeds + adds * fails)
    slope = succeeds - adds * fails
    chances = [fails**count]
    earlier = 0.0
    for last in range(2 * count // 3 + TAIL):
        following = (growth - slope * last) * chances[last] + adds * succeeds * (last - 1) * earlier
        earlier = chances[last]
        chances.append(max(0.0, following / (fails * (last + 1))))
    return tuple(chances)


@lru_cache(maxsize=16)
def of_a_chance_die(target: int) -> tuple[float, ...]:
    """Returns the same for a chance die, which succeeds from `target` up and adds another only on a 10."""
    fails = (target - 1) / 10
    succeeds = (10 - target) / 10
    exactly_one = succeeds + fails / 10
    return (fails, *(exactly_one / 10**tens for tens in range(TAIL)))


@lru_cache(maxsize=256)
def _running_totals(count: int, again: int) -> tuple[float, ...]:
    return tuple(accumulate(of_dice(count, again)))


def draw(random: Random, count: int, again: int) -> int:
    """Returns the successes on any number of dice. They are drawn by their exact chances, without any faces."""
    successes = 0
    while count > 0:
        handful = min(count, MOST_DICE)
        totals = _running_totals(handful, again)
        successes += random.choices(range(len(totals)), cum_weights=totals)[0]
        count -= handful
    return successes
