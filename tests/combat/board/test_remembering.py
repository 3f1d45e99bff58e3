"""Any command can change what the party sees of a map, even one that is sent to a character."""

import pytest

from core.live import relay
from tests.cast import at
from tests.combat.board.maps import ROOM


@pytest.fixture
def explored(cast):
    """Returns the path of a map that is shown, with Mei's character and a foe who stand on one side of its wall."""
    hero, foe = cast.hero(cast.mei), cast.foe("Lurker")
    map_id = cast.gm.post(f"{cast.campaign}maps/", name="水塔")["id"]
    path = f"maps/{map_id}/"
    cast.gm.do(path, "set_board", **ROOM)
    cast.gm.do(path, "put", character=hero, cell=[1, 1])
    cast.gm.do(path, "put", character=foe, cell=[2, 2])
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=map_id)
    return path, hero, foe


def test_a_wound_from_the_sheet_of_a_foe_out_of_sight_is_not_told(cast, explored):
    path, _, foe = explored
    cast.gm.do(path, "put", character=foe, cell=[9, 4])
    before = cast.mei.get(at(foe)), cast.said(cast.mei)
    cast.gm.do(at(foe), "damage", amount=2)
    assert (cast.mei.get(at(foe)), cast.said(cast.mei)) == before
    cast.gm.do(path, "put", character=foe, cell=[2, 2])
    assert cast.mei.get(at(foe))["health"]["id"] == "hurt"


def test_what_an_archived_character_saw_stays(cast, explored):
    path, hero, _ = explored
    known = cast.jun.get(f"{path}board/")["known"]
    cast.gm.do(at(hero), "archive")
    board = cast.jun.get(f"{path}board/")
    assert (board["known"], board["in_sight"]) == (known, [])


def test_what_a_character_saw_stays_if_it_is_hidden_before_a_fight(cast):
    hero = cast.hero(cast.mei)
    cast.prepare(hero)
    cast.step("set_board", **ROOM)
    cast.step("put", character=hero, cell=[1, 1])
    known = cast.jun.get(f"{cast.fight}board/")["known"]
    cast.gm.do(at(hero), "expose", exposure="hidden")
    board = cast.jun.get(f"{cast.fight}board/")
    assert (board["known"], board["in_sight"]) == (known, [])


def test_drawing_out_of_sight_blocks_the_undo_of_no_move_and_no_move_blocks_its_undo(cast, explored):
    path, hero, _ = explored
    cast.gm.do(path, "put", character=hero, cell=[9, 4])
    cast.gm.do(path, "put", character=hero, cell=[1, 1])
    cast.mei.do(path, "move", character=hero, to=[1, 2])
    move = cast.revision
    cast.gm.do(path, "draw_wall", line=[7, 0, 7, 9])
    drawing = cast.revision
    cast.mei.post(f"{cast.campaign}undo/", revision=move)
    cast.mei.do(path, "move", character=hero, to=[1, 3])
    cast.undo(revision=drawing)
    assert [7, 0, 7, 9] not in cast.gm.get(f"{path}board/")["walls"]


def test_a_ping_through_a_closed_encounter_on_a_map_that_is_put_away_is_the_gms(cast, explored, monkeypatch):
    path, _, _ = explored
    fight = cast.gm.post("encounters/", campaign=cast.id, name="夜襲", map=path.split("/")[1])["id"]
    for step in ("present", "finish", "close"):
        cast.gm.do(f"encounters/{fight}/", step)
    cast.gm.do(f"{cast.campaign}stage/", "show")
    signals = []
    monkeypatch.setattr(relay, "pass_on", lambda campaign_id, signal: signals.append(signal))
    cast.gm.post(f"encounters/{fight}/board/ping/", cell=[1, 1])
    assert [signal.readers for signal in signals] == [()]
