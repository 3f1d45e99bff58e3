"""Moving things and money between the party's stash and the sheets. Each move is one step, so none can double."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator
from pydantic_core import PydanticCustomError

from rules.base import MILLION, Change, Key, Label, Line, Typed
from rules.characters import MOST_ROWS, Item
from rules.commands.base import Command
from rules.commands.characters import rewrite_sheet
from rules.errors import RuleError
from rules.mentions import CharacterId
from rules.play import Play
from rules.stash import PORTABLE, Stowed

Some = Annotated[int, Field(ge=1, le=MILLION), Typed]
Values = dict[str, Any]


def _checked(amount: int) -> int:
    if not 0 <= amount <= MILLION:
        raise RuleError("not_enough" if amount < 0 else "too_much", most=f"{MILLION:,}")
    return amount


def _split(values: Values, count: int | None) -> tuple[Values, Values | None]:
    """The part that goes, and the part that stays."""
    held = values.get("count", 1)
    if count is None or not _checked(held - count):
        return values, None
    return values | {"count": count}, values | {"count": held - count}


def _stack_for(piles: Sequence[Values], arriving: Values) -> int | None:
    """Counted things that are alike in all else make one row."""
    apart = {"id": None, "count": None}
    return next((n for n, each in enumerate(piles) if "count" in each and each | apart == arriving | apart), None)


def _stow(play: Play, rows: str, values: Values) -> None:
    goods = list(play.stash.goods)
    if (place := _stack_for([each.values for each in goods], values)) is not None:
        count = _checked(goods[place].values["count"] + values["count"])
        goods[place] = goods[place].but(values=goods[place].values | {"count": count})
    elif len(goods) >= MOST_ROWS:
        raise RuleError("stash_full", most=MOST_ROWS)
    else:
        goods.append(Stowed(id=play.dice.new_id(), rows=rows, values=values | {"id": None}))
    play.stash = play.stash.but(goods=tuple(goods))


def _take_out(play: Play, row: str | None, count: int | None) -> tuple[str, Values]:
    found = next((each for each in play.stash.goods if each.id == row), None)
    if found is None:
        raise RuleError("not_in_stash")
    going, staying = _split(found.values, count)
    goods = (each.but(values=staying or {}) if each is found else each for each in play.stash.goods)
    play.stash = play.stash.but(goods=tuple(each for each in goods if each.values))
    return found.rows, going


def _rows(play: Play, character: str, name: str) -> list[Values]:
    return [row.model_dump() for row in getattr(play[character].sheet, name, ())]


def _counted(values: Values) -> dict[str, Any]:
    return {"row": values["name"], "count": values.get("count", 1)}


class StashCommand(Command):
    address = "stash"


class Stock(StashCommand):
    """Adds loot that was on nobody's sheet."""

    type: Literal["stock"] = "stock"
    name: Label
    count: Some = 1
    note: Line = ""

    def run(self, play: Play) -> None:
        values = Item(name=self.name, count=self.count, note=self.note).model_dump()
        _stow(play, "items", values)
        play.emit("stocked", **_counted(values))


class Unstock(StashCommand):
    """Uses something up, or throws it away: all of the row, unless a `count` is given."""

    type: Literal["unstock"] = "unstock"
    row: Key
    count: Some | None = None

    def run(self, play: Play) -> None:
        play.emit("unstocked", **_counted(_take_out(play, self.row, self.count)[1]))


class Fund(StashCommand):
    """Adds money from outside the party, or with a negative amount spends it."""

    type: Literal["fund"] = "fund"
    amount: Change

    def run(self, play: Play) -> None:
        before, play.stash = play.stash.money, play.stash.but(money=_checked(play.stash.money + self.amount))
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
        play.change_sheet(self.character, money=_checked(play[self.character].sheet.money - amount))
        play.stash = play.stash.but(money=_checked(play.stash.money + amount))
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
                going, staying = _split(found, self.count)
                left = [kept for each in rows if (kept := staying if each is found else each)]
                rewrite_sheet(play, self.character, {name: left})
                _stow(play, name, going)
                return _counted(going)
        raise RuleError("row_gone")


class Withdraw(Transfer):
    """From the stash to a sheet."""

    type: Literal["withdraw"] = "withdraw"

    def run(self, play: Play) -> None:
        moved = self.pay_in(play, -self.money) if self.money else self._hand_out(play)
        play.emit("withdrew", character=play[self.character], **moved)

    def _hand_out(self, play: Play) -> dict[str, Any]:
        name, going = _take_out(play, self.row, self.count)
        rows = _rows(play, self.character, name)
        if (place := _stack_for(rows, going)) is None:
            rows.append(going)
        else:
            rows[place]["count"] = _checked(rows[place]["count"] + going["count"])
        rewrite_sheet(play, self.character, {name: rows})
        return _counted(going)


COMMANDS = (Stock, Unstock, Fund, Deposit, Withdraw)
