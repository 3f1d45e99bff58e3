"""Opening a zip that anyone may have made."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO
from zipfile import BadZipFile, ZipFile

from rules.errors import InvalidError, TooLargeError

MOST_FILES = 20_000


@contextmanager
def opened(file: IO[bytes], most_megabytes: int) -> Iterator[ZipFile]:
    """No member can be read past the size that it declares, so checking those is enough."""
    try:
        with ZipFile(file) as archive:
            members = archive.infolist()
            if len(members) > MOST_FILES:
                raise TooLargeError("too_many_files", field="file", most=f"{MOST_FILES:,}")
            if sum(each.file_size for each in members) > most_megabytes * 2**20:
                raise TooLargeError("unpacks_too_large", field="file", most=f"{most_megabytes} MB")
            if any(each.flag_bits & 1 for each in members):
                raise InvalidError("zip_locked", field="file")
            yield archive
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, UnicodeDecodeError, OverflowError):
        raise InvalidError("bad_zip", field="file") from None
    except ValueError as error:
        if "seek" not in str(error):
            raise
        raise InvalidError("bad_zip", field="file") from None
