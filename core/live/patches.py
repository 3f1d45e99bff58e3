"""What a page needs to get from one frame to another.

A part is sent as its lines, with a number for each line that the page already has in that part. A list is sent as the
rows to `put`, of which a new one goes to the end, and the keys to `drop`. Where that would not give the right order,
it comes with the `order` of all its keys instead.
"""

from functools import lru_cache
from typing import Any

from core.live.messages import Part, Region, Regions, Rows, Subscription


@lru_cache(maxsize=32)
def _lines(old: Part, new: Part) -> list[int | str]:
    """Most players are sent the same, one after another."""
    if not old:
        return [new.decode()]
    known = {line: number for number, line in enumerate(old.split(b"\n"))}
    return [known[line] if line in known else line.decode() for line in new.split(b"\n")]


def _rows_patch(old: Rows, new: Rows) -> dict[str, Any]:
    patch: dict[str, Any] = {}
    if put := {key: _lines(old.get(key, b""), row) for key, row in new.items() if old.get(key) != row}:
        patch["put"] = put
    kept = [key for key in old if key in new]
    added = [key for key in new if key not in old]
    # A script reads an object's numeric keys in an order of its own, so only one row is ever added without the order.
    if not old or len(added) > 1 or kept + added != list(new):
        patch["order"] = list(new)
    elif len(kept) < len(old):
        patch["drop"] = [key for key in old if key not in new]
    return patch


def _is_same(old: Region | None, new: Region) -> bool:
    return old == new and not (isinstance(old, dict) and list(old) != list(new))


def between(old: Regions, new: Regions) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for name, region in new.items():
        before = old.get(name)
        if _is_same(before, region):
            continue
        if isinstance(region, dict):
            changes[name] = _rows_patch(before if isinstance(before, dict) else {}, region)
        else:
            changes[name] = _lines(before if isinstance(before, bytes) else b"", region)
    return changes


def _undivided(regions: Regions) -> dict[str, Part]:
    parts = {name: b"".join(each.values()) if isinstance(each, dict) else each for name, each in regions.items()}
    if isinstance(log := regions.get("log"), dict):
        parts["log"] = b"".join(reversed(log.values()))
    if "order" in parts:
        parts["roster"] += b"<ol>%s</ol>" % parts.pop("order")
    if "undo" in parts:
        parts["strip"] += b'<div class="row push">%s%s</div>' % (parts.pop("undo"), parts.pop("steps"))
    return parts


def whole(old: Regions, new: Regions) -> dict[str, Any]:
    """For a reader that does not ask for patches, such as a page that was opened under the first release."""
    before = _undivided(old)
    return {name: part.decode() for name, part in _undivided(new).items() if before.get(name) != part}


def for_reader(reader: Subscription, old: Regions, new: Regions) -> dict[str, Any]:
    return between(old, new) if reader.patched else whole(old, new)
