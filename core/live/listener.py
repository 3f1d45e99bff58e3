"""One open stream: what it has been sent, and what is waiting for it."""

import asyncio

from pydantic_core import to_json

from core.live import patches
from core.live.messages import Frame, Signal, Subscription


class Listener:
    """Keeps only the newest frame, so a slow reader gets the current state and never a growing queue."""

    def __init__(self, subscription: Subscription) -> None:
        self.subscription = subscription
        self.farewell: bytes | None = None
        self.owes_ping = False
        self.wake = asyncio.Event()
        self.told = subscription.after or 0
        """The revision up to which it has the log's entries, if it wants them."""
        self._sent = self._newest = Frame(-1)
        self._signals: dict[tuple[str, str], Signal] = {}

    def offer(self, frame: Frame) -> None:
        self._newest = frame
        self.wake.set()

    def signal(self, signal: Signal) -> None:
        if self.subscription.hears(signal):
            self._signals[signal.name, signal.sender] = signal
            self.wake.set()

    def ping(self) -> None:
        self.owes_ping = True
        self.wake.set()

    def end(self, farewell: bytes = b"") -> None:
        self.farewell = farewell
        self.wake.set()

    def owed(self) -> int | None:
        """The newest revision, if it is owed the entries up to that."""
        if self.subscription.after is None or self._newest.revision == self._sent.revision <= self.told:
            return None
        self._sent = self._newest
        return self._newest.revision

    def news(self) -> bytes:
        signals, self._signals = self._signals.values(), {}
        passing = [b"event: signal\ndata: %s\n\n" % to_json(each, exclude={"readers"}) for each in signals]
        if self.owes_ping:
            self.owes_ping = False
            passing.append(b"event: ping\ndata:\n\n" if self.subscription.page else b": ping\n\n")
        return b"".join([self._frame_event(), *passing])

    def _frame_event(self) -> bytes:
        if self.subscription.after is not None:
            return b""
        sent, frame = self._sent, self._newest
        self._sent = frame
        data: dict[str, object] = {"revision": frame.revision}
        if self.subscription.page:
            data["regions"] = patches.between(sent.regions, frame.regions)
            if not data["regions"]:
                return b""
        elif frame.revision == sent.revision:
            return b""
        return b"id: %d\ndata: %s\n\n" % (frame.revision, to_json(data))
