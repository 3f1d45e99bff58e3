"""Slow and silent clients, against the real server."""

import errno
import socket
import tempfile
from contextlib import ExitStack
from random import Random
from threading import Event

import httpx
import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.db import OperationalError

from alpha_site import receiving
from campaigns import images
from campaigns.models import Image
from tests.servers import Caller
from tests.waiting import eventually


@pytest.fixture
def gm(site, live_cast):
    with Caller(site, live_cast.gm.token) as caller:
        caller.timeout = 20
        yield caller


@pytest.fixture
def begin(site, live_cast):
    """Sends the start of a request, and returns its socket."""

    def send(line, length=0, body=b"", token=live_cast.gm.token):
        phone = sockets.enter_context(socket.socket())
        phone.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        phone.settimeout(20)
        phone.connect(("127.0.0.1", httpx.URL(site).port))
        head = f"{line} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\nContent-Length: {length}\r\n"
        phone.sendall(f"{head}Content-Type: multipart/form-data; boundary=x\r\n\r\n".encode() + body)
        return phone

    with ExitStack() as sockets:
        yield send


def rolls(gm, cast):
    return gm.send_json(f"{cast.campaign}rolls/", expression="2+3")["result"]["total"] == 5


def test_stalled_uploads_hold_up_neither_a_roll_nor_another_upload(live_cast, gm, begin):
    for _ in range(12):
        begin(f"POST /api/v1/{live_cast.campaign}imports/", 900_000, b"--x\r\n")
    assert rolls(gm, live_cast)
    assert gm.post(f"{live_cast.campaign}imports/", files={"file": b"name,PHY\nA,9"}).status_code == 201


def test_paused_downloads_hold_up_no_other(live_cast, gm, begin):
    image = Image.objects.create(campaign_id=live_cast.id, webp=Random(0).randbytes(8 * 2**20))
    live_cast.gm.post(f"{live_cast.campaign}pages/", title="x", body=f"![](image:{image.id})")
    for _ in range(5):
        assert begin(f"GET /api/v1/{live_cast.campaign}export/").recv(12) == b"HTTP/1.1 200"
    assert rolls(gm, live_cast)
    assert len(gm.get(f"{live_cast.campaign}export/").content) > 8 * 2**20


def test_slow_conversions_leave_the_tables_their_threads(live_cast, gm, begin, monkeypatch):
    begun, finish = [], Event()
    monkeypatch.setattr(images, "shrink", lambda *given: begun.append(1) or (finish.wait(30) and b"x"))
    form = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\na\r\n--x--\r\n'
    phones = [begin(f"POST /api/v1/{live_cast.campaign}images/", len(form), form) for _ in range(8)]
    try:
        eventually(lambda: begun)
        assert rolls(gm, live_cast)
        assert gm.get(f"{live_cast.campaign}search/?q=x").is_success
        assert len(begun) == 1
    finally:
        finish.set()
    assert [phone.recv(12) for phone in phones] == [b"HTTP/1.1 201"] * 8


def test_a_silent_sender_is_told_so(live_cast, begin, monkeypatch):
    monkeypatch.setattr(receiving, "PATIENCE_SECONDS", 0.05)
    assert begin(f"POST /api/v1/{live_cast.campaign}imports/", 900_000).recv(12) == b"HTTP/1.1 408"


def test_a_chunked_body_is_read_and_held_to_the_limit(live_cast, gm):
    path = f"{live_cast.campaign}rolls/"
    assert gm.post(path, content=iter([b'{"expression":', b'"2+3"}'])).json()["result"]["total"] == 5
    assert gm.post(path, content=iter([b" " * 2**19] * 3)).json()["code"] == "too_large"


def test_a_campaigns_file_is_refused_before_it_is_sent(live_cast, begin):
    line = "POST /api/v1/campaigns/import/"
    assert begin(line, 10**9, token="wrong").recv(12) == b"HTTP/1.1 401"
    assert begin(line, 10**10).recv(12) == b"HTTP/1.1 413"
    type(live_cast.mei.user).objects.filter(id=live_cast.mei.user.id).update(guest=True)
    assert begin(line, 10**9, token=live_cast.mei.token).recv(12) == b"HTTP/1.1 403"


def test_uploads_together_cannot_fill_the_disk(live_cast, gm, monkeypatch):
    monkeypatch.setattr(receiving, "MOST_HELD", 2**19)
    assert gm.post(f"{live_cast.campaign}images/", files={"file": b"x" * 2**20}).json()["code"] == "uploads_busy"
    eventually(lambda: gm.post(f"{live_cast.campaign}images/", files={"file": b"x" * 300_000}).status_code == 400)


def test_a_full_temporary_folder_is_a_503_in_words(live_cast, gm, monkeypatch):
    def full(*args, **kwargs):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "_mkstemp_inner", full)
    monkeypatch.setattr(tempfile, "_O_TMPFILE_WORKS", False)
    replies = [
        gm.post(f"{live_cast.campaign}images/", files={"file": b"x" * 2**20}),
        gm.get(f"{live_cast.campaign}export/"),
    ]
    assert [(reply.status_code, reply.json()["code"]) for reply in replies] == [(503, "disk_failed")] * 2


def test_a_database_that_is_away_is_a_503_in_words_on_pages_too(live_cast, site, monkeypatch):
    def away(self):
        raise OperationalError("connection refused")

    cookies = {"alpha_session": live_cast.gm.browser.session.session_key}
    monkeypatch.setattr(SessionStore, "load", away)
    for path in ("", "sign-in/", f"{live_cast.campaign}table/"):
        reply = httpx.get(f"{site}/{path}", cookies=cookies, headers={"Accept-Language": "zh-TW"}, trust_env=False)
        assert (reply.status_code, "資料庫" in reply.text) == (503, True)


def test_a_fault_of_ours_is_json_in_the_api(live_cast, gm, monkeypatch):
    monkeypatch.setattr(images, "shrink", lambda *given: 1 / 0)
    reply = gm.post(f"{live_cast.campaign}images/", files={"file": b"x"})
    assert (reply.status_code, reply.json()["code"]) == (500, "server_error")
