"""Reads the cells of an XLSX file.

openpyxl opens every part of a file that it is given, and sets no bound on what that costs. So it is given a copy,
which holds only the parts that are needed and that have been checked.
"""

import io
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, tostring
from zipfile import ZIP_DEFLATED, ZipFile

from sheets.import_export import limits
from sheets.import_export.workbook_parts import (
    CONTENT_TYPES_PATH,
    RELATIONSHIPS_NAMESPACE,
    RELATIONSHIPS_PATH,
    SHARED_TEXTS_TYPE,
    STYLES_PATH,
    WORKBOOK_PATH,
    Parts,
    Worksheet,
    cost_of_opening,
)

WORKBOOK_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
SHARED_TEXTS_PATH = "xl/sharedStrings.xml"


class Workbook:
    """This lists the worksheets of a file, and reads those that are visible and not too large.

    It raises TooLargeError as soon as the work that the file has cost passes the limit.
    """

    def __init__(self, archive: ZipFile) -> None:
        import openpyxl  # It is slow to load, and seldom needed.

        self._parts = Parts(archive)
        workbook_xml = self._parts.parse(WORKBOOK_PATH)
        self.worksheets = self._parts.list_worksheets(workbook_xml)
        # This has the cost of opening each worksheet that was copied, by its path in the original.
        self._costs: dict[str, int] = {}

        file = io.BytesIO()
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as copy:
            self._copy_texts_and_styles(copy)
            self._copy_worksheets(copy)
            _write_contents(copy, len(self._costs), workbook_xml)
        # Every worksheet is about to be looked at. If that will pass the limit, the file can be refused already.
        self._parts.check_affordable(sum(self._costs.values()))

        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        self._sheets = dict(zip(self._costs, book.worksheets, strict=True))

    def fits(self, worksheet: Worksheet) -> bool:
        """Tells whether a visible worksheet is small enough to be read."""
        return worksheet.path in self._sheets

    def rows(self, worksheet: Worksheet) -> Iterator[tuple[int, dict[int, str]]]:
        """Yields the number of each row that holds anything, and its texts by column. Both count from 0."""
        self._parts.spend(self._costs[worksheet.path])
        sheet = self._sheets[worksheet.path]
        sheet.reset_dimensions()  # Some programs state a worksheet's size wrongly.
        for row, values in enumerate(sheet.values):
            self._parts.spend(len(values) + 1)
            limits.check_text(sum(len(value) for value in values if isinstance(value, str)))
            texts = {}
            for column, value in enumerate(values):
                if value is None:
                    continue
                text = _as_text(value)
                if text:
                    texts[column] = text
            if texts:
                yield row, texts

    def _copy_texts_and_styles(self, copy: ZipFile) -> None:
        """Copies the table of texts that cells refer to, and the styles, which say which numbers are dates."""
        texts_path = self._parts.shared_texts_path()
        if texts_path is not None:
            copy.writestr(SHARED_TEXTS_PATH, _protect_escapes(self._parts.read(texts_path)))
        if STYLES_PATH in self._parts.archive.namelist():
            copy.writestr(STYLES_PATH, self._parts.read(STYLES_PATH))

    def _copy_worksheets(self, copy: ZipFile) -> None:
        """Copies the worksheets that are visible and not too large, and notes what opening each of them costs."""
        for worksheet in self.worksheets:
            is_copied = worksheet.path in self._costs
            if worksheet.hidden or is_copied or not self._parts.fits(worksheet.path):
                continue
            xml = self._parts.read(worksheet.path)
            self._costs[worksheet.path] = cost_of_opening(xml)
            copy.writestr(_copied_worksheet_path(len(self._costs)), xml)


def _copied_worksheet_path(number: int) -> str:
    return f"xl/worksheets/sheet{number}.xml"


def _write_contents(copy: ZipFile, worksheet_count: int, original_workbook: Element) -> None:
    """Writes the three small parts that say what the copy holds."""
    types = Element("Types")
    SubElement(types, "Override", PartName=f"/{WORKBOOK_PATH}", ContentType=WORKBOOK_TYPE)
    if SHARED_TEXTS_PATH in copy.namelist():
        SubElement(types, "Override", PartName=f"/{SHARED_TEXTS_PATH}", ContentType=SHARED_TEXTS_TYPE)

    workbook = Element("workbook")
    properties = SubElement(workbook, "workbookPr")
    # A workbook counts its dates from either 1900 or 1904.
    original_properties = original_workbook.find("{*}workbookPr")
    if original_properties is not None:
        properties.set("date1904", original_properties.get("date1904", "0"))

    sheets = SubElement(workbook, "sheets")
    links = Element("Relationships")
    for number in range(1, worksheet_count + 1):
        name = f"sheet{number}"
        sheet = SubElement(sheets, "sheet", name=name, sheetId=str(number))
        sheet.set(f"{{{RELATIONSHIPS_NAMESPACE}}}id", name)
        target = f"/{_copied_worksheet_path(number)}"
        SubElement(links, "Relationship", Id=name, Type=f"{RELATIONSHIPS_NAMESPACE}/worksheet", Target=target)

    copy.writestr(CONTENT_TYPES_PATH, tostring(types))
    copy.writestr(WORKBOOK_PATH, tostring(workbook))
    copy.writestr(RELATIONSHIPS_PATH, tostring(links))


def _protect_escapes(shared_texts: bytes) -> bytes:
    """Respells every `x005F_` in the table of texts, because openpyxl deletes those letters wherever they stand.

    `_x005F_` is an escaped underscore. Without it, a text that really says `_x0041_` would be read as "A".
    """
    # An escape means the same in lower case.
    shared_texts = shared_texts.replace(b"_x005F_", b"_x005f_")
    # Those that are left are ordinary letters. Their F is written as an escape.
    return shared_texts.replace(b"x005F_", b"x005_x0046__")


def _as_text(value: object) -> str:
    """Returns a cell's value as text. A date is written out, so the `12/20` that Excel made one of is no number."""
    from openpyxl.utils.escape import unescape

    if isinstance(value, float):
        # Excel shows 15 digits, which hides the error in a result such as 7.0000000000000009.
        return f"{value:.15g}"
    if isinstance(value, str):
        # An emoji may be escaped as the two halves of a surrogate pair.
        units = str(unescape(value)).encode("utf-16-le", "surrogatepass")
        return units.decode("utf-16-le", "replace").strip()
    return str(value).removesuffix(" 00:00:00")
