"""Cuts the GM's passages out of a text, and puts them back into a player's edit of it."""

import re
from collections.abc import Callable

from core.markup.secret_marks import Passage, find


def public(body: str) -> str:
    """Not even a gap shows where a passage was."""
    kept = []
    place = 0
    for passage in find(body):
        kept.append(body[place : passage.start])
        place = passage.end
    kept.append(body[place:])
    return re.sub(r"\n{3,}", "\n\n", "".join(kept)).strip()


def _as_written(body: str, passage: Passage) -> str:
    return body[passage.start : passage.end]


def _as_block(body: str, passage: Passage) -> str:
    """Returns a passage between colons, of which there are more than any mark within it has."""
    longest = max(map(len, re.findall("[:：]+", passage.text)), default=0)
    colons = ":" * max(3, longest + 1)
    return f"{colons}gm\n{passage.text}\n{colons}"


def _put_back(old: str, new: str, written: Callable[[str, Passage], str]) -> str:
    lines, place, line = new.split("\n"), 0, ""
    following: dict[int, list[str]] = {}
    for passage in find(old):
        line, place = old[place : passage.start].strip().rpartition("\n")[2] or line, passage.end
        number = lines.index(line) if line and line in lines and passage.closed else len(lines) - 1
        following.setdefault(number, []).append(written(old, passage))
    merged = []
    for number, text in enumerate(lines):
        merged.append("\n\n".join([text, *following.get(number, ())]))
        # Without a blank line, a callout would go on over the player's next line.
        if number in following and number + 1 < len(lines) and lines[number + 1].strip():
            merged.append("")
    return "\n".join(merged)


def with_secrets_of(old: str, new: str) -> str:
    """A player's edit, with the passages that they could not see: each after the line it followed, or at the end."""
    merged = _put_back(old, new, _as_written)
    if public(merged).split() == new.split():
        return merged
    # The player has put code round the place of a comment, whose marks mean nothing there. Colons work anywhere.
    return _put_back(old, new, _as_block)


def lines_lost(before: str, after: str) -> list[str]:
    """The lines of one text that are nowhere in another."""
    kept = {line.strip() for line in after.splitlines()}
    lines = dict.fromkeys(line.strip() for line in before.splitlines())
    return [line for line in lines if line not in kept and line not in after]


def since_hidden(earlier: str, body: str) -> list[str]:
    """The lines of an earlier public text that have since gone, whole or in part, into one of a page's passages."""
    secrets = [passage.text.strip() for passage in find(body) if passage.text.strip()]
    lost = lines_lost(earlier, public(body)) if secrets else []
    return [line for line in lost if any(line in secret or secret in line for secret in secrets)]
