"""Conditions ease while the clock runs: frost thaws, and each quarter hour of rest is one save against one of them."""

from rules.core.play import Play
from rules.core.time.clock import ROUNDS_A_MINUTE
from rules.dice.source import Dice
from rules.errors import RuleError
from rules.games.infinity import conditions
from rules.games.infinity.chapters import ailments
from rules.games.infinity.state import InfinityPlay

MOST_SAVES = 1_000
"""Other tables wait while saves are rolled one by one, so an advance that needs more is refused."""


class Easing:
    """Eases one character's conditions, a stretch of time after another."""

    def __init__(self, play: InfinityPlay, character: str) -> None:
        self.play = play
        self.character = character
        self.saves = 0

    def minutes_to_next_save(self) -> int | None:
        """Returns how much more rest the next save needs, or None if there is nothing to save against."""
        current = self.play[self.character]
        if not ailments.eased_by_rest(current):
            return None
        return max(1, ailments.SHORT_REST - current.minutes_to_a_save)

    def thaw(self, minutes: int) -> None:
        """Thaws someone who is in no fight. A fight's rounds are the tracker's to run."""
        if not self.play[self.character].encounter:
            conditions.thaw(self.play, self.character, minutes * ROUNDS_A_MINUTE)

    def rest(self, minutes: int) -> None:
        """Counts minutes of rest that reach no further than the next save, since each save picks its own condition."""
        if minutes == self.minutes_to_next_save():
            self.saves += 1
        if self.saves > MOST_SAVES:
            raise RuleError("too_many_saves", character=self.play[self.character].name, most=MOST_SAVES)
        if self.saves <= ailments.LOGGED_SAVES:
            ailments.rest(self.play, self.character, minutes, long_rests=0)
        else:
            self._rest_without_logging_the_roll(minutes)

    def _rest_without_logging_the_roll(self, minutes: int) -> None:
        play = self.play
        scratch: InfinityPlay = Play(play.game, play.world, play.ruleset, Dice(play.server_dice.random), play.by)
        ailments.rest(scratch, self.character, minutes, long_rests=0)
        play.put(scratch[self.character])
        play.events += [event for event in scratch.events if event.code != "resisted"]
