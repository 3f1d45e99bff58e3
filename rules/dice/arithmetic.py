"""Reads and works out the part of the dice notation that rolls nothing, such as `10+{VIT}/2`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Any

from lark import UnexpectedInput

from rules.dice.expressions import Evaluator, Node
from rules.dice.grammar import parser
from rules.dice.notation import DICE_NODES, NON_NUMBER_NODES, SHEET_VALUE_NODES
from rules.dice.source import Dice
from rules.dice.tray import Tray
from rules.errors import InvalidError

PRINTED_SIGNS = {"+": "+", "-": "−", "*": "×"}
UNUSED_TRAY = Tray(Dice(Random(0)))
"""An evaluator needs a tray, though arithmetic throws nothing into it."""


@dataclass(frozen=True)
class Arithmetic:
    """This is a sum of numbers and of names from a sheet. Each mapping that its methods take is by case-folded name."""

    tree: Node
    names: tuple[str, ...]
    """These are the names as they were typed, without their braces."""

    def value(self, numbers: Mapping[str, int]) -> int:
        """Returns what the sum comes to. Raises InvalidError if it divides by zero, or grows too large to work out."""
        return Evaluator(UNUSED_TRAY, numbers).value(self.tree)

    def printed(self, words: Mapping[str, str]) -> str:
        """Returns the sum as a book would print it, with these words in place of its names."""
        return _printed(self.tree, words)


def name_in(node: Any) -> str:
    return str(node.children[0]).strip("{}").strip()


def _printed(node: Any, words: Mapping[str, str]) -> str:
    match node.data, node.children:
        case "number", [digits]:
            return str(digits)
        case "group", [inside]:
            return f"({_printed(inside, words)})"
        case "sign", [*signs, operand]:
            return "".join(PRINTED_SIGNS[sign] for sign in signs) + _printed(operand, words)
        case "binary", [left, sign, right]:
            return f"{_printed(left, words)} {PRINTED_SIGNS[sign]} {_printed(right, words)}"
        case "quotient", [left, right, rounding]:
            quotient = f"{_printed(left, words)} ÷ {_printed(right, words)}"
            return f"{quotient} {rounding.upper()}" if rounding else quotient
    return words[name_in(node).casefold()]


@lru_cache(maxsize=512)
def read_arithmetic(text: str) -> Arithmetic:
    """Reads a sum in plain characters. Raises InvalidError if it rolls dice, compares, or cannot be read."""
    try:
        tree = parser().parse(text)
    except UnexpectedInput:
        raise InvalidError("bad_arithmetic") from None
    nodes = list(tree.iter_subtrees())
    if any(node.data in DICE_NODES for node in nodes):
        raise InvalidError("dice_in_arithmetic")
    if tree.data in NON_NUMBER_NODES:
        raise InvalidError("bad_arithmetic")
    names = [name_in(node) for node in nodes if node.data in SHEET_VALUE_NODES]
    return Arithmetic(tree, tuple(names))
