"""Describes the chosen part of what was prepared as an `Adventure`, with short ids and paths in place of its own."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

from campaigns.journal import following
from core.markup import note_links
from core.markup.links import fold_title
from rules.board.state import Board, Pin
from rules.characters import GM, Character
from rules.core.stage.state import Scene
from rules.tracker.state import Encounter
from rules.travel.state import Chart, Place
from table.adventures import contents
from table.adventures.contents import ROUTE
from table.adventures.material import FILM, Material, library_id, link_to_first_name, texts_in
from table.adventures.media import Media
from table.adventures.names import UniqueNames, short_id
from table.adventures.page_files import PageWriter
from table.adventures.patches import Json

T = TypeVar("T")


def _copied(source: Any, *names: str) -> Json:
    """Returns those fields of a state that the file has just as they are."""
    return {name: getattr(source, name) for name in names}


def _with_ids(value: Any, new_ids: Mapping[str, str]) -> Any:
    """Returns JSON in which each text that is one of these ids has been replaced."""
    if isinstance(value, dict):
        return {name: _with_ids(inner, new_ids) for name, inner in value.items()}
    if isinstance(value, list):
        return [_with_ids(item, new_ids) for item in value]
    return new_ids.get(value, value) if isinstance(value, str) else value


def _short_ids(names: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Takes pairs of an id and a name, and returns the id that each gets in the file."""
    unique = UniqueNames("-")
    return {key: unique.take(short_id(name)) for key, name in names}


class _Describer:
    """Describes one adventure."""

    def __init__(self, material: Material, chosen_ids: set[str]) -> None:
        self.material = material
        self.prepared = material.prepared
        self.chosen_ids = chosen_ids
        self.media = Media(material.snapshot.campaign)

        self.map_names = {fight.map: fight.name for fight in self.prepared.encounters.values()}
        self.map_names |= {board.id: board.name for board in self.prepared.boards.values() if board.name}
        self.ids = _short_ids((page.id, page.title) for page in self.chosen(material.pages))
        self.ids |= _short_ids((person.id, person.name) for person in self.chosen(self.prepared.characters))
        # A scene may lead to the route, so nothing else can have its id.
        shown_names = [(ROUTE, ROUTE)]
        for scene in self.chosen(self.prepared.scenes):
            shown_names.append((scene.id, scene.title))
        for encounter in self.chosen(self.prepared.encounters):
            shown_names.append((encounter.id, encounter.name))
        for board in self.chosen(self.prepared.boards):
            shown_names.append((board.id, board.name or "map"))
        self.ids |= _short_ids(shown_names)
        if self.prepared.chart and ROUTE in chosen_ids:
            self.ids |= _short_ids((place.id, place.name) for place in self.prepared.chart.places)
        self.pin_ids = {}
        for board in self.chosen(self.prepared.boards):
            self.pin_ids[board.id] = _short_ids((pin.id, pin.title) for pin in board.pins)
        entries = self.chosen(self.prepared.catalogue)
        self.entry_ids = {entry.id: f"entry-{number}" for number, entry in enumerate(entries, start=1)}

    def chosen(self, by_id: Mapping[str, T]) -> list[T]:
        return [value for key, value in by_id.items() if key in self.chosen_ids]

    def id_of(self, key: str | None) -> str | None:
        """Returns a thing's id in the file, or None if the adventure does not hold it."""
        return self.ids.get(key or "")

    def ids_of(self, keys: Iterable[str]) -> list[str]:
        return [self.ids[key] for key in keys if key in self.ids]

    def _with_present_titles(self, text: str) -> str:
        """Returns a text whose links name each page and character as the adventure does, which has no other names."""
        destinations = following.destinations_in(self.material.snapshot, GM, text)

        def retitled(link: note_links.Link) -> str | None:
            destination = destinations.get(fold_title(link.target))
            if destination is None:
                return None
            if destination.id not in self.material.pages:
                return link_to_first_name(self.material, link, destination)
            title = self.material.pages[destination.id].title
            for name, _heading in note_links.names_in(link.target):
                if fold_title(name) == fold_title(title):
                    return None
            if destination.heading:
                title += "#" + link.target.rpartition("#")[2]
            return link.leading_to(title)

        return note_links.rewrite(text, retitled)

    def _sheet(self, character: Character) -> Json:
        """Returns a sheet in which only the rows that something refers to have ids."""
        sheet = character.sheet.model_dump(mode="json", exclude_defaults=True)
        mentions = Counter(texts_in(sheet))
        row_ids: dict[str, str] = {}
        for list_name in character.sheet.lists():
            for row in sheet.get(list_name, ()):
                if mentions[row.get("id")] > 1:
                    row_ids[row["id"]] = f"row-{len(row_ids) + 1}"
                else:
                    row.pop("id", None)
        described: Json = _with_ids(sheet, row_ids | self.entry_ids)
        return described

    def character(self, character: Character) -> contents.SavedCharacter:
        # An effect that is timed by someone's turn belongs to a fight.
        effects = [effect for effect in character.effects if not (effect.until and effect.until.slot)]
        notes = {}
        for kind, text in self.material.notes.get(character.id, {}).items():
            notes[kind] = self._with_present_titles(text)
        return contents.SavedCharacter(
            **_copied(character, "name", "npc", "extra", "crop", "colour", "drawing", "token_size", "dark_sight"),
            id=self.ids[character.id],
            sheet=self._sheet(character),
            effects=[effect.model_dump(mode="json", exclude={"id"}, exclude_defaults=True) for effect in effects],
            notes=notes,
            portrait=self.media.image(character.portrait, character.name),
        )

    def scene(self, scene: Scene) -> contents.SavedScene:
        return contents.SavedScene(
            **_copied(scene, "title", "backdrop"),
            text=self._with_present_titles(scene.text),
            id=self.ids[scene.id],
            image=self.media.image(scene.image, scene.title),
            music=self.media.paths.get(scene.music or ""),
            cast=self.ids_of(scene.cast),
            notes=self.id_of(scene.notes),
            leads_to=self.id_of(scene.leads_to),
        )

    def _pin(self, board: Board, pin: Pin) -> contents.SavedPin:
        destination = None
        if pin.leads_to and pin.leads_to.map in self.pin_ids:
            far_pin = self.pin_ids[pin.leads_to.map].get(pin.leads_to.pin)
            far_cell = None if far_pin else pin.leads_to.cell
            destination = contents.SavedDestination(map=self.ids[pin.leads_to.map], pin=far_pin, cell=far_cell)
        return contents.SavedPin(
            **_copied(pin, "cell", "title", "secret", "trap", "way_out"),
            id=self.pin_ids[board.id][pin.id],
            leads_to=destination,
            page=self.id_of(pin.page),
        )

    def map(self, board: Board) -> contents.SavedMap:
        picture = None
        if board.picture:
            path = self.media.map_picture(board.picture, self.map_names[board.id])
            picture = contents.SavedPicture(file=path, **_copied(board.picture, "grid", "x", "y"))
        tokens = {}
        for key, token in self.prepared.tokens[board.id].items():
            tokens[self.ids[key]] = contents.SavedToken(**_copied(token, "cell", "light", "hidden", "peaceful"))
        return contents.SavedMap(
            **_copied(board, "name", "width", "height", "metres", "fog", "dark", "darkness_hides"),
            **_copied(board, "walls", "windows", "outlines", "doors", "lights"),
            **{layer: contents.areas_of(getattr(board, layer)) for layer in contents.CELL_LAYERS},
            id=self.ids[board.id],
            picture=picture,
            music=self.media.paths.get(board.music or ""),
            pins=[self._pin(board, pin) for pin in board.pins],
            tokens=dict(sorted(tokens.items())),
        )

    def encounter(self, encounter: Encounter) -> contents.SavedEncounter:
        group_names = {}
        for combatant in encounter.combatants:
            if combatant.group:
                group_names[combatant.group] = "group"
        group_ids = _short_ids(group_names.items())
        combatants = []
        for combatant in encounter.combatants:
            saved = contents.SavedCombatant(
                **_copied(combatant, "side", "hidden", "zone", "library_name"),
                character=self.ids[combatant.character],
                initiative=combatant.initiative.total if combatant.initiative else None,
                group=group_ids.get(combatant.group or ""),
            )
            combatants.append(saved)
        return contents.SavedEncounter(
            **_copied(encounter, "name", "zones"),
            scene=self._with_present_titles(encounter.scene),
            id=self.ids[encounter.id],
            map=self.id_of(encounter.map),
            combatants=combatants,
        )

    def _place(self, place: Place) -> contents.SavedPlace:
        goods = []
        for good in place.goods:
            values = {name: value for name, value in good.values.items() if name != "id" and value is not None}
            goods.append(contents.SavedGood(rows=good.rows, values=values, price=good.price))
        return contents.SavedPlace(
            **_copied(place, "name", "x", "y", "secret", "bonfire", "market", "pays"),
            id=self.ids[place.id],
            page=self.id_of(place.page),
            scenes=self.ids_of(place.scenes),
            encounters=self.ids_of(place.encounters),
            goods=goods,
        )

    def route(self, chart: Chart) -> contents.SavedRoute:
        legs = []
        for leg in chart.legs:
            saved = contents.SavedLeg(
                **_copied(leg, "minutes", "secret", "rolls"),
                between=self.ids_of(leg.between),
                by_day=self.id_of(leg.by_day),
                by_night=self.id_of(leg.by_night),
            )
            legs.append(saved)
        caravan = self.prepared.caravan
        vehicle = caravan.vehicle
        return contents.SavedRoute(
            image=self.media.image(chart.image, ROUTE),
            places=[self._place(place) for place in chart.places],
            legs=legs,
            start=self.id_of(caravan.at),
            supplies=[supply.but(carried=0) for supply in caravan.supplies],
            vehicle=vehicle and vehicle.but(health=min(vehicle.health, vehicle.most_health)),
        )

    def house_rules(self) -> Json:
        """Returns the campaign's options, on which every sheet depends, and the chosen library entries."""
        libraries = self.material.snapshot.ruleset.libraries()
        rules = {}
        for section, changes in sorted(self.material.house_rules.items()):
            if section in libraries:
                changes = {key: entry for key, entry in changes.items() if library_id(section, key) in self.chosen_ids}
            if changes != {}:
                rules[section] = changes
        # A switch that an adventure does not mention is on, as it is in a new campaign.
        for section, switches in self.material.snapshot.game.opening_rules.items():
            options = getattr(self.material.snapshot.ruleset, section)
            rules[section] = rules.get(section, {}) | {switch: getattr(options, switch) for switch in switches}
        for key, foe in rules.get("foes", {}).items():
            if foe and foe.get("portrait"):
                name = self.material.things[library_id("foes", key)].names[1]
                rules["foes"][key] = foe | {"portrait": self.media.image(foe["portrait"], name)}
        return rules

    def catalogue(self) -> list[Json]:
        entries = []
        for entry in self.chosen(self.prepared.catalogue):
            fields = entry.model_dump(mode="json", exclude_defaults=True)
            entries.append(_with_ids(fields, self.entry_ids))
        return entries

    def adventure(self, about: contents.About, cover: bytes | None) -> contents.Adventure:
        prepared = self.prepared
        sound_paths = [self.media.add_sound(sound) for sound in self.chosen(self.material.sounds)]
        films = prepared.films if FILM in self.chosen_ids else []
        head = contents.AdventureFile(
            **_copied(about, "title", "author", "summary"),
            format=contents.FORMAT,
            system=self.material.snapshot.game.id,
            house_rules=self.house_rules(),
            characters=[self.character(character) for character in self.chosen(prepared.characters)],
            scenes=[self.scene(scene) for scene in self.chosen(prepared.scenes)],
            maps=[self.map(board) for board in self.chosen(prepared.boards)],
            encounters=[self.encounter(encounter) for encounter in self.chosen(prepared.encounters)],
            route=self.route(prepared.chart) if prepared.chart and ROUTE in self.chosen_ids else None,
            film=films[0] if films else None,
            later_films=films[1:],
            catalogue=self.catalogue(),
            sounds=sound_paths,
            cover=self.media.add_picture("cover", partial(bytes, cover)) if cover else None,
        )
        pages = self.chosen(self.material.pages)
        writer = PageWriter(self.material, pages, self.media)
        page_files = [writer.page_file(page, self.ids[page.id]) for page in pages]
        return contents.Adventure(head, page_files, self.media.files, self.ids)


def describe(
    material: Material, chosen_ids: set[str], about: contents.About, cover: bytes | None = None
) -> contents.Adventure:
    """Returns the adventure that holds these things, which must include all that they link to. `cover` is a WebP."""
    return _Describer(material, chosen_ids).adventure(about, cover)
