"""Finds the edition of a library's entry that a row on a sheet was copied from.

Whatever differs between the row and that edition is its holder's own doing, and an update leaves it alone.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rules.characters import Sheet
from rules.core.remembered import remembered
from rules.core.ruleset import Ruleset
from rules.core.text import is_named
from rules.core.updates.state import CopyOf, LibraryRow

if TYPE_CHECKING:
    from rules.core.game import Game

FEWEST_TELLING_FIELDS = 3
"""A row with another name is known by its values only if it has this many, since any two clubs may share a few."""


@dataclass(frozen=True)
class Edition:
    """This is an entry of a library as it is now, or as it once was."""

    key: str
    id: str
    values: dict[str, Any]
    is_distinctive: bool
    """Whether a row with the same values must be a copy of it, whatever the row is called."""


@dataclass(frozen=True)
class Origin:
    """This has the edition that a row was copied from, and the same entry as it is now."""

    copied: Edition
    latest: Edition


def _edition(key: str, entry: LibraryRow) -> Edition:
    telling_fields = entry.model_dump(exclude={"name", *entry.personal}, exclude_defaults=True)
    is_distinctive = len(telling_fields) >= FEWEST_TELLING_FIELDS or "text" in telling_fields
    return Edition(key, entry.edition, entry.shared_values(), is_distinctive)


@remembered
def _possible_origins(ruleset: Ruleset, game: "Game", library: str) -> list[Origin]:
    """Returns an origin for every known edition of every entry. An entry's newer editions come first."""
    origins = []
    for key, entry in ruleset.library(library).items():
        versions = [entry, *reversed(ruleset.former_editions(library, key))]
        # Earlier releases remembered no editions, but their sheets may well hold the game's own.
        if key in game.starter_ruleset.library(library):
            versions.append(game.starter_ruleset.library(library)[key])
        editions = [_edition(key, version) for version in versions]
        origins += [Origin(copied=edition, latest=editions[0]) for edition in editions]
    return origins


@remembered
def has_edited_entries(ruleset: Ruleset, game: "Game", library: str) -> bool:
    """Returns whether any entry of a library has had more than one edition. If not, there is nothing to offer."""
    return any(origin.copied.id != origin.latest.id for origin in _possible_origins(ruleset, game, library))


def _count_differences(values: dict[str, Any], edition: Edition) -> int:
    """Returns how many of a row's values, apart from its name, are not those of an edition."""
    return sum(value != edition.values[field] for field, value in values.items() if field != "name")


def origin_of(game: "Game", ruleset: Ruleset, library: str, row: LibraryRow) -> Origin | None:
    """Returns where a row came from. It goes by what the row has noted, then by its name, and last by its values."""
    if not row.follows_library:
        return None
    origins = _possible_origins(ruleset, game, library)
    if row.copy_of:
        for origin in origins:
            if (origin.copied.key, origin.copied.id) == (row.copy_of.entry, row.copy_of.edition):
                return origin

    values = row.shared_values()
    namesakes = [origin for origin in origins if is_named(row.name, origin.copied.values["name"])]
    if namesakes:
        return min(namesakes, key=lambda origin: _count_differences(values, origin.copied))

    distinctive = [origin for origin in origins if origin.copied.is_distinctive]
    twins = [origin for origin in distinctive if not _count_differences(values, origin.copied)]
    is_one_entry = len({origin.copied.key for origin in twins}) == 1
    return twins[0] if is_one_entry else None


def library_rows(sheet: Sheet) -> list[tuple[str, LibraryRow]]:
    """Returns each row of a sheet that may be a copy of an entry, after the name of its list."""
    found = []
    for list_name in sheet.lists():
        found += [(list_name, row) for row in getattr(sheet, list_name) if isinstance(row, LibraryRow)]
    return found


def with_row(sheet: Sheet, list_name: str, new_row: LibraryRow) -> Sheet:
    """Returns the sheet with a row in place of the one that has its id."""
    rows = tuple(new_row if row.id == new_row.id else row for row in getattr(sheet, list_name))
    changes: dict[str, Any] = {list_name: rows}
    return sheet.but(**changes)


def with_origins_noted(game: "Game", ruleset: Ruleset, before: Sheet, after: Sheet) -> Sheet:
    """Returns an edited sheet on which each changed row notes its origin, which its name and values may now hide."""
    old_rows = {(list_name, row.id): row for list_name, row in library_rows(before)}
    for list_name, row in library_rows(after):
        old_row = old_rows.get((list_name, row.id))
        if old_row is None or row.copy_of:
            continue
        if old_row.copy_of:
            after = with_row(after, list_name, row.but(copy_of=old_row.copy_of))
        elif row.shared_values() != old_row.shared_values():
            origin = origin_of(game, ruleset, list_name, old_row)
            if origin:
                copy_of = CopyOf(entry=origin.copied.key, edition=origin.copied.id)
                after = with_row(after, list_name, row.but(copy_of=copy_of))
    return after
