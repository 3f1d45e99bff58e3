"""The lists on a sheet, such as weapons and items, edited a row at a time."""

from typing import Any, Literal

from pydantic import Field

from rules.core.base import Key, merged
from rules.core.commands.base import CharacterCommand
from rules.core.commands.characters import changes_in_words, rewrite_sheet
from rules.core.goods.armour import carry_spares
from rules.core.play import Play
from rules.core.ruleset import pick
from rules.errors import RuleError


class RowCommand(CharacterCommand):
    rows: Key = Field(description="The name of a list on the sheet, such as `weapons`.")

    def current(self, play: Play) -> list[dict[str, Any]]:
        sheet = play[self.character].sheet
        lists = {name: getattr(sheet, name) for name in sheet.lists()}
        return [row.model_dump() for row in pick(lists, self.rows, "rows")]

    def find(self, play: Play, row: str) -> dict[str, Any]:
        for each in self.current(play):
            if each["id"] == row:
                return each
        raise RuleError("row_gone")

    def report(self, play: Play, code: str, row: dict[str, Any], **values: Any) -> None:
        character = play[self.character]
        play.emit(code, character=character, row=row["name"], only=character.open_to, **values)


class AddRow(RowCommand):
    """Adds a row: a copy of a `template` from the library, `values` of your own, or both."""

    type: Literal["add_row"] = "add_row"
    template: Key | None = None
    values: dict[str, Any] = {}

    def run(self, play: Play) -> None:
        before = play[self.character].sheet
        rows = self.current(play)
        start = pick(play.ruleset.library(self.rows), self.template, "template").model_dump() if self.template else {}
        rewrite_sheet(play, self.character, {self.rows: [*rows, merged(start, self.values | {"id": None})]})
        added = self.current(play)[-1]
        self.report(play, "row_added", added)
        if "worn" not in self.values:
            carry_spares(play, self.character, before)
        play.result["row"] = added["id"]


class EditRow(RowCommand):
    """Merges `values` into one row."""

    type: Literal["edit_row"] = "edit_row"
    row: Key
    values: dict[str, Any]

    def run(self, play: Play) -> None:
        before = self.find(play, self.row)
        edited = merged(before, self.values | {"id": self.row})
        rewrite_sheet(play, self.character, {self.rows: [edited if r == before else r for r in self.current(play)]})
        for values in changes_in_words(play, self.character, before, self.find(play, self.row)):
            self.report(play, "row_edited", before, **values)


class RemoveRow(RowCommand):
    """Takes a row off the sheet."""

    type: Literal["remove_row"] = "remove_row"
    row: Key

    def run(self, play: Play) -> None:
        removed = self.find(play, self.row)
        rewrite_sheet(play, self.character, {self.rows: [row for row in self.current(play) if row != removed]})
        self.report(play, "row_removed", removed)


COMMANDS = (AddRow, EditRow, RemoveRow)
