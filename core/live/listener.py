"""Keeps track of one open stream: what it has been sent, and what is waiting to be sent."""

import asyncio

from pydantic_core import to_json

from core.live import patches
from core.live.messages import Frame, Signal, Subscription

NO_FRAME = Frame(revision=-1)
"""Every stream starts from this frame, so its first patch is the whole page."""

# A page must notice when its socket falls silent, and a browser does not tell scripts of the protocol's own pings.
PAGE_PING = b'{"ping":true}'
PAGE_GONE = b'{"gone":true}'
API_PING = b": ping\n\n"
API_GONE = b"event: gone\ndata:\n\n"


class Listener:
    """One open stream. It keeps only the newest frame, so a slow reader gets the present state and no growing queue.

    The hub gives it things with `offer`, `signal`, `ping` and `end`. Each of those wakes the stream's task from `wait`,
    which then sends the `news`.
    """

    # A process holds thousands of listeners.
    __slots__ = (
        "_is_woken",
        "_newest_frame",
        "_sent_frame",
        "_signals",
        "_wakeup",
        "ended",
        "entries_sent_to",
        "is_hidden",
        "last_message",
        "owes_ping",
        "subscription",
    )

    def __init__(self, subscription: Subscription) -> None:
        self.subscription = subscription
        self.ended = False
        self.is_hidden = False
        """The page is in a tab that is out of view, so nobody is looking at it."""
        self.last_message = b""
        """This is sent once the stream has ended, unless it is empty."""
        self.owes_ping = False
        self.entries_sent_to = subscription.after or 0
        """An API stream that asks for the log's entries has them up to this revision."""
        self._sent_frame = NO_FRAME
        self._newest_frame = NO_FRAME
        self._signals: dict[tuple[str, str], Signal] = {}
        # These two do the work of an `asyncio.Event`, whose queue of waiters would take most of a kilobyte.
        self._is_woken = False
        self._wakeup: asyncio.Future[None] | None = None

    def offer(self, frame: Frame) -> None:
        """Makes a frame the next one to send, in place of any that has not been sent yet."""
        # Two threads' frames may reach the event loop in another order than they were drawn in.
        if frame.revision < self._newest_frame.revision:
            return
        self._newest_frame = frame
        self._wake()

    def signal(self, signal: Signal) -> None:
        """Queues a signal if this stream may hear it. It replaces an unsent one of the same name and sender."""
        if self.subscription.hears(signal):
            self._signals[signal.name, signal.sender] = signal
            self._wake()

    def ping(self) -> None:
        """Queues a heartbeat."""
        self.owes_ping = True
        self._wake()

    def end(self) -> None:
        """Ends the stream, and drops all that is unsent. A page then connects again."""
        self.ended = True
        self.last_message = b""
        self._wake()

    def evict(self) -> None:
        """Ends the stream, and tells its reader that they may no longer see it."""
        self.end()
        self.last_message = PAGE_GONE if self.subscription.page else API_GONE

    async def wait(self) -> None:
        """Returns as soon as the listener has been given something since the last call."""
        if not self._is_woken:
            self._wakeup = asyncio.get_running_loop().create_future()
            await self._wakeup
        self._is_woken = False

    def _wake(self) -> None:
        self._is_woken = True
        if self._wakeup is not None and not self._wakeup.done():
            self._wakeup.set_result(None)

    def news(self) -> list[bytes]:
        """Returns all that is waiting, and counts it as sent. A page gets JSON, and the API server-sent events."""
        messages = []
        frame_message = self._patch() if self.subscription.page else self._revision_event()
        if frame_message:
            messages.append(frame_message)

        for signal in self._signals.values():
            messages.append(b'{"signal":%s}' % to_json(signal, exclude={"readers", "is_personal"}))
        self._signals.clear()

        if self.owes_ping:
            messages.append(PAGE_PING if self.subscription.page else API_PING)
            self.owes_ping = False
        return messages

    def _patch(self) -> bytes:
        """Returns the message that takes a page to the newest frame. It is empty if the page would see no change."""
        if self._newest_frame is self._sent_frame:
            return b""
        changed_regions = patches.between(self._sent_frame.regions, self._newest_frame.regions)
        revision = self.take_newest_revision()
        if not changed_regions:
            # Even a bare revision would tell a player that something secret has happened.
            return b""
        return to_json({"revision": revision, "regions": changed_regions})

    def _revision_event(self) -> bytes:
        """Returns the event that tells the API's reader of the newest revision. It is empty if they know it."""
        if self.subscription.after is not None:
            # This stream is sent the log's entries in place of frames.
            return b""
        if self._newest_frame.revision == self._sent_frame.revision:
            return b""
        revision = self.take_newest_revision()
        return b"id: %d\ndata: %s\n\n" % (revision, to_json({"revision": revision}))

    @property
    def owes_entries(self) -> bool:
        """Whether this stream asks for the log's entries, and has not caught up with the newest frame."""
        if self.subscription.after is None:
            return False
        newest_revision = self._newest_frame.revision
        # A new revision always gets an event, even the first one of a reader who is already up to date.
        return newest_revision != self._sent_frame.revision or newest_revision > self.entries_sent_to

    def take_newest_revision(self) -> int:
        """Returns the newest frame's revision and counts that frame as sent."""
        self._sent_frame = self._newest_frame
        return self._newest_frame.revision
