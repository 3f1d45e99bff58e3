"""Reads a line of dice as it is written for the common dice bots.

A line has up to three parts. In `.rh 2d6+3 sneak`, they are the opening `.rh`, the formula `2d6+3` and a comment.
"""

import re
from collections.abc import Container
from dataclasses import dataclass
from functools import lru_cache

from lark import Token, Tree, UnexpectedInput

from rules.dice.choices import LONGEST_QUOTE, Choice, read_choice
from rules.dice.grammar import NAME, expression_length, parser
from rules.dice.openings import Opening, bracket_end, plain, read_opening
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

# These are kinds of node in the parsed tree.
DICE_NODES = {"dice", "sixes", "advantage", "d66", "pool", "batch", "tally", "choice"}
SHEET_VALUE_NODES = {"label", "name"}
NON_NUMBER_NODES = {"compare", "undecided", "batch", "tally", "choice"}

PLAIN_SIGNS = str.maketrans({"≥": ">=", "≤": "<=", "≠": "<>"})

# When this follows an expression, it is more likely a mistyped part of the expression than a comment.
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
POOL_SIZE = re.compile(rf"[0-9]+|{NAME}(?![a-z_0-9%({{])", re.IGNORECASE)
PLUS_OR_MINUS_A_NAME = re.compile(r" *[-+] *(?:\{|[^\W\d]{2})")
STRAY_POOL_OPTION = re.compile(r" +[am][0-9]+(?![^ .])", re.IGNORECASE)
STRAY_SIDES = re.compile(r" +[0-9]+(?![^-+ .])")
STRAY_AGAIN = re.compile(r" +[aA][0-9]")
# BCDice's "C(10-4)" asks for a sum to be worked out.
CALCULATOR_PREFIX = re.compile(r"^[cC](?=[0-9(])")
UNBRACED_NAME = re.compile(rf"(?<!\{{)(?:{NAME})", re.IGNORECASE)
WORD_OR_COUNTED_D = re.compile(r"[^\W\d]|[0-9]+[dD]")


@dataclass(frozen=True)
class Notation:
    """This is a line of dice that has been read and is ready to roll."""

    tree: Tree[Token]
    formula: str
    comment: str
    secret: bool
    repeats: int | None

    @property
    def has_dice(self) -> bool:
        return _has_node(self.tree, DICE_NODES)

    @property
    def is_number(self) -> bool:
        """Tells whether the roll is a number, and not a comparison, a batch, a tally or a choice."""
        return self.tree.data not in NON_NUMBER_NODES

    @property
    def is_plain(self) -> bool:
        """Tells whether the line is only dice and numbers that add up, as a weapon's damage must be."""
        if self.comment or self.secret or self.repeats:
            return False
        return self.is_number and not _has_node(self.tree, SHEET_VALUE_NODES)


def _has_node(tree: Tree[Token], kinds: set[str]) -> bool:
    return any(node.data in kinds for node in tree.iter_subtrees())


@lru_cache(maxsize=512)
def parse(text: str) -> Notation:
    """Reads a line of dice. Raises InvalidError, with a code that says what is wrong, if it cannot be read."""
    if len(text) > MOST_CHARACTERS:
        raise InvalidError("roll_too_long", most=MOST_CHARACTERS)
    opening = read_opening(text)
    repeats = _checked_repeats(opening)
    body = opening.body
    if is_foreign_command(body) or is_foreign_command(plain(text).strip()):
        raise InvalidError("foreign_command")
    if not body:
        raise InvalidError("dice_not_named")

    # The body is in plain characters. Options and comments are taken from the text, so that they stay as typed.
    typed_body = _last_characters(text, len(body))
    choice = read_choice(typed_body)
    if choice:
        tree = _choice_tree(choice)
        length = choice.length
        formula = typed_body[:length]
    else:
        if opening.pool:
            body = _spell_out_pool(body)
        else:
            body = CALCULATOR_PREFIX.sub("", body)
        tree, length = _read_expression(body)
        formula = body[:length].translate(PLAIN_SIGNS)

    # BCDice's "2D" has six sides, and SealDice's ".r 2d" has a hundred, so after a bot's command the sides are needed.
    if opening.bot and _has_node(tree, {"sixes"}):
        raise InvalidError("dice_not_named")

    after_formula = _last_characters(text, len(body) - length)
    comment = after_formula.strip().lstrip("。｡．.，,").strip()
    return Notation(tree, formula.strip(), comment, opening.secret, repeats)


def _checked_repeats(opening: Opening) -> int | None:
    """Returns how many times the line asks to be rolled, or None if it does not say."""
    if not opening.repeats:
        return None
    if len(opening.repeats) > 1:
        raise InvalidError("repeated_repeat")
    repeats = opening.repeats[0]
    if not 1 <= repeats <= MOST_REPEATS:
        raise InvalidError("too_many_repeats", most=MOST_REPEATS)
    return repeats


def _last_characters(text: str, count: int) -> str:
    return text[len(text) - count :]


def _choice_tree(choice: Choice) -> Tree[Token]:
    """Returns a choice as a node whose children are the number of picks and then the options."""
    options = [Token("OPTION", option) for option in choice.options]
    return Tree("choice", [Token("NUMBER", str(choice.picks)), *options])


def _spell_out_pool(body: str) -> str:
    """Rewrites what follows the command `.ww` as a pool that the grammar can read.

    The first term is the number of dice, and a 10 rolls again unless the line says otherwise: `8+2` becomes `8a10+2`.
    """
    size = _pool_size(body)
    rest = body[len(size) :]
    names_its_own_dice = re.match(r"[bdruw]", rest, re.IGNORECASE)
    if not size or names_its_own_dice:
        return body
    # In ".ww 力量+運動" the writer means more dice, but a plus sign after a pool adds successes.
    if not size[0].isdigit() and PLUS_OR_MINUS_A_NAME.match(rest):
        raise InvalidError("pool_needs_brackets")

    match = POOL_OPTIONS.match(rest)
    assert match, "every option may be left out"
    after_options = rest[match.end() :]
    # In ".ww 8 A4出口", the A4 could be an option or the start of the comment.
    if " " in match[0] and after_options[:1].isalpha():
        raise InvalidError("bad_roll", near=rest.strip()[:LONGEST_QUOTE])

    options = match[0].replace(" ", "")
    if not options.lower().startswith("a"):
        options = f"a10{options}"
    return size + options + after_options


def _pool_size(body: str) -> str:
    """Returns the number, name or bracketed sum that the text starts with, or an empty text."""
    if body.startswith(("(", "{")):
        return body[: bracket_end(body)]
    match = POOL_SIZE.match(body)
    return match[0] if match else ""


def _read_expression(body: str) -> tuple[Tree[Token], int]:
    """Returns the tree of the expression that the text starts with, and the length of that expression."""
    length = expression_length(body)
    formula = body[:length]
    rest = body[length:]
    _check_bracket_depth(formula)

    quote = (rest.strip() or body.strip())[:LONGEST_QUOTE]
    try:
        tree = parser().parse(formula)
    except UnexpectedInput:
        raise InvalidError("bad_roll", near=quote) from None
    if tree.data == "name":
        raise InvalidError("dice_not_named")
    if _is_cut_short(tree, rest):
        raise InvalidError("bad_roll", near=quote)
    return tree, length


def _check_bracket_depth(formula: str) -> None:
    """Raises InvalidError if the brackets are nested too deeply."""
    depth = 0
    for character in formula:
        if character == "(":
            depth += 1
        elif character == ")":
            depth -= 1
        if depth > MOST_BRACKETS:
            raise InvalidError("too_many_brackets", most=MOST_BRACKETS)


def _is_cut_short(tree: Tree[Token], rest: str) -> bool:
    """Tells whether the rest of the line was meant as more of the expression, and not as a comment."""
    if SLIP.match(rest):
        return True
    if _has_node(tree, {"pool"}) and STRAY_POOL_OPTION.match(rest):  # "8a10 m9"
        return True
    if _has_node(tree, {"sixes"}) and STRAY_SIDES.match(rest):  # "2d 6"
        return True
    if _has_node(tree, DICE_NODES):
        return False
    # "2 d6", "8 a9" and "3 times 1d6" are not the numbers 2, 8 and 3.
    return mentions_dice(rest) or looks_like_dice(rest.strip()) or bool(STRAY_AGAIN.match(rest))


def is_roll(text: str, labels: Container[str] = ()) -> bool:
    """Tells whether a chat line is meant as dice. A mistyped roll counts, so that it is refused and not said aloud.

    `labels` are the case-folded names on the speaker's sheet: "力量+1d6" is a roll, and "傷害+1d6" is talk.
    """
    line = plain(text).strip()
    if is_talk_about_dice(line):
        return False
    opening = read_opening(text)
    if opening.bot or looks_like_dice(line):
        return True
    if looks_like_dice(_put_labels_in_braces(opening.body, labels)):
        return True

    try:
        notation = parse(text)
    except InvalidError:
        return False
    if not notation.has_dice:
        return not notation.comment and is_sum_to_work_out(opening.body)
    if opening.secret or opening.repeats:
        return True
    # With nothing before them, "damage+1d6" and "3D glasses" are talk.
    return not WORD_OR_COUNTED_D.match(opening.body)


def _put_labels_in_braces(body: str, labels: Container[str]) -> str:
    """Returns the text with braces round each name that is among the labels, as in `{力量}+1d6`."""

    def brace_if_known(match: re.Match[str]) -> str:
        name = match[0]
        if name.casefold() in labels:
            return "{" + name + "}"
        return name

    return UNBRACED_NAME.sub(brace_if_known, body)
