"""What a campaign's file may hold. The export keeps to the import's limits, so whatever exports, imports."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from zipfile import ZipFile

from rules.errors import TooLargeError

MEGABYTE = 2**20
MOST_UNPACKED_MEGABYTES = 4000
LARGEST_PART_MEGABYTES = 128
"""For `campaign.json`, which is read whole."""
MOST_VALUES = 3_000_000
"""A value can be three bytes in the file and a hundred in memory."""
LONGEST_LINE_MEGABYTES = 8


def whole(archive: ZipFile, name: str, most_megabytes: int) -> bytes:
    if archive.getinfo(name).file_size > most_megabytes * MEGABYTE:
        raise TooLargeError("unpacks_too_large", field="file", most=f"{most_megabytes} MB")
    return archive.read(name)


def _check_values(content: bytes) -> None:
    """The parser makes room in advance for the members of each list and object."""
    if content.count(b",") + 6 * (content.count(b"[") + content.count(b"{")) > MOST_VALUES:
        raise TooLargeError("too_many_values", field="file", most=f"{MOST_VALUES:,}")


def head(archive: ZipFile, name: str) -> bytes:
    content = whole(archive, name, LARGEST_PART_MEGABYTES)
    _check_values(content)
    return content.removeprefix(BOM_UTF8)


def lines(archive: ZipFile, name: str) -> Iterator[bytes]:
    with archive.open(name) as file:
        while line := file.readline(LONGEST_LINE_MEGABYTES * MEGABYTE + 1):
            if len(line) > LONGEST_LINE_MEGABYTES * MEGABYTE:
                raise TooLargeError("line_too_long", field="file", most=f"{LONGEST_LINE_MEGABYTES} MB")
            _check_values(line)
            if not line.isspace():
                yield line.removeprefix(BOM_UTF8)
