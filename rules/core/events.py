"""What happened, as data. Who may read it is settled as it happens, so revealing a foe leaves its past hidden."""

from typing import Any

from rules.core.base import Frozen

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


class TakenBack(Frozen):
    """Says why only the GM reads an event that others once could, and who gets it again after a redo."""

    undos: tuple[int, ...]
    """These are the revisions of the undos that made something in the event a secret again."""
    readers: Readers = None


class Event(Frozen):
    code: str
    values: dict[str, Any] = {}
    readers: Readers = None
    details: dict[str, Any] = {}
    """The numbers that would give a sheet away."""
    detail_readers: Readers = None
    taken_back: TakenBack | None = None

    def taken_back_by(self, undo: int) -> "Event":
        """Returns the event for the GM alone, until that undo is itself undone."""
        earlier = self.taken_back or TakenBack(undos=(), readers=self.readers)
        if earlier.readers == GM_ONLY:
            return self
        return self.but(readers=GM_ONLY, taken_back=earlier.but(undos=(*earlier.undos, undo)))

    def given_back_from(self, undo: int) -> "Event":
        """Returns the event with its first readers, unless another undo still keeps it from them."""
        if self.taken_back is None:
            return self
        others = tuple(revision for revision in self.taken_back.undos if revision != undo)
        if others:
            return self.but(taken_back=self.taken_back.but(undos=others))
        return self.but(readers=self.taken_back.readers, taken_back=None)
