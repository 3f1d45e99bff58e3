"""The chance of each number of successes on some d10, and a quick way to draw one such number at random."""

from functools import lru_cache
from itertools import accumulate
from random import Random

from rules.dice.expressions import POOL_TARGET
from rules.dice.tray import MOST_DICE

TAIL_LENGTH = 60
"""This many numbers of successes are listed past the likely ones. The chance of any more is lost in rounding."""


@lru_cache(maxsize=256)
def of_dice(count: int, again: int) -> tuple[float, ...]:
    """Returns the chances of 0, 1, 2… successes on `count` dice, which must be at most `MOST_DICE`.

    A die that shows `again` or higher succeeds, and also adds another die.
    """
    # These are the chances that one die fails, that it only succeeds, and that it succeeds and adds a die.
    fails = (POOL_TARGET - 1) / 10
    succeeds = (again - POOL_TARGET) / 10
    adds = (11 - again) / 10

    # The chances are the coefficients of ((fails + succeeds·x) / (1 − adds·x)) ** count. Differentiating that gives
    # each of them from the two before it, so a thousand dice take a thousand steps and not a million.
    growth = count * (succeeds + adds * fails)
    slope = succeeds - adds * fails
    chances = [fails**count]
    previous = 0.0
    for successes in range(2 * count // 3 + TAIL_LENGTH):
        latest = chances[successes]
        numerator = (growth - slope * successes) * latest + adds * succeeds * (successes - 1) * previous
        denominator = fails * (successes + 1)
        chances.append(max(0.0, numerator / denominator))
        previous = latest
    return tuple(chances)


@lru_cache(maxsize=16)
def of_a_chance_die(target: int) -> tuple[float, ...]:
    """Returns the chances of 0, 1, 2… successes on one die that succeeds from `target` up, and adds a die on a 10."""
    fails = (target - 1) / 10
    succeeds = (10 - target) / 10
    # One success is either a plain success, or a 10 and then a failure. Each further success takes one more 10.
    exactly_one = succeeds + fails / 10
    chances = [fails]
    for extra_tens in range(TAIL_LENGTH):
        chances.append(exactly_one / 10**extra_tens)
    return tuple(chances)


@lru_cache(maxsize=256)
def _cumulative_chances(count: int, again: int) -> tuple[float, ...]:
    return tuple(accumulate(of_dice(count, again)))


def draw_successes(random: Random, count: int, again: int) -> int:
    """Returns the successes on any number of dice. They are drawn by their exact chances, and no faces are rolled."""
    successes = 0
    while count > 0:
        batch = min(count, MOST_DICE)
        weights = _cumulative_chances(batch, again)
        successes += random.choices(range(len(weights)), cum_weights=weights)[0]
        count -= batch
    return successes
