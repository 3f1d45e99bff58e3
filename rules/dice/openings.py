"""Reads what stands before the dice in a line: a bot's command, a mark of secrecy or a number of repeats."""

import re
from dataclasses import dataclass

FULL_WIDTH_CODES = range(0xFF01, 0xFF5F)
FULL_WIDTH_OFFSET = 0xFEE0
ODD_SPACES = "\t\r\n\xa0\u2002\u2003\u2009\u200b\u202f\u2060\u3000\ufeff"
# Each character becomes exactly one, so a position in the plain text is the same position in what was typed.
PLAIN = (
    {code: code - FULL_WIDTH_OFFSET for code in FULL_WIDTH_CODES}
    | str.maketrans(ODD_SPACES, " " * len(ODD_SPACES))
    | str.maketrans("−–‐‑‒﹣﹢×﹡÷﹤﹥﹦﹙﹚。｡≧≦⩾⩽", "------+**/<>=()..≥≤≥≤")
)
CLOSING_BRACKETS = {"(": ")", "[": "]", "{": "}", "【": "】"}

# The dice may touch the command, as in ".rd20", but ".rest" is a word.
COMMAND_ENDS = r"(?![a-ce-rt-wyz./])"
MARKS = {
    # .rh and /gmroll
    "secret_bot": rf"[./!]rh{COMMAND_ENDS}|/gmr(?:oll)?(?![a-z])",
    # .r, /roll, and the dot of .8wd
    "bot": rf"[./!]r(?:r|oll)?{COMMAND_ENDS}|\.(?=[0-9]+wo?d)",
    # .wwh
    "secret_pool": r"\.ww?h(?![a-z])",
    # .ww and .w
    "pool": r"\.ww(?![a-z.])|\.w(?=[ 0-9({])",
    # dr, ddr, and the S of S2d6
    "secret": r"d?dr(?: +|(?=[0-9]*d[0-9%]))|s(?![a-z])|s(?=d[0-9%({]|c[0-9(c]|choice|(?:x|rep|repeat)[0-9])",
    # x3, rep3, .3 and 3#
    "repeats": r"(?:x|rep|repeat|\.)[0-9]+ +|[0-9]+ *#",
}
MARK = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in MARKS.items()), re.IGNORECASE)


@dataclass(frozen=True)
class Opening:
    """The opening is what the marks at the start of a line say about its roll."""

    body: str
    """This is the rest of the line, in plain characters."""
    bot: bool
    """The line has a dice bot's command, such as `.r`."""
    pool: bool
    """The command is `.ww` or one like it, so the first number is a number of ten-sided dice."""
    secret: bool
    repeats: tuple[int, ...]
    """This holds every number of repeats that the line gives. A good line gives one at most."""


def plain(text: str) -> str:
    """Returns the text with full-width characters, odd spaces and look-alike signs as their ordinary forms."""
    return text.translate(PLAIN)


def read_opening(text: str) -> Opening:
    """Takes the marks off the start of a line. They may come in any order, because each bot has its own."""
    body = plain(text).lstrip()
    kinds: set[str | None] = set()
    repeats = []
    while True:
        mark = MARK.match(body)
        if mark is None:
            break
        kinds.add(mark.lastgroup)
        if mark.lastgroup == "repeats":
            digits = re.sub(r"[^0-9]", "", mark[0])
            repeats.append(int(digits))
        body = body[mark.end() :].lstrip()
    return Opening(
        body,
        bot=bool(kinds & {"bot", "secret_bot", "pool", "secret_pool"}),
        pool=bool(kinds & {"pool", "secret_pool"}),
        secret=bool(kinds & {"secret", "secret_bot", "secret_pool"}),
        repeats=tuple(repeats),
    )


def bracket_end(text: str) -> int:
    """Returns the position just past the bracket that closes the text's first character, or 0 if none does."""
    opening = text[0]
    closing = CLOSING_BRACKETS[opening]
    depth = 0
    for position, character in enumerate(text, 1):
        if character == opening:
            depth += 1
        elif character == closing:
            depth -= 1
        if depth == 0:
            return position
    return 0
