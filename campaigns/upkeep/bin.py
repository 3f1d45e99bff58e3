"""A campaign's bin, where its deleted pages, characters and images wait for 30 days."""

from datetime import datetime, timedelta
from typing import Any, Literal

from django.db.models import QuerySet
from django.utils import timezone

from campaigns.journal import reading
from campaigns.models import Page
from campaigns.upkeep import deletion, storage_use
from core.seats import Seat
from core.storage.snapshot import NO_DICE
from core.storage.writes import Write, write
from rules.characters import Character
from rules.core.base import Frozen, Key, View
from rules.core.card_table import card_table
from rules.core.play import Play
from rules.errors import ForbiddenError, MissingError, RuleError

KEPT_FOR = timedelta(days=30)


class Thing(Frozen):
    kind: Literal["page", "character", "image"]
    id: Key


class Binned(View):
    kind: str
    id: str
    name: str
    until: datetime


def _pages(seat: Seat) -> QuerySet[Page]:
    pages = seat.campaign.pages.exclude(binned=None)
    return pages if seat.viewer.gm else pages.filter(author=seat.user, visibility="table")


def contents(seat: Seat) -> list[Binned]:
    """The GM's is everything, and a player's what was theirs. The latest come first."""
    images = seat.campaign.images.exclude(binned=None) if seat.viewer.gm else seat.campaign.images.none()
    found: list[tuple[Any, ...]] = [
        *(("page", *row) for row in _pages(seat.as_player()).values_list("id", "title", "binned")),
        *(
            ("character", each.id, each.name, each.binned)
            for each in seat.snapshot.collection("bin")
            if seat.viewer.controls(each)
        ),
        *(("image", key, "", at) for key, at in images.values_list("id", "binned")),
    ]
    listed = (Binned(kind=kind, id=key, name=name, until=at + KEPT_FOR) for kind, key, name, at in found)
    return sorted(listed, key=lambda each: each.until, reverse=True)


def _check_in_the_bin(seat: Seat, thing: Thing) -> None:
    if not any((each.kind, each.id) == (thing.kind, thing.id) for each in contents(seat)):
        raise MissingError


def _check_holds_no_cards(seat: Seat, character: Character) -> None:
    snapshot = seat.snapshot
    play = Play(snapshot.game, snapshot.world(), snapshot.ruleset, NO_DICE, seat.viewer)
    if (table := card_table(play)) and table.holds_cards(play, character.id):
        raise RuleError("holds_cards", character=character.name)


def _check_may_go(seat: Seat, thing: Thing) -> None:
    viewer = seat.as_player().viewer
    if thing.kind == "image":
        if not seat.as_gm().campaign.images.filter(id=thing.id, binned=None).exists():
            raise MissingError
        if thing.id in storage_use.images_on_show(seat.campaign):
            raise RuleError("image_is_in_use")
        return
    found: Page | Character
    if thing.kind == "page":
        found = reading.find(seat.campaign, thing.id, viewer)
        if not reading.may_edit(found, viewer):
            raise ForbiddenError("not_your_page")
    else:
        found = seat.snapshot.character(thing.id, viewer)
        if not viewer.controls(found):
            raise ForbiddenError("not_yours", character=found.name)
        _check_holds_no_cards(seat, found)
    if not found.archived:
        raise RuleError("archive_it_first")


def _mark(current: Write, thing: Thing, when: datetime | None) -> None:
    campaign = current.seat.campaign
    if thing.kind == "character":
        character = current.snapshot.load([thing.id], Character)[thing.id]
        # It keeps its stamp, so undoing its archiving still brings it back.
        current.save({thing.id: character.but(binned=when)}, {thing.id: current.snapshot.records[thing.id].stamp})
        current.close_to_undo()
    else:
        (campaign.pages if thing.kind == "page" else campaign.images).filter(id=thing.id).update(binned=when)


def put(seat: Seat, thing: Thing) -> None:
    def work(current: Write) -> None:
        _check_may_go(current.seat, thing)
        _mark(current, thing, timezone.now())

    write(seat, work)


def restore(seat: Seat, thing: Thing) -> None:
    """A page or a character goes back to the archive."""

    def work(current: Write) -> None:
        _check_in_the_bin(current.seat, thing)
        _mark(current, thing, None)

    write(seat, work)


def erase(seat: Seat, thing: Thing) -> None:
    """The GM's to do, since a player's page or character may have the GM's notes."""
    _check_in_the_bin(seat, thing)
    if not seat.campaign.vault_of_id:
        seat.as_gm()
    if thing.kind == "character":
        deletion.erase_character(seat.campaign, thing.id)
    elif thing.kind == "image" and thing.id in storage_use.images_on_show(seat.campaign):
        raise RuleError("image_is_in_use")
    else:
        things = seat.campaign.pages if thing.kind == "page" else seat.campaign.images
        things.filter(id=thing.id).exclude(binned=None).delete()
    storage_use.measure(seat.campaign)
