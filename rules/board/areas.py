"""This module says which cells a blast, a breath or a beam covers. It stops where sight from its origin does."""

from typing import Literal

from rules.board import cells, paths
from rules.board.board_state import BoardState
from rules.board.cells import Cell, Cells

Shape = Literal["circle", "cone", "line"]


def _is_within(shape: Shape, aim: Cell, offset: Cell) -> bool:
    """Returns whether a cell is in a cone or a line. `aim` and `offset` are both counted from its origin."""
    # Both are multiplied by the length of `aim`, which keeps them whole numbers.
    ahead = offset[0] * aim[0] + offset[1] * aim[1]
    aside = abs(offset[0] * aim[1] - offset[1] * aim[0])
    if ahead <= 0:
        return False
    if shape == "cone":
        return aside <= ahead
    # A line is one cell wide, so it takes the centres that are within half a cell of it.
    return (2 * aside) ** 2 <= aim[0] ** 2 + aim[1] ** 2


def on_open_ground(shape: Shape, origin: Cell, end: Cell, diagonal: int) -> Cells:
    """Returns the area that reaches from `origin` to `end`. A cone is a quarter of a circle.

    A cone and a line leave out their origin, since whoever stands there is the one who aims them.
    """
    circle = paths.around(origin, paths.distance(origin, end, diagonal), diagonal)
    if shape == "circle":
        return circle
    x, y = origin
    aim = (end[0] - x, end[1] - y)
    return cells.of(cell for cell in cells.listed(circle) if _is_within(shape, aim, (cell[0] - x, cell[1] - y)))


def covered(board_state: BoardState, shape: Shape, origin: Cell, end: Cell, knows_all: bool) -> Cells:
    """Returns the cells that an area covers. Unless `knows_all` is true, only the walls that the party knows count."""
    in_view = board_state.field_of_view(origin) if knows_all else board_state.seeming_field_of_view(origin)
    return on_open_ground(shape, origin, end, board_state.rules.diagonal) & in_view
