import io
from pathlib import Path

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.upkeep.storage_use import images_in_use
from core.models import Campaign
from rules.board import lasting
from tests.cast import Cast, at
from tests.combat.board.maps import ROOM, map_file

FIXTURES = Path(__file__).parents[2] / "fixtures"


def names(person, campaign, query=""):
    return [each["name"] for each in person.get(f"{campaign}maps/{query}")["results"]]


def shown_lair(cast, campaign=None, hero=None):
    """Mei's character stands at the shut door of `ROOM`, and two rats wait behind it."""
    campaign, hero = campaign or cast.campaign, hero or cast.hero(cast.mei)
    map_id = cast.gm.post(f"{campaign}maps/", name="水塔")["id"]
    path = f"maps/{map_id}/"
    cast.gm.do(path, "set_board", **ROOM)
    cast.gm.do(path, "put", character=hero, cell=[4, 4])
    nest = cast.gm.do(path, "place_foes", foe="rat", count=2, cell=[9, 4], name="鼠窩")["encounter"]
    cast.gm.do(f"{campaign}stage/", "show_map", map=map_id)
    cast.fight = f"encounters/{nest}/"
    return hero, path


def imported(cast, content):
    reply = cast.gm.upload("campaigns/import/", content)
    assert reply.status_code == 201, reply.content
    return f"campaigns/{reply.json()['id']}/"


@pytest.mark.parametrize("system", ["alpha", "infinity", "arcana"])
def test_a_map_is_made_from_a_file_in_one_step_and_the_party_is_put_on_it(db, system):
    cast = Cast(system)
    hero = cast.make({}, cast.mei) if system != "alpha" else cast.hero(cast.mei)
    new = f"/{cast.campaign}maps/new/"
    assert cast.gm.browser.post(new, {"name": "壞", "file": io.BytesIO(b"no map")}).status_code == 400
    reply = cast.gm.browser.post(new, {"name": "水塔", "file": io.BytesIO(map_file())})
    map_id = reply["HX-Redirect"].rpartition("=")[2]
    path = f"maps/{map_id}/"
    assert (names(cast.gm, cast.campaign), cast.gm.get(f"{path}board/")["width"]) == (["水塔"], 12)
    assert hero in cast.gm.page(f"{path}tokens/?cell=1,1")

    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=map_id)
    assert "Pick the cell where the party arrives." in cast.gm.page(f"{cast.campaign}table/")
    assert "put_party" in cast.gm.page(f"{path}board/pick/?to=1,1")
    cast.gm.do(path, "put_party", cell=[1, 1])
    assert cast.mei.get(f"{path}board/")["tokens"] == {hero: [1, 1]}
    for _ in range(3):
        cast.undo()
    assert names(cast.gm, cast.campaign) == []
    assert "水塔" not in str(cast.log(cast.mei))


def test_the_gm_is_offered_a_cell_for_whoever_comes_to_a_shown_map_late(cast):
    hero = cast.hero(cast.mei)
    map_id = cast.gm.post(f"{cast.campaign}maps/", name="Cellar")["id"]
    path = f"maps/{map_id}/"
    cast.gm.do(path, "set_board", width=8, height=8)
    cast.gm.do(path, "put", character=hero, cell=[1, 1])
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=map_id)
    late = cast.hero(cast.jun, "Jin")
    pick = f"{path}board/pick/?to=3,3"
    assert "Put Jin here" in cast.gm.page(pick)
    assert "Put Jin here" not in cast.mei.page(pick)

    cast.gm.do(path, "put", character=late, cell=[2, 2])
    assert "Put Jin here" not in cast.gm.page(pick)


def test_a_map_is_renamed_found_archived_and_brought_back_within_the_limit(cast, monkeypatch):
    monkeypatch.setattr(lasting, "MOST_MAPS", 1)
    _, path = shown_lair(cast)
    assert cast.gm.refused(f"{cast.campaign}maps/", name="井") == (409, "too_many_maps")
    cast.gm.do(path, "edit_map", name="鐘樓")

    def finds_it(person):
        return "map" in [hit["kind"] for hit in person.get(f"{cast.campaign}search/?q=鐘樓")["results"]]

    assert finds_it(cast.gm)
    assert finds_it(cast.mei)
    assert "鐘樓" in cast.mei.page(cast.campaign)

    cast.gm.do(path, "edit_map", archived=True)
    assert not finds_it(cast.mei)
    assert cast.mei.refused(f"{path}board/", "get")[0] == 404
    assert (names(cast.gm, cast.campaign), names(cast.gm, cast.campaign, "?archived=true")) == ([], ["鐘樓"])
    assert len(cast.gm.get(f"{cast.fight}board/")["tokens"]) == 3
    assert "鼠窩" in cast.gm.page(f"{cast.campaign}table/")
    show = {"type": "show_map", "map": path.split("/")[1]}
    assert cast.gm.refused(f"{cast.campaign}stage/commands/", **show) == (409, "map_archived")

    cast.gm.post(f"{cast.campaign}maps/", name="井")
    assert cast.gm.refused(f"{path}commands/", type="edit_map", archived=False) == (409, "too_many_maps")
    cast.undo()
    cast.gm.do(path, "edit_map", archived=False)
    assert names(cast.gm, cast.campaign) == ["鐘樓"]


def test_a_full_campaign_can_take_a_maps_picture_off_to_make_room(cast, settings):
    _, path = shown_lair(cast)
    assert cast.gm.upload(f"{path}board/", map_file()).status_code == 200
    campaign = Campaign.objects.get(id=cast.id)
    assert images_in_use(campaign)
    settings.CAMPAIGN_MEGABYTES = 0
    cast.gm.do(path, "remove_picture")
    assert not images_in_use(campaign)
    assert cast.gm.get(f"{path}board/")["walls"]


def test_a_scene_leads_to_a_map(cast):
    stage = f"{cast.campaign}stage/"
    map_id = cast.gm.post(f"{cast.campaign}maps/", name="水塔")["id"]
    cast.gm.do(stage, "show", scene=cast.gm.do(stage, "create_scene", title="門口", leads_to=map_id)["scene"])
    assert "Put on: 水塔" in cast.gm.page(f"{cast.campaign}table/")
    assert "水塔" not in cast.mei.page(f"{cast.campaign}table/")


def test_a_rewind_to_the_start_of_a_fight_takes_the_exploring_after_it_and_leaves_that_before(cast):
    hero, path = shown_lair(cast)
    cast.mei.do(path, "door", character=hero, door=0)
    cast.mei.do(path, "move", character=hero, to=[5, 4])
    cast.step("start")
    start = cast.revision
    cast.step("finish")
    cast.step("close")
    cast.mei.do(path, "move", character=hero, to=[1, 1])
    cast.undo(revision=start, rewind=True)
    assert cast.gm.get(f"{path}board/")["tokens"][hero] == [5, 4]
    assert "Start the fight: 鼠窩" in cast.gm.page(f"{cast.campaign}table/")


def test_a_map_comes_back_from_the_campaigns_file_with_its_trails_and_what_waits_on_it(cast):
    hero, path = shown_lair(cast)
    cast.mei.do(path, "move", character=hero, to=[1, 1])
    before = cast.gm.get(f"{path}board/")
    copy = imported(cast, cast.gm.request("get", f"{cast.campaign}export/").getvalue())
    map_id = cast.gm.get(f"{copy}stage/")["map"]
    after = cast.gm.get(f"maps/{map_id}/board/")
    assert list(after.pop("tokens").values()) == list(before.pop("tokens").values())
    assert after == before
    assert [each["map"] for each in cast.gm.get(f"{copy}encounters/")["results"]] == [map_id]


@pytest.mark.parametrize("folder", ["format-1", "format-2"])
def test_a_board_that_an_earlier_release_stored_becomes_a_map_whole(cast, folder):
    campaign = imported(cast, (FIXTURES / folder / "alpha-campaign.zip").read_bytes())
    fights = cast.gm.get(f"{campaign}encounters/")["results"]
    paths = [f"encounters/{each['id']}/" for each in fights if cast.gm.get(f"encounters/{each['id']}/")["has_board"]]
    maps = cast.gm.get(f"{campaign}maps/")["results"]
    assert len(maps) == len(paths)
    assert maps or folder == "format-1"
    for fight, listed in zip(paths, maps, strict=True):
        before = cast.gm.get(f"{fight}board/")
        cast.gm.do(f"maps/{listed['id']}/", "edit_map", archived=False)
        assert cast.gm.get(f"{fight}board/") == before
        assert cast.gm.get(f"maps/{listed['id']}/board/") == before | {"reach": []}


def test_more_fights_on_maps_cost_the_home_page_no_more_queries(cast):
    counts = []
    for more in (1, 2):
        for _ in range(more):
            campaign = f"campaigns/{cast.gm.post('campaigns/', system='alpha', demo=True)['id']}/"
            cast.mei.post(f"invites/{cast.gm.post(f'{campaign}invites/')['code']}/accept/")
            hero = cast.gm.get(f"{campaign}characters/")["results"][0]["id"]
            cast.mei.do(at(hero), "claim")
            for each in cast.gm.get(f"{campaign}encounters/")["results"]:
                cast.gm.do(f"encounters/{each['id']}/", "finish")
            _, path = shown_lair(cast, campaign, hero)
            cast.gm.do(path, "place_foes", foe="hound", cell=[9, 1])
            cast.step("start")
        cast.mei.page("")
        with CaptureQueriesContext(connection) as queries:
            cast.mei.page("")
        counts.append(len(queries))
    assert counts[0] == counts[1]
