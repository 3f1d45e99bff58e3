"""Adjusts uvicorn's WebSocket, so that a server can hold thousands and no client can make it hold more.

This reaches into uvicorn's class, so `pyproject.toml` allows only the minor version of uvicorn that was tested.
"""

import asyncio
import time
from typing import Any

from uvicorn.protocols.websockets.wsproto_impl import WSProtocol

from core.live.handoff import Message

LARGEST_MESSAGE = 1024
"""A page sends only its wishes, which take about a hundred bytes."""
MOST_BYTES = 16 * 1024
WINDOW_SECONDS = 10


class Inbox:
    """Does what uvicorn asks of an `asyncio.Queue`, which takes three kilobytes even when it is empty."""

    __slots__ = ("_arrival", "_messages")

    def __init__(self) -> None:
        self._messages: list[Message] = []
        self._arrival: asyncio.Future[None] | None = None

    def empty(self) -> bool:
        return not self._messages

    def put_nowait(self, message: Message) -> None:
        self._messages.append(message)
        if self._arrival is not None and not self._arrival.done():
            self._arrival.set_result(None)

    async def get(self) -> Message:
        if not self._messages:
            self._arrival = asyncio.get_running_loop().create_future()
            await self._arrival
        return self._messages.pop(0)


class LeanSocket(WSProtocol):
    """Drops a client that sends more than `MOST_BYTES` within a window, or that does not answer a ping.

    The application could count only messages. uvicorn answers pings itself, and would hold every answer in memory for a
    client that does not read them.
    """

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.queue = Inbox()  # type: ignore[assignment]
        self._window_ends = 0.0
        self._bytes_in_window = 0

    def data_received(self, data: bytes) -> None:
        # The first data is the opening request, which makes the scope. Its cookies may be large.
        if hasattr(self, "scope") and self._is_too_much(len(data)):
            self.transport.abort()
        else:
            super().data_received(data)

    def _is_too_much(self, byte_count: int) -> bool:
        now = time.monotonic()
        if now > self._window_ends:
            self._window_ends = now + WINDOW_SECONDS
            self._bytes_in_window = 0
        self._bytes_in_window += byte_count
        return self._bytes_in_window > MOST_BYTES

    def start_keepalive(self) -> None:
        # The socket has just been accepted. Its opening request and the parser of that would stay for kilobytes more.
        self.conn = self.conn.connection  # type: ignore[assignment]
        self.scope["headers"] = ()
        super().start_keepalive()

    def keepalive_timeout(self) -> None:
        # uvicorn would first wait to send all that is unsent, to a client that has stopped reading.
        self.transport.abort()
