"""These functions fit doors into a board's walls, and find them there again."""

from collections.abc import Iterable

from rules.board import openings, segments
from rules.board.fields import round_line
from rules.board.segments import Line
from rules.board.state import Board, Door


def distinct_doors(doors: tuple[Door, ...]) -> tuple[Door, ...]:
    """Returns the doors with their lines rounded. Where several have the same two ends, the last one counts."""
    by_ends = {}
    for door in doors:
        line = round_line(door.line)
        ends = frozenset((line[:2], line[2:]))
        by_ends[ends] = door.but(line=line)
    return tuple(by_ends.values())


def door_lines(board: Board) -> list[Line]:
    """Returns the lines of a board's doors."""
    return [door.line for door in board.doors]


def cut_gaps(walls: Iterable[Line], gaps: Iterable[Line]) -> tuple[Line, ...]:
    """Returns the walls without the parts that one of the gaps runs exactly along."""
    remaining = segments.with_gaps(segments.from_lines(walls), segments.from_lines(gaps))
    return segments.to_lines(remaining)


def with_doors_fitted(board: Board, doors: Iterable[Door], reach: int) -> Board:
    """Returns a board with more doors. Each moves onto a wall or window within reach, and cuts its gap there."""
    walls = list(segments.from_lines(board.walls))
    windows = list(segments.from_lines(board.windows))
    fitted = []
    for door in doors:
        for fit in openings.fit_through(segments.from_line(door.line), walls + windows, reach):
            fitted.append(door.but(line=segments.to_line(fit.opening)))
            if fit.remains:
                walls = fit.cut(walls)
                windows = fit.cut(windows)
    lines = [door.line for door in fitted]
    return board.but(
        walls=cut_gaps(segments.to_lines(walls), lines),
        windows=cut_gaps(segments.to_lines(windows), lines),
        doors=distinct_doors((*board.doors, *fitted)),
    )


def faces_of(board: Board, door: Door) -> list[Door]:
    """Returns a door, with its twin if it is in a double wall. The two are opened, locked and disguised together."""
    segment = segments.from_line(door.line)
    alike = [other for other in board.doors if (other.locked, other.secret) == (door.locked, door.secret)]
    return [other for other in alike if openings.are_two_faces(segment, segments.from_line(other.line))]


def door_on_line(board: Board, line: Line) -> Door | None:
    """Returns the door that is on a line, or None if there is none. It may have moved onto a wall when it was drawn."""
    drawn = segments.from_line(line)

    def offset(door: Door) -> float:
        return openings.distance_between_ends(drawn, segments.from_line(door.line))

    nearest = min(board.doors, key=offset, default=None)
    if nearest is None or offset(nearest) > openings.DRAWN_REACH:
        return None
    return nearest
