"""The hub and the relay at awkward moments, which a real socket meets only by chance."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from threading import Event, current_thread
from unittest.mock import MagicMock

import psycopg

from core.live import relay
from core.live.hub import Hub
from core.live.listener import PAGE_GONE, Listener
from core.live.messages import Frame, PageOptions, Signal, Subscription
from core.live.parts import Part

PAGE = Subscription(campaign="c", user="u", role="player", language="en", page="table_page", name="mei")


def test_a_page_cannot_put_off_its_eviction_by_changing_its_wishes():
    hub, listener, rounds, sent = Hub(), Listener(PAGE), [], []

    class RefusingFeed:
        def __init__(self, campaign_id):
            self.loop = asyncio.get_running_loop()

        def draw(self, subscriptions, change):
            rounds.append(change)
            if len(rounds) < 5:
                self.loop.call_soon_threadsafe(hub.change_options, listener, PageOptions(since=len(rounds)))
            return dict.fromkeys(subscriptions)

    async def send(message):
        sent.append(message)

    with ThreadPoolExecutor() as thread:
        thread.submit(asyncio.run, hub.stream(listener, RefusingFeed, send)).result()
    assert sent == [PAGE_GONE]
    assert len(rounds) <= 2


def showing(revision):
    return Frame(revision, {"clock": Part(b"%d" % revision)})


def test_a_command_is_drawn_on_its_own_thread_and_sent_before_it_is_answered():
    hub, listener, threads, sent, opened = Hub(), Listener(PAGE), [], [], Event()

    class CountingFeed:
        def __init__(self, campaign_id):
            pass

        def draw(self, subscriptions, change):
            threads.append(current_thread())
            return dict.fromkeys(subscriptions, showing(len(threads)))

    async def send(message):
        sent.append(message)
        opened.set()

    with ThreadPoolExecutor() as thread:
        thread.submit(asyncio.run, hub.stream(listener, CountingFeed, send))
        opened.wait()
        hub.publish_command("c", MagicMock())
        sent_by_then = list(sent)
        hub.in_room("c", lambda room: listener.end())
    assert threads[1] is current_thread()
    assert sent_by_then[1] == b'{"revision":2,"regions":{"clock":["2"]}}'


def test_a_frame_that_has_been_overtaken_is_never_sent():
    listener = Listener(PAGE)
    listener.offer(showing(8))
    listener.offer(showing(7))
    assert listener.news() == [b'{"revision":8,"regions":{"clock":["8"]}}']


def test_a_notification_that_cannot_be_read_does_not_stop_the_relay(monkeypatch):
    stopping, heard = Event(), []
    signal = Signal(name="typing", sender="u", readers=None)

    def notifies(timeout):
        stopping.set()
        return [MagicMock(payload=f"other c signal {details}") for details in ("{}", signal.model_dump_json())]

    connect = MagicMock()
    connect.return_value.__enter__.return_value.notifies = notifies
    monkeypatch.setattr(psycopg, "connect", connect)
    monkeypatch.setattr(relay, "SIGNAL_HANDLERS", [lambda campaign_id, each: heard.append(each)])
    relay.listen(stopping)
    assert heard == [signal]
