"""Decides which of an adventure's things can be taken out, and which must stay."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from django.db.models import Q

from campaigns import sounds
from campaigns.models import Page, PageName, Sound
from core.markup import links, note_links
from core.models import Campaign
from core.storage import records
from core.storage.snapshot import Snapshot
from rules.board.placement import Placement
from rules.board.state import Board
from rules.characters import Character
from rules.core.base import Frozen
from rules.core.parts.catalogue import CatalogueEntry
from rules.core.ruleset import Entries
from rules.core.stage.state import Scene
from rules.core.text import Name
from rules.tracker.state import Encounter
from rules.travel.state import Chart, Leg
from sheets.models import Note, SavedDraft
from table.adventures.arrivals import POSSIBLE_ID, Arrival, Digests, arrivals_in
from table.adventures.library_entries import FOES
from table.adventures.material import wordings_of
from table.travel.queries import caravan_in

Reason = Literal["changed", "shown", "in_use"]
LINKED_BY_NAME = (Character, Scene, Encounter, Board, CatalogueEntry)


@dataclass
class BroughtThing:
    """This is a page, a state, a place or a leg that an adventure has brought, as it is now."""

    content: Any
    name: Name
    text: str
    """This holds the id of all that it uses."""
    reason: Reason | None
    """This says why it would be a loss, if it would."""

    @property
    def can_be_restored(self) -> bool:
        """Returns whether taking it out puts it in the bin, and does not delete it."""
        return self.reason is not None and isinstance(self.content, Page | Character)


def _ids_once_shown(campaign: Campaign) -> set[str]:
    """Returns the ids of the scenes and maps that have been shown. Only the log knows, once the stage has moved on."""
    shows_one = Q(events__icontains='"scene_shown"') | Q(events__icontains='"map_shown"')
    ids: set[str] = set()
    for stamps in campaign.entries.filter(shows_one, in_force=True).values_list("stamps", flat=True):
        ids.update(stamps)
    return ids


def _reason_for_state(state: Any, is_changed: bool, was_shown: bool) -> Reason | None:
    if isinstance(state, Encounter) and not state.secret:
        return "in_use"
    if isinstance(state, Character) and (state.owner or state.encounter or state.binned):
        return "in_use"
    if is_changed:
        return "changed"
    if isinstance(state, Character) and state.npc and state.exposure != "hidden":
        return "shown"
    if isinstance(state, Scene | Board) and was_shown:
        return "shown"
    return None


def _reason_for_page(page: Page, is_changed: bool) -> Reason | None:
    if is_changed:
        return "changed"
    return "shown" if page.visibility == "table" or page.readers else None


def _embedded_titles(body: str) -> list[str]:
    """Returns the titles of the links that are written `![[Title]]`."""
    return [link["title"] for link in links.LINK.finditer(body) if body.endswith("!", 0, link.start())]


class Leftovers:
    """Sorts an adventure's things into those that go and those that stay.

    Whatever is in play, or is used by something that stays, always stays. So does what has been changed or shown to
    the players, unless it is `forced` out.
    """

    def __init__(self, snapshot: Snapshot, arrival: Arrival, forced: bool) -> None:
        self.snapshot = snapshot
        self.arrival = arrival
        self.others = [other for other in arrivals_in(snapshot) if other.id != arrival.id]
        self.own_ids = set(arrival.digests).difference(*(other.digests for other in self.others))
        self.digests = Digests([*arrival.digests, *arrival.files])
        self.things: dict[str, BroughtThing] = {}
        self.foreign_texts = [snapshot.campaign.handout]
        """These are the texts of all that is not the adventure's."""
        self.binned_texts: list[str] = []
        """These are the texts of the pages in the bin. They keep the sounds that they would play if restored."""
        self.linked_names: set[str] = set()
        """These are the keys of the titles that the pages which are not the adventure's link to."""
        self.shown_ids = _ids_once_shown(snapshot.campaign)
        self.resets_caravan = caravan_in(snapshot) == arrival.setting_out
        self._read_records()
        self._read_pages()
        self.foreign_texts += SavedDraft.objects.filter(campaign=snapshot.campaign).values_list("state", flat=True)

        self.staying: dict[str, Reason] = {}
        for key, thing in self.things.items():
            if isinstance(thing.content, LINKED_BY_NAME) and self._is_linked(thing.content):
                self.staying[key] = "in_use"
            elif thing.reason == "in_use" or (thing.reason and not forced):
                self.staying[key] = thing.reason
        self._keep_what_is_used()
        self.going = {key: thing for key, thing in self.things.items() if key not in self.staying}

    def _remaining_texts(self) -> list[str]:
        """Returns the texts of all that the campaign will still have, be it in the bin."""
        own_texts = [thing.text for key, thing in self.things.items() if key in self.staying or thing.can_be_restored]
        return [*self.foreign_texts, *self.binned_texts, *own_texts]

    def _read_state(self, state: Any, text: str, notes: list[str]) -> None:
        if state.id not in self.own_ids:
            self.foreign_texts.append(text)
            return
        is_changed = self.digests.of_state(state, notes) != self.arrival.digests[state.id]
        name = getattr(state, "name", None) or getattr(state, "title", "")
        reason = _reason_for_state(state, is_changed, was_shown=state.id in self.shown_ids)
        self.things[state.id] = BroughtThing(state, name, text, reason)

    def _read_records(self) -> None:
        campaign = self.snapshot.campaign
        notes = defaultdict(list)
        for key, text in Note.objects.filter(character__campaign=campaign).values_list("character__key", "text"):
            if text and key in self.own_ids:
                notes[key].append(text)

        for record in campaign.records.exclude(state="").exclude(kind__in=("adventure", "history")).iterator():
            if record.key in self.own_ids or record.kind == "chart":
                state = records.decode(campaign.game, record.kind, record.state, record.format)
                if isinstance(state, Chart):
                    for part in (*state.places, *state.legs):
                        self._read_state(part, part.model_dump_json(), [])
                else:
                    self._read_state(state, record.state, notes[record.key])
            elif record.kind != "route" or not self.resets_caravan:
                self.foreign_texts.append(record.state)

    def _read_pages(self) -> None:
        campaign = self.snapshot.campaign
        page_ids_by_key = defaultdict(list)
        for key, page_id in PageName.objects.filter(campaign=campaign).values_list("key", "page"):
            page_ids_by_key[key].append(page_id)

        def with_ids_of(titles: Iterable[str], body: str) -> str:
            """Returns a page's text with the ids of the pages that have these titles, since a link holds no id."""
            page_ids = [page_id for title in titles for page_id in page_ids_by_key[note_links.key_of(title)]]
            return "\n".join([body, *page_ids])

        for page in campaign.pages.defer("public_body").iterator():
            if page.binned:
                self.binned_texts.append(page.body)
            elif page.id in self.own_ids:
                is_changed = self.digests.of_page(page) != self.arrival.digests[page.id]
                # Its plain links keep nothing, or one edited note would keep all the notes that it leads on to.
                text = with_ids_of(_embedded_titles(page.body), page.body)
                self.things[page.id] = BroughtThing(page, page.title, text, _reason_for_page(page, is_changed))
            else:
                titles = links.linked_titles(page.body)
                self.foreign_texts.append(with_ids_of(titles, page.body))
                self.linked_names.update(note_links.key_of(title) for title in titles)

    def _is_linked(self, content: Frozen) -> bool:
        """Returns whether one of the campaign's own pages links to a state or an entry, by any of its names."""
        for name in content.model_dump(mode="json", include={"name", "title"}).values():
            if any(note_links.key_of(wording) in self.linked_names for wording in wordings_of(name)):
                return True
        return False

    def _linked_entries(self) -> dict[tuple[str, str], Name]:
        """Returns the names of the adventure's library entries that are linked to, by their sections and keys."""
        names = {}
        for section, entries in self.arrival.library.items():
            for key in entries:
                entry = self._present_entry(section, key)
                if entry and self._is_linked(entry):
                    names[section, key] = entry.name
        return names

    def _renamed_sounds(self) -> list[Sound]:
        first_names = self.arrival.sound_names
        own_sounds = sounds.playable(self.snapshot.campaign).filter(id__in=first_names)
        return [sound for sound in own_sounds if sound.name != first_names[sound.id]]

    def _is_held_from_outside(self, content: Any) -> bool:
        """A placement and a leg name what they belong to, and are named by nothing."""
        if isinstance(content, Placement):
            return content.board in self.staying or content.encounter in self.staying
        if isinstance(content, Leg):
            return all(end in self.staying for end in content.between)
        return False

    def _keep_what_is_used(self) -> None:
        """Keeps what is used by anything that stays, then what that uses, and so on until a round keeps no more."""
        texts = [*self.foreign_texts, *(self.things[key].text for key in self.staying)]
        while texts:
            used_ids = {key for text in texts for key in POSSIBLE_ID.findall(text)}
            texts = []
            for key, thing in self.things.items():
                if key not in self.staying and (key in used_ids or self._is_held_from_outside(thing.content)):
                    self.staying[key] = "in_use"
                    texts.append(thing.text)

    def names_of_staying(self) -> list[tuple[Name, Reason]]:
        """Returns the name of each thing that stays, and why. What play has done on a map is told as the map's."""
        reasons = dict(self.staying)
        for key, reason in self.staying.items():
            content = self.things[key].content
            if isinstance(content, Placement) and reason == "changed":
                owner_id = content.encounter or content.board
                if owner_id in self.things and not self.things[owner_id].reason:
                    reasons[owner_id] = reason
            elif isinstance(content, Board) and not content.name and reason == "changed":
                for encounter_id in self._encounters_on(content):
                    if not self.things[encounter_id].reason:
                        reasons[encounter_id] = reason
        names = [(self.things[key].name, reason) for key, reason in reasons.items() if self.things[key].name]
        names += [(name, "in_use") for name in self._linked_entries().values()]
        names += [(sound.name, "in_use") for sound in self._renamed_sounds()]
        return names

    def _encounters_on(self, board: Board) -> list[str]:
        """Returns the ids of the adventure's encounters that a quick map was laid for."""
        encounter_ids = []
        for thing in self.things.values():
            placement = thing.content
            if isinstance(placement, Placement) and placement.board == board.id and placement.encounter in self.things:
                encounter_ids.append(placement.encounter)
        return encounter_ids

    def unused_sound_ids(self) -> set[str]:
        """Returns the adventure's sounds that nothing which remains can play. A page names a sound, and holds no id."""
        own_sounds = [sound for sound in self.snapshot.campaign.sounds.all() if sound.id in self.arrival.files]
        unused_ids = {sound.id for sound in own_sounds}
        unused_ids.difference_update(sound.id for sound in self._renamed_sounds())
        for text in self._remaining_texts():
            unused_ids.difference_update(POSSIBLE_ID.findall(text))
            unused_ids.difference_update(sound.id for sound in sounds.named_in(text, own_sounds))
        return unused_ids

    def unused_entries(self) -> Entries:
        """Returns the adventure's entries of the library that are unchanged, and that nothing which remains names."""
        rules = self.snapshot.ruleset.model_dump(mode="json")
        for section, entries in rules.pop("withheld", {}).items():
            rules[section].update(entries)
        linked_entries = self._linked_entries()
        unchanged: Entries = defaultdict(dict)
        for section, entries in self.arrival.library.items():
            for key, entry in entries.items():
                is_shared = any(key in other.library.get(section, ()) for other in self.others)
                is_kept = is_shared or (section, key) in linked_entries
                if key in rules[section] and not is_kept and self._is_as_it_came(section, key, entry):
                    unchanged[section][key] = rules[section].pop(key)
        text = "\n".join([*self._remaining_texts(), json.dumps(rules)])
        unused: Entries = {}
        for section, entries in unchanged.items():
            for key, entry in entries.items():
                # Nothing names a foe by its key, because an NPC is a copy.
                if section == FOES or f'"{key}"' not in text:
                    unused.setdefault(section, {})[key] = entry
        return unused

    def _present_entry(self, section: str, key: str) -> Any:
        ruleset = self.snapshot.ruleset
        return ruleset.library(section).get(key) or ruleset.withheld_entry(section, key)

    def _is_as_it_came(self, section: str, key: str, entry: dict[str, Any]) -> bool:
        present = self._present_entry(section, key)
        return bool(present == present.model_validate(entry))
