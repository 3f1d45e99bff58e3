"""The cells of an XLSX file, read only as far as they are asked for.

openpyxl parses every shared text and style before it gives the first cell, and holds a row whole however long it is.
That is too slow for a large workbook with one character in it, and puts no bound on memory.
"""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple
from xml.parsers import expat
from zipfile import ZipFile

from rules.errors import InvalidError, TooLargeError
from sheets.exchange import limits

CHUNK = 16_384
LONGEST_TAG = 1_000_000
MOST_NAMES = 2_000
MOST_COLUMNS = 16_384
FIRST_DAY = date(1899, 12, 30)


class Tag(NamedTuple):
    """An element that has just been closed. Names are without their prefixes."""

    name: str
    parent: str
    attributes: dict[str, str]
    text: str


@dataclass(frozen=True)
class Worksheet:
    title: str
    hidden: bool
    path: str


def _damaged() -> InvalidError:
    return InvalidError("bad_workbook", field="file")


class _Parser:
    """Hands over elements as they close, and keeps no tree."""

    def __init__(self) -> None:
        self.open: list[tuple[str, dict[str, str]]] = [("", {})]
        self.closed: list[Tag] = []
        self.texts: list[str] = []
        self.names: dict[str, str] = {}
        self.bytes_in_tag = 0
        self.expat = expat.ParserCreate(intern=self.names)
        self.expat.buffer_text = True
        self.expat.StartElementHandler, self.expat.EndElementHandler = self._start, self._end
        self.expat.CharacterDataHandler, self.expat.StartDoctypeDeclHandler = self.texts.append, self._doctype

    def _doctype(self, *declaration: object) -> None:
        raise _damaged()

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self.open.append((name.rpartition(":")[2], attributes))
        self.texts.clear()

    def _end(self, _: str) -> None:
        name, attributes = self.open.pop()
        self.closed.append(Tag(name, self.open[-1][0], attributes, "".join(self.texts)))
        self.texts.clear()

    def feed(self, chunk: bytes) -> list[Tag]:
        self.closed = []
        self.expat.Parse(chunk, not chunk)
        self.bytes_in_tag = 0 if self.closed else self.bytes_in_tag + len(chunk)
        if self.bytes_in_tag > LONGEST_TAG or len(self.names) > MOST_NAMES or len(self.open) > limits.DEEPEST:
            raise _damaged()
        return self.closed


def _column(reference: str) -> int:
    number = 0
    for letter in reference.rstrip("0123456789")[:4].upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def _unescaped(text: str) -> str:
    """Excel writes a carriage return as `_x000D_`, and the underscore of such a text as `_x005F_`."""
    return re.sub(r"_x(00[0-9A-Fa-f]{2})_", lambda code: chr(int(code[1], 16)), text) if "_x" in text else text


def _is_text(tag: Tag) -> bool:
    """A Japanese or Chinese cell may also hold how it is pronounced."""
    return tag.name == "t" and tag.parent != "rPh"


class Workbook:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self.tags_read = self.bytes_read = 0
        self.paths: dict[str, str] = {}
        """By the id of each part, and by its kind."""
        for tag in self._tags("xl/_rels/workbook.xml.rels"):
            if tag.name == "Relationship" and len(self.paths) < 10 * limits.MOST_WORKSHEETS:
                path = posixpath.normpath(posixpath.join("/xl", tag.attributes["Target"])).lstrip("/")
                self.paths[tag.attributes["Id"]] = self.paths[tag.attributes["Type"].rpartition("/")[2]] = path
        self.worksheets = list(self._worksheets())
        self.shared: list[bytes] = []
        self.unread_shared = self._shared_texts()

    def _tags(self, path: str) -> Iterator[Tag]:
        parser = _Parser()
        with self.archive.open(path) as part:
            while chunk := part.read(CHUNK):
                tags = parser.feed(chunk)
                self._count(len(tags), len(chunk))
                yield from tags
        yield from parser.feed(b"")

    def _count(self, tags: int, size: int) -> None:
        self.tags_read += tags
        self.bytes_read += size
        if self.tags_read > limits.MOST_WORKBOOK_TAGS:
            raise TooLargeError("workbook_too_large", field="file", most=f"{limits.MOST_WORKBOOK_TAGS:,}")
        # Many worksheets can name one part. An honest part is read twice at most.
        if self.bytes_read > 2 * limits.MOST_UNPACKED_MEGABYTES * 2**20:
            raise TooLargeError("unpacks_too_large", field="file", most=f"{limits.MOST_UNPACKED_MEGABYTES} MB")

    def _worksheets(self) -> Iterator[Worksheet]:
        listed = (tag.attributes for tag in self._tags("xl/workbook.xml") if tag.name == "sheet")
        for count, sheet in enumerate(listed, 1):
            if count > limits.MOST_WORKSHEETS:
                raise TooLargeError("too_many_worksheets", field="file", most=limits.MOST_WORKSHEETS)
            (part,) = [value for name, value in sheet.items() if name.endswith(":id")]
            yield Worksheet(sheet["name"][:40], sheet.get("state", "visible") != "visible", self.paths[part])

    def _shared_texts(self) -> Iterator[bytes]:
        """As UTF-8, since one emoji makes a `str` take four bytes for every letter."""
        text = bytearray()
        for tag in self._tags(self.paths["sharedStrings"]):
            if _is_text(tag):
                text += tag.text.encode()
            elif tag.name == "si":
                yield bytes(text)
                text.clear()

    def _shared_text(self, index: int) -> str:
        while len(self.shared) <= index:
            text = next(self.unread_shared, None)
            if text is None:
                raise _damaged()
            self.shared.append(text)
        return self.shared[index].decode()

    @cached_property
    def _date_styles(self) -> set[str]:
        from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format  # slow to load, and seldom needed

        dates = {str(number) for number, code in BUILTIN_FORMATS.items() if is_date_format(code)}
        dates |= {str(number) for number in (*range(27, 37), *range(50, 59))}  # Chinese and Japanese Excel's own
        styles, count = set(), 0
        for tag in self._tags(self.paths["styles"]) if "styles" in self.paths else ():
            if tag.name == "numFmt" and tag.parent == "numFmts":
                dates.discard(tag.attributes["numFmtId"])
                if is_date_format(tag.attributes["formatCode"][:255]):
                    dates.add(tag.attributes["numFmtId"])
            elif tag.name == "xf" and tag.parent == "cellXfs":
                if tag.attributes.get("numFmtId") in dates:
                    styles.add(str(count))
                count += 1
            elif tag.name == "cellXfs":
                break
        return styles

    def _cell_text(self, cell: dict[str, str], stored: str) -> str:
        """A date is written out, so that the `12/20` that Excel made one of is not taken for a number."""
        kind = cell.get("t", "n")
        if kind == "s":
            return _unescaped(self._shared_text(int(stored)))
        if kind == "b":
            return str(stored == "1")
        if kind != "n":
            return _unescaped(stored)
        number = float(stored)
        if cell.get("s") and cell["s"] in self._date_styles and 0 <= number <= (date.max - FIRST_DAY).days:
            return (FIRST_DAY + timedelta(days=number)).isoformat()
        return f"{number:.15g}"

    def rows(self, worksheet: Worksheet) -> Iterator[tuple[int, dict[int, str]]]:
        """Each row that holds anything, with its texts by column. Both count from 0."""
        cells: dict[int, str] = {}
        row, column, stored, length = -1, -1, "", 0
        for tag in self._tags(worksheet.path):
            if tag.name == "v" or _is_text(tag):
                stored += tag.text
                limits.check_text(len(stored))
            elif tag.name == "c":
                column = _column(tag.attributes["r"]) if "r" in tag.attributes else column + 1
                if not 0 <= column < MOST_COLUMNS:
                    raise _damaged()
                if stored.strip() and (text := self._cell_text(tag.attributes, stored).strip()):
                    cells[column] = text
                    length += len(text)
                    limits.check_text(length)
                stored = ""
            elif tag.name == "row":
                row = max(row + 1, int(tag.attributes.get("r", 0)) - 1)
                if cells:
                    yield row, cells
                cells, column, stored, length = {}, -1, "", 0
            elif tag.name == "sheetData":
                return
