"""Cuts the GM's secret passages out of a text, and puts them back into a player's edit of it."""

import re
from collections import defaultdict
from collections.abc import Callable

from core.markup.secret_marks import Passage, find_passages

FEWEST_COLONS = 3


def without_secrets(body: str) -> str:
    """Returns a text without the GM's passages. Not even a run of blank lines shows where one was."""
    pieces = []
    position = 0
    for passage in find_passages(body):
        pieces.append(body[position : passage.start])
        position = passage.end
    pieces.append(body[position:])
    text = "".join(pieces)
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def _as_written(body: str, passage: Passage) -> str:
    """Returns a passage with the marks that the GM wrote round it."""
    return body[passage.start : passage.end]


def as_block(text: str) -> str:
    """Returns a text as a `:::gm` block, with more colons than any mark within it has."""
    colon_runs = re.findall("[:：]+", text)
    longest_run = max((len(run) for run in colon_runs), default=0)
    colons = ":" * max(FEWEST_COLONS, longest_run + 1)
    return f"{colons}gm\n{text}\n{colons}"


def _as_block(body: str, passage: Passage) -> str:
    return as_block(passage.text)


def _passages_by_line(old: str, new_lines: list[str]) -> dict[int, list[Passage]]:
    """Returns the passages of the old text, by the index of the new line that each of them should follow."""
    by_line: dict[int, list[Passage]] = defaultdict(list)
    position = 0
    line_before = ""
    for passage in find_passages(old):
        # Passages with no text between them all follow the same line.
        text_before = old[position : passage.start].strip()
        if text_before:
            line_before = text_before.split("\n")[-1]
        position = passage.end

        # A passage that is left open goes at the end, since it would swallow whatever came after it.
        if passage.closed and line_before and line_before in new_lines:
            index = new_lines.index(line_before)
        else:
            index = len(new_lines) - 1
        by_line[index].append(passage)
    return by_line


def _put_back(old: str, new: str, write_passage: Callable[[str, Passage], str]) -> str:
    """Returns the new text with the passages of the old one inserted, each as `write_passage` writes it."""
    lines = new.split("\n")
    passages_by_line = _passages_by_line(old, lines)
    merged = []
    for index, line in enumerate(lines):
        merged.append(line)
        if index not in passages_by_line:
            continue
        for passage in passages_by_line[index]:
            merged.append("")
            merged.append(write_passage(old, passage))
        # Without a blank line, a callout would go on over the player's next line.
        if index + 1 < len(lines) and lines[index + 1].strip():
            merged.append("")
    return "\n".join(merged)


def with_secrets_of(old: str, new: str) -> str:
    """Returns a player's edit, `new`, with the passages of `old` that the player could not see.

    Each passage goes after the line that it followed, or at the end if that line is gone.
    """
    merged = _put_back(old, new, _as_written)
    if without_secrets(merged).split() == new.split():
        return merged
    # The player has put code round the place of a comment, whose marks mean nothing there. Colons work anywhere.
    return _put_back(old, new, _as_block)


def lines_lost(before: str, after: str) -> list[str]:
    """Returns the lines of `before` that are nowhere in `after`, not even within a line. Each is listed once."""
    old_lines = dict.fromkeys(line.strip() for line in before.splitlines())
    # The set answers for most lines at once, which spares a search of the whole text.
    new_lines = {line.strip() for line in after.splitlines()}
    lost = []
    for line in old_lines:
        if line not in new_lines and line not in after:
            lost.append(line)
    return lost


def lines_hidden_since(earlier: str, body: str) -> list[str]:
    """Returns the lines of an earlier public text that have since gone, whole or in part, into a passage of `body`."""
    secrets = []
    for passage in find_passages(body):
        secret = passage.text.strip()
        if secret:
            secrets.append(secret)
    if not secrets:
        return []

    hidden = []
    for line in lines_lost(earlier, without_secrets(body)):
        if any(line in secret or secret in line for secret in secrets):
            hidden.append(line)
    return hidden
