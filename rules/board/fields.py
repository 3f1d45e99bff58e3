"""Cells and lines as commands take them: as lists, or from a form as numbers between commas."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator
from pydantic_core import PydanticCustomError

from rules.board import segments
from rules.board.segments import Line
from rules.board.state import StoredCell, StoredLine
from rules.core.base import half_width


def numbers(value: object) -> object:
    return half_width(value).split(",") if isinstance(value, str) else value


def with_length(line: Line) -> Line:
    """To a hundredth of a cell."""
    piece = segments.segment(line)
    if piece[:2] == piece[2:]:
        raise PydanticCustomError("line_without_length", "both ends are at one point")
    return segments.line(piece)


GivenCell = Annotated[StoredCell, BeforeValidator(numbers)]
GivenLine = Annotated[StoredLine, BeforeValidator(numbers), AfterValidator(with_length)]
