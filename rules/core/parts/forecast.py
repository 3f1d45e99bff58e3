"""The part of a tracker that plays a fight by itself, many times over, to tell the GM how it may go."""

from typing import Generic

from rules.core.play import C, E, R
from rules.errors import RuleError
from rules.tracker.forecast.quiet import FightSimulator, QuietPlay


class ForecastRules(Generic[C, R, E]):
    """By default a game has no tactic to play by, and a forecast is refused."""

    def skirmish(self, play: QuietPlay[C, R, E]) -> FightSimulator:
        """Returns an object that plays the encounter to its end by the game's tactic."""
        raise RuleError("no_forecast")
