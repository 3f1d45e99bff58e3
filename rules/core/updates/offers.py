"""Works out which edits a character is offered, from the library and from the catalogue alike."""

from collections.abc import Mapping
from typing import Any

from rules.characters import Character, Sheet
from rules.core.commands.characters import rewrite_sheet
from rules.core.commands.sheet_changes import GameRules, describe_changes_on
from rules.core.game import Game
from rules.core.parts.catalogue import CatalogueEntry
from rules.core.play import AnyPlay
from rules.core.ruleset import Ruleset
from rules.core.text import COMMON_WORDS, Text, is_named, phrase
from rules.core.updates import origins
from rules.core.updates.pending import PendingEdit
from rules.core.updates.state import CopyOf, LibraryRow, Update


def _new_values(row: LibraryRow, origin: origins.Origin) -> dict[str, Any]:
    """Returns the fields that the GM has changed in the entry, and that the holder has not changed on their copy."""
    new_values = {}
    for field, held in row.shared_values().items():
        copied = origin.copied.values[field]
        latest = origin.latest.values[field]
        # An imported sheet has the name in one language only.
        is_untouched = is_named(held, copied) if field == "name" else held == copied
        if is_untouched and latest not in (copied, held):
            new_values[field] = latest
    return new_values


class LibraryEdit(PendingEdit):
    """This is the edit of a library's entry, as it bears on one row of a sheet."""

    def __init__(self, library: str, row: LibraryRow, origin: origins.Origin) -> None:
        self.library = library
        self.row = row
        self.origin = origin
        self.entry = origin.latest.key
        self.name = row.name
        self.edition = origin.latest.id
        self.new_values = _new_values(row, origin)

    @property
    def is_declined(self) -> bool:
        return self.row.copy_of is not None and self.row.copy_of.declined == self.edition

    def take(self, play: AnyPlay, character_id: str) -> None:
        copy_of = CopyOf(entry=self.entry, edition=self.edition)
        self._save(play, character_id, self.row.but(copy_of=copy_of, **self.new_values))

    def decline(self, play: AnyPlay, character_id: str) -> None:
        copy_of = CopyOf(entry=self.entry, edition=self.origin.copied.id, declined=self.edition)
        self._save(play, character_id, self.row.but(copy_of=copy_of))

    def _save(self, play: AnyPlay, character_id: str, new_row: LibraryRow) -> None:
        sheet = origins.with_row(play[character_id].sheet, self.library, new_row)
        rewrite_sheet(play, character_id, sheet.model_dump(include={self.library}))

    def _changes(self, rules: GameRules, sheet: Sheet) -> tuple[Text, ...]:
        """Returns a line for each value that would change."""
        fields = set(self.new_values)
        before = self.row.model_dump(include=fields)
        after = self.row.but(**self.new_values).model_dump(include=fields)
        changes = describe_changes_on(rules, sheet, before, after)
        return tuple(phrase(COMMON_WORDS["from_and_to"], **change) for change in changes)

    def as_update(self, rules: GameRules, sheet: Sheet) -> Update:
        return Update(
            row=str(self.row.id),
            entry=self.entry,
            library=self.library,
            name=self.name,
            edition=self.edition,
            changes=self._changes(rules, sheet),
        )


def library_edits(game: Game, ruleset: Ruleset, sheet: Sheet) -> list[LibraryEdit]:
    """Returns the library's edits that would change a sheet, including those that its holder has turned down."""
    edits = []
    for library, row in origins.library_rows(sheet):
        if not origins.has_edited_entries(ruleset, game, library):
            continue
        origin = origins.origin_of(game, ruleset, library, row)
        if origin and origin.copied.id != origin.latest.id:
            edits.append(LibraryEdit(library, row, origin))
    return [edit for edit in edits if edit.new_values]


def updates_for(
    game: Game, ruleset: Ruleset, character: Character, catalogue_entries: Mapping[str, CatalogueEntry]
) -> list[Update]:
    """Returns the edits that wait for a character's answer. Of the catalogue, only the given entries count."""
    updates = []
    for edit in library_edits(game, ruleset, character.sheet):
        if not edit.is_declined:
            updates.append(edit.as_update(GameRules(game, ruleset), character.sheet))
    if game.catalogue and catalogue_entries:
        updates += game.catalogue.updates(character, catalogue_entries, ruleset)
    return updates


def has_new_editions(old: Ruleset, new: Ruleset) -> bool:
    """Returns whether a change of the rules can bring anybody an offer."""
    return any(old.library(library) != new.library(library) for library in new.held_libraries())


def new_offers(game: Game, old: Ruleset, new: Ruleset, character: Character) -> list[Update]:
    """Returns the edits that a change of the rules would offer to a character, beyond those that wait already."""
    offers = []
    for update in updates_for(game, new, character, {}):
        library = str(update.library)
        if old.library(library).get(update.entry) != new.library(library)[update.entry]:
            offers.append(update)
    return offers
