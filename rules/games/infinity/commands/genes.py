"""These commands open and close the gene lock."""

from typing import Literal, NamedTuple

from pydantic import Field

from rules.core.commands.base import CharacterCommand, Rolls
from rules.core.text import phrase
from rules.dice.odds import Odds
from rules.errors import RuleError
from rules.games.infinity.chapters import genes
from rules.games.infinity.combat import actions
from rules.games.infinity.derived import scores
from rules.games.infinity.economy import costs, ledger
from rules.games.infinity.economy.sums import Sum
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.rows import Timing
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.words import WORDS


class Stake(NamedTuple):
    """A character loses this much if they force a roll for the lock and fail it."""

    xp: int
    stamina: int


STAKES = {1: Stake(xp=3, stamina=1), 2: Stake(xp=7, stamina=2)}
"""Only these stages can be forced."""


def _check_chapter_is_on(play: InfinityPlay) -> None:
    play.require_unless_forced(play.ruleset.chapters.genes, "chapter_off", name=WORDS.label("genes"))


def _open_stage(character: InfinityCharacter) -> int:
    """Returns the stage that the lock is open to, or 0 if it is closed."""
    return character.lock.stage if character.lock else 0


class OpenGeneLock(CharacterCommand, Rolls):
    """Opens the gene lock. A roll that danger has offered is free.

    Without an offer, it costs an action and a willpower, and a failed roll also costs XP and Stamina.
    """

    type: Literal["open_gene_lock"] = "open_gene_lock"
    raised: Literal["strength", "dexterity", "stamina"] | None = Field(
        None, description="The attribute that stage 2 raises. By default, it raises the best of the three."
    )
    reach_higher: bool = Field(
        False, description="Forces a roll for the next stage, instead of opening a mastered stage at will."
    )

    def _stage_to_roll_for(self, character: InfinityCharacter) -> int | None:
        """Returns the stage to roll for, or None if a mastered stage opens with no roll.

        Raises RuleError if the lock can open no further.
        """
        if not genes.may_open(character):
            raise RuleError("lock_cannot_open", character=character.name)
        next_stage = genes.next_stage(character)
        if character.lock_stirs:
            return next_stage

        stage_at_will = genes.stage_at_will(character)
        wants_next_stage = self.reach_higher or stage_at_will == 0 or character.lock is not None
        if wants_next_stage and next_stage in STAKES:
            return next_stage
        if character.lock and character.lock.stage >= stage_at_will:
            raise RuleError("lock_cannot_open", character=character.name)
        return None

    def _pay_to_force(self, play: InfinityPlay, rolled_stage: int | None) -> bool:
        """Spends the action and the willpower. Returns False if a reeling character faints in the attempt.

        Raises RuleError if the character does not have the XP that a roll would put at stake.
        """
        character = play[self.character]
        if rolled_stage and character.sheet.xp < STAKES[rolled_stage].xp:
            price = Sum(xp=STAKES[rolled_stage].xp)
            raise RuleError("cannot_afford", price=str(price), balance=f"{character.sheet.xp}XP")
        stage = rolled_stage or genes.stage_at_will(character)
        timing: Timing = "move" if stage == 1 else "whole_round"
        if not actions.spend_if_fighting(play, self.character, timing):
            return False
        costs.change_willpower(play, self.character, -1)
        return True

    def _lose_stake(self, play: InfinityPlay, before: InfinityCharacter, stake: Stake) -> None:
        """Takes the XP and the Stamina for a forced roll that failed. It also brings pain equal to Stamina."""
        ledger.transfer(play, self.character, Sum(xp=stake.xp), Sum(), WORDS["forcing_the_lock"])
        pain = scores.attribute_score(before, "stamina")
        genes.suffer_backlash(play, self.character, pain, stake.stamina)

    def run(self, play: InfinityPlay) -> None:
        _check_chapter_is_on(play)
        before = play[self.character]
        rolled_stage = self._stage_to_roll_for(before)
        was_offered = before.lock_stirs
        if not was_offered and not self._pay_to_force(play, rolled_stage):
            return
        play.put(play[self.character].but(lock_stirs=False))

        if rolled_stage:
            if genes.roll_for_stage(play, self.character, rolled_stage):
                genes.open_lock(play, self.character, rolled_stage, self.raised)
                return
            if not was_offered:
                self._lose_stake(play, before, STAKES[rolled_stage])
                return

        # There was no roll, or an offered one failed. Either way, a mastered stage still opens.
        stage_at_will = genes.stage_at_will(before)
        if stage_at_will > _open_stage(before):
            genes.open_lock(play, self.character, stage_at_will, self.raised)

    def preview(self, play: InfinityPlay) -> Odds:
        """Shows the chance that the lock opens, and what a forced roll puts at stake."""
        character = play[self.character]
        stage = self._stage_to_roll_for(character)
        if stage is None:
            caption = phrase(WORDS["lock_at_will"], stage=genes.stage_at_will(character))
            return Odds(dice="", terms=(), chance=1, caption=caption)

        stage_roll = genes.STAGE_ROLLS[stage]
        caption = phrase(WORDS["lock_needs"], stage=stage, needed=stage_roll.needed)
        if not character.lock_stirs:
            stake = STAKES[stage]
            caption = phrase(WORDS["lock_stakes"], needs=caption, xp=stake.xp, stamina=stake.stamina)
        return Odds(
            dice=f"{stage_roll.dice}D10",
            terms=genes.roll_bonuses(character, stage),
            chance=genes.chance_to_open(character, stage),
            caption=caption,
        )


class ShiftGeneLock(CharacterCommand):
    """Takes a swift action to change which physical attribute the lock raises. It must be open to stage 2 or higher."""

    type: Literal["shift_gene_lock"] = "shift_gene_lock"
    raised: Literal["strength", "dexterity", "stamina"]

    def run(self, play: InfinityPlay) -> None:
        character = play[self.character]
        if character.lock is None or not genes.may_shift(character):
            raise RuleError("lock_raises_nothing", character=character.name)
        if self.raised in character.lock.adjust:
            raise RuleError("already_so", character=character.name)
        if actions.spend_if_fighting(play, self.character, "swift"):
            genes.shift(play, self.character, self.raised)


class CloseGeneLock(CharacterCommand):
    """Turns down an offered roll. With no offer, it closes the lock and pays its cost. The end of a fight does both."""

    type: Literal["close_gene_lock"] = "close_gene_lock"

    def run(self, play: InfinityPlay) -> None:
        character = play[self.character]
        if character.lock_stirs:
            character = play.put(character.but(lock_stirs=False))
            play.emit("lock_declined", character=character, only=character.keepers)
        elif character.lock:
            genes.close_lock(play, self.character)
        else:
            raise RuleError("lock_is_closed", character=character.name)


class StirGeneLock(CharacterCommand):
    """Offers a character a roll for the gene lock, in a moment of need that no blow has caused."""

    gm_only = True
    type: Literal["stir_gene_lock"] = "stir_gene_lock"

    def run(self, play: InfinityPlay) -> None:
        _check_chapter_is_on(play)
        character = play[self.character]
        if not genes.may_open(character):
            raise RuleError("lock_cannot_open", character=character.name)
        character = play.put(character.but(lock_stirs=True))
        play.emit("lock_stirs", character=character)


COMMANDS = (OpenGeneLock, ShiftGeneLock, CloseGeneLock, StirGeneLock)
