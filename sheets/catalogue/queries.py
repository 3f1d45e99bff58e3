"""Searching a catalogue, and showing its entries."""

from pydantic import BaseModel, Field, SerializeAsAny

from core.seats import Seat
from rules.characters import Character
from rules.core.base import Key, Line, View
from rules.core.parts.catalogue import CatalogueEntry, Offer, Outline, Part, may_see
from rules.core.scripts import folded
from rules.core.text import Name, Text, say
from rules.errors import ForbiddenError, MissingError
from sheets.catalogue.outlines import outlines
from sheets.catalogue.shop import catalogue_of

PAGE = 20


class Search(BaseModel):
    q: Line = Field("", description="All of its words must be found. Entries that have them in their name come first.")
    kind: Key | None = None
    rank: Key | None = None
    buyer: Key | None = Field(None, description="A character. Each entry then says what it would cost them.")
    affordable: bool = Field(False, description="Only what the `buyer` can pay for now.")
    proposed: bool = Field(False, description="Only proposals.")
    start: int = Field(0, ge=0)


class Listed(View):
    id: str
    name: str
    kind: str
    kind_name: Name
    price: str | None = Field(description="Of its first part.")
    edition: str = Field(description="Changes with every edit. A purchase can name it, and the price, as it saw them.")
    secret: bool
    proposed_by: str | None = Field(description="The player's name.")
    text: str | Text
    parts: tuple[Part, ...]
    offer: Offer | None


class Whole(Listed):
    entry: SerializeAsAny[CatalogueEntry] = Field(description="As it is stored, and as `PATCH` changes it.")


class Found(View):
    results: list[Listed]
    count: int
    next_start: int | None


def find_ware(seat: Seat, key: str) -> CatalogueEntry:
    found = seat.snapshot.load([key], CatalogueEntry).get(key)
    if found is None or not may_see(seat.viewer, found):
        raise MissingError
    return found


def find_buyer(seat: Seat, key: str | None) -> Character | None:
    buyer = seat.snapshot.character(key, seat.viewer) if key else None
    if buyer and not seat.viewer.reads(buyer):
        raise ForbiddenError("not_yours", character=buyer.name)
    return buyer


def listed(seat: Seat, ware: CatalogueEntry, buyer: Character | None = None) -> Listed:
    catalogue, ruleset = catalogue_of(seat.campaign), seat.snapshot.ruleset
    parts = catalogue.parts(ware, ruleset)
    return Listed(
        id=ware.id,
        name=say(ware.name, seat.viewer.language),
        kind=ware.kind,
        kind_name=seat.campaign.game.words[ware.kind],
        price=parts[0].price,
        edition=ware.edition,
        secret=ware.secret,
        proposed_by=ware.proposed_by and seat.snapshot.names.get(ware.proposed_by, "—"),
        text=ware.text,
        parts=parts,
        offer=catalogue.offer(ware, buyer, ruleset) if buyer and not ware.proposed_by else None,
    )


def whole(seat: Seat, ware: CatalogueEntry) -> Whole:
    return Whole(**dict(listed(seat, ware)), entry=ware)


def _matching(seat: Seat, search: Search, buyer: Character | None) -> list[Outline]:
    viewer, found, words = seat.viewer, outlines(seat.campaign), list(dict.fromkeys(folded(search.q).split()))
    if search.kind:
        found = [each for each in found if each.kind == search.kind]
    if search.rank:
        found = [each for each in found if search.rank in each.ranks]
    if search.proposed:
        found = [each for each in found if each.proposed_by]
    for word in words:
        found = [each for each in found if word in each.words]
    if not viewer.gm:
        found = [each for each in found if may_see(viewer, each)]
    if search.affordable and buyer:
        found = list(filter(catalogue_of(seat.campaign).affords(buyer), found))
    if words:
        found.sort(key=lambda each: words[0] not in each.names)
    return found


def search(seat: Seat, wanted: Search) -> Found:
    buyer = find_buyer(seat, wanted.buyer)
    found, end = _matching(seat, wanted, buyer), wanted.start + PAGE
    wares = seat.snapshot.load([each.id for each in found[wanted.start : end]], CatalogueEntry).values()
    return Found(
        results=[listed(seat, ware, buyer) for ware in wares if may_see(seat.viewer, ware)],
        count=len(found),
        next_start=end if end < len(found) else None,
    )
