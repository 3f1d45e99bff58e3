"""A token covers a square of cells, which is its *footprint*. Its *place* is the top left one of them.

A large token moves as its place does. So the functions here turn sets of cells into sets of places, and the search
for a path then treats the token like any other. A token of size 2 touches the cell `#` from these four places:

    . o o .
    . o # .
    . . . .
"""

from functools import lru_cache

from rules.board import cells, paths
from rules.board.cells import Cell, Cells
from rules.board.paths import Direction


def area(place: Cell, size: int) -> Cells:
    """Returns the cells that a token of this size covers."""
    if size == 1:
        return cells.single(place)
    x, y = place
    return cells.block(x, y, x + size - 1, y + size - 1)


def with_neighbours(place: Cell, size: int) -> Cells:
    """Returns the cells that a token covers, and those that are next to it. Walls make no difference."""
    x, y = place
    return cells.block(x - 1, y - 1, x + size, y + size)


@lru_cache(maxsize=128)
def within_range(place: Cell, size: int, radius: int, diagonal: int) -> Cells:
    """Returns the cells within so many half cells of a token's nearest cell. Walls make no difference."""
    in_range = 0
    for cell in cells.listed(area(place, size)):
        in_range |= paths.around(cell, radius, diagonal)
    return in_range


def _places_over(marked: Cells, columns: int, rows: int) -> Cells:
    """Returns the top left cells of the rectangles of this shape that hold a marked cell."""
    places = 0
    for dy in range(rows):
        for dx in range(columns):
            # A shift may carry a cell round to the end of the row above, where the token would be off the board.
            places |= cells.shifted(marked, (-dx, -dy))
    return places


def places_touching(marked: Cells, size: int) -> Cells:
    """Returns the places from which a token of this size would cover at least one marked cell."""
    return _places_over(marked, size, size)


def covered_from(places: Cells, size: int) -> Cells:
    """Returns the cells that a token of this size would cover from any of these places."""
    covered = 0
    for dy in range(size):
        for dx in range(size):
            covered |= cells.shifted(places, (dx, dy))
    return covered


def places_within(floor: Cells, size: int) -> Cells:
    """Returns the places at which a token of this size is wholly on the `floor`."""
    places = floor
    for dy in range(size):
        for dx in range(size):
            places &= cells.shifted(floor, (-dx, -dy))
    return places


def places_with_room(floor: Cells, blocked: dict[Direction, Cells], size: int) -> Cells:
    """Returns the places at which a token is wholly on the `floor`, and nothing blocks a step between its cells."""
    places = places_within(floor, size)
    inner = size - 1
    places &= ~_places_over(blocked[1, 0], inner, size)
    places &= ~_places_over(blocked[0, 1], size, inner)
    places &= ~_places_over(blocked[1, 1], inner, inner)
    # A step down and to the left starts in any column but the first.
    places &= ~_places_over(cells.shifted(blocked[-1, 1], (-1, 0)), inner, inner)
    return places


def blocked_steps(blocked: dict[Direction, Cells], size: int) -> dict[Direction, Cells]:
    """Returns, for each direction, the places that a token cannot leave that way, because one of its cells cannot."""
    return {direction: places_touching(starts, size) for direction, starts in blocked.items()}


def kept_on_board(place: Cell, size: int, width: int, height: int) -> Cell:
    """Returns the nearest place from which a token does not hang over the edge of a board."""
    x = max(0, min(place[0], width - size))
    y = max(0, min(place[1], height - size))
    return x, y
