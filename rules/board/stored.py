"""These are the forms in which a map's states store cells, lines and lengths, and the base of those states."""

import base64
import zlib
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, PlainSerializer, WithJsonSchema

from rules.board import cells
from rules.board.cells import LONGEST_SIDE, Cells
from rules.core.base import Key, Typed
from rules.core.groups.knowledge import KnownInParts

LARGEST_RADIUS = 999
"""One light may reach this many metres."""

EVERYWHERE = cells.block(0, 0, LONGEST_SIDE, LONGEST_SIDE)
"""This set holds every cell of the largest board."""


def _pack_cells(area: Cells) -> str:
    """Returns a set of cells as it is stored: its bytes are compressed, and then written in Base64."""
    byte_count = (area.bit_length() + 7) // 8
    compressed = zlib.compress(area.to_bytes(byte_count, "little"), zlib.Z_BEST_SPEED)
    return base64.b64encode(compressed).decode()


def _unpack_cells(value: object) -> object:
    """Returns the set of cells that a stored text or an integer stands for, without any that is off the largest board.

    Raises ValueError if the text is damaged. A value of any other type is left for pydantic to judge.
    """
    if isinstance(value, int):
        return value & EVERYWHERE
    if not isinstance(value, str):
        return value
    try:
        # The limit stops a short text in an imported file from expanding to fill the memory.
        bits = zlib.decompressobj().decompress(base64.b64decode(value), cells.MOST_BYTES)
    except zlib.error as error:
        raise ValueError("not a set of cells") from error
    return int.from_bytes(bits, "little") & EVERYWHERE


StoredCells = Annotated[
    Cells, BeforeValidator(_unpack_cells), PlainSerializer(_pack_cells), WithJsonSchema({"type": "string"})
]
CellCoordinate = Annotated[int, Field(ge=0, lt=LONGEST_SIDE)]
StoredCell = tuple[CellCoordinate, CellCoordinate]
PointCoordinate = Annotated[float, Field(ge=0, le=LONGEST_SIDE)]
"""A point is measured in cells from the board's top left corner, and need not be on a grid line."""
StoredLine = tuple[PointCoordinate, PointCoordinate, PointCoordinate, PointCoordinate]
SideLength = Annotated[int, Field(ge=1, le=LONGEST_SIDE), Typed]
"""A board's width and height are in cells."""
CellSize = Annotated[float, Field(ge=0.1, le=100), Typed]
"""A cell's side is in metres."""
Radius = Annotated[float, Field(ge=0, le=LARGEST_RADIUS), Typed]
"""A light's radius is in metres."""


class MapState(KnownInParts):
    """This is the base of a map's states. What a group knows of one holds for a single edition."""

    id: Key
    edition: Key

    def continues(self, earlier: Self) -> bool:
        return self.edition == earlier.edition
