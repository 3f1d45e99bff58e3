"""This module reads a Universal VTT map, as Dungeondraft, DungeonFog and Arkenforge write it.

The file is JSON. It holds a picture in Base64, with walls, doors and lights whose positions are measured in cells.
The models here keep the format's own field names.
"""

from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import pairwise
from math import ceil, floor, hypot
from typing import Annotated

from pydantic import Base64Bytes, Field, ValidationError

from core.web.problems import field_at_fault
from rules.board import segments
from rules.board.cells import LONGEST_SIDE
from rules.board.editing import BoardPlan
from rules.board.segments import Line
from rules.board.state import LARGEST_RADIUS, Door, Light
from rules.core.base import Lenient
from rules.errors import InvalidError, TooLargeError

MOST_NUMBERS = 400_000
DEFAULT_CELL_METRES = 1.5
"""Such maps are usually drawn with cells of five feet."""
SMALLEST_BEND = 0.05
"""A wall is straightened where that moves it by no more than this fraction of a cell."""
MOST_SKIPPED_POINTS = 30
"""No more points than this are dropped in a row, because each one is tested again with every point that follows."""

Number = Annotated[float, Field(ge=-100_000, le=100_000)]


class Point(Lenient):
    """A point is measured in cells."""

    x: Number
    y: Number


class Resolution(Lenient):
    """This gives the map's size, and the point that is its top left corner."""

    map_origin: Point = Point(x=0, y=0)
    map_size: Point


class Portal(Lenient):
    """A portal is a door between two points."""

    bounds: tuple[Point, Point]
    closed: bool = True


class Lamp(Lenient):
    """A lamp is a light. Its range is in cells."""

    position: Point
    range: Number


def _distance_to_line(point: Point, start: Point, end: Point) -> float:
    """Returns how far a point is from the nearest point of the line between `start` and `end`."""
    dx = end.x - start.x
    dy = end.y - start.y
    length_squared = (dx * dx + dy * dy) or 1
    # The nearest point is this fraction of the way along the line, but it cannot be beyond either end.
    along = ((point.x - start.x) * dx + (point.y - start.y) * dy) / length_squared
    along = min(1, max(0, along))
    return hypot(point.x - start.x - along * dx, point.y - start.y - along * dy)


def _can_skip(points: list[Point], start: Point, end: Point) -> bool:
    """Returns whether one straight wall from `start` to `end` can stand in for a wall through these points."""
    if len(points) > MOST_SKIPPED_POINTS:
        return False
    return all(_distance_to_line(point, start, end) <= SMALLEST_BEND for point in points)


def _simplified(points: list[Point]) -> list[Point]:
    """Returns a wall's points without those that barely bend it. A cave or a pillar is drawn with thousands."""
    if len(points) < 2:
        return points
    kept = [points[0]]
    skipped: list[Point] = []
    for point, next_point in pairwise(points[1:]):
        skipped.append(point)
        if not _can_skip(skipped, kept[-1], next_point):
            kept.append(point)
            skipped = []
    kept.append(points[-1])
    return kept


class MapFile(Lenient):
    """These are the parts of a map file that a board can use."""

    resolution: Resolution
    image: Base64Bytes = b""
    line_of_sight: list[list[Point]] | None = None
    """Each wall is a list of the points that it runs through."""
    objects_line_of_sight: list[list[Point]] | None = None
    """These are the outlines of objects that block sight. They become walls too."""
    portals: list[Portal] | None = None
    lights: list[Lamp] | None = None

    @property
    def size(self) -> tuple[int, int]:
        """Returns the width and the height in whole cells."""
        return ceil(self.resolution.map_size.x), ceil(self.resolution.map_size.y)

    def _line_on_board(self, start: Point, end: Point) -> Line | None:
        """Returns as much of the line between two points as is on the map, or None if none of it is."""
        origin = self.resolution.map_origin
        line = (start.x - origin.x, start.y - origin.y, end.x - origin.x, end.y - origin.y)
        width, height = self.size
        return segments.clip_to_board(line, width, height)

    def _walls(self) -> Iterator[Line]:
        """Yields the straight pieces of every wall, as far as they are on the map."""
        outlines = (self.line_of_sight or []) + (self.objects_line_of_sight or [])
        for points in outlines:
            for start, end in pairwise(_simplified(points)):
                line = self._line_on_board(start, end)
                if line is not None:
                    yield line

    def _doors(self) -> Iterator[Door]:
        for portal in self.portals or []:
            start, end = portal.bounds
            line = self._line_on_board(start, end)
            if line is not None:
                yield Door(line=line, open=not portal.closed)

    def _lights(self, cell_metres: float) -> Iterator[Light]:
        """Yields the lamps that are on the map and give any light, with their ranges in metres."""
        origin = self.resolution.map_origin
        width, height = self.size
        for lamp in self.lights or []:
            x = floor(lamp.position.x - origin.x)
            y = floor(lamp.position.y - origin.y)
            is_on_board = 0 <= x < width and 0 <= y < height
            if is_on_board and lamp.range > 0:
                radius = round(lamp.range * cell_metres, 2)
                yield Light(cell=(x, y), radius=min(LARGEST_RADIUS, radius))

    def plan(self, metres: float | None) -> BoardPlan:
        """Returns the board that the file describes. `metres` is the side of a cell, or None for the default."""
        cell_metres = metres or DEFAULT_CELL_METRES
        width, height = self.size
        return BoardPlan(
            width=width,
            height=height,
            metres=cell_metres,
            walls=tuple(self._walls()),
            doors=tuple(self._doors()),
            lights=tuple(self._lights(cell_metres)),
            fog=True,
        )


def looks_like_map(first_bytes: bytes) -> bool:
    """Returns whether a file begins as a JSON object does. No picture begins that way."""
    return first_bytes.removeprefix(BOM_UTF8).lstrip().startswith(b"{")


def read(content: bytes) -> MapFile:
    """Parses a map file. Raises InvalidError if it is damaged, and TooLargeError if it is too large or too detailed."""
    # Base64 has no commas, so this counts everything but the picture before any of it is parsed and takes up memory.
    if content.count(b",") > MOST_NUMBERS:
        raise TooLargeError("map_too_detailed", field="file", most=f"{MOST_NUMBERS:,}")
    try:
        map_file = MapFile.model_validate_json(content.removeprefix(BOM_UTF8))
    except ValidationError as error:
        raise InvalidError("bad_map", field="file", where=field_at_fault(error) or "JSON") from None
    if min(map_file.size) < 1:
        raise InvalidError("bad_map", field="file", where="resolution.map_size")
    if max(map_file.size) > LONGEST_SIDE:
        raise TooLargeError("board_too_large", field="file", most=LONGEST_SIDE)
    return map_file
