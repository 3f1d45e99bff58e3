"""Hands a request over from Django to the hub, so that an open stream holds no thread.

An ordinary view checks who is asking, and answers with a marker. That is an empty response with the subscription in a
header. The ASGI app that wraps Django holds this response back, and streams events on the connection instead.
Those are the API's server-sent events. A page's marker is caught by `sockets`.
"""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from django.http import HttpResponse

from core.live.feed import Feed
from core.live.hub import HUB
from core.live.listener import Listener
from core.live.messages import Subscription

# These are the types of ASGI.
Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Any, Any, Any], Awaitable[None]]
Headers = list[tuple[bytes, bytes]]

MARKER_HEADER = "X-Stream"
MARKER_HEADER_IN_ASGI = MARKER_HEADER.lower().encode()

STREAM_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    # These two stop a proxy from compressing or buffering the events, which would hold them back.
    (b"cache-control", b"no-store, no-transform"),
    (b"x-accel-buffering", b"no"),
]

CORS_HEADER_PREFIXES = (b"access-control-", b"vary")
"""A stream keeps these headers of its marker, so that a tool on another site may read it."""


def marker(subscription: Subscription) -> HttpResponse:
    """Returns the response with which a view starts a stream. It never reaches the browser."""
    header = subscription.model_dump_json(ensure_ascii=True, exclude_defaults=True)
    return HttpResponse(headers={MARKER_HEADER: header})


class MarkerCatcher:
    """Stands in for ASGI's `send` during one request. It passes an ordinary response on, and holds a marker back."""

    __slots__ = ("_send", "cors_headers", "subscription")

    def __init__(self, send: Send) -> None:
        self._send = send
        self.subscription: Subscription | None = None
        """This stays None unless the response is a marker."""
        self.cors_headers: Headers = []

    async def __call__(self, message: Message) -> None:
        headers = message.get("headers", ())
        for name, value in headers:
            if name.lower() == MARKER_HEADER_IN_ASGI:
                self.subscription = Subscription.model_validate_json(value)
                self.cors_headers = _cors_headers_among(headers)
        if self.subscription is None:
            await self._send(message)


def _cors_headers_among(headers: Headers) -> Headers:
    return [(name.lower(), value) for name, value in headers if name.lower().startswith(CORS_HEADER_PREFIXES)]


def with_streams(site: App) -> App:
    """Returns an ASGI app that answers as the site does, except that it turns each marker into a stream."""

    async def application(scope: Any, receive: Receive, send: Send) -> None:
        catcher = MarkerCatcher(send)
        await site(scope, receive, catcher)
        if catcher.subscription is not None:
            await _stream(catcher.subscription, catcher.cors_headers, receive, send)

    return application


async def _stream(subscription: Subscription, cors_headers: Headers, receive: Receive, send: Send) -> None:
    """Sends events until the hub ends the stream or the reader goes away."""
    await send({"type": "http.response.start", "status": 200, "headers": STREAM_HEADERS + cors_headers})

    listener = Listener(subscription)
    # The request's own task does the sending. ASGI tells of a closed connection only to a task that waits for it.
    watcher = asyncio.create_task(_end_on_disconnect(listener, receive))
    try:
        await HUB.stream(listener, Feed, partial(_send_event, send))
    finally:
        watcher.cancel()

    # A body without `more_body` ends the response.
    await send({"type": "http.response.body"})


async def _send_event(send: Send, event: bytes) -> None:
    await send({"type": "http.response.body", "body": event, "more_body": True})


async def _end_on_disconnect(listener: Listener, receive: Receive) -> None:
    """Waits for the connection to close, and then ends its stream."""
    try:
        message = await receive()
        while message["type"] != "http.disconnect":
            message = await receive()
    finally:
        listener.end()
