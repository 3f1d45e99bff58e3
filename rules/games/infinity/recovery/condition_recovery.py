"""How conditions ease while the clock runs. Frost thaws, and each quarter hour of rest gives one save."""

from rules.core.play import Play
from rules.core.time.clock import ROUNDS_A_MINUTE
from rules.dice.source import Dice
from rules.errors import RuleError
from rules.games.infinity.chapters import ailments
from rules.games.infinity.injuries import conditions
from rules.games.infinity.state import InfinityPlay

MOST_SAVES = 1_000
"""Other tables wait while saves are rolled one by one, so an advance that needs more is refused."""


class ConditionRecovery:
    """Eases one character's conditions during one advance of the clock, and counts the saves that it rolls."""

    def __init__(self, play: InfinityPlay, character_id: str) -> None:
        self.play = play
        self.character_id = character_id
        self.saves = 0

    def minutes_to_next_save(self) -> int | None:
        """Returns how much more rest the next save needs, or None if there is nothing to save against."""
        character = self.play[self.character_id]
        if not ailments.eased_by_rest(character):
            return None
        return max(1, ailments.SHORT_REST - character.minutes_to_a_save)

    def thaw(self, minutes: int) -> None:
        """Thaws the character, unless they are in a fight. The tracker runs a fight's rounds."""
        if not self.play[self.character_id].encounter:
            conditions.thaw(self.play, self.character_id, minutes * ROUNDS_A_MINUTE)

    def rest(self, minutes: int) -> None:
        """Counts minutes of rest, and rolls a save if one is due. Raises RuleError after too many saves.

        The minutes must reach no further than the next save, since each save is against the worst condition then.
        """
        if minutes == self.minutes_to_next_save():
            self.saves += 1
        if self.saves > MOST_SAVES:
            raise RuleError("too_many_saves", character=self.play[self.character_id].name, most=MOST_SAVES)
        if self.saves <= ailments.LOGGED_SAVES:
            ailments.rest(self.play, self.character_id, minutes, long_rests=0)
        else:
            self._rest_without_logging_the_roll(minutes)

    def _rest_without_logging_the_roll(self, minutes: int) -> None:
        """Rests on a copy of the play, and takes over everything from it except the roll and its dice."""
        play = self.play
        unlogged_dice = Dice(play.server_dice.random)
        scratch: InfinityPlay = Play(play.game, play.world, play.ruleset, unlogged_dice, play.by)
        ailments.rest(scratch, self.character_id, minutes, long_rests=0)
        play.put(scratch[self.character_id])
        play.events += [event for event in scratch.events if event.code != "resisted"]
