"""The part of a tracker that says what moving on a board costs."""

from typing import Generic

from rules.core.play import C, E, Play, R


class MovementRules(Generic[C, R, E]):
    """By default, nobody has a speed and doors cost nothing. The GM can still place the tokens."""

    def paces(self, play: Play[C, R, E], character_id: str) -> tuple[float, float]:
        """Returns how many metres a character can still go this turn: at the game's easier pace, and at most."""
        return 0, 0

    def work_door(self, play: Play[C, R, E], character_id: str) -> bool:
        """Spends the action that a door takes. Returns False if the character fails in the attempt."""
        return True
