"""Gives another group the start that a demo gave the first, since an export leaves all of that out.

The evening's things are found again by their names. What the GM has since renamed or deleted is passed over.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import get_args

from campaigns.journal import writing
from campaigns.journal.schemas import PageEdit
from campaigns.models import Page
from core.seats import Seat
from rules.core.text import Language
from rules.errors import InvalidError, MissingError, RuleError
from table.adventures import demos
from table.adventures.arrivals import arrivals_in
from table.adventures.contents import Adventure, SavedMap, SavedRoute
from table.adventures.evenings import evening_of, start_of
from table.adventures.material import texts_in
from table.adventures.planning import Plan


def evening_in(seat: Seat) -> Adventure | None:
    """Returns the first evening that a campaign began with, or None if it is no demo."""
    game = seat.campaign.game
    arrivals = arrivals_in(seat.stored)
    if game.evening is None or not arrivals:
        return None
    for language in get_args(Language):
        evening = evening_of(game, language)
        if (evening.head.title, evening.head.summary) == (arrivals[0].title, arrivals[0].summary):
            return evening
    return None


def _named_things(adventure: Adventure) -> Iterator[tuple[tuple[str, str], str]]:
    """Yields the sort and name of each thing, with its id. A quick map goes by the name of its encounter."""
    head = adventure.head
    for page in adventure.pages:
        if page.id:
            yield ("page", page.title), page.id
    for character in head.characters:
        yield ("character", character.name), character.id
    for scene in head.scenes:
        yield ("scene", scene.title), scene.id
    for encounter in head.encounters:
        yield ("encounter", encounter.name), encounter.id
    for saved_map in head.maps:
        if saved_map.name:
            yield ("map", saved_map.name), saved_map.id
    for encounter in head.encounters:
        if encounter.map:
            yield ("map of", encounter.name), encounter.map
    route = head.route or SavedRoute()
    for place in route.places:
        yield ("place", place.name), place.id


class Rerun:
    """Holds what was prepared in a demo, to be started as its evening was."""

    def __init__(self, source: Seat, evening: Adventure, prepared: Adventure) -> None:
        self.source = source
        self.evening = evening
        self.prepared = prepared
        ids_by_name = dict(_named_things(prepared))
        self.matches = {
            key: (name[0], ids_by_name[name]) for name, key in _named_things(evening) if name in ids_by_name
        }
        """This gives the sort and the id in `prepared` for each id of the evening."""
        self.ids = {key: match for key, (_sort, match) in self.matches.items()}
        heroes = [person.id for person in evening.head.characters if not person.npc]
        self.hero_ids = {key: self.ids[key] for key in heroes if key in self.ids}

    def _map_with_party(self, saved: SavedMap) -> SavedMap:
        tokens = dict(saved.tokens)
        taken_cells = {token.cell for token in tokens.values()}
        for original in self.evening.head.maps:
            is_same_size = (original.width, original.height) == (saved.width, saved.height)
            if self.ids.get(original.id) == saved.id and is_same_size:
                for key, token in original.tokens.items():
                    if key in self.hero_ids and token.cell not in taken_cells:
                        tokens.setdefault(self.hero_ids[key], token)
        return saved.but(tokens=tokens)

    def adventure(self) -> Adventure:
        """Returns what was prepared, with the ready-made characters back in their fights and on their maps."""
        head = self.prepared.head
        originals = {self.ids.get(fight.id): fight.combatants for fight in self.evening.head.encounters}
        encounters = []
        for encounter in head.encounters:
            heroes = [fighter for fighter in originals.get(encounter.id, ()) if fighter.character in self.hero_ids]
            party = [hero.but(character=self.hero_ids[hero.character]) for hero in heroes]
            encounters.append(encounter.but(combatants=[*party, *encounter.combatants]))
        head = head.but(encounters=encounters, maps=[self._map_with_party(saved) for saved in head.maps])
        # With the evening's title and summary, the new campaign can be run again in its turn.
        head = head.but(title=self.evening.head.title, summary=self.evening.head.summary)
        return replace(self.prepared, head=head)

    def _new_ids(self, plan: Plan) -> dict[str, str]:
        """Returns the new campaign's id for each id of the evening. An export's ids count only within their sort."""
        builder = plan.builder
        by_sort = {
            "page": plan.pages.ids,
            "character": builder.character_ids,
            "scene": builder.scene_ids,
            "encounter": builder.encounter_ids,
            "map": builder.map_ids,
            "map of": builder.map_ids,
            "place": plan.route.place_ids,
        }
        return {key: by_sort[sort][match] for key, (sort, match) in self.matches.items()}

    def open(self, plan: Plan) -> None:
        """Takes the new campaign to the evening's first scene."""
        seat = plan.seat
        start = start_of(seat.campaign.game)
        new_ids = self._new_ids(plan)
        # A page that the GM has made secret since then stays so.
        open_pages = Page.objects.filter(campaign=self.source.campaign, visibility="table", binned=None)
        open_titles = set(open_pages.values_list("title", flat=True))
        for page in self.evening.pages:
            if page.id in start.open_pages and page.id in new_ids and page.title in open_titles:
                writing.edit_page(seat, new_ids[page.id], PageEdit(visibility="table"))

        for step in start.ready + start.opening:
            named_ids = {text[1:] for text in texts_in(step.model_extra) if text.startswith("@")}
            if named_ids <= new_ids.keys():
                # The GM's edits may rule a step out, as when a foe was taken out of its fight.
                with suppress(InvalidError, MissingError, RuleError):
                    demos.perform(seat, [demos.command_for(seat, step, new_ids)], step.logged)
