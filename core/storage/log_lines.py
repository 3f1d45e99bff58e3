"""The newest entries in outline: enough to tell who reads which and what can be undone, and to key their rows."""

from dataclasses import dataclass, field
from datetime import datetime
from sys import intern
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from core.models import Campaign, Entry
from core.storage.memo import THE_LOG, once_a_revision
from core.storage.snapshot import Snapshot
from rules.characters import Viewer
from rules.core.channels import TALK

RECENT = 30
COLUMNS = (
    *("id", "revision", "at", "kind", "in_force", "struck", "edition"),
    *("readers", "author_id", "stamps", "events", "channel"),
)


@dataclass(frozen=True, slots=True)
class Line:
    id: int
    revision: int
    at: datetime
    kind: str
    in_force: bool
    struck: bool
    readers: str
    author_id: str | None
    stamps: tuple[str, ...]
    """The keys of the records that it touched."""
    rolled: bool
    channel: str
    code: str
    """Of its first event."""
    portrait: str | None
    """Of whoever speaks it."""
    insiders: tuple[str, ...]
    """The players who may read more of it than everyone may, and the author of talk."""
    identity: str
    """Changes whenever its row would. The time tells it from an entry of a database that has since been restored."""

    @classmethod
    def of(cls, entry: Any, rolled: bool) -> "Line":
        """From an entry, or from its `COLUMNS`. Lines are kept while pages are open, so they share their texts."""
        insiders: set[str] = set()
        for event in entry.events:
            insiders.update(event.get("readers") or (), event.get("detail_readers") or ())
        first = entry.events[0]
        if first["code"] in TALK and entry.author_id:
            insiders.add(entry.author_id)
        return cls(
            id=entry.id,
            revision=entry.revision,
            at=entry.at,
            kind=intern(str(entry.kind)),
            in_force=entry.in_force,
            struck=entry.struck,
            readers=entry.readers,
            author_id=entry.author_id and intern(entry.author_id),
            stamps=tuple(intern(str(key)) for key in entry.stamps),
            rolled=rolled,
            channel=intern(entry.channel),
            code=intern(first["code"]),
            portrait=first.get("values", {}).get("look", {}).get("portrait"),
            insiders=tuple(insiders),
            identity=f"{entry.id} {entry.at.microsecond} {entry.edition} {entry.in_force:d}{entry.struck:d}",
        )

    def is_for(self, viewer: Viewer) -> bool:
        return viewer.gm or self.readers == Entry.EVERYONE or viewer.id in self.readers.split()


def newest(entries: QuerySet[Entry], count: int) -> list[Line]:
    rows = entries.annotate(rolled=~Q(dice=[])).order_by("-revision").values_list(*COLUMNS, "rolled", named=True)
    return [Line.of(row, row.rolled) for row in rows[:count]]


class Window(NamedTuple):
    """The newest lines of some sort. A feed keeps its windows from one revision to the next."""

    channel: str | None = None
    reader: str | None = None
    """A user's id, or `Entry.EVERYONE` for the public lines alone. None is the GM."""
    size: int = 2 * RECENT
    changes: bool = False
    """Only the actions that are in force."""

    def read(self, campaign: Campaign) -> list[Line]:
        entries = campaign.entries.filter(revision__lte=campaign.revision).exclude(events=[])
        if self.channel:
            entries = entries.filter(channel=self.channel)
        if self.reader:
            entries = entries.filter(Q(readers=Entry.EVERYONE) | Q(readers__contains=self.reader))
        if self.changes:
            entries = entries.filter(kind=Entry.Kind.ACTION, in_force=True)
        return newest(entries, self.size)

    def holds(self, line: Line) -> bool:
        readable = self.reader is None or line.readers == Entry.EVERYONE or self.reader in line.readers
        return readable and self.channel in (None, line.channel) and (line.in_force or not self.changes)


Windows = dict[Window, list[Line]]


@dataclass
class ReadSoFar:
    """What one snapshot has of the log."""

    windows: Windows = field(default_factory=dict)
    carried_windows: Windows = field(default_factory=dict)
    """These come from the revision before. Only those that are used again are carried further."""
    entries: dict[int, Entry] = field(default_factory=dict)


@once_a_revision
def _read_so_far(snapshot: Snapshot) -> ReadSoFar:
    snapshot.memo.reads.add(THE_LOG)
    return ReadSoFar()


def already_read(snapshot: Snapshot) -> Windows:
    return _read_so_far(snapshot).windows


def through(snapshot: Snapshot, window: Window) -> list[Line]:
    windows = already_read(snapshot)
    if window not in windows:
        carried: Windows = _read_so_far(snapshot).carried_windows
        windows[window] = carried[window] if window in carried else window.read(snapshot.campaign)
    return windows[window]


def latest(snapshot: Snapshot) -> list[Line]:
    return through(snapshot, Window())


def readable(snapshot: Snapshot, viewer: Viewer, channel: str | None = None, count: int = RECENT) -> list[Line]:
    """Newest first. The wider windows are shared, so one query mostly serves every viewer and every channel."""
    reader = None if viewer.gm else viewer.id or Entry.EVERYONE
    for window in (Window(), Window(channel)):
        lines = through(snapshot, window)
        found = [line for line in lines if channel in (None, line.channel) and line.is_for(viewer)]
        if len(found) >= count or len(lines) < window.size:
            return found[:count]
    return through(snapshot, Window(channel, reader, count))


def carry_on(snapshot: Snapshot, earlier: Windows, entry: Entry) -> None:
    """Gives a snapshot the windows of the revision before it, and the one entry that has been written since."""
    line = Line.of(entry, bool(entry.dice)) if entry.events else None
    carried = {
        window: [line, *lines][: window.size] if line and window.holds(line) else lines
        for window, lines in earlier.items()
    }
    _read_so_far(snapshot).carried_windows = carried
    _read_so_far(snapshot).entries[entry.id] = entry


def entry_of(snapshot: Snapshot, line: Line, among: list[Line]) -> Entry:
    """A line's entry, as it stood when the line was read. Whoever needs an old one will need those `among` it too."""
    whole = _read_so_far(snapshot).entries
    if line.id not in whole:
        ids = [line.id] if among[:1] == [line] else [each.id for each in (line, *among)]
        whole |= Entry.objects.defer("before", "dice", "result").in_bulk(ids)
    entry = whole[line.id]
    entry.in_force, entry.struck = line.in_force, line.struck
    return entry
