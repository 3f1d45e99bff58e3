"""One stored formula rolled thousands of times, as a long stretch of the clock calls for."""

from functools import lru_cache
from random import Random

from rules.dice.rolling import roll_formula
from rules.dice.source import Dice, EnteredDice


@lru_cache(maxsize=512)
def dice_in(formula: str) -> tuple[int, ...]:
    """The sides of each die. A stored formula always takes the same dice, whatever they show."""
    trial = Dice(Random(0))
    roll_formula(formula, trial)
    return tuple(sides for sides, _ in trial.rolled)


@lru_cache(maxsize=4096)
def _total(formula: str, faces: tuple[int, ...]) -> int:
    return roll_formula(formula, EnteredDice(faces, Dice(Random(0)))).total


def roll_repeatedly(formula: str, times: int, dice: Dice) -> list[int]:
    """The totals. The formula is worked out once for each set of faces that comes up."""
    columns = [dice.roll_many(times, sides) for sides in dice_in(formula)]
    throws = list(zip(*columns, strict=True)) if columns else [()] * times
    totals = {faces: _total(formula, faces) for faces in set(throws)}
    return [totals[faces] for faces in throws]
