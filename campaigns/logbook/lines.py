"""The newest entries in outline: enough to tell who reads which and what can be undone, and to key their rows."""

from dataclasses import dataclass
from datetime import datetime
from sys import intern
from typing import Any

from django.db.models import Q, QuerySet

from campaigns.models import Entry
from campaigns.storage.snapshot import Snapshot
from rules.characters import Viewer

RECENT = 30
COLUMNS = ("id", "revision", "at", "kind", "in_force", "struck", "edition", "readers", "author_id", "stamps", "events")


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
    insiders: tuple[str, ...]
    """The players who may read more of it than everyone may."""
    identity: str
    """Changes whenever its row would. The time tells it from an entry of a database that has since been restored."""

    @classmethod
    def of(cls, entry: Any, rolled: bool) -> "Line":
        """From an entry, or from its `COLUMNS`. Lines are kept while pages are open, so they share their texts."""
        insiders: set[str] = set()
        for event in entry.events:
            insiders.update(event.get("readers") or (), event.get("detail_readers") or ())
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
            insiders=tuple(insiders),
            identity=f"{entry.id} {entry.at.microsecond} {entry.edition} {entry.in_force:d}{entry.struck:d}",
        )

    @property
    def live(self) -> bool:
        """The released name."""
        return self.in_force

    def is_for(self, viewer: Viewer) -> bool:
        return viewer.gm or self.readers == Entry.EVERYONE or viewer.id in self.readers.split()


def newest(entries: QuerySet[Entry], count: int) -> list[Line]:
    rows = entries.annotate(rolled=~Q(dice=[])).order_by("-revision").values_list(*COLUMNS, "rolled", named=True)
    return [Line.of(row, row.rolled) for row in rows[:count]]


def latest(snapshot: Snapshot) -> list[Line]:
    """Twice as many as a page shows, so that one query serves all but a viewer from whom most are secret."""

    def read() -> list[Line]:
        campaign = snapshot.campaign
        return newest(campaign.entries.filter(revision__lte=campaign.revision).exclude(events=[]), 2 * RECENT)

    return snapshot.once("lines", read)


def already_read(snapshot: Snapshot) -> list[Line] | None:
    found: list[Line] | None = snapshot.known("lines")
    return found


def carry_on(snapshot: Snapshot, earlier: list[Line], entry: Entry) -> None:
    """Gives a snapshot the lines of the revision before it, and the one entry that has been written since."""
    added = [Line.of(entry, bool(entry.dice))] if entry.events else []
    snapshot.once("lines", lambda: [*added, *earlier][: 2 * RECENT])
    _whole(snapshot)[entry.id] = entry


def _whole(snapshot: Snapshot) -> dict[int, Entry]:
    return snapshot.once("entries", dict)


def entry_of(snapshot: Snapshot, line: Line, among: list[Line]) -> Entry:
    """A line's entry, as it stood when the line was read. Whoever needs an old one will need those `among` it too."""
    whole = _whole(snapshot)
    if line.id not in whole:
        ids = [line.id] if among[:1] == [line] else [each.id for each in (line, *among)]
        whole |= Entry.objects.defer("before", "dice", "result").in_bulk(ids)
    entry = whole[line.id]
    entry.in_force, entry.struck = line.in_force, line.struck
    return entry
