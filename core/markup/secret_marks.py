"""Finds the GM's secrets in a text: `:::gm` blocks, comments, and callouts such as `> [!secret]`.

They are found in plain text, before any Markdown is read, so the marks work even in a quote or in the middle of a line.
Whatever is in doubt stays secret: blocks nest, and a block or a comment that is left open takes the rest of the page.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from core.markup import code_spans

FLAGS = re.IGNORECASE | re.MULTILINE
COVERED = "\0"
"""Stands in for each character of a secret that has been found. No page can hold this character."""

COLONS = r"(?P<colons>[:：]{3,})"
GM = r"(?P<gm>[ \t\u3000]{0,9}[gｇ][mｍ])"
BLOCK_START = re.compile(rf"(?<![:：]){COLONS}{GM}", FLAGS)
BLOCK_MARK = re.compile(
    rf"{COLONS}(?:{GM}|(?P<other>[a-z]))?"
    rf"|{code_spans.FENCE}|{code_spans.BACKTICKS}"
    r"|(?P<comment>%%|<!--)"
    r"|(?P<indent>\n)(?=    | {0,3}\t)",
    FLAGS,
)
NAMED_BLOCK = re.compile(r"^[ \t>]*+(?=[:：]{3,}+[ \t]*+[\w{])", FLAGS)

COMMENT_START = re.compile(r"[%％]{2}|<!--")
COMMENT_END = {"%": re.compile("[%％]{2}"), "％": re.compile("[%％]{2}"), "<": re.compile("-->")}

SECRET_KINDS = r"(?:secret|gm|dm|kp|keeper|hidden|private|spoiler|[秘祕]密|[機机]密|主持人|[隱隐]藏)"
# Before it on its line there may be the marks of quotes and lists, but no words.
CALLOUT = re.compile(
    rf"^(?P<margin>(?:[^\w\n\[［]|[0-9])*+)[\[［][!！][ \t]*{SECRET_KINDS}[^\]］\n]{{0,80}}[\]］]", FLAGS
)
HEADING = re.compile(r"#{1,6}[ \t]")


class Passage(NamedTuple):
    """One secret. `start` and `end` take in its marks, and `text` is what the GM's page shows of it."""

    start: int
    end: int
    text: str
    closed: bool


class _Opening(NamedTuple):
    colons: int
    quoted: bool


def _line_start(body: str, place: int) -> int:
    return body.rfind("\n", 0, place) + 1


def _end_of_indented_code(body: str, mark: re.Match[str], block: re.Match[str]) -> int | None:
    """Indented lines are code unless they go on with a paragraph, or the whole block is indented too."""
    if body.startswith((" ", "\t"), _line_start(body, block.start())):
        return None
    line_before = body[max(block.end(), _line_start(body, mark.start())) : mark.start()]
    if line_before.strip() and not line_before.startswith(("#", "```", "~~~")):
        return None
    found = code_spans.INDENTED_BLOCK.match(body, mark.end())
    return found.end() if found else None


def _end_of_quotation(body: str, mark: re.Match[str], block: re.Match[str]) -> int | None:
    """Returns the end of the code or the comment that a mark begins, within which colons close nothing."""
    if mark["indent"]:
        return _end_of_indented_code(body, mark, block)
    if mark["comment"] == "%%":
        closing = body.find("%%", mark.end())
        return None if closing < 0 else closing + 2
    if mark["comment"]:
        closing = body.find("-->", mark.end())
        return len(body) if closing < 0 else closing + 3
    end = code_spans.end_of_code(body, mark)
    if end is None and mark["fence"]:
        return len(body)
    if end is None and len(mark["ticks"]) >= 3:
        # It is a fence that was begun in the middle of a line.
        closing = body.find(mark["ticks"], mark.end())
        return len(body) if closing < 0 else closing + len(mark["ticks"])
    return end


def _opens_a_block(body: str, mark: re.Match[str]) -> bool:
    """`:::warning` opens one anywhere, and `::: warning` at the start of a line."""
    if mark["gm"] or mark["other"]:
        return True
    named = NAMED_BLOCK.match(body, _line_start(body, mark.start()))
    return named is not None and named.end() == mark.start()


def _block_from(body: str, block: re.Match[str]) -> Passage:
    opened = [_Opening(len(block["colons"]), quoted=False)]
    quoted_until = 0
    for mark in BLOCK_MARK.finditer(body, block.end()):
        quoted = mark.start() < quoted_until
        if not mark["colons"]:
            if not quoted:
                quoted_until = _end_of_quotation(body, mark, block) or 0
            continue
        if _opens_a_block(body, mark):
            opened.append(_Opening(len(mark["colons"]), quoted))
            continue
        if body[mark.start() - 1] == "\\" or (quoted and not opened[-1].quoted):
            continue
        if len(mark["colons"]) >= opened[-1].colons:
            opened.pop()
        if not opened:
            return Passage(block.start(), mark.end(), body[block.end() : mark.start()], closed=True)
    return Passage(block.start(), len(body), body[block.end() :], closed=False)


def _blocks(body: str) -> Iterator[Passage]:
    place = 0
    while start := BLOCK_START.search(body, place):
        passage = _block_from(body, start)
        yield passage
        place = passage.end


def _cover(text: str, spans: list[Passage] | list[code_spans.Span]) -> str:
    """Returns a text of the same length, in which no mark can be found within these spans."""
    pieces = []
    place = 0
    for span in spans:
        pieces += [text[place : span.start], COVERED * (span.end - span.start)]
        place = span.end
    return "".join(pieces) + text[place:]


def _paired_comments(body: str, prose: str) -> Iterator[Passage]:
    place = 0
    while opening := COMMENT_START.search(prose, place):
        closing = COMMENT_END[opening[0][0]].search(prose, opening.end())
        if closing is None:
            yield Passage(opening.start(), len(body), body[opening.end() :], closed=False)
            return
        yield Passage(opening.start(), closing.end(), body[opening.end() : closing.start()], closed=True)
        place = closing.end()


def _comments(body: str, uncovered: str) -> list[Passage]:
    """As in Obsidian, the marks of a comment mean nothing in code."""
    if not COMMENT_START.search(uncovered):
        return []
    prose = _cover(uncovered, list(code_spans.certain_code(uncovered)))
    comments = list(_paired_comments(body, prose))
    if not comments or comments[-1].closed:
        return comments

    # One is left open. A stray backtick may have made code of an earlier comment's end, and then every later mark
    # is paired the wrong way round, so nothing from that comment on is safe to show.
    for number, comment in enumerate(comments):
        opening = COMMENT_START.match(prose, comment.start)
        if opening and COMMENT_END[opening[0][0]].search(comment.text):
            return [*comments[:number], Passage(comment.start, len(body), body[opening.end() :], closed=False)]
    return comments


def _quote_depth(line: str) -> int:
    margin = line[: len(line) - len(line.lstrip(" \t\u3000>＞"))]
    return margin.count(">") + margin.count("＞")


def _end_of_callout(text: str, opening: re.Match[str]) -> int:
    """A quote goes on over lines that have no `>`, up to a blank line or a heading."""
    depth = max(1, opening["margin"].count(">") + opening["margin"].count("＞"))
    end = opening.end()
    for line in re.compile(r"[^\n]*\n?").finditer(text, opening.end()):
        words = line[0].strip(" \t\u3000>＞\r\n")
        is_first = line.start() == opening.end()
        if not is_first and _quote_depth(line[0]) < depth and (not words or HEADING.match(words)):
            break
        end = line.start() + len(line[0].rstrip("\n"))
    return end


def _callouts(body: str, uncovered: str) -> Iterator[Passage]:
    place = 0
    while opening := CALLOUT.search(uncovered, place):
        place = _end_of_callout(uncovered, opening)
        yield Passage(opening.start(), place, body[opening.start() : place], closed=True)


def find(body: str) -> list[Passage]:
    """Returns a text's secrets in order. One that lies within another is part of that one."""
    # Each kind is looked for outside those before it, so that a stray mark in one secret cannot upset another.
    blocks = list(_blocks(body))
    uncovered = _cover(body, blocks)
    comments = _comments(body, uncovered)
    callouts = list(_callouts(body, _cover(uncovered, comments)))

    outermost: list[Passage] = []
    for passage in sorted(blocks + comments + callouts, key=lambda found: (found.start, -found.end)):
        if not outermost or passage.start >= outermost[-1].end:
            outermost.append(passage)
        elif not passage.closed:
            outermost[-1] = outermost[-1]._replace(closed=False)
    return outermost
