"""What is particular to a page's socket: who may open it, what it may send, and what it tells of its reader."""

from contextlib import suppress
from itertools import islice, takewhile
from select import select

import httpx
import pytest
from websocket import WebSocketBadStatusException

from core.live import looking
from tests.cast import Person, at
from tests.improvised import patched
from tests.sockets import page_socket
from tests.waiting import eventually

PUBLIC = "https://table.example.org"


@pytest.fixture
def open_socket(site, live_cast):
    def open_for(person, page="table_page/?as=player", **options):
        return page_socket(site, f"{live_cast.campaign}live/{page}", person.browser.session.session_key, **options)

    return open_for


def frames(socket):
    return (message for message in socket if "regions" in message)


def opens(socket):
    try:
        with socket as messages:
            return bool(next(frames(messages)))
    except WebSocketBadStatusException as refusal:
        return {403: False}[refusal.status_code]


def test_only_the_sites_own_pages_open_a_socket(live_cast, open_socket, site, settings):
    settings.PUBLIC_URL = PUBLIC
    tunnel = {"host": "calm-fox.example.net", "header": ["X-Forwarded-Proto: https"]}
    own = [
        {},
        {"host": "localhost:8000", "origin": "http://localhost:8000"},
        {"host": "192.168.1.5:8000", "origin": "http://192.168.1.5:8000"},
        {"origin": "https://calm-fox.example.net", **tunnel},
        {"origin": PUBLIC},
    ]
    foreign = [
        {"suppress_origin": True},
        {"origin": "null"},
        {"header": ["Origin: "], "suppress_origin": True},
        {"origin": "http://127.0.0.1:1"},
        {"origin": f"{site}.example.net"},
        {"origin": "http://calm-fox.example.net", **tunnel},
        {"origin": "https://other-fox.example.net", **tunnel},
    ]
    assert [options for options in own + foreign if opens(open_socket(live_cast.mei, **options))] == own


def test_a_socket_opens_only_a_members_own_live_page(live_cast, open_socket, site):
    cast, session = live_cast, live_cast.mei.browser.session.session_key
    page = f"{cast.campaign}live/table_page/?as=player"
    assert not opens(open_socket(Person("stranger")))
    assert not opens(open_socket(cast.mei, "table_page/?as=gm"))
    assert not opens(open_socket(cast.mei, "table_page/?as=player&since=never"))
    assert not opens(page_socket(site, page, "expired"))
    assert not opens(page_socket(site, "nowhere/", session))
    token = [f"Authorization: Bearer {cast.mei.token}"]
    assert not opens(page_socket(site, f"api/v1/{cast.campaign}events/", session, header=token))
    # A proxy that does not pass sockets turns the opening request into an ordinary one.
    headers = {"Cookie": f"alpha_session={session}", "Origin": site}
    assert httpx.get(f"{site}/{page}", headers=headers, trust_env=False).status_code == 404


def test_a_live_page_names_its_socket_in_its_policy_for_safari(cast):
    reply = cast.mei.browser.get(f"/{cast.campaign}table/", secure=True)
    assert "connect-src 'self' wss://testserver" in reply.headers["Content-Security-Policy"].split("; ")


def test_a_socket_ends_when_its_readers_role_changes(live_cast, open_socket):
    with open_socket(live_cast.mei) as socket:
        next(frames(socket))
        live_cast.gm.patch(f"{live_cast.campaign}members/{live_cast.mei.user.id}/", role="spectator")
        assert list(socket)[-1] == {"gone": True}


def test_after_a_run_of_wishes_a_page_equals_one_that_began_with_the_last(live_cast, open_socket):
    cast, last = live_cast, "channels=game+aside"
    cast.gm.do(at(cast.hero(cast.mei)), "damage", amount=1)
    with open_socket(cast.mei) as socket:
        for wishes in ("channels=aside", "view=route", "channels=game&older=game&since=0", last):
            socket.wish(wishes)
        fresh = cast.mei.browser.get(f"/{cast.campaign}live/table_page/?as=player&poll&hidden=1&{last}").json()
        shown = {}
        for message in islice(socket, 12):
            shown = patched(shown, message.get("regions", {}))
            if shown == patched({}, fresh["regions"]):
                break
        assert shown == patched({}, fresh["regions"])


@pytest.mark.parametrize(
    "send",
    [
        lambda connection: connection.send("since=never"),
        lambda connection: connection.send_binary(b"view=stage"),
        lambda connection: connection.send("&" * 2000),
        lambda connection: [connection.send("&" * 500) for _ in range(100)],
        lambda connection: [connection.ping("x" * 100) for _ in range(500)],
    ],
    ids=["nonsense", "binary", "long", "many wishes", "many pings"],
)
def test_a_page_that_sends_what_it_should_not_is_dropped_quietly(live_cast, open_socket, send, caplog):
    with open_socket(live_cast.mei) as socket:
        next(frames(socket))
        with suppress(ConnectionError):
            send(socket.connection)
        eventually(lambda: not looking.users(live_cast.id), seconds=15)
    assert opens(open_socket(live_cast.mei))
    assert [record for record in caplog.records if record.name.startswith("uvicorn")] == []


def test_someone_is_looking_while_any_page_of_theirs_is_in_view(live_cast, open_socket):
    cast, mei = live_cast, live_cast.mei.user.id

    def here():
        return (list(each["signal"]["values"]["people"]) for each in islice(jun, 12) if "signal" in each)

    with (
        open_socket(cast.jun, "table_page/?as=player&hidden=1") as jun,
        open_socket(cast.gm, "screen_page/?as=gm") as screen,
        open_socket(cast.mei, "frame_page/?as=player&hidden=1") as other_tab,
        open_socket(cast.mei) as tab,
    ):
        for socket in (jun, screen, other_tab, tab):
            next(frames(socket))
        assert looking.users(cast.id) == {mei}
        assert [mei] in here()
        tab.wish("hidden=1")
        assert [] in here()
        assert looking.users(cast.id) == set()
        cast.gm.do(cast.campaign, "say", text="still followed")
        assert "still followed" in str(next(frames(tab)))
        other_tab.wish("hidden=")
        eventually(lambda: looking.users(cast.id) == {mei})
    eventually(lambda: not looking.users(cast.id))


def test_a_page_that_polls_in_view_is_looking_until_its_report_runs_out(cast, monkeypatch):
    poll = f"{cast.campaign}live/frame_page/?as=player&poll"
    cast.mei.page(poll)
    cast.jun.page(f"{poll}&hidden=1")
    assert looking.users(cast.id) == {cast.mei.user.id}
    monkeypatch.setattr(looking, "monotonic", lambda: float("inf"))
    assert looking.users(cast.id) == set()


def test_a_secret_change_sends_nothing_and_does_not_put_off_the_heartbeat(live_cast, open_socket, monkeypatch):
    monkeypatch.setattr("core.live.hub.HEARTBEAT_SECONDS", 1)
    cast, heard = live_cast, []
    hero, foe = cast.hero(cast.mei), cast.foe()
    cast.start(hero, foe, hidden=[foe])
    with open_socket(cast.mei) as socket:
        next(frames(socket))

        def change_a_secret_and_listen():
            cast.gm.patch(at(foe), background=str(cast.revision))
            while select([socket.connection.sock], [], [], 0)[0]:
                heard.append(next(socket))
            return heard.count({"ping": True}) >= 2

        eventually(change_a_secret_and_listen)
    assert list(frames(heard)) == []


def test_read_marks_go_to_their_readers_other_pages_and_not_even_to_the_gm(live_cast, open_socket):
    cast = live_cast
    cast.gm.do(cast.campaign, "say", text="news")

    def signals_before_typing(socket):
        signals = (each["signal"] for each in socket if "signal" in each)
        earlier = takewhile(lambda signal: signal["name"] != "typing", signals)
        return [signal["values"]["main"] for signal in earlier if signal["name"] == "read"]

    with open_socket(cast.mei) as mei, open_socket(cast.gm, "table_page/?as=gm") as gm:
        next(frames(mei)), next(frames(gm))
        cast.mei.post(f"{cast.campaign}read/", revision=cast.revision)
        cast.jun.browser.post(f"/{cast.campaign}typing/", {"audience": "main"})
        assert signals_before_typing(mei) == [cast.revision]
        assert signals_before_typing(gm) == []
