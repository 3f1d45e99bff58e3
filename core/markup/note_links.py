"""Reads links as notes have them: with a folder or a heading, as an embed, or as an ordinary link to a file."""

import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import unquote

from core.markup import code_spans, links

NOTE_ENDING = re.compile(r"\.(?:md|markdown)$", re.IGNORECASE)
HEADING_MARK = re.compile(r"(?<!\s)#")
"""A mark that follows a space is part of a title, as in `Room #2`."""
WEB_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]*:|//", re.IGNORECASE)
FILE_LINK = re.compile(
    r"""\[ (?P<words> (?>(?: [^\[\]\n] | \[ [^\[\]\n]*+ \] (?!\() )*) ) \]  # A picture in a link is found alone.
    \( [ ]*+
      (?: < (?P<bracketed> [^<>\n]++ ) >
        | (?P<address> (?>(?: [^()\n"] | \( [^()\n]*+ \) )+) )
      )
      [ ]*+ (?: "[^"\n]*+" )?
    \)""",
    re.VERBOSE,
)
ANY_LINK = re.compile(rf"(?P<embed>!)?(?:{links.LINK.pattern}|(?<!\\){FILE_LINK.pattern})", re.VERBOSE)
LONGEST_KEY = 80


class Reading(NamedTuple):
    """This is one way to read what a link names. The path is a title, perhaps with folders before it."""

    path: str
    heading: str = ""


class Link(NamedTuple):
    """This is a link of either form, taken apart."""

    target: str
    label: str
    embed: bool
    ordinary: bool
    """This is true for `[label](target)`, and false for `[[target|label]]`."""
    in_table: bool

    @property
    def bar(self) -> str:
        """Returns the mark that goes before a label. In a table's row, a plain bar would end the cell."""
        return "\\|" if self.in_table else "|"

    def as_picture(self, address: str) -> str:
        """Returns the link as a picture at an address. Its file's name may give a secret away, so that is no label."""
        size = links.PICTURE_SIZE.search(self.label)
        width = self.bar + size["width"] if size else ""
        return f"![{links.PICTURE_SIZE.sub('', self.label)}{width}]({address})"

    def leading_to(self, title: str) -> str:
        """Returns the link in double brackets, with another title."""
        label = self.bar + self.label if self.label else ""
        return f"{'!' if self.embed else ''}[[{title}{label}]]"


def readings(title: str) -> list[Reading]:
    """Returns the ways to read a link's title, the most literal first. A title may itself hold a `#`."""
    found = [Reading(title)]
    parts = HEADING_MARK.split(title)
    if len(parts) > 1:
        found.append(Reading("#".join(parts[:-1]), parts[-1]))
        found.append(Reading(parts[0], parts[-1]))
    found += [Reading(NOTE_ENDING.sub("", path), heading) for path, heading in found]
    return list(dict.fromkeys(found))


def names_in(title: str) -> list[Reading]:
    """Returns the ways to read a link's title, and then the same ones without their folders."""
    found = readings(title)
    return found + [Reading(path.rpartition("/")[2], heading) for path, heading in found]


def key_of(title: str) -> str:
    """Returns what a page's title has in common with every link that may lead to it, in any of its readings."""
    before_heading = links.fold_title(title).partition("#")[0]
    name = before_heading.rpartition("/")[2]
    return NOTE_ENDING.sub("", name.strip())[:LONGEST_KEY]


def _take_apart(found: re.Match[str]) -> Link:
    line_start = found.string.rfind("\n", 0, found.start()) + 1
    in_table = found.string[line_start : found.start()].lstrip(" >").startswith("|") or "\\|" in found[0]
    embed = bool(found["embed"])
    if found["title"]:
        return Link(found["title"].strip(), (found["label"] or "").strip(), embed, ordinary=False, in_table=in_table)
    address = unquote(found["bracketed"] or found["address"]).strip()
    return Link(address, found["words"].strip(), embed, ordinary=True, in_table=in_table)


def rewrite(text: str, replace: Callable[[Link], str | None]) -> str:
    """Returns a text with each link replaced, unless it is in code or `replace` returns None for it."""
    # This has a byte for each character of the text, which is 1 where that character is in code.
    in_code = bytearray(len(text))
    for start, end in code_spans.certain_code(text):
        in_code[start:end] = b"\1" * (end - start)

    def replace_match(found: re.Match[str]) -> str:
        if in_code[found.start()]:
            return found[0]
        return replace(_take_apart(found)) or found[0]

    return ANY_LINK.sub(replace_match, text)


def as_page_link(link: Link) -> str | None:
    """Returns an ordinary link to a note's file in double brackets. Returns None for any other link."""
    path, mark, heading = link.target.partition("#")
    if not link.ordinary or WEB_ADDRESS.match(path) or not NOTE_ENDING.search(path):
        return None
    parts = [part for part in NOTE_ENDING.sub("", path).split("/") if part not in ("", ".", "..")]
    title = "/".join(parts) + mark + heading
    return link.leading_to(title.translate(links.LABEL_LOOKALIKES))
