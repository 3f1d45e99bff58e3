"""What a page needs to get from one frame to another."""

from typing import Any

from campaigns.live.messages import Region, Regions, Rows


def _rows_patch(old: Rows, new: Rows) -> dict[str, Any]:
    """The rows to `put`, and the `order` of all if that has changed. A key that the order lacks is removed."""
    patch: dict[str, Any] = {}
    if put := {key: row.decode() for key, row in new.items() if old.get(key) != row}:
        patch["put"] = put
    if list(old) != list(new) or not old:
        patch["order"] = list(new)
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
            changes[name] = region.decode()
    return changes
