"""What happened, as data. Who may read it is settled as it happens, so revealing a foe leaves its past hidden."""

from typing import Any

from rules.base import Frozen

Readers = tuple[str, ...] | None
"""The users who may read something besides the GM. None is everyone at the table."""

GM_ONLY: Readers = ()

NIGHT_BEGAN = "night_began"


def narrowest(*audiences: Readers) -> Readers:
    limited = [set(readers) for readers in audiences if readers is not None]
    return tuple(sorted(set.intersection(*limited))) if limited else None


def widest(*audiences: Readers) -> Readers:
    if any(readers is None for readers in audiences):
        return None
    return tuple(sorted({user for readers in audiences for user in readers or ()}))


class Event(Frozen):
    code: str
    values: dict[str, Any] = {}
    readers: Readers = None
    details: dict[str, Any] = {}
    """The numbers that would give a sheet away."""
    detail_readers: Readers = None
