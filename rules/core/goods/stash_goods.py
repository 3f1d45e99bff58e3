"""Puts goods into the stash, counts them and takes them out.

Each game has its own kinds of row, so goods are handled here as plain dictionaries of a row's fields.
An item has a `count`. A row without one, such as a weapon, is a single thing.
"""

from collections.abc import Sequence
from typing import Any

from rules.characters import MOST_ROWS
from rules.core.base import MILLION
from rules.core.goods.stash import Stash, Stowed
from rules.core.play import Play
from rules.core.text import Name, Text, is_named
from rules.errors import RuleError

RowValues = dict[str, Any]
"""The fields of one row of a sheet, as `model_dump` gives them."""


def checked_amount(amount: int) -> int:
    """Returns a new count or sum of money as it is. Raises `RuleError` if it is negative or too large to store."""
    if amount < 0:
        raise RuleError("not_enough", most=f"{MILLION:,}")
    if amount > MILLION:
        raise RuleError("too_much", most=f"{MILLION:,}")
    return amount


def name_of(values: RowValues) -> Name:
    """Returns a row's name. A name in three languages was dumped as a dictionary, and becomes a `Text` again."""
    name = values["name"]
    if isinstance(name, dict):
        return Text(**name)
    return str(name)


def _count_of(values: RowValues) -> int:
    count: int = values.get("count", 1)
    return count


def event_values(values: RowValues) -> dict[str, Any]:
    """Returns a row's name and count, under the keys that the events about goods use."""
    return {"row": values["name"], "count": _count_of(values)}


def split(values: RowValues, count: int | None) -> tuple[RowValues, RowValues | None]:
    """Takes `count` things from a row, or all of them if `count` is None.

    Returns the part that is taken and the part that is left, which is None if nothing is left.
    Raises `RuleError` if the row has too few.
    """
    if count is None:
        return values, None
    count_left = checked_amount(_count_of(values) - count)
    if count_left == 0:
        return values, None
    return values | {"count": count}, values | {"count": count_left}


def _describing_fields(values: RowValues) -> RowValues:
    """Returns the fields that say what kind of thing a row holds. Its id, its count and its empty fields do not."""
    fields = {}
    for key, value in values.items():
        if key not in ("id", "count") and value is not None:
            fields[key] = value
    return fields


def find_stack(rows: Sequence[RowValues], arriving: RowValues) -> int | None:
    """Returns the position of the row that the arriving goods can be added to, or None if they need a new row.

    That row must have a count, and must hold exactly the same kind of thing.
    """
    arriving_kind = _describing_fields(arriving)
    for position, row in enumerate(rows):
        if "count" in row and _describing_fields(row) == arriving_kind:
            return position
    return None


def stow(play: Play, rows: str, values: RowValues) -> None:
    """Adds goods to the stash. `rows` is the name of the list on a sheet where they belong.

    Raises `RuleError` if the stash has no room for them.
    """
    goods = list(play.stash.goods)
    position = find_stack([stowed.values for stowed in goods], values)
    if position is not None:
        stack = goods[position]
        count = checked_amount(stack.values["count"] + values["count"])
        goods[position] = stack.but(values=stack.values | {"count": count})
    elif len(goods) >= MOST_ROWS:
        raise RuleError("stash_full", most=MOST_ROWS)
    else:
        # The row loses the id that it had on its last sheet. The next sheet gives it a new one.
        goods.append(Stowed(id=play.dice.new_id(), rows=rows, values=values | {"id": None}))
    play.stash = play.stash.but(goods=tuple(goods))


def _find_stowed(stash: Stash, row_id: str | None) -> Stowed:
    for stowed in stash.goods:
        if stowed.id == row_id:
            return stowed
    raise RuleError("not_in_stash")


def take_out(play: Play, row: str | None, count: int | None) -> tuple[str, RowValues]:
    """Takes `count` things, or all of them, from the stash's row with the id `row`.

    Returns the name of the list on a sheet where they belong, and the goods themselves.
    Raises `RuleError` if there is no such row, or if it has too few.
    """
    source = _find_stowed(play.stash, row)
    taken, left = split(source.values, count)
    goods = []
    for stowed in play.stash.goods:
        if stowed is not source:
            goods.append(stowed)
        elif left is not None:
            goods.append(stowed.but(values=left))
    play.stash = play.stash.but(goods=tuple(goods))
    return source.rows, taken


def _rows_named(stash: Stash, name: Name) -> list[Stowed]:
    """Returns the stash's rows that have this name in any language."""
    return [stowed for stowed in stash.goods if is_named(name_of(stowed.values), name)]


def count_named(stash: Stash, name: Name) -> int:
    """Returns how many things with this name the stash holds."""
    return sum(_count_of(stowed.values) for stowed in _rows_named(stash, name))


def count_all(stash: Stash) -> int:
    """Returns how many things the stash holds in all."""
    return sum(_count_of(stowed.values) for stowed in stash.goods)


def use_up(play: Play, name: Name, count: int) -> None:
    """Removes `count` things with this name from the stash. If there are fewer, it removes all that there are."""
    still_needed = count
    for stowed in _rows_named(play.stash, name):
        taken = min(still_needed, _count_of(stowed.values))
        if taken:
            take_out(play, stowed.id, taken)
            still_needed -= taken
