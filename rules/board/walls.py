"""A board's walls and doors, made ready for questions of sight and of steps. They outlast every move."""

from collections import defaultdict
from functools import cached_property, lru_cache

from rules.board import cells, paths, segments
from rules.board.cells import LONGEST_SIDE, Cell, Cells
from rules.board.segments import UNIT, Segment
from rules.board.shadows import Strips

MOST_FIELDS = 200
MOST_GLOWS = 1000
"""That are remembered."""

Step = tuple[Cell, Cell]
"""A cell, and the direction in which it is left."""
Doors = frozenset[Segment]


def _steps_of_square(x: int, y: int) -> tuple[Step, ...]:
    """Its top, its left side and its diagonals. The other two sides are its neighbours'."""
    return ((x, y), (1, 0)), ((x, y), (0, 1)), ((x, y), (1, 1)), ((x + 1, y), (-1, 1))


def _end(step: Step) -> Cell:
    (x, y), (dx, dy) = step
    return x + dx, y + dy


class Walls:
    def __init__(self, size: Cell, walls: tuple[Segment, ...], doors: tuple[Segment, ...]) -> None:
        self.size, self.walls, self.doors = size, walls, doors
        self._fields: dict[tuple[Cell, Doors], Cells] = {}
        self._glows: dict[tuple[Cell, Doors, int, int], Cells] = {}

    @cached_property
    def _strips(self) -> tuple[Strips, Strips]:
        return Strips(self.walls + self.doors, turned=False), Strips(self.walls + self.doors, turned=True)

    def _seen(self, eye: Cell, opened: Doors, furthest: int) -> Cells:
        found = cells.one(eye)
        for strips in self._strips:
            for way in (1, -1):
                found |= strips.seen(eye, way, self.size, furthest, opened)
        return found

    def field(self, eye: Cell, opened: Doors) -> Cells:
        """The cells in sight of one."""
        if (found := self._fields.get((eye, opened))) is None:
            if len(self._fields) >= MOST_FIELDS:
                self._fields.clear()
            found = self._fields[eye, opened] = self._seen(eye, opened, LONGEST_SIDE)
        return found

    def glow(self, lamp: Cell, opened: Doors, radius: int, diagonal: int) -> Cells:
        """Only the doors within its reach count, so that working one leaves nearly every glow as it was."""
        x, y, reach = lamp[0] * UNIT, lamp[1] * UNIT, (radius // paths.STRAIGHT + 1) * UNIT
        box = x - reach, y - reach, x + UNIT + reach, y + UNIT + reach
        opened = frozenset(door for door in opened if segments.share_in(door, box))
        key = (lamp, opened, radius, diagonal)
        if (found := self._glows.get(key)) is None:
            if len(self._glows) >= MOST_GLOWS:
                self._glows.clear()
            seen = self._seen(lamp, opened, radius // paths.STRAIGHT)
            found = self._glows[key] = seen & paths.around(lamp, radius, diagonal)
        return found

    @cached_property
    def _crossed(self) -> tuple[set[Step], dict[Segment, set[Step]]]:
        """The steps that walls block, and those that each door does."""
        by_walls: set[Step] = set()
        by_door: dict[Segment, set[Step]] = {door: set() for door in self.doors}
        for y, filed in self._strips[0].filed.items():
            for x, piece in filed:
                for step in _steps_of_square(x, y):
                    if min(*step[0], *_end(step)) >= 0 and segments.touch(
                        piece.whole, segments.between(step[0], _end(step))
                    ):
                        by_door.get(piece.whole, by_walls).add(step)
        return by_walls, by_door

    @cached_property
    def _blocked_by_walls(self) -> dict[Cell, Cells]:
        return _by_direction(self._crossed[0])

    def blocked(self, opened: Doors) -> dict[Cell, Cells]:
        """For each of the eight directions, the cells that cannot be left that way."""
        by_doors = _by_direction(
            {step for door, steps in self._crossed[1].items() if door not in opened for step in steps}
        )
        return {way: shut | by_doors[way] for way, shut in self._blocked_by_walls.items()}

    @cached_property
    def beside(self) -> dict[Segment, frozenset[Cell]]:
        """For each door, the cells that have a step which it alone blocks. If it blocks none, those it lies on."""
        by_walls, by_door = self._crossed
        found = {}
        for door, steps in by_door.items():
            near = [cell for step in steps - by_walls for cell in (step[0], _end(step))]
            found[door] = frozenset(near if steps else [cell for *_, under in segments.by_cell(door) for cell in under])
        return found


def _by_direction(steps: set[Step]) -> dict[Cell, Cells]:
    starts: dict[Cell, list[Cell]] = defaultdict(list)
    for start, way in steps:
        starts[way].append(start)
    found = {}
    for _, way in _steps_of_square(0, 0):
        found[way] = cells.of(starts[way])
        found[-way[0], -way[1]] = cells.shifted(found[way], way)
    return found


@lru_cache(maxsize=16)
def walls_of(size: Cell, walls: tuple[Segment, ...], doors: tuple[Segment, ...]) -> Walls:
    return Walls(size, walls, doors)


@lru_cache(maxsize=16)
def _stretches(walls: Walls, disguised: Doors) -> list[tuple[Segment, list[tuple[float, float, int, int]]]]:
    found = []
    for wall in segments.merged([*walls.walls, *disguised]):
        parts = segments.by_cell(wall)
        found.append((wall, [(start, end, cells.index(by[0]), cells.index(by[-1])) for start, end, by in parts]))
    return found


@lru_cache(maxsize=8)
def within(walls: Walls, disguised: Doors, known: Cells) -> tuple[Segment, ...]:
    """The parts of the walls that are in or beside these cells, with the `disguised` doors as more wall."""
    is_known, found = f"{known:b}"[::-1].ljust(cells.STRIDE**2, "0"), []
    for wall, stretches in _stretches(walls, disguised):
        began = None
        for start, _, one, other in stretches:
            if is_known[one] == "1" or is_known[other] == "1":
                began = start if began is None else began
            elif began is not None:
                found.append(segments.part(wall, began, start))
                began = None
        if began is not None:
            found.append(segments.part(wall, began, 1))
    return tuple(sorted((piece for piece in found if piece[:2] != piece[2:]), key=lambda piece: (piece[1], piece)))
