"""Works out all that an adventure would add to a campaign, and refuses one that is damaged or would pass a limit."""

from collections.abc import Collection
from typing import Any

from accounts.keys import new_id
from core.markup import links
from core.seats import Seat
from core.storage import formats
from core.storage.snapshot import Snapshot
from rules.board.lasting import MOST_MAPS
from rules.core.parts.catalogue import CatalogueEntry
from rules.core.parts.films import FILM
from rules.core.stage.state import MOST_SCENES
from rules.errors import InvalidError, RuleError
from rules.travel.state import MOST_LEGS, MOST_PLACES
from sheets.catalogue import editing as catalogue
from sheets.catalogue.outlines import load_outlines
from table.adventures.arrivals import Demo, Part, arrivals_in
from table.adventures.building import Builder
from table.adventures.clashes import Names, linkable_names
from table.adventures.contents import HEAD_FILE, Adventure, SavedRoute
from table.adventures.faults import checking
from table.adventures.merging import Merger
from table.adventures.new_files import NewFiles
from table.adventures.new_pages import NewPages
from table.adventures.route_building import BuiltRoute
from table.adventures.stray_links import mend_stray_links
from table.travel.queries import chart_in

MOST_CHARACTERS = 2000
MOST_ENCOUNTERS = 300
"""Every command loads a campaign's open encounters."""


def check_room(snapshot: Snapshot, adventure: Adventure) -> None:
    """Refuses an adventure that would take the campaign past one of its limits."""
    head = adventure.head
    route = head.route or SavedRoute()
    chart = chart_in(snapshot)
    lasting_maps = [saved for saved in head.maps if saved.name]
    limits = [
        ("too_many_scenes", len(head.scenes), len(snapshot.collection("scenes")), MOST_SCENES),
        ("too_many_maps", len(lasting_maps), len(snapshot.collection("maps")), MOST_MAPS),
        ("too_many_places", len(route.places), len(chart.places), MOST_PLACES),
        ("too_many_legs", len(route.legs), len(chart.legs), MOST_LEGS),
        ("adventure_characters", len(head.characters), 0, MOST_CHARACTERS),
        ("adventure_encounters", len(head.encounters), 0, MOST_ENCOUNTERS),
    ]
    for code, arriving, present, most in limits:
        if arriving and arriving + present > most:
            raise RuleError(code, field="file", most=f"{most:,}")


class Plan:
    """Holds an adventure as one campaign would store it. Making a plan saves nothing.

    With `take_rules`, which is for a new campaign, the adventure's house rules become the campaign's.
    """

    def __init__(
        self,
        seat: Seat,
        adventure: Adventure,
        share: Collection[Part] = (),
        take_rules: bool = False,
        warnings: Collection[str] = (),
    ) -> None:
        self.seat = seat.require_gm()
        self.adventure = adventure
        self.head = head = adventure.head
        self.share = share
        snapshot = seat.stored
        if head.system:
            formats.check_game(head.system, snapshot.game)
        check_room(snapshot, adventure)

        self.media = NewFiles(seat, adventure)
        self.cover = self.media.picture(head.cover) if head.cover else None
        with checking(f"{HEAD_FILE} house_rules"):
            self.merger = Merger(snapshot, head.house_rules, self.media.portrait, take_rules)
        for path in head.sounds:
            self.media.sound(path)
        taken_names = linkable_names(snapshot)
        self.names = Names(self._linkable_names(), taken_names)
        link_warnings = mend_stray_links(adventure, self.names, taken_names)
        self.pages = NewPages(seat, adventure, self.media, self.names, taken_names)
        self.warnings = [*warnings, *self.pages.warnings, *link_warnings]
        new_map_names = [saved.name for saved in head.maps if saved.name]
        taken_map_names = [board.name for board in snapshot.collection("maps")]
        self.map_names = Names(new_map_names, taken_map_names)
        route = head.route or SavedRoute()
        new_place_names = [place.name for place in route.places]
        taken_place_names = [place.name for place in chart_in(snapshot).places]
        self.place_names = Names(new_place_names, taken_place_names)

        self.builder = Builder(seat, head, self.merger, self.media, self.names, self.pages.ids)
        self.catalogue_entries: list[CatalogueEntry] = []
        self.shared_catalogue_ids: list[str] = []
        """Another adventure has brought the same entries. They go when the last of the two is taken out."""
        self.open_catalogue_ids: list[str] = []
        if head.catalogue:
            self._build_catalogue()
        self._build()
        with checking(f"{HEAD_FILE} route"):
            self.route = BuiltRoute(self.builder, route, self.place_names)
        for film in head.films:
            # Each film is begun only to check it, and cannot be while the one before is running.
            self.builder.play.others.pop(FILM, None)
            with checking(f"{HEAD_FILE} film"):
                self._part("films").begin(self.builder.play, film)
        self.demo: Demo | None = None
        """Whoever brings in a first evening sets this before it is delivered."""

    def _linkable_names(self) -> list[str]:
        """Returns the names that must not clash. A nameless foe, such as "Rat 1", counts only if a page links to it."""
        head = self.head
        names = [page.title for page in self.adventure.pages]
        names += [scene.title for scene in head.scenes]
        names += [encounter.name for encounter in head.encounters]
        linked_titles: set[str] = set()
        # Reading every page's links is slow, and a folder of notes has no characters to look for.
        if head.characters:
            for page in self.adventure.pages:
                linked_titles |= links.linked_titles(page.body)
        for character in head.characters:
            if not (character.extra or character.foe) or links.fold_title(character.name) in linked_titles:
                names.append(character.name)
        return names

    def _build(self) -> None:
        builder = self.builder
        if "characters" not in self.share:
            builder.absent = {character.id for character in self.head.characters if not character.npc}
        for character in self.head.characters:
            with checking(character.name):
                builder.add_character(character)
        for scene in self.head.scenes:
            with checking(scene.title):
                builder.add_scene(scene)
        for saved_map in self.head.maps:
            with checking(saved_map.name or saved_map.id):
                builder.add_map(saved_map, saved_map.name and self.map_names.of(saved_map.name))
        for encounter in self.head.encounters:
            with checking(encounter.name):
                builder.add_encounter(encounter)

    def _part(self, name: str) -> Any:
        """Returns an optional part of the game. Raises InvalidError if the game has none of this name."""
        game = self.seat.campaign.game
        part = getattr(game, name)
        if part is None:
            raise InvalidError("adventure_not_for_game", game=game.name)
        return part

    def _build_catalogue(self) -> None:
        """Prepares those of the catalogue's entries that the campaign does not have already."""
        outlines = load_outlines(self.seat.campaign)
        ids_by_edition = {outline.edition: outline.id for outline in outlines if not outline.proposed_by}
        brought_ids: set[str] = set()
        for arrival in arrivals_in(self.seat.stored):
            brought_ids.update(arrival.digests)
        size = 0
        for number, saved in enumerate(self.head.catalogue):
            with checking(f"{HEAD_FILE} catalogue.{number}"):
                rules = self._part("catalogue")
                entry = rules.entry_type.model_validate(self.merger.follow(saved) | {"id": "new"})
                rules.check(entry, self.merger.ruleset)
                rules.parts(entry, self.merger.ruleset)
                entry_size = catalogue.checked_size(entry)
            edition = entry.edition
            is_new = edition not in ids_by_edition
            if is_new:
                ids_by_edition[edition] = new_id()
                new_entry = entry.but(id=ids_by_edition[edition], secret=True, proposed_by=None)
                self.catalogue_entries.append(new_entry)
                size += entry_size
            elif ids_by_edition[edition] in brought_ids:
                self.shared_catalogue_ids.append(ids_by_edition[edition])
            self.builder.entry_ids[str(saved.get("id"))] = ids_by_edition[edition]
            if not entry.secret and (is_new or ids_by_edition[edition] in brought_ids):
                self.open_catalogue_ids.append(ids_by_edition[edition])
        catalogue.check_room(self.seat, len(self.catalogue_entries), size)

    @property
    def ready_made_ids(self) -> tuple[str, ...]:
        return tuple(self.builder.character_ids[saved.id] for saved in self.head.characters if not saved.npc)
