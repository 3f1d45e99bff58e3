"""This module finds the doorways that lie across two cells, so that no straight line between centres passes them.

Such a doorway has two *jambs*, which carry it on as far as the centres of those cells. While it is open, a line that
crosses a jamb may bend, and go through the doorway's middle. So it gets only to where the doorway leads.

    o   |   o       The doorway between the two walls misses both rows of centres.
        :           Its jambs reach from its ends to just past those rows.
                    From each of the four cells its middle is in plain sight, so both rows lead straight through.
        :
    o   |   o

In the same way, a doorway that is two cells wide may lie across three. It then lets a token of that size through.
"""

from math import ceil, hypot
from typing import NamedTuple

from rules.board import segments
from rules.board.segments import HALF, UNIT, Segment

NARROWEST = 74
"""A doorway must be three quarters of a cell wide, less what the rounding of its ends may have taken."""


class Doorway(NamedTuple):
    """This is a doorway that lies across one more cell than it is wide."""

    door: Segment
    middle: tuple[float, float]
    jambs: tuple[Segment, Segment]
    size: int
    """A token of this size needs the jambs to get through. A smaller one does not, and a larger one does not fit."""


def doorway_of(door: Segment) -> Doorway | None:
    """Returns a door's doorway, or None if as many rows or columns lead through it as it is wide."""
    x1, y1, x2, y2 = door
    # An upright door is passed along a row, and a level one along a column.
    start, end = (y1, y2) if abs(y2 - y1) >= abs(x2 - x1) else (x1, x2)
    low, high = sorted((start, end))
    centre_before = (low - HALF) // UNIT * UNIT + HALF
    centre_after = ceil((high - HALF) / UNIT) * UNIT + HALF
    size = (centre_after - centre_before) // UNIT
    if size == 0 or hypot(x2 - x1, y2 - y1) < (size - 1) * UNIT + NARROWEST:
        return None

    def part_between(first: int, last: int) -> Segment:
        return segments.part(door, (first - start) / (end - start), (last - start) / (end - start))

    jambs = (part_between(centre_before - 1, low + 1), part_between(high - 1, centre_after + 1))
    return Doorway(door, ((x1 + x2) / 2, (y1 + y2) / 2), jambs, size)
