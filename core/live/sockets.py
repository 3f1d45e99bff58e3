"""Serves a live page's WebSocket.

The request that opens it goes through Django like any other, and its view answers with a marker. From then on the
server sends JSON, as `listener` makes it. The page sends only its wishes, as a query string, whenever they change.
"""

import asyncio
from functools import partial
from typing import Any
from urllib.parse import parse_qsl

from django.urls import Resolver404, resolve
from pydantic import ValidationError

from core.live import expiry, presence
from core.live.feed import Feed
from core.live.handoff import App, MarkerCatcher, Message, Receive, Send
from core.live.hub import HUB
from core.live.listener import Listener
from core.live.messages import PageOptions, Subscription

HTTP_SCHEMES = {"ws": "http", "wss": "https"}


def with_sockets(site: App, others: App) -> App:
    """Returns an ASGI app that serves the sockets that `site` allows, and leaves all other requests to `others`."""

    async def application(scope: Any, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            await others(scope, receive, send)
            return

        subscription = await _ask_site(site, scope)
        if subscription is None:
            # Before a socket is accepted, this answers 403.
            await send({"type": "websocket.close"})
            return

        listener = Listener(subscription)
        listener.is_hidden = _is_hidden(scope["query_string"].decode())
        await _serve(listener, receive, send)

    return application


async def _ask_site(site: App, scope: Any) -> Subscription | None:
    """Puts the opening request to Django as a GET. Returns what its view has granted, or None if that is nothing."""
    if not _is_a_live_page(scope["path"]):
        return None
    catcher = MarkerCatcher(_discard)
    await site(scope | {"method": "GET", "scheme": HTTP_SCHEMES[scope["scheme"]]}, _empty_body, catcher)
    return catcher.subscription


def _is_a_live_page(path: str) -> bool:
    try:
        return resolve(path).url_name == "stream"
    except Resolver404:
        return False


async def _empty_body() -> Message:
    return {"type": "http.request"}


async def _discard(message: Message) -> None:
    """Takes the answer to a request that was refused. A browser would show none of it to the page."""


def _is_hidden(wishes: str) -> bool:
    # A page in view sends `hidden=`, and `parse_qsl` leaves out a field that is empty.
    return "hidden" in dict(parse_qsl(wishes))


async def _serve(listener: Listener, receive: Receive, send: Send) -> None:
    """Sends messages until the hub ends the stream or the page goes away."""
    await send({"type": "websocket.accept"})
    reader = asyncio.create_task(_read_wishes(listener, receive))
    presence.note_arrival(listener.subscription)
    expiry.watch()
    try:
        await HUB.stream(listener, Feed, partial(_send_text, send))
        # The reader is done only if the socket has been closed, or the page has sent nonsense.
        if not reader.done():
            await send({"type": "websocket.close"})
    finally:
        reader.cancel()
        presence.note_departure(listener.subscription)


async def _send_text(send: Send, message: bytes) -> None:
    await send({"type": "websocket.send", "text": message.decode()})


async def _read_wishes(listener: Listener, receive: Receive) -> None:
    """Follows the page's wishes until the socket closes or the page sends something else. It then ends the stream."""
    try:
        # The first message only says that the page is connecting.
        await receive()
        while True:
            wishes = (await receive()).get("text")
            if wishes is None:
                return
            _follow(listener, wishes)
    except ValidationError:
        return
    finally:
        listener.end()


def _follow(listener: Listener, wishes: str) -> None:
    """Takes note of what the page now shows, and of whether it is in view."""
    HUB.change_options(listener, PageOptions.from_query(dict(parse_qsl(wishes))))
    if listener.is_hidden != _is_hidden(wishes):
        listener.is_hidden = not listener.is_hidden
        presence.note_glance(listener.subscription)
    # The page waits for this, to learn whether its socket has survived a sleep.
    listener.ping()
