"""Holds the open streams. One that is waiting costs no thread and no database connection."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain

from django.conf import settings

from core.live.listener import Listener
from core.live.messages import Draws, Frame, Saved, Signal, Subscription

HEARTBEAT_SECONDS = 10

logger = logging.getLogger(__name__)


@dataclass
class Room:
    """The streams of one campaign."""

    feed: Draws
    listeners: set[Listener] = field(default_factory=set)
    stale: set[Listener] = field(default_factory=set)
    saved: Saved | None = None
    """What the stale ones can be drawn from. Without it, the campaign is read."""
    refreshing: asyncio.Task[None] | None = None


class Hub:
    def __init__(self) -> None:
        self._rooms: dict[str, Room] = {}
        self._loop: asyncio.AbstractEventLoop | None = None
        self._pool = ThreadPoolExecutor(settings.LIVE_THREADS, thread_name_prefix="live")

    def publish(self, campaign: str, saved: Saved | None = None) -> None:
        """Called from any thread, after a commit."""
        self.in_room(campaign, lambda room: self._mark(room, room.listeners, saved))

    def publish_all(self) -> None:
        for campaign in list(self._rooms):
            self.publish(campaign)

    def signal(self, campaign: str, signal: Signal) -> None:
        """Called from any thread."""

        def pass_on(room: Room) -> None:
            for listener in room.listeners:
                listener.signal(signal)

        self.in_room(campaign, pass_on)

    def subscriptions(self, campaign: str) -> list[Subscription]:
        room = self._rooms.get(campaign)
        return [listener.subscription for listener in room.listeners] if room else []

    def in_background(self, work: Callable[..., None], *given: object) -> None:
        self._pool.submit(work, *given)

    def close(self) -> None:
        for room in self._rooms.values():
            for listener in room.listeners:
                listener.end()

    async def stream(self, subscription: Subscription, new_feed: Callable[[str], Draws]) -> AsyncGenerator[bytes]:
        self._loop = asyncio.get_running_loop()
        campaign, listener = subscription.campaign, Listener(subscription)
        room = self._rooms.setdefault(campaign, Room(new_feed(campaign)))
        room.listeners.add(listener)
        self._mark(room, {listener}, None)
        beat = self._loop.call_later(HEARTBEAT_SECONDS, listener.ping)
        try:
            while listener.farewell is None:
                await listener.wake.wait()
                listener.wake.clear()
                # Heartbeats keep their own time, or one that came late would show that something secret happened.
                if listener.owes_ping:
                    beat = self._loop.call_later(HEARTBEAT_SECONDS, listener.ping)
                if listener.farewell is None and (news := listener.news()):
                    yield news
                    del news
                while listener.farewell is None and (newest := listener.owed()) is not None:
                    asked = subscription, listener.told, newest
                    listener.told, event = await self._loop.run_in_executor(self._pool, room.feed.entries, *asked)
                    yield event
            if listener.farewell:
                yield listener.farewell
        finally:
            beat.cancel()
            room.listeners.discard(listener)
            if not room.listeners:
                del self._rooms[campaign]

    def in_room(self, campaign: str, act: Callable[[Room], None]) -> None:
        if self._loop and (room := self._rooms.get(campaign)):
            with suppress(RuntimeError):  # the loop has closed
                self._loop.call_soon_threadsafe(act, room)

    def _mark(self, room: Room, listeners: set[Listener], saved: Saved | None) -> None:
        # What was saved knows nothing of any other reason to look again, such as a new password.
        room.saved = None if room.stale else saved
        room.stale |= listeners
        if room.refreshing is None:
            room.refreshing = asyncio.create_task(self._refresh(room))

    async def _refresh(self, room: Room) -> None:
        """One drawing at a time for a campaign; the revisions that arrive meanwhile share the next."""
        try:
            while room.stale:
                stale, saved = room.stale, room.saved
                room.stale, room.saved = set(), None
                await self._serve(room, stale, saved)
        finally:
            room.refreshing = None

    async def _serve(self, room: Room, listeners: set[Listener], saved: Saved | None) -> None:
        loop = asyncio.get_running_loop()
        waiting: dict[Subscription, list[Listener]] = {}
        for listener in listeners:
            waiting.setdefault(listener.subscription, []).append(listener)

        def hand_over(frames: dict[Subscription, Frame | None]) -> None:
            for subscription, frame in frames.items():
                for listener in waiting.pop(subscription):
                    if frame:
                        listener.offer(frame)
                    else:
                        listener.end(b"event: gone\ndata:\n\n")

        def deliver(frames: dict[Subscription, Frame | None]) -> None:
            loop.call_soon_threadsafe(hand_over, frames)

        try:
            await loop.run_in_executor(self._pool, room.feed.draw, list(waiting), saved, deliver)
        except Exception:
            logger.exception("A live update failed; its pages will connect again.")
        for listener in chain(*waiting.values()):
            listener.end()


HUB = Hub()
