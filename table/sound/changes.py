"""Adds and renames a campaign's sounds. Like images, they are outside undo, and a deleted one waits in the bin."""

import re
from typing import IO

from campaigns import sounds
from campaigns.journal.saving import save_page
from campaigns.journal.schemas import PageEdit
from campaigns.models import PageLink, Sound
from core.markup import links
from core.seats import Seat
from core.storage import quotas
from core.storage.writes import Retry, Write, run_write
from rules.core.base import Frozen, Label
from rules.errors import InvalidError, MissingError


class Renaming(Frozen):
    """Gives a sound another name."""

    name: Label


def add(seat: Seat, upload: IO[bytes], retry: Retry | None = None) -> Sound:
    """Stores the GM's upload, under the name of its file."""
    sound = sounds.checked(seat.require_gm().campaign, sounds.name_from(upload.name), upload)

    def work(write: Write) -> dict[str, str]:
        quotas.charge(write.seat.require_gm().campaign, seat.user, sound.size)
        sounds.save(sound, upload)
        return {"sound": sound.id}

    receipt = run_write(seat, work, retry)
    # On a retry, the receipt names the sound that the first request stored.
    stored = seat.campaign.sounds.filter(id=receipt.result["sound"]).first()
    if stored is None:
        raise MissingError
    return stored


def _follow_in_pages(seat: Seat, old_name: str, sound: Sound) -> None:
    """Gives a sound's new name to the buttons that pages have for it."""

    def names_it(title: str) -> bool:
        return sounds.key_in_link(title) == links.fold_title(old_name)

    def relinked(link: re.Match[str]) -> str:
        if not names_it(link["title"]):
            return link[0]
        return link[0].replace(link["title"], sound.file_name, 1)

    all_links = PageLink.objects.filter(campaign=seat.campaign).values_list("title", "page")
    page_ids = {page_id for title, page_id in all_links if names_it(title)}
    for page in seat.campaign.pages.filter(id__in=page_ids):
        save_page(seat, page, PageEdit(body=links.LINK.sub(relinked, page.body)))


def rename(seat: Seat, sound: Sound, name: str) -> None:
    """Renames a sound. Raises InvalidError if another has that name, even in the bin."""
    old_name = sound.name
    sound.name = sounds.linkable(name)

    def work(write: Write) -> None:
        all_sounds = write.seat.require_gm().campaign.sounds
        other_names = all_sounds.exclude(id=sound.id).values_list("name", flat=True)
        if sounds.unused_name(sound.name, other_names) != sound.name:
            raise InvalidError("sound_name_taken", field="name", name=sound.name)
        all_sounds.filter(id=sound.id).update(name=sound.name)
        _follow_in_pages(write.seat, old_name, sound)

    run_write(seat, work)
