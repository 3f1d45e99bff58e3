"""What stands before the dice in a line: a bot's command, a mark of secrecy, a number of repeats."""

import re
from dataclasses import dataclass

# One character for one, so that a position in the plain text is the same position in what was typed.
PLAIN = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
    | dict.fromkeys(map(ord, "\t\r\n\xa0\u2002\u2003\u2009\u200b\u202f\u2060\u3000\ufeff"), ord(" "))
    | str.maketrans("−–‐‑‒﹣﹢×﹡÷﹤﹥﹦﹙﹚。｡≧≦⩾⩽", "------+**/<>=()..≥≤≥≤")
)

# The dice may touch the command, as in ".rd20", but ".rest" is a word.
COMMAND_ENDS = r"(?![a-ce-rt-wyz./])"
MARKS = {
    "secret_bot": rf"[./!]rh{COMMAND_ENDS}|/gmr(?:oll)?(?![a-z])",
    "bot": rf"[./!]r(?:r|oll)?{COMMAND_ENDS}|\.(?=[0-9]+wo?d)",
    "secret_pool": r"\.ww?h(?![a-z])",
    "pool": r"\.ww(?![a-z.])|\.w(?=[ 0-9({])",
    "secret": r"d?dr(?: +|(?=[0-9]*d[0-9%]))|s(?![a-z])|s(?=d[0-9%({]|c[0-9(c]|choice|(?:x|rep|repeat)[0-9])",
    "repeats": r"(?:x|rep|repeat|\.)[0-9]+ +|[0-9]+ *#",
}
MARK = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in MARKS.items()), re.IGNORECASE)


@dataclass(frozen=True)
class Opening:
    body: str
    """The rest of the line, in plain characters."""
    bot: bool
    pool: bool
    secret: bool
    repeats: tuple[int, ...]


def plain(text: str) -> str:
    return text.translate(PLAIN)


def read_opening(text: str) -> Opening:
    """The marks may come in any order, since each bot has its own."""
    body = plain(text).lstrip()
    found: set[str | None] = set()
    repeats = []
    while mark := MARK.match(body):
        found.add(mark.lastgroup)
        if mark.lastgroup == "repeats":
            repeats.append(int(re.sub(r"[^0-9]", "", mark[0])))
        body = body[mark.end() :].lstrip()
    return Opening(
        body,
        bot=bool(found - {"secret", "repeats"}),
        pool=bool(found & {"pool", "secret_pool"}),
        secret=bool(found & {"secret", "secret_bot", "secret_pool"}),
        repeats=tuple(repeats),
    )


def bracket_end(text: str) -> int:
    """The position just past the bracket that closes the one `text` starts with, or 0 if none does."""
    closing = {"(": ")", "[": "]", "{": "}", "【": "】"}[text[0]]
    depth = 0
    for position, character in enumerate(text, 1):
        if character == text[0]:
            depth += 1
        elif character == closing:
            depth -= 1
        if depth == 0:
            return position
    return 0
