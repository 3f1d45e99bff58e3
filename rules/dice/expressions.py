"""Works out the parts of a parsed roll that come to a number, such as `2d6`, `{STR}` and `(1d4+1)*2`."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from lark import Token, Tree

from rules.core.base import divide
from rules.dice.batches import Threshold
from rules.dice.tray import Tray
from rules.errors import InvalidError

Node = Tree[Token]

LARGEST_NUMBER = 10**12
POOL_SIDES = 10
POOL_AGAIN = 10
POOL_TARGET = 8

OPERATIONS: dict[str, Callable[[int, int], int]] = {"+": operator.add, "-": operator.sub, "*": operator.mul}

KEEP_HIGHEST = "kh"
KEEP_LOWEST = "kl"
DROP_HIGHEST = "dh"
DROP_LOWEST = "dl"
MEDIAN = "m"
FILTER_ALIASES = {"k": KEEP_HIGHEST, "max": KEEP_HIGHEST, "q": KEEP_LOWEST, "min": KEEP_LOWEST}


class Filter(NamedTuple):
    """A filter keeps or drops some of the dice, as the `kh3` of `4d6kh3` does."""

    kind: str
    dice: int


def kept_positions(faces: list[int], filters: Sequence[Filter]) -> set[int]:
    """Returns the positions of the faces that count. Each filter works on the dice that the one before it left."""
    # The positions are in order from the lowest face to the highest.
    kept = sorted(range(len(faces)), key=faces.__getitem__)
    for kind, count in filters:
        count = min(count, len(kept))
        others = len(kept) - count
        if kind == KEEP_HIGHEST:
            kept = kept[others:]
        elif kind == KEEP_LOWEST:
            kept = kept[:count]
        elif kind == DROP_HIGHEST:
            kept = kept[:others]
        elif kind == DROP_LOWEST:
            kept = kept[count:]
        elif kind == MEDIAN:
            if len(kept) % 2 == 0:
                raise InvalidError("even_median", count=len(kept))
            kept = [kept[len(kept) // 2]]
    return set(kept)


def divide_and_round(dividend: int, divisor: int, rounding: str) -> int:
    """Divides, and rounds up for `u` or `c`, down for `f`, to the nearest for `r`, and otherwise toward zero."""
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


class Evaluator:
    """An evaluator works out the value of a node, and throws its dice into a tray.

    It goes from left to right, which is the order in which the faces of real dice are entered.
    `labels` holds the values on the roller's sheet, under case-folded names.
    """

    def __init__(self, tray: Tray, labels: Mapping[str, int]) -> None:
        self.tray = tray
        self.labels = labels

    def value(self, node: Any) -> int:
        """Returns what a node comes to. Raises InvalidError if it cannot be rolled, or is too large."""
        evaluate = getattr(self, node.data)
        result: int = evaluate(*node.children)
        if abs(result) > LARGEST_NUMBER:
            raise InvalidError("number_too_large", most=f"{LARGEST_NUMBER:,}")
        return result

    def throw_and_add(self, count: int, sides: int, filters: Sequence[Filter] = (), again: int | None = None) -> int:
        """Throws the dice and shows them all. Returns the sum of those that the filters keep."""
        faces = self.tray.throw(count, sides, again)
        kept = kept_positions(faces, filters)
        for position, face in enumerate(faces):
            self.tray.show([face], sides, kept=position in kept)
        return sum(faces[position] for position in kept)

    def _count_or_one(self, node: Node | None) -> int:
        """Returns a number of dice, which is 1 where it is left out, as in `d20`."""
        if node is None:
            return 1
        count = self.value(node)
        if count < 0:
            raise InvalidError("negative_dice")
        return count

    def _read_filters(self, nodes: Sequence[Any]) -> list[Filter]:
        """Returns the filters that the nodes describe. A node holds its letters, and perhaps a number of dice."""
        filters = []
        for node in nodes:
            letters = node.children[0].lower()
            count = node.children[1] if len(node.children) > 1 else None
            kind = FILTER_ALIASES.get(letters, letters)
            filters.append(Filter(kind, self._count_or_one(count)))
        return filters

    # Each method below is named after a kind of node in the grammar. `value` calls it with the node's children.

    def number(self, digits: str) -> int:
        return int(digits)

    def percent(self) -> int:
        """Returns the sides of `d%`."""
        return 100

    def group(self, inside: Node) -> int:
        """Returns the value of a sum in brackets."""
        return self.value(inside)

    def label(self, braced: str) -> int:
        """Returns the value on the sheet that `{STR}` names."""
        return self.name(braced[1:-1].strip())

    def name(self, name: str) -> int:
        """Returns the value on the sheet that a bare `STR` names."""
        if not self.labels:
            raise InvalidError("label_without_sheet", label=str(name))
        if name.casefold() not in self.labels:
            raise InvalidError("unknown_label", label=str(name))
        return self.labels[name.casefold()]

    def sign(self, *signs_and_operand: Node | Token) -> int:
        """Returns the value of a term with signs before it, such as `-2` or `+-2`."""
        *signs, operand = signs_and_operand
        if signs.count("-") % 2:  # type: ignore[arg-type]
            return -self.value(operand)
        return self.value(operand)

    def binary(self, left: Node, symbol: str, right: Node) -> int:
        """Returns a sum, a difference or a product."""
        operation = OPERATIONS[symbol]
        return operation(self.value(left), self.value(right))

    def quotient(self, left: Node, right: Node, rounding: str | None) -> int:
        """Returns the value of a division. A letter after it, as in `7/2u`, says how it is rounded."""
        return divide_and_round(self.value(left), self.value(right), (rounding or "").lower())

    def dice(self, count_node: Node | None, sides_node: Node, explodes: str | None, *filters: Node) -> int:
        """Rolls dice such as `4d6kh3`. With a `!`, each die that shows its highest face adds another."""
        count = self._count_or_one(count_node)
        sides = self.value(sides_node)
        again = sides if explodes else None
        return self.throw_and_add(count, sides, self._read_filters(filters), again)

    def sixes(self, count: Node, *filters: Node) -> int:
        """Rolls dice such as `2D`, which have six sides."""
        return self.throw_and_add(self.value(count), 6, self._read_filters(filters))

    def advantage(self, count: Node | None, sides: Node, word: str) -> int:
        """Rolls one die twice. `d20優勢` (advantage) keeps the higher, and `d20劣勢` (disadvantage) the lower."""
        if self._count_or_one(count) != 1:
            raise InvalidError("bad_roll", near=str(word))
        kind = KEEP_LOWEST if word.startswith("劣") else KEEP_HIGHEST
        return self.throw_and_add(2, self.value(sides), [Filter(kind, 1)])

    def d66(self, count: Node | None, text: str) -> int:
        """Rolls two six-sided dice as tens and units. `d66a` and `d66s` put the lower first, and `d66d` the higher."""
        order = text.lower().removeprefix("d66")
        total = 0
        for _ in range(self._count_or_one(count)):
            faces = self.tray.throw(2, 6)
            if order in ("a", "s"):
                faces.sort()
            elif order == "d":
                faces.sort(reverse=True)
            self.tray.show(faces, 6)
            tens, units = faces
            total += 10 * tens + units
        return total

    def pool(self, size: Node, options: str) -> int:
        """Rolls a pool such as `8a10` or `8wd`, and returns its successes.

        The number after `a` or `d` is the lowest face that adds a die, and the number after `m` is the sides.
        A success is a face of at least the number after `k`, or of at most the number after `q`.
        """
        again = POOL_AGAIN
        sides = POOL_SIDES
        target = Threshold(">=", POOL_TARGET)
        for letter, digits in re.findall(r"([adkmq])([0-9]+)", options.lower()):
            if letter == "m":
                sides = int(digits)
            elif letter == "k":
                target = Threshold(">=", int(digits))
            elif letter == "q":
                target = Threshold("<=", int(digits))
            else:
                again = int(digits)
        faces = self.tray.throw(self.value(size), sides, again)
        return self.tray.show_and_count_hits(faces, sides, target.is_met)
