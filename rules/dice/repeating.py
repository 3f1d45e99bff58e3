"""Rolls one stored formula thousands of times, which is needed when a lot of game time passes at once."""

from functools import lru_cache
from random import Random

from rules.dice.rolling import roll_formula
from rules.dice.source import Dice, EnteredDice


@lru_cache(maxsize=512)
def dice_in(formula: str) -> tuple[int, ...]:
    """Returns the number of sides of each die that the formula rolls.

    One trial is enough to tell, because a stored formula always takes the same dice, whatever they show.
    """
    trial = Dice(Random(0))
    roll_formula(formula, trial)
    return tuple(sides for sides, _face in trial.rolled)


@lru_cache(maxsize=4096)
def _total_with_faces(formula: str, faces: tuple[int, ...]) -> int:
    dice = EnteredDice(faces, instead_of=Dice(Random(0)))
    return roll_formula(formula, dice).total


def roll_repeatedly(formula: str, times: int, dice: Dice) -> list[int]:
    """Rolls the formula so many times, and returns the total of each roll."""
    faces_by_die = [dice.roll_many(times, sides) for sides in dice_in(formula)]
    if faces_by_die:
        throws = list(zip(*faces_by_die, strict=True))
    else:
        throws = [()] * times

    # Working out a formula is slow, so it is done once for each set of faces that came up.
    totals = {faces: _total_with_faces(formula, faces) for faces in set(throws)}
    return [totals[faces] for faces in throws]
