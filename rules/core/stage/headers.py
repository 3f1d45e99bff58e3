"""Finds dice among words: in the header of a rollable table, and in the running text of a page."""

import re
from random import Random

from rules.dice.notation import parse
from rules.dice.openings import bracket_end, plain
from rules.dice.rolling import roll
from rules.dice.source import Dice
from rules.errors import InvalidError

FLAGS = re.IGNORECASE | re.VERBOSE

HANDFUL = r"[0-9]{0,3}d(?:[1-9][0-9]{0,3}|%)!?(?:[kd][hl][0-9]{0,3}|m)?"
DICE_IN_PROSE = re.compile(
    rf"(?<![a-z0-9]) {HANDFUL} (?:\ ?[-+*]\ ?(?:{HANDFUL}|[0-9]{{1,4}})(?![a-z0-9])){{0,9}} (?![a-z0-9])", FLAGS
)

FIRST_DICE = re.compile(
    r"""(?<![a-z0-9])
    (?: [0-9]*d[0-9%(]
      | [0-9]+ (?: d(?=\ *(?:$|[-+)])) | df | [abru][0-9] | wo?d )     # 2D+3, 4dF, 8a10, 8wd
      | (?<=[)}])d[0-9%(]
    )""",
    FLAGS,
)
SUM_BEFORE = re.compile(r"(?:[0-9()]|\ *[-+*/]\ *)*+")
"""The arithmetic that leads up to the dice. It is matched backwards from them."""
CAPTION_AFTER = re.compile(r" +[-/] +(?![0-9(]|d[0-9%(])", re.IGNORECASE)


def _expression_in(header: str, first_dice: int) -> str:
    """Returns the header from where its expression begins, without the brackets or dashes that only set it off."""
    backwards = SUM_BEFORE.match(header[:first_dice][::-1])
    start = first_dice - (backwards.end() if backwards else 0)
    expression = header[start:]
    if start > 0:
        expression = expression.removeprefix(" - ").removeprefix(" / ")
    expression = expression.strip()
    if expression.startswith("(") and bracket_end(expression) == len(expression):
        expression = expression[1:-1]
    elif closing := bracket_end(f"({expression}"):
        expression = expression[: closing - 2]
    return CAPTION_AFTER.split(expression)[0]


def dice_in(header: str) -> str | None:
    """Returns the dice expression in a table's header, or None if it mentions no dice.

    Dice that cannot be read whole are refused: to roll only a part of them would give the wrong row.
    """
    text = plain(header)
    first_dice = FIRST_DICE.search(text)
    if first_dice is None:
        return None
    unreadable = InvalidError("table_header_unread", header=header)
    expression = _expression_in(text, first_dice.start())
    # In "STR + 1d6", the sign belongs to a value that a table cannot know.
    if expression.startswith(("+", "*", "/")) or (expression.startswith("-") and not text.startswith("-")):
        raise unreadable
    try:
        notation = parse(expression)
        roll(notation, Dice(Random(0)))
    except InvalidError:
        raise unreadable from None
    if not notation.has_dice or notation.repeats:
        raise unreadable
    return notation.formula
