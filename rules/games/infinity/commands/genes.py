"""Opening and closing the gene lock."""

from typing import Literal

from pydantic import Field

from rules.core.commands.base import CharacterCommand, Rolls
from rules.core.text import phrase
from rules.dice.odds import Odds
from rules.errors import RuleError
from rules.games.infinity import actions, costs, derived, ledger
from rules.games.infinity.chapters import genes
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.sums import Sum
from rules.games.infinity.traits import WORDS

STAKES = {1: (3, 1), 2: (7, 2)}
"""For each stage that can be forced: the XP and the Stamina that a failure costs."""


class OpenGeneLock(CharacterCommand, Rolls):
    """Takes the roll that danger has offered. Without one, it costs an action and a willpower, and stakes XP."""

    type: Literal["open_gene_lock"] = "open_gene_lock"
    raised: Literal["strength", "dexterity", "stamina"] | None = Field(
        None, description="At stage 2. By default the best."
    )
    reach_higher: bool = Field(False, description="Forces the next stage, where a mastered one would open at will.")

    def stage(self, play: InfinityPlay) -> int | None:
        """The one that is rolled for, if any."""
        c = play[self.character]
        if not genes.may_open(c):
            raise RuleError("lock_cannot_open", character=c.name)
        stage, sure = genes.next_stage(c), genes.at_will(c)
        if c.lock_stirs or (stage in STAKES and (self.reach_higher or not sure or c.lock)):
            return stage
        if c.lock and c.lock.stage >= sure:
            raise RuleError("lock_cannot_open", character=c.name)
        return None

    def _force(self, play: InfinityPlay, stage: int | None) -> bool:
        if stage and play[self.character].sheet.xp < STAKES[stage][0]:
            raise RuleError(
                "cannot_afford", price=str(Sum(xp=STAKES[stage][0])), balance=f"{play[self.character].sheet.xp}XP"
            )
        if not actions.take(
            play, self.character, "move" if (stage or genes.at_will(play[self.character])) == 1 else "whole_round"
        ):
            return False
        costs.change_willpower(play, self.character, -1)
        return True

    def run(self, play: InfinityPlay) -> None:
        play.limit(play.ruleset.chapters.genes, "chapter_off", name=WORDS.label("genes"))
        stage, before = self.stage(play), play[self.character]
        if not (before.lock_stirs or self._force(play, stage)):
            return
        play.put(play[self.character].but(lock_stirs=False))
        if stage and genes.roll(play, self.character, stage):
            genes.open_lock(play, self.character, stage, self.raised)
        elif stage and not before.lock_stirs:
            xp, stamina = STAKES[stage]
            ledger.transfer(play, self.character, Sum(xp=xp), Sum(), WORDS["forcing_the_lock"])
            genes.suffer(play, self.character, derived.attribute(before, "stamina"), stamina)
        elif genes.at_will(before) > (before.lock.stage if before.lock else 0):
            genes.open_lock(play, self.character, genes.at_will(before), self.raised)

    def preview(self, play: InfinityPlay) -> Odds:
        c, stage = play[self.character], self.stage(play)
        if stage is None:
            return Odds(dice="", terms=(), chance=1, caption=phrase(WORDS["lock_at_will"], stage=genes.at_will(c)))
        dice, needed = genes.ROLLS[stage]
        caption = phrase(WORDS["lock_needs"], stage=stage, needed=needed)
        if not c.lock_stirs:
            caption = phrase(WORDS["lock_stakes"], needs=caption, xp=STAKES[stage][0], stamina=STAKES[stage][1])
        return Odds(dice=f"{dice}D10", terms=genes.bonuses(c, stage), chance=genes.chance(c, stage), caption=caption)


class ShiftGeneLock(CharacterCommand):
    """A swift action: an open lock of the second stage or higher raises another physical attribute instead."""

    type: Literal["shift_gene_lock"] = "shift_gene_lock"
    raised: Literal["strength", "dexterity", "stamina"]

    def run(self, play: InfinityPlay) -> None:
        character = play[self.character]
        if character.lock is None or not genes.may_shift(character):
            raise RuleError("lock_raises_nothing", character=character.name)
        if self.raised in character.lock.adjust:
            raise RuleError("already_so", character=character.name)
        if actions.take(play, self.character, "swift"):
            genes.shift(play, self.character, self.raised)


class CloseGeneLock(CharacterCommand):
    """Closes it and pays its cost, or lets an offered roll go. The end of a fight does both."""

    type: Literal["close_gene_lock"] = "close_gene_lock"

    def run(self, play: InfinityPlay) -> None:
        c = play[self.character]
        if c.lock_stirs:
            play.emit("lock_declined", character=play.put(c.but(lock_stirs=False)), only=c.keepers)
        elif c.lock:
            genes.close(play, self.character)
        else:
            raise RuleError("lock_is_closed", character=c.name)


class StirGeneLock(CharacterCommand):
    """Offers a roll for a moment of need that no blow has caused."""

    gm_only = True
    type: Literal["stir_gene_lock"] = "stir_gene_lock"

    def run(self, play: InfinityPlay) -> None:
        play.limit(play.ruleset.chapters.genes, "chapter_off", name=WORDS.label("genes"))
        if not genes.may_open(play[self.character]):
            raise RuleError("lock_cannot_open", character=play[self.character].name)
        play.emit("lock_stirs", character=play.put(play[self.character].but(lock_stirs=True)))


COMMANDS = (OpenGeneLock, ShiftGeneLock, CloseGeneLock, StirGeneLock)
