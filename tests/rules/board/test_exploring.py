import pytest

from tests.rules.board.conftest import Dungeon
from tests.rules.table import JUN, MEI, refused


@pytest.mark.parametrize("system", ["alpha", "infinity", "arcana"])
def test_in_every_game_a_player_walks_and_opens_doors_without_a_fight(system):
    dungeon = Dungeon(system)
    with refused("no_way"):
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
