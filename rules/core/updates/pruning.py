"""Forgets the earlier editions that nobody holds, so that editing an entry again and again takes no more room."""

from collections.abc import Iterable

from rules.characters import Sheet
from rules.core.game import Game
from rules.core.goods.stash import Stash
from rules.core.ruleset import Ruleset
from rules.core.updates import origins
from rules.core.updates.state import LibraryRow

RECENT_EDITIONS = 3
"""So many of an entry's earlier editions stay in any case, since an undo or a vault may bring a copy of one back."""


def has_old_editions(ruleset: Ruleset) -> bool:
    """Returns whether any entry has more earlier editions than those that stay in any case."""
    for editions_by_key in ruleset.former.values():
        if any(len(editions) > RECENT_EDITIONS for editions in editions_by_key.values()):
            return True
    return False


def _copies(ruleset: Ruleset, sheets: Iterable[Sheet], stashes: Iterable[Stash]) -> list[tuple[str, LibraryRow]]:
    """Returns each row on the sheets, on the library's foes and in the stashes, after the name of its library."""
    copies = []
    foe_sheets = [foe.sheet for foe in ruleset.foes.values()]
    for sheet in [*sheets, *foe_sheets]:
        copies += origins.library_rows(sheet)
    held_libraries = ruleset.held_libraries()
    for stash in stashes:
        for stowed in stash.goods:
            if stowed.rows in held_libraries:
                copies.append((stowed.rows, ruleset.entry_type(stowed.rows).model_validate(stowed.values)))
    return copies


def without_unheld_editions(game: Game, ruleset: Ruleset, sheets: Iterable[Sheet], stashes: Iterable[Stash]) -> Ruleset:
    """Returns the ruleset with only the recent editions of each entry, and those that some row was copied from."""
    held = set()
    for library, row in _copies(ruleset, sheets, stashes):
        origin = origins.origin_of(game, ruleset, library, row)
        if origin:
            held.add((library, origin.copied.key, origin.copied.id))

    former = {library: dict(editions_by_key) for library, editions_by_key in ruleset.former.items()}
    for library, editions_by_key in former.items():
        for key, contents in editions_by_key.items():
            old_contents = contents[:-RECENT_EDITIONS]
            entries = ruleset.former_editions(library, key)
            kept = []
            for content, entry in zip(old_contents, entries, strict=False):
                if (library, key, entry.edition) in held:
                    kept.append(content)
            editions_by_key[key] = (*kept, *contents[-RECENT_EDITIONS:])
    return ruleset.but(former=former)
