"""Players get only what they saw of a map, as they last saw it."""

import pytest

from rules.characters import Viewer
from tests.rules.board.conftest import ROOM, Dungeon
from tests.rules.board.test_fog import has
from tests.rules.table import JUN, MEI, refused

CUPBOARD = {"walls": [[5, 0, 5, 10], [8, 6, 8, 10]], "doors": [{"line": [5, 4, 5, 5]}, {"line": [8, 7, 8, 8]}]}
EDITS = [
    {"type": "draw_wall", "line": [7, 0, 7, 6]},
    {"type": "draw_door", "line": [8, 8, 8, 9]},
    {"type": "draw_door", "line": [8, 7, 8, 8], "secret": True},
    {"type": "erase", "box": [7, 6, 9, 9]},
    {"type": "paint", "layer": "cover", "cell": [6, 4]},
    {"type": "paint", "layer": "rough", "cell": [6, 0], "to": [6, 9]},
    {"type": "set_board", "width": 30, "height": 10, **ROOM},
]


def drawing(board):
    return board.model_dump(include={"walls", "windows", "doors", "cover", "rough", "pins"})


@pytest.fixture
def left_behind():
    """The party has looked into the right room, and has shut its door again."""
    dungeon = Dungeon(**CUPBOARD)
    dungeon.open_the_door()
    dungeon.walk(6, 4)
    dungeon.walk(4, 4)
    dungeon.do("door", dungeon.me, by=MEI, door=0, open=False)
    return dungeon


@pytest.mark.parametrize("edit", EDITS, ids=str)
@pytest.mark.parametrize("is_shown", [True, False])
def test_what_is_drawn_in_a_room_that_was_left_is_learnt_by_going_back(left_behind, edit, is_shown):
    dungeon = left_behind
    last_seen = dungeon.board(MEI)
    if not is_shown:
        dungeon.do("show")
    dungeon.do(**edit)
    dungeon.do("paint", layer="cover", cell=[29, 0])
    dungeon.do("show_map", map=dungeon.map)
    assert dungeon.board(MEI) == last_seen

    dungeon.do("door", dungeon.me, by=MEI, door=0)
    dungeon.walk(6, 4)
    seen_again = drawing(dungeon.board(MEI))
    assert seen_again != drawing(last_seen)
    dungeon.walk(4, 4)
    dungeon.do("door", dungeon.me, by=MEI, door=0, open=False)
    assert drawing(dungeon.board(MEI)) | {"doors": 0} == seen_again | {"doors": 0}


def test_a_pin_in_a_room_that_was_left_reaches_the_players_at_once(left_behind):
    left_behind.do("draw_wall", line=[7, 0, 7, 6])
    pin = left_behind.do("add_pin", cell=[6, 4], title="Altar")["pin"]
    assert [each.title for each in left_behind.board(MEI).pins] == ["Altar"]
    left_behind.do("remove_pin", pin=pin)
    assert left_behind.board(MEI).pins == ()


def test_rough_ground_that_was_painted_out_of_sight_costs_what_it_really_does(field):
    field.lay([6, 4], [29, 9], **ROOM)
    field.do("put", field.me, cell=[4, 4])
    field.do("door", door=0)
    field.do("put", field.me, cell=[4, 3])
    field.do("paint", layer="rough", cell=[8, 4], to=[29, 4])
    assert field.preview("move", field.me, by=MEI, to=[17, 4]).metres == 14
    assert field.move(17, 4) == 14
    assert (field.board().tokens[field.me], "stopped_short" in field.codes) == ((12, 4), True)


def test_only_the_part_of_a_new_wall_that_is_in_sight_is_learnt(left_behind):
    left_behind.do("draw_wall", line=[3, 1, 9, 1])
    assert [wall for wall in left_behind.board(MEI).walls if wall[1] == wall[3]] == [(3, 1, 5, 1)]


def test_a_path_is_planned_by_what_was_seen_and_stops_at_what_is_there():
    dungeon = Dungeon()
    dungeon.open_the_door()
    dungeon.walk(6, 4)
    dungeon.walk(4, 0)
    planned = dungeon.preview("move", dungeon.me, by=MEI, to=[12, 0])
    dungeon.do("draw_wall", line=[9, 0, 9, 3])
    dungeon.do("paint", layer="rough", cell=[10, 0], to=[12, 2])
    assert dungeon.preview("move", dungeon.me, by=MEI, to=[12, 0]) == planned
    dungeon.do("draw_wall", line=[9, 3, 9, 10])
    assert dungeon.walk(12, 0)["cell"][0] == 8


def test_a_door_that_was_erased_out_of_sight_is_refused_as_any_far_door_is(left_behind):
    left_behind.do("erase", box=[7, 6, 9, 9])
    with refused("not_beside_door"):
        left_behind.do("door", left_behind.me, by=MEI, line=[8, 7, 8, 8])


def test_drawing_and_walking_store_nothing_in_common(left_behind):
    def changed_by(*command, **fields):
        before = left_behind.world.parts()
        left_behind.do(*command, **fields)
        return {type(state).__name__ for key, state in left_behind.world.parts().items() if state != before.get(key)}

    left_behind.do("door", door=0)
    left_behind.walk(4, 0)
    assert changed_by("draw_wall", line=[2, 0, 2, 3]) == {"Board"}
    assert changed_by("draw_wall", line=[9, 0, 9, 3]) == {"Board"}
    assert changed_by("move", left_behind.me, to=[6, 4]) == {"Trail"}
    assert changed_by("move", left_behind.me, to=[4, 0]) == {"Trail"}


def test_one_end_of_a_long_door_gives_only_that_end():
    dungeon = Dungeon(walls=[[0, 6, 5, 6]], doors=[{"line": [5, 0, 5, 10]}])
    assert [door.line for door in dungeon.board(MEI).doors] == [(5, 0, 5, 6)]
    dungeon.walk(4, 4)
    with refused("no_such_door"):
        dungeon.do("door", dungeon.me, by=MEI, line=[5, 0, 5, 10])
    dungeon.do("door", dungeon.me, by=MEI, line=[5, 0, 5, 6])
    assert dungeon.board().doors[0].open


def test_cover_in_fog_has_no_part_in_an_attack(field):
    field.lay([0, 0], [5, 0])
    field.do("paint", layer="fog", cell=[4, 0])
    in_the_open = field.terms(by=MEI)
    field.do("paint", layer="cover", cell=[4, 0])
    assert field.terms(by=MEI) == in_the_open
    field.do("paint", layer="fog", cell=[4, 0], on=False)
    assert field.terms(by=MEI) != in_the_open


def test_what_a_hidden_character_sees_is_for_its_own_player_until_it_stops_hiding(dungeon):
    dungeon.do("expose", dungeon.me, exposure="hidden")
    dungeon.do("put", dungeon.me, cell=[6, 0])
    foe = dungeon.npc_at(29, 9)
    others_have = dungeon.board(JUN)
    assert (has(others_have.known, (6, 0)), dungeon[foe].exposure) == (False, "hidden")
    assert dungeon.walk(9, 0)["stopped"] is None
    assert dungeon.board(MEI).tokens[dungeon.me] == (9, 0)
    dungeon.do("put", dungeon.me, cell=[1, 1])
    assert dungeon.board(JUN) == dungeon.board(Viewer()) == others_have
    assert has(dungeon.board(MEI).known, (6, 0))
    dungeon.do("expose", dungeon.me, exposure="open")
    assert has(dungeon.board(JUN).known, (6, 0))


@pytest.mark.parametrize(
    "command",
    [
        {"type": "put", "cell": None},
        {"type": "archive"},
        {"type": "expose", "exposure": "hidden"},
        {"type": "draw_wall", "line": [7, 0, 7, 10], "character": None},
        {"type": "edit_board", "darkness_hides": True, "character": None},
    ],
    ids=str,
)
def test_whatever_shrinks_the_view_leaves_it_remembered(dungeon, command):
    dungeon.do("put", dungeon.me, cell=[6, 0])
    known = dungeon.board(JUN).known
    dungeon.do(**{"character": dungeon.me} | command)
    board = dungeon.board(JUN)
    assert (board.known, has(board.in_sight, (20, 0))) == (known, False)
    dungeon.do("forget")
    assert not has(dungeon.board(JUN).known, (20, 0))


def test_a_view_is_remembered_if_the_party_is_moved_while_the_map_is_put_away(dungeon):
    dungeon.do("put", dungeon.me, cell=[6, 0])
    dungeon.do("show")
    dungeon.do("put", dungeon.me, cell=[1, 1])
    dungeon.do("show_map", map=dungeon.map)
    assert has(dungeon.board(JUN).known, (20, 0))


def test_the_way_up_to_a_door_goes_by_the_walls_that_were_seen(left_behind):
    left_behind.do("door", door=0)
    left_behind.walk(4, 0)
    plan = {"character": left_behind.me, "by": MEI, "line": [8, 7, 8, 8], "walk": True}
    way = left_behind.preview("door", **plan)
    left_behind.do("draw_wall", line=[7.9, 6, 7.9, 9])
    assert left_behind.preview("door", **plan) == way
