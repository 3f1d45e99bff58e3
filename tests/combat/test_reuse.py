"""An encounter that is used again is as it was when its fight began."""

from operator import itemgetter

import pytest

from core.models import Record
from tests.cast import Cast, at
from tests.combat.board.maps import ROOM, board, map_file, picture_of


def combatants(cast):
    rows = cast.gm.get(cast.fight)["combatants"]
    return {row["character"]["name"]: (row["side"], row["hidden"], row["character"]["health"]["id"]) for row in rows}


def board_by_name(cast):
    shown = board(cast)
    tokens = {cast.gm.get(at(key))["name"]: cell for key, cell in shown["tokens"].items()}
    return shown | {"tokens": tokens}


def reuse(cast):
    cast.fight = f"encounters/{cast.step('reuse')['encounter']}/"


def prepare_an_ambush(cast):
    hero = cast.hero(cast.mei)
    cast.prepare(hero, secret=True, scene="A cellar")
    [guard] = cast.step("add_foes", foe="hound")["characters"]
    [ambusher] = cast.step("add_foes", foe="rat", hidden=True)["characters"]
    cast.gm.do(at(guard), "damage", amount=1)
    cast.step("set_board", **ROOM | {"doors": [{"line": [5, 4, 5, 5], "locked": True, "secret": True}]})
    cast.step("paint", layer="fog", cell=[0, 7], to=[2, 7])
    for character, cell in ((hero, [1, 1]), (guard, [3, 3]), (ambusher, [9, 4])):
        cast.step("put", character=character, cell=cell)
    return guard, ambusher


def play_it_through(cast, guard, ambusher):
    cast.step("start")
    cast.step("draw_door", line=[5, 4, 5, 5], locked=False, secret=False)
    cast.step("door", door=0)
    cast.step("paint", layer="fog", cell=[0, 0], to=[11, 7], on=False)
    cast.step("put", character=ambusher, cell=[2, 2])
    cast.step("hide", character=ambusher, hidden=False)
    cast.step("add_foes", foe="bandit", count=2)
    cast.step("set_scene", name="Aftermath", scene="All dead")
    cast.gm.do(at(ambusher), "damage", amount=99)
    cast.step("leave", character=guard)


@pytest.mark.parametrize("endings", [[], ["finish"], ["finish", "close"]])
def test_the_copy_equals_the_encounter_at_its_start(cast, endings):
    foes = prepare_an_ambush(cast)
    before = combatants(cast), board_by_name(cast)
    play_it_through(cast, *foes)
    for ending in endings:
        cast.step(ending)
    reuse(cast)
    assert (combatants(cast), board_by_name(cast)) == before
    copy = cast.gm.get(cast.fight)
    assert (copy["name"], copy["scene"], copy["secret"], copy["phase"]) == ("夜襲", "A cellar", True, "preparation")
    assert not set(foes) & set(copy["order"])
    cast.step("present")
    assert len(cast.mei.get(cast.fight)["order"]) == 2


def test_a_start_that_was_undone_is_not_the_one_that_is_copied(cast):
    prepare_an_ambush(cast)
    cast.step("start")
    cast.undo()
    cast.step("add_foes", foe="bandit")
    before = combatants(cast)
    cast.step("start")
    reuse(cast)
    assert combatants(cast) == before


def test_the_gms_initiatives_are_kept_and_the_players_roll_again(cast):
    hero, foe = cast.hero(cast.mei), cast.foe()
    cast.start(hero, foe)
    cast.step("finish")
    reuse(cast)
    rows = cast.gm.get(cast.fight)["combatants"]
    assert [(row["character"]["id"], row["initiative"]) for row in rows] == [(foe, 99), (hero, None)]


def test_a_surprise_is_sprung_again_by_the_new_foe(db):
    cast = Cast("infinity")
    cast.gm.patch(f"{cast.campaign}ruleset/", chapters={"manoeuvres": True})
    cast.prepare(cast.hero(cast.mei))
    [foe] = cast.step("add_foes", foe="guard")["characters"]
    cast.step("surprise", instigator=foe)
    cast.step("start")
    cast.step("finish")
    reuse(cast)
    cast.step("start")
    again = cast.gm.get(cast.fight)
    assert "surprise_round" in [event["code"] for event in max(cast.log(), key=itemgetter("revision"))["events"]]
    assert again["active"] != foe
    assert cast.gm.get(at(again["active"]))["npc"]


@pytest.mark.parametrize("gone", ["before the start", "after the fight"])
def test_a_surprise_is_called_off_when_its_instigator_is_gone(db, gone):
    cast = Cast("infinity")
    cast.gm.patch(f"{cast.campaign}ruleset/", chapters={"manoeuvres": True})
    foe = cast.foe()
    cast.prepare(cast.hero(cast.mei), foe)
    cast.step("surprise", instigator=foe)
    if gone == "before the start":
        cast.step("leave", character=foe)
    cast.step("start")
    cast.step("finish")
    cast.gm.do(at(foe), "archive")
    reuse(cast)
    assert cast.gm.get(cast.fight)["panel"]["instigator"] is None


def test_a_copy_can_be_played_and_used_again_in_its_turn(cast):
    foes = prepare_an_ambush(cast)
    before = combatants(cast), board_by_name(cast)
    play_it_through(cast, *foes)
    cast.step("finish")
    reuse(cast)
    _, *foes = cast.gm.get(cast.fight)["order"]
    play_it_through(cast, *foes)
    cast.step("finish")
    reuse(cast)
    assert (combatants(cast), board_by_name(cast)) == before


def test_a_character_that_has_since_been_archived_is_left_out(cast):
    hero, foe = cast.hero(cast.mei), cast.foe()
    cast.start(hero, foe)
    cast.step("finish")
    cast.gm.do(at(foe), "archive")
    reuse(cast)
    assert cast.gm.get(cast.fight)["order"] == [hero]


def test_the_opening_and_its_picture_travel_in_the_campaigns_file(cast):
    cast.prepare()
    [rat] = cast.step("add_foes", foe="rat", hidden=True)["characters"]
    cast.gm.upload(f"{cast.fight}board/", map_file())
    before = combatants(cast)
    cast.step("start")
    cast.step("remove_board")
    cast.step("hide", character=rat, hidden=False)
    exported = cast.gm.request("get", f"{cast.campaign}export/")
    imported = cast.gm.upload("campaigns/import/", exported.getvalue()).json()["id"]
    [fight] = cast.gm.get(f"campaigns/{imported}/encounters/")["results"]
    cast.fight = f"encounters/{fight['id']}/"
    reuse(cast)
    assert combatants(cast) == before
    assert picture_of(cast, cast.gm).convert("L").getpixel((50, 50)) > 250


def test_a_fight_from_before_openings_were_kept_is_reused_with_fresh_foes_at_their_first_cells(cast):
    guard, ambusher = prepare_an_ambush(cast)
    cast.step("start")
    cast.step("put", character=guard, cell=[0, 0])
    cast.gm.do(at(ambusher), "damage", amount=99)
    Record.objects.filter(kind="opening").delete()
    reuse(cast)
    assert {health for _, _, health in combatants(cast).values()} == {"unhurt"}
    assert sorted(board(cast)["tokens"].values()) == [[1, 1], [3, 3], [9, 4]]
