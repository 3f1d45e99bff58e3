"""The values that views, writes, the hub and the feed pass to one another."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Protocol, Self

from pydantic import AfterValidator, Field

from core.live.parts import Regions
from core.models import Entry, Role
from core.storage.snapshot import Snapshot
from rules.core.base import Frozen, Key
from rules.core.channels import Channel
from rules.core.events import Readers

DEFAULT_CHANNELS: tuple[Channel, ...] = ("main", "whisper")
"""A page shows these tabs of the log until its reader picks others."""


class Signal(Frozen):
    """Something that is sent to open pages and never stored, such as who is typing. A closed page misses it."""

    name: str
    sender: str
    """A reader who has fallen behind gets only the newest signal of one name from one sender."""
    values: dict[str, Any] = {}
    readers: Readers
    """The GM hears it too, unless it is personal."""
    is_personal: bool = False


class Lookers(Frozen):
    """A report of some people who are looking at a campaign. It holds for some seconds, or until its source's next."""

    source: str
    users: tuple[str, ...]
    seconds: float


def _without_repeats(channels: tuple[Channel, ...]) -> tuple[Channel, ...]:
    return tuple(dict.fromkeys(channels))


class PageOptions(Frozen):
    """What the reader of one page has chosen to look at. The page says so on its socket when that changes."""

    channels: Annotated[tuple[Channel, ...], AfterValidator(_without_repeats)] = DEFAULT_CHANNELS
    """These tabs of the log are open."""
    older: Channel | None = None
    """The reader has asked for older lines of this channel."""
    since: Annotated[int, Field(ge=0, lt=2**31)] | None = None
    """The `older` channel shows its lines from this revision on, and some more before it."""
    view: Key | None = None
    """The table page shows this. It is `stage`, `route`, `play`, or an encounter's id."""
    notes: Key | None = None
    """This is the id of the page of notes that is open."""
    eyes: bool = False
    """The GM is looking at the board as the players see it."""
    group: Key | None = None
    """The page shows this group of a split party."""

    @classmethod
    def from_query(cls, query: Mapping[str, str]) -> Self:
        """Returns the options that a query gives. One that is empty there keeps its default."""
        options: dict[str, object] = {name: query[name] for name in cls.model_fields if query.get(name)}
        options["channels"] = query.get("channels", "").split() or DEFAULT_CHANNELS
        return cls.model_validate(options)


DEFAULT_OPTIONS = PageOptions()


class Subscription(Frozen):
    """Says who has opened a stream and what they follow. Streams with equal subscriptions share their frames."""

    campaign: str
    user: str
    role: str
    language: str
    page: str | None = None
    """This is the name of the live page. It is None for the API's stream, which carries revisions and no HTML."""
    after: int | None = None
    """With this, the API's stream also carries the entries of the log that come after this revision."""
    subject: str = ""
    """This is the id of what the page is about, such as a character."""
    options: PageOptions = DEFAULT_OPTIONS
    name: str = ""
    """This is the user's name, for the list of who is here."""
    for_all: bool = False
    """The page is a shared screen. It shows only what everyone may see, whoever has opened it."""
    token: str | None = None
    """The API's stream belongs to the token with this id, and ends with it."""
    session: str | None = None
    """A page's stream belongs to the session with this key, and ends with it."""
    password_stamp: str | None = None
    """This is the session's hash of the user's password. A new password no longer matches it, which ends the stream."""

    def __hash__(self) -> int:
        # It is looked up several times after every command, and its fingerprint is worked out only once.
        return hash(self.fingerprint)

    @property
    def is_a_person(self) -> bool:
        """Whether this stream means that its user is here. One without a name or a shared screen does not."""
        return bool(self.name) and not self.for_all

    def hears(self, signal: Signal) -> bool:
        """Returns whether a signal may be sent down this stream. The API's streams get none."""
        if self.page is None:
            return False
        if signal.readers is None:
            return True
        if self.for_all:
            return False
        if self.user in signal.readers:
            return True
        return self.role == Role.GM and not signal.is_personal


@dataclass(frozen=True, slots=True)
class Frame:
    """The whole of a live page at one revision. A frame for the API's stream has no regions."""

    revision: int
    regions: Regions = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Saved:
    """What a write hands to the hub after its commit, so that pages can be drawn without reading the campaign again."""

    snapshot: Snapshot
    entry: Entry
    changes: frozenset[str]
    """These are the reads that the write has outdated, as `core.storage.memo` names them."""

    @property
    def revision(self) -> int:
        return self.entry.revision


class SavedElsewhere(Frozen):
    """What another process tells of its write, so that pages here need not be drawn from nothing either."""

    revision: int
    changes: frozenset[str]
    """These are the reads that the write has outdated, as in `Saved`."""


Change = Saved | SavedElsewhere | None
"""This is what is known of the change that pages must now show. With None, anything may have changed."""

Frames = dict[Subscription, Frame | None]
"""The frame for each of some subscriptions. None means that the subscriber may no longer see the page."""


class FrameSource(Protocol):
    """What the hub needs of a campaign's feed. Both methods use the database, so the hub calls them on a thread."""

    def draw(self, subscriptions: Collection[Subscription], change: Change, /) -> Frames:
        """Returns a frame for each subscription. One whose page cannot be drawn is left out."""

    def entries(self, subscription: Subscription, after: int, newest: int, /) -> tuple[int, bytes]:
        """Returns the revision that the next page of the log reaches, and that page as a server-sent event."""
