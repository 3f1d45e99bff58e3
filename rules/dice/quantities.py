"""A quantity is a number that depends on dice, such as a rolled stat or a value that follows from several stats.

Quantities are made by the functions here, which return the same object for the same arguments. So they are compared by
identity, which is quick however large they are.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import cast

from lark import Token

from rules.dice.arithmetic import UNUSED_TRAY
from rules.dice.expressions import OPERATIONS, Evaluator, Filter, Node, divide_and_round, kept_positions
from rules.dice.rolling import parse_formula

REMEMBERED = 4096

Operation = Callable[[int, int], int]


@dataclass(frozen=True, eq=False)
class Constant:
    """This number is the same on every roll."""

    value: int
    throws = ()
    depth = 0


@dataclass(frozen=True, eq=False)
class Throw:
    """This is the sum of some like dice. Wherever one throw is used again, it shows the same faces."""

    count: int
    sides: int
    kept: frozenset[int]
    """The dice at these positions count, where position 0 is the lowest face."""
    depth = 0

    @property
    def throws(self) -> tuple["Throw", ...]:
        return (self,)


@dataclass(frozen=True, eq=False)
class Combination:
    """This is what an operation makes of two quantities, which may depend on the same throws."""

    operation: Operation
    left: "Quantity"
    right: "Quantity"
    throws: tuple[Throw, ...]
    depth: int


Quantity = Constant | Throw | Combination


@lru_cache(maxsize=REMEMBERED)
def constant(value: int) -> Quantity:
    return Constant(value)


@lru_cache(maxsize=REMEMBERED)
def combined(operation: Operation, left: Quantity, right: Quantity) -> Quantity:
    throws = tuple(dict.fromkeys((*left.throws, *right.throws)))
    return Combination(operation, left, right, throws, depth=1 + max(left.depth, right.depth))


def plus(quantity: Quantity, amount: int) -> Quantity:
    """Returns a quantity with a fixed amount added to it."""
    if not amount:
        return quantity
    return combined(OPERATIONS["+"], quantity, constant(amount))


@cache
def _division(rounding: str) -> Operation:
    """Returns the operation that divides, and rounds as this letter of the dice notation says."""
    return partial(divide_and_round, rounding=rounding)


def quantity_of(node: Node, leaf: Callable[[Node], Quantity], adapt: Callable[[Operation], Operation]) -> Quantity:
    """Returns the quantity that a parsed sum stands for.

    `leaf` is asked about each node that is not arithmetic, and `adapt` gives what is done in place of each operation.
    """

    def read(child: object) -> Quantity:
        return quantity_of(cast(Node, child), leaf, adapt)

    match node.data, node.children:
        case "number", [digits]:
            return constant(int(str(digits)))
        case "group", [inside]:
            return read(inside)
        case "sign", [*signs, operand]:
            factor = (-1) ** signs.count(cast(Token, "-"))
            return combined(adapt(OPERATIONS["*"]), read(operand), constant(factor))
        case "binary", [left, symbol, right]:
            return combined(adapt(OPERATIONS[str(symbol)]), read(left), read(right))
        case "quotient", [left, right, rounding]:
            return combined(adapt(_division(str(rounding or "").lower())), read(left), read(right))
    return leaf(node)


class _ThrowReader(Evaluator):
    """This evaluator notes the dice that a node asks for, in place of throwing them."""

    throw: Throw

    def throw_and_add(self, count: int, sides: int, filters: Sequence[Filter] = (), again: int | None = None) -> int:
        kept = kept_positions(list(range(count)), filters)
        self.throw = Throw(count, sides, frozenset(kept))
        return 0


def _throw_of(node: Node) -> Quantity:
    reader = _ThrowReader(UNUSED_TRAY, {})
    reader.value(node)
    return reader.throw


@lru_cache(maxsize=REMEMBERED)
def rolled(formula: str, purpose: str) -> Quantity:
    """Returns one roll of a stored formula. Rolls with different purposes, such as two stats, are independent."""
    return quantity_of(parse_formula(formula).tree, _throw_of, adapt=lambda operation: operation)
