"""Finds the passages of a text that are for the GM alone.

There are three ways to mark one:

- a block, from `:::gm` to `:::`;
- a comment, as in `%% this %%` or `<!-- this -->`;
- a callout, which is a quote that begins with `> [!secret]` or the like.

They are found in plain text, before any Markdown is read, so the marks work even in a quote or in the middle of a line.
Whatever is in doubt stays secret: blocks nest, and a block or a comment that is left open takes the rest of the page.
The patterns also accept the full-width characters that a Chinese keyboard types.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.markup import code_spans

FLAGS = re.IGNORECASE | re.MULTILINE
COVERED = "\0"
"""This stands in for each character that a later search must skip. No page can hold this character."""

COLONS = r"(?P<colons>[:：]{3,})"
GM = r"(?P<gm>[ \t\u3000]{0,9}[gｇ][mｍ])"
BLOCK_START = re.compile(rf"(?<![:：]){COLONS}{GM}", FLAGS)
# All that matters within a block: more colons, and the start of code, of a comment or of an indented line.
BLOCK_MARK = re.compile(
    rf"{COLONS}(?:{GM}|(?P<other>[a-z]))?"
    rf"|{code_spans.FENCE}|{code_spans.BACKTICKS}"
    r"|(?P<comment>%%|<!--)"
    r"|(?P<indent>\n)(?=    | {0,3}\t)",
    FLAGS,
)
# The margin of a line that opens a block of any kind, such as `::: warning`.
NAMED_BLOCK_MARGIN = re.compile(r"^[ \t>]*+(?=[:：]{3,}+[ \t]*+[\w{])", FLAGS)
SHORTEST_FENCE = 3

COMMENT_START = re.compile(r"[%％]{2}|<!--")
PERCENT_COMMENT_END = re.compile("[%％]{2}")
HTML_COMMENT_END = re.compile("-->")

SECRET_KINDS = r"(?:secret|gm|dm|kp|keeper|hidden|private|spoiler|[秘祕]密|[機机]密|主持人|[隱隐]藏)"
# Before it on its line there may be the marks of quotes and lists, but no words.
CALLOUT = re.compile(
    rf"^(?P<margin>(?>(?:[^\w\n\[［]|[0-9])*))[\[［][!！][ \t]*{SECRET_KINDS}[^\]］\n]{{0,80}}[\]］]", FLAGS
)
QUOTE_MARGIN_CHARACTERS = " \t\u3000>＞"
HEADING = re.compile(r"#{1,6}[ \t]")
LINE = re.compile(r"[^\n]*\n?")


class Passage(NamedTuple):
    """A passage is one secret in a text. `start` and `end` take in its marks."""

    start: int
    end: int
    text: str
    """This is what the GM's page shows of it."""
    closed: bool
    """This is false if its closing mark is missing, so that it runs to the end of the page."""


class _OpenBlock(NamedTuple):
    """This is a block whose closing colons have not been reached yet."""

    colons: int
    quoted: bool
    """This is true if the block was opened within code or a comment."""


def _line_start(body: str, position: int) -> int:
    return body.rfind("\n", 0, position) + 1


def _position_after(body: str, closing: str, start: int) -> int:
    """Returns the position just after the next `closing`, or the end of the text if there is none."""
    position = body.find(closing, start)
    if position < 0:
        return len(body)
    return position + len(closing)


def _end_of_indented_code(body: str, mark: re.Match[str], block_start: re.Match[str]) -> int | None:
    """Returns the end of the indented lines that follow a mark, or None if they are not code.

    They are not code if the whole block is indented too, or if they go on with a paragraph.
    """
    block_is_indented = body.startswith((" ", "\t"), _line_start(body, block_start.start()))
    if block_is_indented:
        return None

    start_of_line_before = max(block_start.end(), _line_start(body, mark.start()))
    line_before = body[start_of_line_before : mark.start()]
    if line_before.strip() and not line_before.startswith(("#", "```", "~~~")):
        return None

    code = code_spans.INDENTED_BLOCK.match(body, mark.end())
    if code is None:
        return None
    return code.end()


def _end_of_quotation(body: str, mark: re.Match[str], block_start: re.Match[str]) -> int | None:
    """Returns the end of the code or the comment that a `BLOCK_MARK` begins, or None if it begins neither."""
    if mark["indent"]:
        return _end_of_indented_code(body, mark, block_start)

    if mark["comment"] == "%%":
        closing = body.find("%%", mark.end())
        if closing < 0:
            return None
        return closing + len("%%")
    if mark["comment"] == "<!--":
        return _position_after(body, "-->", mark.end())

    end = code_spans.end_of_code(body, mark)
    if end is not None:
        return end
    if mark["fence"]:
        return len(body)
    if len(mark["ticks"]) >= SHORTEST_FENCE:
        # It is a fence that was begun in the middle of a line.
        return _position_after(body, mark["ticks"], mark.end())
    return None


def _opens_a_block(body: str, mark: re.Match[str]) -> bool:
    """Returns whether some colons open a block. `:::warning` does anywhere, and `::: warning` at a line's start."""
    if mark["gm"] or mark["other"]:
        return True
    margin = NAMED_BLOCK_MARGIN.match(body, _line_start(body, mark.start()))
    return margin is not None and margin.end() == mark.start()


def _read_block(body: str, block_start: re.Match[str]) -> Passage:
    """Returns the block that begins at a `:::gm`, with all the blocks that are nested in it."""
    open_blocks = [_OpenBlock(len(block_start["colons"]), quoted=False)]
    quoted_until = 0
    for mark in BLOCK_MARK.finditer(body, block_start.end()):
        quoted = mark.start() < quoted_until
        if not mark["colons"]:
            if not quoted:
                quoted_until = _end_of_quotation(body, mark, block_start) or 0
            continue

        colons = len(mark["colons"])
        if _opens_a_block(body, mark):
            open_blocks.append(_OpenBlock(colons, quoted))
            continue

        is_escaped = body[mark.start() - 1] == "\\"
        if is_escaped:
            continue
        # Colons within code or a comment close only a block that was opened in one too.
        innermost = open_blocks[-1]
        if quoted and not innermost.quoted:
            continue

        if colons >= innermost.colons:
            open_blocks.pop()
        if not open_blocks:
            return Passage(block_start.start(), mark.end(), body[block_start.end() : mark.start()], closed=True)
    return _left_open(body, block_start)


def _left_open(body: str, opening: re.Match[str]) -> Passage:
    """Returns the passage that runs from an opening mark to the end of the page."""
    return Passage(opening.start(), len(body), body[opening.end() :], closed=False)


def _find_blocks(body: str) -> Iterator[Passage]:
    block_start = BLOCK_START.search(body)
    while block_start is not None:
        block = _read_block(body, block_start)
        yield block
        block_start = BLOCK_START.search(body, block.end)


def _cover(text: str, spans: Sequence[Passage | code_spans.Span]) -> str:
    """Returns a text of the same length, in which no mark can be found within these spans."""
    pieces = []
    position = 0
    for span in spans:
        pieces.append(text[position : span.start])
        pieces.append(COVERED * (span.end - span.start))
        position = span.end
    pieces.append(text[position:])
    return "".join(pieces)


def _closing_pattern(opening: re.Match[str]) -> re.Pattern[str]:
    """Returns the pattern of the mark that closes a comment which begins with this one."""
    if opening[0] == "<!--":
        return HTML_COMMENT_END
    return PERCENT_COMMENT_END


def _pair_comment_marks(body: str, searchable: str) -> Iterator[Passage]:
    """Yields the comments of `body`. Their marks are looked for in `searchable`, a partly covered copy of it."""
    opening = COMMENT_START.search(searchable)
    while opening is not None:
        closing = _closing_pattern(opening).search(searchable, opening.end())
        if closing is None:
            yield _left_open(body, opening)
            return
        yield Passage(opening.start(), closing.end(), body[opening.end() : closing.start()], closed=True)
        opening = COMMENT_START.search(searchable, closing.end())


def _find_comments(body: str, searchable: str) -> list[Passage]:
    """Returns the comments of `body`. Their marks are looked for in `searchable`, a partly covered copy of it."""
    if not COMMENT_START.search(searchable):
        return []
    # As in Obsidian, the marks of a comment mean nothing in code.
    code = list(code_spans.certain_code(searchable))
    prose = _cover(searchable, code)
    comments = list(_pair_comment_marks(body, prose))
    if not comments or comments[-1].closed:
        return comments

    # One is left open. A stray backtick may have made code of an earlier comment's end, and then every later mark
    # is paired the wrong way round, so nothing from that comment on is safe to show.
    for index, comment in enumerate(comments):
        opening = COMMENT_START.match(prose, comment.start)
        if opening and _closing_pattern(opening).search(comment.text):
            return [*comments[:index], _left_open(body, opening)]
    return comments


def _count_quote_marks(margin: str) -> int:
    return margin.count(">") + margin.count("＞")


def _ends_the_quote(line: str, depth: int) -> bool:
    """Returns whether a line is the first after a quote that is nested `depth` deep.

    In Markdown a quote goes on over lines that have too few `>`, up to a blank line or a heading.
    """
    margin_length = len(line) - len(line.lstrip(QUOTE_MARGIN_CHARACTERS))
    if _count_quote_marks(line[:margin_length]) >= depth:
        return False
    words = line.strip(QUOTE_MARGIN_CHARACTERS + "\r\n")
    return not words or HEADING.match(words) is not None


def _end_of_callout(text: str, opening: re.Match[str]) -> int:
    """Returns the end of a callout's last line, before its line break."""
    depth = max(1, _count_quote_marks(opening["margin"]))
    end = opening.end()
    for line in LINE.finditer(text, opening.end()):
        is_opening_line = line.start() == opening.end()
        if not is_opening_line and _ends_the_quote(line[0], depth):
            break
        end = line.start() + len(line[0].rstrip("\n"))
    return end


def _find_callouts(body: str, searchable: str) -> Iterator[Passage]:
    """Yields the callouts of `body`. Their marks are looked for in `searchable`, a partly covered copy of it."""
    opening = CALLOUT.search(searchable)
    while opening is not None:
        end = _end_of_callout(searchable, opening)
        yield Passage(opening.start(), end, body[opening.start() : end], closed=True)
        opening = CALLOUT.search(searchable, end)


def _outermost(passages: list[Passage]) -> list[Passage]:
    """Returns the passages in order, without those that lie within another."""
    # Of two that start together, the longer comes first.
    in_order = sorted(passages, key=lambda passage: (passage.start, -passage.end))
    outermost: list[Passage] = []
    for passage in in_order:
        if not outermost or passage.start >= outermost[-1].end:
            outermost.append(passage)
        elif not passage.closed:
            # A passage that holds an open one is open too.
            outermost[-1] = outermost[-1]._replace(closed=False)
    return outermost


def find_passages(body: str) -> list[Passage]:
    """Returns a text's secret passages in order. One that lies within another is part of that one."""
    # Each kind is looked for outside those before it, so that a stray mark in one secret cannot upset another.
    blocks = list(_find_blocks(body))
    outside_blocks = _cover(body, blocks)
    comments = _find_comments(body, outside_blocks)
    outside_comments = _cover(outside_blocks, comments)
    callouts = list(_find_callouts(body, outside_comments))
    return _outermost(blocks + comments + callouts)
