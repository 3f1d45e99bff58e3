"""The GM's passages, from `:::gm` to `:::`.

They are cut out as plain text, before any Markdown is read. So the marks work anywhere, even in a quote or in the
middle of a line. Whatever is in doubt stays secret: passages nest, and one left open takes the rest of the page.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

MARK = re.compile(r"([:：]{3,})(?:(?P<gm>[ \t\u3000]{0,9}[gｇ][mｍ])|(?P<other>[a-z]))?", re.IGNORECASE)


class Passage(NamedTuple):
    start: int
    end: int
    text: str
    closed: bool


def find(body: str) -> Iterator[Passage]:
    opened: list[re.Match[str]] = []
    for mark in MARK.finditer(body):
        if mark["gm"] or (opened and mark["other"]):
            opened.append(mark)
        elif opened and len(mark[1]) >= len(opened[-1][1]):
            opening = opened.pop()
            if not opened:
                yield Passage(opening.start(), mark.end(), body[opening.end() : mark.start()], True)
    if opened:
        yield Passage(opened[0].start(), len(body), body[opened[0].end() :], False)


def parts(body: str) -> Iterator[tuple[str, bool]]:
    """The stretches of a text, each with whether it is secret."""
    place = 0
    for passage in find(body):
        yield from ((body[place : passage.start], False), (passage.text, True))
        place = passage.end
    yield body[place:], False


def public(body: str) -> str:
    """Not even a gap shows where a passage was."""
    return re.sub(r"\n{3,}", "\n\n", "".join(text for text, secret in parts(body) if not secret)).strip()


def with_secrets_of(old: str, new: str) -> str:
    """A player's edit, with the passages that they could not see: each after the line it followed, or at the end."""
    lines, place, line = new.split("\n"), 0, ""
    following: dict[int, list[str]] = {}
    for passage in find(old):
        line, place = old[place : passage.start].strip().rpartition("\n")[2] or line, passage.end
        number = lines.index(line) if line and line in lines and passage.closed else len(lines) - 1
        following.setdefault(number, []).append(old[passage.start : passage.end])
    return "\n".join("\n\n".join([text, *following.get(number, ())]) for number, text in enumerate(lines))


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
