"""This module reads a Universal VTT map, as Dungeondraft, DungeonFog and Arkenforge write it.

The file is JSON. It holds a picture in Base64, with walls, doors and lights whose positions are measured in cells.
The models here keep the format's own field names.
"""

import base64
import binascii
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import ceil, floor, hypot
from typing import Annotated

from pydantic import Field, ValidationError

from combat.board import mending
from core.web.problems import field_at_fault
from rules.board import cells, objects, segments
from rules.board.cells import LONGEST_SIDE, Cells
from rules.board.editing import BoardPlan, check_limits
from rules.board.segments import Line
from rules.board.state import Board, Door, Light
from rules.board.stored import LARGEST_RADIUS
from rules.core.base import Lenient
from rules.errors import InvalidError, TooLargeError

MOST_NUMBERS = 400_000
DEFAULT_CELL_METRES = 1.5
"""Such maps are usually drawn with cells of five feet."""
SMALLEST_BEND = 0.05
"""A wall is straightened where that moves it by no more than this fraction of a cell."""
MOST_SKIPPED_POINTS = 30
"""No more points than this are dropped in a row, because each one is tested again with every point that follows."""
DIMMEST_DAYLIGHT = 128
"""A map is dark if its ambient light has less than this brightness, out of 255."""
COLOUR = re.compile("#?(?P<alpha>[0-9a-f]{2})?(?P<rgb>[0-9a-f]{6})", re.IGNORECASE)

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
    """A portal is a door between two points. One that is not `closed` may also be a window."""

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


def _is_closed(points: list[Point]) -> bool:
    """Returns whether a line of points ends where it began, or within a hairline of there."""
    if len(points) < 4:
        return False
    gap = hypot(points[0].x - points[-1].x, points[0].y - points[-1].y)
    return gap * segments.UNIT < mending.HAIRLINE


class Environment(Lenient):
    """This says how the whole map is lit."""

    ambient_light: str | None = None
    """This is a colour in hexadecimal: AARRGGBB, or RRGGBB."""

    @property
    def is_dark(self) -> bool:
        """Returns whether the light is dim. A colour that is missing, transparent or unreadable says nothing."""
        match = COLOUR.fullmatch(self.ambient_light or "")
        if match is None or match["alpha"] == "00":
            return False
        red, green, blue = bytes.fromhex(match["rgb"])
        # These are the usual weights of the three colours in brightness, from ITU-R BT.601.
        return 0.299 * red + 0.587 * green + 0.114 * blue < DIMMEST_DAYLIGHT


class MapFile(Lenient):
    """These are the parts of a map file that a board can use."""

    resolution: Resolution
    image: bytes | None = None
    """This should be a picture in Base64. Some programs write the name of a picture's file here."""
    line_of_sight: list[list[Point]] | None = None
    """Each wall is a list of the points that it runs through."""
    objects_line_of_sight: list[list[Point]] | None = None
    """These are the outlines of objects that block sight. They become walls too."""
    portals: list[Portal] | None = None
    lights: list[Lamp] | None = None
    environment: Environment | None = None

    @property
    def size(self) -> tuple[int, int]:
        """Returns the width and the height in whole cells."""
        return ceil(self.resolution.map_size.x), ceil(self.resolution.map_size.y)

    def picture_bytes(self) -> bytes | None:
        """Returns the file of the map's picture, or None if `image` does not hold one."""
        if not self.image:
            return None
        # A data URL has its Base64 after a comma, and some programs break Base64 into lines.
        encoded = self.image.rpartition(b"base64,")[2].translate(None, b" \r\n")
        try:
            return base64.b64decode(encoded, validate=True)
        except binascii.Error:
            return None

    def _from_origin(self, start: Point, end: Point) -> Line:
        """Returns the line between two points, measured from the map's top left corner."""
        origin = self.resolution.map_origin
        return start.x - origin.x, start.y - origin.y, end.x - origin.x, end.y - origin.y

    def _walls_through(self, point_lists: Iterable[list[Point]]) -> Iterator[Line]:
        """Yields the straight pieces of some walls, as far as they are on the map."""
        for points in point_lists:
            for start, end in pairwise(_simplified(points)):
                line = segments.clip_to_board(self._from_origin(start, end), *self.size)
                if line is not None:
                    yield line

    def _doors(self) -> Iterator[Door]:
        for portal in self.portals or []:
            line = segments.clip_to_board(self._from_origin(*portal.bounds), *self.size)
            if line is not None:
                yield Door(line=line, open=not portal.closed)

    def _lights(self, cell_metres: float) -> Iterator[Light]:
        """Yields the lamps that are on the map and give any light, with their ranges in metres."""
        origin = self.resolution.map_origin
        width, height = self.size
        for lamp in self.lights or []:
            x = lamp.position.x - origin.x
            y = lamp.position.y - origin.y
            is_on_board = 0 <= x < width and 0 <= y < height
            if is_on_board and lamp.range > 0:
                radius = min(LARGEST_RADIUS, round(lamp.range * cell_metres, 2))
                yield Light(cell=(floor(x), floor(y)), radius=radius, point=(round(x, 2), round(y, 2)))

    def _closed_outlines(self) -> list[list[Point]]:
        return [points for points in self.objects_line_of_sight or [] if _is_closed(points)]

    def outlines(self) -> tuple[Line, ...]:
        """Returns those of the plan's walls that go all the way round an object."""
        return tuple(self._walls_through(self._closed_outlines()))

    def object_cells(self) -> Cells:
        """Returns the cells that are inside objects."""
        inside = 0
        for points in self._closed_outlines():
            corners = [*_simplified(points), points[0]]
            inside |= objects.cells_inside(self._from_origin(start, end) for start, end in pairwise(corners))
        width, height = self.size
        return inside & cells.block(0, 0, width - 1, height - 1)

    def plan(self, metres: float | None) -> BoardPlan:
        """Returns the board that the file describes. `metres` is the side of a cell, or None for the default.

        Raises TooLargeError if the board would be over a limit.
        """
        cell_metres = metres or DEFAULT_CELL_METRES
        width, height = self.size
        walls = tuple(self._walls_through((self.line_of_sight or []) + (self.objects_line_of_sight or [])))
        doors = tuple(self._doors())
        # The limits come first, because mending an enormous plan would be slow.
        blank_board = Board(id="draft", edition="draft", width=width, height=height)
        check_limits(blank_board.but(walls=walls, doors=doors))

        merged_doors = mending.merged_doors(doors, self.size)
        obstacles = segments.from_lines([*walls, *(door.line for door in merged_doors)])
        bridges = mending.hairline_bridges(obstacles, self.size)
        walls += segments.to_lines(bridges)
        return BoardPlan(
            width=width,
            height=height,
            metres=cell_metres,
            walls=walls,
            doors=mending.widened_doors(merged_doors, segments.from_lines(walls), self.size),
            lights=tuple(self._lights(cell_metres)),
            fog=True,
            dark=self.environment is not None and self.environment.is_dark,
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
