"""Events, which record what a command did, and the readers who may see each one.

An event's readers are fixed when it happens. So when the GM reveals a foe, what the foe did earlier stays hidden.
"""

from typing import Any

from rules.core.base import Frozen

Readers = tuple[str, ...] | None
"""The ids of the users who may read something, besides the GM, who reads everything. None means everyone."""

GM_ONLY: Readers = ()

NIGHT_BEGAN = "night_began"
"""The code of the event that marks the start of a game night."""


def narrowest(*audiences: Readers) -> Readers:
    """Returns the readers who are in every one of the audiences."""
    limited_audiences = [set(readers) for readers in audiences if readers is not None]
    if not limited_audiences:
        return None
    user_ids = set.intersection(*limited_audiences)
    return tuple(sorted(user_ids))


def widest(*audiences: Readers) -> Readers:
    """Returns the readers who are in at least one of the audiences."""
    user_ids: set[str] = set()
    for readers in audiences:
        if readers is None:
            return None
        user_ids.update(readers)
    return tuple(sorted(user_ids))


class TakenBack(Frozen):
    """Records that an undo has hidden an event from the players, so that a redo can show it to them again."""

    undos: tuple[int, ...]
    """The revisions of the undos that made something in the event a secret again."""
    readers: Readers = None
    """The readers that the event had at first."""


class NameTakenBack(Frozen):
    """Records that an undo has given a character in an event an earlier name, so that a redo can change it again."""

    undo: int
    """The revision of the undo."""
    key: str
    """The key of the character among the event's values."""
    name: str
    """The name that the event had before the undo."""


class Sharing(Frozen):
    """Records that a rejoining has opened an event to more readers, so that an undo can close it again."""

    revision: int
    """The revision of the rejoining."""
    group: str
    """The id of the group in which it has been known since."""
    readers: Readers
    """The readers that the event had before."""


class Apart(Frozen):
    """Says that an event is no secret, but happened in only some groups of a split party."""

    groups: tuple[str, ...]
    name: str | None = None
    """The name of its group, if that is a single one and has a name."""
    readers: Readers = GM_ONLY
    """Who has been told of it. Its own readers are fewer if it has been taken from some of them since."""
    sharings: tuple[Sharing, ...] = ()


class Event(Frozen):
    """One thing that happened. It is stored as data, and is put into words in each reader's language."""

    code: str
    """Chooses the event's sentence, from those under `events` in the `words.toml` files."""
    values: dict[str, Any] = {}
    """What is filled into the sentence."""
    readers: Readers = None
    details: dict[str, Any] = {}
    """The numbers that would give a sheet away. Only the `detail_readers` see them."""
    detail_readers: Readers = None
    image: str | None = None
    """The id of the picture that a line of talk carries. It is not among the values, since readers are not told it."""
    taken_back: TakenBack | None = None
    names_taken_back: tuple[NameTakenBack, ...] = ()
    apart: Apart | None = None
    """`Play.emit` sets this. The `readers` are narrowed to those groups only as the event is logged."""

    @property
    def is_open(self) -> bool:
        """Whether it is no secret from those who were there: the whole table, or else its groups."""
        return self.readers is None or self.apart is not None

    def renamed_by(self, undo: int, key: str, name: str) -> "Event":
        """Returns the event with another name for the character under this key, until the undo is itself undone."""
        character = self.values[key]
        record = NameTakenBack(undo=undo, key=key, name=character["name"])
        values = self.values | {key: character | {"name": name}}
        return self.but(values=values, names_taken_back=(*self.names_taken_back, record))

    def with_names_from_before(self, undo: int) -> "Event":
        """Returns the event with the names that the undo with this revision took out of it."""
        values = dict(self.values)
        other_records = []
        for record in self.names_taken_back:
            if record.undo == undo:
                values[record.key] = values[record.key] | {"name": record.name}
            else:
                other_records.append(record)
        return self.but(values=values, names_taken_back=tuple(other_records))

    def taken_back_by(self, undo: int) -> "Event":
        """Returns the event as one that only the GM reads, until the undo with this revision is itself undone."""
        taken_back = self.taken_back or TakenBack(undos=(), readers=self.readers)
        if taken_back.readers == GM_ONLY:
            # No player has ever been able to read it.
            return self
        taken_back = taken_back.but(undos=(*taken_back.undos, undo))
        return self.but(readers=GM_ONLY, taken_back=taken_back)

    def given_back_from(self, undo: int) -> "Event":
        """Returns the event as it is once the undo with this revision is undone.

        It gets its first readers back, unless another undo still hides it from them.
        """
        if self.taken_back is None:
            return self
        other_undos = tuple(revision for revision in self.taken_back.undos if revision != undo)
        if other_undos:
            return self.but(taken_back=self.taken_back.but(undos=other_undos))
        return self.but(readers=self.taken_back.readers, taken_back=None)
