"""Lets a merge patch reach one row of a list, so that an edit of that row can be applied to an older state.

A merge patch replaces a list as a whole. So each list of rows is first turned into an object, by the rows' identities:

    [{"id": "a", "count": 2}]    becomes    {"#rows": {"a": {"id": "a", "count": 2, "#whole": true}}}
"""

from collections.abc import Container, Iterator
from typing import Any

Json = dict[str, Any]

ROWS = "#rows"
WHOLE = "#whole"
"""A patch for a row that the state lacks would leave a fragment. Only a whole row has this key."""
IDENTITIES = ("id", "character", "line", "name")
"""A row is known by the first of these fields that it has."""


def _identity(row: object) -> str | None:
    if not isinstance(row, dict):
        return None
    return next((str(row[name]) for name in IDENTITIES if row.get(name)), None)


def keyed(value: Any) -> Any:
    """Returns JSON in which each list of rows has become an object."""
    if isinstance(value, dict):
        return {name: keyed(inner) for name, inner in value.items()}
    if not isinstance(value, list):
        return value
    identities = [_identity(row) for row in value]
    if None in identities or len(set(identities)) < len(value):
        return value
    return {ROWS: {identity: keyed(row) | {WHOLE: True} for identity, row in zip(identities, value, strict=True)}}


def listed(value: Any) -> Any:
    """Returns JSON with its lists back, and without fragments. It is the reverse of `keyed`."""
    if not isinstance(value, dict):
        return value
    if ROWS in value:
        return [listed(row) for row in value[ROWS].values() if WHOLE in row]
    return {name: listed(inner) for name, inner in value.items() if name != WHOLE}


def without_fields(patch: Json, names: Container[str]) -> Json:
    """Returns a patch that leaves the fields of these names alone, at any depth. A new row stays whole."""
    if WHOLE in patch:
        return patch
    kept = {}
    for name, value in patch.items():
        # Making something secret is never lost, since the next group would otherwise be shown it.
        if name in names and (name, value) != ("secret", True):
            continue
        kept[name] = without_fields(value, names) if isinstance(value, dict) else value
    return kept


def without_rows(patch: Json, list_name: str, identities: Container[str]) -> Json:
    """Returns a patch that leaves some rows of one list alone."""
    if list_name not in patch:
        return patch
    rows = patch[list_name][ROWS]
    return patch | {list_name: {ROWS: {key: row for key, row in rows.items() if key not in identities}}}


def rows_changed_to(patch: Json, name: str, value: object) -> Iterator[str]:
    """Yields the identity of each row, in any of a patch's lists, whose field of this name it changes to this value."""
    for changes in patch.values():
        rows = changes.get(ROWS, {}) if isinstance(changes, dict) else {}
        for identity, row in rows.items():
            if row and WHOLE not in row and row.get(name) == value:
                yield identity
