"""Receives a request's body, within the limits on its size and on how long its sender may be silent."""

import asyncio
from contextlib import suppress
from io import BytesIO
from tempfile import TemporaryFile
from typing import IO, ClassVar, Self

from django.conf import settings

from core.live.handoff import Message, Receive
from core.web.handling import Handling
from rules.errors import BusyError, TimedOutError

PATIENCE_SECONDS = 60
"""A client may go this long without sending, or without reading."""
LARGEST_IN_MEMORY = 256 * 1024
"""A body of more bytes than this is moved to a temporary file."""
MOST_HELD = 2 * settings.LARGEST_CAMPAIGN
"""All the bodies that are held at once may have this many bytes, so that together they cannot fill the disk."""


class SenderGoneError(Exception):
    """The client hung up before it had sent the whole request."""


class Body:
    """Holds one request's body. Use it in a `with` block, whose end frees the room that it takes."""

    _bytes_held_by_all: ClassVar[int] = 0

    def __init__(self, handling: Handling) -> None:
        self.file: IO[bytes] = BytesIO()
        self.size = 0
        self._handling = handling

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        Body._bytes_held_by_all -= self.size
        # On a full disk, closing tries once more to write what is left, and fails again.
        with suppress(OSError):
            self.file.close()

    async def fill(self, announced_size: int, receive: Receive) -> None:
        """Receives the whole body into `file`, ready to be read.

        Raises a RuleError if the body is too large, if its sender stalls, or if the server holds too much already.
        Raises OSError if the disk fails, and SenderGoneError if the client hangs up.
        """
        self._handling.check_size(announced_size)
        has_more = True
        while has_more:
            message = await _next_message(receive)
            self._append(message.get("body", b""))
            has_more = message.get("more_body", False)
        self.file.seek(0)

    def _append(self, piece: bytes) -> None:
        self.size += len(piece)
        Body._bytes_held_by_all += len(piece)
        # A body that is sent in chunks announces no size, so it is checked as it grows.
        self._handling.check_size(self.size)
        if self.size > LARGEST_IN_MEMORY:
            if Body._bytes_held_by_all > MOST_HELD:
                raise BusyError("uploads_busy")
            self._move_to_disk()
        self.file.write(piece)

    def _move_to_disk(self) -> None:
        """Moves the body to a temporary file, unless it is there already."""
        if isinstance(self.file, BytesIO):
            received = self.file.getvalue()
            self.file = TemporaryFile()  # noqa: SIM115 (`__exit__` closes it)
            self.file.write(received)


async def _next_message(receive: Receive) -> Message:
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            message = await receive()
    except TimeoutError:
        raise TimedOutError("upload_stalled", seconds=PATIENCE_SECONDS) from None
    if message["type"] == "http.disconnect":
        raise SenderGoneError
    return message
