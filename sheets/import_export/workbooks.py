"""The cells of an XLSX file. openpyxl reads them, and sets no bound on what that costs, so each part is sized first."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any
from zipfile import ZipFile

from rules.errors import InvalidError, TooLargeError
from sheets.import_export import limits


@dataclass(frozen=True)
class Worksheet:
    title: str
    hidden: bool
    path: str


def _too_large(most: int) -> TooLargeError:
    return TooLargeError("workbook_too_large", field="file", most=f"{most:,}")


def _nodes(xml: bytes) -> int:
    """About how many elements and attributes a parser would build."""
    return xml.count(b"<") - xml.count(b"</") + xml.count(b"=")


class _Parts:
    """Stands in for the zip inside openpyxl, and counts all that is taken from it."""

    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self.namelist = archive.namelist
        self.spent = 0

    def spend(self, nodes: int) -> None:
        self.spent += nodes
        if self.spent > limits.MOST_WORKBOOK_NODES:
            raise _too_large(limits.MOST_WORKBOOK_NODES)

    def fits(self, path: str) -> bool:
        xml = self.archive.read(path)
        self.spend(len(xml) // 1000)
        return _nodes(xml) <= limits.MOST_PART_NODES

    def read(self, path: str) -> bytes:
        xml = self.archive.read(path)
        nodes = _nodes(xml)
        if nodes > limits.MOST_PART_NODES:
            raise _too_large(limits.MOST_PART_NODES)
        if b"<!DOCTYPE" in xml or limits.LONG_NAMESPACE.search(xml.decode("latin-1")):
            raise InvalidError("bad_workbook", field="file")
        # A worksheet is seldom read to its end, so its cells are paid for as they are read.
        self.spend(nodes // 10 + len(xml) // 1000)
        return xml

    def open(self, path: str) -> IO[bytes]:
        return io.BytesIO(self.read(path))


def _text(value: Any) -> str:
    """A date is written out, so that the `12/20` that Excel made one of is not taken for a number."""
    from openpyxl.utils.escape import unescape

    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, str):
        # An emoji may be escaped as the two halves of a surrogate pair.
        units = str(unescape(value)).encode("utf-16-le", "surrogatepass")
        return units.decode("utf-16-le", "replace").strip()
    return str(value).removesuffix(" 00:00:00")


class Workbook:
    def __init__(self, file: IO[bytes], archive: ZipFile) -> None:
        from openpyxl.reader.excel import ExcelReader  # slow to load, and seldom needed
        from openpyxl.styles.stylesheet import apply_stylesheet

        self.reader = ExcelReader(file, read_only=True, data_only=True, keep_links=False)
        self.reader.archive = self.parts = _Parts(archive)
        self.reader.read_manifest()
        self.reader.read_workbook()
        self.worksheets = [
            Worksheet(sheet.name[:40], sheet.state != "visible", link.target)
            for sheet, link in self.reader.parser.find_sheets()
            if link.Type.endswith("/worksheet")
        ]
        if len(self.worksheets) > limits.MOST_WORKSHEETS:
            raise TooLargeError("too_many_worksheets", field="file", most=limits.MOST_WORKSHEETS)
        self.shared_texts = self._read_shared_texts()
        apply_stylesheet(self.parts, self.reader.wb)

    def _read_shared_texts(self) -> list[str]:
        """Returns them still escaped. openpyxl's own reader undoes a part of the escaping, and spoils the rest."""
        from openpyxl.cell.text import Text
        from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
        from openpyxl.xml.functions import iterparse

        part = self.reader.package.find(SHARED_STRINGS)
        if part is None:
            return []
        texts = []
        for _event, element in iterparse(self.parts.open(part.PartName.removeprefix("/"))):
            if element.tag == f"{{{SHEET_MAIN_NS}}}si":
                texts.append(Text.from_tree(element).content)
                element.clear()
        return texts

    def fits(self, worksheet: Worksheet) -> bool:
        return self.parts.fits(worksheet.path)

    def rows(self, worksheet: Worksheet) -> Iterator[tuple[int, dict[int, str]]]:
        """Each row that holds anything, with its texts by column. Both count from 0."""
        from openpyxl.worksheet._read_only import ReadOnlyWorksheet

        sheet = ReadOnlyWorksheet(self.reader.wb, worksheet.title, worksheet.path, self.shared_texts)
        sheet.reset_dimensions()  # some programs state them wrongly
        for number, values in enumerate(sheet.values):
            self.parts.spend(len(values) + 1)
            limits.check_text(sum(len(value) for value in values if isinstance(value, str)))
            texts = {column: _text(value) for column, value in enumerate(values) if value is not None}
            if any(texts.values()):
                yield number, {column: text for column, text in texts.items() if text}
