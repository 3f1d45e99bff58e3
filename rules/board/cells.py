"""Sets of cells, each held as one integer with a bit for every cell.

Union and intersection are then `|` and `&`, and a whole set takes a step with one shift. That is what makes sight and
paths quick enough in plain Python. Rows are further apart than any board is wide, so a shift never wraps into one.
"""

import re
from collections.abc import Iterable, Iterator

LONGEST_SIDE = 250
STRIDE = 256

Cell = tuple[int, int]
Cells = int
Run = tuple[int, int, int]
"""A row, and the first and the last column of a stretch of it."""

_TALLEST = sum(1 << STRIDE * y for y in range(LONGEST_SIDE))


def index(cell: Cell) -> int:
    return cell[1] * STRIDE + cell[0]


def one(cell: Cell) -> Cells:
    return 1 << index(cell)


def has(cells: Cells, cell: Cell) -> bool:
    return min(cell) >= 0 and bool(cells >> index(cell) & 1)


def of(listed: Iterable[Cell]) -> Cells:
    bits = bytearray(STRIDE * STRIDE // 8)
    for cell in listed:
        byte, bit = divmod(index(cell), 8)
        bits[byte] |= 1 << bit
    return int.from_bytes(bits, "little")


def row(y: int, first: int, last: int) -> Cells:
    return ((1 << last - first + 1) - 1) << index((first, y))


def column(x: int, first: int, last: int) -> Cells:
    return _TALLEST >> STRIDE * (LONGEST_SIDE - 1 - last + first) << index((x, first))


def block(left: int, top: int, right: int, bottom: int) -> Cells:
    """With both its edges. Whatever would be off the largest board is left out."""
    left, top, right, bottom = max(0, left), max(0, top), min(LONGEST_SIDE - 1, right), min(LONGEST_SIDE - 1, bottom)
    return row(0, left, right) * column(0, top, bottom) if left <= right and top <= bottom else 0


def between(one: Cell, other: Cell) -> Cells:
    (left, right), (top, bottom) = sorted((one[0], other[0])), sorted((one[1], other[1]))
    return block(left, top, right, bottom)


def shifted(cells: Cells, by: Cell) -> Cells:
    offset = index(by)
    return cells << offset if offset > 0 else cells >> -offset


def runs(cells: Cells) -> Iterator[Run]:
    for found in re.finditer("1+", f"{cells:b}"[::-1]):
        y, first = divmod(found.start(), STRIDE)
        yield y, first, first + len(found[0]) - 1


def listed(cells: Cells) -> Iterator[Cell]:
    for y, first, last in runs(cells):
        for x in range(first, last + 1):
            yield x, y
