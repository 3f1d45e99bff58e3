"""Takes the parts out of an XLSX file, within limits. Such a file is a zip, and its parts are XML documents."""

import posixpath
from dataclasses import dataclass
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from defusedxml import ElementTree

from rules.errors import InvalidError, TooLargeError
from sheets.import_export import limits

# The format fixes these paths and names.
CONTENT_TYPES_PATH = "[Content_Types].xml"
WORKBOOK_PATH = "xl/workbook.xml"
RELATIONSHIPS_PATH = "xl/_rels/workbook.xml.rels"
STYLES_PATH = "xl/styles.xml"
RELATIONSHIPS_NAMESPACE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SHARED_TEXTS_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"

LONGEST_TITLE = 40
BYTES_PER_NODE = 1000
"""Unpacking this many bytes is counted as the same work as parsing one node."""
SHARE_PAID_ON_OPENING = 10
"""Opening a part costs one in this many of its nodes. A worksheet is seldom read to its end, so cells cost more."""


@dataclass(frozen=True)
class Worksheet:
    """This is a worksheet as the workbook lists it. `path` is the name of its part in the zip."""

    title: str
    hidden: bool
    path: str


def _too_large(most: int) -> TooLargeError:
    return TooLargeError("workbook_too_large", field="file", most=f"{most:,}")


def count_nodes(xml: bytes) -> int:
    """Estimates how many elements and attributes a parser would build."""
    elements = xml.count(b"<") - xml.count(b"</")
    return elements + xml.count(b"=")


def cost_of_opening(xml: bytes) -> int:
    return count_nodes(xml) // SHARE_PAID_ON_OPENING + len(xml) // BYTES_PER_NODE


class Parts:
    """This hands out the parts of one workbook, and counts the work that is spent on them, in nodes."""

    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self.spent = 0

    def check_affordable(self, nodes: int) -> None:
        """Raises TooLargeError if this much more work would pass the limit for one workbook."""
        if self.spent + nodes > limits.MOST_WORKBOOK_NODES:
            raise _too_large(limits.MOST_WORKBOOK_NODES)

    def spend(self, nodes: int) -> None:
        self.check_affordable(nodes)
        self.spent += nodes

    def fits(self, path: str) -> bool:
        """Tells whether a part is small enough to be read."""
        xml = self.archive.read(path)
        self.spend(len(xml) // BYTES_PER_NODE)
        return count_nodes(xml) <= limits.MOST_PART_NODES

    def read(self, path: str) -> bytes:
        """Returns a part that is safe to parse. Raises TooLargeError or InvalidError for one that is not."""
        xml = self.archive.read(path)
        if count_nodes(xml) > limits.MOST_PART_NODES:
            raise _too_large(limits.MOST_PART_NODES)
        if b"<!DOCTYPE" in xml or limits.LONG_NAMESPACE.search(xml.decode("latin-1")):
            raise InvalidError("bad_workbook", field="file")
        self.spend(cost_of_opening(xml))
        return xml

    def parse(self, path: str) -> Element:
        root: Element = ElementTree.fromstring(self.read(path))
        return root

    def shared_texts_path(self) -> str | None:
        """Returns the path of the table in which Excel keeps the texts of all cells, or None if there is none."""
        for override in self.parse(CONTENT_TYPES_PATH).iterfind("{*}Override"):
            if override.get("ContentType") == SHARED_TEXTS_TYPE:
                return override.attrib["PartName"].removeprefix("/")
        return None

    def list_worksheets(self, workbook: Element) -> list[Worksheet]:
        """Returns the worksheets that the workbook's own part lists, in order. Raises TooLargeError for too many."""
        links = {link.get("Id"): link for link in self.parse(RELATIONSHIPS_PATH)}
        worksheets = []
        for sheet in workbook.iterfind("{*}sheets/{*}sheet"):
            link_id = sheet.get(f"{{{RELATIONSHIPS_NAMESPACE}}}id")
            if not link_id:
                continue  # Older files with macros list sheets that have no part.
            link = links[link_id]
            if not link.attrib["Type"].endswith("/worksheet"):
                continue  # A sheet may hold only a chart.
            # The target is either absolute, or relative to the workbook's folder.
            path = posixpath.normpath(posixpath.join("/xl", link.attrib["Target"])).removeprefix("/")
            hidden = sheet.get("state", "visible") != "visible"
            worksheets.append(Worksheet(sheet.attrib["name"][:LONGEST_TITLE], hidden, path))
        if len(worksheets) > limits.MOST_WORKSHEETS:
            raise TooLargeError("too_many_worksheets", field="file", most=limits.MOST_WORKSHEETS)
        return worksheets
