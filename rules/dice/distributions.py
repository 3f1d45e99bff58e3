"""Works out the exact chance of each value of a quantity.

Two quantities that share no dice are combined pair by pair. If they share a throw, each of its totals is tried in turn,
after which they share one throw fewer. So a sum of nine stats takes thousands of steps, and not billions.
"""

from collections import defaultdict
from fractions import Fraction
from math import comb

from rules.dice.quantities import Combination, Constant, Quantity, Throw

MOST_STEPS = 1_500_000
"""A calculator gives up after this many steps, which take about a second."""
STEPS_FOR_A_CALL = 10
MOST_DEPTH = 150

Distribution = dict[int, Fraction]
"""This is the chance of each value."""
Weights = dict[int, int]
"""This is the number of ways in which the dice can give each value."""


class TooComplexError(Exception):
    """The exact distribution would take too long to work out."""


class Calculator:
    """A calculator remembers what it has worked out, and has one allowance of steps for all that it is asked."""

    def __init__(self) -> None:
        self.steps_left = MOST_STEPS
        self.known: dict[tuple[object, ...], Weights] = {}

    def spend(self, steps: int) -> None:
        """Raises TooComplexError if there are not that many steps left. It is called before the work is done."""
        self.steps_left -= steps
        if self.steps_left < 0:
            raise TooComplexError

    def weights(self, quantity: Quantity) -> Weights:
        """Returns the number of ways in which the dice can give each value of a quantity."""
        if quantity.depth > MOST_DEPTH:
            raise TooComplexError
        return self._weights(quantity, {})

    def distribution(self, quantity: Quantity) -> Distribution:
        """Returns the chance of each value of a quantity, from the lowest up."""
        weights = self.weights(quantity)
        self.spend(STEPS_FOR_A_CALL * len(weights))
        ways = sum(weights.values())
        return {value: Fraction(weights[value], ways) for value in sorted(weights)}

    def _weights(self, quantity: Quantity, fixed: dict[Throw, int]) -> Weights:
        """Returns the weights of a quantity, given the totals of the throws that are `fixed`."""
        self.spend(STEPS_FOR_A_CALL)
        if isinstance(quantity, Constant):
            return {quantity.value: 1}
        if isinstance(quantity, Throw) and quantity in fixed:
            return {fixed[quantity]: 1}

        key = (quantity, *map(fixed.get, quantity.throws))
        if key not in self.known:
            if isinstance(quantity, Combination):
                self.known[key] = self._of_combination(quantity, fixed)
            elif len(quantity.kept) == quantity.count:
                self.known[key] = self._of_all_dice(quantity)
            else:
                self.known[key] = self._of_kept_dice(quantity)
        return self.known[key]

    def _of_combination(self, combination: Combination, fixed: dict[Throw, int]) -> Weights:
        for throw in combination.left.throws:
            if throw not in fixed and throw in combination.right.throws:
                return self._over_each_total(combination, throw, fixed)

        left = self._weights(combination.left, fixed)
        right = self._weights(combination.right, fixed)
        self.spend(len(left) * len(right))
        weights: Weights = defaultdict(int)
        for left_value, left_ways in left.items():
            for right_value, right_ways in right.items():
                weights[combination.operation(left_value, right_value)] += left_ways * right_ways
        return weights

    def _over_each_total(self, combination: Combination, shared: Throw, fixed: dict[Throw, int]) -> Weights:
        """Returns the weights of a combination whose two sides both depend on one throw."""
        weights: Weights = defaultdict(int)
        for total, ways_of_total in self._weights(shared, fixed).items():
            given_total = self._weights(combination, fixed | {shared: total})
            self.spend(len(given_total))
            for value, ways in given_total.items():
                weights[value] += ways_of_total * ways
        return weights

    def _of_all_dice(self, throw: Throw) -> Weights:
        """Returns the weights of a plain sum, by adding one die at a time."""
        weights = {0: 1}
        for _ in range(throw.count):
            self.spend(len(weights) * throw.sides)
            with_another_die: Weights = defaultdict(int)
            for total, ways in weights.items():
                for face in range(1, throw.sides + 1):
                    with_another_die[total + face] += ways
            weights = with_another_die
        return weights

    def _of_kept_dice(self, throw: Throw) -> Weights:
        """Returns the weights of a throw such as `4d6kh3`, by deciding how many dice show each face, from 1 up."""
        # The key is the number of dice that have a face so far, with the total of those that are kept.
        partial_throws = {(0, 0): 1}
        for face in range(1, throw.sides + 1):
            self.spend(3 * len(partial_throws) * (throw.count + 1))
            with_this_face: dict[tuple[int, int], int] = defaultdict(int)
            for (placed, total), ways in partial_throws.items():
                free_dice = throw.count - placed
                for showing in range(free_dice + 1):
                    with_this_face[placed + showing, total] += ways * comb(free_dice, showing)
                    if placed + showing in throw.kept:
                        total += face
            partial_throws = with_this_face
        return {total: ways for (placed, total), ways in partial_throws.items() if placed == throw.count}
