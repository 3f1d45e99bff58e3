"""Real maps have walls through the centres of cells, doors across two cells, and walls at any angle."""

from itertools import pairwise, product
from random import Random

import pytest

from rules.board import cells, paths, segments
from rules.board.standing import require_board_state
from rules.board.walls import Walls
from rules.views.board import doors_beside
from tests.rules.board.conftest import Dungeon
from tests.rules.table import MEI, refused

SIZE = (10, 10)
EVERY_CELL = set(product(range(10), repeat=2))
SHUT = frozenset()


def seen(walls, eye, opened=SHUT):
    return set(cells.listed(walls.field(eye, opened)))


def reached(walls, start, opened=SHUT):
    search = paths.Search(start, 999, walls.blocked(opened), cells.of(EVERY_CELL), 0, 3, 1)
    return set(cells.listed(search.within(999)))


@pytest.mark.parametrize(
    "wall", [(0, 0, 1000, 1000), (1000, 0, 0, 1000), (450, 0, 450, 1000), (0, 250, 1000, 250), (0, 100, 1000, 433)]
)
def test_each_cell_under_a_wall_belongs_to_one_side_of_it(wall):
    walls = Walls(SIZE, (wall,), ())
    sides = {frozenset(seen(walls, cell)) for cell in EVERY_CELL}
    assert sorted(len(side) for side in sides)[0] > 10
    assert (len(sides), sum(len(side) for side in sides)) == (2, 100)
    assert all(reached(walls, min(side)) == side for side in sides)


@pytest.mark.parametrize("seed", range(20))
def test_a_room_whose_corners_are_on_centres_and_grid_lines_is_sealed(seed):
    random = Random(seed)
    corners = [
        (x + random.randrange(0, 201, 50), y + random.randrange(0, 201, 50))
        for x, y in ((100, 100), (650, 100), (650, 650), (100, 650))
    ]
    walls = Walls(SIZE, tuple(start + end for start, end in pairwise([*corners, corners[0]])), ())
    inside, outside = reached(walls, (4, 4)), reached(walls, (0, 0))
    assert (inside & outside, inside | outside) == (set(), EVERY_CELL)
    assert all(seen(walls, cell) <= inside for cell in inside)


@pytest.mark.parametrize("seed", range(30))
def test_a_doorway_is_passed_straight_when_open_and_is_plain_wall_when_shut(seed):
    random = Random(seed)
    x, width = random.choice([500, 450, 520, 545]), random.choice([75, 76, 90, 100])
    top = random.choice([450, 550 - width, 500 - width // 2, random.randrange(400, 500)])

    def turned(*numbers):
        return numbers[::-1] if seed % 2 else numbers

    door = turned(x, top, x, top + width)
    walls = Walls(SIZE, (turned(x, 0, x, top), turned(x, top + width, x, 1000)), (door,))
    opened = frozenset([door])
    rows = [y for y in range(10) if top < y * 100 + 50 < top + width] or [4, 5]
    column = (x - 51) // 100
    for y in rows:
        near, far = turned(column, y), turned(column + 1, y)
        assert {turned(each, y) for each in range(10)} <= seen(walls, near, opened) & seen(walls, turned(0, y), opened)
        assert not cells.has(walls.blocked(opened)[turned(1, 0)], near)
        assert {near, far} <= walls.cells_beside_door[door]

    plain = Walls(SIZE, (turned(x, 0, x, 1000),), ())
    assert walls.blocked(SHUT) == plain.blocked(SHUT)
    assert all(seen(walls, cell) == seen(plain, cell) for cell in EVERY_CELL)


def test_a_doorway_leads_only_into_its_corridor_and_a_slit_leads_nowhere():
    door = (500, 460, 500, 550)
    room = ((500, 0, 500, 460), (500, 550, 500, 1000))
    corridor = ((500, 460, 1000, 460), (500, 560, 1000, 560))
    walls, opened = Walls(SIZE, room + corridor, (door,)), frozenset([door])
    beyond = {cell for cell in reached(walls, (0, 0), opened) | seen(walls, (4, 4), opened) if cell[0] > 4}
    assert beyond == {(x, 5) for x in range(5, 10)}

    slit = (500, 470, 500, 530)
    walls = Walls(SIZE, ((500, 0, 500, 470), (500, 530, 500, 1000)), (slit,))
    assert (5, 4) not in seen(walls, (4, 4), frozenset([slit]))


def test_a_large_token_does_not_squeeze_through_a_doorway_across_two_cells():
    dungeon = Dungeon(doors=[{"line": [5, 4.5, 5, 5.5], "open": True}], fog=False)
    dungeon.do("put", dungeon.ally, cell=[0, 0])
    assert dungeon.walk(9, 4)["metres"] == 9
    dungeon.do("set_size", dungeon.me, cells=2)
    with refused("no_known_way"):
        dungeon.walk(0, 4)


@pytest.mark.parametrize("seed", range(12))
def test_a_door_drawn_near_a_slanted_wall_moves_onto_it_and_a_secret_one_leaves_no_trace(seed):
    random = Random(seed)
    lean = random.randrange(-30, 31) / 100
    wall = [5 + lean, 0, 5.07 - lean, 10]
    dungeon = Dungeon(walls=[wall], doors=[])
    before = dungeon.board(MEI)
    dungeon.do("draw_door", line=[5, 4, 5, 5], secret=True)
    assert dungeon.board(MEI) == before

    line = dungeon.board().doors[0].line
    assert segments.touch(segments.from_line(line), (0, 450, 3000, 450))
    dungeon.do("draw_door", line=[5, 4, 5, 5], secret=False)
    assert [door.line for door in dungeon.board().doors] == [line]
    dungeon.open_the_door()
    assert dungeon.walk(9, 4)["metres"] == 5


def test_a_door_across_a_bend_cuts_both_walls_and_one_that_stands_off_a_wall_cuts_none():
    dungeon = Dungeon(walls=[[5, 0, 5.2, 4.5], [5.2, 4.5, 5, 10]], doors=[])
    dungeon.do("draw_door", line=[4, 1, 5, 1])
    dungeon.do("draw_door", line=[5, 4, 5, 5])
    board = dungeon.board()
    assert board.walls == ((5, 0, 5.18, 3.99), (5.18, 5.01, 5, 10))
    assert [door.line for door in board.doors] == [(4, 1, 5, 1), (5.18, 3.99, 5.18, 5.01)]


def test_a_lamp_lights_its_own_side_of_a_wall_and_is_not_seen_from_the_other():
    lamp = {"cell": [4, 4], "point": [4.15, 4.5], "radius": 3}
    dungeon = Dungeon(walls=[[4.3, 0, 4.3, 10]], doors=[], dark=True, lights=[lamp])
    assert {last for _, _, last in dungeon.board().lit} == {3}
    assert len(dungeon.board(MEI).lights) == 1

    dungeon = Dungeon(walls=[[4.7, 0, 4.7, 10]], doors=[], dark=True, lights=[lamp | {"point": [4.85, 4.5]}])
    assert (dungeon.board(MEI).lights, dungeon.board(MEI).lit) == ((), ())


@pytest.mark.parametrize("lean", [0.13, 0.29])
def test_a_secret_door_leaves_no_trace_in_a_slanted_wall_that_is_partly_out_of_sight(lean):
    dungeon = Dungeon(walls=[[5 + lean, 0, 5 - lean, 10], [3, 7, 5, 7]], doors=[])
    dungeon.walk(4, 9)
    dungeon.walk(4, 4)
    before = dungeon.board(MEI)
    dungeon.do("draw_door", line=[5, 2, 5, 3], secret=True)
    assert dungeon.board(MEI) == before


def test_a_large_token_fits_a_doorway_of_its_own_width_that_lies_across_one_more_cell():
    dungeon = Dungeon(doors=[{"line": [5, 4.5, 5, 6.5], "open": True}], fog=False)
    dungeon.do("put", dungeon.ally, cell=[0, 0])
    dungeon.do("set_size", dungeon.me, cells=2)
    assert dungeon.walk(9, 4)["metres"] == 9
    dungeon.do("set_size", dungeon.me, cells=3)
    with refused("no_known_way"):
        dungeon.walk(0, 4)


def test_a_door_in_a_double_wall_goes_through_both_faces_as_one_door():
    dungeon = Dungeon(walls=[[4.9, 0, 4.9, 10], [5.2, 0, 5.2, 10]], doors=[])
    before = dungeon.board(MEI)
    dungeon.do("draw_door", line=[5, 4, 5, 5], secret=True)
    assert dungeon.board(MEI) == before
    dungeon.do("draw_door", line=[5, 4, 5, 5], secret=False)
    dungeon.open_the_door()
    assert dungeon.walk(9, 4)["metres"] == 5
    assert len(doors_beside(require_board_state(dungeon.play()), cells.single((4, 4)), whole=False)) == 1
    dungeon.do("door", door=1, open=False)
    assert [door.open for door in dungeon.board().doors] == [False, False]


def test_a_window_in_a_double_wall_is_seen_through():
    dungeon = Dungeon(walls=[[4.9, 0, 4.9, 10], [5.2, 0, 5.2, 10]], doors=[])
    dungeon.do("draw_window", line=[5, 4, 5, 5])
    assert (4, 0, 29) in dungeon.board(MEI).in_sight
