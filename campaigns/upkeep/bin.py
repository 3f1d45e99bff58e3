"""Works a campaign's bin, where its deleted pages, characters, images and sounds wait for 30 days."""

from datetime import datetime, timedelta
from typing import Literal

from django.utils import timezone

from campaigns.journal import reading
from campaigns.upkeep import deletion, storage_use
from core.seats import Seat
from core.storage import commands
from core.storage.snapshot import NO_DICE
from core.storage.writes import Write, run_write
from rules.characters import Character
from rules.core.base import Frozen, Key, View
from rules.core.play import Play
from rules.errors import ForbiddenError, MissingError, RuleError

KEPT_FOR = timedelta(days=30)


class Thing(Frozen):
    """Names the page, character, image or sound to put in the bin, restore or erase."""

    kind: Literal["page", "character", "image", "sound"]
    id: Key


class Binned(View):
    """Shows something that is in the bin, and until when it is kept."""

    kind: str
    id: str
    name: str
    until: datetime


def _binned_pages(seat: Seat) -> list[Binned]:
    pages = seat.campaign.pages.exclude(binned=None)
    if not seat.viewer.gm:
        pages = pages.filter(author=seat.user, visibility="table")
    items = []
    for page_id, title, binned_at in pages.values_list("id", "title", "binned"):
        assert binned_at is not None
        items.append(Binned(kind="page", id=page_id, name=title, until=binned_at + KEPT_FOR))
    return items


def _binned_characters(seat: Seat) -> list[Binned]:
    items = []
    for character in seat.snapshot.collection("bin"):
        if seat.viewer.controls(character):
            until = character.binned + KEPT_FOR
            items.append(Binned(kind="character", id=character.id, name=character.name, until=until))
    return items


def _binned_images(seat: Seat) -> list[Binned]:
    if not seat.viewer.gm:
        return []
    items = []
    for image_id, binned_at in seat.campaign.images.exclude(binned=None).values_list("id", "binned"):
        assert binned_at is not None
        items.append(Binned(kind="image", id=image_id, name="", until=binned_at + KEPT_FOR))
    return items


def _binned_sounds(seat: Seat) -> list[Binned]:
    if not seat.viewer.gm:
        return []
    items = []
    for sound in seat.campaign.sounds.exclude(binned=None):
        assert sound.binned is not None
        items.append(Binned(kind="sound", id=sound.id, name=sound.file_name, until=sound.binned + KEPT_FOR))
    return items


def contents(seat: Seat) -> list[Binned]:
    """Returns what is in the bin, the latest first.

    A GM sees everything, and a player sees what was theirs. A spectator is refused with ForbiddenError.
    """
    seat = seat.require_player()
    items = _binned_pages(seat) + _binned_characters(seat) + _binned_images(seat) + _binned_sounds(seat)
    return sorted(items, key=lambda item: item.until, reverse=True)


def _check_in_the_bin(seat: Seat, thing: Thing) -> None:
    """Raises MissingError unless the thing is in the part of the bin that this seat sees."""
    for item in contents(seat):
        if item.kind == thing.kind and item.id == thing.id:
            return
    raise MissingError


def _check_image_is_unused(seat: Seat, image_id: str) -> None:
    if image_id in storage_use.images_in_use(seat.campaign):
        raise RuleError("image_is_in_use")


def _check_holds_no_cards(seat: Seat, character: Character) -> None:
    """Raises RuleError if the game is played with cards and the character still holds some."""
    snapshot = seat.snapshot
    play = Play(snapshot.game, snapshot.world(), snapshot.ruleset, NO_DICE, seat.viewer)
    table = play.game.card_table
    if table and table.holds_cards(play, character.id):
        raise RuleError("holds_cards", character=character.name)


def _check_may_bin_image(seat: Seat, image_id: str) -> None:
    campaign = seat.require_gm().campaign
    if not campaign.images.filter(id=image_id, binned=None).exists():
        raise MissingError
    _check_image_is_unused(seat, image_id)


def _check_may_bin_sound(seat: Seat, sound_id: str) -> None:
    campaign = seat.require_gm().campaign
    if not campaign.sounds.filter(id=sound_id, binned=None).exists():
        raise MissingError


def _check_may_bin_page(seat: Seat, page_id: str) -> None:
    page = reading.find_page(seat.campaign, page_id, seat.viewer)
    if not reading.may_edit(page, seat.viewer):
        raise ForbiddenError("not_your_page")
    if not page.archived:
        raise RuleError("archive_it_first")


def _check_may_bin_character(seat: Seat, character_id: str) -> None:
    character = seat.snapshot.character(character_id, seat.viewer)
    if not seat.viewer.controls(character):
        raise ForbiddenError("not_yours", character=character.name)
    _check_holds_no_cards(seat, character)
    if not character.archived:
        raise RuleError("archive_it_first")


def _set_binned(change: Write, thing: Thing, binned_at: datetime | None) -> None:
    """Records when the thing went into the bin. None takes it out."""
    campaign = change.seat.campaign
    if thing.kind == "page":
        campaign.pages.filter(id=thing.id).update(binned=binned_at)
    elif thing.kind == "image":
        campaign.images.filter(id=thing.id).update(binned=binned_at)
    elif thing.kind == "sound":
        campaign.sounds.filter(id=thing.id).update(binned=binned_at)
    else:
        # This save stays outside undo and keeps the record's stamp, so undoing the archiving still brings it back.
        commands.change_outside_undo(change, thing.id, binned=binned_at)


def put(seat: Seat, thing: Thing) -> None:
    """Puts an archived page, an archived character, an unused image or a sound in the bin."""

    def work(change: Write) -> None:
        player_seat = change.seat.require_player()
        if thing.kind == "image":
            _check_may_bin_image(player_seat, thing.id)
        elif thing.kind == "sound":
            _check_may_bin_sound(player_seat, thing.id)
        elif thing.kind == "page":
            _check_may_bin_page(player_seat, thing.id)
        else:
            _check_may_bin_character(player_seat, thing.id)
        _set_binned(change, thing, timezone.now())

    run_write(seat, work)


def restore(seat: Seat, thing: Thing) -> None:
    """Takes something out of the bin. A page or a character goes back to the archive."""

    def work(change: Write) -> None:
        _check_in_the_bin(change.seat, thing)
        _set_binned(change, thing, None)

    run_write(seat, work)


def erase(seat: Seat, thing: Thing) -> None:
    """Permanently deletes something that is in the bin."""
    campaign = seat.campaign
    _check_in_the_bin(seat, thing)
    # Only a GM may erase, because a player's page or character may hold the GM's notes. A vault has no GM.
    if not campaign.vault_of_id:
        seat.require_gm()

    if thing.kind == "character":
        character = seat.stored.load([thing.id], Character)[thing.id]
        if deletion.is_still_remembered(seat.stored, character):
            raise RuleError("still_remembered", character=character.name)
        deletion.erase_character(campaign, thing.id)
    elif thing.kind == "page":
        campaign.pages.filter(id=thing.id).exclude(binned=None).delete()
    elif thing.kind == "sound":
        campaign.sounds.filter(id=thing.id).exclude(binned=None).delete()
    else:
        # An undo may have put the image back in use.
        _check_image_is_unused(seat, thing.id)
        campaign.images.filter(id=thing.id).exclude(binned=None).delete()
    storage_use.measure(campaign)
