"""Whoever loses a seat, or some of its rights, loses the ways back to it too."""

import pytest
from django.test import Client

from accounts.models import User
from tests.cast import Bot, at
from tests.discord import ADDRESS
from tests.guests import join_as_guest, open_way_back, text_of


@pytest.fixture
def owner(cast):
    User.objects.filter(id=cast.outsider.user.id).update(owner=True)
    return cast.outsider


def seat_of(cast, person):
    return f"{cast.campaign}members/{person.user.id}/"


def codes(cast):
    return {invitation["role"]: invitation["code"] for invitation in cast.gm.get(f"{cast.campaign}invites/")["results"]}


def admits(code):
    return Client().get(f"/join/{code}/").status_code == 200


def test_removal_replaces_every_invitation_and_shows_the_gm_the_new_ones(cast):
    old = codes(cast)
    replaced = cast.gm.call("delete", seat_of(cast, cast.mei))["invitations"]
    assert [cast.mei.refused(f"invites/{code}/accept/")[0] for code in old.values()] == [404, 404]
    assert {invitation["role"]: invitation["code"] for invitation in replaced} == codes(cast)
    assert cast.outsider.post(f"invites/{codes(cast)['player']}/accept/")["role"] == "player"
    assert "The invitation links that mei could know are replaced. The new ones are under Members" in cast.said()


def test_a_player_who_leaves_breaks_nobodys_invitation_and_is_shown_none(cast):
    old = codes(cast)
    assert cast.mei.call("delete", seat_of(cast, cast.mei)) == {"invitations": []}
    assert codes(cast) == old


def test_demotion_replaces_the_invitations_to_a_higher_role(cast):
    old = codes(cast)
    cast.gm.patch(seat_of(cast, cast.jun), role="gm")
    assert codes(cast) == old
    cast.gm.patch(seat_of(cast, cast.mei), role="spectator")
    assert [admits(old["player"]), admits(old["spectator"])] == [False, True]


def test_a_refused_change_replaces_nothing(cast):
    cast.gm.post(f"{cast.campaign}invites/", role="gm")
    old = codes(cast)
    assert cast.gm.refused(seat_of(cast, cast.gm), "delete") == (409, "last_gm")
    assert codes(cast) == old


def test_joining_is_logged_once(cast):
    for _ in range(2):
        cast.outsider.post(f"invites/{cast.code}/accept/")
    join_as_guest(cast)
    assert cast.said(cast.mei) == ["outsider joins the table as a spectator", "小華 joins the table as a player"]


@pytest.mark.parametrize("ending", ["removed", "demoted", "left", "shut out", "shut out while in the bin"])
def test_a_former_gms_invitations_bots_and_sign_in_links_end(cast, owner, ending):
    cast.gm.patch(seat_of(cast, cast.jun), role="gm")
    code = cast.jun.post(f"{cast.campaign}invites/", role="gm")["code"]
    their_bot = cast.jun.post(f"{cast.campaign}bots/", name="theirs")["token"]
    other_bot = cast.gm.post(f"{cast.campaign}bots/", name="other")["token"]
    phone, guest = join_as_guest(cast)
    from_the_other_gm = open_way_back(cast, guest)
    borrowed = open_way_back(cast, guest, by=cast.jun)
    unused_link = cast.jun.post(f"{cast.campaign}members/{guest}/link/")["url"]

    if ending == "removed":
        cast.gm.call("delete", seat_of(cast, cast.jun))
    elif ending == "demoted":
        cast.gm.patch(seat_of(cast, cast.jun), role="player")
    elif ending == "left":
        cast.jun.call("delete", seat_of(cast, cast.jun))
    elif ending == "shut out":
        owner.patch(f"server/people/{cast.jun.user.id}/", active=False)
    else:
        cast.gm.call("delete", cast.campaign)
        owner.patch(f"server/people/{cast.jun.user.id}/", active=False)
        cast.gm.post(f"{cast.campaign}restore/")

    assert not admits(code)
    assert Client().post(unused_link).status_code == 404
    browsers = (borrowed, from_the_other_gm, phone)
    assert [browser.get(f"/{cast.campaign}").status_code for browser in browsers] == [302, 200, 200]
    for token, status in ((their_bot, 401), (other_bot, 200)):
        assert cast.gm.request("get", cast.campaign, Authorization=f"Bearer {token}").status_code == status


@pytest.mark.parametrize(("connected_last", "state"), [("jun", "off"), ("gm", "on")])
def test_discord_is_disconnected_with_the_gm_who_connected_it(cast, connected_last, state):
    cast.gm.patch(seat_of(cast, cast.jun), role="gm")
    for person in (cast.gm, cast.jun, getattr(cast, connected_last)):
        person.call("put", f"{cast.campaign}discord/", {"url": ADDRESS})
    cast.mei.do(cast.campaign, "say", text="discord_connected")
    cast.gm.call("delete", seat_of(cast, cast.jun))
    assert cast.gm.get(f"{cast.campaign}discord/")["state"] == state
    told = any(line.startswith("Discord is disconnected") for line in cast.said())
    assert told == (state == "off")


def test_a_player_who_is_shut_out_cannot_come_back_as_a_guest(cast, owner):
    old = codes(cast)
    owner.patch(f"server/people/{cast.mei.user.id}/", active=False)
    assert [admits(old["player"]), admits(codes(cast)["player"])] == [False, True]


@pytest.mark.parametrize("ending", ["removed", "campaign erased"])
def test_a_bots_token_ends_with_its_seat(cast, ending):
    bot = Bot(cast, cast.mei)
    bot.handle = None
    assert bot.get("me/")["bot"]
    if ending == "removed":
        assert cast.gm.call("delete", f"{cast.campaign}members/{bot.id}/") == {"invitations": []}
    else:
        cast.gm.call("delete", cast.campaign)
        cast.gm.post(f"{cast.campaign}erase/")
    assert bot.refused("me/", "get")[0] == 401


@pytest.mark.parametrize("ending", ["removed", "made a spectator", "removed from a campaign since erased"])
def test_a_player_is_offered_their_character_as_it_was_when_they_lost_it(cast, ending):
    hero = cast.hero(cast.mei)
    cast.mei.patch(at(hero), notes="my diary")
    cast.gm.patch(at(hero), gm_notes="traitor")
    if ending == "made a spectator":
        cast.gm.patch(seat_of(cast, cast.mei), role="spectator")
    else:
        cast.gm.call("delete", seat_of(cast, cast.mei))
    cast.gm.patch(at(hero), name="改名之後")
    if ending == "removed from a campaign since erased":
        cast.gm.call("delete", cast.campaign)
        cast.gm.post(f"{cast.campaign}erase/")

    assert "Keep 阿明" in cast.mei.page("")
    assert [offer["id"] for offer in cast.mei.get("me/offers/")["results"]] == [hero]
    assert cast.outsider.refused(f"{at(hero)}keep/")[0] == 404
    kept = cast.mei.request("get", f"vault/{cast.mei.post(f'{at(hero)}keep/')['id']}/")
    assert (kept.json()["name"], kept.json()["notes"]) == ("阿明", "my diary")
    assert "traitor" not in text_of(kept)
    assert "Keep 阿明" not in cast.mei.page("")


def test_a_character_that_was_declined_on_leaving_is_not_offered_again(cast):
    cast.hero(cast.mei)
    cast.mei.submit(f"{cast.campaign}leave/", {})
    assert cast.mei.get("me/offers/")["results"] == []


def test_the_owner_tells_two_guests_of_one_name_apart(cast, owner):
    guests = [join_as_guest(cast)[1] for _ in range(2)]
    people = {person["id"]: person for person in owner.get("server/")["people"]}
    assert [people[guest]["seats"][0]["known_as"] for guest in guests] == ["小華", "小華 (2)"]
    page = owner.page("server/")
    assert "篝火之夜 · 小華 (2)" in page
    assert all(people[guest]["username"] in page for guest in guests)
