"""The quick geometry, held to the plainest reading of the rules."""

from heapq import heappop, heappush
from itertools import pairwise, product
from random import Random

import pytest

from rules.board import cells, paths, segments
from rules.board.walls import Walls

SIZE = (11, 9)
EVERY_CELL = list(product(range(SIZE[0]), range(SIZE[1])))
SEEDS = range(25)


def scattered(random):
    """Some run along the grid, some through centres and corners, and some anywhere."""

    def piece():
        step = random.choice([100, 100, 50, 1])
        x, y = (random.randrange(0, side * 100 + 1, step) for side in SIZE)
        dx, dy = (random.choice([0, random.randrange(-400, 401, step)]) for _ in SIZE)
        return x, y, min(SIZE[0] * 100, max(0, x + dx)), min(SIZE[1] * 100, max(0, y + dy))

    pieces = [each for each in dict.fromkeys(piece() for _ in range(random.randint(4, 22))) if each[:2] != each[2:]]
    doors = pieces[:3]
    opened = frozenset(door for door in doors if random.random() < 0.5)
    return Walls(SIZE, tuple(pieces[3:]), tuple(doors)), opened, [each for each in pieces if each not in opened]


def is_clear(one, other, shut):
    return not any(segments.touch(segments.between(one, other), wall) for wall in shut)


@pytest.mark.parametrize(
    ("wall", "touches"),
    [
        ((100, 0, 100, 100), True),
        ((100, 50, 100, 300), True),
        ((100, 51, 100, 300), False),
        ((0, 50, 50, 50), True),
        ((151, 50, 300, 50), False),
        ((0, 0, 300, 49), False),
    ],
)
def test_a_line_touches_a_wall_even_at_its_very_end(wall, touches):
    assert segments.touch(segments.between((0, 0), (1, 0)), wall) is touches


@pytest.mark.parametrize("seed", SEEDS)
def test_sight_is_a_line_that_touches_no_wall_and_is_mutual(seed):
    walls, opened, shut = scattered(Random(seed))
    seen = {eye: set(cells.listed(walls.field(eye, opened))) for eye in EVERY_CELL}
    assert all(eye in seen[cell] for eye in EVERY_CELL for cell in seen[eye])
    for eye in EVERY_CELL[seed % 4 :: 4]:
        assert seen[eye] == {cell for cell in EVERY_CELL if cell == eye or is_clear(eye, cell, shut)}


def plain_search(start, shut, barred, rough, diagonal):
    lengths, waiting = {}, [(0, start)]
    while waiting:
        length, cell = heappop(waiting)
        if lengths.setdefault(cell, length) != length:
            continue
        for dx, dy in product((-1, 0, 1), repeat=2):
            to = cell[0] + dx, cell[1] + dy
            if to in EVERY_CELL and to not in lengths and to not in barred and is_clear(cell, to, shut):
                step = (length + (diagonal if dx and dy else 2) * (2 if to in rough else 1), to)
                if step not in waiting:
                    heappush(waiting, step)
    return lengths


@pytest.mark.parametrize("seed", SEEDS)
def test_paths_are_as_short_as_a_plain_search_finds_and_can_be_walked(seed):
    random = Random(seed)
    walls, opened, shut = scattered(random)
    start, *barred = random.sample(EVERY_CELL, 6)
    rough, diagonal, furthest = random.sample(EVERY_CELL, 25), random.choice([2, 3]), random.choice([9, 999])
    passable = cells.of(set(EVERY_CELL) - set(barred))
    search = paths.Search(start, furthest, walls.blocked(opened), passable, cells.of(rough), diagonal, 2)
    expected = plain_search(start, shut, barred, rough, diagonal)
    found = {cell: path for cell in EVERY_CELL if (path := search.path_to(cell))}
    assert {cell: path[-1][1] for cell, path in found.items()} == {
        cell: length for cell, length in expected.items() if length <= furthest
    }
    for path in found.values():
        assert path[0] == (start, 0)
        for (cell, _), (to, length) in pairwise(path):
            assert paths.distance(cell, to, 2) == 2
            assert is_clear(cell, to, shut)
            assert length == expected[to]


@pytest.mark.parametrize("diagonal", [2, 3])
def test_a_circle_holds_just_the_cells_within_its_radius(diagonal):
    for radius in range(14):
        inside = {cell for cell in product(range(20), repeat=2) if paths.distance((3, 9), cell, diagonal) <= radius}
        assert set(cells.listed(paths.around((3, 9), radius, diagonal))) == inside


def test_the_far_corner_of_the_largest_board_does_not_wrap_round():
    last = cells.LONGEST_SIDE - 1
    walls = Walls((last + 1, last + 1), (), ())
    everywhere = walls.field((last, 0), frozenset())
    assert everywhere.bit_count() == (last + 1) ** 2
    search = paths.Search((last, 0), 3, walls.blocked(frozenset()), everywhere, 0, 3, 2)
    assert set(cells.listed(search.within(3))) == {(last, 0), (last - 1, 0), (last, 1), (last - 1, 1)}
