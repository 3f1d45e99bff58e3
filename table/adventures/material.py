"""Gathers all that an adventure can be made of."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from campaigns import sounds
from campaigns.journal.destinations import Destination
from campaigns.models import Page, Sound
from core.markup import links, note_links
from core.storage import house_rules
from core.storage.snapshot import Snapshot
from rules.core.base import difference
from sheets.models import Note
from table.adventures.carried_histories import carried_in
from table.adventures.contents import ROUTE
from table.adventures.library_entries import waiting_entries, with_entries
from table.adventures.patches import Json
from table.adventures.prepared import Prepared, read_prepared
from table.stage.tasks import unticked

FILM = "film"
"""A campaign's films go together, so this stands for their id."""


class Thing(NamedTuple):
    """This is one thing that an adventure may hold."""

    sort: str
    names: list[str]
    """A link may name it by any of these. A list shows the first."""
    content: Any
    """This is the JSON in which it names other things: by their ids, by links, or as copies that have their names."""
    can_be_ticked: bool = True


@dataclass
class Material:
    """This is all that was prepared in a campaign."""

    snapshot: Snapshot
    prepared: Prepared
    pages: dict[str, Page]
    """These are copies that are never saved, with their tasks unticked."""
    notes: dict[str, dict[str, str]]
    sounds: dict[str, Sound]
    house_rules: Json
    things: dict[str, Thing] = field(default_factory=dict)


def link_to_first_name(material: Material, link: note_links.Link, destination: Destination) -> str | None:
    """Returns a link to a character by the name that they had before play, or None if it needs no change."""
    character = material.prepared.characters.get(destination.id)
    if character is None or character.name == destination.title or not links.can_be_written(character.name):
        return None
    return link.leading_to(character.name)


def library_id(section: str, key: str) -> str:
    return f"{section}.{key}"


def pages_of_gms(snapshot: Snapshot) -> dict[str, Page]:
    """Returns the GMs' pages, except the records of game nights."""
    member_ids = {member.user_id for member in snapshot.members}
    players_page_ids = set()
    for former in snapshot.campaign.former_members.all():
        players_page_ids.update(former.pages)
    carried_ids = carried_in(snapshot.campaign).keys()

    pages = []
    for page in snapshot.campaign.pages.filter(binned=None).exclude(kind=Page.Kind.NIGHT).defer("public_body"):
        # Only a GM makes a secret page, though that GM may have left since.
        is_left_by_gm = page.visibility == "gm" and page.author_id not in member_ids and page.id not in players_page_ids
        if page.author_id in snapshot.gm_ids or is_left_by_gm or page.id in carried_ids:
            page.body = unticked(page.body)
            pages.append(page)
    pages.sort(key=lambda page: (page.archived, page.folder, page.title, page.body))
    return {page.id: page for page in pages}


def _notes_by_gms(snapshot: Snapshot, prepared: Prepared) -> dict[str, dict[str, str]]:
    """Returns the texts that the GM has written on each prepared sheet, by their kinds."""
    texts: dict[str, dict[str, str]] = defaultdict(dict)
    notes = Note.objects.filter(character__campaign=snapshot.campaign)
    for note in notes.filter(kind__in=("background", "notes", "gm_notes")).order_by("kind"):
        text = note.prepared_text
        if text is None and note.player == Note.ANY_PLAYER:
            text = note.text
        if text and note.character_id in prepared.characters:
            texts[note.character_id][note.kind] = text
    return texts


def _house_rules(snapshot: Snapshot) -> Json:
    """Returns how the campaign's rules differ from the game's, with the entries that still wait to be shared."""
    waiting = waiting_entries(snapshot)
    ruleset = with_entries(snapshot.ruleset, waiting) if waiting else snapshot.ruleset
    changes = difference(house_rules.starter_rules(snapshot.game), ruleset.model_dump(mode="json"))
    for section in ruleset.libraries():
        for key, entry in ruleset.library(section).items():
            # An entry that is not the game's own needs none of the fields that have their defaults.
            if key not in snapshot.game.starter_ruleset.library(section):
                changes[section][key] = entry.model_dump(mode="json", exclude_defaults=True)
    return changes


def texts_in(value: Any) -> Iterator[str]:
    """Yields every text in some JSON, the keys of its objects included."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from value
        yield from texts_in(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from texts_in(item)


def wordings_of(name: Any) -> list[str]:
    """Returns a name's JSON as a list of its wordings. It is a text, or an object with one for each language."""
    wordings = [name]
    if isinstance(name, dict):
        wordings = list(name.values())
    return [wording for wording in wordings if wording]


def _things_in_play(material: Material) -> Iterator[tuple[str, Thing]]:
    prepared = material.prepared
    content: list[Any]
    for key, scene in prepared.scenes.items():
        yield key, Thing("scene", [scene.title], scene.model_dump(mode="json"))
    for key, character in prepared.characters.items():
        # A foe such as "Rat 2" is a copy of the library's "Rat".
        kind = character.name.rpartition(" ")[0] if character.extra else ""
        content = [character.model_dump(mode="json"), material.notes.get(key), kind]
        yield key, Thing("character", [character.name], content, can_be_ticked=not character.extra)
    for key, encounter in prepared.encounters.items():
        yield key, Thing("encounter", [encounter.name], encounter.model_dump(mode="json"))
    for key, board in prepared.boards.items():
        waiting_ids = [encounter.id for encounter in prepared.encounters.values() if encounter.map == key]
        content = [board.model_dump(mode="json", include={"pins", "music"}), list(prepared.tokens[key]), waiting_ids]
        yield key, Thing("map", wordings_of(board.name), content, can_be_ticked=board.name is not None)
    if prepared.chart and prepared.chart.places:
        yield ROUTE, Thing("route", [], prepared.chart.model_dump(mode="json"))
    if prepared.films:
        yield FILM, Thing("film", [], prepared.films)


def _library_things(material: Material) -> Iterator[tuple[str, Thing]]:
    ruleset = material.snapshot.game.ruleset(material.house_rules)
    for section in ruleset.libraries():
        for key in material.house_rules.get(section) or {}:
            if key in ruleset.library(section):
                entry = ruleset.library(section)[key].model_dump(mode="json")
                names = [key, *wordings_of(entry.get("name"))]
                if section == "own_values":
                    # Every sheet has the campaign's own values, even while they are at their starting numbers.
                    names.append("own_numbers")
                yield library_id(section, key), Thing("entry", names, entry, can_be_ticked=False)
            else:
                # The GM has removed one of the game's own entries, and that is a house rule too.
                yield library_id(section, key), Thing("entry", [], None, can_be_ticked=False)
    for key, catalogue_entry in material.prepared.catalogue.items():
        name = catalogue_entry.model_dump(mode="json", include={"name"})["name"]
        yield key, Thing("entry", wordings_of(name), catalogue_entry, can_be_ticked=False)


def gather(snapshot: Snapshot) -> Material:
    """Returns all that was prepared in a campaign. Only a GM may be shown any of it."""
    prepared = read_prepared(snapshot)
    changed_rules = _house_rules(snapshot)
    material = Material(
        snapshot=snapshot,
        prepared=prepared,
        pages=pages_of_gms(snapshot),
        notes=_notes_by_gms(snapshot, prepared),
        sounds={sound.id: sound for sound in sounds.playable(snapshot.campaign)},
        house_rules=changed_rules,
    )
    for key, page in material.pages.items():
        material.things[key] = Thing("page", [page.title], page.body)
    material.things.update(_things_in_play(material))
    for key, sound in material.sounds.items():
        material.things[key] = Thing("sound", [sound.file_name], None)
    material.things.update(_library_things(material))
    return material
