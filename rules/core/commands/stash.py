"""The commands that move goods and money into and out of the party's stash.

A move between a sheet and the stash changes both in one command, so nothing can be doubled or lost on the way.
"""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator
from pydantic_core import PydanticCustomError

from rules.characters import Item
from rules.core.base import MILLION, Amount, Change, Key, Label, Line, Typed
from rules.core.commands.base import Command
from rules.core.commands.characters import rewrite_sheet
from rules.core.goods.armour import carry_spares
from rules.core.goods.stash import PORTABLE
from rules.core.goods.stash_goods import RowValues, checked_amount, event_values, find_stack, split, stow, take_out
from rules.core.mentions import CharacterId
from rules.core.play import Play
from rules.core.ruleset import pick
from rules.errors import InvalidError, RuleError

Quantity = Annotated[int, Field(ge=1, le=MILLION), Typed]
"""How many things, or how much money, a command moves."""


class StashCommand(Command):
    """A command that is sent to the party's stash or, in a group that has gone apart, to that group's."""

    may_change_view = False
    uses_stash = True
    address = "stash"


class Stock(StashCommand):
    """Adds items that were on nobody's sheet, such as loot, to the stash."""

    type: Literal["stock"] = "stock"
    name: Label | None = Field(None, description="A name is required, unless there is a `template`.")
    template: Key | None = Field(None, description="This item of the library gives whatever is not given here.")
    count: Quantity = 1
    note: Line = ""
    price: Amount | None = Field(None, description="The price of one piece in a market.")

    def _item(self, play: Play) -> Item:
        """Returns what is added. Raises InvalidError if it is not in the library, or is not named."""
        if self.template:
            template = pick(play.ruleset.library("items"), self.template, "template")
            given = self.model_dump(include={"name", "note", "price"}, exclude_defaults=True)
            return Item.model_validate(template.model_dump() | given | {"count": self.count})
        if self.name:
            return Item(name=self.name, count=self.count, note=self.note, price=self.price)
        raise InvalidError("missing", field="name")

    def run(self, play: Play) -> None:
        values = self._item(play).model_dump()
        stow(play, "items", values)
        play.emit("stocked", **event_values(values))


class Unstock(StashCommand):
    """Uses up or throws away goods in the stash. It takes the whole row, unless a `count` is given."""

    type: Literal["unstock"] = "unstock"
    row: Key
    count: Quantity | None = None

    def run(self, play: Play) -> None:
        _list_name, taken = take_out(play, self.row, self.count)
        play.emit("unstocked", **event_values(taken))


class Fund(StashCommand):
    """Adds money from outside the party to the stash. A negative amount spends money from it."""

    type: Literal["fund"] = "fund"
    amount: Change

    def run(self, play: Play) -> None:
        before = play.stash.money
        after = checked_amount(before + self.amount)
        play.stash = play.stash.but(money=after)
        play.emit("funded", before=before, after=after)


class Transfer(StashCommand):
    """The base of the commands that move either goods or money between one character and the stash."""

    character: CharacterId
    row: Key | None = None
    count: Quantity | None = Field(None, description="How many to move. By default, the whole row is moved.")
    money: Quantity | None = Field(None, description="An amount of money to move instead of a row.")

    @model_validator(mode="after")
    def _check_row_or_money(self) -> Self:
        has_row = self.row is not None
        has_money = self.money is not None
        if has_row == has_money:
            raise PydanticCustomError("row_or_money", "a row or money")
        return self

    def _rows_on_sheet(self, play: Play, list_name: str) -> list[RowValues]:
        """Returns the rows in one list on the character's sheet. There are none if the game has no such list."""
        rows = getattr(play[self.character].sheet, list_name, ())
        return [row.model_dump() for row in rows]

    def _move_money_to_stash(self, play: Play, amount: int) -> dict[str, Any]:
        """Moves money from the sheet to the stash, or back if the amount is negative. Returns the event's values."""
        money_on_sheet = checked_amount(play[self.character].sheet.money - amount)
        play.change_sheet(self.character, money=money_on_sheet)
        money_in_stash = checked_amount(play.stash.money + amount)
        play.stash = play.stash.but(money=money_in_stash)
        return {"row": play.game.words["money"], "count": abs(amount)}


class Deposit(Transfer):
    """Moves items, a weapon, armour or money from a character's sheet to the stash."""

    type: Literal["deposit"] = "deposit"

    def run(self, play: Play) -> None:
        if self.money:
            moved = self._move_money_to_stash(play, self.money)
        else:
            moved = self._move_goods_to_stash(play)
        play.emit("deposited", character=play[self.character], **moved)

    def _locate_row(self, play: Play) -> tuple[str, int]:
        """Returns the name of the sheet's list that has the row, and the row's position in that list."""
        for list_name in PORTABLE:
            for position, row in enumerate(self._rows_on_sheet(play, list_name)):
                if row["id"] == self.row:
                    return list_name, position
        raise RuleError("row_gone")

    def _move_goods_to_stash(self, play: Play) -> dict[str, Any]:
        """Moves the row, or a part of it, and returns the event's values."""
        list_name, position = self._locate_row(play)
        rows = self._rows_on_sheet(play, list_name)
        if rows[position].get("count") == 0:
            raise RuleError("not_enough")

        taken, left = split(rows[position], self.count)
        if left is None:
            del rows[position]
        else:
            rows[position] = left
        rewrite_sheet(play, self.character, {list_name: rows})
        stow(play, list_name, taken)
        return event_values(taken)


class Withdraw(Transfer):
    """Moves goods or money from the stash to a character's sheet.

    Armour is carried instead of worn if the character already wears some.
    """

    type: Literal["withdraw"] = "withdraw"

    def run(self, play: Play) -> None:
        sheet_before = play[self.character].sheet
        if self.money:
            moved = self._move_money_to_stash(play, -self.money)
        else:
            moved = self._move_goods_to_sheet(play)
        play.emit("withdrew", character=play[self.character], **moved)
        carry_spares(play, self.character, sheet_before)

    def _move_goods_to_sheet(self, play: Play) -> dict[str, Any]:
        """Moves the row, or a part of it, and returns the event's values. Items join a row of their kind, if any."""
        list_name, taken = take_out(play, self.row, self.count)
        rows = self._rows_on_sheet(play, list_name)
        position = find_stack(rows, taken)
        if position is None:
            rows.append(taken)
        else:
            stack = rows[position]
            stack["count"] = checked_amount(stack["count"] + taken["count"])
        rewrite_sheet(play, self.character, {list_name: rows})
        return event_values(taken)


COMMANDS = (Stock, Unstock, Fund, Deposit, Withdraw)
