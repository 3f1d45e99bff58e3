"""The quick geometry, held to the plainest reading of the rules."""

from heapq import heappop, heappush
from itertools import pairwise, product
from random import Random

import pytest

from rules.board import cells, paths, segments
from rules.board.doorways import doorway_of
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
    doors, walls, windows = pieces[:2], pieces[4:], pieces[2:4]
    # One more door lies across two cells, in a wall of its own.
    x, y, width = random.choice([300, 450, 537]), random.randrange(150, 651, 100), random.randint(75, 100)
    top = y + random.randint(0, 100 - width)
    doors.append((x, top, x, top + width))
    walls += [(x, 0, x, top), (x, top + width, x, 900)]
    opened = frozenset(door for door in doors if random.random() < 0.7)
    return Walls(SIZE, tuple(walls), tuple(doors), tuple(windows)), opened


def meets(line, wall):
    """The wall lies a hair up and to the left. Whole numbers keep that exact."""
    x1, y1, x2, y2 = (number * 10**14 for number in wall)
    dx, dy = 10**10, 16180340000
    return segments.touch([round(2 * each) * 10**14 // 2 for each in line], (x1 - dx, y1 - dy, x2 - dx, y2 - dy))


def is_on(wall, point):
    return segments.touch(wall, point + point)


class Plain:
    """Tests every line against every wall."""

    def __init__(self, walls, doors, opened):
        self.shut = [each for each in walls + doors if each not in opened]
        runs = segments.merged(walls + doors)
        leaning = [run for run in runs if any(is_on(run, segments.centre(cell)) for cell in EVERY_CELL)]
        ends = {end for each in self.shut for end in (each[:2], each[2:])}
        self.posts = [end for end in ends if not any(is_on(run, end) for run in leaning)]
        self.doorways = [doorway for doorway in map(doorway_of, opened) if doorway and doorway.size == 1]

    def is_straight(self, start, end):
        line = start + end
        is_between_centres = all(number % 100 == 50 for number in line)
        if is_between_centres and any(is_on(line, post) for post in self.posts):
            return False
        return not any(meets(line, each) for each in self.shut)

    def is_clear(self, one, other):
        start, end = segments.centre(one), segments.centre(other)
        if one == other or self.is_straight(start, end):
            return True
        return any(
            any(meets(start + end, jamb) for jamb in jambs)
            and self.is_straight(start, middle)
            and self.is_straight(middle, end)
            for _, middle, jambs, _ in self.doorways
        )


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
    walls, opened = scattered(Random(seed))
    plain = Plain(walls.walls, walls.doors, opened)
    seen = {eye: set(cells.listed(walls.field(eye, opened))) for eye in EVERY_CELL}
    assert all(eye in seen[cell] for eye in EVERY_CELL for cell in seen[eye])
    for eye in EVERY_CELL[seed % 8 :: 8]:
        assert seen[eye] == {cell for cell in EVERY_CELL if plain.is_clear(eye, cell)}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_lamp_shines_from_its_exact_point(seed):
    random = Random(seed)
    walls, _ = scattered(random)
    plain = Plain(walls.walls, walls.doors, ())
    for lamp in random.sample(EVERY_CELL, 4):
        point = tuple(100 * each + random.randrange(100) for each in lamp)
        near = [cell for cell in EVERY_CELL if paths.distance(lamp, cell, 3) <= 8]
        lit = {cell for cell in near if plain.is_straight(point, segments.centre(cell))}
        assert set(cells.listed(walls.glow(lamp, frozenset(), 8, 3, point))) == lit


def plain_search(start, plain, barred, rough, diagonal):
    lengths, waiting = {}, [(0, start)]
    while waiting:
        length, cell = heappop(waiting)
        if lengths.setdefault(cell, length) != length:
            continue
        for dx, dy in product((-1, 0, 1), repeat=2):
            to = cell[0] + dx, cell[1] + dy
            if to in EVERY_CELL and to not in lengths and to not in barred and plain.is_clear(cell, to):
                step = (length + (diagonal if dx and dy else 2) * (2 if to in rough else 1), to)
                if step not in waiting:
                    heappush(waiting, step)
    return lengths


@pytest.mark.parametrize("seed", SEEDS)
def test_paths_are_as_short_as_a_plain_search_finds_and_can_be_walked(seed):
    random = Random(seed)
    walls, opened = scattered(random)
    plain = Plain(walls.walls + walls.windows, walls.doors, opened)
    start, *barred = random.sample(EVERY_CELL, 6)
    rough, diagonal, furthest = random.sample(EVERY_CELL, 25), random.choice([2, 3]), random.choice([9, 999])
    passable = cells.of(set(EVERY_CELL) - set(barred))
    search = paths.Search(start, furthest, walls.blocked(opened), passable, cells.of(rough), diagonal, 2)
    expected = plain_search(start, plain, barred, rough, diagonal)
    found = {cell: path for cell in EVERY_CELL if (path := search.path_to(cell))}
    assert {cell: path[-1][1] for cell, path in found.items()} == {
        cell: length for cell, length in expected.items() if length <= furthest
    }
    for path in found.values():
        assert path[0] == (start, 0)
        for (cell, _), (to, length) in pairwise(path):
            assert paths.distance(cell, to, 2) == 2
            assert plain.is_clear(cell, to)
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
