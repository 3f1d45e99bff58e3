"""A GM's sign-in link for a guest opens that GM's campaign, and nothing else of the guest's."""

from types import SimpleNamespace

import pytest
from django.test import Client

from accounts import links, tokens
from accounts.models import ApiToken, Site, User
from core.models import Campaign, Membership
from tests.cast import Cast, Person, at
from tests.guests import join_as_guest, open_way_back, text_of
from tests.routes import Atlas

SECRET = "別桌的秘密"


@pytest.fixture
def guest(cast):
    """A guest who also plays at another table, and has a vault and a token."""
    phone, guest_id = join_as_guest(cast)
    borrowed = open_way_back(cast, guest_id)
    other = Cast()
    other.gm.patch(other.campaign, name=SECRET)
    join_as_guest(other, phone=phone)
    person = Person(User.objects.get(id=guest_id).username)
    tokens.issue(person.user, SECRET)
    other.gm.do(other.campaign, "say", text=SECRET, to=[guest_id])
    other.gm.post(f"{other.campaign}pages/", title=SECRET, readers=[guest_id])
    other.hero(person, SECRET)
    own = person.post("vault/", system="arcana", name=SECRET)["id"]
    return SimpleNamespace(id=guest_id, person=person, phone=phone, borrowed=borrowed, other=other, own=own)


def test_no_page_or_stream_shows_it_anything_beyond_its_campaign(cast, guest):
    vault = Campaign.objects.get(vault_of=guest.id)
    personal_link = links.personal_link_path(guest.person.user)
    for campaign_id in (guest.other.id, vault.id):
        for path in Atlas(campaign_id).paths("player"):
            if path.startswith("/api/"):
                continue
            reply = guest.borrowed.get(path)
            text = text_of(reply)
            assert SECRET not in text, path
            assert personal_link not in text, path
            if campaign_id in path:
                assert reply.status_code >= 400, path
    assert SECRET in text_of(guest.phone.get(f"/{guest.other.campaign}log/"))
    assert guest.borrowed.get("/account/data/").status_code == 403
    assert guest.borrowed.get(f"/api/v1/{cast.campaign}").status_code == 401


def test_it_plays_at_its_own_table(cast, guest):
    guest.borrowed.post(f"/{cast.campaign}say/", {"text": "我回來了"})
    assert cast.said()[-1] == "我回來了"
    assert "篝火之夜" in text_of(guest.borrowed.get("/"))


def test_it_cannot_widen_itself_or_change_the_account(cast, guest):
    Site.objects.create(pk=1, sign_up_open=True)
    hero, third = cast.hero(guest.person), Cast()
    cast.gm.patch(f"{cast.campaign}members/{guest.id}/", role="gm")

    def account():
        rows = (User.objects.filter(id=guest.id), ApiToken.objects.all(), Membership.objects.all())
        return [list(found.values()) for found in rows]

    before = account()
    forms = {
        "/account/password/": {"username": "mine", "new_password": "a long new password"},
        "/account/name/": {"name": "x"},
        "/account/link/": {},
        "/account/erase/": {"proof": "小華"},
        "/tokens/new/": {"label": "x"},
        f"/tokens/{guest.person.user.tokens.first().id}/revoke/": {},
        f"/join/{third.code}/": {},
        "/campaigns/": {"name": "x", "system": "alpha"},
        "/campaigns/import/": {},
        "/vault/": {"system": "alpha"},
        f"/{at(hero)}keep/": {},
        f"/{cast.campaign}members/{guest.id}/link/": {},
        f"/{cast.campaign}bots/": {"name": "x"},
    }
    for path, fields in forms.items():
        reply = guest.borrowed.post(path, fields, headers={"HX-Request": "true"})
        assert (reply.status_code, reply.json()["code"]) == (403, "signed_in_for_one_campaign"), path
    assert account() == before


def test_leaving_the_table_writes_nothing_to_the_vault(cast, guest):
    hero = cast.hero(guest.person)
    guest.borrowed.post(f"/{cast.campaign}leave/", {"keep": hero})
    assert [kept["id"] for kept in guest.person.get("vault/")["results"]] == [guest.own]
    assert "阿明" not in text_of(guest.borrowed.get("/"))
    assert "Keep 阿明" in text_of(guest.phone.get("/"))


def test_a_guest_who_is_signed_in_loses_nothing_by_opening_one(cast, guest):
    open_way_back(cast, guest.id, guest.phone)
    assert guest.phone.get(f"/{guest.other.campaign}").status_code == 200


def test_a_link_from_each_gm_opens_both_tables(cast, guest):
    open_way_back(guest.other, guest.id, guest.borrowed)
    paths = [cast.campaign, guest.other.campaign, at(guest.own)]
    assert [guest.borrowed.get(f"/{path}").status_code for path in paths] == [200, 200, 404]


def test_the_personal_link_opens_the_rest_but_not_for_a_copy_of_the_old_cookie(guest):
    copy = Client()
    copy.cookies["alpha_session"] = guest.borrowed.cookies["alpha_session"].value
    guest.borrowed.post(links.personal_link_path(guest.person.user))
    assert [browser.get(f"/{at(guest.own)}").status_code for browser in (guest.borrowed, copy)] == [200, 302]


def test_one_gms_link_does_not_cancel_anothers(cast, guest):
    earlier = guest.other.gm.post(f"{guest.other.campaign}members/{guest.id}/link/")["url"]
    open_way_back(cast, guest.id)
    assert Client().post(earlier).status_code == 302
