"""Reads a Universal VTT map, as Dungeondraft, DungeonFog and Arkenforge write it."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import pairwise
from math import ceil, floor, hypot
from typing import Annotated

from pydantic import Base64Bytes, BaseModel, Field, ValidationError

from core.web.problems import field_at_fault
from rules.board import segments
from rules.board.cells import LONGEST_SIDE
from rules.board.editing import BoardPlan
from rules.board.segments import UNIT, Line
from rules.board.state import Door, Light
from rules.errors import InvalidError, TooLargeError

MOST_NUMBERS = 400_000
USUAL_CELL = 1.5
"""Five feet, in metres."""
WOBBLE = 0.05
"""Of a cell. A cave or a pillar is drawn with thousands of tiny pieces, and a bend smaller than this is ironed out."""
LONGEST_RUN = 30

Number = Annotated[float, Field(ge=-100_000, le=100_000)]


class Point(BaseModel):
    x: Number
    y: Number


class Resolution(BaseModel):
    map_origin: Point = Point(x=0, y=0)
    map_size: Point


class Portal(BaseModel):
    bounds: tuple[Point, Point]
    closed: bool = True


class Lamp(BaseModel):
    position: Point
    range: Number


def _off_line(point: Point, start: Point, end: Point) -> float:
    dx, dy = end.x - start.x, end.y - start.y
    along = min(1, max(0, ((point.x - start.x) * dx + (point.y - start.y) * dy) / (dx * dx + dy * dy or 1)))
    return hypot(point.x - start.x - along * dx, point.y - start.y - along * dy)


def _ironed(points: list[Point]) -> list[Point]:
    kept: list[Point] = points[:1]
    skipped: list[Point] = []
    for point, following in pairwise(points[1:]):
        skipped.append(point)
        if len(skipped) > LONGEST_RUN or any(_off_line(each, kept[-1], following) > WOBBLE for each in skipped):
            kept.append(point)
            skipped = []
    return kept + points[1:][-1:]


class MapFile(BaseModel):
    resolution: Resolution
    image: Base64Bytes = b""
    line_of_sight: list[list[Point]] | None = None
    objects_line_of_sight: list[list[Point]] | None = None
    portals: list[Portal] | None = None
    lights: list[Lamp] | None = None

    @property
    def size(self) -> tuple[int, int]:
        return ceil(self.resolution.map_size.x), ceil(self.resolution.map_size.y)

    def _line(self, start: Point, end: Point) -> Line | None:
        """As much of it as is on the map."""
        origin, (width, height) = self.resolution.map_origin, self.size
        whole = segments.segment((start.x - origin.x, start.y - origin.y, end.x - origin.x, end.y - origin.y))
        piece = segments.inside(whole, (0, 0, width * UNIT, height * UNIT))
        return segments.line(piece) if piece else None

    def _walls(self) -> Iterator[Line]:
        for points in (*(self.line_of_sight or ()), *(self.objects_line_of_sight or ())):
            yield from filter(None, (self._line(start, end) for start, end in pairwise(_ironed(points))))

    def _lights(self, metres: float) -> Iterator[Light]:
        origin, (width, height) = self.resolution.map_origin, self.size
        for lamp in self.lights or ():
            x, y = floor(lamp.position.x - origin.x), floor(lamp.position.y - origin.y)
            if 0 <= x < width and 0 <= y < height and lamp.range > 0:
                yield Light(cell=(x, y), radius=min(999, round(lamp.range * metres, 2)))

    def plan(self, metres: float | None) -> BoardPlan:
        lines = ((self._line(*portal.bounds), portal.closed) for portal in self.portals or ())
        return BoardPlan(
            width=self.size[0],
            height=self.size[1],
            metres=metres or USUAL_CELL,
            walls=tuple(self._walls()),
            doors=tuple(Door(line=line, open=not closed) for line, closed in lines if line),
            lights=tuple(self._lights(metres or USUAL_CELL)),
            fog=True,
        )


def is_one(start: bytes) -> bool:
    return start.removeprefix(BOM_UTF8).lstrip().startswith(b"{")


def read(content: bytes) -> MapFile:
    # The picture has no commas, so this counts the rest before any of it takes up memory.
    if content.count(b",") > MOST_NUMBERS:
        raise TooLargeError("map_too_detailed", field="file", most=f"{MOST_NUMBERS:,}")
    try:
        found = MapFile.model_validate_json(content.removeprefix(BOM_UTF8))
    except ValidationError as error:
        raise InvalidError("bad_map", field="file", where=field_at_fault(error) or "JSON") from None
    if min(found.size) < 1:
        raise InvalidError("bad_map", field="file", where="resolution.map_size")
    if max(found.size) > LONGEST_SIDE:
        raise TooLargeError("board_too_large", field="file", most=LONGEST_SIDE)
    return found
