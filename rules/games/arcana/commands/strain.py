"""Strain is the cost of playing reserve cards. The GM narrates it, and only the GM can clear it."""

from typing import Literal

from rules.core.base import MILLION, Change
from rules.core.commands.base import CharacterCommand
from rules.errors import ForbiddenError
from rules.games.arcana.state import ArcanaPlay


def check_strain_change(play: ArcanaPlay, amount: int) -> None:
    """Raises ForbiddenError if anyone but the GM tries to lower strain."""
    if amount < 0 and not play.by.gm:
        raise ForbiddenError("gm_clears_strain")


def add_strain(play: ArcanaPlay, character_id: str, amount: int) -> None:
    """Changes a character's strain, and tells those who may read the sheet. Strain never falls below 0."""
    before = play[character_id].sheet.strain
    after = min(MILLION, max(0, before + amount))
    character = play.change_sheet(character_id, strain=after)
    play.emit("strained", character=character, before=before, after=after, only=character.open_to)


class Strain(CharacterCommand):
    """Adds strain. A negative amount clears it, which only the GM may do."""

    type: Literal["strain"] = "strain"
    amount: Change

    def run(self, play: ArcanaPlay) -> None:
        check_strain_change(play, self.amount)
        add_strain(play, self.character, self.amount)


COMMANDS = (Strain,)
