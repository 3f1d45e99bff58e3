"""Putting goods into the stash and taking them out. A thing is the dump of its row."""

from collections.abc import Sequence
from typing import Any

from rules.characters import MOST_ROWS
from rules.core.base import MILLION
from rules.core.goods.stash import Stash, Stowed
from rules.core.play import Play
from rules.core.text import Name, Text, is_named
from rules.errors import RuleError

Values = dict[str, Any]


def checked(amount: int) -> int:
    if not 0 <= amount <= MILLION:
        raise RuleError("not_enough" if amount < 0 else "too_much", most=f"{MILLION:,}")
    return amount


def name_of(values: Values) -> Name:
    name = values["name"]
    return Text(**name) if isinstance(name, dict) else str(name)


def counted(values: Values) -> dict[str, Any]:
    """For an event."""
    return {"row": values["name"], "count": values.get("count", 1)}


def split(values: Values, count: int | None) -> tuple[Values, Values | None]:
    """The part that goes, and the part that stays."""
    held = values.get("count", 1)
    if count is None or not checked(held - count):
        return values, None
    return values | {"count": count}, values | {"count": held - count}


def stack_for(piles: Sequence[Values], arriving: Values) -> int | None:
    """Counted things that are alike in all else make one row."""

    def sort(values: Values) -> Values:
        return {key: value for key, value in values.items() if key not in ("id", "count") and value is not None}

    return next((n for n, each in enumerate(piles) if "count" in each and sort(each) == sort(arriving)), None)


def stow(play: Play, rows: str, values: Values) -> None:
    goods = list(play.stash.goods)
    if (place := stack_for([each.values for each in goods], values)) is not None:
        count = checked(goods[place].values["count"] + values["count"])
        goods[place] = goods[place].but(values=goods[place].values | {"count": count})
    elif len(goods) >= MOST_ROWS:
        raise RuleError("stash_full", most=MOST_ROWS)
    else:
        goods.append(Stowed(id=play.dice.new_id(), rows=rows, values=values | {"id": None}))
    play.stash = play.stash.but(goods=tuple(goods))


def take_out(play: Play, row: str | None, count: int | None) -> tuple[str, Values]:
    found = next((each for each in play.stash.goods if each.id == row), None)
    if found is None:
        raise RuleError("not_in_stash")
    going, staying = split(found.values, count)
    goods = (each.but(values=staying or {}) if each is found else each for each in play.stash.goods)
    play.stash = play.stash.but(goods=tuple(each for each in goods if each.values))
    return found.rows, going


def _piles(stash: Stash, name: Name) -> list[Stowed]:
    return [each for each in stash.goods if is_named(name_of(each.values), name)]


def held(stash: Stash, name: Name) -> int:
    return sum(each.values.get("count", 1) for each in _piles(stash, name))


def load(stash: Stash) -> int:
    return sum(each.values.get("count", 1) for each in stash.goods)


def use_up(play: Play, name: Name, count: int) -> None:
    """So many of that name, or all that there are."""
    for pile in _piles(play.stash, name):
        if taken := min(count, pile.values.get("count", 1)):
            take_out(play, pile.id, taken)
            count -= taken
