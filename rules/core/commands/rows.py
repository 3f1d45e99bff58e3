"""The commands that edit the lists on a sheet, such as its weapons and items, one row at a time."""

from typing import Any, Literal

from pydantic import Field

from rules.core.base import Key, merged
from rules.core.commands.base import CharacterCommand
from rules.core.commands.characters import rewrite_sheet
from rules.core.commands.sheet_changes import describe_changes
from rules.core.goods.armour import carry_spares
from rules.core.goods.stash_goods import RowValues
from rules.core.play import Play
from rules.core.ruleset import pick
from rules.core.updates.state import LibraryRow
from rules.errors import RuleError


class RowCommand(CharacterCommand):
    """The base of the commands that change one list on a sheet. They handle each row as a dictionary of its fields."""

    rows: Key = Field(description="The name of a list on the sheet, such as `weapons`.")

    def read_rows(self, play: Play) -> list[RowValues]:
        """Returns the rows that are in the list now. Raises `InvalidError` if the sheet has no such list."""
        sheet = play[self.character].sheet
        lists_by_name = {name: getattr(sheet, name) for name in sheet.lists()}
        rows = pick(lists_by_name, self.rows, "rows")
        return [row.model_dump() for row in rows]

    def write_rows(self, play: Play, rows: list[RowValues]) -> None:
        """Replaces the list with these rows. They are validated, and a row without an id is given one."""
        rewrite_sheet(play, self.character, {self.rows: rows})

    def find_row(self, play: Play, row_id: str) -> RowValues:
        """Returns one row of the list. Raises `RuleError` if it is no longer there."""
        for row in self.read_rows(play):
            if row["id"] == row_id:
                return row
        raise RuleError("row_gone")

    def log_row(self, play: Play, code: str, row: RowValues, **values: Any) -> None:
        """Logs an event about a row, for those who may read the sheet."""
        character = play[self.character]
        play.emit(code, character=character, row=row["name"], only=character.open_to, **values)


class AddRow(RowCommand):
    """Adds a row. It is a copy of a `template` from the library, or is made of `values`, or is the two merged."""

    type: Literal["add_row"] = "add_row"
    template: Key | None = None
    values: dict[str, Any] = {}

    def run(self, play: Play) -> None:
        sheet_before = play[self.character].sheet
        rows = self.read_rows(play)
        self.write_rows(play, [*rows, self._new_row(play)])

        added = self.read_rows(play)[-1]
        self.log_row(play, "row_added", added)
        # New armour is not put on over other armour, unless the sender has said whether it is worn.
        if "worn" not in self.values:
            carry_spares(play, self.character, sheet_before)
        play.result["row"] = added["id"]

    def _new_row(self, play: Play) -> RowValues:
        template_values = {}
        if self.template:
            template = pick(play.ruleset.library(self.rows), self.template, "template")
            template_values = template.model_dump()
            if isinstance(template, LibraryRow):
                template_values["copy_of"] = {"entry": self.template, "edition": template.edition}
        # Any id is dropped, so that the row gets a new one.
        return merged(template_values, self.values | {"id": None})


class EditRow(RowCommand):
    """Merges `values` into one row."""

    type: Literal["edit_row"] = "edit_row"
    row: Key
    values: dict[str, Any]

    def run(self, play: Play) -> None:
        before = self.find_row(play, self.row)
        # An edit cannot change the id.
        edited = merged(before, self.values | {"id": self.row})
        rows = [edited if row == before else row for row in self.read_rows(play)]
        self.write_rows(play, rows)

        # The row is read again, because validation may have tidied its values or filled in defaults.
        after = self.find_row(play, self.row)
        for change in describe_changes(play, self.character, before, after):
            self.log_row(play, "row_edited", before, **change)


class RemoveRow(RowCommand):
    """Takes a row off the sheet."""

    type: Literal["remove_row"] = "remove_row"
    row: Key

    def run(self, play: Play) -> None:
        removed = self.find_row(play, self.row)
        other_rows = [row for row in self.read_rows(play) if row != removed]
        self.write_rows(play, other_rows)
        self.log_row(play, "row_removed", removed)


COMMANDS = (AddRow, EditRow, RemoveRow)
