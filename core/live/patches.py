"""Works out what a page needs in order to get from one frame to the next. `static/js/regions.js` applies it.

A part is sent as its lines, with a number in place of each line that the page already has in that part. A list is sent
as the rows to `put`, of which a new one goes to the end, and the keys to `drop`. Where that would not give the right
order, it comes with the `order` of all its keys instead.
"""

from functools import lru_cache
from typing import TypedDict

from core.live.parts import Part, Regions, Rows

Lines = list[int | str]


class RowsPatch(TypedDict, total=False):
    put: dict[str, Lines]
    drop: list[str]
    order: list[str]


# The cache helps because most players are sent the same change, one after another.
@lru_cache(maxsize=32)
def _lines(old: bytes, new: bytes) -> Lines:
    if not old:
        return [new.decode()]
    numbers = {line: number for number, line in enumerate(old.split(b"\n"))}
    lines: Lines = []
    for line in new.split(b"\n"):
        if line in numbers:
            lines.append(numbers[line])
        else:
            lines.append(line.decode())
    return lines


def _rows_patch(old: Rows, new: Rows) -> RowsPatch:
    """Returns the changes to a list. The patch is empty if a list that has rows is as it was."""
    patch: RowsPatch = {}
    added = []
    for key, row in new.items():
        old_row = old.get(key)
        if old_row is row:
            continue
        if old_row is None:
            added.append(key)
            patch.setdefault("put", {})[key] = _lines(b"", row.content)
        elif old_row.content != row.content:
            patch.setdefault("put", {})[key] = _lines(old_row.content, row.content)

    kept = [key for key in old if key in new]
    # A script reads an object's numeric keys in an order of its own, so only one row is ever added without the order.
    if not old or len(added) > 1 or kept + added != list(new):
        patch["order"] = list(new)
    elif len(kept) < len(old):
        patch["drop"] = [key for key in old if key not in new]
    return patch


def between(old: Regions, new: Regions) -> dict[str, Lines | RowsPatch]:
    """Returns a patch for each region that has changed."""
    patches: dict[str, Lines | RowsPatch] = {}
    for name, region in new.items():
        before = old.get(name)
        if before is region:
            continue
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
