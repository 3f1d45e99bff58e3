import re
from datetime import timedelta
from io import StringIO

import ifaddr
import pytest
from axes.models import AccessAttempt
from django.contrib.sessions.models import Session
from django.core.cache import cache
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from accounts import addresses, links, tokens
from accounts.models import ApiToken, OneTimeLink, Site, User

pytestmark = pytest.mark.django_db
ACCOUNT = {"username": "阿德", "new_password": "a long phrase"}


def signed_in(client):
    return client.get("/account/").status_code == 200


def test_the_first_start_link_makes_the_owner_once(client):
    link = links.issue_first_start_link()
    assert "too short" in client.post(link, ACCOUNT | {"new_password": "short"}).content.decode()
    client.post(link, ACCOUNT)
    assert signed_in(client)
    assert User.objects.get().owner
    assert (client.get(link).status_code, links.issue_first_start_link()) == (404, None)


def test_sign_up_is_closed_until_the_owner_opens_it(client):
    assert client.post("/sign-up/", ACCOUNT).status_code == 404
    client.post(links.issue_first_start_link(), ACCOUNT | {"username": "Owner"})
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
    link = links.issue_one_time_link(user)
    client.get(link)
    assert not signed_in(client)
    client.post(link)
    client.post("/account/password/", ACCOUNT)
    user.refresh_from_db()
    assert user.check_password(ACCOUNT["new_password"])
    assert client.post(link).status_code == 404
    assert "required" in client.post("/account/password/", ACCOUNT).content.decode()


def test_a_sign_in_link_expires(client):
    link = links.issue_one_time_link(User.objects.create_user("mei"))
    OneTimeLink.objects.update(expires=timezone.now() - timedelta(seconds=1))
    assert client.post(link).status_code == 404


def test_a_guests_personal_link_works_until_replaced_and_a_password_can_be_added(client):
    link = links.personal_link_path(User.objects.create_user("guest-1", guest=True))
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


def test_replacing_a_link_signs_out_every_other_device(client):
    link, other = links.personal_link_path(User.objects.create_user("guest-1", guest=True)), Client()
    client.post(link), other.post(link)
    client.post("/account/link/")
    assert (signed_in(client), signed_in(other), other.post(link).status_code) == (True, False, 404)


def test_adding_a_password_ends_every_link_as_the_page_says(client):
    guest = User.objects.create_user("guest-1", guest=True)
    personal, one_time = links.personal_link_path(guest), links.issue_one_time_link(guest)
    client.post(personal)
    assert "signs out every other phone" in client.get("/account/").content.decode()
    client.post("/account/password/", ACCOUNT)
    assert [Client().post(link).status_code for link in (personal, one_time)] == [404, 404]
    assert "/sign-in/" not in client.get("/account/").content.decode()


def test_a_session_in_use_is_renewed_once_a_day(cast):
    browser = cast.mei.browser
    Session.objects.update(expire_date=timezone.now() + timedelta(days=1))
    replies = [browser.get("/", headers={"Accept": "text/html"}) for _ in range(2)]
    assert ["alpha_session" in reply.cookies for reply in replies] == [True, False]
    assert Session.objects.get().expire_date > timezone.now() + timedelta(days=399)


def test_a_try_during_a_lock_out_does_not_start_it_again(client):
    for _ in range(5):
        client.post("/sign-in/", {"username": "mei", "password": "wrong"})
    AccessAttempt.objects.update(attempt_time=(began := timezone.now() - timedelta(minutes=14)))
    assert client.post("/sign-in/", {"username": "mei", "password": "wrong"}).status_code == 429
    assert AccessAttempt.objects.get().attempt_time == began


def test_refusals_at_the_door_are_in_our_own_words_and_the_readers_language(cast, client):
    chinese = {"Accept-Language": "zh-TW"}
    taken = cast.mei.browser.post("/account/password/", ACCOUNT | {"username": "jun"}).content.decode()
    assert taken.count("That user name is taken.") == 1
    assert "名稱或密碼不正確" in client.post("/sign-in/", {"username": "a", "password": "b"}, headers=chinese).text
    assert client.get("/api/v1/campaigns/", headers=chinese).json()["detail"].startswith("請附上")


def test_changing_language_after_a_refused_form_leads_back_to_the_account(cast):
    reply = cast.mei.browser.post("/language/", {"language": "zh-hant", "next": "/account/name/"}, follow=True)
    assert (reply.status_code, reply.redirect_chain[-1][0]) == (200, "/account/")


@pytest.mark.parametrize(
    "virtual",
    [
        ("VirtualBox Host-Only Ethernet Adapter", "192.168.56.1"),
        ("Ethernet 2", "192.168.56.1"),
        ("docker0", "192.168.0.2"),
    ],
)
@pytest.mark.parametrize("real", ["192.168.1.5", "10.0.0.7", "172.20.10.3"])
def test_the_address_for_phones_is_no_virtual_adapters(monkeypatch, virtual, real):
    found = [virtual, ("lo", "127.0.0.1"), ("Wi-Fi", real)]
    adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)]) for name, address in found]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(addresses, "_listening", {})
    addresses.listen_on("0.0.0.0", 8000)
    assert addresses.url_on_network() == f"http://{real}:8000"


def test_login_link_knows_a_guest_by_the_name_shown_and_lists_namesakes():
    first = User.objects.create_user("guest-1", guest=True, name="小華")
    call_command("login_link", "小華", stdout=StringIO())
    assert OneTimeLink.objects.get().user == first
    User.objects.create_user("guest-2", guest=True, name="小華")
    with pytest.raises(CommandError, match=r"(?s)guest-\d.*guest-\d"):
        call_command("login_link", "小華")
