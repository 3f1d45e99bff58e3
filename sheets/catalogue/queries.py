"""Searches a catalogue, and shows its entries as one viewer may see them.

A search runs over outlines. An outline is a short form of an entry, which is kept in memory.
An entry is bought one part at a time, such as the ranks of a bloodline. A proposal is an entry that a player has
suggested, and the GM has yet to accept.
"""

from pydantic import Field, SerializeAsAny

from core.seats import Seat
from rules.characters import Character
from rules.core.base import Key, Lenient, Line, View
from rules.core.parts.catalogue import CatalogueEntry, Offer, Outline, Part, may_see
from rules.core.scripts import folded
from rules.core.text import Name, Text, say
from rules.errors import MissingError
from sheets.access import readable_character
from sheets.catalogue.outlines import load_outlines
from sheets.catalogue.shop import catalogue_of

PAGE_SIZE = 20


class Search(Lenient):
    """These are the query parameters of a search."""

    q: Line = Field("", description="All of its words must be found. Entries that have them in their name come first.")
    kind: Key | None = None
    rank: Key | None = None
    buyer: Key | None = Field(None, description="With a character's id here, each entry says what it would cost them.")
    affordable: bool = Field(False, description="This keeps only what the `buyer` can pay for now.")
    proposed: bool = Field(False, description="This keeps only proposals.")
    start: int = Field(0, ge=0)


class ListedEntry(View):
    """This is an entry as the catalogue shows it. It has an `offer` if a buyer was named and it is no proposal."""

    id: str
    name: str
    kind: str
    kind_name: Name
    price: str | None = Field(description="This is the price of its first part.")
    edition: str = Field(
        description="This changes with every edit. A purchase can name the edition and the price that the buyer saw."
    )
    secret: bool
    proposed_by: str | None = Field(description="This is the name of the player who proposed it.")
    text: str | Text
    parts: tuple[Part, ...]
    offer: Offer | None


class WholeEntry(ListedEntry):
    """This is an entry as the catalogue shows it, together with its stored fields."""

    entry: SerializeAsAny[CatalogueEntry] = Field(description="This is what is stored, and what `PATCH` changes.")


class ResultsPage(View):
    """This is one page of a search's results."""

    results: list[ListedEntry]
    count: int
    """This counts the matches on all of the pages."""
    next_start: int | None
    """This is the `start` of the next page, or None on the last."""


def find_entry(seat: Seat, entry_id: str) -> CatalogueEntry:
    """Returns an entry. Raises `MissingError` if there is none, or if the viewer may not see it."""
    entry = seat.snapshot.load([entry_id], CatalogueEntry).get(entry_id)
    if entry is None or not may_see(seat.viewer, entry):
        raise MissingError
    return entry


def find_buyer(seat: Seat, character_id: str | None) -> Character | None:
    """Returns the character to show prices for, if one is named. The viewer must be allowed to read its sheet."""
    if not character_id:
        return None
    return readable_character(seat.snapshot, character_id, seat.viewer)


def listed_entry(seat: Seat, entry: CatalogueEntry, buyer: Character | None = None) -> ListedEntry:
    """Returns an entry as the catalogue shows it. With a buyer, it also says what they would get and pay."""
    catalogue = catalogue_of(seat.campaign)
    ruleset = seat.snapshot.ruleset
    parts = catalogue.parts(entry, ruleset)

    proposer_name = None
    offer = None
    if entry.proposed_by:
        # The dash stands for a player who has left the campaign.
        proposer_name = seat.snapshot.names.get(entry.proposed_by, "—")
    elif buyer:
        offer = catalogue.offer(entry, buyer, ruleset)

    return ListedEntry(
        id=entry.id,
        name=say(entry.name, seat.viewer.language),
        kind=entry.kind,
        kind_name=seat.campaign.game.words[entry.kind],
        price=parts[0].price,
        edition=entry.edition,
        secret=entry.secret,
        proposed_by=proposer_name,
        text=entry.text,
        parts=parts,
        offer=offer,
    )


def whole_entry(seat: Seat, entry: CatalogueEntry) -> WholeEntry:
    listed_fields = dict(listed_entry(seat, entry))
    return WholeEntry(**listed_fields, entry=entry)


def _distinct_words(query: str) -> list[str]:
    """Returns each word of a query once, in order. They are folded as an outline's are, so that the two compare."""
    words = folded(query).split()
    return list(dict.fromkeys(words))


def _matching_outlines(seat: Seat, search: Search, buyer: Character | None) -> list[Outline]:
    """Returns every match that the viewer may see. Those with the first word in their name come first."""
    viewer = seat.viewer
    words = _distinct_words(search.q)
    matches = load_outlines(seat.campaign)
    if search.kind:
        matches = [outline for outline in matches if outline.kind == search.kind]
    if search.rank:
        matches = [outline for outline in matches if search.rank in outline.ranks]
    if search.proposed:
        matches = [outline for outline in matches if outline.proposed_by]
    for word in words:
        matches = [outline for outline in matches if word in outline.words]
    if not viewer.gm:
        matches = [outline for outline in matches if may_see(viewer, outline)]
    if search.affordable and buyer:
        is_affordable = catalogue_of(seat.campaign).affords(buyer)
        matches = [outline for outline in matches if is_affordable(outline)]
    if words:
        matches.sort(key=lambda outline: words[0] not in outline.names)
    return matches


def run_search(seat: Seat, search: Search) -> ResultsPage:
    """Returns one page of results. Only the entries on that page are loaded whole."""
    buyer = find_buyer(seat, search.buyer)
    matches = _matching_outlines(seat, search, buyer)
    end = search.start + PAGE_SIZE
    entry_ids = [outline.id for outline in matches[search.start : end]]

    results = []
    for entry in seat.snapshot.load(entry_ids, CatalogueEntry).values():
        # The GM may have made an entry secret since its outline was read.
        if may_see(seat.viewer, entry):
            results.append(listed_entry(seat, entry, buyer))

    next_start = end if end < len(matches) else None
    return ResultsPage(results=results, count=len(matches), next_start=next_start)
