"""Says a line that carries a picture, and serves that picture to the line's readers.

The picture and its line are one write. Players are never told the image's id, so they can reach it only through the
line, and only for as long as they may read that.
"""

from typing import IO

from django.http import HttpResponse
from pydantic import Field

from accounts.limits import CHAT
from campaigns import images
from campaigns.journal.writing import IMAGE_SIDE
from campaigns.models import Image
from core import log
from core.models import Entry
from core.seats import Seat
from core.storage import amendments, commands, quotas
from core.storage.writes import Receipt, Result, Retry, Write, run_write
from rules.core.base import Message
from rules.core.channels import SPOKEN
from rules.core.commands.talk import Say
from rules.errors import InvalidError, MissingError


class SayWithPicture(Say):
    """Sends a line of chat with a picture. It takes the fields of `say`, and needs no words."""

    text: Message = Field("", validate_default=False)


def say(seat: Seat, command: SayWithPicture, upload: IO[bytes], retry: Retry | None) -> Receipt:
    """Says the line. Raises `InvalidError` if it is a roll, which could never be retracted with its picture."""
    seat.require_player()
    CHAT.count(seat.user.id)
    # Shrinking is slow, so it is done before the lock is taken.
    image = Image(campaign=seat.campaign, webp=images.shrink(upload, IMAGE_SIDE))

    def work(write: Write) -> Result:
        result = commands.perform(write, [command])
        events = log.events_of(write.entry)
        if len(events) != 1 or events[0].code not in SPOKEN:
            raise InvalidError("picture_without_talk", field="text")
        quotas.charge(write.seat.campaign, seat.user, len(image.webp))
        image.save(force_insert=True)
        write.report([events[0].but(image=image.id)])
        return result

    return run_write(seat, work, retry, only_states=True)


def image_id_in(entry: Entry) -> str | None:
    """Returns the id of the image that a line carries. A retracted line carries none."""
    return log.events_of(entry)[0].image


def serve(seat: Seat, revision: int) -> HttpResponse:
    """Returns a line's picture. Raises `MissingError` if it has none, or if the seat may not read it."""
    image_id = image_id_in(amendments.find_entry(seat, revision))
    if image_id is None:
        raise MissingError
    response = images.serve(seat.campaign, image_id)
    # Whoever signs in next on the same browser must not be given it from the cache.
    response["Vary"] = "Cookie, Authorization"
    return response
