"""A board among the rest: undo, the campaign's file, and the pages."""

import re

import pytest

from core.live import relay
from tests.combat.board.maps import board, lay, map_file, noise, picture_of


def test_a_move_is_undone_after_any_amount_of_setting_up(cast):
    hero, _ = lay(cast)
    moved = cast.mei.post(f"{cast.fight}commands/", type="move", character=hero, to=[2, 4])["revision"]
    cast.step("draw_wall", line=[0, 1, 3, 1])
    cast.step("draw_door", line=[5, 4, 5, 5], locked=True)
    cast.step("paint", layer="rough", cell=[0, 0])
    cast.step("set_light", cell=[1, 1], radius=2)
    cast.step("edit_board", dark=True)
    cast.undo(cast.mei, revision=moved)
    assert (board(cast)["tokens"][hero], len(board(cast)["walls"])) == ([4, 4], 3)


def test_a_wall_is_undone_after_a_turn(cast):
    hero, _ = lay(cast)
    drawn = cast.gm.post(f"{cast.fight}commands/", type="draw_wall", line=[0, 1, 3, 1])["revision"]
    cast.mei.do(cast.fight, "move", character=hero, to=[2, 4])
    cast.mei.do(cast.fight, "end_turn", character=hero)
    cast.undo(revision=drawn)
    assert (board(cast)["tokens"][hero], len(board(cast)["walls"])) == ([2, 4], 2)


def test_a_look_behind_a_door_is_the_gms_to_undo_and_takes_the_memory_with_it(cast):
    hero, _ = lay(cast)
    before = board(cast, cast.mei)
    cast.mei.do(cast.fight, "door", character=hero, door=0)
    assert cast.mei.refused(f"{cast.campaign}undo/", revision=cast.revision)[0] == 403
    cast.undo()
    assert board(cast, cast.mei) == before


@pytest.mark.parametrize("closed", [False, True])
def test_a_board_travels_in_the_campaigns_file(cast, closed):
    hero, _ = lay(cast, file=map_file(noise((600, 400))))
    cast.step("door", door=0)
    cast.step("move", character=hero, to=[6, 4])
    cast.step("paint", layer="cover", cell=[1, 1])
    for step in ("finish", "close") * closed:
        cast.step(step)
    old, pixels = board(cast), picture_of(cast, cast.gm).tobytes()
    exported = cast.gm.request("get", f"{cast.campaign}export/").getvalue()
    campaign = cast.gm.upload("campaigns/import/", exported).json()["id"]
    [fight] = cast.gm.get(f"campaigns/{campaign}/encounters/?closed={str(closed).lower()}")["results"]
    cast.fight = f"encounters/{fight['id']}/"
    new = board(cast)
    assert sorted(new.pop("tokens").values()) == sorted(old.pop("tokens").values())
    assert (new, picture_of(cast, cast.gm).tobytes()) == (old, pixels)


def test_a_board_that_is_removed_is_gone_from_every_route_until_that_is_undone(cast):
    lay(cast, file=map_file())
    cast.step("remove_board")
    for path in ("board/pick/?to=1,1", "board/tiles/0/"):
        assert cast.mei.browser.get(f"/{cast.fight}{path}").status_code == 404
    assert "data-picks" not in cast.mei.page(cast.fight)
    cast.undo()
    assert "data-picks" in cast.mei.page(cast.fight)
    assert len(board(cast)["tokens"]) == 2


def picked(cast, by, query):
    return " ".join(re.sub("<[^>]+>", " ", by.page(f"{cast.fight}board/pick/?{query}")).split())


def test_a_pick_says_how_far_and_a_circle_who_is_inside_as_far_as_the_reader_can_see(cast):
    lay(cast)
    assert "2.5 / 15 m" in picked(cast, cast.mei, "to=2.9,3.1")
    assert "/ 15 m" not in picked(cast, cast.jun, "to=2,3")
    assert "11.5 m" in picked(cast, cast.spectator, "tool=ruler&start=0,0&to=10,3")
    circle = "tool=circle&start=7,4&to=7,7"
    assert picked(cast, cast.mei, circle) == "3 m 3 m"
    for shape in ("circle", "cone", "line"):
        assert picked(cast, cast.mei, f"tool={shape}&start=1,4&to=8,4").endswith("7 m 阿明")
    assert "3 m Brute" in picked(cast, cast.gm, circle)
    cast.gm.do(cast.fight, "door", door=0)
    assert "阿明, Brute" in picked(cast, cast.gm, circle)


def test_a_ping_on_a_secret_encounter_stays_with_the_gm(cast, monkeypatch):
    signals = []
    monkeypatch.setattr(relay, "pass_on", lambda campaign, signal: signals.append(signal))
    cast.prepare(secret=True)
    cast.step("set_board", width=5, height=5)
    cast.gm.post(f"{cast.fight}board/ping/", cell=[1, 2])
    cast.step("present")
    cast.mei.post(f"{cast.fight}board/ping/", cell=[3, 4])
    assert [(each.values["cell"], each.readers) for each in signals] == [((1, 2), ()), ((3, 4), None)]


def test_a_rewind_takes_the_tokens_and_the_turns_together(cast):
    hero, foe = lay(cast)
    cast.step("put", character=foe, cell=[7, 7])
    put = cast.revision
    cast.step("end_turn", character=hero)
    ended = cast.revision
    cast.step("door", door=0)
    cast.undo(revision=ended, rewind=True)
    assert [door["open"] for door in board(cast)["doors"]] == [False]
    cast.step("end_turn", character=hero)
    cast.undo(revision=put, rewind=True)
    assert (board(cast)["tokens"][foe], cast.gm.get(cast.fight)["active"]) == ([9, 4], hero)


def test_rewinding_a_new_map_brings_the_old_one_back_with_its_tokens(cast):
    hero, _ = lay(cast)
    before = board(cast)
    loaded = cast.gm.upload(f"{cast.fight}board/", map_file()).json()["revision"]
    cast.step("put", character=hero, cell=[1, 1])
    assert cast.gm.refused(f"{cast.campaign}undo/", revision=loaded) == (409, "undo_blocked")
    cast.undo(revision=loaded, rewind=True)
    assert board(cast) == before


def test_a_coarser_grid_stacks_no_tokens_and_lifts_no_painted_fog(cast):
    lay(cast, mine=(0, 0), theirs=(1, 1), file=map_file())
    cast.step("paint", layer="fog", cell=[3, 7])
    cast.step("align_board", across=4)
    assert sorted(board(cast)["tokens"].values()) == [[0, 0], [1, 0]]
    assert [2, 0, 0] in board(cast, cast.mei)["known"]


def test_a_campaign_still_travels_after_an_encounter_is_undone_from_under_its_board(cast):
    cast.prepare()
    made = cast.revision
    cast.step("set_board", width=5, height=5)
    cast.undo(revision=made)
    exported = cast.gm.request("get", f"{cast.campaign}export/").getvalue()
    assert cast.gm.upload("campaigns/import/", exported).status_code == 201
