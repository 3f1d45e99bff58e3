import re
from datetime import timedelta

import pytest
from django.core.cache import cache
from django.utils import timezone

from accounts import addresses, links, tokens
from accounts.models import ApiToken, OneTimeLink, Site, User

pytestmark = pytest.mark.django_db
ACCOUNT = {"username": "阿德", "new_password": "a long phrase"}


def signed_in(client):
    return client.get("/account/").status_code == 200


def test_the_first_start_link_makes_the_owner_once(client):
    link = links.first_start()
    assert "too short" in client.post(link, ACCOUNT | {"new_password": "short"}).content.decode()
    client.post(link, ACCOUNT)
    assert signed_in(client)
    assert User.objects.get().owner
    assert (client.get(link).status_code, links.first_start()) == (404, None)


def test_sign_up_is_closed_until_the_owner_opens_it(client):
    assert client.post("/sign-up/", ACCOUNT).status_code == 404
    client.post(links.first_start(), ACCOUNT | {"username": "Owner"})
    client.post("/account/sign-up/", {"open": "on"})
    client.post("/sign-out/")
    assert "taken" in client.post("/sign-up/", ACCOUNT | {"username": "OWNER"}).content.decode()
    client.post("/sign-up/", ACCOUNT)
    assert signed_in(client)


def test_five_wrong_passwords_lock_a_name_however_it_is_spelt(client):
    User.objects.create_user("mei", "the right one")
    User.objects.create_user("jun", "the right one")
    for spelling in ("mei", "MEI", "Mei", "ｍｅｉ", " mei"):
        client.post("/sign-in/", {"username": spelling, "password": "wrong"})
    assert client.post("/sign-in/", {"username": "mei", "password": "the right one"}).status_code == 429
    client.post("/sign-in/", {"username": "Jun", "password": "the right one"})
    assert signed_in(client)


def test_a_sign_in_link_survives_a_preview_works_once_and_allows_a_new_password(client):
    user = User.objects.create_user("mei", "forgotten")
    link = links.one_time(user)
    client.get(link)
    assert not signed_in(client)
    client.post(link)
    client.post("/account/password/", ACCOUNT)
    user.refresh_from_db()
    assert user.check_password(ACCOUNT["new_password"])
    assert client.post(link).status_code == 404
    assert "required" in client.post("/account/password/", ACCOUNT).content.decode()


def test_a_sign_in_link_expires(client):
    link = links.one_time(User.objects.create_user("mei"))
    OneTimeLink.objects.update(expires=timezone.now() - timedelta(seconds=1))
    assert client.post(link).status_code == 404


def test_a_guests_personal_link_works_until_replaced_and_a_password_can_be_added(client):
    link = links.personal(User.objects.create_user("guest-1", guest=True))
    client.post(link)
    client.post("/account/link/")
    client.post("/account/password/", ACCOUNT)
    client.post("/sign-out/")
    assert client.post(link).status_code == 404
    client.post("/sign-in/", {"username": ACCOUNT["username"], "password": ACCOUNT["new_password"]})
    assert signed_in(client)


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(cast):
    made = cast.mei.submit("tokens/new/", {"label": "bot"}).content.decode()
    cast.mei.token = re.search(r"at_[\w-]+", made)[0]
    assert cast.mei.get(cast.campaign)["role"] == "player"
    assert cast.mei.token not in cast.mei.page("tokens/") + str(list(ApiToken.objects.values()))
    cast.mei.submit(f"tokens/{ApiToken.objects.get(label='bot').id}/revoke/", {})
    assert cast.mei.refused(cast.campaign, "get")[0] == 401


def test_a_token_can_be_read_only_or_held_to_one_campaign(cast):
    other = cast.gm.post("campaigns/", name="other", system="alpha")["id"]
    cast.gm.token = tokens.issue(cast.gm.user, "x", campaign=cast.id)
    assert [each["id"] for each in cast.gm.get("campaigns/")["results"]] == [cast.id]
    assert cast.gm.refused(f"campaigns/{other}/", "get") == (404, "not_found")
    assert cast.gm.refused("campaigns/", name="x", system="alpha") == (403, "other_campaign")
    cast.gm.token = tokens.issue(cast.gm.user, "x", read_only=True)
    assert cast.gm.refused(f"{cast.campaign}rolls/", expression="1d6") == (403, "read_only")


def test_each_token_has_its_own_rate(cast, settings):
    cache.clear()
    settings.API_RATE = "2/min"
    assert [cast.mei.request("get", cast.campaign).status_code for _ in range(3)] == [200, 200, 429]
    assert cast.jun.request("get", cast.campaign).status_code == 200


@pytest.mark.parametrize(
    ("host", "shared"), [("127.0.0.1:8000", "http://192.168.1.5:8000/x"), ("table.example", "http://table.example/x")]
)
def test_a_link_made_on_the_server_itself_carries_its_network_address(rf, monkeypatch, host, shared):
    monkeypatch.setitem(addresses._listening, "network", "http://192.168.1.5:8000")
    assert addresses.shareable(rf.get("/", headers={"Host": host}), "/x") == shared


def test_opening_sign_up_keeps_the_secret_key(cast):
    User.objects.filter(id=cast.gm.user.id).update(owner=True)
    key = Site.objects.create(pk=1).secret_key
    cast.gm.submit("account/sign-up/", {"open": "on"})
    assert (Site.current().sign_up_open, Site.current().secret_key) == (True, key)
