"""`serve --share`, with stand-ins for the tunnel programs. The PATH holds nothing else, so no real one can be run."""

import fcntl
import json
import os
import shlex
import signal
import sys
from pathlib import Path

import httpx
import pytest

from alpha_site.sharing import programs, tunnel
from tests.hosting.conftest import Game
from tests.servers import PLAIN_HTTP
from tests.waiting import eventually

FIRST = "words-1.quick.example"
SECOND = "words-2.quick.example"
FIXED = "laptop.tail1234.ts.example"
MAKE_OWNER = "from accounts.models import User; User.objects.create_user('gm', owner=True)"


class StandIns:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()

    def install(self, *names):
        script = Path(__file__).with_name("tunnel_program.py")
        for name in names:
            command = shlex.join([sys.executable, "-I", "-u", str(script), str(self.folder), name])
            (self.folder / name).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
            (self.folder / name).chmod(0o755)

    def switch(self, name, on=True):
        if on:
            (self.folder / name).touch()
        else:
            (self.folder / name).unlink()

    def run(self, number):
        file = self.folder / f"run-{number}"
        eventually(file.exists)
        return json.loads(file.read_text())

    def has_ended(self, number):
        with (self.folder / f"run-{number}").open() as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
        return True


@pytest.fixture
def stand_ins(tmp_path):
    return StandIns(tmp_path / "programs")


@pytest.fixture
def owned(install, stand_ins):
    def new_installation(database="sqlite", **env):
        server = install(database, PATH=str(stand_ins.folder), **env)
        assert server.run("shell", "-c", MAKE_OWNER).returncode == 0
        return server

    return new_installation


def wait_for(server, text):
    eventually(lambda: text in server.log, 60)


def through(host, visitor="203.0.113.1", scheme="https"):
    """Returns the headers that both tunnels send."""
    return {"Host": host, "X-Forwarded-Proto": scheme, "X-Forwarded-For": visitor}


def get(server, path, headers=None):
    return httpx.get(server.url + path, headers=headers, timeout=60, **PLAIN_HTTP)


def invitation(game):
    return game.gm.send_json(f"{game.campaign}invites/")


def test_it_refuses_with_the_reason_and_starts_nothing(install, stand_ins):
    server = install(PATH=str(stand_ins.folder))

    def refusal(*flags):
        outcome = server.run("serve", "--port", server.port, "--share", *flags)
        assert outcome.returncode == 1
        return outcome.stderr

    stand_ins.install("cloudflared")
    assert "no owner yet" in refusal()
    server.run("shell", "-c", MAKE_OWNER)
    assert "tailscale.com/download" in refusal("tailscale")
    assert "Leave out --host" in refusal("--host", "::1")
    stand_ins.switch("cloudflared", on=False)
    advice = refusal()
    assert "tailscale.com/download" in advice
    assert "cloudflared/releases" in advice
    server.env["ALPHA_PUBLIC_URL"] = "https://table.example.org"
    assert "Unset it" in refusal()
    assert not list(stand_ins.folder.iterdir())


def test_the_tunnels_visitors_are_held_to_https_and_this_computer_is_not(owned, stand_ins):
    stand_ins.install("cloudflared")
    stand_ins.switch("offline")
    server = owned(ALPHA_TRUSTED_PROXIES="*", TUNNEL_NAME="another").start("--share")
    wait_for(server, "/join/[removed]")
    stand_ins.switch("offline", on=False)
    wait_for(server, f"On the internet: https://{FIRST}/")
    wait_for(server, "█")
    assert stand_ins.run(1)["port"] == server.port
    assert not {"TUNNEL_NAME", "DATABASE_URL", "ALPHA_DATA_DIR"} & set(stand_ins.run(1)["environment"])

    made = invitation(Game.on(server))
    path = f"/join/{made['code']}/"
    assert (made["url"], made["reach"]) == (f"https://{FIRST}{path}?openExternalBrowser=1", "internet_for_now")

    ways_in = [(through(FIRST), f"https://{FIRST}"), ({}, server.url), ({"Host": "laptop:80"}, "http://laptop:80")]
    for headers, origin in ways_in:
        token = get(server, path, headers).cookies["alpha_csrf"]
        form = {"name": "小華", "csrfmiddlewaretoken": token}
        sent = headers | {"Cookie": f"alpha_csrf={token}", "Origin": "https://another.quick.example"}
        assert httpx.post(server.url + path, data=form, headers=sent, **PLAIN_HTTP).status_code == 403
        joined = httpx.post(server.url + path, data=form, headers=sent | {"Origin": origin}, **PLAIN_HTTP)
        assert joined.status_code == 302
        is_secure = {"Secure" in cookie for cookie in joined.headers.get_list("Set-Cookie")}
        assert is_secure == {origin.startswith("https")}

    assert get(server, path, through(FIRST)).headers["Cache-Control"] == "private"
    assert get(server, f"{path}?a=1", through(FIRST, scheme="http")).headers["Location"] == f"https://{FIRST}{path}?a=1"
    assert get(server, path, through("localhost")).status_code == 400

    # The tunnel adds the last address. One home has all the addresses that differ only in their second half.
    guesses = [get(server, "/join/wrong/", through(FIRST, f"10.0.0.{n}, 2001:db8::{n}")) for n in range(42)]
    assert {reply.status_code for reply in guesses} == {404, 429}
    assert get(server, "/join/wrong/", through(FIRST, "2001:db8:1::1")).status_code == 404
    assert get(server, "/join/wrong/").status_code == 404

    server.process.terminate()
    eventually(lambda: stand_ins.has_ended(1))


def test_workers_take_a_new_address_and_a_killed_server_leaves_no_tunnel(owned, stand_ins):
    stand_ins.install("cloudflared")
    stand_ins.switch("stubborn")
    server = owned("postgres").start("--share", "--workers", "2")
    game = Game.on(server)
    wait_for(server, f"https://{FIRST}/")
    assert invitation(game)["url"].startswith(f"https://{FIRST}/")

    os.kill(stand_ins.run(1)["pid"], signal.SIGKILL)
    wait_for(server, "The address has changed")
    assert invitation(game)["url"].startswith(f"https://{SECOND}/")
    assert {get(server, "/sign-in/", through(SECOND)).status_code for _ in range(10)} == {200}
    assert get(server, "/sign-in/", through(FIRST)).status_code == 400

    server.kill()
    eventually(lambda: stand_ins.has_ended(2))


def test_tailscale_is_preferred_and_counts_as_open_only_after_consent(owned, stand_ins):
    stand_ins.install("cloudflared", "tailscale")
    stand_ins.switch("no-consent")
    server = owned().start("--share")
    game = Game.on(server)
    wait_for(server, "https://login.example/f/funnel")
    assert invitation(game)["reach"] == "tunnel_down"
    assert get(server, "/sign-in/", through(FIXED)).status_code == 503

    stand_ins.switch("no-consent", on=False)
    wait_for(server, f"On the internet: https://{FIXED}/")
    assert invitation(game)["reach"] == "internet"

    os.kill(server.process.pid, signal.SIGINT)
    assert server.process.wait(60) == 0
    assert stand_ins.has_ended(1)


def test_a_tailscale_that_is_switched_off_gives_way_to_cloudflared(stand_ins, monkeypatch):
    monkeypatch.setenv("PATH", str(stand_ins.folder))
    stand_ins.install("cloudflared", "tailscale")
    stand_ins.switch("offline")
    assert programs.choose("any") is programs.Cloudflared
    assert programs.choose("tailscale") is programs.Tailscale


def test_a_tunnel_is_waited_for_at_first_and_then_started_again(stand_ins, monkeypatch):
    monkeypatch.setenv("PATH", str(stand_ins.folder))
    for name in ("CHECK_SECONDS_WHILE_UP", "CHECK_SECONDS_WHILE_DOWN", "FIRST_PAUSE_SECONDS"):
        monkeypatch.setattr(tunnel, name, 0.05)
    now = [0]
    monkeypatch.setattr(tunnel, "monotonic", lambda: now[0])
    stand_ins.install("cloudflared")
    watched = tunnel.Tunnel(programs.Cloudflared, 1)

    def is_up_at(host):
        return watched.status.is_up and watched.status.url == f"https://{host}".encode()

    with watched.kept_open():
        eventually(lambda: is_up_at(FIRST))
        stand_ins.switch("offline")
        eventually(lambda: not watched.status.is_up)
        stand_ins.switch("offline", on=False)
        eventually(lambda: is_up_at(FIRST))

        stand_ins.switch("offline")
        eventually(lambda: not watched.status.is_up)
        now[0] += tunnel.PATIENCE_SECONDS + 1
        guard = stand_ins.run(2)["guard"]
        assert stand_ins.has_ended(1)
        stand_ins.switch("offline", on=False)
        eventually(lambda: is_up_at(SECOND))

        os.kill(guard, signal.SIGKILL)
        eventually(lambda: is_up_at("words-3.quick.example"))
        eventually(lambda: stand_ins.has_ended(2))
    assert stand_ins.has_ended(3)
