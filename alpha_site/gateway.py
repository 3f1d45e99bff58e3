"""Runs Django on threads that never wait for a network.

A request's body is received before it gets a thread, and its answer is sent after. So a slow phone costs a socket and
nothing more. Views that are slow in themselves are marked (see `core.web.handling`) and run on threads of their own,
which leaves the usual threads free for play.
"""

import asyncio
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from io import BytesIO
from typing import Any

from a2wsgi.wsgi import build_environ
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections, connections
from django.http import StreamingHttpResponse

from alpha_site import receiving
from core.live.handoff import Headers, Receive, Send
from core.web.handling import BODY_HELD_BACK, USUAL, Handling, Pool, handling_of
from core.web.middleware import REFUSAL
from core.web.problems import as_refusal
from core.web.threads import Threads
from rules.errors import RuleError

THREADS_BY_POOL = {
    Pool.USUAL: settings.THREADS,
    Pool.SLOW: settings.SLOW_THREADS,
    # Each of these jobs can take a great deal of memory, so only one of a kind runs at a time.
    Pool.PICTURES: 1,
    Pool.CAMPAIGN_IMPORT: 1,
}
USUAL_SWITCH_SECONDS = sys.getswitchinterval()
"""Python lets a thread run for this long before it gives another its turn."""
QUICK_SWITCH_SECONDS = USUAL_SWITCH_SECONDS / 10
FILE_PIECE_BYTES = 256 * 1024

Environ = dict[str, Any]
"""This is a request as WSGI describes it. Django makes it the request's META."""


@dataclass(slots=True)
class Answer:
    """Holds what Django answered, ready to be sent."""

    status: int
    headers: Headers
    content: bytes = b""
    file: StreamingHttpResponse | None = None
    """A download has this in place of content. It is read a piece at a time, and must be closed."""


class Gateway:
    """Presents Django's WSGI application as an ASGI one."""

    def __init__(self, site: WSGIHandler) -> None:
        self._site = site
        self._threads = {pool: Threads(count, pool.value) for pool, count in THREADS_BY_POOL.items()}
        self._long_jobs = 0

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        environ: Environ = build_environ(scope, BytesIO())  # type: ignore[arg-type, assignment]
        try:
            answer = await self._answer(environ, receive)
        except receiving.SenderGoneError:
            return

        await send({"type": "http.response.start", "status": answer.status, "headers": answer.headers})
        if answer.file is None:
            await send({"type": "http.response.body", "body": answer.content})
        else:
            await _send_file(answer.file, send)

    async def _answer(self, environ: Environ, receive: Receive) -> Answer:
        """Receives the request's body, and has Django answer it. Raises SenderGoneError if the client hangs up."""
        handling = handling_of(environ["PATH_INFO"], environ.get("CONTENT_TYPE", ""))
        if handling.checks_sender_first:
            verdict = await self._run_without_body(environ | {BODY_HELD_BACK: True})
            if verdict.status != HTTPStatus.CONTINUE:
                return verdict

        announced_size = int(environ.get("CONTENT_LENGTH", 0))
        with receiving.Body(handling) as body:
            try:
                await body.fill(announced_size, receive)
            except (RuleError, OSError) as error:
                # Django words the refusal, in the sender's language.
                return await self._run_without_body(environ | {REFUSAL: as_refusal(error)})
            environ["wsgi.input"] = body.file
            environ["CONTENT_LENGTH"] = str(body.size)
            return await self._run(environ, handling)

    async def _run_without_body(self, environ: Environ) -> Answer:
        return await self._run(environ | {"CONTENT_LENGTH": "0"}, USUAL)

    async def _run(self, environ: Environ, handling: Handling) -> Answer:
        """Runs Django on a thread of the request's pool, and waits for its answer."""
        threads = self._threads[handling.pool]
        if handling.pool is Pool.USUAL:
            return await threads.run(self._call_django, environ, handling)
        with self._switching_threads_quickly():
            return await threads.run(self._call_django, environ, handling)

    @contextmanager
    def _switching_threads_quickly(self) -> Iterator[None]:
        """Makes threads take shorter turns for as long as any long job is running.

        A roll gives up the interpreter at each query, and beside a long job it would wait 5 ms to get it back.
        Shorter turns make every command cost a twelfth more, so they are not used all the time.
        """
        self._long_jobs += 1
        sys.setswitchinterval(QUICK_SWITCH_SECONDS)
        try:
            yield
        finally:
            self._long_jobs -= 1
            if self._long_jobs == 0:
                sys.setswitchinterval(USUAL_SWITCH_SECONDS)

    def _call_django(self, environ: Environ, handling: Handling) -> Answer:
        headers: Headers = []

        def start_response(status: str, wsgi_headers: list[tuple[str, str]]) -> None:
            for name, value in wsgi_headers:
                headers.append((name.lower().encode("latin1"), value.strip().encode("latin1")))

        response: Any = self._site(environ, start_response)  # type: ignore[arg-type]
        if response.streaming:
            response.block_size = FILE_PIECE_BYTES
            # Closing the response would release this thread's connection, but another thread will close it.
            close_old_connections()
            return Answer(response.status_code, headers, file=response)

        response.close()
        if handling.leaves_garbage:
            # What a workbook's parser leaves can be hundreds of megabytes, and full collections are otherwise rare.
            gc.collect()
        return Answer(response.status_code, headers, response.content)


def _next_piece(pieces: Iterator[bytes]) -> bytes | None:
    """Reads a piece of a download. One that comes from the database holds no connection while its client is slow."""
    try:
        return next(pieces, None)
    finally:
        connections.close_all()


async def _send_file(response: StreamingHttpResponse, send: Send) -> None:
    """Sends a download a piece at a time, and closes it. It gives up on a client that stops reading."""
    pieces = iter(response)
    try:
        while True:
            # Reading from the disk would block the event loop.
            piece = await asyncio.to_thread(_next_piece, pieces)
            if piece is None:
                break
            async with asyncio.timeout(receiving.PATIENCE_SECONDS):
                await send({"type": "http.response.body", "body": piece, "more_body": True})
        await send({"type": "http.response.body"})
    except TimeoutError:
        # The server closes a connection whose answer is left unfinished.
        pass
    finally:
        await asyncio.to_thread(response.close)
