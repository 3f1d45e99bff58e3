"""Rolls a parsed line of dice, or a stored formula such as a weapon's damage."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import Annotated, Any

from pydantic import AfterValidator, StringConstraints
from pydantic_core import PydanticCustomError

from rules.core.base import MILLION
from rules.dice.batches import (
    COMPARISONS,
    Handful,
    Threshold,
    count_hits,
    count_hits_with_extra_dice,
    roll_open_ended,
)
from rules.dice.expressions import Evaluator, Node
from rules.dice.notation import Notation, parse
from rules.dice.openings import read_opening
from rules.dice.results import Listed, OpenEnded, Picked, Rolled, Tallied
from rules.dice.source import Dice, Die
from rules.dice.tray import Tray
from rules.errors import InvalidError

MOST_FORMULA_DICE = 100
MOST_TALLIED_SIDES = 20

SPACE_BEFORE_DICE = re.compile(r"(?<=[0-9)]) +(?=[dD][0-9])")
SIXTY_SIX_SIDES = re.compile(r"(?<=[dD])66(?![0-9])")
SMALL_FACTOR = re.compile(r"[*/] *[1-9][0-9]?(?![0-9d])")
# This matches a sum in which every number of dice, of sides and of dice to keep is written in digits.
SUM_OF_FIXED_DICE = re.compile(r"([0-9m+\- (]|d(?=[0-9hl])|[khl](?!\()|\)(?! *d))+")


class _Roller:
    """A roller rolls one line, perhaps several times. The limit on the number of dice covers all of the repeats."""

    def __init__(self, dice: Dice, labels: Mapping[str, int]) -> None:
        self.tray = Tray(dice)
        self.evaluator = Evaluator(self.tray, labels)
        self.earlier_dice = 0

    def roll_once(self, notation: Notation) -> Rolled:
        """Rolls the line, and returns its result with the dice of this repeat alone."""
        self.earlier_dice = len(self.tray.shown)
        if notation.is_number:
            return self._result(self.evaluator.value(notation.tree))
        # The other kinds of line are `compare`, `undecided`, `choice`, `tally` and `batch`. Each has a method below.
        roll_line = getattr(self, notation.tree.data)
        rolled: Rolled = roll_line(*notation.tree.children)
        return rolled

    def _dice_of_this_repeat(self) -> tuple[Die, ...]:
        return tuple(self.tray.shown[self.earlier_dice :])

    def _result(self, total: int, success: bool | None = None) -> Rolled:
        return Rolled(total=total, success=success, dice=self._dice_of_this_repeat())

    def compare(self, left: Node, comparison: str, right: Node) -> Rolled:
        """Rolls a line such as `1d100<=50`, which succeeds or fails."""
        total = self.evaluator.value(left)
        target = self.evaluator.value(right)
        is_success = COMPARISONS[comparison]
        return self._result(total, is_success(total, target))

    def undecided(self, left: Node, _comparison: str) -> Rolled:
        """Rolls a line such as `2d6>=?`, whose target is not told."""
        return self._result(self.evaluator.value(left))

    def choice(self, picks: str, *options: str) -> Picked:
        """Picks some options. Each pick rolls a die with a side for every option that is left."""
        remaining = [str(option) for option in options]
        picked = []
        total = 0
        for _ in range(int(picks)):
            face = self.evaluator.throw_and_add(1, len(remaining))
            picked.append(remaining.pop(face - 1))
            total += face
        return Picked(total=total, success=None, dice=self._dice_of_this_repeat(), picked=tuple(picked))

    def tally(self, count_node: Node, letters: str, sides_node: Node) -> Tallied:
        """Rolls a line such as `20TY6`, which counts each face. `TZ` also lists the faces that did not come up."""
        count = self.evaluator.value(count_node)
        sides = self.evaluator.value(sides_node)
        if count < 1 or not 1 <= sides <= MOST_TALLIED_SIDES:
            raise InvalidError("bad_tally", most=MOST_TALLIED_SIDES)
        faces = self.tray.throw(count, sides)
        self.tray.show(faces, sides)

        counts = {}
        for face in range(1, sides + 1):
            if face in faces or letters.lower() == "tz":
                counts[face] = faces.count(face)
        return Tallied(total=sum(faces), success=None, dice=self._dice_of_this_repeat(), counts=counts)

    def batch(self, *children: Any) -> Rolled:
        """Rolls a line such as `5B10>=8`, `5R10[10]>=8` or `5U6[6]+1>=8`, whose dice are judged one by one.

        The number that rolls again may be written in brackets or after an `@`, but not in both ways.
        """
        *handfuls_and_signs, in_brackets, bonus, target_node, after_at = children
        letter, handfuls = self._read_handfuls(handfuls_and_signs)
        if in_brackets and after_at:
            raise InvalidError("bad_batch")
        again_node = in_brackets or after_at
        target = self._read_threshold(target_node, ">=")

        if letter == "u":
            again = self._read_threshold(again_node, ">=")
            return self._open_ended_batch(handfuls, again, bonus, target)

        # Unless it has a comparison of its own, the number that rolls again is compared as the target is.
        again = self._read_threshold(again_node, target.comparison if target else ">=")
        if bonus:
            raise InvalidError("bad_batch")
        if letter == "r":
            return self._rerolling_batch(handfuls, again or target, target)
        if again:
            raise InvalidError("bad_batch")
        return self._simple_batch(handfuls, target)

    def _read_handfuls(self, handfuls_and_signs: Sequence[Any]) -> tuple[str, list[Handful]]:
        """Returns the letter and the handfuls of a batch such as `2B6+3B10`.

        Raises InvalidError if the handfuls have different letters, or if one is subtracted.
        """
        nodes = handfuls_and_signs[::2]
        signs = handfuls_and_signs[1::2]
        letters = set()
        handfuls = []
        for node in nodes:
            count, letter, sides = node.children
            letters.add(letter.lower())
            handfuls.append(Handful(self.evaluator.value(count), self.evaluator.value(sides)))
        if "-" in signs or len(letters) > 1:
            raise InvalidError("bad_batch")
        return letters.pop(), handfuls

    def _read_threshold(self, node: Node | None, default_comparison: str) -> Threshold | None:
        if node is None:
            return None
        comparison, number = node.children
        return Threshold(str(comparison or default_comparison), self.evaluator.value(number))

    def _simple_batch(self, handfuls: list[Handful], target: Threshold | None) -> Rolled:
        """Rolls a `B` batch. It counts the dice that meet the target, and with no target it only lists the faces."""
        if target:
            return self._result(count_hits(self.tray, handfuls, target.is_met))
        total = 0
        for count, sides in handfuls:
            total += self.evaluator.throw_and_add(count, sides)
        return Listed(total=total, success=None, dice=self._dice_of_this_repeat())

    def _rerolling_batch(self, handfuls: list[Handful], again: Threshold | None, target: Threshold | None) -> Rolled:
        """Rolls an `R` batch, in which each face that meets `again` adds a die."""
        if not again:
            raise InvalidError("bad_batch")
        return self._result(count_hits_with_extra_dice(self.tray, handfuls, target, again))

    def _open_ended_batch(
        self, handfuls: list[Handful], again: Threshold | None, bonus_node: Node | None, target: Threshold | None
    ) -> Rolled:
        """Rolls a `U` batch. It counts the dice that meet the target, and with no target it adds them all up."""
        if not again or again.comparison != ">=":
            raise InvalidError("bad_batch")
        bonus = self.evaluator.value(bonus_node) if bonus_node else 0

        def is_hit(total: int) -> bool:
            return target is None or target.is_met(total + bonus)

        totals = roll_open_ended(self.tray, handfuls, again.number, is_hit)
        if target:
            return self._result(sum(map(is_hit, totals)))
        highest = max(totals, default=0) + bonus
        return OpenEnded(total=sum(totals) + bonus, success=None, dice=self._dice_of_this_repeat(), highest=highest)


def roll(notation: Notation, dice: Dice, labels: Mapping[str, int] | None = None) -> list[Rolled]:
    """Returns one result for each repeat. `labels` holds the values on the roller's sheet, under case-folded names."""
    roller = _Roller(dice, labels or {})
    return [roller.roll_once(notation) for _ in range(notation.repeats or 1)]


def roll_formula(formula: str, dice: Dice) -> Rolled:
    """Rolls a stored formula, such as a weapon's damage."""
    return roll(parse_formula(formula), dice)[0]


def parse_formula(formula: str) -> Notation:
    """Reads a stored formula, which differs from a chat line in two ways."""
    # A formula has no comment, so "2 d6" can only mean 2d6.
    formula = SPACE_BEFORE_DICE.sub("", formula)
    # In a formula, d66 is one die with 66 sides.
    formula = SIXTY_SIX_SIDES.sub("(66)", formula)
    return parse(formula)


def _always_rolls(formula: str) -> bool:
    """Tells whether the formula is a plain number that stays within the limits, whatever its dice show."""
    # With the dice counted in digits, and at most two small factors, no face can break a limit.
    without_factors = SMALL_FACTOR.sub("", formula.lower(), count=2)
    if not SUM_OF_FIXED_DICE.fullmatch(without_factors):
        return False
    try:
        notation = parse_formula(formula)
        if not notation.is_plain:
            return False
        trial = roll(notation, Dice(Random(0)))[0]
    except InvalidError:
        return False
    return abs(trial.total) <= MILLION and len(trial.dice) <= MOST_FORMULA_DICE


@lru_cache(maxsize=512)
def _validate_formula(text: str) -> str:
    """Returns the formula in plain characters, without any bot's command before it.

    A stored formula may be rolled in the middle of someone else's turn, so one that could ever fail is refused.
    """
    opening = read_opening(text)
    formula = opening.body.strip()
    if opening.pool or opening.secret or opening.repeats or not _always_rolls(formula):
        raise PydanticCustomError("bad_formula", "not a formula")
    return formula


Formula = Annotated[str, StringConstraints(max_length=40), AfterValidator(_validate_formula)]
"""A formula is made of dice and numbers, such as `2d6+3` or `(1d6+2)*2`."""
