"""A person's own characters, and their ways to a table and back."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts import tokens
from accounts.models import User
from tests.cast import STATS, Cast, at
from tests.guests import open_way_back, text_of
from tests.pictures import picture
from tests.sheets.test_characters import upload


@pytest.fixture
def own(cast):
    return cast.mei.post("vault/", system="alpha", name="阿明", sheet={"archetype": "scholar", "stats": STATS})["id"]


def bring(cast, own):
    return cast.mei.post(f"vault/{own}/bring/", campaign=cast.id)


@pytest.mark.parametrize("system", ["alpha", "arcana", "infinity"])
def test_a_guest_edits_rolls_shares_and_undoes_with_no_campaign(cast, system):
    User.objects.filter(id=cast.outsider.user.id).update(guest=True)
    guest = cast.outsider
    made = guest.post("vault/", system=system, name="旅人", sheet={"stats": STATS} if system == "alpha" else {})
    guest.patch(at(made["id"]), name="浪人")
    guest.post(f"campaigns/{made['campaign']}/undo/")
    assert guest.post(f"campaigns/{made['campaign']}/rolls/", expression="1d6", faces=[4])["result"]["total"] == 4
    assert "旅人" in cast.jun.client.get(guest.post(f"{at(made['id'])}link/")["url"]).content.decode()
    assert guest.get("campaigns/")["results"] == []
    assert [each["name"] for each in guest.get("vault/")["results"]] == ["旅人"]


def test_nobody_can_be_invited_to_a_vault(cast, own):
    vault = cast.mei.get(f"vault/{own}/")["campaign"]
    assert cast.mei.refused(f"campaigns/{vault}/invites/")[0] == 403
    assert cast.mei.refused(f"campaigns/{vault}/members/{cast.mei.user.id}/", "delete")[0] >= 400
    assert cast.mei.get(f"vault/{own}/")["name"] == "阿明"


def test_what_is_brought_is_a_copy_with_its_portrait_and_notes(cast, own):
    upload(cast.mei, own, picture())
    cast.mei.patch(at(own), background="流浪", notes="欠債")
    seated = bring(cast, own)["character"]
    cast.gm.do(at(seated), "damage", amount=3)
    there = cast.mei.get(at(seated))
    assert (there["background"], there["notes"], cast.mei.get(at(own))["sheet"]["damage"]) == ("流浪", "欠債", 0)
    assert cast.jun.request("get", f"{at(seated)}portrait/").status_code == 200
    assert cast.mei.refused(f"vault/{own}/bring/", campaign=cast.id) == (409, "at_the_table_already")


def test_one_that_was_left_at_a_table_is_claimed_again_and_not_doubled(cast, own):
    seated = bring(cast, own)["character"]
    cast.mei.submit(f"{cast.campaign}leave/", {})
    cast.mei.post(f"invites/{cast.gm.post(f'{cast.campaign}invites/')['code']}/accept/")
    assert cast.mei.refused(f"vault/{own}/bring/", campaign=cast.id) == (409, "left_at_the_table")
    cast.mei.do(at(seated), "claim")


def test_a_character_is_brought_again_after_its_bringing_was_undone(cast, own):
    bring(cast, own)
    cast.undo()
    assert cast.gm.get(at(bring(cast, own)["character"]))["name"] == "阿明"


def test_the_gm_sees_what_house_rules_make_of_it(cast, own):
    cast.mei.do(at(own), "add_row", rows="weapons", template="axe")
    cast.gm.patch(f"{cast.campaign}ruleset/", weapons={"axe": {"damage": "1d4"}})
    brought = bring(cast, own)
    [remark] = brought["differences"]
    assert remark in cast.gm.get(at(brought["character"]))["gm_notes"]


def test_a_table_of_another_game_refuses_it(cast, own):
    assert cast.mei.refused(f"vault/{own}/bring/", campaign=Cast("arcana").id) == (409, "table_plays_another_game")


def test_keeping_makes_a_version_and_leaves_the_gms_notes_behind(cast, own):
    seated = bring(cast, own)["character"]
    cast.gm.patch(at(seated), sheet={"stats": {"PHY": 18}}, gm_notes="叛徒")
    assert [cast.mei.post(f"{at(seated)}keep/")["id"] for _ in range(2)] == [own, own]
    [version] = cast.mei.get(f"vault/{own}/versions/")["results"]
    kept = cast.mei.request("get", f"{at(own)}export/json/").content.decode()
    assert ("叛徒" in kept, version["followed_by"]) == (False, "篝火之夜")
    assert cast.mei.get(f"vault/{own}/")["sheet"]["stats"]["PHY"] == 18
    assert cast.mei.post(f"vault/{own}/versions/{version['id']}/")["sheet"]["stats"]["PHY"] == 17
    assert len(cast.mei.get(f"vault/{own}/versions/")["results"]) == 2


def test_a_player_who_leaves_is_offered_their_character(cast):
    hero = cast.hero(cast.mei)
    assert "Keep 阿明" in cast.mei.page(f"{cast.campaign}leave/")
    cast.mei.submit(f"{cast.campaign}leave/", {"keep": hero})
    assert [each["name"] for each in cast.mei.get("vault/")["results"]] == ["阿明"]
    assert cast.mei.get("campaigns/")["results"] == []


def test_a_deleted_campaign_still_gives_up_its_characters(cast):
    hero = cast.hero(cast.mei)
    cast.gm.request("delete", cast.campaign)
    assert "Keep 阿明" in cast.mei.page("")
    assert cast.jun.refused(f"{at(hero)}keep/")[0] == 403
    assert cast.mei.get(f"vault/{cast.mei.post(f'{at(hero)}keep/')['id']}/")["name"] == "阿明"


def test_a_token_that_is_held_to_a_campaign_reaches_no_vault(cast, own):
    hero = cast.hero(cast.mei, "乙")
    cast.mei.token = tokens.issue(cast.mei.user, "held", campaign=cast.id)
    for path in ("vault/", f"vault/{own}/", at(own), "me/data/"):
        assert cast.mei.refused(path, "get")[0] in (403, 404)
    assert cast.mei.refused(f"{at(hero)}keep/")[0] == 403
    assert [each["id"] for each in cast.mei.get("characters/")["results"]] == [hero]


def test_a_gm_gets_no_way_into_a_guests_vault(cast):
    User.objects.filter(id=cast.mei.user.id).update(guest=True)
    own = cast.mei.post("vault/", system="arcana", name="旅人")["id"]
    borrowed = open_way_back(cast, cast.mei.user.id)
    assert [borrowed.get(f"/{path}").status_code for path in (cast.campaign, at(own))] == [200, 404]
    assert "旅人" not in text_of(borrowed.get("/"))


def test_home_lists_characters_in_a_fixed_number_of_queries(cast, own):
    counts = []
    for name in ("甲", "乙"):
        for _ in range(2):
            Cast().hero(cast.mei, name)
        cast.mei.page("")
        with CaptureQueriesContext(connection) as queries:
            assert cast.mei.page("").count(f">{name}</a>") == 2
        counts.append(len(queries))
    assert counts[0] == counts[1]
