"""Counts and uses up the items on a character's sheet, by their name."""

from typing import Any

from rules.characters import Character, Item
from rules.core.play import Play
from rules.core.text import Name, is_named


def count_named(character: Character, name: Name) -> int:
    """Returns how many items with this name a character carries."""
    count = 0
    for list_name in character.sheet.lists():
        for row in getattr(character.sheet, list_name):
            if isinstance(row, Item) and is_named(row.name, name):
                count += row.count
    return count


def use_up(play: Play, character_id: str, name: Name, count: int) -> None:
    """Uses `count` of a character's items with this name, or all that there are. An emptied row stays on the sheet."""
    sheet = play[character_id].sheet
    still_needed = count
    changed_lists: dict[str, Any] = {}
    for list_name in sheet.lists():
        rows = []
        for row in getattr(sheet, list_name):
            if isinstance(row, Item) and is_named(row.name, name):
                taken = min(still_needed, row.count)
                still_needed -= taken
                row = row.but(count=row.count - taken)
            rows.append(row)
        changed_lists[list_name] = tuple(rows)
    play.change_sheet(character_id, **changed_lists)
