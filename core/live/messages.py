"""What passes between a view or a write, the hub, and the feed that draws its frames."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Annotated, Any, Protocol

from pydantic import AfterValidator, Field

from core.live.parts import Regions
from core.models import Entry, Role
from core.storage.snapshot import Snapshot
from rules.core.base import Frozen, Key
from rules.core.channels import Channel
from rules.core.events import Readers

HEADER = "X-Stream"
AT_FIRST: tuple[Channel, ...] = ("main", "whisper")


class Signal(Frozen):
    """Something that passes and is never stored, such as who is typing. A page that is not open misses it."""

    name: str
    sender: str
    """A reader who is behind gets only the newest signal of one name from one sender."""
    values: dict[str, Any] = {}
    readers: Readers


class PageOptions(Frozen):
    """What the reader of one page has chosen to look at. The page asks for a new stream when that changes."""

    channels: Annotated[tuple[Channel, ...], AfterValidator(lambda given: tuple(dict.fromkeys(given)))] = AT_FIRST
    older: Channel | None = None
    since: Annotated[int, Field(ge=0, lt=2**31)] | None = None
    """The `older` channel has all its lines from this revision on, and some more."""
    view: Key | None = None
    """`stage`, `route`, `play`, or an encounter's id."""
    notes: Key | None = None
    eyes: bool = False
    """The GM looks at the board through the players'."""


DEFAULT_OPTIONS = PageOptions()


class Subscription(Frozen):
    campaign: str
    user: str
    role: str
    language: str
    page: str | None = None
    """None for the API's stream, which carries revisions alone."""
    after: int | None = None
    """With this, the API's stream also carries the entries of the log that follow it."""
    subject: str = ""
    options: PageOptions = DEFAULT_OPTIONS
    name: str = ""
    """The user's, for the list of who is here."""
    for_all: bool = False
    """The page is drawn for nobody in particular, whoever has opened it."""
    token: str | None = None
    session: str | None = None
    """A page's stream belongs to the session that opened it, as the API's does to its token."""
    password_stamp: str | None = None
    """The session's hash of the user's password. A new password leaves it behind, and so ends the stream."""

    def hears(self, signal: Signal) -> bool:
        if self.page is None:
            return False
        if signal.readers is None:
            return True
        return not self.for_all and (self.role == Role.GM or self.user in signal.readers)


@dataclass(frozen=True)
class Frame:
    revision: int
    regions: Regions = field(default_factory=dict)


@dataclass(frozen=True)
class Saved:
    """What a write hands to the hub."""

    snapshot: Snapshot
    entry: Entry
    changes: frozenset[str]
    """These are the reads that the write has outdated, as `core.storage.memo` names them."""

    @property
    def revision(self) -> int:
        return self.entry.revision


Deliver = Callable[[dict[Subscription, Frame | None]], None]
"""Takes frames as they are drawn, with None for a subscription that has ended."""


class Draws(Protocol):
    def draw(self, wanted: Collection[Subscription], saved: Saved | None, deliver: Deliver) -> None:
        """Draws a frame for each subscription, and delivers them."""

    def entries(self, wanted: Subscription, after: int, newest: int) -> tuple[int, bytes]:
        """The next stretch of the log as an event, and the revision that it reaches."""
