"""An ordinary view authorises a stream and answers with a marker; the ASGI app then takes the connection over."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from typing import Any

from django.http import HttpResponse

from core.live.feed import Feed
from core.live.hub import HUB
from core.live.messages import HEADER, Subscription
from core.live.presence import attending

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Any, Any, Any], Awaitable[None]]
Headers = list[tuple[bytes, bytes]]

MARK = HEADER.lower().encode()
STREAM_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store, no-transform"),
    (b"x-accel-buffering", b"no"),
]


def marker(subscription: Subscription) -> HttpResponse:
    return HttpResponse(headers={HEADER: subscription.model_dump_json(ensure_ascii=True, exclude_defaults=True)})


async def _pump(subscription: Subscription, headers: Headers, send: Send) -> None:
    await send({"type": "http.response.start", "status": 200, "headers": STREAM_HEADERS + headers})
    with attending(subscription):
        async with aclosing(HUB.stream(subscription, Feed)) as events:
            async for event in events:
                await send({"type": "http.response.body", "body": event, "more_body": True})
                del event  # or each stream would hold its last page until the next
    await send({"type": "http.response.body"})


async def _until_gone(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


async def _stream(subscription: Subscription, headers: Headers, receive: Receive, send: Send) -> None:
    tasks = [asyncio.create_task(_pump(subscription, headers, send)), asyncio.create_task(_until_gone(receive))]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    finally:
        for task in tasks:
            task.cancel()


def with_streams(site: App) -> App:
    async def application(scope: Any, receive: Receive, send: Send) -> None:
        marked: dict[bytes, bytes] = {}

        async def unless_marker(message: Message) -> None:
            headers = {name.lower(): value for name, value in message.get("headers", ())}
            marked.update(headers if MARK in headers else {})
            if not marked:
                await send(message)

        await site(scope, receive, unless_marker)
        if marked:
            kept = [(name, value) for name, value in marked.items() if name.startswith((b"access-control-", b"vary"))]
            subscription = Subscription.model_validate_json(marked[MARK])
            marked.clear()  # or the stream would hold them for as long as it is open
            await _stream(subscription, kept, receive, send)

    return application
