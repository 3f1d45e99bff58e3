"""Holdings, and the rows that came with them."""

from collections.abc import Collection
from typing import Any

from rules.core.commands.characters import rewrite_sheet
from rules.errors import TooLargeError
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.model import InfinitySheet
from rules.games.infinity.sheet.rows import Holding, Installed
from rules.games.infinity.state import InfinityPlay

INSTALLED = ("weapons", "armour", "energies", "powers")
LONGEST_TEXTS = 200_000
"""Of one sheet's holdings and powers together. Every command that changes a character stores them again."""


def source_of(sheet: InfinitySheet, row: Installed) -> Holding | None:
    return next((each for each in sheet.holdings if each.id == row.source), None) if row.source else None


def without_rows_of(
    sheet: InfinitySheet, sources: Collection[str | None], lists: Collection[str] = INSTALLED
) -> InfinitySheet:
    kept: dict[str, Any] = {
        name: tuple(row for row in getattr(sheet, name) if row.source is None or row.source not in sources)
        for name in lists
    }
    return sheet.but(**kept)


def _check_texts(sheet: InfinitySheet) -> None:
    texts = [row.text for row in sheet.holdings] + [row.text for row in sheet.powers]
    if sum(len(text) for text in texts if isinstance(text, str)) > LONGEST_TEXTS:
        raise TooLargeError("sheet_texts_too_long", most=f"{LONGEST_TEXTS:,}")


def save(play: InfinityPlay, character: str, sheet: InfinitySheet) -> None:
    """Gives a character the holdings of this sheet, with the rows that come with them, checked as an edit is."""
    _check_texts(sheet)
    rewrite_sheet(play, character, sheet.model_dump(include={"holdings", *INSTALLED}))


def keep_in_order(play: InfinityPlay, before: InfinityCharacter | None, character: str) -> None:
    sheet = play[character].sheet
    _check_texts(sheet)
    had = {each.id for each in before.sheet.holdings} if before else set()
    if gone := had - {each.id for each in sheet.holdings}:
        play.put(play[character].but(sheet=without_rows_of(sheet, gone)))
