"""Finds dice among words: in the header of a rollable table, and in the running text of a page."""

import re
from random import Random

from rules.dice.notation import parse
from rules.dice.openings import bracket_end, plain
from rules.dice.rolling import roll
from rules.dice.source import Dice
from rules.errors import InvalidError

FLAGS = re.IGNORECASE | re.VERBOSE

# Some dice of one size, such as `2d6`, `d%`, `3d6!` or `4d6kh3`.
DICE_TERM = r"[0-9]{0,3}d(?:[1-9][0-9]{0,3}|%)!?(?:[kd][hl][0-9]{0,3}|m)?"
DICE_IN_PROSE = re.compile(
    rf"""(?<![a-z0-9]) {DICE_TERM}
    (?: \ ?[-+*]\ ? (?:{DICE_TERM}|[0-9]{{1,4}}) (?![a-z0-9]) ){{0,9}}     # More dice or numbers, as in 2d6 + 3
    (?![a-z0-9])""",
    FLAGS,
)

# This finds where a header first mentions dice, in this program's notation or in another's.
FIRST_DICE = re.compile(
    r"""(?<![a-z0-9])
    (?: [0-9]*d[0-9%(]                                                 # 1d6, d%, 2d(3+3)
      | [0-9]+ (?: d(?=\ *(?:$|[-+)])) | df | [abru][0-9] | wo?d )     # 2D+3, 4dF, 8a10, 8wd
      | (?<=[)}])d[0-9%(]                                              # (1+1)d6
    )""",
    FLAGS,
)
SUM_BEFORE = re.compile(r"(?>(?:[0-9()]|\ *[-+*/]\ *)*)")
"""This is the arithmetic that leads up to the dice. It is matched backwards from them."""
CAPTION_AFTER = re.compile(r" +[-/] +(?![0-9(]|d[0-9%(])", re.IGNORECASE)
"""This is a dash or a slash that sets off some words from the dice, as in `1d6 - Weather`."""


def _expression_start(header: str, first_dice_position: int) -> int:
    """Returns where a header's expression begins, which is before its first dice in `10 + 1d6`."""
    reversed_text_before = header[:first_dice_position][::-1]
    arithmetic = SUM_BEFORE.match(reversed_text_before)
    if arithmetic is None:
        return first_dice_position
    return first_dice_position - arithmetic.end()


def _without_enclosing_brackets(expression: str) -> str:
    """Returns an expression without the brackets that only set it off from the words of a header."""
    if expression.startswith("(") and bracket_end(expression) == len(expression):
        return expression[1:-1]

    # In `Weather (roll 1d6) today`, the opening bracket came before the expression. It is put back to find its partner.
    bracketed = f"({expression}"
    end = bracket_end(bracketed)
    if end:
        return bracketed[1 : end - 1]
    return expression


def _expression_in(header: str, first_dice_position: int) -> str:
    """Returns the header from where its expression begins, without the brackets or dashes that only set it off."""
    start = _expression_start(header, first_dice_position)
    expression = header[start:]
    if start > 0:
        expression = expression.removeprefix(" - ").removeprefix(" / ")
    expression = _without_enclosing_brackets(expression.strip())
    return CAPTION_AFTER.split(expression)[0]


def _lacks_first_term(expression: str, header: str) -> bool:
    """Returns whether an expression begins with a sign that belongs to a word before it, as in `STR + 1d6`."""
    if expression.startswith(("+", "*", "/")):
        return True
    # A minus at the very start of the header only makes the total negative.
    return expression.startswith("-") and not header.startswith("-")


def dice_in(header: str) -> str | None:
    """Returns the dice expression in a table's header, or None if it mentions no dice.

    Raises InvalidError for dice that cannot be read whole, since rolling only a part of them would give the wrong row.
    """
    text = plain(header)
    first_dice = FIRST_DICE.search(text)
    if first_dice is None:
        return None

    unreadable = InvalidError("table_header_unread", header=header)
    expression = _expression_in(text, first_dice.start())
    # A table cannot know the value that the word stands for.
    if _lacks_first_term(expression, text):
        raise unreadable
    try:
        notation = parse(expression)
        # Some mistakes show only when the dice are rolled, so they are tried with dice that are not the campaign's.
        roll(notation, Dice(Random(0)))
    except InvalidError:
        raise unreadable from None
    # A table needs exactly one total.
    if not notation.has_dice or notation.repeats:
        raise unreadable
    return notation.formula
