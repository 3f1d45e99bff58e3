"""The newest entries of the log, in outline.

An outline says who may read an entry and whether it can be undone, which is enough to choose a page's rows. The entry
itself is read only if its row has to be rendered.
"""

from dataclasses import dataclass, field
from datetime import datetime
from operator import attrgetter
from sys import intern
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from core.models import Campaign, Entry
from core.storage.memo import THE_LOG, once_a_revision
from core.storage.snapshot import Snapshot
from rules.characters import Viewer
from rules.core.channels import TALK
from rules.core.looks import usual_colour
from rules.core.text import say

RECENT = 30
"""A page starts with this many lines of each channel."""
COLUMNS = [
    "id",
    "revision",
    "at",
    "kind",
    "in_force",
    "struck",
    "edition",
    "readers",
    "author_id",
    "stamps",
    "events",
    "channel",
    "quotes",
]


def _drawing(values: dict[str, Any]) -> tuple[str, str] | None:
    """Returns the drawing and the colour of the character who speaks in an event, or None if no character does."""
    look = values.get("look", {})
    if "drawing" not in look or "speaker" not in values:
        return None
    colour = look.get("colour") or usual_colour(say(values["speaker"], "en"))
    return intern(look["drawing"]), intern(colour)


def _insiders(entry: Any) -> tuple[str, ...]:
    """Returns the players for whom an entry looks different: those who may read more of it, and the author of talk."""
    insiders: set[str] = set()
    for event in entry.events:
        insiders.update(event.get("readers") or ())
        insiders.update(event.get("detail_readers") or ())
    if entry.events[0]["code"] in TALK and entry.author_id:
        insiders.add(entry.author_id)
    return tuple(map(intern, insiders))


def _groups(entry: Any) -> tuple[str, ...]:
    """Returns the ids of the groups in which an entry happened or has been shared. A public one has none."""
    if entry.readers == Entry.EVERYONE:
        return ()
    group_ids: list[str] = []
    for event in entry.events:
        apart = event.get("apart", {})
        group_ids += apart.get("groups", ())
        group_ids += [sharing["group"] for sharing in apart.get("sharings", ())]
    return tuple(map(intern, dict.fromkeys(group_ids)))


class Attention(NamedTuple):
    """A GM who has turned to one group of a split party is not shown the lines of the others."""

    group: str
    others: tuple[str, ...]

    @classmethod
    def of(cls, snapshot: Snapshot, viewer: Viewer) -> "Attention | None":
        if not viewer.gm or viewer.group is None:
            return None
        return cls(viewer.group, tuple(group_id for group_id in snapshot.groups.ids if group_id != viewer.group))

    def takes_in(self, line: "Line") -> bool:
        return self.group in line.groups or set(self.others).isdisjoint(line.groups)

    def narrow(self, entries: QuerySet[Entry]) -> QuerySet[Entry]:
        """Returns those of the entries whose lines it takes in."""
        names_another = Q()
        for group_id in self.others:
            names_another |= Q(events__icontains=group_id)
        return entries.filter(Q(readers=Entry.EVERYONE) | Q(events__icontains=self.group) | ~names_another)


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    """The outline of one `Entry`. Most of its fields are that entry's. It is equal only to itself, which is quick."""

    id: int
    revision: int
    key: str
    """This is the revision as text, which is the key of its row on a page."""
    at: datetime
    kind: str
    in_force: bool
    struck: bool
    readers: str
    author_id: str | None
    stamps: tuple[str, ...]
    """These are the keys of the records that it touched."""
    rolled: bool
    channel: str
    code: str
    """This is the code of its first event."""
    portrait: str | None
    """This is the portrait of whoever speaks it."""
    drawing: tuple[str, str] | None
    """This is the drawing and the colour of the character who speaks it."""
    insiders: tuple[str, ...]
    groups: tuple[str, ...]
    quotes: int | None
    identity: str
    """This changes whenever the entry does. Its time tells it from an entry of a database that was later restored."""

    @classmethod
    def of(cls, entry: Any, rolled: bool) -> "Line":
        """Returns the outline of an entry, or of a row that has its `COLUMNS`."""
        first_event = entry.events[0]
        look = first_event.get("values", {}).get("look", {})
        # Lines are kept for as long as pages are open, so their texts are interned to be stored once.
        return cls(
            id=entry.id,
            revision=entry.revision,
            key=str(entry.revision),
            at=entry.at,
            kind=intern(str(entry.kind)),
            in_force=entry.in_force,
            struck=entry.struck,
            readers=intern(entry.readers),
            author_id=intern(entry.author_id) if entry.author_id else None,
            stamps=tuple(intern(str(key)) for key in entry.stamps),
            rolled=rolled,
            channel=intern(entry.channel),
            code=intern(first_event["code"]),
            portrait=look.get("portrait"),
            drawing=_drawing(first_event.get("values", {})),
            insiders=_insiders(entry),
            groups=_groups(entry),
            quotes=entry.quotes,
            identity=f"{entry.id} {entry.at.microsecond} {entry.edition} {entry.in_force:d}{entry.struck:d}",
        )

    def is_for(self, viewer: Viewer) -> bool:
        """Returns whether the viewer may read any of it."""
        return viewer.gm or self.readers == Entry.EVERYONE or viewer.id in self.readers.split()


def newest(entries: QuerySet[Entry], count: int) -> list[Line]:
    """Returns the outlines of the newest of these entries, newest first."""
    with_rolled = entries.annotate(rolled=~Q(dice=[]))
    rows = with_rolled.order_by("-revision").values_list(*COLUMNS, "rolled", named=True)
    return [Line.of(row, row.rolled) for row in rows[:count]]


class Window(NamedTuple):
    """Says which of the newest lines are wanted. A feed keeps its windows filled from one revision to the next."""

    channel: str | None = None
    reader: str | None = None
    """This is a user's id, or `Entry.EVERYONE` for the public lines alone. None stands for the GM."""
    size: int = 2 * RECENT
    changes: bool = False
    """If this is set, the window holds only actions that changed states and have not been undone."""
    attention: Attention | None = None

    def read(self, campaign: Campaign) -> list[Line]:
        """Returns the window's lines from the database, newest first."""
        entries = campaign.entries.filter(revision__lte=campaign.revision).exclude(events=[])
        if self.channel:
            entries = entries.filter(channel=self.channel)
        if self.reader:
            entries = entries.filter(Q(readers=Entry.EVERYONE) | Q(readers__contains=self.reader))
        if self.changes:
            entries = entries.filter(kind=Entry.Kind.ACTION, in_force=True)
        if self.attention:
            entries = self.attention.narrow(entries)
        return newest(entries, self.size)

    def holds(self, line: Line) -> bool:
        """Returns whether a command's new line belongs in the window."""
        if self.channel and self.channel != line.channel:
            return False
        if self.changes and not line.in_force:
            return False
        if self.attention and not self.attention.takes_in(line):
            return False
        return self.reader is None or line.readers == Entry.EVERYONE or self.reader in line.readers


Windows = dict[Window, list[Line]]
WHOLE_LOG = Window()


@dataclass
class ReadSoFar:
    """What one snapshot has of the log."""

    windows: Windows = field(default_factory=dict)
    carried_windows: Windows = field(default_factory=dict)
    """These come from the revision before. Only those that are used again are carried further."""
    entries: dict[int, Entry] = field(default_factory=dict)


@once_a_revision
def _read_so_far(snapshot: Snapshot) -> ReadSoFar:
    if snapshot.viewpoint:
        # Every group has the same log to look through.
        return _read_so_far(snapshot.stored)
    snapshot.memo.reads.add(THE_LOG)
    return ReadSoFar()


def already_read(snapshot: Snapshot) -> Windows:
    """Returns the windows that have been looked through at this revision."""
    return _read_so_far(snapshot).windows


def through(snapshot: Snapshot, window: Window) -> list[Line]:
    """Returns the lines in a window, newest first. The database is asked only if they were not carried over."""
    read = _read_so_far(snapshot)
    if window not in read.windows:
        if window in read.carried_windows:
            read.windows[window] = read.carried_windows[window]
        else:
            read.windows[window] = window.read(snapshot.campaign)
    return read.windows[window]


def latest(snapshot: Snapshot) -> list[Line]:
    """Returns the newest lines of all channels, secret ones included."""
    return through(snapshot, WHOLE_LOG)


class Candidates(NamedTuple):
    """The lines of one channel in a window that all viewers share."""

    lines: list[Line]
    are_all_public: bool
    reach_the_start: bool
    """The window is not full, so there are no older lines."""


@once_a_revision
def _candidates(snapshot: Snapshot, window_channel: str | None, channel: str | None) -> Candidates:
    window = Window(window_channel)
    in_window = through(snapshot, window)
    lines = in_window
    if channel != window_channel:
        lines = [line for line in in_window if line.channel == channel]
    are_all_public = set(map(attrgetter("readers"), lines)) <= {Entry.EVERYONE}
    return Candidates(lines, are_all_public, reach_the_start=len(in_window) < window.size)


def readable(snapshot: Snapshot, viewer: Viewer, channel: str | None = None, count: int = RECENT) -> list[Line]:
    """Returns the newest lines that the viewer may read, in one channel or in all, newest first."""
    # The lines of all channels decide what can be undone, so those of the other groups must stay among them.
    attention = Attention.of(snapshot, viewer) if channel and viewer.group else None
    # The whole log's window is tried first and then the channel's, so one query mostly serves every viewer.
    for window_channel in (None, channel):
        candidates = _candidates(snapshot, window_channel, channel)
        lines = candidates.lines
        if not viewer.gm and not candidates.are_all_public:
            lines = [line for line in lines if line.is_for(viewer)]
        if attention:
            lines = [line for line in lines if attention.takes_in(line)]
        if len(lines) >= count or candidates.reach_the_start:
            return lines[:count]

    reader = None
    if not viewer.gm:
        reader = viewer.id or Entry.EVERYONE
    return through(snapshot, Window(channel, reader, count, attention=attention))


@once_a_revision
def at_revisions(snapshot: Snapshot, revisions: frozenset[int]) -> list[Line]:
    """Returns the lines of these revisions, secret ones included."""
    return newest(snapshot.campaign.entries.filter(revision__in=revisions).exclude(events=[]), len(revisions))


def carry_on(snapshot: Snapshot, earlier: Windows, entry: Entry) -> None:
    """Gives a snapshot the windows of the revision before it, and the one entry that has been written since."""
    read = _read_so_far(snapshot)
    read.entries[entry.id] = entry
    read.carried_windows = dict(earlier)
    if not entry.events:
        return
    line = Line.of(entry, rolled=bool(entry.dice))
    for window, lines in earlier.items():
        if window.holds(line):
            read.carried_windows[window] = [line, *lines[: window.size - 1]]


def entry_of(snapshot: Snapshot, line: Line, among: list[Line]) -> Entry:
    """Returns a line's entry, as it stood when the line was read.

    `among` is the list that the line is in, newest first. Whoever needs an old line's entry will need the others too,
    so they are fetched with it.
    """
    entries = _read_so_far(snapshot).entries
    if line.id not in entries:
        ids = [line.id]
        if among and among[0].id != line.id:
            ids += [other.id for other in among]
        entries |= Entry.objects.defer("before", "dice", "result").in_bulk(ids)
    entry = entries[line.id]
    entry.in_force = line.in_force
    entry.struck = line.struck
    return entry
