"""Saves a character's holdings, and keeps them in step with the rows that came with them."""

from collections.abc import Collection
from typing import Any

from rules.core.commands.characters import rewrite_sheet
from rules.errors import TooLargeError
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.model import InfinitySheet
from rules.games.infinity.sheet.rows import Holding, Installed
from rules.games.infinity.state import InfinityPlay

# The lists of a sheet whose rows can come with a holding.
INSTALLED_LISTS = ("weapons", "armour", "energies", "powers")
# The texts of one sheet's holdings and powers may have this many characters together. There is a limit because every
# command that changes a character stores them all again.
LONGEST_TEXTS = 200_000


def source_of(sheet: InfinitySheet, row: Installed) -> Holding | None:
    """Returns the holding that a row came with, or None if it came with none that is on the sheet."""
    if not row.source:
        return None
    for holding in sheet.holdings:
        if holding.id == row.source:
            return holding
    return None


def _without_rows_from(sheet: InfinitySheet, holding_ids: Collection[str | None]) -> InfinitySheet:
    """Returns the sheet without the rows that came with these holdings."""
    changes: dict[str, Any] = {}
    for list_name in INSTALLED_LISTS:
        rows = getattr(sheet, list_name)
        changes[list_name] = tuple(row for row in rows if row.source is None or row.source not in holding_ids)
    return sheet.but(**changes)


def _check_length_of_texts(sheet: InfinitySheet) -> None:
    """Raises TooLargeError if the typed texts are too long together. Texts that ship with the game do not count."""
    texts = [holding.text for holding in sheet.holdings]
    texts += [power.text for power in sheet.powers]
    length = sum(len(text) for text in texts if isinstance(text, str))
    if length > LONGEST_TEXTS:
        raise TooLargeError("sheet_texts_too_long", most=f"{LONGEST_TEXTS:,}")


def save_holdings(play: InfinityPlay, character_id: str, sheet: InfinitySheet) -> None:
    """Gives a character the holdings of this sheet, and its weapons, armour, pools and powers.

    They are validated as an edit of the sheet is. Raises TooLargeError if their texts are too long.
    """
    _check_length_of_texts(sheet)
    rewrite_sheet(play, character_id, sheet.model_dump(include={"holdings", *INSTALLED_LISTS}))


def tidy_after_edit(play: InfinityPlay, before: InfinityCharacter | None, character_id: str) -> None:
    """Removes the rows that came with any holding that an edit has removed.

    `before` is the character before the edit, or None for a new one. Raises TooLargeError if the edit has made the
    sheet's texts too long.
    """
    character = play[character_id]
    _check_length_of_texts(character.sheet)
    if before is None:
        return
    ids_before = {holding.id for holding in before.sheet.holdings}
    ids_now = {holding.id for holding in character.sheet.holdings}
    removed_ids = ids_before - ids_now
    if removed_ids:
        play.put(character.but(sheet=_without_rows_from(character.sheet, removed_ids)))
