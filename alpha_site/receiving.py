"""Receiving a request's body into a temporary file, within the limits on its size and on its sender's silence."""

import asyncio
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import Any, ClassVar

from django.conf import settings

from core.live.handoff import Receive
from core.web import sizes
from rules.errors import BusyError, TimedOutError

PATIENCE_SECONDS = 60
"""How long a client may go without sending, or without reading."""
IN_MEMORY = 256 * 1024
MOST_HELD = 2 * settings.LARGEST_CAMPAIGN
"""For all the bodies that are held at once, so that together they cannot fill the disk."""


class SenderGoneError(Exception):
    pass


class Body:
    _held: ClassVar[int] = 0

    def __init__(self) -> None:
        self.file = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115 (`close` does it)
        self.size = 0

    async def fill(self, environ: dict[str, Any], receive: Receive) -> None:
        path, content_type = environ["PATH_INFO"], environ.get("CONTENT_TYPE", "")
        sizes.check(path, content_type, int(environ.get("CONTENT_LENGTH", 0)))
        more = True
        while more:
            message = await _next_message(receive)
            part, more = message.get("body", b""), message.get("more_body", False)
            self.size += len(part)
            Body._held += len(part)
            # A body that is sent in chunks announces no length.
            sizes.check(path, content_type, self.size)
            if self.size > IN_MEMORY and Body._held > MOST_HELD:
                raise BusyError("uploads_busy")
            self.file.write(part)
        self.file.seek(0)

    def close(self) -> None:
        Body._held -= self.size
        with suppress(OSError):  # on a full disk, what is left to write fails once more
            self.file.close()


async def _next_message(receive: Receive) -> dict[str, Any]:
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            message = await receive()
    except TimeoutError:
        raise TimedOutError("upload_stalled", seconds=PATIENCE_SECONDS) from None
    if message["type"] == "http.disconnect":
        raise SenderGoneError
    return message
