"""A `Board` is what the GM has drawn on a map. It is no part of an encounter's state.

What play does on it is stored apart, in `placement`, so that drawing and moving are undone independently.
"""

from math import ceil, hypot
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from rules.board import paths
from rules.board.cells import Cells
from rules.board.stored import (
    CellSize,
    MapState,
    PointCoordinate,
    Radius,
    SideLength,
    StoredCell,
    StoredCells,
    StoredLine,
)
from rules.core.base import Frozen, Key, Label, Level, Typed
from rules.core.groups.knowledge import Knowledge

MOST_WALLS = 10_000
"""Windows count as walls, here and in the total length."""
MOST_DOORS = 500
RECALLED_MARGIN = 3
"""The party may recall this many times as much as a board may have, since it also recalls what has been erased."""
MOST_LIGHTS = 500
MOST_PINS = 300
MOST_TOTAL_RADIUS = 5_000
"""The radii of all placed lights may add up to this many cells."""
MOST_TOTAL_WALL_LENGTH = 40_000
"""The lengths of all walls and doors may add up to this many cells."""

TILE = 512
"""A picture is stored in square tiles with sides of this many pixels."""
PICTURE_SIDE = 4096
"""A stored picture is at most this many pixels wide, and at most this many high."""
FINEST_GRID = 0.01
COARSEST_GRID = PICTURE_SIDE * 2
"""The side of a cell on a picture is between these two numbers of pixels."""
SLIVER = 0.05
"""A picture may overhang the grid by this fraction of a cell without getting another row or column."""


class BoardRules(Frozen):
    """These are the house rules for the board, which every game's ruleset includes."""

    long_diagonals: bool = True
    """A diagonal step counts as a cell and a half. Otherwise it counts as one cell."""
    rough_cost: Annotated[int, Field(ge=1, le=9), Typed] = 2
    """A step onto rough ground counts this many times."""
    lantern: Level = 6
    """This is the radius of a carried light, in metres."""

    @property
    def diagonal(self) -> int:
        """Returns the length of a diagonal step in half cells."""
        return paths.LONG_DIAGONAL if self.long_diagonals else paths.STRAIGHT


class Door(Frozen):
    """This is a door as the GM set it up, before anyone opened or shut it in play."""

    line: StoredLine
    open: bool = False
    locked: bool = False
    secret: bool = Field(False, description="While a secret door is shut, players see it as plain wall.")


class Light(Frozen):
    """A light shines from a cell. Its radius is in metres."""

    cell: StoredCell
    radius: Radius
    point: tuple[PointCoordinate, PointCoordinate] | None = Field(
        None, description="This is exactly where in its cell the light is, in cells. Null stands for the centre."
    )

    @property
    def position(self) -> tuple[float, float]:
        """Returns the point from which the light shines, in cells."""
        return self.point or (self.cell[0] + 0.5, self.cell[1] + 0.5)

    @model_validator(mode="after")
    def _check_point(self) -> Self:
        for coordinate, start in zip(self.position, self.cell, strict=True):
            if not start <= coordinate <= start + 1:
                raise ValueError("the point is not in the cell")
        return self


class Destination(Frozen):
    """This is where a way out leads: to a pin of another map or, if that pin is gone, to the cell where it was made."""

    map: Key
    pin: Key
    cell: StoredCell


class Pin(Frozen):
    """A pin marks a cell with a title. It may be a trap or a way out, and may open a page of the journal."""

    id: Key
    cell: StoredCell
    title: Label
    secret: bool = False
    trap: bool = False
    way_out: bool = False
    leads_to: Destination | None = None
    """This is None until the GM has given a way out its far end."""
    page: Key | None = None


class Picture(Frozen):
    """This is the picture under a board, with how the grid lies on it. Its width and height are in pixels."""

    tiles: tuple[Key, ...]
    """These are the ids of the stored images that it is cut into, row by row."""
    width: Annotated[int, Field(ge=1, le=PICTURE_SIDE)]
    height: Annotated[int, Field(ge=1, le=PICTURE_SIDE)]
    grid: Annotated[float, Field(ge=FINEST_GRID, le=COARSEST_GRID)]
    """This is the side of a cell in pixels."""
    x: Annotated[float, Field(ge=0, le=1)] = 0
    y: Annotated[float, Field(ge=0, le=1)] = 0
    """`x` and `y` say how far into the picture the grid begins, as fractions of a cell."""

    @property
    def columns(self) -> int:
        """Returns the number of tiles in each row."""
        return ceil(self.width / TILE)

    @property
    def board_size(self) -> tuple[int, int]:
        """Returns the width and the height, in cells, of the board that the picture fills."""
        cells_across = self.width / self.grid - self.x
        cells_down = self.height / self.grid - self.y
        width = max(1, ceil(cells_across - SLIVER))
        height = max(1, ceil(cells_down - SLIVER))
        return width, height

    @model_validator(mode="after")
    def _check_tile_count(self) -> Self:
        rows = ceil(self.height / TILE)
        if len(self.tiles) != self.columns * rows:
            raise ValueError("tiles are missing")
        return self


class ExceededLimit(NamedTuple):
    """This names a limit that a board is over, by its error code, and gives the most that the limit allows."""

    code: str
    most: int


class Recollection(Frozen):
    """This is the drawing that the party believed in when the GM last changed a board.

    It is part of the board, so that drawing stores nothing that a move does.
    """

    id: Key
    """Each change gets a new id. A `Review` says which of the stale cells have been seen since."""
    edition: Key
    stale: StoredCells
    """The party knew these cells, and did not have them in sight after the change."""
    explored: StoredCells = 0
    """The party saw these cells, until a change to the board hid them."""
    walls: tuple[StoredLine, ...] = Field((), max_length=MOST_WALLS * RECALLED_MARGIN)
    windows: tuple[StoredLine, ...] = Field((), max_length=MOST_WALLS * RECALLED_MARGIN)
    doors: tuple[Door, ...] = Field((), max_length=MOST_DOORS * RECALLED_MARGIN)
    """Each is open or shut as the party believed."""
    cover: StoredCells = 0
    rough: StoredCells = 0


def _with_same_change(own: Cells, before: Cells, after: Cells) -> Cells:
    """Returns a set of cells that has gained and lost the same cells as another has."""
    return (own | (after & ~before)) & ~(before & ~after)


class BoardMemory(Knowledge):
    """This is what one group of a split party knows of a board. Fog is painted for all, and wiped for one."""

    covered: StoredCells = 0
    revealed: StoredCells = 0
    recollection: Recollection | None = None

    def after_seeing(self, before: "Board", after: "Board") -> Self:
        covered = _with_same_change(self.covered, before.covered, after.covered)
        revealed = _with_same_change(self.revealed, before.revealed, after.revealed)
        return super().after_seeing(before, after).but(covered=covered, revealed=revealed)

    def pooled_with(self, other: Self, state: "Board") -> Self:
        recollection = self.recollection or other.recollection
        if self.recollection and other.recollection:
            recollection = self.recollection.but(explored=self.recollection.explored | other.recollection.explored)
        revealed = self.revealed | other.revealed
        return self.but(covered=self.covered & other.covered, revealed=revealed, recollection=recollection)


class Board(MapState):
    """A board holds what the GM has drawn. Its width and height are in cells."""

    knowledge_type = BoardMemory

    id: Key
    edition: Key
    """Each new map gets a new edition. The tokens and the party's memory belong to one edition only."""
    name: Label | None = None
    """A quick map has no name, and goes by its encounter's."""
    archived: bool = False
    """The GM has put this lasting map away. An encounter that stands on it keeps it."""
    in_use: bool = True
    """This is false once the GM has removed the board from its encounter."""
    width: SideLength
    height: SideLength
    metres: CellSize = 1
    fog: bool = False
    """With fog, players get only what the party has seen."""
    dark: bool = False
    """On a dark board, a cell is lit only if a light reaches it."""
    darkness_hides: bool = False
    """An unlit cell is seen only from next to it, or by sight in the dark. Such a board is dark, and has fog."""
    walls: tuple[StoredLine, ...] = ()
    windows: tuple[StoredLine, ...] = ()
    """These stop moves as walls do, but not sight, light or shots."""
    outlines: Annotated[tuple[StoredLine, ...], Field(max_length=MOST_WALLS)] = ()
    """These of the walls are the outlines of objects."""
    objects: StoredCells = 0
    """These cells are inside those outlines."""
    doors: tuple[Door, ...] = ()
    lights: tuple[Light, ...] = ()
    pins: tuple[Pin, ...] = ()
    cover: StoredCells = 0
    """These cells hold something that a target can shelter behind."""
    rough: StoredCells = 0
    """These cells cost more to enter."""
    covered: StoredCells = 0
    """The GM has painted fog on these cells. Sight does not lift it."""
    revealed: StoredCells = 0
    """The GM has wiped the fog off these cells. They count as seen before."""
    picture: Picture | None = None
    music: Key | None = None
    """This is the id of the sound that loops while the map is shown."""
    recollection: Recollection | None = None
    apart: dict[Key, BoardMemory] = {}

    def __hash__(self) -> int:
        # A board is a cache key. Its fingerprint is worked out once, where its walls would be hashed at every use.
        return hash(self.fingerprint)

    @property
    def open_doors(self) -> list[Door]:
        """Returns the doors that were drawn open. A map file gives its windows as such doors."""
        return [door for door in self.doors if door.open]

    def _total_light_radius(self) -> float:
        """Returns the sum of the lights' radii in cells. No light counts as reaching further than the board is long."""
        longer_side = max(self.width, self.height)
        return sum(min(light.radius / self.metres, longer_side) for light in self.lights)

    def _total_wall_length(self) -> float:
        """Returns the sum of the lengths of the walls, the windows and the doors, in cells."""
        lines = [*self.walls, *self.windows] + [door.line for door in self.doors]
        return sum(hypot(x2 - x1, y2 - y1) for x1, y1, x2, y2 in lines)

    def exceeded_limit(self) -> ExceededLimit | None:
        """Returns the first limit that the board is over, or None if it is within all of them."""
        if len(self.walls) + len(self.windows) > MOST_WALLS:
            return ExceededLimit("too_many_walls", MOST_WALLS)
        if len(self.doors) > MOST_DOORS:
            return ExceededLimit("too_many_doors", MOST_DOORS)
        if len(self.lights) > MOST_LIGHTS:
            return ExceededLimit("too_many_lights", MOST_LIGHTS)
        if len(self.pins) > MOST_PINS:
            return ExceededLimit("too_many_pins", MOST_PINS)
        if self._total_light_radius() > MOST_TOTAL_RADIUS:
            return ExceededLimit("lights_too_wide", MOST_TOTAL_RADIUS)
        if self._total_wall_length() > MOST_TOTAL_WALL_LENGTH:
            return ExceededLimit("walls_too_long", MOST_TOTAL_WALL_LENGTH)
        return None

    @model_validator(mode="after")
    def _check_limits(self) -> Self:
        limit = self.exceeded_limit()
        if limit is not None:
            raise ValueError(limit.code)
        return self
