"""Holds the open streams of this process. A stream that is waiting costs no thread and no database connection.

The streams of one campaign share a room. After a write, the room's feed draws a new frame for each of them. A command's
own thread does that if the feed is free, and otherwise a small pool does. Everything else happens on the event loop.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Event, Lock

from django.conf import settings

from core.live.listener import Listener
from core.live.messages import Change, Frames, FrameSource, PageOptions, Saved, Signal, Subscription
from core.web.threads import Threads

HEARTBEAT_SECONDS = 10
LONGEST_HANDOVER_SECONDS = 1

SendEvent = Callable[[bytes], Awaitable[None]]
NewFeed = Callable[[str], FrameSource]
"""Takes a campaign's id, and returns a feed for it."""

logger = logging.getLogger(__name__)


@dataclass(slots=True)
class Room:
    """The open streams of one campaign."""

    feed: FrameSource
    drawing: Lock = field(default_factory=Lock)
    """A thread holds this while the feed draws for it."""
    listeners: set[Listener] = field(default_factory=set)
    stale_listeners: set[Listener] = field(default_factory=set)
    """These are waiting for a new frame."""
    change: Change = None
    """This is why they are stale. The more the feed knows of it, the less it has to read and draw."""
    refresh_task: asyncio.Task[None] | None = None

    def draw(self, subscriptions: Collection[Subscription], change: Change) -> Frames:
        """Returns a frame for each subscription that could be drawn. It waits for any other thread that is drawing."""
        with self.drawing:
            try:
                return self.feed.draw(set(subscriptions), change)
            except Exception:
                logger.exception("A live update failed; its pages will connect again.")
                return {}


class Hub:
    """Passes changes and signals to open streams. Its methods are for the event loop, unless they say otherwise."""

    def __init__(self) -> None:
        self._rooms: dict[str, Room] = {}
        self._loop: asyncio.AbstractEventLoop | None = None
        self._threads = Threads(settings.LIVE_THREADS, "live")
        self._background_tasks: set[asyncio.Task[None]] = set()

    def publish(self, campaign_id: str, change: Change = None) -> None:
        """Brings a campaign's streams up to date. Any thread may call this, once its change has been committed."""
        self.in_room(campaign_id, lambda room: self._mark_stale(room, room.listeners, change))

    def publish_command(self, campaign_id: str, saved: Saved) -> None:
        """Draws and sends the frames of a command that the calling thread has just committed.

        That thread has the states in the processor's cache, so it is quicker than the pool. The command's answer is
        built afterwards, since it is the frames that everyone is waiting for.
        """
        room = self._rooms.get(campaign_id)
        if room is None or self._loop is None:
            return
        # The event loop may add a listener meanwhile. That one gets its first frame from the pool, after this commit.
        subscriptions = {listener: listener.subscription for listener in list(room.listeners)}
        if room.drawing.locked() or not subscriptions:
            self.publish(campaign_id, saved)
            return

        frames = room.draw(subscriptions.values(), saved)
        sent = Event()
        # The loop raises this error if it has closed, and then there is nobody left to tell.
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(_send_round, subscriptions, frames, sent)
            sent.wait(LONGEST_HANDOVER_SECONDS)

    def publish_all(self) -> None:
        """Brings every stream up to date. Any thread may call this."""
        for campaign_id in self.campaign_ids():
            self.publish(campaign_id)

    def signal(self, campaign_id: str, signal: Signal) -> None:
        """Sends a signal to those of a campaign's streams that may hear it. Any thread may call this."""

        def pass_to_listeners(room: Room) -> None:
            for listener in room.listeners:
                listener.signal(signal)

        self.in_room(campaign_id, pass_to_listeners)

    def in_room(self, campaign_id: str, act: Callable[[Room], None]) -> None:
        """Has the event loop call a function with a campaign's room, if it has one. Any thread may call this."""
        room = self._rooms.get(campaign_id)
        if room is None or self._loop is None:
            return
        # The loop raises this error if it has closed, and then there is nobody left to tell.
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(act, room)

    def in_background(self, work: Callable[..., None], *arguments: object) -> None:
        """Calls a function on one of the hub's threads, where it may use the database."""
        task = asyncio.create_task(self._threads.run(work, *arguments))
        # The event loop alone would not keep the task from the garbage collector.
        self._background_tasks.add(task)
        task.add_done_callback(self._background_tasks.discard)

    def campaign_ids(self) -> list[str]:
        """Returns the campaigns that have a stream open in this process. Any thread may call this."""
        return list(self._rooms)

    def subscriptions(self, campaign_id: str) -> list[Subscription]:
        """Returns the subscriptions of a campaign's streams here, but for hidden pages. Any thread may call this."""
        room = self._rooms.get(campaign_id)
        if room is None:
            return []
        return [listener.subscription for listener in list(room.listeners) if not listener.is_hidden]

    def session_keys(self) -> dict[str, set[str]]:
        """Returns the keys of the sessions that have a socket open here, by campaign."""
        keys_by_campaign = {}
        for campaign_id, room in self._rooms.items():
            sessions = [listener.subscription.session for listener in room.listeners]
            keys_by_campaign[campaign_id] = {key for key in sessions if key}
        return keys_by_campaign

    def change_options(self, listener: Listener, options: PageOptions) -> None:
        """Has an open page drawn again, if its reader has chosen to look at something else."""
        if listener.ended or options == listener.subscription.options:
            return
        listener.subscription = listener.subscription.but(options=options)
        self._mark_stale(self._rooms[listener.subscription.campaign], {listener}, change=None)

    def close(self) -> None:
        """Ends every stream, so that the server can stop."""
        for room in self._rooms.values():
            for listener in room.listeners:
                listener.end()

    async def stream(self, listener: Listener, new_feed: NewFeed, send: SendEvent) -> None:
        """Sends a listener its first frame, and then all that happens, until it is ended."""
        loop = asyncio.get_running_loop()
        self._loop = loop
        room = self._join(listener, new_feed)
        heartbeat = loop.call_later(HEARTBEAT_SECONDS, listener.ping)
        try:
            while not listener.ended:
                await listener.wait()
                # Only a ping restarts the timer. If a change did, a late ping would betray a secret change.
                if listener.owes_ping:
                    heartbeat.cancel()
                    heartbeat = loop.call_later(HEARTBEAT_SECONDS, listener.ping)
                await self._send_news(listener, send)
                await self._send_entries(room, listener, send)
            if listener.last_message:
                await send(listener.last_message)
        finally:
            heartbeat.cancel()
            self._leave(room, listener)

    def _join(self, listener: Listener, new_feed: NewFeed) -> Room:
        """Adds a listener to its campaign's room, which is opened if need be, and asks for its first frame."""
        campaign_id = listener.subscription.campaign
        if campaign_id not in self._rooms:
            self._rooms[campaign_id] = Room(new_feed(campaign_id))
        room = self._rooms[campaign_id]
        room.listeners.add(listener)
        self._mark_stale(room, {listener}, change=None)
        return room

    def _leave(self, room: Room, listener: Listener) -> None:
        room.listeners.discard(listener)
        if not room.listeners:
            del self._rooms[listener.subscription.campaign]

    async def _send_news(self, listener: Listener, send: SendEvent) -> None:
        # As a variable of `stream`, the bytes of a whole page would stay in memory while the stream waits.
        for message in listener.news():
            if not listener.ended:
                await send(message)

    async def _send_entries(self, room: Room, listener: Listener, send: SendEvent) -> None:
        """Sends the entries of the log that an API stream has asked for and does not have yet, a page at a time."""
        while not listener.ended and listener.owes_entries:
            newest_revision = listener.take_newest_revision()
            listener.entries_sent_to, event = await self._threads.run(
                room.feed.entries, listener.subscription, listener.entries_sent_to, newest_revision
            )
            await send(event)

    def _mark_stale(self, room: Room, listeners: set[Listener], change: Change) -> None:
        """Notes that some listeners need a new frame, and starts drawing unless that is under way."""
        if room.stale_listeners:
            # They are waiting for some other reason, such as a new password, and this change knows nothing of that.
            room.change = None
        else:
            room.change = change
        room.stale_listeners |= listeners
        if room.refresh_task is None:
            room.refresh_task = asyncio.create_task(self._refresh(room))

    async def _refresh(self, room: Room) -> None:
        """Draws frames until no listener is stale.

        A campaign is drawn on one thread at a time. The revisions that arrive meanwhile all share the next round.
        """
        try:
            while room.stale_listeners:
                await self._draw_round(room)
        finally:
            room.refresh_task = None

    async def _draw_round(self, room: Room) -> None:
        """Has the feed draw a frame for each listener that is stale now."""
        subscriptions = {listener: listener.subscription for listener in room.stale_listeners}
        change = room.change
        room.stale_listeners = set()
        room.change = None

        frames = await self._threads.run(room.draw, subscriptions.values(), change)
        for listener, subscription in subscriptions.items():
            _hand_over(listener, subscription, frames)


def _send_round(subscriptions: dict[Listener, Subscription], frames: Frames, sent: Event) -> None:
    """Gives listeners their frames, and sets an event once their streams have had a turn to send those."""
    for listener, subscription in subscriptions.items():
        _hand_over(listener, subscription, frames)
    asyncio.get_running_loop().call_soon(sent.set)


def _hand_over(listener: Listener, drawn_for: Subscription, frames: Frames) -> None:
    """Gives a listener its frame, or ends its stream if there is none.

    A page that has changed its options since the drawing began waits for the next frame. Its end does not wait.
    """
    if drawn_for not in frames:
        # It could not be drawn. Ending the stream makes the page connect again.
        listener.end()
        return
    frame = frames[drawn_for]
    if frame is None:
        listener.evict()
    elif listener.subscription is drawn_for:
        listener.offer(frame)


HUB = Hub()
