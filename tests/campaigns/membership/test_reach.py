"""Members says from where its links work, and gives every guest a way back when the address has changed."""

import re

import pytest
from django.test import Client

from accounts import addresses, links, tokens
from accounts.models import User
from tests.cast import Cast
from tests.guests import join_as_guest, open_way_back, text_of

LEFT_BEHIND = re.compile(r"since these guests signed in: (.*)")


def members_page(cast, host="127.0.0.1:8000"):
    return text_of(cast.gm.browser.get(f"/{cast.campaign}members/", headers={"Host": host}))


def share_at(monkeypatch, host, is_up=True, keeps_address=False):
    """Gives the server a tunnel, and returns a new browser that comes through it."""
    status = addresses.TunnelStatus(f"https://{host}".encode(), is_up, keeps_address)
    monkeypatch.setattr(addresses, "_tunnel", status)
    return Client(headers={"Host": host})


@pytest.mark.parametrize(
    ("host", "verdict"),
    [
        ("localhost:8000", "on this computer only"),
        ("[::1]:8000", "on this computer only"),
        ("192.168.1.5:8000", "on this network only"),
        ("100.101.102.103:8000", "on this network only"),
        ("laptop.local:8000", "on this network only"),
        ("table.example.org", "from anywhere"),
    ],
)
def test_members_judges_a_link_by_its_address(cast, host, verdict):
    page = members_page(cast, host)
    assert f"These links work {verdict}" in page
    assert ("serve --share" in page) == (verdict != "from anywhere")


def test_members_says_how_the_tunnel_is_and_uses_its_address(cast, monkeypatch):
    share_at(monkeypatch, "a.example")
    assert f'"https://a.example/join/{cast.code}/?openExternalBrowser=1"' in members_page(cast)
    assert "The address changes each time" in members_page(cast)
    share_at(monkeypatch, "a.example", keeps_address=True)
    assert "The address changes each time" not in members_page(cast)
    share_at(monkeypatch, "a.example", is_up=False)
    assert "do not work from outside" in members_page(cast)


def test_guests_are_left_behind_until_they_come_back_to_this_campaign(cast, monkeypatch):
    other = Cast()
    monkeypatch.setitem(addresses._listening, "network", "http://192.168.1.5:8000")
    Client(headers={"Host": "192.168.1.5:8000"}).post(f"/join/{cast.code}/", {"name": "同房"})
    phone = share_at(monkeypatch, "a.example")
    phone.post(f"/join/{cast.code}/", {"name": "小華"}, secure=True)
    phone.post(f"/join/{other.code}/", secure=True)
    assert not LEFT_BEHIND.search(members_page(cast))

    phone = share_at(monkeypatch, "b.example")
    assert LEFT_BEHIND.findall(members_page(cast)) == ["小華"]
    assert not LEFT_BEHIND.search(cast.mei.page(f"{cast.campaign}members/"))
    (made,) = other.gm.post(f"{other.campaign}sign-in-links/")["results"]
    assert made["url"].startswith("https://b.example/sign-in/")
    phone.post(made["url"], secure=True)
    assert not LEFT_BEHIND.search(members_page(other))
    assert LEFT_BEHIND.findall(members_page(cast)) == ["小華"]

    phone.post(links.personal_link_path(User.objects.get(id=made["id"])), secure=True)
    assert not LEFT_BEHIND.search(members_page(cast))


def test_one_step_gives_each_guest_a_link_that_opens_this_campaign_only(cast):
    guests = [join_as_guest(cast, name)[1] for name in ("甲", "乙", "丙")]
    User.objects.filter(id=guests[2]).update(is_active=False)
    earlier = cast.gm.post(f"{cast.campaign}sign-in-links/")["results"]
    assert [row["name"] for row in earlier] == ["甲", "乙"]

    dialog = text_of(cast.gm.browser.post(f"/{cast.campaign}sign-in-links/"))
    urls = re.findall(r'value="(http[^"]+/sign-in/[^"]+\?openExternalBrowser=1)"', dialog)
    assert Client().post(earlier[0]["url"]).status_code == 404
    for guest, url in zip(guests[:2], urls, strict=True):
        phone = Client()
        phone.post(url)
        assert phone.session["_auth_user_id"] == guest
        assert [phone.get(path).status_code for path in (f"/{cast.campaign}", "/account/data/")] == [200, 403]
        assert Client().post(url).status_code == 404
    assert "The GM makes 乙 a link to sign in again" in " ".join(cast.said(cast.mei))


def test_a_borrowed_session_and_a_held_token_make_no_links(cast):
    _, guest = join_as_guest(cast)
    cast.gm.patch(f"{cast.campaign}members/{guest}/", role="gm")
    assert open_way_back(cast, guest).post(f"/{cast.campaign}sign-in-links/").status_code == 403
    cast.gm.token = tokens.issue(cast.gm.user, "x", campaign=cast.id)
    assert cast.gm.refused(f"{cast.campaign}sign-in-links/")[0] == 403


def test_an_open_page_is_sent_the_invitations_again_only_if_the_tunnel_has_changed(cast, monkeypatch):
    share_at(monkeypatch, "a.example")
    (check,) = re.findall(r'hx-get="([^"]+/reach/[^"]+)"', members_page(cast))
    assert cast.gm.browser.get(check).status_code == 204
    share_at(monkeypatch, "b.example")
    assert f"https://b.example/join/{cast.code}/" in text_of(cast.gm.browser.get(check))
