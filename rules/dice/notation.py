"""Reads a line of dice as it is written for the common dice bots."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate

from lark import Lark, Token, Tree, UnexpectedInput

from rules.errors import InvalidError

MOST_CHARACTERS = 500
MOST_BRACKETS = 20
MOST_REPEATS = 100

GRAMMAR = r"""
?start: sum
      | sum COMPARE sum         -> compare
      | atom BATCH COMPARE sum  -> batch

?sum: product | sum ADD product           -> binary
?product: signed | product MULTIPLY signed -> binary
?signed: roll | ADD roll                   -> sign
?roll: atom
     | atom SIDES  -> dice
     | SIDES       -> dice
     | atom POOL   -> pool
?atom: NUMBER -> number
     | LABEL  -> label
     | "(" sum ")"

SIDES: /d([0-9]+|%)(m|[kd][hl][0-9]*)*/i
POOL: /(?<! )(a[0-9]+|wd[0-9]*)/i
BATCH: /(?<! )(b[0-9]+|r[0-9]+(\[(>=)?[0-9]+\])?)/i
COMPARE: /<=|>=|<>|!=|==|[<>=]/
ADD: /[+-]/
MULTIPLY: /[*\/]/
LABEL: /\{[^{}]+\}/
NUMBER: /[0-9]+/
%ignore " "
"""

# One character for one, so that a position in the plain text is the same position in what was typed.
PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("\u3000\t\n\xa0−×÷。", "    -*/.")
PREFIX = re.compile(
    r" *(?P<bot>[./]r(?:r|oll)?(?![a-ce-rt-wyz])|(?P<pool>\.ww)|\.(?=[0-9]+wd))? *"
    r"(?P<secret>s *)?(?:x(?P<repeats>[0-9]+) +)?(?P<secret_after>s *)?",
    re.IGNORECASE,
)
STARTS_WITH_DICE = re.compile(r"[ (]*([0-9]+|\{[^{}]+\})?d[0-9%]|[0-9]+(a|wd|[rb][0-9]+[\[<>=])[0-9>=]", re.IGNORECASE)


@dataclass(frozen=True)
class Notation:
    tree: Tree[Token]
    formula: str
    comment: str
    secret: bool
    repeats: int | None

    @property
    def has_dice(self) -> bool:
        return _has_dice(self.tree)

    @property
    def is_plain(self) -> bool:
        """Just a number to be rolled, as a weapon's damage must be."""
        extras = self.comment or self.secret or self.repeats or any(self.tree.find_data("label"))
        return not extras and self.tree.data not in ("compare", "batch")


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, parser="lalr")


def _has_dice(tree: Tree[Token]) -> bool:
    return any(branch.data in ("dice", "pool", "batch") for branch in tree.iter_subtrees())


def _split(text: str) -> tuple[re.Match[str], str]:
    plain = text.translate(PLAIN)
    prefix = PREFIX.match(plain)
    assert prefix, "every part of the prefix is optional"
    return prefix, plain[prefix.end() :]


def _formula_length(text: str) -> int:
    """How far the grammar gets. What follows is the comment."""
    parser = _parser().parse_interactive(text)
    end = 0
    try:
        for token in parser.lexer_thread.lex(parser.parser_state):  # type: ignore[no-untyped-call]
            parser.feed_token(token)
            end = token.end_pos
    except UnexpectedInput:
        pass
    return end


@lru_cache(maxsize=512)
def parse(text: str) -> Notation:
    if len(text) > MOST_CHARACTERS:
        raise InvalidError("roll_too_long", most=MOST_CHARACTERS)
    prefix, body = _split(text)
    repeats = int(prefix["repeats"]) if prefix["repeats"] else None
    if repeats is not None and not 1 <= repeats <= MOST_REPEATS:
        raise InvalidError("too_many_repeats", most=MOST_REPEATS)
    length = _formula_length(body)
    formula, rest = body[:length], text[prefix.end() + length :]
    if max(accumulate((c == "(") - (c == ")") for c in formula), default=0) > MOST_BRACKETS:
        raise InvalidError("too_many_brackets", most=MOST_BRACKETS)
    # "2d6kx" and "1.5*2" are slips, not a roll with a comment.
    if re.match(r"[A-Za-z0-9.^%\[]| *[-+*/<>=)]", body[length:]):
        raise InvalidError("bad_roll", near=rest.strip()[:20])
    try:
        tree = _parser().parse(formula)
    except UnexpectedInput:
        raise InvalidError("bad_roll", near=(rest.strip() or text.strip())[:20]) from None
    if prefix["pool"] and not _has_dice(tree):
        size, *comparison = tree.children if tree.data == "compare" else [tree]
        pool: Tree[Token] = Tree("pool", [size, Token("POOL", "a10")])
        tree = Tree("compare", [pool, *comparison]) if comparison else pool
    return Notation(tree, formula.strip(), rest.strip(), bool(prefix["secret"] or prefix["secret_after"]), repeats)


def is_roll(text: str) -> bool:
    """Whether a chat line is meant as dice. A mistyped roll counts, so that it is refused and not said aloud."""
    prefix, body = _split(text)
    if prefix["bot"] or STARTS_WITH_DICE.match(body):
        return True
    try:
        notation = parse(text)
    except InvalidError:
        return False
    # Bare sums are worked out too, but dashes between numbers are more often a date or a telephone number.
    return notation.has_dice or (notation.tree.data == "binary" and not notation.comment and "-" not in body)
