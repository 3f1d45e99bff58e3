"""This module works out where a gauge ends up after the same effects have fired for many rounds.

The gauge stops at 0 and at its top after every change, so the changes cannot just be added up. A month is also too
many rounds to roll one by one. So the last rounds are rolled first. Once they lead to the same result from any start,
the earlier rounds cannot matter, and are never rolled.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rules.dice.repeating import dice_in, roll_repeatedly
from rules.dice.source import Dice
from rules.errors import RuleError

MOST_ROLLS = 1_500_000
"""Other tables wait while these are rolled. It is enough for one effect to fire through the longest advance."""
ROUNDS_AT_ONCE = 200


class Push(NamedTuple):
    """A push is one formula that moves a gauge in each round."""

    formula: str
    direction: Literal["down", "up", "either"]

    def change(self, total: int) -> int:
        """Returns what a roll adds to the gauge. Damage never heals, and healing never hurts."""
        if self.direction == "down":
            return -max(0, total)
        if self.direction == "up":
            return max(0, total)
        return total


@dataclass
class _Run:
    """A run sums up a series of changes: it adds `shift` to a gauge, and keeps the result from `least` to `most`."""

    shift: int
    least: int
    most: int

    def applied_to(self, value: int) -> int:
        return min(self.most, max(self.least, value + self.shift))

    def put_first(self, change: int, top: int) -> None:
        """Adds a change that happens before all the others, and that leaves the gauge between 0 and `top`."""
        least = self.applied_to(0)
        most = self.applied_to(top)
        self.least = least
        self.most = most
        self.shift += change


class Drift:
    """This works out the gauges for one advance of the clock, and counts the rolls that it takes."""

    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.rolls = 0

    def after(self, value: int, top: int, pushes: Sequence[Push], rounds: int, name: str) -> int:
        """Returns a gauge after these rounds. Too many rolls raise a RuleError with its owner's `name`."""
        if not pushes:
            return value
        if not any(dice_in(push.formula) for push in pushes):
            return self._after_fixed_pushes(value, top, pushes, rounds)

        run = _Run(shift=0, least=0, most=top)
        rounds_left = rounds
        while rounds_left and run.applied_to(0) != run.applied_to(top):
            batch = min(rounds_left, ROUNDS_AT_ONCE)
            self.rolls += batch * len(pushes)
            if self.rolls > MOST_ROLLS:
                raise RuleError("too_many_rounds", character=name)
            self._put_rounds_first(run, pushes, batch, top)
            rounds_left -= batch
        return run.applied_to(value)

    def _after_fixed_pushes(self, value: int, top: int, pushes: Sequence[Push], rounds: int) -> int:
        """Returns a gauge after rounds in which no dice are rolled, so that every round is alike."""
        run = _Run(shift=0, least=0, most=top)
        self._put_rounds_first(run, pushes, 1, top)
        after_one_round = run.applied_to(value)
        # Every later round adds the same again, between the same bounds.
        run.shift *= rounds - 1
        return run.applied_to(after_one_round)

    def _put_rounds_first(self, run: _Run, pushes: Sequence[Push], rounds: int, top: int) -> None:
        """Rolls some rounds, and puts them before those that the run already has."""
        last_push_first = list(reversed(pushes))
        totals_by_push = [roll_repeatedly(push.formula, rounds, self.dice) for push in last_push_first]
        for totals_of_round in zip(*totals_by_push, strict=True):
            for push, total in zip(last_push_first, totals_of_round, strict=True):
                run.put_first(push.change(total), top)
