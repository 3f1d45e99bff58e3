"""This command tests a character's morality. Losing morality can bring a derangement."""

from typing import Annotated, Literal

from pydantic import Field

from rules.core.base import Typed
from rules.core.commands.base import CharacterCommand, Rolls
from rules.core.commands.characters import rewrite_sheet
from rules.core.effects import Term
from rules.dice.odds import Odds
from rules.errors import RuleError
from rules.games.infinity.checks import pool_odds, pool_rolls
from rules.games.infinity.checks.dice_pool import Pool
from rules.games.infinity.sheet.rows import Holding
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.words import WORDS

REMORSE_DC = 1


def _remorse_dice(morality: int) -> int:
    """Returns the dice that someone of this morality rolls to feel remorse."""
    if morality >= 9:
        return 5
    if morality >= 7:
        return 4
    if morality >= 4:
        return 3
    return 2


def _morality_pool(dice: int) -> Pool:
    """Returns a pool of just so many dice. No effect or wound changes it."""
    return Pool(WORDS["morality"], (Term(label=WORDS["morality"], value=dice),))


def _lose_morality(play: InfinityPlay, character_id: str) -> None:
    """Lowers morality by one and rolls the new score. With no success, the character gains a derangement."""
    morality = play[character_id].sheet.morality - 1
    sinner = play.change_sheet(character_id, morality=morality)
    pool = _morality_pool(morality)
    roll = pool.roll(play.server_dice)
    code = "hardened" if roll.successes else "deranged"
    play.emit(code, character=sinner, morality=morality, details=pool.working(roll), only=sinner.open_to)
    if not roll.successes:
        derangement = Holding(name=WORDS["derangement"], kind="derangement", text=WORDS["name_the_derangement"])
        rewrite_sheet(play, character_id, {"holdings": [*sinner.sheet.holdings, derangement]})


class Sin(CharacterCommand, Rolls):
    """Rolls for remorse after a sin.

    On a failure, morality drops by one. A roll of the new score then decides whether a derangement follows.
    """

    type: Literal["sin"] = "sin"
    level: Annotated[int, Field(ge=1, le=10), Typed] = Field(
        description="The levels run from 10, for a selfish thought, to 1, for a massacre."
    )

    def _remorse_pool(self, play: InfinityPlay) -> Pool:
        """Returns the pool to roll. Raises RuleError if the deed is too slight to trouble someone of this morality."""
        morality = play[self.character].sheet.morality
        if self.level > morality:
            raise RuleError("no_sin_to_them", morality=morality)
        return _morality_pool(_remorse_dice(morality))

    def run(self, play: InfinityPlay) -> None:
        play.require_unless_forced(play.ruleset.chapters.morals, "chapter_off", name=WORDS.label("morals"))
        pool = self._remorse_pool(play)
        successes = pool_rolls.roll_check(play, self.character, pool, WORDS["remorse"], REMORSE_DC)
        if successes < REMORSE_DC:
            _lose_morality(play, self.character)

    def preview(self, play: InfinityPlay) -> Odds:
        return pool_odds.odds_of(self._remorse_pool(play), REMORSE_DC, WORDS["remorse_hint"])


COMMANDS = (Sin,)
