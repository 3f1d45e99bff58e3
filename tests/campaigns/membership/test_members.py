import re

import pytest
from django.test import Client

from accounts import tokens
from accounts.models import User
from tests.cast import Cast, at
from tests.guests import join_as_guest


def test_a_guest_joins_by_a_link_with_just_a_name(cast):
    url, phone = cast.gm.post(f"{cast.campaign}invites/", role="player")["url"], Client()
    assert "篝火之夜" in phone.get(url).content.decode()
    assert phone.post(url, {"name": " "}).status_code == 200
    assert phone.post(url, {"name": "小華"}, follow=True).redirect_chain == [(f"/{cast.campaign}", 302)]
    assert [user.name for user in User.objects.filter(guest=True, memberships__role="player")] == ["小華"]
    assert phone.post("/campaigns/", {"name": "mine", "system": "alpha"}).status_code == 403


def test_a_revoked_invitation_admits_nobody(cast):
    cast.gm.call("delete", f"{cast.campaign}invites/{cast.code}/")
    assert cast.outsider.refused(f"invites/{cast.code}/accept/") == (404, "not_found")
    assert Client().post(f"/join/{cast.code}/", {"name": "x"}).status_code == 404


def test_accepting_again_does_not_change_a_role(cast):
    assert cast.gm.post(f"invites/{cast.code}/accept/")["role"] == "gm"


def test_a_removed_member_sees_nothing_and_their_character_can_be_handed_over(cast):
    hero = cast.hero(cast.mei)
    cast.gm.call("delete", f"{cast.campaign}members/{cast.mei.user.id}/")
    assert cast.mei.refused(at(hero), "get") == (404, "not_found")
    assert cast.gm.refused(f"{at(hero)}commands/", type="hand_over", user=cast.mei.user.id) == (400, "not_a_player")
    cast.gm.do(at(hero), "hand_over", user=cast.jun.user.id)
    cast.jun.do(at(hero), "damage", amount=1)
    assert cast.hp(hero) == 17


def test_a_campaign_may_have_two_gms_but_never_none(cast):
    own_seat = f"{cast.campaign}members/{cast.gm.user.id}/"
    assert cast.gm.refused(own_seat, "delete") == (409, "last_gm")
    cast.gm.patch(f"{cast.campaign}members/{cast.jun.user.id}/", role="gm")
    cast.gm.patch(own_seat, role="player")
    assert cast.jun.get(cast.campaign)["role"] == "gm"


def test_a_character_without_a_player_goes_to_the_first_who_claims_it(cast):
    hero = cast.hero()
    cast.gm.do(at(hero), "hand_over")
    cast.mei.do(at(hero), "claim")
    assert cast.jun.refused(f"{at(hero)}commands/", type="claim") == (409, "not_free")
    assert cast.mei.get(at(hero))["mine"]


def demote(cast, hero):
    cast.gm.patch(f"{cast.campaign}members/{cast.mei.user.id}/", role="spectator")


def hand_over(cast, hero):
    cast.gm.do(at(hero), "hand_over")


def demote_and_undo_back_to_her(cast, hero):
    hand_over(cast, hero)
    demote(cast, hero)
    cast.undo()


@pytest.mark.parametrize("lose", [demote, hand_over, demote_and_undo_back_to_her])
def test_no_new_card_reaches_whoever_has_lost_a_character_and_another_can_claim_it(db, lose):
    cast = Cast("arcana")
    hero, cards = cast.hero(cast.mei), f"{cast.campaign}cards/"
    lose(cast, hero)
    cast.gm.do(cards, "deal", character=hero, main=["cups-7"])
    assert "cups-7" not in str([cast.log(cast.mei), cast.mei.get(cards)])
    cast.jun.do(at(hero), "claim")
    assert "cups-7" in str(cast.jun.get(cards))


def test_a_character_stays_free_when_its_player_comes_back_and_older_changes_can_still_be_undone(cast):
    hero = cast.hero(cast.mei)
    cast.gm.do(at(hero), "damage", amount=3)
    cast.gm.call("delete", f"{cast.campaign}members/{cast.mei.user.id}/")
    assert cast.said(cast.jun)[-1] == "阿明 is free for a player to claim"
    cast.mei.post(f"invites/{cast.gm.post(f'{cast.campaign}invites/')['code']}/accept/")
    assert cast.mei.get(at(hero))["unclaimed"]
    cast.undo()
    assert cast.hp(hero) == 18
    assert cast.mei.get(at(hero))["unclaimed"]


def test_namesakes_are_told_apart(cast):
    _, (phone, _) = join_as_guest(cast), join_as_guest(cast)
    phone.post(f"/{cast.campaign}do/", {"type": "say", "text": "hi"})
    assert [member["name"] for member in cast.mei.get(f"{cast.campaign}members/")["results"]][-2:] == [
        "小華",
        "小華 (2)",
    ]
    assert cast.log()[-1]["author"] == "小華 (2)"


def test_a_guest_is_warned_before_signing_out_and_the_gm_can_make_a_way_back(cast):
    phone, guest = join_as_guest(cast)
    assert 'href="/sign-out/"' in phone.get("/account/").content.decode()
    assert "You have no password" in phone.get("/sign-out/").content.decode()
    phone.post("/sign-out/")
    link = cast.gm.post(f"{cast.campaign}members/{guest}/link/")["url"]
    phone.post(link)
    assert phone.get(f"/{cast.campaign}").status_code == 200
    assert Client().post(link).status_code == 404
    assert cast.said(cast.mei)[-1] == "The GM makes 小華 a link to sign in again"


def test_a_read_only_token_gets_no_invitations(cast):
    cast.gm.token = tokens.issue(cast.gm.user, "x", read_only=True)
    assert cast.gm.refused(f"{cast.campaign}invites/", "get") == (403, "read_only")


def test_an_invitation_asks_line_for_the_phones_own_browser(cast):
    link = re.search(r'value="(http[^"]+/join/[^"]+)"', cast.gm.page(f"{cast.campaign}members/"))[1]
    assert link.endswith("/?openExternalBrowser=1")
    assert Client().post(link, {"name": "x"}).status_code == 302


def test_replacing_a_personal_link_closes_every_other_way_in(cast):
    phone, guest = join_as_guest(cast)
    link = cast.gm.post(f"{cast.campaign}members/{guest}/link/")["url"]
    cast.mei.token = tokens.issue(User.objects.get(id=guest), "x")
    phone.post("/account/link/")
    assert (Client().post(link).status_code, cast.mei.refused(cast.campaign, "get")[0]) == (404, 401)


def test_undo_and_redo_of_a_hand_over_move_the_character(cast):
    hero = cast.hero(cast.mei)
    cast.gm.do(at(hero), "hand_over", user=cast.jun.user.id)
    undone = cast.undo()["revision"]
    assert cast.mei.get(at(hero))["mine"]
    cast.undo(revision=undone)
    assert cast.jun.get(at(hero))["mine"]
