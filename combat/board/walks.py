"""What a pick offers to someone who is exploring: a walk to the cell, or up to a door there."""

from math import dist
from typing import Any

from combat.board import shapes
from core.seats import Seat
from core.storage import commands
from core.web.problems import problem
from rules.board import cells
from rules.board.cells import Cell
from rules.board.segments import Line
from rules.errors import RuleError
from rules.views import explorers
from rules.views.board import doors_beside
from rules.views.visible_map import VisibleMap

ON_THE_DOOR = 0.35
"""A point means the door, and not the cell beside it, if it is within this many cells of the door."""


def _distance_to(line: Line, point: tuple[float, float]) -> float:
    """Returns how far a point is from the nearest point of a line."""
    x1, y1, x2, y2 = line
    dx, dy = x2 - x1, y2 - y1
    along = ((point[0] - x1) * dx + (point[1] - y1) * dy) / (dx * dx + dy * dy)
    along = min(1, max(0, along))
    return dist(point, (x1 + along * dx, y1 + along * dy))


def _preview(seat: Seat, visible_map: VisibleMap, **fields: Any) -> dict[str, Any]:
    """Returns the path that a command would take, or the reason why it would be refused."""
    try:
        command = commands.parse(seat, "board", fields, visible_map.board_state.board.id)
        way: Any = commands.preview(seat, command)
    except RuleError as error:
        return {"refusal": problem(error).detail}
    size = visible_map.board_state.size_of(fields["character"])
    return {"walk": way, "metres": way.metres, "track": shapes.track(way.cells, size)}


def walk_context(
    seat: Seat, visible_map: VisibleMap, walker_id: str, place: Cell, point: tuple[float, float]
) -> dict[str, Any]:
    """Offers a walk to the picked place. It offers to open a shut door instead if that was picked, or bars the way."""
    context = {"walker": walker_id, "followers": explorers.follower_names(visible_map, walker_id)}
    to_cell = _preview(seat, visible_map, type="move", character=walker_id, to=place)

    cell = (int(point[0]), int(point[1]))
    doors = doors_beside(visible_map.board_state, cells.single(cell), whole=False)
    shut_lines = [door.line for door in doors if not door.open]
    if not shut_lines or seat.viewer.gm:
        return context | to_cell
    line = min(shut_lines, key=lambda each: _distance_to(each, point))
    if "walk" in to_cell and _distance_to(line, point) > ON_THE_DOOR:
        return context | to_cell
    to_door = _preview(seat, visible_map, type="door", character=walker_id, line=line, walk=True)
    return context | to_door | {"door_line": shapes.joined(line)}
