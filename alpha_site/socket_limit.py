"""Limits what a WebSocket's client can make the server hold."""

import time

from uvicorn.protocols.websockets.wsproto_impl import WSProtocol

LARGEST_MESSAGE = 1024
"""A page sends only its wishes, which take about a hundred bytes."""
MOST_BYTES = 16 * 1024
WINDOW_SECONDS = 10


class LimitedSocket(WSProtocol):
    """Drops a client that sends more than `MOST_BYTES` within a window, or that does not answer a ping.

    The application could count only messages. uvicorn answers pings itself, and would hold every answer in memory for a
    client that does not read them.
    """

    _window_ends = 0.0
    _bytes_in_window = 0

    def data_received(self, data: bytes) -> None:
        # The first data is the opening request, whose size is limited as any other request's is.
        if hasattr(self, "scope") and self._is_too_much(len(data)):
            self.transport.abort()
        else:
            super().data_received(data)

    def keepalive_timeout(self) -> None:
        # uvicorn would first wait to send all that is unsent, to a client that has stopped reading.
        self.transport.abort()

    def _is_too_much(self, byte_count: int) -> bool:
        now = time.monotonic()
        if now > self._window_ends:
            self._window_ends = now + WINDOW_SECONDS
            self._bytes_in_window = 0
        self._bytes_in_window += byte_count
        return self._bytes_in_window > MOST_BYTES
