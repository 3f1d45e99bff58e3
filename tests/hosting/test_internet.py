"""Behind a proxy, at a public address."""

import logging

import httpx

from alpha_site.logs import Redacting
from tests.hosting.conftest import Game

PUBLIC = "https://table.example.org"


def via_proxy(address="203.0.113.1"):
    return {"Host": "table.example.org", "X-Forwarded-Proto": "https", "X-Forwarded-For": address}


def test_one_setting_makes_the_site_safe_to_publish(install):
    server = install(empty=True, ALPHA_PUBLIC_URL=f"{PUBLIC}/")
    assert server.run("check", "--deploy", "--fail-level", "WARNING").returncode == 0
    gm = server.start().caller()
    assert f"{PUBLIC}/first-start/" in server.log
    assert gm.get("campaigns/").headers["Location"] == f"{PUBLIC}/api/v1/campaigns/"
    gm.headers.update(via_proxy())
    campaign = gm.send_json("campaigns/", name="x", system="alpha")["id"]
    assert gm.send_json(f"campaigns/{campaign}/invites/")["url"].startswith(f"{PUBLIC}/join/")
    page = gm.get(f"{server.url}/sign-in/")
    assert "Secure" in page.headers["Set-Cookie"]
    assert page.headers["Strict-Transport-Security"].startswith("max-age=31536000")
    assert gm.get(f"{server.url}/sign-in/", headers={"Host": "other.example"}).status_code == 400


def test_limits_count_each_visitor_behind_the_proxy_and_not_the_proxy(install):
    server = install(ALPHA_API_RATE="70/min").start()
    game = Game.on(server)
    with httpx.Client(base_url=server.url, trust_env=False) as browser:
        form = {
            "username": "gm",
            "password": "wrong",
            "csrfmiddlewaretoken": browser.get("/sign-in/").cookies["alpha_csrf"],
        }
        for address, tries, last in (("203.0.113.1", 6, 429), ("203.0.113.2", 1, 200)):
            # The first address is the visitor's own invention; the proxy added the last.
            replies = [
                browser.post("/sign-in/", data=form, headers={"X-Forwarded-For": f"10.0.0.{n}, {address}"})
                for n in range(tries)
            ]
            assert replies[-1].status_code == last
        guesses = [
            browser.get("/join/wrong/", headers={"X-Forwarded-For": "203.0.113.1"}).status_code for _ in range(42)
        ]
        assert {*guesses} == {404, 429}
        assert browser.get("/join/wrong/", headers={"X-Forwarded-For": "203.0.113.2"}).status_code == 404
    assert {game.gm.get(game.campaign).status_code for _ in range(75)} == {200, 429}


def test_chat_and_new_guests_are_limited(cast, client, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 1e9)
    said = [cast.mei.request("post", f"{cast.campaign}commands/", {"type": "say", "text": "x"}) for _ in range(61)]
    assert [each.status_code for each in said[-2:]] == [200, 429]
    cast.jun.do(cast.campaign, "say", text="x")
    joined = [type(client)().post(f"/join/{cast.code}/", {"name": "x"}).status_code for _ in range(41)]
    assert joined[-2:] == [302, 429]


def test_a_secret_address_is_kept_out_of_the_log():
    record = logging.makeLogRecord({"msg": "Error: /join/abc/ /sign-in/abc/abc/ /api/v1/invites/abc/accept/ at_abc"})
    assert "abc" not in Redacting().format(record)
