"""Moving things and money between the party's stash and the sheets. Each move is one step, so none can double."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator
from pydantic_core import PydanticCustomError

from rules.characters import Item
from rules.core.base import MILLION, Amount, Change, Key, Label, Line, Typed
from rules.core.commands.base import Command
from rules.core.commands.characters import rewrite_sheet
from rules.core.goods.armour import carry_spares
from rules.core.goods.stash import PORTABLE
from rules.core.goods.stash_goods import Values as Values
from rules.core.goods.stash_goods import checked, counted, split, stack_for, stow, take_out
from rules.core.mentions import CharacterId
from rules.core.play import Play
from rules.errors import RuleError

Some = Annotated[int, Field(ge=1, le=MILLION), Typed]


def _rows(play: Play, character: str, name: str) -> list[Values]:
    return [row.model_dump() for row in getattr(play[character].sheet, name, ())]


class StashCommand(Command):
    address = "stash"


class Stock(StashCommand):
    """Adds loot that was on nobody's sheet."""

    type: Literal["stock"] = "stock"
    name: Label
    count: Some = 1
    note: Line = ""
    price: Amount | None = Field(None, description="Of one, in a market.")

    def run(self, play: Play) -> None:
        values = Item(name=self.name, count=self.count, note=self.note, price=self.price).model_dump()
        stow(play, "items", values)
        play.emit("stocked", **counted(values))


class Unstock(StashCommand):
    """Uses something up, or throws it away: all of the row, unless a `count` is given."""

    type: Literal["unstock"] = "unstock"
    row: Key
    count: Some | None = None

    def run(self, play: Play) -> None:
        play.emit("unstocked", **counted(take_out(play, self.row, self.count)[1]))


class Fund(StashCommand):
    """Adds money from outside the party, or with a negative amount spends it."""

    type: Literal["fund"] = "fund"
    amount: Change

    def run(self, play: Play) -> None:
        before, play.stash = play.stash.money, play.stash.but(money=checked(play.stash.money + self.amount))
        play.emit("funded", before=before, after=play.stash.money)


class Transfer(StashCommand):
    character: CharacterId
    row: Key | None = None
    count: Some | None = Field(None, description="By default, all of the row.")
    money: Some | None = Field(None, description="Instead of a row.")

    @model_validator(mode="after")
    def _one_thing(self) -> Self:
        if (self.row is None) == (self.money is None):
            raise PydanticCustomError("row_or_money", "a row or money")
        return self

    def pay_in(self, play: Play, amount: int) -> dict[str, Any]:
        play.change_sheet(self.character, money=checked(play[self.character].sheet.money - amount))
        play.stash = play.stash.but(money=checked(play.stash.money + amount))
        return {"row": play.game.words["money"], "count": abs(amount)}


class Deposit(Transfer):
    """From a sheet's items, weapons, armour or money to the stash."""

    type: Literal["deposit"] = "deposit"

    def run(self, play: Play) -> None:
        moved = self.pay_in(play, self.money) if self.money else self._hand_in(play)
        play.emit("deposited", character=play[self.character], **moved)

    def _hand_in(self, play: Play) -> dict[str, Any]:
        for name in PORTABLE:
            rows = _rows(play, self.character, name)
            for found in (each for each in rows if each["id"] == self.row):
                if found.get("count") == 0:
                    raise RuleError("not_enough")
                going, staying = split(found, self.count)
                left = [kept for each in rows if (kept := staying if each is found else each)]
                rewrite_sheet(play, self.character, {name: left})
                stow(play, name, going)
                return counted(going)
        raise RuleError("row_gone")


class Withdraw(Transfer):
    """From the stash to a sheet. Armour is carried instead of worn if the taker wears some already."""

    type: Literal["withdraw"] = "withdraw"

    def run(self, play: Play) -> None:
        before = play[self.character].sheet
        moved = self.pay_in(play, -self.money) if self.money else self._hand_out(play)
        play.emit("withdrew", character=play[self.character], **moved)
        carry_spares(play, self.character, before)

    def _hand_out(self, play: Play) -> dict[str, Any]:
        name, going = take_out(play, self.row, self.count)
        rows = _rows(play, self.character, name)
        if (place := stack_for(rows, going)) is None:
            rows.append(going)
        else:
            rows[place]["count"] = checked(rows[place]["count"] + going["count"])
        rewrite_sheet(play, self.character, {name: rows})
        return counted(going)


COMMANDS = (Stock, Unstock, Fund, Deposit, Withdraw)
