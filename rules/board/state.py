"""A board is two states, so that drawing on it and playing on it are undone apart.

`Board` is what the GM has set up. `Placement` is what play has done there. Neither is part of the encounter.
"""

import base64
import zlib
from math import ceil, hypot
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, PlainSerializer, WithJsonSchema, model_validator

from rules.board import cells
from rules.board.cells import LONGEST_SIDE, Cells
from rules.core.base import Frozen, Key, Level, Typed

MOST_WALLS = 10_000
MOST_DOORS = 500
MOST_LIGHTS = 500
WIDEST_LIGHTS = 5_000
"""The radii of all placed lights together, in cells."""
LONGEST_WALLS = 40_000
"""Of all walls and doors together, in cells."""
TILE = 512
"""A picture is stored in squares of this many pixels."""
PICTURE_SIDE = 4096

EVERYWHERE = cells.block(0, 0, LONGEST_SIDE, LONGEST_SIDE)


def _packed(value: Cells) -> str:
    return base64.b64encode(zlib.compress(value.to_bytes((value.bit_length() + 7) // 8, "little"), 1)).decode()


def _unpacked(value: object) -> object:
    if not isinstance(value, str):
        return value & EVERYWHERE if isinstance(value, int) else value
    try:
        bits = zlib.decompressobj().decompress(base64.b64decode(value), cells.STRIDE**2 // 8)
    except zlib.error as error:
        raise ValueError("not a set of cells") from error
    return int.from_bytes(bits, "little") & EVERYWHERE


StoredCells = Annotated[Cells, BeforeValidator(_unpacked), PlainSerializer(_packed), WithJsonSchema({"type": "string"})]
Coordinate = Annotated[int, Field(ge=0, lt=LONGEST_SIDE)]
StoredCell = tuple[Coordinate, Coordinate]
Place = Annotated[float, Field(ge=0, le=LONGEST_SIDE)]
StoredLine = tuple[Place, Place, Place, Place]
Side = Annotated[int, Field(ge=1, le=LONGEST_SIDE), Typed]
CellSize = Annotated[float, Field(ge=0.1, le=100), Typed]
Radius = Annotated[float, Field(ge=0, le=999), Typed]


class BoardRules(Frozen):
    """The part of a ruleset that every game's board has."""

    long_diagonals: bool = True
    rough_cost: Annotated[int, Field(ge=1, le=9), Typed] = 2
    lantern: Level = 6

    @property
    def diagonal(self) -> int:
        """In half cells."""
        return 3 if self.long_diagonals else 2


class Door(Frozen):
    line: StoredLine
    open: bool = False
    locked: bool = False
    secret: bool = Field(False, description="While it is shut, players get it as plain wall.")


class Light(Frozen):
    cell: StoredCell
    radius: Radius


class Picture(Frozen):
    tiles: tuple[Key, ...]
    """Images, row by row."""
    width: Annotated[int, Field(ge=1, le=PICTURE_SIDE)]
    height: Annotated[int, Field(ge=1, le=PICTURE_SIDE)]
    grid: Annotated[float, Field(ge=0.01, le=PICTURE_SIDE * 2)]
    """Pixels to a cell."""
    x: Annotated[float, Field(ge=0, le=1)] = 0
    y: Annotated[float, Field(ge=0, le=1)] = 0
    """How far into the picture the grid begins, in cells."""

    @property
    def columns(self) -> int:
        return ceil(self.width / TILE)

    @property
    def cells(self) -> tuple[int, int]:
        """The size of the board that it fills. A sliver at the edge makes no row."""
        across, down = self.width / self.grid - self.x, self.height / self.grid - self.y
        return max(1, ceil(across - 0.05)), max(1, ceil(down - 0.05))

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if len(self.tiles) != self.columns * ceil(self.height / TILE):
            raise ValueError("tiles are missing")
        return self


class Board(Frozen):
    id: Key
    edition: Key
    """New with each map, which leaves behind the tokens and the party's memory of the last."""
    in_use: bool = True
    width: Side
    height: Side
    metres: CellSize = 1
    fog: bool = False
    dark: bool = False
    walls: tuple[StoredLine, ...] = ()
    doors: tuple[Door, ...] = ()
    lights: tuple[Light, ...] = ()
    cover: StoredCells = 0
    rough: StoredCells = 0
    covered: StoredCells = 0
    """Fog that the GM has painted on, which sight does not lift."""
    revealed: StoredCells = 0
    """Where the GM has wiped it off. These count as seen before."""
    picture: Picture | None = None

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def past_limit(self) -> tuple[str, int] | None:
        """The code of the refusal, and the limit."""
        lines = (*self.walls, *(door.line for door in self.doors))
        radii = (min(light.radius / self.metres, max(self.width, self.height)) for light in self.lights)
        measured = {
            "too_many_walls": (len(self.walls), MOST_WALLS),
            "too_many_doors": (len(self.doors), MOST_DOORS),
            "too_many_lights": (len(self.lights), MOST_LIGHTS),
            "lights_too_wide": (sum(radii), WIDEST_LIGHTS),
            "walls_too_long": (sum(hypot(x2 - x1, y2 - y1) for x1, y1, x2, y2 in lines), LONGEST_WALLS),
        }
        return next(((code, most) for code, (found, most) in measured.items() if found > most), None)

    @model_validator(mode="after")
    def _is_within_limits(self) -> Self:
        if past := self.past_limit():
            raise ValueError(past[0])
        return self


class Token(Frozen):
    cell: StoredCell
    start: StoredCell | None = None
    """Where it stood before the fight. An encounter that has no `Opening` is used again from here."""
    light: Radius = 0


class Placement(Frozen):
    id: Key
    encounter: Key
    board: Key
    edition: Key
    closed: bool = False
    tokens: dict[Key, Token] = {}
    swung: tuple[StoredLine, ...] = ()
    """The doors that are not as the board has them."""
    explored: StoredCells = 0
    """What the party saw before it came to stand as it does."""
    swung_as_seen: tuple[StoredLine, ...] = ()

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def without_door(self, line: StoredLine) -> "Placement":
        swung, as_seen = (tuple(each for each in lines if each != line) for lines in (self.swung, self.swung_as_seen))
        return self.but(swung=swung, swung_as_seen=as_seen)

    def on(self, board: Board) -> "Placement":
        if self.edition == board.edition:
            return self
        return Placement(id=self.id, encounter=self.encounter, board=self.board, edition=board.edition)
