"""Reads the files in a campaign's zip, and raises TooLargeError for one that would take too much memory.

An export is checked against the same limits, so whatever can be exported can be imported.
"""

from codecs import BOM_UTF8
from collections.abc import Iterator
from zipfile import ZipFile

from core.web.json_size import check_json_size
from rules.errors import TooLargeError

MEGABYTE = 2**20
MOST_UNPACKED_MEGABYTES = 4000
LARGEST_PART_MEGABYTES = 128
"""This limits `campaign.json`, which is read whole."""
LONGEST_LINE_MEGABYTES = 8

MOST_VALUES = 3_000_000
"""This limits the values in one piece of JSON."""


def read_whole(archive: ZipFile, path: str, most_megabytes: int) -> bytes:
    if archive.getinfo(path).file_size > most_megabytes * MEGABYTE:
        raise TooLargeError("unpacks_too_large", field="file", most=f"{most_megabytes} MB")
    return archive.read(path)


def read_head(archive: ZipFile, path: str) -> bytes:
    """Returns the JSON of `campaign.json`, without the byte order mark that some editors add."""
    content = read_whole(archive, path, LARGEST_PART_MEGABYTES)
    check_json_size(content, MOST_VALUES)
    return content.removeprefix(BOM_UTF8)


def read_lines(archive: ZipFile, path: str) -> Iterator[bytes]:
    """Yields each line of a JSON Lines file that is not blank."""
    longest_line = LONGEST_LINE_MEGABYTES * MEGABYTE
    with archive.open(path) as file:
        while True:
            # One byte past the limit is enough to show that a line is too long.
            line = file.readline(longest_line + 1)
            if not line:
                return
            if len(line) > longest_line:
                raise TooLargeError("line_too_long", field="file", most=f"{LONGEST_LINE_MEGABYTES} MB")
            check_json_size(line, MOST_VALUES)
            if not line.isspace():
                yield line.removeprefix(BOM_UTF8)
