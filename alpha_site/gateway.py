"""Runs Django on threads that never wait for a network.

A request's body is received before it gets a thread, and its answer is sent after. So a slow phone costs a socket and
nothing more. Requests that are slow in themselves have threads of their own, and leave the tables' alone.
"""

import asyncio
import gc
import re
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from typing import Any

from a2wsgi.wsgi import build_environ
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections

from alpha_site import receiving
from core.live.handoff import Headers, Receive, Send
from core.web import sizes
from core.web.middleware import REFUSAL
from core.web.problems import as_refusal
from rules.errors import RuleError

USUAL_SWITCH = sys.getswitchinterval()
PIECE = 256 * 1024
SLOW_PATHS = re.compile(r"/(export|replay|forecast|search|schema|imports|picture|tiles|catalogue|storage|erase|data)/")

Environ = dict[str, Any]


@dataclass
class Answer:
    status: int
    headers: Headers
    content: bytes = b""
    file: Any = None
    """A response that is read a piece at a time, and must be closed."""


class Gateway:
    def __init__(self, site: WSGIHandler) -> None:
        self._site = site
        self._usual = ThreadPoolExecutor(settings.THREADS, "request")
        self._slow = ThreadPoolExecutor(settings.SLOW_THREADS, "slow")
        self._importing = ThreadPoolExecutor(1, "import")
        self._pictures = ThreadPoolExecutor(1, "pictures")
        self._long_jobs = 0

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        with suppress(receiving.SenderGoneError):
            await self._send(await self._answer(scope, receive), send)

    async def _answer(self, scope: Any, receive: Receive) -> Answer:
        with closing(receiving.Body()) as body:
            environ: Environ = dict(build_environ(scope, body.file))  # type: ignore[arg-type]
            if refusal := await self._refusal_of_import(environ):
                return refusal
            try:
                await body.fill(environ, receive)
            except (RuleError, OSError) as error:
                # Django words the refusal, in the sender's language.
                return await self._run(self._usual, environ | {"CONTENT_LENGTH": "0", REFUSAL: as_refusal(error)})
            return await self._run(self._pool_for(environ), environ | {"CONTENT_LENGTH": str(body.size)})

    async def _refusal_of_import(self, environ: Environ) -> Answer | None:
        """A campaign's file is large, so it is first asked without one. Only "the file is missing" lets it in."""
        if not sizes.is_campaign_import(environ["PATH_INFO"], environ.get("CONTENT_TYPE", "")):
            return None
        answer = await self._run(self._usual, environ | {"CONTENT_LENGTH": "0"})
        return None if answer.status == 400 else answer

    def _pool_for(self, environ: Environ) -> ThreadPoolExecutor:
        path, content_type = environ["PATH_INFO"], environ.get("CONTENT_TYPE", "")
        if sizes.is_campaign_import(path, content_type):
            return self._importing
        if sizes.is_picture(path, content_type):
            return self._pictures
        return self._slow if sizes.is_upload(content_type) or SLOW_PATHS.search(path) else self._usual

    async def _run(self, pool: ThreadPoolExecutor, environ: Environ) -> Answer:
        with nullcontext() if pool is self._usual else self._long_job():
            return await asyncio.get_running_loop().run_in_executor(pool, self._call_django, environ)

    @contextmanager
    def _long_job(self) -> Iterator[None]:
        """A roll gives up the interpreter at each query. Beside a long job, it would wait 5 ms to get it back.

        Switching threads sooner costs a twelfth of every command, so it is done only while there is such a job.
        """
        self._long_jobs += 1
        sys.setswitchinterval(USUAL_SWITCH / 10)
        try:
            yield
        finally:
            self._long_jobs -= 1
            if not self._long_jobs:
                sys.setswitchinterval(USUAL_SWITCH)

    def _call_django(self, environ: Environ) -> Answer:
        started: list[Any] = []
        response: Any = self._site(environ, lambda *status_and_headers: started.extend(status_and_headers))  # type: ignore[arg-type]
        headers = [(name.lower().encode("latin1"), value.strip().encode("latin1")) for name, value in started[1]]
        if response.streaming:
            response.block_size = PIECE
            close_old_connections()
            return Answer(response.status_code, headers, file=response)
        response.close()
        if environ["PATH_INFO"].endswith("/imports/"):
            # What a workbook's parser leaves can be hundreds of megabytes, and full collections are otherwise rare.
            gc.collect()
        return Answer(response.status_code, headers, response.content)

    async def _send(self, answer: Answer, send: Send) -> None:
        await send({"type": "http.response.start", "status": answer.status, "headers": answer.headers})
        if answer.file is None:
            await send({"type": "http.response.body", "body": answer.content})
            return
        pieces: Iterator[bytes] = iter(answer.file)
        try:
            while (piece := await asyncio.to_thread(next, pieces, None)) is not None:
                async with asyncio.timeout(receiving.PATIENCE_SECONDS):
                    await send({"type": "http.response.body", "body": piece, "more_body": True})
            await send({"type": "http.response.body"})
        except TimeoutError:
            pass  # the server closes a connection whose answer is left unfinished
        finally:
            await asyncio.to_thread(answer.file.close)
