import pytest

from tests.rules.board.conftest import Dungeon
from tests.rules.table import JUN, MEI, refused


@pytest.mark.parametrize("system", ["alpha", "infinity", "arcana"])
def test_in_every_game_a_player_walks_and_opens_doors_without_a_fight(system):
    dungeon = Dungeon(system)
    with refused("no_known_way"):
        dungeon.walk(29, 4)
    dungeon.open_the_door()
    assert dungeon.walk(29, 4) == {"metres": 25, "cell": (29, 4), "stopped": None}
    assert dungeon.board(JUN).tokens[dungeon.me] == (29, 4)


def test_a_move_stops_at_the_first_cell_from_which_a_foe_is_seen():
    dungeon = Dungeon(walls=[[5, 0, 5, 10], [10, 0, 10, 4]])
    foe = dungeon.npc_at(12, 0)
    dungeon.open_the_door()
    assert dungeon[foe].exposure == "hidden"
    assert dungeon.walk(20, 4) == {"metres": 6, "cell": (10, 4), "stopped": "foe"}
    assert dungeon.board(MEI).tokens[foe] == (12, 0)
    assert dungeon.walk(20, 4)["stopped"] is None


def test_while_the_gm_holds_everyone_only_the_gm_moves_a_token(dungeon):
    dungeon.walk(4, 4)
    dungeon.do("hold")
    with refused("held_still"):
        dungeon.walk(1, 4)
    with refused("held_still"):
        dungeon.do("door", dungeon.me, by=MEI, door=0)
    assert dungeon.do("move", dungeon.me, to=[1, 4])["metres"] == 3


def test_nothing_on_a_map_that_is_not_shown_is_told_or_remembered(dungeon):
    dungeon.do("show")
    dungeon.do("door", door=0)
    foe = dungeon.npc_at(8, 4)
    dungeon.do("move", dungeon.me, to=[4, 4])
    assert dungeon.sentences(MEI) == []
    dungeon.do("door", door=0, open=False)
    dungeon.do("show_map", map=dungeon.map)
    assert dungeon[foe].exposure == "hidden"
    assert max(last_x for _, _, last_x in dungeon.board(MEI).known) == 4


def test_a_walk_goes_any_distance_through_a_maze():
    walls = [[0, y, 59, y] if y % 2 else [1, y, 60, y] for y in range(1, 20)]
    dungeon = Dungeon(width=60, height=20, walls=walls, doors=[], fog=False)
    dungeon.do("put", dungeon.me, cell=[0, 0])
    assert dungeon.walk(0, 19)["metres"] == 20 * 60 - 1


def test_under_fog_a_walk_crosses_a_whole_maze():
    walls = [[0, y, 59, y] if y % 2 else [1, y, 60, y] for y in range(1, 20)]
    dungeon = Dungeon(width=60, height=20, walls=walls, doors=[])
    dungeon.do("paint", layer="fog", cell=[0, 0], to=[59, 19], on=False)
    dungeon.do("put", dungeon.me, cell=[0, 0])
    assert dungeon.walk(0, 19)["metres"] == 20 * 60 - 1


def test_under_fog_a_very_long_walk_is_refused_by_name_and_a_very_far_follower_stays(monkeypatch):
    monkeypatch.setattr("rules.board.movement.MOST_CELLS_WALKED", 300)
    walls = [[0, y, 59, y] if y % 2 else [1, y, 60, y] for y in range(1, 8)]
    dungeon = Dungeon(width=60, height=8, walls=walls, doors=[])
    dungeon.do("paint", layer="fog", cell=[0, 0], to=[59, 7], on=False)
    dungeon.do("put", dungeon.me, cell=[0, 0])
    dungeon.do("put", dungeon.ally, cell=[0, 7])
    with refused("walk_too_long"):
        dungeon.walk(58, 5)
    assert dungeon.walk(59, 5)["metres"] == 300
    dungeon.do("put", dungeon.me, cell=[0, 0])
    dungeon.do("move", dungeon.me, to=[1, 0], lead=True)
    assert "left_behind" in dungeon.codes


def test_a_stop_for_a_foe_never_ends_on_someone_and_a_peaceful_npc_stops_nobody():
    dungeon = Dungeon(walls=[[5, 0, 5, 10], [10, 0, 10, 4]])
    dungeon.npc_at(12, 0)
    for cell in ((10, 4), (11, 0)):
        dungeon.do("set_peaceful", dungeon.npc_at(*cell))
    dungeon.open_the_door()
    assert dungeon.walk(20, 4) == {"metres": 7, "cell": (11, 4), "stopped": "foe"}

    town = Dungeon(walls=[[5, 0, 5, 10], [10, 0, 10, 4]])
    baker = town.npc_at(12, 0)
    town.do("set_peaceful", baker)
    town.open_the_door()
    assert town.walk(20, 4)["stopped"] is None
    assert baker in town.board(MEI).tokens


def test_someone_who_is_down_neither_walks_nor_follows(dungeon):
    dungeon.do("follow", dungeon.me, by=MEI)
    dungeon.do("damage", dungeon.me, amount=99)
    with refused("cannot_walk"):
        dungeon.walk(1, 4)
    assert dungeon.do("move", dungeon.ally, by=JUN, to=[4, 8], lead=True)["followers"] == {}


def test_a_walk_up_to_a_door_opens_it_unless_a_trap_comes_first(dungeon):
    dungeon.do("add_pin", cell=[2, 4], title="Pit", trap=True)
    assert dungeon.do("door", dungeon.me, by=MEI, door=0, walk=True)["stopped"] == "trap"
    assert not dungeon.board().doors[0].open
    assert dungeon.do("door", dungeon.me, by=MEI, door=0, walk=True)["cell"] == (4, 4)
    assert dungeon.board().doors[0].open


def test_a_lock_is_found_only_by_walking_to_it():
    dungeon = Dungeon(doors=[{"line": [5, 4, 5, 5], "locked": True}])
    assert dungeon.do("door", dungeon.me, by=MEI, door=0, walk=True)["hindered"]
    assert dungeon.codes == ["walked", "found_locked"]
    assert (dungeon.board().tokens[dungeon.me], dungeon.board().doors[0].open) == ((4, 4), False)


def test_only_those_who_have_agreed_follow_and_each_meets_what_lies_on_their_own_way(dungeon):
    def lead(*cell):
        return dungeon.do("move", dungeon.me, by=MEI, to=cell, lead=True)["followers"]

    dungeon.open_the_door()
    assert lead(8, 4) == {}
    with refused("not_yours"):
        dungeon.do("follow", dungeon.ally, by=MEI)
    dungeon.do("follow", dungeon.ally, by=JUN)
    dungeon.do("put", dungeon.ally, cell=[0, 4])
    dungeon.do("add_pin", cell=[2, 4], title="Pit", trap=True)
    assert lead(12, 4) == {dungeon.ally: {"metres": 2, "cell": (2, 4), "stopped": "trap"}}
    dungeon.do("door", door=0, open=False)
    assert lead(13, 4)[dungeon.ally]["cell"] == (2, 4)
    assert "left_behind" in dungeon.codes
    dungeon.do("door", door=0)
    assert lead(14, 4)[dungeon.ally]["cell"] == (13, 4)
