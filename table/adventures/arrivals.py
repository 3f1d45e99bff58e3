"""Remembers what each adventure brought into a campaign, so that it can be shared with the players or taken out."""

import json
import re
from collections.abc import Container, Iterable
from hashlib import blake2b
from typing import Any, Literal, get_args

from pydantic import AwareDatetime

from campaigns.models import Page
from core.storage.snapshot import Snapshot
from rules.board.placement import Token
from rules.characters import Character
from rules.core.base import Frozen, Key
from rules.core.ruleset import Entries
from rules.core.text import Language
from rules.errors import MissingError
from rules.travel.state import Caravan, Chart
from table.adventures.contents import About

COLLECTION = "adventures"
POSSIBLE_ID = re.compile(r"(?<![a-z0-9])[a-z2-9]{16}(?![a-z0-9])")
DIGEST_BYTES = 6
SHARING_FIELDS = {"secret", "exposure", "archived"}
"""These say who sees a thing. A change to them loses nothing if the thing is taken out."""

Part = Literal["characters", "library", "route", "catalogue", "film"]
"""Players would see these parts of an adventure at once, so each waits until the GM shares it."""
PARTS: tuple[Part, ...] = get_args(Part)


class Places(Frozen):
    """Holds where the ready-made characters were prepared to be, until they are offered."""

    casts: dict[Key, tuple[Key, ...]] = {}
    """These are the ids of the characters, by the id of their scene."""
    tokens: dict[Key, dict[Key, Token]] = {}
    """These are the tokens, by the id of their placement and then by that of their character."""
    combatants: dict[Key, tuple[dict[str, Any], ...]] = {}
    """This is the JSON of the game's combatants, by the id of their encounter."""


class Demo(Frozen):
    """This says that an adventure is its game's first evening, and what has become of that evening's things."""

    language: Language
    ids: dict[str, Key]
    """This has the campaign's id for each id of the evening."""


class Arrival(About):
    """This is one adventure in one campaign. It is stored as a record, and so travels in the campaign's file."""

    id: Key
    at: AwareDatetime
    cover: Key | None = None
    digests: dict[Key, str] = {}
    """Each page, record, place and leg that it brought has a digest of what it then held, by its id."""
    files: tuple[Key, ...] = ()
    """These are the ids of its images and sounds."""
    sound_names: dict[Key, str] = {}
    """These are the names that its sounds came with, by their ids."""
    library: Entries = {}
    ready_made: tuple[Key, ...] = ()
    their_places: Places = Places()
    offered_at: int = 0
    """The ready-made characters were offered at this revision."""
    open_on_route: tuple[Key, ...] = ()
    """The adventure does not mean these places and legs to be secret."""
    open_in_catalogue: tuple[Key, ...] = ()
    setting_out: Caravan | None = None
    waiting_films: tuple[dict[str, Any], ...] = ()
    """These of its films have yet to begin. The next comes first."""
    demo: Demo | None = None


class Digests:
    """Makes the digests by which a later change to one of an adventure's things is noticed.

    Importing a campaign replaces its ids. So each of the adventure's ids counts by its position among them.
    """

    def __init__(self, ids: Iterable[str]) -> None:
        self.positions = {thing_id: str(position) for position, thing_id in enumerate(ids)}

    def _of_text(self, text: str) -> str:
        without_ids = POSSIBLE_ID.sub(lambda word: self.positions.get(word[0], word[0]), text)
        return blake2b(without_ids.encode(), digest_size=DIGEST_BYTES).hexdigest()

    def of_page(self, page: Page) -> str:
        return self._of_text("\n".join([page.title, page.kind, page.folder, page.tags, page.body]))

    def of_state(self, state: Frozen, notes: Iterable[str] = ()) -> str:
        """Returns the digest of a state. A character's `notes` are the texts on its sheet."""
        content = state.model_dump(mode="json", exclude_defaults=True, exclude=SHARING_FIELDS)
        return self._of_text(json.dumps([content, sorted(filter(None, notes))], ensure_ascii=False))


def arrivals_in(snapshot: Snapshot) -> list[Arrival]:
    """Returns the campaign's adventures, oldest first."""
    return snapshot.collection(COLLECTION)


def unoffered(snapshot: Snapshot, arrival: Arrival) -> list[Character]:
    """Returns those of an adventure's ready-made characters who still wait in the archive."""
    characters = snapshot.load(arrival.ready_made, Character).values()
    return [hero for hero in characters if hero.archived and hero.exposure == "hidden" and not hero.binned]


def with_revealed(chart: Chart, open_ids: Container[str]) -> Chart:
    """Returns a chart on which the places and legs with these ids are no longer secret."""
    places = tuple(place.but(secret=False) if place.id in open_ids else place for place in chart.places)
    legs = tuple(leg.but(secret=False) if leg.id in open_ids else leg for leg in chart.legs)
    return chart.but(places=places, legs=legs)


def find_arrival(snapshot: Snapshot, arrival_id: str) -> Arrival:
    """Returns one of the campaign's adventures. Raises MissingError if it has none with this id."""
    arrival = snapshot.load([arrival_id], Arrival).get(arrival_id)
    if arrival is None:
        raise MissingError
    return arrival
