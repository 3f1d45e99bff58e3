import json
import threading
from contextlib import ExitStack, contextmanager
from itertools import chain

import httpx
import pytest
from django.urls import reverse

from accounts.models import User
from core.live import relay
from core.live.listener import Listener
from core.live.messages import Frame, Signal, Subscription
from core.live.pages import PAGES
from core.live.parts import text_part
from tests.cast import Person, at
from tests.sockets import page_socket


def events(reply):
    event = {}
    for line in reply.iter_lines():
        if line:
            name, _, value = line.partition(":")
            event[name] = value.strip()
        else:
            yield event
            event = {}


@pytest.fixture
def follow(site, live_cast):
    """Opens a page's socket, or else the API's stream."""

    @contextmanager
    def stream(person, page=None, role="player", presence=False, pings=False):
        def is_wanted(message):
            if "ping" in message:
                return pings
            return presence or message.get("signal", {}).get("name") != "here"

        if page:
            path = f"{live_cast.campaign}live/{page}/?as={role}"
            with page_socket(site, path, person.browser.session.session_key) as socket:
                yield filter(is_wanted, socket)
        else:
            headers = {"Authorization": f"Bearer {person.token}"}
            with client.stream("GET", f"{site}/api/v1/{live_cast.campaign}events/", headers=headers) as reply:
                assert reply.headers["Content-Type"].startswith("text/event-stream")
                yield events(reply)

    with httpx.Client(trust_env=False, timeout=15) as client:
        yield stream


def regions(message):
    """The lines that are new in each region."""
    found = {}
    for name, patch in message["regions"].items():
        lines = patch if isinstance(patch, list) else chain(*patch.get("put", {}).values())
        found[name] = "\n".join(line for line in lines if isinstance(line, str))
    return found


def test_the_api_stream_gives_the_revision_at_once_and_after_each_change(live_cast, follow):
    with follow(live_cast.mei) as stream:
        assert int(next(stream)["id"]) == live_cast.revision
        live_cast.hero()
        assert int(next(stream)["id"]) == live_cast.revision


def test_a_page_is_sent_only_the_regions_that_changed_and_nothing_for_a_secret(live_cast, follow):
    hero, foe = live_cast.hero(live_cast.mei), live_cast.foe()
    live_cast.start(hero, foe, hidden=[foe])
    with follow(live_cast.mei, "table_page") as stream, follow(live_cast.gm, "table_page", "gm") as gm_stream:
        first, page = regions(next(stream)), live_cast.mei.page(f"{live_cast.campaign}table/")
        assert all(line in page for html in first.values() for line in html.splitlines())
        next(gm_stream)
        live_cast.gm.do(at(foe), "damage", amount=1)
        assert "order" in regions(next(gm_stream))
        live_cast.gm.do(live_cast.campaign, "say", text="hello")
        assert regions(next(stream)).keys() == {"log", "news"}


def test_a_removed_members_stream_ends(live_cast, follow):
    with follow(live_cast.mei, "table_page") as stream:
        next(stream)
        live_cast.gm.call("delete", f"{live_cast.campaign}members/{live_cast.mei.user.id}/")
        assert list(stream) == [{"gone": True}]


def test_a_revoked_tokens_stream_ends_before_the_next_revision(live_cast, follow):
    with follow(live_cast.mei) as stream:
        next(stream)
        live_cast.mei.user.tokens.all().delete()
        live_cast.hero()
        assert [event.get("event") for event in stream] == ["gone"]


def test_a_page_that_cannot_be_drawn_ends_only_its_own_stream(live_cast, follow, monkeypatch):
    with follow(live_cast.mei, "frame_page") as broken, follow(live_cast.gm, "table_page", "gm") as sound:
        next(broken), next(sound)
        monkeypatch.setitem(PAGES, "frame_page", lambda *args: 1 / 0)
        live_cast.gm.do(live_cast.campaign, "say", text="hello")
        assert "hello" in regions(next(sound))["log"]
        assert list(broken) == []


@pytest.mark.parametrize("page", [None, "frame_page"])
def test_open_streams_hold_no_threads(live_cast, follow, page):
    before = threading.active_count()
    with ExitStack() as open_streams:
        for _ in range(40):
            next(open_streams.enter_context(follow(live_cast.mei, page)))
        assert threading.active_count() <= before + 8


def test_a_slow_reader_gets_the_newest_state_and_no_queue():
    listener = Listener(Subscription(campaign="c", user="u", role="gm", language="en", page="p"))
    for revision in range(1, 100):
        listener.offer(Frame(revision, {"title": text_part(str(revision))}))
        listener.signal(Signal(name="at", sender="u", values={"x": revision}, readers=None))
    assert listener.news() == [
        b'{"revision":99,"regions":{"title":["99"]}}',
        b'{"signal":{"name":"at","sender":"u","values":{"x":99}}}',
    ]
    assert listener.news() == []


def test_a_signal_reaches_only_its_readers_and_never_the_shared_screen_with_a_secret(live_cast, follow):
    cast, revision = live_cast, live_cast.revision
    with (
        follow(cast.mei, "table_page") as mei,
        follow(cast.jun, "table_page") as jun,
        follow(cast.gm, "screen_page", "gm") as screen,
    ):
        next(mei), next(jun), next(screen)
        relay.pass_on(cast.id, Signal(name="secret", sender="x", readers=(cast.mei.user.id,)))
        relay.pass_on(cast.id, Signal(name="open", sender="x", readers=None))
        assert [next(page)["signal"]["name"] for page in (mei, jun, screen)] == ["secret", "open", "open"]
    assert cast.revision == revision


def test_typing_is_signalled_by_the_members_own_name_and_never_for_a_whisper(live_cast, follow):
    cast = live_cast
    with follow(cast.mei, "table_page") as mei:
        next(mei)
        for audience in ("secret", cast.mei.user.id, cast.jun.user.id, "aside"):
            cast.gm.submit(f"{cast.campaign}typing/", {"audience": audience, "speaker": "alias:Lurker"})
        assert next(mei)["signal"]["values"] == {"name": "gm", "channel": "aside", "typing": True}


def test_who_is_here_follows_arrivals_and_departures_and_leaves_out_the_shared_screen(live_cast, follow):
    def wait_for(*names):
        signals = (message["signal"] for message in mei if "signal" in message)
        assert any(sorted(signal["values"]["people"].values()) == list(names) for signal in signals)

    with follow(live_cast.mei, "table_page", presence=True) as mei, follow(live_cast.gm, "screen_page", "gm"):
        with follow(live_cast.jun, "frame_page"):
            wait_for("jun", "mei")
        wait_for("mei")


def sign_out(person):
    person.browser.post("/sign-out/")


def change_the_password_elsewhere(person):
    Person(person.user.username).browser.post(
        "/account/password/", {"username": "mei", "new_password": "a long phrase"}
    )


def replace_the_link_elsewhere(person):
    User.objects.filter(id=person.user.id).update(guest=True)
    Person(person.user.username).browser.post("/account/link/")


@pytest.mark.parametrize("end", [sign_out, change_the_password_elsewhere, replace_the_link_elsewhere])
def test_a_pages_stream_ends_with_its_session_without_waiting_for_a_change(live_cast, follow, end):
    with follow(live_cast.mei, "table_page") as stream, follow(live_cast.jun, "table_page") as other:
        next(stream), next(other)
        end(live_cast.mei)
        assert list(stream) == [{"gone": True}]
        live_cast.gm.do(live_cast.campaign, "say", text="hello")
        assert "hello" in regions(next(other))["log"]


def test_a_quiet_stream_goes_on_sending_heartbeats(live_cast, follow, monkeypatch):
    monkeypatch.setattr("core.live.hub.HEARTBEAT_SECONDS", 0.3)
    with follow(live_cast.mei, "frame_page", pings=True) as stream, follow(live_cast.mei) as api:
        assert [next(stream) for _ in range(4)].count({"ping": True}) == 3
        assert [next(api) for _ in range(4)].count({"": "ping"}) == 3


def test_events_carry_the_readers_entries_and_resume(live_cast, site):
    cast, seen = live_cast, live_cast.revision
    cast.gm.do(cast.campaign, "say", text="to Jun", to=[cast.jun.user.id])
    cast.gm.do(cast.campaign, "say", text="missed")
    headers = {"Authorization": f"Bearer {cast.mei.token}", "Last-Event-ID": str(seen)}
    address = f"{site}/api/v1/{cast.campaign}events/?entries=1"
    with httpx.stream("GET", address, headers=headers, trust_env=False, timeout=15) as reply:
        given = (json.loads(event["data"])["entries"] for event in events(reply) if "data" in event)
        entries = chain.from_iterable(given)
        assert next(entries) == cast.log(cast.mei)[-1]
        cast.jun.do(cast.campaign, "say", text="live")
        assert next(entries) == cast.log(cast.mei)[-1]


def test_an_open_page_follows_a_change_of_name(live_cast, follow):
    with follow(live_cast.gm, "table_page", "gm") as stream:
        next(stream)
        live_cast.mei.browser.post(reverse("change_name"), {"name": "新名字"})
        assert "新名字" in "".join(regions(next(stream)).values())
