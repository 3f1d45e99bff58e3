"""Keeps an uploaded adventure from its preview until it is brought in, so that it is sent only once."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from django.db.models import QuerySet
from django.utils import timezone
from pydantic import Field

from accounts.models import User
from campaigns import images
from core.seats import Seat
from core.storage.writes import Retry
from rules.core.base import Frozen, Key, Label, View
from rules.errors import InvalidError, MissingError, RuleError
from rules.registry import GAMES
from table.adventures import bringing, starting
from table.adventures.arrivals import Part
from table.adventures.bringing import Brought
from table.adventures.models import Upload
from table.adventures.new_files import NewFiles
from table.adventures.planning import Plan
from table.adventures.previews import Preview, preview_of
from table.adventures.reading import Opened, open_adventure, title_from

KEPT_FOR = timedelta(days=1)
KEPT_FOR_EACH_PERSON = 3
COVER_SIDE = 1000


class Choices(Frozen):
    """These are the GM's choices for an adventure that has been previewed."""

    share: tuple[Part, ...] = Field((), max_length=10, description="The players get these parts at once.")
    name: Label | None = Field(None, description="This names a new campaign. By default, the adventure's title does.")
    system: Key | None = Field(None, description="A new campaign needs this if the adventure suits any game.")


class UploadState(View):
    """Says how far an upload has come."""

    percent: int | None = Field(description="This is null unless it is being brought in.")
    brought: Brought | None


def _forget(uploads: QuerySet[Upload]) -> None:
    for upload in uploads:
        Path(upload.path).unlink(missing_ok=True)
        upload.delete()


def _keep(upload: Upload, file: IO[bytes]) -> None:
    """Saves an upload with a copy of its file, and deletes those that have waited too long."""
    _forget(Upload.objects.filter(created__lt=timezone.now() - KEPT_FOR))
    _forget(Upload.objects.filter(user=upload.user, percent=None).order_by("-created")[KEPT_FOR_EACH_PERSON - 1 :])
    file.seek(0)
    with NamedTemporaryFile(prefix="alpha-table-", suffix=".zip", delete=False) as copy:
        shutil.copyfileobj(file, copy)
    upload.path = copy.name
    upload.save()


def preview(user: User, seat: Seat | None, file: IO[bytes]) -> Preview:
    """Keeps a file, and returns what it would add to the seat's campaign or, with no seat, to a new one."""
    upload = Upload(user=user, campaign=seat.campaign.id if seat else "", name=title_from(file.name))
    with open_adventure(file, upload.name) as opened:
        head = opened.adventure.head
        target = seat or starting.blank_seat(user, head.system or next(iter(GAMES)), head.title)
        plan = Plan(target, opened.adventure, take_rules=seat is None, warnings=opened.warnings)
    _keep(upload, file)
    return preview_of(plan, upload.id)


def find(user: User, seat: Seat | None, upload_id: str) -> Upload:
    """Returns one of the user's own uploads. Raises MissingError if there is none for this campaign."""
    upload = Upload.objects.filter(id=upload_id, user=user, campaign=seat.campaign.id if seat else "").first()
    if upload is None:
        raise MissingError
    return upload


def state_of(upload: Upload) -> UploadState:
    return UploadState(percent=upload.percent, brought=upload.brought)


@contextmanager
def _opened(upload: Upload) -> Iterator[Opened]:
    path = Path(upload.path)
    if not path.exists():
        raise RuleError("upload_gone")
    with path.open("rb") as file, open_adventure(file, upload.name) as opened:
        yield opened


def cover_of(upload: Upload) -> bytes:
    """Returns an upload's cover as WebP. Raises MissingError if it has none."""
    with _opened(upload) as (adventure, _warnings):
        if adventure.head.cover is None:
            raise MissingError
        path = NewFiles.find_in(adventure, adventure.head.cover)
        return images.keep_or_shrink(adventure.files[path](), COVER_SIDE)


def bring(upload: Upload, seat: Seat | None, choices: Choices) -> Brought:
    """Brings an upload in. However often this is asked, it happens once."""
    if upload.brought:
        return Brought(**upload.brought)
    row = Upload.objects.filter(id=upload.id)
    retry = Retry(key=upload.id, request="adventure")

    def note_progress(percent: int) -> None:
        row.update(percent=percent)

    note_progress(0)
    try:
        with _opened(upload) as opened:
            if seat:
                brought = bringing.bring(seat, opened, choices.share, retry, note_progress)
            else:
                head = opened.adventure.head
                system = head.system or choices.system
                if system is None:
                    raise InvalidError("missing", field="system")
                new_seat = starting.blank_seat(upload.user, system, choices.name or head.title)
                brought = starting.start_with(new_seat, opened, choices.share, retry, note_progress)
        row.update(brought=brought.model_dump())
    finally:
        row.update(percent=None)
    Path(upload.path).unlink(missing_ok=True)
    return brought
