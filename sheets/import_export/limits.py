"""Sets how much one import of characters may hold. A small file can unpack to a great deal, so all of it is counted.

Each `check_` function raises TooLargeError if its limit is passed. docs/hosting.md lists the limits.
"""

import re

from rules.errors import TooLargeError

MOST_CHARACTERS = 200
MOST_LINES = 2_000
"""A table may have this many rows, and this many columns."""
MOST_CELLS = 200_000
LONGEST_TEXT = 2_000_000
MOST_UNPACKED_MEGABYTES = 100
MOST_XML_MEGABYTES = 10
MOST_WORKSHEETS = 250
# A workbook is a zip of XML files, called parts. A node is an element or an attribute in one of them.
MOST_PART_NODES = 1_000_000
MOST_WORKBOOK_NODES = 3_000_000
DEEPEST = 32
"""JSON and XML may be nested this many levels deep."""
LONG_NAMESPACE = re.compile(r"""\sxmlns[^\s=]*+\s*+=\s*+("[^"]{200}|'[^']{200})""")
"""An XML parser copies a namespace into every name that uses it, which can fill the memory."""


def check_characters(count: int) -> None:
    if count > MOST_CHARACTERS:
        raise TooLargeError("too_many_characters", field="file", most=MOST_CHARACTERS)


def check_values(count: int) -> None:
    if count > MOST_CELLS:
        raise TooLargeError("too_many_values", field="file", most=f"{MOST_CELLS:,}")


def check_text(length: int) -> None:
    if length > LONGEST_TEXT:
        raise TooLargeError("text_too_long", field="file", most=f"{LONGEST_TEXT:,}")


def table_fits(rows: int, columns: int) -> bool:
    return max(rows, columns) <= MOST_LINES and rows * columns <= MOST_CELLS


def check_table(rows: int, columns: int) -> None:
    if not table_fits(rows, columns):
        raise TooLargeError("table_too_large", field="file", most=f"{MOST_LINES:,}", cells=f"{MOST_CELLS:,}")
