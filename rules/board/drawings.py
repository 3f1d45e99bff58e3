"""This module pieces together the drawing that the party believes in, from the real one and the one that it recalls.

The real drawing holds wherever the party's knowledge is `fresh`. The recalled one holds where it is `stale`.
"""

from collections.abc import Callable
from itertools import groupby

from rules.board import cells, openings, paths, segments
from rules.board.cells import Cells
from rules.board.segments import Line, Stretch
from rules.board.state import Board, Door, Recollection

DRAWN_FIELDS = ("walls", "windows", "doors", "cover", "rough")
"""These fields of a board are remembered as they were seen. Lights are not, since only those in sight are shown.

Nor are pins, which are the GM's notes to the players and no part of the place.
"""


def is_redrawn(before: Board, after: Board) -> bool:
    """Returns whether anything that the party may remember differs between two boards."""
    return any(getattr(before, name) != getattr(after, name) for name in DRAWN_FIELDS)


def _is_beside(stretch: Stretch, area: Cells) -> bool:
    return any(cells.has(area, cell) for cell in stretch.cells)


def _parts(line: Line, is_wanted: Callable[[Stretch], bool]) -> list[Line]:
    """Returns the unbroken parts of a line that are made of wanted stretches."""
    segment = segments.from_line(line)
    parts = []
    for wanted, group in groupby(segments.split_by_cell(segment), is_wanted):
        stretches = list(group)
        part = segments.part(segment, stretches[0].start, stretches[-1].end)
        if wanted and segments.has_length(part):
            parts.append(segments.to_line(part))
    return parts


def seen_part(line: Line, known: Cells) -> Line:
    """Returns a door's line from its first known stretch to its last."""
    parts = _parts(line, lambda stretch: _is_beside(stretch, known))
    if not parts:
        # A door can also be known from a cell that only touches its end.
        around = known
        for direction in paths.DIRECTIONS:
            around |= cells.shifted(known, direction)
        parts = _parts(line, lambda stretch: _is_beside(stretch, around))
    if not parts:
        return line
    return (*parts[0][:2], *parts[-1][2:])


def _believed_lines(real: tuple[Line, ...], recalled: tuple[Line, ...], fresh: Cells, stale: Cells) -> tuple[Line, ...]:
    """Returns the walls or the windows that the party believes in. One that has not changed is kept whole."""
    real_lines = set(real)
    recalled_lines = set(recalled)
    lines = []
    for line in real:
        if line in recalled_lines:
            lines.append(line)
        else:
            lines += _parts(line, lambda stretch: _is_beside(stretch, fresh))
    for line in recalled:
        if line not in real_lines:
            lines += _parts(line, lambda stretch: _is_beside(stretch, stale) and not _is_beside(stretch, fresh))
    return tuple(lines)


def _believed_doors(
    real: tuple[Door, ...], recalled: tuple[Door, ...], fresh: Cells, is_fresh: Callable[[Door], bool]
) -> tuple[Door, ...]:
    real_by_line = {door.line: door for door in real}
    doors = {}
    for door in recalled:
        is_seen_gone = door.line not in real_by_line and _parts(door.line, lambda stretch: _is_beside(stretch, fresh))
        if not is_seen_gone:
            doors[door.line] = door
    for door in real:
        if is_fresh(door):
            doors[door.line] = door
    return tuple(doors.values())


def _without_new_secret_doors(real: Board, recalled: Recollection) -> Board:
    """Returns a board with wall in place of each shut secret door that the party does not recall.

    The wall that such a door was cut into then counts as unchanged, so that the party is shown the very same line.
    """
    recalled_doors = {door.line for door in recalled.doors}
    new_doors = [door for door in real.doors if door.secret and not door.open and door.line not in recalled_doors]
    if not new_doors:
        return real
    gaps = segments.from_lines(door.line for door in new_doors)
    recalled_walls = set(recalled.walls)
    walls = []
    for x1, y1, x2, y2 in segments.to_lines(openings.walled_up(segments.from_lines(real.walls), gaps)):
        is_reversed = (x2, y2, x1, y1) in recalled_walls
        walls.append((x2, y2, x1, y1) if is_reversed else (x1, y1, x2, y2))
    return real.but(walls=tuple(walls), doors=tuple(door for door in real.doors if door not in new_doors))


def believed(
    real: Board, recalled: Recollection, fresh: Cells, stale: Cells, is_fresh: Callable[[Door], bool]
) -> Board:
    """Returns the board as the party believes it to be. `is_fresh` says whether a real door is beside a fresh cell.

    What the result says of cells that the party has never seen means nothing.
    """
    real = _without_new_secret_doors(real, recalled)
    return real.but(
        walls=_believed_lines(real.walls, recalled.walls, fresh, stale),
        windows=_believed_lines(real.windows, recalled.windows, fresh, stale),
        doors=_believed_doors(real.doors, recalled.doors, fresh, is_fresh),
        cover=(real.cover & ~stale) | (recalled.cover & stale),
        rough=(real.rough & ~stale) | (recalled.rough & stale),
        recollection=None,
    )
