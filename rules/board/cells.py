"""A set of cells is held as one integer, with a bit for every cell of the board.

A cell is `(x, y)`, counted from 0 at the top left. Its bit is number `y * STRIDE + x`. So the integer is the board's
rows laid end to end, with the top row in the lowest bits. If `STRIDE` were 4 in place of 256:

          x=0 1 2 3
    y=0     . # # .      bits 1 and 2
    y=1     . # . .      bit 5            The set is 0b0010_0110.

Python then works on thousands of cells in one operation, which is what makes sight and paths quick enough:

    a | b         the cells in either set
    a & b         the cells in both sets
    a & ~b        the cells of `a` that are not in `b`
    a << 1        every cell moved one step to the right
    a << STRIDE   every cell moved one step down
    0             the empty set

A row has more bits than the widest board has columns. A cell that is moved off one side of the board lands in those
spare bits, and never on the far end of another row.
"""

import re
from collections.abc import Iterable, Iterator

LONGEST_SIDE = 250
"""A board has at most this many columns, and at most this many rows."""
STRIDE = 256
"""Each row takes up this many bits."""
MOST_BITS = STRIDE * STRIDE
MOST_BYTES = MOST_BITS // 8

Cell = tuple[int, int]
"""A cell is its column and its row: `(x, y)`."""
Cells = int
"""A set of cells has one bit for each cell."""
Run = tuple[int, int, int]
"""A run is an unbroken stretch of one row: `(y, first_x, last_x)`."""

_LEFT_COLUMN = sum(1 << (STRIDE * y) for y in range(LONGEST_SIDE))


def index(cell: Cell) -> int:
    """Returns the number of a cell's bit."""
    return cell[1] * STRIDE + cell[0]


def single(cell: Cell) -> Cells:
    """Returns the set that holds only this cell."""
    return 1 << index(cell)


def has(cells: Cells, cell: Cell) -> bool:
    """Returns whether a cell is in a set. A cell above the board or to its left is in no set."""
    if cell[0] < 0 or cell[1] < 0:
        return False
    return bool((cells >> index(cell)) & 1)


def of(members: Iterable[Cell]) -> Cells:
    """Returns the set that holds these cells."""
    # An integer is copied whole each time that a bit is set in it. A bytearray is changed in place.
    bits = bytearray(MOST_BYTES)
    for cell in members:
        byte, bit = divmod(index(cell), 8)
        bits[byte] |= 1 << bit
    return int.from_bytes(bits, "little")


def row(y: int, first_x: int, last_x: int) -> Cells:
    """Returns the cells of one row from `first_x` to `last_x`, with both ends included."""
    length = last_x - first_x + 1
    # One less than a power of two is all ones: (1 << 3) - 1 is 0b111.
    ones = (1 << length) - 1
    return ones << index((first_x, y))


def column(x: int, first_y: int, last_y: int) -> Cells:
    """Returns the cells of one column from `first_y` to `last_y`, with both ends included."""
    length = last_y - first_y + 1
    # Moving the whole left column up pushes the rows that are not needed off the top of the board.
    shortened = _LEFT_COLUMN >> (STRIDE * (LONGEST_SIDE - length))
    return shortened << index((x, first_y))


def block(left: int, top: int, right: int, bottom: int) -> Cells:
    """Returns a rectangle of cells, with all four edges included. Any part beyond the largest board is left out."""
    left = max(0, left)
    top = max(0, top)
    right = min(LONGEST_SIDE - 1, right)
    bottom = min(LONGEST_SIDE - 1, bottom)
    if left > right or top > bottom:
        return 0
    # The product has a copy of the row at each bit of the column: 0b0110 * 0b0001_0001 is 0b0110_0110.
    return row(0, left, right) * column(0, top, bottom)


def between(corner: Cell, opposite_corner: Cell) -> Cells:
    """Returns the rectangle that has these two cells at opposite corners."""
    left, right = sorted((corner[0], opposite_corner[0]))
    top, bottom = sorted((corner[1], opposite_corner[1]))
    return block(left, top, right, bottom)


def shifted(cells: Cells, direction: Cell) -> Cells:
    """Returns a set with every cell moved by `(dx, dy)`. The caller removes any cell that has left the board."""
    offset = index(direction)
    if offset > 0:
        return cells << offset
    return cells >> -offset


def as_digits(cells: Cells) -> str:
    """Returns a set as ones and zeros, with bit 0 first: 0b110 becomes "011"."""
    return f"{cells:b}"[::-1]


def runs(cells: Cells) -> Iterator[Run]:
    """Yields the unbroken stretches of a set, from the top row down and from left to right."""
    # A search through text is far quicker than a test of each bit. The spare bits keep the rows' runs apart.
    for match in re.finditer("1+", as_digits(cells)):
        y, first_x = divmod(match.start(), STRIDE)
        last_x = first_x + len(match[0]) - 1
        yield y, first_x, last_x


def listed(cells: Cells) -> Iterator[Cell]:
    """Yields the cells of a set, from the top row down and from left to right."""
    for y, first_x, last_x in runs(cells):
        for x in range(first_x, last_x + 1):
            yield x, y
