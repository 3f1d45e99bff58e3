"""These are the types of the cells and lines in a command. The API sends `[3, 4]`, and a form sends "3,4"."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator
from pydantic_core import PydanticCustomError

from rules.board import segments
from rules.board.segments import Line
from rules.board.stored import StoredCell, StoredLine
from rules.core.base import half_width


def split_at_commas(value: object) -> object:
    """Returns a text such as "3,4" as a list, even if it was typed full-width. Any other value is left as it is."""
    if isinstance(value, str):
        return half_width(value).split(",")
    return value


def round_line(line: Line) -> Line:
    """Returns a line rounded to hundredths of a cell. Raises `line_without_length` if its ends are then one point."""
    segment = segments.from_line(line)
    if not segments.has_length(segment):
        raise PydanticCustomError("line_without_length", "both ends are at one point")
    return segments.to_line(segment)


CellInput = Annotated[StoredCell, BeforeValidator(split_at_commas)]
LineInput = Annotated[StoredLine, BeforeValidator(split_at_commas), AfterValidator(round_line)]
