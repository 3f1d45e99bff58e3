"""The GM's passages, from `:::gm` to `:::`.

They are cut out as plain text, before any Markdown is read. So the marks work anywhere, even in a quote or in the
middle of a line, and one that is never closed keeps the rest of the page secret.
"""

import re

OPENING = r"[:：]{3,}[ \t\u3000]*[gｇ][mｍ]"
PASSAGE = re.compile(rf"{OPENING}(.*?)(?:(?!{OPENING})(?<![:：])[:：]{{3,}}|\Z)", re.IGNORECASE | re.DOTALL)


def parts(body: str) -> list[tuple[str, bool]]:
    """The stretches of a text, each with whether it is secret."""
    return [(text, place % 2 == 1) for place, text in enumerate(PASSAGE.split(body))]


def secret_parts(body: str) -> list[str]:
    return PASSAGE.findall(body)


def public(body: str) -> str:
    """Not even a gap shows where a passage was."""
    return re.sub(r"\n{3,}", "\n\n", PASSAGE.sub("", body)).strip()


def with_secrets_of(old: str, new: str) -> str:
    """A player's edit, followed by the passages that they could not see."""
    return "\n\n".join([new, *(f":::gm{text}:::" for text in secret_parts(old))])
