"""One fight, played without a log.

The full engine takes some ten times too long for a forecast. So the turn order is a plain loop here, while every number
and every change to a character still comes from the game's own rules, asked once for each distinct state.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from random import Random
from typing import Any, Generic, TypeVar

from rules.characters import Character
from rules.core.play import C
from rules.core.time import effect_timing
from rules.dice.source import Dice
from rules.tracker.forecast.quiet import QuietPlay as QuietPlay
from rules.tracker.order import tracker

MOST_ROUNDS = 50
T = TypeVar("T")


class LightDice(Dice):
    """Keeps no record of its faces."""

    def roll(self, count: int, sides: int) -> list[int]:
        draw = self.random.random
        return [int(draw() * sides) + 1 for _ in range(count)]


class State(Generic[C]):
    """A character in one condition, with all that the rules have said of it so far."""

    def __init__(self, character: C) -> None:
        self.character = character
        self.known: dict[Hashable, Any] = {}
        self.anchors = {effect.until.slot for effect in character.effects if effect.until}


class Fighter(Generic[C]):
    def __init__(self, state: State[C], side: str) -> None:
        self.id, self.state, self.side = state.character.id, state, side
        self.down = False


F = TypeVar("F", bound=Fighter[Any])


def _standing(fighters: Sequence[Fighter[Any]]) -> set[str]:
    return {each.side for each in fighters if not each.down}


class Skirmish(ABC, Generic[F]):
    """The shared tactic: attack a standing enemy, picked at random, until one side is left."""

    def __init__(self, play: QuietPlay[Any, Any, Any]) -> None:
        self.play, self.dice = play, play.dice
        self._states: dict[tuple[str, str], State] = {}
        self._start = [(self._state_of(play[each.character]), each.side) for each in play.fight.combatants]

    @abstractmethod
    def muster(self, state: State, side: str) -> F: ...

    @abstractmethod
    def take_turn(self, fighter: F, everyone: Sequence[F]) -> None:
        """Called for the fallen too, who may still be burning."""

    @abstractmethod
    def end_round(self, fighter: F) -> None: ...

    def fire(self, fighter: F, moment: str, effects: Sequence[Any]) -> None:
        """For a game whose effects roll dice, which cannot be remembered."""

    def settle(self, fighter: F) -> None:
        """Looks again at whether a fighter is down."""

    def _state_of(self, character: Character) -> State:
        ids = {"__all__": {"id"}}
        likeness = character.model_dump_json(
            exclude={"effects": ids, "sheet": dict.fromkeys(character.sheet.lists(), ids)}
        )
        return self._states.setdefault((character.id, likeness), State(character))

    def ask(self, fighter: F, question: Hashable, answer: Callable[[], T]) -> T:
        """What the rules say of a fighter as they now are."""
        known: dict[Hashable, T] = fighter.state.known
        if question not in known:
            self.play.put(fighter.state.character)
            known[question] = answer()
        return known[question]

    def change(self, fighter: F, what: Hashable, rule: Callable[[], object]) -> None:
        """Applies a rule that rolls no dice."""

        def outcome() -> State:
            rule()
            return self._state_of(self.play[fighter.id])

        fighter.state = self.ask(fighter, what, outcome)
        self.settle(fighter)

    def target(self, fighter: F, everyone: Sequence[F]) -> F | None:
        enemies = [each for each in everyone if each.side != fighter.side and not each.down]
        return enemies[self.dice.roll(1, len(enemies))[0] - 1] if enemies else None

    def _count_down(self, fighter: F, what: Hashable, left: Callable[[Any], Any]) -> None:
        self.fire(
            fighter, "expiry", [each for each in fighter.state.character.effects if each.until and not left(each.until)]
        )
        self.change(fighter, what, lambda: effect_timing.count_down(self.play, [fighter.id], left, firing=False))

    def _in_order(self, fighters: list[F]) -> list[F]:
        roll = partial(tracker(self.play).roll_initiative, self.play)
        return sorted(fighters, key=lambda f: (roll(f.state.character).rank, self.dice.random.random()), reverse=True)

    def fight(self, seed: str) -> tuple[str | None, int, list[str]]:
        """The winning side, the number of rounds, and who went down."""
        self.dice.random = Random(seed)
        fighters, fallen = [self.muster(state, side) for state, side in self._start], set()
        for each in fighters:
            self.settle(each)
        fighters = self._in_order(fighters)
        rounds = 0
        while len(_standing(fighters)) > 1 and rounds < MOST_ROUNDS:
            rounds += 1
            for each in fighters:
                self.fire(each, "place", each.state.character.effects)
                for holder in fighters:
                    if each.id in holder.state.anchors:
                        self._count_down(holder, ("place", each.id), partial(effect_timing.after_place, each.id))
                self.take_turn(each, fighters)
            fallen |= {each.id for each in fighters if each.down}
            if len(_standing(fighters)) > 1:
                for each in fighters:
                    self.end_round(each)
                    if each.state.anchors:
                        self._count_down(each, "round", effect_timing.after_round)
        fallen |= {each.id for each in fighters if each.down}
        standing = _standing(fighters)
        return (standing.pop() if len(standing) == 1 else None), rounds, sorted(fallen)
