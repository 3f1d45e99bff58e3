"""Writes the GM's passages in a form that Obsidian shows, and reads them back.

Obsidian does not know `:::gm`. A block becomes the callout `> [!gm]`, and a passage within a line becomes a comment.
A passage that cannot be written in the other form is left as it is, so no secret comes out either way.
"""

import re
from collections.abc import Callable

from core.markup import passages
from core.markup.secret_marks import BLOCK_START, Passage, find_passages

CALLOUT_START = "> [!gm]\n"


def _rewritten(body: str, rewrite: Callable[[str, Passage], str | None]) -> str:
    """Returns a text with its passages rewritten, or as it was if the players would then read anything else."""
    pieces = []
    position = 0
    for passage in find_passages(body):
        replacement = rewrite(body, passage)
        if replacement is not None:
            pieces += [body[position : passage.start], replacement]
            position = passage.end
    result = "".join(pieces) + body[position:]
    is_safe = passages.without_secrets(result).split() == passages.without_secrets(body).split()
    return result if is_safe else body


def _for_obsidian(body: str, passage: Passage) -> str | None:
    if not passage.closed or not BLOCK_START.match(body, passage.start):
        return None
    if "\n" not in passage.text:
        return f"%%{passage.text.strip()}%%"
    if passage.start > 0 and body[passage.start - 1] != "\n":
        return None
    lines = [f"> {line}" if line else ">" for line in passage.text.strip("\n").split("\n")]
    # A callout goes on until a blank line.
    ending = "" if body[passage.end : passage.end + 2] in ("", "\n", "\n\n") else "\n"
    return CALLOUT_START + "\n".join(lines) + ending


def _from_obsidian(body: str, passage: Passage) -> str | None:
    if not body.startswith(CALLOUT_START, passage.start):
        return None
    return passages.as_block(re.sub(r"(?m)^> ?", "", passage.text.removeprefix(CALLOUT_START)))


def for_obsidian(body: str) -> str:
    return _rewritten(body, _for_obsidian)


def from_obsidian(body: str) -> str:
    return _rewritten(body, _from_obsidian)
