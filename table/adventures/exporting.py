"""Exports what a GM has prepared. It only reads, and takes no lock, so play goes on meanwhile."""

from collections.abc import Collection
from tempfile import TemporaryFile
from typing import IO

from django.conf import settings
from django.http import FileResponse

from campaigns.transfer import limits
from campaigns.transfer.exporting import zip_response
from core.seats import Seat
from rules.errors import TooLargeError
from sheets.import_export.archives import MOST_FILES
from table.adventures import material, packing, selection
from table.adventures.contents import About, Adventure
from table.adventures.describing import describe


def adventure_of(
    seat: Seat, about: About | None = None, only: Collection[str] | None = None, cover: bytes | None = None
) -> Adventure:
    """Returns what was prepared, or `only` the things with these ids and what they link to. Only the GM may ask."""
    gathered = material.gather(seat.require_gm().stored)
    chosen_ids = selection.with_linked(gathered, only)
    return describe(gathered, chosen_ids, about or About(title=seat.campaign.name), cover)


def packed(adventure: Adventure) -> IO[bytes]:
    """Returns an adventure's zip as a temporary file. Raises TooLargeError if it could not be brought in again."""
    if len(adventure.pages) + len(adventure.files) >= MOST_FILES:
        raise TooLargeError("too_many_files", most=f"{MOST_FILES:,}")
    file = TemporaryFile()  # noqa: SIM115 (the caller closes it)
    packing.write(adventure, file)
    if file.tell() > settings.LARGEST_CAMPAIGN:
        file.close()
        raise TooLargeError("too_large", most=f"{settings.LARGEST_CAMPAIGN // limits.MEGABYTE:,} MB")
    file.seek(0)
    return file


def download(adventure: Adventure) -> FileResponse:
    """Returns a response that downloads an adventure under its title."""
    return zip_response(packed(adventure), adventure.head.title)
