"""This module gives a new character what their archetype starts with: gear, abilities and ranks in skills."""

from collections.abc import Mapping
from typing import TypeVar

from rules.characters import Row
from rules.core.text import is_named
from rules.games.alpha.ruleset import AlphaRuleset
from rules.games.alpha.sheet import AlphaSheet

AnyRow = TypeVar("AnyRow", bound=Row)


def _with_entries(rows: tuple[AnyRow, ...], library: Mapping[str, AnyRow], keys: tuple[str, ...]) -> tuple[AnyRow, ...]:
    """Returns the rows, and then the library's entries with these keys, apart from any that is a row already."""
    added = []
    for key, entry in library.items():
        if key in keys and not any(is_named(row.name, entry.name) for row in rows):
            added.append(entry)
    return (*rows, *added)


def with_starting_kit(sheet: AlphaSheet, ruleset: AlphaRuleset) -> AlphaSheet:
    """Returns the sheet with all that its archetype starts with. What the sheet has already stays as it is.

    Whatever the archetype names that has since left the library is not given.
    """
    archetype = ruleset.archetypes.get(sheet.archetype or "")
    if archetype is None:
        return sheet
    own_skills = {ruleset.library_key(sheet, "skills", key) for key in sheet.skills}
    ranks = {key: rank for key, rank in archetype.skills.items() if key in ruleset.skills and key not in own_skills}

    return sheet.but(
        skills=ranks | sheet.skills,
        weapons=_with_entries(sheet.weapons, ruleset.weapons, archetype.starting_weapons),
        armour=_with_entries(sheet.armour, ruleset.armour, archetype.starting_armour),
        items=_with_entries(sheet.items, ruleset.items, archetype.starting_items),
        abilities=_with_entries(sheet.abilities, ruleset.abilities, archetype.born_with),
    )
