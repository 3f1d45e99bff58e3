"""Holds the open streams. One that is waiting costs no thread and no database connection."""

import asyncio
import json
import logging
from collections.abc import AsyncGenerator, Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain

from django.conf import settings

from campaigns.live.messages import Deliver, Frame, Subscription

HEARTBEAT_SECONDS = 10

Renderer = Callable[[str, Collection[Subscription], Deliver], None]

logger = logging.getLogger(__name__)


class Listener:
    """Keeps only the newest frame, so a slow reader gets the current state and never a growing queue."""

    def __init__(self, subscription: Subscription) -> None:
        self.subscription = subscription
        self.newest: Frame | None = None
        self.revision: int | None = None
        self.sent: dict[str, int] = {}
        """A hash of each region, since a thousand copies of a page would fill the memory."""
        self.farewell: str | None = None
        self.wake = asyncio.Event()

    def offer(self, frame: Frame) -> None:
        self.newest = frame
        self.wake.set()

    def end(self, farewell: str = "") -> None:
        self.farewell = farewell
        self.wake.set()

    def news(self) -> str:
        frame, self.newest = self.newest, None
        if frame is None or (frame.revision == self.revision and not self.subscription.page):
            return ""
        sent, self.revision = self.sent, frame.revision
        self.sent = {name: hash(html) for name, html in frame.regions.items()}
        data: dict[str, object] = {"revision": frame.revision}
        if self.subscription.page:
            data["regions"] = {k: html for k, html in frame.regions.items() if sent.get(k) != self.sent[k]}
            if not data["regions"]:
                return ""
        return f"id: {frame.revision}\ndata: {json.dumps(data, ensure_ascii=False)}\n\n"


class Hub:
    def __init__(self) -> None:
        self._listeners: dict[str, set[Listener]] = {}
        self._stale: dict[str, set[Listener]] = {}
        self._refreshing: dict[str, asyncio.Task[None]] = {}
        self._loop: asyncio.AbstractEventLoop | None = None
        self._pool = ThreadPoolExecutor(settings.THREADS, thread_name_prefix="live")
        self._render: Renderer | None = None

    def publish(self, campaign: str) -> None:
        """Called from any thread, after a commit."""
        if self._loop and campaign in self._listeners:
            with suppress(RuntimeError):  # the loop has closed
                self._loop.call_soon_threadsafe(lambda: self._mark(campaign, self._listeners.get(campaign, ())))

    def publish_all(self) -> None:
        for campaign in list(self._listeners):
            self.publish(campaign)

    def close(self) -> None:
        for listeners in self._listeners.values():
            for listener in listeners:
                listener.end()

    async def stream(self, subscription: Subscription, render: Renderer) -> AsyncGenerator[str]:
        self._loop, self._render = asyncio.get_running_loop(), render
        campaign, listener = subscription.campaign, Listener(subscription)
        self._listeners.setdefault(campaign, set()).add(listener)
        self._mark(campaign, [listener])
        try:
            while listener.farewell is None:
                # Heartbeats keep their own time, or one that came late would show that something secret happened.
                next_beat = self._loop.time() + HEARTBEAT_SECONDS
                while listener.farewell is None and await _woken(listener, next_beat):
                    if listener.farewell is None and (news := listener.news()):
                        yield news
                        del news
                yield listener.farewell or ("event: ping\ndata:\n\n" if subscription.page else ": ping\n\n")
        finally:
            self._listeners[campaign].discard(listener)
            if not self._listeners[campaign]:
                del self._listeners[campaign]

    def _mark(self, campaign: str, listeners: Collection[Listener]) -> None:
        self._stale.setdefault(campaign, set()).update(listeners)
        if campaign not in self._refreshing:
            self._refreshing[campaign] = asyncio.create_task(self._refresh(campaign))

    async def _refresh(self, campaign: str) -> None:
        """One render at a time for a campaign; the revisions that arrive meanwhile share the next."""
        try:
            while stale := self._stale.pop(campaign, None):
                await self._serve(campaign, stale)
        finally:
            del self._refreshing[campaign]

    async def _serve(self, campaign: str, listeners: set[Listener]) -> None:
        loop = asyncio.get_running_loop()
        assert self._render
        waiting: dict[Subscription, list[Listener]] = {}
        for listener in listeners:
            waiting.setdefault(listener.subscription, []).append(listener)

        def hand_over(subscription: Subscription, frame: Frame | None) -> None:
            for listener in waiting.pop(subscription):
                if frame:
                    listener.offer(frame)
                else:
                    listener.end("event: gone\ndata:\n\n")

        def deliver(subscription: Subscription, frame: Frame | None) -> None:
            loop.call_soon_threadsafe(hand_over, subscription, frame)

        try:
            await loop.run_in_executor(self._pool, self._render, campaign, list(waiting), deliver)
        except Exception:
            logger.exception("A live update failed; its pages will connect again.")
        for listener in chain(*waiting.values()):
            listener.end()


async def _woken(listener: Listener, deadline: float) -> bool:
    try:
        async with asyncio.timeout_at(deadline):
            await listener.wake.wait()
    except TimeoutError:
        return False
    listener.wake.clear()
    return True


HUB = Hub()
