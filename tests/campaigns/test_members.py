from django.test import Client

from accounts.models import User
from tests.cast import at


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
