"""Opens a zip that anyone may have made."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO
from zipfile import BadZipFile, ZipFile

from rules.errors import InvalidError, TooLargeError

MOST_FILES = 20_000
MEGABYTE = 2**20
ENCRYPTED_FLAG = 0x1
# The zipfile module raises any of these for a damaged file.
ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, UnicodeDecodeError, OverflowError)


@contextmanager
def open_zip(file: IO[bytes], most_megabytes: int) -> Iterator[ZipFile]:
    """Opens a zip for reading.

    Raises TooLargeError if it holds too much. Raises InvalidError if it has a password or is damaged, even if the
    damage only shows while the caller reads it.
    """
    try:
        with ZipFile(file) as archive:
            _check_members(archive, most_megabytes)
            yield archive
    except ZIP_ERRORS:
        raise InvalidError("bad_zip", field="file") from None
    except ValueError as error:
        # A damaged offset makes zipfile seek to before the start. Any other ValueError is the caller's own.
        if "seek" not in str(error):
            raise
        raise InvalidError("bad_zip", field="file") from None


def _check_members(archive: ZipFile, most_megabytes: int) -> None:
    """Checks the sizes that the members declare. That is enough, because none can be read past its declared size."""
    members = archive.infolist()
    if len(members) > MOST_FILES:
        raise TooLargeError("too_many_files", field="file", most=f"{MOST_FILES:,}")
    unpacked_size = sum(member.file_size for member in members)
    if unpacked_size > most_megabytes * MEGABYTE:
        raise TooLargeError("unpacks_too_large", field="file", most=f"{most_megabytes} MB")
    if any(member.flag_bits & ENCRYPTED_FLAG for member in members):
        raise InvalidError("zip_locked", field="file")
