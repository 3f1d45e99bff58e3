"""This module gives a new character's numbers as quantities, which stand for every way that the dice can fall.

It follows `derived`, which works the same numbers out for one sheet. A test holds the two together.
"""

from functools import cache
from typing import cast

from rules.core.base import HIGHEST_SCORE, LOWEST_SCORE
from rules.dice.arithmetic import name_in, read_arithmetic
from rules.dice.distributions import STEPS_FOR_A_CALL, Calculator
from rules.dice.expressions import LARGEST_NUMBER, Node
from rules.dice.quantities import Operation, Quantity, combined, constant, plus, quantity_of, rolled
from rules.errors import InvalidError, RuleError
from rules.games.alpha.comparison.builds import Build
from rules.games.alpha.derived import bonus_of_score
from rules.games.alpha.effects import Stat
from rules.games.alpha.formulas import AUTHORS, Operand, operands_in
from rules.games.alpha.ruleset import AlphaRuleset, Archetype

FAILED = LARGEST_NUMBER + 1
"""This stands for the result of a formula that divides by zero or grows too large."""


def _has_failed(number: int) -> bool:
    return abs(number) > LARGEST_NUMBER


@cache
def _passing_failure_on(operation: Operation) -> Operation:
    """Returns an operation that gives `FAILED` where the sheet's arithmetic would raise an error."""

    def operate(left: int, right: int) -> int:
        if abs(left) > LARGEST_NUMBER or abs(right) > LARGEST_NUMBER:
            return FAILED
        try:
            return operation(left, right)
        except InvalidError:
            return FAILED

    return operate


def _bounded_or_else(result: int, authors_result: int) -> int:
    if _has_failed(result):
        return authors_result
    return min(HIGHEST_SCORE, max(LOWEST_SCORE, result))


def _bonus(score: int, rank: int) -> int:
    return bonus_of_score(score) + rank


def check_fits_a_sheet(lowest: int, highest: int, archetype: Archetype) -> None:
    """Raises RuleError if a stat's scores go past what creation accepts."""
    if lowest < LOWEST_SCORE or highest > HIGHEST_SCORE:
        raise RuleError("rolls_past_a_sheet", name=archetype.name, least=LOWEST_SCORE, most=HIGHEST_SCORE)


class Values:
    """These are the numbers of the new characters of one build."""

    def __init__(self, ruleset: AlphaRuleset, archetype: Archetype, build: Build, calculator: Calculator) -> None:
        self.formulas = ruleset.formulas
        self.archetype = archetype
        self.build = build
        self.calculator = calculator
        self._derived: dict[str, Quantity] = {}

    def score(self, stat: Stat) -> Quantity:
        score = plus(rolled(self.build.dice[stat], stat), self.build.shifts.get(stat, 0))
        possible = self.calculator.weights(score)
        check_fits_a_sheet(min(possible), max(possible), self.archetype)
        return score

    def bonus(self, stat: Stat, rank: int = 0) -> Quantity:
        """Returns what a stat adds to a check, together with a rank in a skill."""
        return combined(_bonus, self.score(stat), constant(rank))

    def derived(self, name: str) -> Quantity:
        """Returns a derived value with the archetype's bonus."""
        if name not in self._derived:
            bonuses = {"HP": self.archetype.hp_bonus, "ST": self.archetype.stress_bonus}
            self._derived[name] = plus(self._by_formula(name), bonuses.get(name, 0))
        return self._derived[name]

    def _by_formula(self, name: str) -> Quantity:
        formula = self.formulas.rewritten(name)
        if formula is None:
            return self._by_authors_formula(name)
        result = self._sum(formula)
        # The author's formula may use the same stats, which costs much time. So it is brought in only if it is needed.
        can_fail = any(map(_has_failed, self.calculator.weights(result)))
        stand_in = self._by_authors_formula(name) if can_fail else constant(0)
        return combined(_bounded_or_else, result, stand_in)

    def _by_authors_formula(self, name: str) -> Quantity:
        formula = AUTHORS[name]
        if formula is None:
            # Foresight is the higher of two stats until the player picks one.
            return combined(max, self.score("INS"), self.score("RSN"))
        return self._sum(formula)

    def _sum(self, formula: str) -> Quantity:
        self.calculator.spend(STEPS_FOR_A_CALL * len(formula))
        operands = operands_in(formula)

        def named(node: Node) -> Quantity:
            return self._operand(operands[name_in(node).casefold()])

        return quantity_of(read_arithmetic(formula).tree, named, _passing_failure_on)

    def _operand(self, operand: Operand) -> Quantity:
        if operand.kind == "derived":
            return self.derived(operand.of)
        stat = cast(Stat, operand.of)
        return self.bonus(stat) if operand.kind == "bonus" else self.score(stat)
