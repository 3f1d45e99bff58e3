"""Reads a line of dice as it is written for the common dice bots."""

import re
from collections.abc import Container
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from lark import Token, Tree, UnexpectedInput

from rules.dice.choices import read_choice
from rules.dice.grammar import NAME, expression_length, parser
from rules.dice.openings import bracket_end, plain, read_opening
from rules.dice.resemblance import (
    is_foreign_command,
    is_sum_to_work_out,
    is_talk_about_dice,
    looks_like_dice,
    mentions_dice,
)
from rules.errors import InvalidError

MOST_CHARACTERS = 500
MOST_BRACKETS = 20
MOST_REPEATS = 100

DICE = {"dice", "sixes", "advantage", "d66", "pool", "batch", "tally", "choice"}
PLAIN_SIGNS = str.maketrans({"≥": ">=", "≤": "<=", "≠": "<>"})

# What follows an expression and is more likely a part of it that was not understood than a comment.
SLIP = re.compile(
    r"""
      [a-z0-9^%\[{!@] | \.[a-z]                 # 2d6kx
    | (?:[^\w\ ]|[加減减乘除])\ *d?[0-9]         # 1.5*2, 1d20,1d6 and 2d6加3
    | \ *[-+*/<>=≤≥≠)] | \ *[—―ー±]\ *[0-9]     # 2d6+
    | \ *(?:[kd][hl][0-9]*|[kq][0-9]+|x\ *[0-9]+|m|adv|dis|[优優劣][势勢])
      (?![^-+*/<>=≤≥\ .])                       # 4d6 kh3
    """,
    re.IGNORECASE | re.VERBOSE,
)
POOL_OPTIONS = re.compile(r"(?: *[akmq][0-9]+)*", re.IGNORECASE)


@dataclass(frozen=True)
class Notation:
    tree: Tree[Token]
    formula: str
    comment: str
    secret: bool
    repeats: int | None

    @property
    def has_dice(self) -> bool:
        return _holds(self.tree, DICE)

    @property
    def is_number(self) -> bool:
        """It is not a comparison, a count of successes or a list."""
        return self.tree.data not in ("compare", "undecided", "batch", "tally", "choice")

    @property
    def is_plain(self) -> bool:
        """Just a number to be rolled, as a weapon's damage must be."""
        extras = self.comment or self.secret or self.repeats or _holds(self.tree, {"label", "name"})
        return self.is_number and not extras


def _holds(tree: Tree[Token], kinds: set[str]) -> bool:
    return any(branch.data in kinds for branch in tree.iter_subtrees())


def _as_pool(body: str) -> str:
    """Spells out what follows `.ww`, whose first term is the number of dice: `8+2` is `8a10+2`."""
    if body.startswith(("(", "{")):
        end = bracket_end(body)
    else:
        first = re.match(rf"[0-9]+|{NAME}(?![a-z_0-9%({{])", body, re.IGNORECASE)
        end = first.end() if first else 0
    size, rest = body[:end], body[end:]
    if not size or re.match(r"[bdruw]", rest, re.IGNORECASE):
        return body
    if not size[0].isdigit() and re.match(r" *[-+] *(?:\{|[^\W\d]{2})", rest):
        raise InvalidError("pool_needs_brackets")
    options = POOL_OPTIONS.match(rest)
    assert options, "every option may be left out"
    # In ".ww 8 A4出口", the A4 could be an option or the start of the comment.
    if " " in options[0] and rest[options.end() :][:1].isalpha():
        raise InvalidError("bad_roll", near=rest.strip()[:20])
    form = options[0].replace(" ", "")
    if not form.lower().startswith("a"):
        form = f"a10{form}"
    return size + form + rest[options.end() :]


def _is_cut_short(tree: Tree[Token], rest: str) -> bool:
    if SLIP.match(rest):
        return True
    if _holds(tree, {"pool"}) and re.match(r" +[am][0-9]+(?![^ .])", rest, re.IGNORECASE):
        return True
    if _holds(tree, {"sixes"}) and re.match(r" +[0-9]+(?![^-+ .])", rest):
        return True
    if _holds(tree, DICE):
        return False
    # "2 d6", "8 a9" and "3 times 1d6" are not the numbers 2, 8 and 3.
    return mentions_dice(rest) or looks_like_dice(rest.strip()) or bool(re.match(r" +[aA][0-9]", rest))


def _read_expression(body: str) -> tuple[Tree[Token], int]:
    length = expression_length(body)
    formula, rest = body[:length], body[length:]
    if max(accumulate((c == "(") - (c == ")") for c in formula), default=0) > MOST_BRACKETS:
        raise InvalidError("too_many_brackets", most=MOST_BRACKETS)
    slip = InvalidError("bad_roll", near=(rest.strip() or body.strip())[:20])
    try:
        tree = parser().parse(formula)
    except UnexpectedInput:
        raise slip from None
    if tree.data == "name":
        raise InvalidError("dice_not_named")
    if _is_cut_short(tree, rest):
        raise slip
    return tree, length


def _ending(text: str, length: int) -> str:
    """The last characters of a line, as they were typed."""
    return text[len(text) - length :]


@lru_cache(maxsize=512)
def parse(text: str) -> Notation:
    if len(text) > MOST_CHARACTERS:
        raise InvalidError("roll_too_long", most=MOST_CHARACTERS)
    opening = read_opening(text)
    body = opening.body
    if len(opening.repeats) > 1:
        raise InvalidError("repeated_repeat")
    repeats = opening.repeats[0] if opening.repeats else None
    if repeats is not None and not 1 <= repeats <= MOST_REPEATS:
        raise InvalidError("too_many_repeats", most=MOST_REPEATS)
    if is_foreign_command(body) or is_foreign_command(plain(text).strip()):
        raise InvalidError("foreign_command")
    if not body:
        raise InvalidError("dice_not_named")

    typed = _ending(text, len(body))
    if choice := read_choice(typed):
        options = [Token("OPTION", option) for option in choice.options]
        tree: Tree[Token] = Tree("choice", [Token("NUMBER", str(choice.takes)), *options])
        formula, length = typed[: choice.length], choice.length
    else:
        body = _as_pool(body) if opening.pool else re.sub(r"^[cC](?=[0-9(])", "", body)
        tree, length = _read_expression(body)
        formula = body[:length].translate(PLAIN_SIGNS)
    # BCDice's "2D" has six sides, and SealDice's ".r 2d" a hundred.
    if opening.bot and _holds(tree, {"sixes"}):
        raise InvalidError("dice_not_named")
    comment = _ending(text, len(body) - length).strip().lstrip("。｡．.，,").strip()
    return Notation(tree, formula.strip(), comment, opening.secret, repeats)


def _with_values_in_braces(body: str, labels: Container[str]) -> str:
    def braced(name: re.Match[str]) -> str:
        return f"{{{name[0]}}}" if name[0].casefold() in labels else name[0]

    return re.sub(rf"(?<!\{{)(?:{NAME})", braced, body, flags=re.IGNORECASE)


def is_roll(text: str, labels: Container[str] = ()) -> bool:
    """Whether a chat line is meant as dice. A mistyped roll counts, so that it is refused and not said aloud.

    `labels` are the case-folded names on the speaker's sheet: "力量+1d6" is a roll, and "傷害+1d6" is talk.
    """
    if is_talk_about_dice(plain(text).strip()):
        return False
    opening = read_opening(text)
    if opening.bot or looks_like_dice(plain(text).strip()):
        return True
    if looks_like_dice(_with_values_in_braces(opening.body, labels)):
        return True
    try:
        notation = parse(text)
    except InvalidError:
        return False
    if not notation.has_dice:
        return not notation.comment and is_sum_to_work_out(opening.body)
    # With nothing before them, "damage+1d6" and "3D glasses" are talk.
    return bool(opening.secret or opening.repeats) or not re.match(r"[^\W\d]|[0-9]+[dD]", opening.body)
