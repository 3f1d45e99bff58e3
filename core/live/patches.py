"""Works out what a page needs in order to get from one frame to the next. `static/js/regions.js` applies it.

A part is sent as its lines, with a number in place of each line that the page already has in that part. A list is sent
as the rows to `put`, of which a new one goes to the end, and the keys to `drop`. Where that would not give the right
order, it comes with the `order` of all its keys instead.
"""

from functools import lru_cache
from itertools import count, filterfalse
from typing import TypedDict

from core.live.parts import Part, Regions, Rows

Lines = list[int | bytes]
"""A line is in UTF-8, and becomes a text in the JSON."""


class RowsPatch(TypedDict, total=False):
    put: dict[str, Lines]
    drop: list[str]
    order: list[str]


# The cache helps because most players are sent the same change, one after another.
@lru_cache(maxsize=32)
def _lines(old: bytes, new: bytes) -> Lines:
    if not old:
        return [new]
    numbers: dict[bytes, int | bytes] = dict(zip(old.split(b"\n"), count()))
    lines = new.split(b"\n")
    # A line that has no number stands for itself. A loop here would take a thirtieth of a command's time.
    return list(map(numbers.get, lines, lines))


def _rows_patch(old: Rows, new: Rows) -> RowsPatch:
    """Returns the changes to a list. The patch is empty if a list that has rows is as it was."""
    patch: RowsPatch = {}
    added = []
    changed = [key for key, row in new.items() if old.get(key) is not row]
    for key in changed:
        if key not in old:
            added.append(key)
            patch.setdefault("put", {})[key] = _lines(b"", new[key].content)
        elif old[key].content != new[key].content:
            patch.setdefault("put", {})[key] = _lines(old[key].content, new[key].content)

    dropped = list(filterfalse(new.__contains__, old))
    kept = list(filter(new.__contains__, old))
    # A script reads an object's numeric keys in an order of its own, so only one row is ever added without the order.
    if not old or len(added) > 1 or kept + added != list(new):
        patch["order"] = list(new)
    elif dropped:
        patch["drop"] = dropped
    return patch


def between(old: Regions, new: Regions) -> dict[str, Lines | RowsPatch]:
    """Returns a patch for each region that has changed."""
    patches: dict[str, Lines | RowsPatch] = {}
    changed = [name for name, region in new.items() if old.get(name) is not region]
    for name in changed:
        region = new[name]
        before = old.get(name)
        if isinstance(region, Part):
            if not isinstance(before, Part):
                patches[name] = _lines(b"", region.content)
            elif before.content != region.content:
                patches[name] = _lines(before.content, region.content)
        elif not isinstance(before, dict):
            patches[name] = _rows_patch({}, region)
        elif before != region or list(before) != list(region):
            patches[name] = _rows_patch(before, region)
    return patches
