"""HTTP and WebSocket on bare sockets, since a full client would take more of the two cores than the server does."""

import asyncio
import json
import re
from contextlib import suppress
from functools import cache
from time import perf_counter
from urllib.parse import urlencode

from django.conf import settings

TOKEN = "a" * 32
LANGUAGE = "Accept-Language: zh-TW"
UPGRADE = [
    "Upgrade: websocket",
    "Connection: Upgrade",
    "Origin: http://127.0.0.1",
    "Sec-WebSocket-Version: 13",
    f"Sec-WebSocket-Key: {'A' * 22}==",
]
PING, PONG = 0x89, 0x8A


@cache
def cookie(person):
    return f"Cookie: alpha_session={person.browser.session.session_key}"


class Line:
    """One connection that is kept alive."""

    @classmethod
    async def to(cls, server):
        line = cls()
        line.reader, line.writer = await asyncio.open_connection("127.0.0.1", server.port, limit=2**23)
        return line

    async def ask(self, request, header, body=b"", sort="application/json"):
        lines = [f"{request} HTTP/1.1", "Host: 127.0.0.1", LANGUAGE, header, f"Content-Type: {sort}"]
        self.writer.write("\r\n".join([*lines, f"Content-Length: {len(body)}", "", ""]).encode() + body)
        head = await self.reader.readuntil(b"\r\n\r\n")
        assert head.startswith((b"HTTP/1.1 200", b"HTTP/1.1 101")), head
        length = re.search(rb"(?i)content-length: (\d+)", head)
        return await self.reader.readexactly(int(length[1])) if length else b""

    async def page(self, person, path):
        return await self.ask(f"GET /{path}", f"{cookie(person)}\r\nAccept-Encoding: gzip")

    async def form(self, person, path, fields):
        header = f"{cookie(person)}; {settings.CSRF_COOKIE_NAME}={TOKEN}\r\nX-CSRFToken: {TOKEN}"
        return await self.ask(f"POST /{path}", header, urlencode(fields).encode(), "application/x-www-form-urlencoded")

    async def api(self, person, method, path, body):
        return json.loads(
            await self.ask(
                f"{method} /api/v1/{path}", f"Authorization: Bearer {person.token}", json.dumps(body).encode()
            )
        )


class Stream:
    """A table page's socket, noting when each revision arrived."""

    @classmethod
    async def of(cls, server, table, person):
        stream, role = cls(), "gm" if person is table.gm else "player"
        stream.line, stream.arrivals, stream.woken = await Line.to(server), [], asyncio.Event()
        headers = "\r\n".join([*UPGRADE, cookie(person)])
        await stream.line.ask(f"GET /{table.campaign}live/table_page/?as={role}", headers)
        stream.task = asyncio.create_task(stream.read())
        await stream.reaches(0)
        return stream

    async def read(self):
        with suppress(asyncio.IncompleteReadError):
            while True:
                kind, payload = await self._frame()
                if kind == PING:
                    self.line.writer.write(bytes([PONG, 0x80 | len(payload), 0, 0, 0, 0]) + payload)
                elif found := re.match(rb'{"revision":(\d+)', payload):
                    self.arrivals.append((int(found[1]), perf_counter()))
                    self.woken.set()

    async def _frame(self):
        read = self.line.reader.readexactly
        kind, size = await read(2)
        if size >= 126:
            size = int.from_bytes(await read(2 if size == 126 else 8))
        return kind, await read(size)

    async def reaches(self, revision):
        while not self.arrivals or self.arrivals[-1][0] < revision:
            self.woken.clear()
            await self.woken.wait()
        return next(at for arrived, at in self.arrivals if arrived >= revision)

    def close(self):
        self.task.cancel()
        self.line.writer.close()


async def delivery(line, table, streams, speaker=None, command=None):
    """Seconds from sending an attack, a player's line or a given command, until the last stream has it."""
    began = perf_counter()
    if speaker:
        sent = line.api(speaker, "POST", f"{table.campaign}commands/", table.talk(speaker))
    else:
        sent = line.api(table.gm, "POST", f"{table.fight}commands/", command or table.attack())
    revision = (await sent)["revision"]
    return max([await stream.reaches(revision) for stream in streams]) - began
