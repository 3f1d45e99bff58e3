"""The cost of overdrawing, which the GM narrates and clears."""

from typing import Literal

from rules.core.base import MILLION, Change
from rules.core.commands.base import CharacterCommand
from rules.errors import ForbiddenError
from rules.games.arcana.state import ArcanaPlay


def check_strain_change(play: ArcanaPlay, amount: int) -> None:
    if amount < 0 and not play.by.gm:
        raise ForbiddenError("gm_clears_strain")


def strain(play: ArcanaPlay, character: str, amount: int) -> None:
    before = play[character].sheet.strain
    after = play.change_sheet(character, strain=min(MILLION, max(0, before + amount)))
    play.emit("strained", character=after, before=before, after=after.sheet.strain, only=after.open_to)


class Strain(CharacterCommand):
    """Adds strain, or with a negative amount clears it, which only the GM may do."""

    type: Literal["strain"] = "strain"
    amount: Change

    def run(self, play: ArcanaPlay) -> None:
        check_strain_change(play, self.amount)
        strain(play, self.character, self.amount)


COMMANDS = (Strain,)
