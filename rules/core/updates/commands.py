"""The commands that take or decline the edit of an entry, whether it is in a library or in the catalogue."""

from typing import Literal

from pydantic import Field

from rules.core.base import Key
from rules.core.commands.base import CharacterCommand, Command
from rules.core.parts.catalogue import CatalogueEntry
from rules.core.play import Play
from rules.core.updates import offers
from rules.core.updates.pending import PendingEdit
from rules.core.updates.state import Update
from rules.errors import RuleError

SEEN_EDITION = "The edition that the sender saw. The command is refused if the entry has changed since."


def _pending_edit(play: Play, character_id: str, row_id: str, entry_id: str, accept: bool = True) -> PendingEdit:
    """Returns the edit that an entry has for one row. Raises `RuleError` if it has none."""
    for edit in offers.library_edits(play.game, play.ruleset, play[character_id].sheet):
        if edit.row.id == row_id and edit.entry == entry_id:
            return edit
    is_in_a_library = any(entry_id in play.ruleset.library(name) for name in play.ruleset.held_libraries())
    if play.game.catalogue is None or (is_in_a_library and entry_id not in play.others):
        raise RuleError("nothing_to_update")
    return play.game.catalogue.pending_edit(play, character_id, row_id, entry_id, accept)


def _check_edition(seen_edition: str | None, edit: PendingEdit) -> None:
    if seen_edition is not None and seen_edition != edit.edition:
        raise RuleError("ware_changed")


class TakeUpdate(CharacterCommand):
    """Takes the edits made to an entry since the `row` was copied from it. With `accept` false, it declines them.

    The entry is in a library or in the catalogue. For one in the catalogue, the GM may also name a row that only has
    the entry's name, such as one from another campaign. That row then becomes this entry.
    """

    type: Literal["take_update"] = "take_update"
    entry: Key
    row: Key
    edition: Key | None = Field(None, description=SEEN_EDITION)
    accept: bool = True

    def needs(self) -> tuple[str]:
        """Returns the id of the entry, so that one of the catalogue's is loaded before the command runs."""
        return (self.entry,)

    def run(self, play: Play) -> None:
        edit = _pending_edit(play, self.character, self.row, self.entry, self.accept)
        _check_edition(self.edition, edit)
        holder = play[self.character]
        if self.accept:
            play.emit("took_update", character=holder, name=edit.name, only=holder.open_to)
            edit.take(play, self.character)
        else:
            play.emit("kept_edition", character=holder, name=edit.name, only=holder.open_to)
            edit.decline(play, self.character)


class UpdateHolders(Command):
    """Takes the edits made to an entry for everyone who is offered them. Whoever has declined them keeps their copy."""

    gm_only = True
    needs_everyone = True
    concerns_everyone = True
    type: Literal["update_holders"] = "update_holders"
    entry: Key
    library: Key | None = Field(None, description="The entry is in this library. Null stands for the catalogue.")
    edition: Key | None = Field(None, description=SEEN_EDITION)
    npcs_only: bool = False

    def needs(self) -> tuple[str]:
        """Returns the id of the entry, so that one of the catalogue's is loaded before the command runs."""
        return (self.entry,)

    def _updates_for(self, play: Play, character_id: str) -> list[Update]:
        entry = play.others.get(self.entry)
        catalogue_entries = {self.entry: entry} if isinstance(entry, CatalogueEntry) else {}
        updates = offers.updates_for(play.game, play.ruleset, play[character_id], catalogue_entries)
        return [update for update in updates if (update.library, update.entry) == (self.library, self.entry)]

    def _take(self, play: Play, character_id: str, update: Update) -> None:
        edit = _pending_edit(play, character_id, update.row, self.entry)
        _check_edition(self.edition, edit)
        holder = play[character_id]
        play.emit("update_applied", character=holder, name=update.name, changes=update.changes, only=holder.open_to)
        edit.take(play, character_id)

    def run(self, play: Play) -> None:
        updated_ids = []
        for character in list(play.characters.values()):
            if character.archived or (self.npcs_only and not character.npc):
                continue
            updates = self._updates_for(play, character.id)
            for update in updates:
                self._take(play, character.id, update)
            if updates:
                updated_ids.append(character.id)
        if not updated_ids:
            raise RuleError("nothing_to_update")
        play.result["characters"] = updated_ids


COMMANDS = (TakeUpdate, UpdateHolders)
