"""What the table page offers leads somewhere, and what it reports is whole."""

import pytest

from tests.cast import Cast, at
from tests.combat.board.maps import ROOM, board, encoded, lay, map_file, noise


def next_step(cast):
    reply = cast.gm.browser.get(f"/{cast.campaign}live/table_page/?poll&as=gm")
    return str(reply.json()["regions"]["steps"])


def test_after_a_fight_the_next_step_is_what_the_new_scene_leads_to(cast):
    cast.start(cast.hero(cast.mei), cast.foe())
    cast.step("finish")
    cast.prepare(secret=True)
    next_fight = cast.fight.split("/")[1]
    scene = cast.gm.post(f"{cast.campaign}scenes/", title="Dawn", leads_to=next_fight)["id"]
    cast.gm.do(f"{cast.campaign}stage/", "show", scene=scene)
    assert "Start the fight" in next_step(cast)
    assert next_fight in next_step(cast)
    assert 'data-view="play"' in cast.gm.page(f"{cast.campaign}table/")


def test_the_route_stops_offering_a_scene_whose_fight_is_over(cast):
    cast.prepare(cast.hero(cast.mei), cast.foe(), secret=True)
    scene = cast.gm.post(f"{cast.campaign}scenes/", title="Ambush", leads_to=cast.fight.split("/")[1])["id"]
    route = f"{cast.campaign}route/"
    town, tower = (cast.gm.do(route, "add_place", name=name, x=1, y=1)["place"] for name in ("Town", "Tower"))
    cast.gm.do(route, "edit_place", place=tower, scenes=[scene])
    cast.gm.do(route, "add_leg", between=[town, tower], minutes=1)
    cast.gm.do(f"{cast.campaign}stage/", "show_route")
    cast.gm.do(route, "travel", to=tower)
    assert "Put on: Ambush" in next_step(cast)
    for step in ("start", "finish", "close"):
        cast.step(step)
    assert "Put on: Ambush" not in next_step(cast)


@pytest.mark.parametrize("system", ["alpha", "infinity"])
def test_the_board_offers_an_attack_only_while_an_action_is_left(db, system):
    cast = Cast(system)
    hero, foe = cast.hero(cast.mei), cast.foe()
    cast.start(hero, foe)
    cast.step("set_board", width=5, height=5)
    cast.step("put", character=hero, cell=[1, 1])
    cast.step("put", character=foe, cell=[2, 1])
    pick = f"{cast.fight}board/pick/?to=2,1"
    assert "data-attack" in cast.mei.page(pick)
    cast.mei.do(cast.fight, "act", character=hero, kind="main" if system == "alpha" else "standard", text="shouts")
    assert "data-attack" not in cast.mei.page(pick)
    assert "No action is left for an attack." in cast.mei.page(pick)


@pytest.mark.parametrize("file", [map_file(), encoded(noise((60, 40)))], ids=["map", "picture"])
def test_an_upload_takes_darkness_fog_and_metres(cast, file):
    cast.prepare()
    cast.gm.upload(f"{cast.fight}board/", file, metres="2", dark="true", fog="false")
    assert [board(cast)[field] for field in ("metres", "dark", "fog")] == [2, True, False]


def test_a_forecast_says_what_it_leaves_out_of_this_encounter(cast):
    def left_out():
        return " ".join(sentence["en"] for sentence in cast.gm.post(f"{cast.fight}forecast/", fights=1)["leaves_out"])

    lay(cast, **ROOM)
    assert "walls" in left_out()
    assert "walls" in cast.gm.submit(f"{cast.fight}forecast/", {"fights": 1}).content.decode()
    cast.step("remove_board")
    assert "walls" not in left_out()


def test_a_copy_keeps_the_whole_of_a_long_name(cast):
    names = []
    for name in ("名" * 76, "名" * 80):
        copy = cast.gm.do(at(cast.foe(name)), "copy")["character"]
        names.append(cast.gm.get(at(copy))["name"])
    assert names == ["名" * 76 + " (2)", "名" * 80]


def test_a_library_foe_whose_name_leaves_no_room_for_a_number_is_refused_by_name(cast):
    cast.gm.patch(f"{cast.campaign}ruleset/", foes={"rat": {"name": "鼠" * 76}})
    cast.prepare()
    assert cast.gm.refused(f"{cast.fight}commands/", type="add_foes", foe="rat") == (409, "foe_name_too_long")
