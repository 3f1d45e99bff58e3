"""Morality, and the derangements that its loss can bring."""

from typing import Annotated, Literal

from pydantic import Field

from rules.core.base import Typed
from rules.core.commands.base import CharacterCommand, Rolls
from rules.core.commands.characters import rewrite_sheet
from rules.core.effects import Term
from rules.dice.odds import Odds
from rules.errors import RuleError
from rules.games.infinity import pools
from rules.games.infinity.pool_rolls import roll_check
from rules.games.infinity.pools import Pool
from rules.games.infinity.sheet import Holding
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.traits import WORDS

REMORSE = ((9, 5), (7, 4), (4, 3), (0, 2))
"""From each morality up, the dice."""


def _pool(dice: int) -> Pool:
    return Pool(WORDS["morality"], (Term(label=WORDS["morality"], value=dice),))


class Sin(CharacterCommand, Rolls):
    """Without remorse, morality drops by one, and a roll of the new score decides on a derangement."""

    type: Literal["sin"] = "sin"
    level: Annotated[int, Field(ge=1, le=10), Typed] = Field(
        description="From 10, a selfish thought, to 1, a massacre."
    )

    def remorse(self, play: InfinityPlay) -> Pool:
        morality = play[self.character].sheet.morality
        if self.level > morality:
            raise RuleError("no_sin_to_them", morality=morality)
        return _pool(next(dice for lowest, dice in REMORSE if morality >= lowest))

    def run(self, play: InfinityPlay) -> None:
        play.limit(play.ruleset.chapters.morals, "chapter_off", name=WORDS.label("morals"))
        if roll_check(play, self.character, self.remorse(play), WORDS["remorse"], 1):
            return
        morality = play[self.character].sheet.morality - 1
        sinner, pool = play.change_sheet(self.character, morality=morality), _pool(morality)
        thrown = pool.roll(play.server_dice)
        play.emit(
            "hardened" if thrown.successes else "deranged",
            character=sinner,
            morality=morality,
            details=pool.working(thrown),
            only=sinner.open_to,
        )
        if not thrown.successes:
            gained = Holding(name=WORDS["derangement"], kind="derangement", text=WORDS["name_the_derangement"])
            rewrite_sheet(play, self.character, {"holdings": [*sinner.sheet.holdings, gained]})

    def preview(self, play: InfinityPlay) -> Odds:
        return pools.odds(self.remorse(play), 1, WORDS["remorse_hint"])


COMMANDS = (Sin,)
