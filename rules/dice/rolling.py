"""Rolls a parsed line of dice."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import Annotated, Any

from lark import Token, Tree
from pydantic import AfterValidator, StringConstraints
from pydantic_core import PydanticCustomError

from rules.core.base import MILLION, divide
from rules.dice.batches import COMPARISONS, Handful, Threshold, count_hits, count_with_extra_dice, open_ended
from rules.dice.notation import Notation, parse
from rules.dice.openings import read_opening
from rules.dice.results import Listed, OpenEnded, Picked, Rolled, Tallied
from rules.dice.source import Dice
from rules.dice.tray import MOST_DICE, MOST_SIDES, Tray, explode
from rules.errors import InvalidError

__all__ = ["MOST_DICE", "MOST_SIDES", "POOL_TARGET", "Formula", "Rolled", "explode", "roll", "roll_formula"]

MOST_FORMULA_DICE = 100
MOST_TALLIED_SIDES = 20
LARGEST_NUMBER = 10**12
POOL_TARGET = 8

OPERATIONS: dict[str, Callable[[int, int], int]] = {"+": operator.add, "-": operator.sub, "*": operator.mul}
FILTER_ALIASES = {"k": "kh", "max": "kh", "q": "kl", "min": "kl"}


def _kept(faces: list[int], filters: Sequence[tuple[str, int]]) -> set[int]:
    """The positions left after each filter has worked on what the one before left."""
    left = sorted(range(len(faces)), key=faces.__getitem__)
    for kind, wanted in filters:
        if kind == "m" and len(left) % 2 == 0:
            raise InvalidError("even_median", count=len(left))
        number = min(wanted, len(left))
        rest = len(left) - number
        slices = {"kh": (rest, None), "kl": (0, number), "dh": (0, rest), "dl": (number, None)}
        left = [left[len(left) // 2]] if kind == "m" else left[slice(*slices[kind])]
    return set(left)


def _rounded(dividend: int, divisor: int, rounding: str) -> int:
    if divisor == 0:
        raise InvalidError("division_by_zero")
    if rounding in ("u", "c"):
        return -(-dividend // divisor)
    if rounding == "f":
        return dividend // divisor
    if rounding == "r":
        # A half goes away from zero, as in BCDice.
        return divide(2 * dividend, divisor) - divide(dividend, divisor)
    return divide(dividend, divisor)


class _Roller:
    """Walks the tree from left to right, which is the order that entered faces are taken in."""

    def __init__(self, dice: Dice, labels: Mapping[str, int]) -> None:
        self.tray = Tray(dice)
        self.labels = labels
        self.start = 0

    def once(self, notation: Notation) -> Rolled:
        self.start = len(self.tray.shown)
        if notation.is_number:
            return self.result(Rolled, self.value(notation.tree))
        rolled: Rolled = getattr(self, notation.tree.data)(*notation.tree.children)
        return rolled

    def result(self, kind: type[Rolled], total: int, success: bool | None = None, **more: Any) -> Rolled:
        return kind(total=total, success=success, dice=tuple(self.tray.shown[self.start :]), **more)

    # Whole lines

    def compare(self, left: Tree[Token], comparison: str, right: Tree[Token]) -> Rolled:
        total = self.value(left)
        return self.result(Rolled, total, COMPARISONS[comparison](total, self.value(right)))

    def undecided(self, left: Tree[Token], comparison: str) -> Rolled:
        return self.result(Rolled, self.value(left))

    def choice(self, takes: str, *options: str) -> Rolled:
        left, picked, total = [str(option) for option in options], [], 0
        for _ in range(int(takes)):
            face = self.add_up(1, len(left), [])
            picked.append(left.pop(face - 1))
            total += face
        return self.result(Picked, total, picked=picked)

    def tally(self, count: Tree[Token], form: str, size: Tree[Token]) -> Rolled:
        dice, sides = self.value(count), self.value(size)
        if dice < 1 or not 1 <= sides <= MOST_TALLIED_SIDES:
            raise InvalidError("bad_tally", most=MOST_TALLIED_SIDES)
        faces = self.tray.throw(dice, sides)
        self.tray.show(faces, sides)
        listed = range(1, sides + 1) if form.lower() == "tz" else sorted(set(faces))
        return self.result(Tallied, sum(faces), counts={face: faces.count(face) for face in listed})

    def batch(self, *parts: Any) -> Rolled:
        *written, bracketed, bonus, goal, at = parts
        letters, handfuls = set(), []
        for handful in written[::2]:
            count, letter, sides = handful.children
            letters.add(letter.lower())
            handfuls.append(Handful(self.value(count), self.value(sides)))
        if "-" in written[1::2] or len(letters) > 1 or (bracketed and at):
            raise InvalidError("bad_batch")
        target = self.threshold(goal, ">=")
        if letters == {"u"}:
            return self.upper(handfuls, self.threshold(bracketed or at, ">="), bonus, target)
        again = self.threshold(bracketed or at, target.comparison if target else ">=")
        if bonus or (letters == {"b"} and again):
            raise InvalidError("bad_batch")
        if letters == {"r"}:
            again = again or target
            if not again:
                raise InvalidError("bad_batch")
            return self.result(Rolled, count_with_extra_dice(self.tray, handfuls, target, again))
        if target:
            return self.result(Rolled, count_hits(self.tray, handfuls, target.is_met))
        return self.result(Listed, sum(self.add_up(dice, sides, []) for dice, sides in handfuls))

    def upper(
        self, handfuls: list[Handful], again: Threshold | None, bonus: Tree[Token] | None, target: Threshold | None
    ) -> Rolled:
        if not again or again.comparison != ">=":
            raise InvalidError("bad_batch")
        added = self.value(bonus) if bonus else 0

        def hit(total: int) -> bool:
            return target is None or target.is_met(total + added)

        sums = open_ended(self.tray, handfuls, again.number, hit)
        if target:
            return self.result(Rolled, sum(map(hit, sums)))
        return self.result(OpenEnded, sum(sums) + added, highest=max(sums, default=0) + added)

    def threshold(self, tree: Tree[Token] | None, usual_comparison: str) -> Threshold | None:
        if tree is None:
            return None
        comparison, number = tree.children
        return Threshold(str(comparison or usual_comparison), self.value(number))

    # Parts that come to a number

    def value(self, tree: Any) -> int:
        result: int = getattr(self, tree.data)(*tree.children)
        if abs(result) > LARGEST_NUMBER:
            raise InvalidError("number_too_large", most=f"{LARGEST_NUMBER:,}")
        return result

    def number(self, digits: str) -> int:
        return int(digits)

    def percent(self) -> int:
        return 100

    def group(self, inside: Tree[Token]) -> int:
        return self.value(inside)

    def label(self, braced: str) -> int:
        return self.name(braced[1:-1].strip())

    def name(self, name: str) -> int:
        if name.casefold() not in self.labels:
            raise InvalidError("unknown_label" if self.labels else "label_without_sheet", label=str(name))
        return self.labels[name.casefold()]

    def sign(self, *parts: Any) -> int:
        *signs, operand = parts
        return -self.value(operand) if signs.count("-") % 2 else self.value(operand)

    def binary(self, left: Tree[Token], symbol: str, right: Tree[Token]) -> int:
        return OPERATIONS[symbol](self.value(left), self.value(right))

    def quotient(self, left: Tree[Token], right: Tree[Token], rounding: str | None) -> int:
        return _rounded(self.value(left), self.value(right), (rounding or "").lower())

    def one_unless_given(self, count: Tree[Token] | None) -> int:
        number = self.value(count) if count else 1
        if number < 0:
            raise InvalidError("negative_dice")
        return number

    def filters(self, trees: Sequence[Any]) -> list[tuple[str, int]]:
        filters = []
        for tree in trees:
            kind = tree.children[0].lower()
            number = tree.children[1] if len(tree.children) > 1 else None
            filters.append((FILTER_ALIASES.get(kind, kind), self.one_unless_given(number)))
        return filters

    def add_up(self, count: int, sides: int, filters: Sequence[tuple[str, int]], again: int | None = None) -> int:
        faces = self.tray.throw(count, sides, again)
        kept = _kept(faces, filters)
        for place, face in enumerate(faces):
            self.tray.show([face], sides, kept=place in kept)
        return sum(faces[place] for place in kept)

    def dice(self, count: Tree[Token] | None, size: Tree[Token], explodes: str | None, *filters: Tree[Token]) -> int:
        dice, sides = self.one_unless_given(count), self.value(size)
        return self.add_up(dice, sides, self.filters(filters), again=sides if explodes else None)

    def sixes(self, count: Tree[Token], *filters: Tree[Token]) -> int:
        return self.add_up(self.value(count), 6, self.filters(filters))

    def advantage(self, count: Tree[Token] | None, size: Tree[Token], word: str) -> int:
        if self.one_unless_given(count) != 1:
            raise InvalidError("bad_roll", near=str(word))
        return self.add_up(2, self.value(size), [("kl" if word.startswith("劣") else "kh", 1)])

    def d66(self, count: Tree[Token] | None, form: str) -> int:
        order, total = form[3:].lower(), 0
        for _ in range(self.one_unless_given(count)):
            faces = self.tray.throw(2, 6)
            if order in ("a", "s", "d"):
                faces.sort(reverse=order == "d")
            self.tray.show(faces, 6)
            total += 10 * faces[0] + faces[1]
        return total

    def pool(self, size: Tree[Token], form: str) -> int:
        again, sides, target = 10, 10, Threshold(">=", POOL_TARGET)
        for letter, digits in re.findall(r"([adkmq])([0-9]+)", form.lower()):
            if letter == "m":
                sides = int(digits)
            elif letter in "kq":
                target = Threshold(">=" if letter == "k" else "<=", int(digits))
            else:
                again = int(digits)
        return self.tray.count(self.tray.throw(self.value(size), sides, again), sides, target.is_met)


def roll(notation: Notation, dice: Dice, labels: Mapping[str, int] | None = None) -> list[Rolled]:
    """One result for each repeat. `labels` holds the roller's sheet under case-folded names."""
    roller = _Roller(dice, labels or {})
    return [roller.once(notation) for _ in range(notation.repeats or 1)]


def _parse_formula(formula: str) -> Notation:
    """A stored formula has no comment for a space to begin, and its d66 is a die with 66 sides."""
    closed_up = re.sub(r"(?<=[0-9)]) +(?=[dD][0-9])", "", formula)
    return parse(re.sub(r"(?<=[dD])66(?![0-9])", "(66)", closed_up))


def roll_formula(formula: str, dice: Dice) -> Rolled:
    return roll(_parse_formula(formula), dice)[0]


@lru_cache(maxsize=512)
def _rollable(text: str) -> str:
    """A stored formula may be rolled in the middle of someone else's turn, so it must be unable to fail."""
    opening = read_opening(text)
    formula = opening.body.strip()
    try:
        notation = _parse_formula(formula)
        # With the dice counted in plain digits, and at most two small factors, no face can break a limit.
        unscaled = re.sub(r"[*/] *[1-9][0-9]?(?![0-9d])", "", formula.lower(), count=2)
        in_digits = re.fullmatch(r"([0-9m+\- (]|d(?=[0-9hl])|[khl](?!\()|\)(?! *d))+", unscaled)
        if in_digits and notation.is_plain and not (opening.pool or opening.secret or opening.repeats):
            trial = roll(notation, Dice(Random(0)))[0]
            if abs(trial.total) <= MILLION and len(trial.dice) <= MOST_FORMULA_DICE:
                return formula
    except InvalidError:
        pass
    raise PydanticCustomError("bad_formula", "not a formula")


Formula = Annotated[str, StringConstraints(max_length=40), AfterValidator(_rollable)]
"""Dice and numbers, such as `2d6+3` or `(1d6+2)*2`."""
