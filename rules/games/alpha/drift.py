"""Where a gauge ends up after the same effects have fired for many rounds. It stops at 0 and at its top each time."""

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
    """One formula that moves a gauge in each round. Damage never heals, and healing never hurts."""

    formula: str
    direction: Literal["down", "up", "either"]

    def change(self, total: int) -> int:
        if self.direction == "down":
            return -max(0, total)
        if self.direction == "up":
            return max(0, total)
        return total


@dataclass
class _Run:
    """What a run of changes does to a gauge: it adds `shift`, and keeps the result from `least` to `most`."""

    shift: int
    least: int
    most: int

    def applied_to(self, value: int) -> int:
        return min(self.most, max(self.least, value + self.shift))

    def put_first(self, change: int, top: int) -> None:
        """Adds a change that happens before all the others."""
        self.least, self.most = self.applied_to(0), self.applied_to(top)
        self.shift += change


class Drift:
    """Works out gauges for one advance of the clock, and refuses one that would take too many rolls."""

    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.rolls = 0

    def after(self, value: int, top: int, pushes: Sequence[Push], rounds: int, name: str) -> int:
        """Returns the gauge after these rounds. `name` is that of its owner, for the refusal."""
        if not pushes:
            return value
        run = _Run(shift=0, least=0, most=top)
        if not any(dice_in(push.formula) for push in pushes):
            self._put_rounds_first(run, pushes, 1, top)
            after_one_round = run.applied_to(value)
            # Every later round adds the same again, between the same bounds.
            run.shift *= rounds - 1
            return run.applied_to(after_one_round)

        # The last rounds are rolled first. Once they lead to one result from any start, earlier ones cannot matter.
        while rounds and run.applied_to(0) != run.applied_to(top):
            batch = min(rounds, ROUNDS_AT_ONCE)
            self.rolls += batch * len(pushes)
            if self.rolls > MOST_ROLLS:
                raise RuleError("too_many_rounds", character=name)
            self._put_rounds_first(run, pushes, batch, top)
            rounds -= batch
        return run.applied_to(value)

    def _put_rounds_first(self, run: _Run, pushes: Sequence[Push], rounds: int, top: int) -> None:
        backwards = list(reversed(pushes))
        columns = [roll_repeatedly(push.formula, rounds, self.dice) for push in backwards]
        for totals in zip(*columns, strict=True):
            for push, total in zip(backwards, totals, strict=True):
                run.put_first(push.change(total), top)
