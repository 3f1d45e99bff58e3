"""This module plays one fight of a forecast.

The full engine is about ten times too slow for a forecast, so the turn order is a plain loop here. Every number and
every change to a character still comes from the game's own rules, but each question is put to them only once.

That works because a character is in the same few states in fight after fight. Each `FighterState` keeps the answers
that the rules have given about it. The first time that an unhurt guard takes 3 damage, the rules work out the wounded
guard. Every later time, the wounded guard is looked up.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from random import Random
from typing import Any, Generic, TypeVar

from rules.characters import Character
from rules.core.effects import Until
from rules.core.play import C
from rules.core.time import effect_timing
from rules.dice.source import Dice
from rules.tracker.forecast.quiet import FightResult, QuietPlay
from rules.tracker.order import tracker

MOST_ROUNDS = 50
"""A fight that is not decided after this many rounds is a draw."""

Answer = TypeVar("Answer")


class UnrecordedDice(Dice):
    """These dice keep no record of what they have rolled, which makes them quicker."""

    def roll(self, count: int, sides: int) -> list[int]:
        random_fraction = self.random.random
        return [int(random_fraction() * sides) + 1 for _ in range(count)]


class FighterState(Generic[C]):
    """This is a character with one set of wounds and effects, and all that the rules have said about it so far."""

    def __init__(self, character: C) -> None:
        self.character = character
        self.answers: dict[Hashable, Any] = {}
        self.timer_slots = {effect.until.slot for effect in character.effects if effect.until}
        """These name the combatants at whose turns its effects count down. The set is empty if no effect is timed."""


class Fighter(Generic[C]):
    """A fighter is one combatant in one fight. A game's subclass adds whatever else changes during a fight."""

    def __init__(self, state: FighterState[C], side: str) -> None:
        self.id = state.character.id
        self.state = state
        self.side = side
        self.down = False


F = TypeVar("F", bound=Fighter[Any])


def _standing_sides(fighters: Sequence[Fighter[Any]]) -> set[str]:
    return {fighter.side for fighter in fighters if not fighter.down}


def _ids_of_fallen(fighters: Sequence[Fighter[Any]]) -> set[str]:
    return {fighter.id for fighter in fighters if fighter.down}


class Skirmish(ABC, Generic[F]):
    """A skirmish plays the fights of one encounter. Each game has a subclass, which says what happens in a turn.

    Everyone has the same tactic: attack a standing enemy, picked at random, until only one side is left.
    """

    def __init__(self, play: QuietPlay[Any, Any, Any]) -> None:
        self.play = play
        self.dice = play.dice
        self._states: dict[tuple[str, str], FighterState] = {}
        self._line_up: list[tuple[FighterState, str]] = []
        """Every fight starts from these pairs of a state and a side."""
        for combatant in play.fight.combatants:
            state = self._state_of(play[combatant.character])
            self._line_up.append((state, combatant.side))

    # What a game supplies

    @abstractmethod
    def muster(self, state: FighterState, side: str) -> F:
        """Returns a new fighter for the start of a fight."""

    @abstractmethod
    def take_turn(self, fighter: F, everyone: Sequence[F]) -> None:
        """Plays a fighter's turn. It is called for the fallen too, who may still be burning."""

    @abstractmethod
    def end_round(self, fighter: F) -> None:
        """Does whatever the game does to a fighter at the end of a round."""

    def fire(self, fighter: F, moment: str, effects: Sequence[Any]) -> None:
        """Sets off those of the effects that act at this moment.

        A game overrides this if its effects roll dice, because such an outcome cannot be cached.
        """

    def settle(self, fighter: F) -> None:
        """Works out again whether a fighter is down. It is called after every change to the fighter."""

    # What a game's turn can use

    def ask(self, fighter: F, question: Hashable, answer: Callable[[], Answer]) -> Answer:
        """Returns what the rules say about a fighter in its present state.

        `question` is the cache key. `answer` is called only the first time that it is asked of this state.
        """
        answers: dict[Hashable, Answer] = fighter.state.answers
        if question not in answers:
            # The rules read characters from the play, which may still hold this one in some other state.
            self.play.put(fighter.state.character)
            answers[question] = answer()
        return answers[question]

    def change(self, fighter: F, what: Hashable, rule: Callable[[], object]) -> None:
        """Changes a fighter by a rule. The outcome is cached under the key `what`, so the rule must roll no dice."""

        def state_after_rule() -> FighterState:
            rule()
            return self._state_of(self.play[fighter.id])

        fighter.state = self.ask(fighter, what, state_after_rule)
        self.settle(fighter)

    def target(self, fighter: F, everyone: Sequence[F]) -> F | None:
        """Returns a standing enemy picked at random, or None if there is none."""
        enemies = [other for other in everyone if other.side != fighter.side and not other.down]
        if not enemies:
            return None
        face = self.dice.roll(1, len(enemies))[0]
        return enemies[face - 1]

    def _state_of(self, character: Character) -> FighterState:
        """Returns the one state that stands for every copy of a character with the same wounds and effects."""
        # An effect or a row gets a new id each time that it is added, so those ids are left out of the comparison.
        ids_of_rows = {"__all__": {"id"}}
        ids_on_sheet = dict.fromkeys(character.sheet.lists(), ids_of_rows)
        content = character.model_dump_json(exclude={"effects": ids_of_rows, "sheet": ids_on_sheet})
        key = (character.id, content)
        if key not in self._states:
            self._states[key] = FighterState(character)
        return self._states[key]

    def substitute(self, character: Character) -> None:
        """Has a character start the next fights in place of the one with the same id."""
        # The old one will not be back, so what the rules have said about it is dropped.
        self._states = {key: state for key, state in self._states.items() if state.character.id != character.id}
        self.play.put(character)
        for position, (state, side) in enumerate(self._line_up):
            if state.character.id == character.id:
                self._line_up[position] = (self._state_of(character), side)

    # The turn order

    def fight(self, seed: str) -> FightResult:
        """Plays one fight from the start. The same seed always gives the same result."""
        self.dice.random = Random(seed)
        fighters = [self.muster(state, side) for state, side in self._line_up]
        for fighter in fighters:
            self.settle(fighter)
        fighters.sort(key=self._roll_initiative, reverse=True)

        rounds = 0
        fallen: set[str] = set()
        while len(_standing_sides(fighters)) > 1 and rounds < MOST_ROUNDS:
            rounds += 1
            self._play_turns(fighters)
            # The fallen are noted before the round ends, since an effect may then heal them.
            fallen |= _ids_of_fallen(fighters)
            if len(_standing_sides(fighters)) > 1:
                self._finish_round(fighters)
        fallen |= _ids_of_fallen(fighters)

        standing_sides = _standing_sides(fighters)
        winner = standing_sides.pop() if len(standing_sides) == 1 else None
        return FightResult(winner, rounds, sorted(fallen))

    def _roll_initiative(self, fighter: F) -> tuple[Any, float]:
        """Returns a key by which the fighter who acts first is the greatest. A tie is broken at random."""
        initiative = tracker(self.play).roll_initiative(self.play, fighter.state.character)
        return initiative.rank, self.dice.random.random()

    def _play_turns(self, fighters: list[F]) -> None:
        """Gives every fighter one turn. Before each turn, the effects that are timed by it count down."""
        for fighter in fighters:
            self.fire(fighter, "place", fighter.state.character.effects)
            for holder in fighters:
                if fighter.id in holder.state.timer_slots:
                    time_left = partial(effect_timing.after_place, fighter.id)
                    self._count_down(holder, ("place", fighter.id), time_left)
            self.take_turn(fighter, fighters)

    def _finish_round(self, fighters: list[F]) -> None:
        """Ends the round for every fighter, and counts down the effects that are timed in rounds."""
        for fighter in fighters:
            self.end_round(fighter)
            if fighter.state.timer_slots:
                self._count_down(fighter, "round", effect_timing.after_round)

    def _count_down(self, fighter: F, cache_key: Hashable, time_left: Callable[[Until], Until | None]) -> None:
        """Shortens a fighter's timed effects. `time_left` returns what is left of a duration, or None if it is over."""
        expiring = []
        for effect in fighter.state.character.effects:
            if effect.until and not time_left(effect.until):
                expiring.append(effect)
        # An effect may roll dice as it expires. So it is set off here, and not within the change that is cached.
        self.fire(fighter, "expiry", expiring)
        self.change(
            fighter, cache_key, lambda: effect_timing.count_down(self.play, [fighter.id], time_left, firing=False)
        )
