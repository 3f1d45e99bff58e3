import pytest

from rules.board import state
from tests.rules.board.conftest import Dungeon
from tests.rules.table import MEI, refused

GLASS = [[5, 0, 5, 10]]


def test_a_window_stops_moves_and_melee_but_not_sight_light_or_shots(field):
    field.lay([4, 4], [5, 4], windows=GLASS, fog=True, dark=True, lights=[{"cell": [2, 4], "radius": 5}])
    assert field.foe in field.board(MEI).tokens
    assert "Darkness" not in field.terms()
    with refused("no_way"):
        field.move(5, 3)
    field.do("add_row", field.me, rows="weapons", values={"name": "axe", "stat": "PHY", "damage": "1"})
    with refused("not_adjacent"):
        field.do("attack", field.me, by=MEI, target=field.foe, weapon=field[field.me].sheet.weapons[-1].id)
    field.do("attack", field.me, by=MEI, target=field.foe, weapon=field.gun(field.me))


def test_players_get_only_the_parts_of_windows_that_they_have_seen():
    dungeon = Dungeon(windows=[[2, 1, 9, 1], [20, 0, 20, 10]])
    assert dungeon.board(MEI).windows == ((2, 1, 5, 1),)
    assert len(dungeon.board().windows) == 2


def test_a_window_replaces_the_wall_under_it_and_can_be_erased(dungeon):
    for _ in range(2):
        dungeon.do("draw_window", line=[5, 1, 5, 3])
    dungeon.do("draw_wall", line=[5, 1, 5, 3])
    assert dungeon.board().walls == ((5, 0, 5, 1), (5, 3, 5, 4), (5, 5, 5, 10))
    dungeon.do("erase", box=[4, 1, 6, 2])
    assert dungeon.board().windows == ((5, 2, 5, 3),)
    dungeon.do("draw_window", line=[5, 4, 5, 5])
    assert (len(dungeon.board().windows), dungeon.board().doors) == (2, ())


def test_doors_become_windows_one_by_one_or_all_that_were_drawn_open():
    doors = [{"line": [5, y, 5, y + 1], "open": y > 4} for y in (2, 4, 6, 8)]
    dungeon = Dungeon(doors=doors)
    dungeon.do("door", line=[5, 4, 5, 5])
    assert dungeon.do("make_windows")["windows"] == 2
    with refused("no_open_doors"):
        dungeon.do("make_windows")
    dungeon.do("make_windows", line=[5, 5, 5, 4])
    assert dungeon.board().windows == ((5, 6, 5, 7), (5, 8, 5, 9), (5, 4, 5, 5))

    dungeon.do("make_door", line=[5, 4, 5, 5])
    assert [(door.line[1], door.open) for door in dungeon.board().doors] == [(2, False), (4, False)]
    with refused("no_such_window"):
        dungeon.do("make_door", line=[5, 4, 5, 5])


@pytest.mark.parametrize(
    ("windows", "code"),
    [([[0, 0, 0, 1]] * (state.MOST_WALLS + 1), "too_many_walls"), ([[0, 0, 250, 0]] * 161, "walls_too_long")],
)
def test_windows_count_towards_the_limits_of_walls(dungeon, windows, code):
    with refused(code):
        dungeon.do("set_board", width=9, height=9, windows=windows)
