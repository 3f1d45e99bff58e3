"""Rolls a parsed line of dice."""

import operator
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from random import Random
from typing import Annotated, Any

from lark import Token, Tree
from pydantic import AfterValidator, StringConstraints
from pydantic_core import PydanticCustomError

from rules.base import MILLION, View, divide
from rules.dice.notation import Notation, parse
from rules.dice.source import Dice, Die
from rules.errors import InvalidError

MOST_DICE = 1000
MOST_FORMULA_DICE = 100
MOST_SIDES = 1000
LARGEST_NUMBER = 10**12
POOL_TARGET = 8

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt,
    "=": operator.eq, "==": operator.eq, "<>": operator.ne, "!=": operator.ne,
}  # fmt: skip
OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": divide,
}  # fmt: skip


class Rolled(View):
    total: int
    success: bool | None
    dice: tuple[Die, ...]


def explode(dice: Dice, count: int, sides: int, again: int, room: int = MOST_DICE) -> list[int]:
    """The pool, then the dice it added: one more for each face of `again` or above."""
    faces: list[int] = []
    while count:
        if len(faces) + count > room:
            raise InvalidError("too_many_dice", most=MOST_DICE)
        wave = dice.roll(count, sides)
        faces += wave
        count = sum(face >= again for face in wave)
    return faces


def _kept(faces: list[int], filters: str) -> set[int]:
    """The positions left after each filter has worked on what the one before left."""
    left = sorted(range(len(faces)), key=faces.__getitem__)
    for kind, digits in re.findall(r"(m|[kd][hl])([0-9]*)", filters):
        if kind == "m" and len(left) % 2 == 0:
            raise InvalidError("even_median", count=len(left))
        number = min(int(digits or 1), len(left))
        rest = len(left) - number
        slices = {"kh": (rest, None), "kl": (0, number), "dh": (0, rest), "dl": (number, None)}
        left = [left[len(left) // 2]] if kind == "m" else left[slice(*slices[kind])]
    return set(left)


class _Roller:
    """Walks the tree from left to right, which is the order that entered faces are taken in."""

    def __init__(self, dice: Dice, labels: Mapping[str, int]) -> None:
        self.source = dice
        self.labels = labels
        self.shown: list[Die] = []

    def once(self, tree: Tree[Token]) -> Rolled:
        start, success = len(self.shown), None
        if tree.data == "compare":
            left, comparison, right = tree.children
            total = self.value(left)
            success = COMPARISONS[str(comparison)](total, self.value(right))
        else:
            total = self.value(tree)
        return Rolled(total=total, success=success, dice=tuple(self.shown[start:]))

    def value(self, tree: Any) -> int:
        result: int = getattr(self, tree.data)(*tree.children)
        if abs(result) > LARGEST_NUMBER:
            raise InvalidError("number_too_large", most=f"{LARGEST_NUMBER:,}")
        return result

    def throw(self, count: int, sides: int, again: int | None = None) -> list[int]:
        if not 1 <= sides <= MOST_SIDES:
            raise InvalidError("too_many_sides", most=MOST_SIDES)
        if count < 0:
            raise InvalidError("negative_dice")
        if again is not None and again < 2:
            raise InvalidError("endless_roll")
        return explode(self.source, count, sides, again or sides + 1, MOST_DICE - len(self.shown))

    def count(self, faces: list[int], sides: int, hit: Callable[[int], bool]) -> int:
        self.shown += [Die(sides=sides, face=face, kept=hit(face)) for face in faces]
        return sum(map(hit, faces))

    def number(self, digits: str) -> int:
        return int(digits)

    def label(self, braced: str) -> int:
        name = braced[1:-1].strip()
        if name.casefold() not in self.labels:
            raise InvalidError("unknown_label" if self.labels else "label_without_sheet", label=name)
        return self.labels[name.casefold()]

    def sign(self, sign: str, operand: Tree[Token]) -> int:
        return OPERATIONS[sign](0, self.value(operand))

    def binary(self, left: Tree[Token], symbol: str, right: Tree[Token]) -> int:
        try:
            return OPERATIONS[symbol](self.value(left), self.value(right))
        except ZeroDivisionError:
            raise InvalidError("division_by_zero") from None

    def dice(self, *parts: Any) -> int:
        count = self.value(parts[0]) if len(parts) == 2 else 1
        _, size, filters = re.split(r"^d([0-9]+|%)", parts[-1].lower())
        sides = 100 if size == "%" else int(size)
        faces = self.throw(count, sides)
        kept = _kept(faces, filters)
        self.shown += [Die(sides=sides, face=face, kept=place in kept) for place, face in enumerate(faces)]
        return sum(faces[place] for place in kept)

    def pool(self, size: Tree[Token], form: str) -> int:
        faces = self.throw(self.value(size), 10, again=int(re.sub(r"\D", "", form) or 10))
        return self.count(faces, 10, lambda face: face >= POOL_TARGET)

    def batch(self, size: Tree[Token], form: str, comparison: str, goal: Tree[Token]) -> int:
        count, target = self.value(size), self.value(goal)
        sides, *bracketed = map(int, re.findall(r"[0-9]+", form))
        again = None
        if form[0] in "rR":
            if not bracketed and comparison not in (">=", ">"):
                raise InvalidError("bad_roll", near=form + comparison)
            again = bracketed[0] if bracketed else target + (comparison == ">")
        return self.count(self.throw(count, sides, again), sides, lambda face: COMPARISONS[comparison](face, target))


def roll(notation: Notation, dice: Dice, labels: Mapping[str, int] | None = None) -> list[Rolled]:
    """One result for each repeat. `labels` holds the roller's sheet under case-folded names."""
    roller = _Roller(dice, labels or {})
    return [roller.once(notation.tree) for _ in range(notation.repeats or 1)]


def roll_formula(formula: str, dice: Dice) -> Rolled:
    return roll(parse(formula), dice)[0]


@lru_cache(maxsize=512)
def _rollable(text: str) -> str:
    """A stored formula may be rolled in the middle of someone else's turn, so it must be unable to fail."""
    try:
        notation = parse(text)
        # With the dice counted in plain digits, and at most two small factors, no face can break a limit.
        unscaled = re.sub(r"[*/] *[1-9][0-9]?(?![0-9d])", "", notation.formula.lower(), count=2)
        if notation.is_plain and re.fullmatch(r"([0-9dkhlm+\- (]|\)(?! *d))+", unscaled):
            trial = roll(notation, Dice(Random(0)))[0]
            if abs(trial.total) <= MILLION and len(trial.dice) <= MOST_FORMULA_DICE:
                return notation.formula
    except InvalidError:
        pass
    raise PydanticCustomError("bad_formula", "not a formula")


Formula = Annotated[str, StringConstraints(max_length=40), AfterValidator(_rollable)]
"""Dice and numbers, such as `2d6+3` or `(1d6+2)*2`."""
