"""Turns the parts of an exported campaign into the database rows of its new copy. Nothing is saved here."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Model

from accounts.keys import new_id
from accounts.models import User
from campaigns import images
from campaigns.journal import markup
from campaigns.journal.writing import IMAGE_SIDE
from campaigns.membership.former_members import has_namesake
from campaigns.models import FormerMember, Image, Page, PageVersion
from campaigns.transfer.contents import all_values, images_in
from campaigns.transfer.missing import MissingImages
from campaigns.transfer.reading import CampaignReader
from core.markup import passages
from core.models import Campaign, Entry, Record
from core.storage import formats, records
from core.storage.kinds import KINDS
from rules.characters import Character
from rules.core.base import Key, Lenient
from rules.core.creation import Draft
from rules.core.events import GM_ONLY, Event
from rules.core.groups.state import Groups
from rules.core.looks import Look
from rules.core.ruleset import pick
from rules.core.stage.state import Backdrop
from rules.core.text import fill
from rules.registry import GAMES
from sheets.models import Note, SavedDraft


class SizedRow(NamedTuple):
    """Pairs an unsaved row with about how many bytes it holds."""

    row: Model
    size: int


class _ValuesUsedInUrls(Lenient):
    """The log makes URLs from these values of an event. A malformed one would stop the log from being shown."""

    look: Look = Look()
    image: Key | None = None
    backdrop: Backdrop | None = None
    page: Key | None = None


def _name_of(state: object) -> str:
    """Returns a state's name or title, or an empty string if it has neither."""
    name = getattr(state, "name", None) or getattr(state, "title", None)
    return name if isinstance(name, str) else ""


class RowBuilder:
    """Builds the new campaign, and yields its rows one table at a time.

    Records must be read before notes and pages, pages before their versions, and former members last, because each
    relies on what the earlier ones noted. A damaged file makes the methods raise ValueError, KeyError and the like.
    """

    def __init__(self, reader: CampaignReader, importer: User) -> None:
        self.reader = reader
        self.head = reader.head
        self.importer = importer
        self.campaign = self._new_campaign()
        self.member_names = {reader.new_ids[old_id]: name for old_id, name in self.head.players.items()}
        self.former_members = self._new_former_members()
        self.missing_images = MissingImages(reader)
        self.player_of_character: dict[str, str] = {}
        """This says whose a character's private notes are, if the file is too old to say so itself."""
        self.played_by_events: list[Event] = []
        """These tell the GM who played each character."""
        self.player_page_ids: list[str] = []
        """These pages were written by players."""
        self.imported_ids: set[str] = set()
        """These are the ids of the records and pages so far."""

    def _new_campaign(self) -> Campaign:
        return Campaign(
            id=self.reader.new_ids[self.head.id],
            name=self.head.name,
            system=pick(GAMES, self.head.system, "system").id,
            house_rules=json.dumps(self.reader.house_rules(), ensure_ascii=False),
            house_format=formats.current_version(),
            revision=self.head.revision,
        )

    def _draft_json(self, old_user_id: str) -> str:
        """Returns a member's unfinished character in today's format, or an empty string if they had none."""
        if old_user_id not in self.head.drafts:
            return ""
        upgraded = formats.upgraded("draft", self.head.drafts[old_user_id], self.head.format)
        draft: Draft = self.campaign.game.draft_type.model_validate_json(json.dumps(upgraded))
        return draft.model_dump_json(exclude_defaults=True)

    def _new_former_members(self) -> dict[str, FormerMember]:
        """Returns every member but the importer, by the id that stands in for them until they are matched."""
        former_members = {}
        for old_id, name in self.head.players.items():
            stand_in_id = self.reader.new_ids[old_id]
            if stand_in_id == self.importer.id:
                continue
            # No server makes an id of another length, and the reader does not replace one.
            if len(old_id) != len(stand_in_id):
                continue
            former_members[stand_in_id] = FormerMember(
                campaign=self.campaign,
                old_id=stand_in_id,
                account=old_id,
                name=name,
                has_namesake=has_namesake(name, self.head.players.values()),
                draft=self._draft_json(old_id),
                draft_format=formats.current_version(),
            )
        return former_members

    def _require_imported(self, parent_id: str | None) -> str:
        """Returns the id if it came from this file, so that nothing is attached to another campaign's content."""
        if parent_id is None or parent_id not in self.imported_ids:
            raise ValueError(parent_id)
        return parent_id

    def _note_player(self, character: Character) -> None:
        """Remembers who played a character, for its private notes, for the GM and for the former member."""
        if character.owner:
            self.player_of_character[character.id] = character.owner
        elif character.npc:
            self.player_of_character[character.id] = ""
        else:
            self.player_of_character[character.id] = Note.UNKNOWN_PLAYER
        if character.owner == self.importer.id:
            return
        player_name = self.member_names.get(character.owner or "")
        if player_name:
            values = {"character": {"id": character.id, "name": character.name}, "player": player_name}
            self.played_by_events.append(Event(code="was_played_by", values=values, readers=GM_ONLY))
        if character.owner in self.former_members:
            self.former_members[character.owner].characters.append(character.id)

    def _without_old_owner(self, character: Character) -> Character:
        """Returns the character with no owner, unless it is the importer's. Another member's is reserved for them."""
        if character.owner == self.importer.id:
            return character
        had_player = bool(self.member_names.get(character.owner or ""))
        return character.but(owner=None, reserved=character.reserved or had_player)

    def record_rows(self) -> Iterator[SizedRow]:
        for saved in self.reader.records():
            state = records.decode(self.campaign.game, saved.kind, json.dumps(saved.state), self.head.format)
            # A state with no id is the only one of its kind in a campaign, and its key follows from the campaign's.
            expected_key = getattr(state, "id", records.key_of(self.campaign.id, saved.kind))
            if saved.key != expected_key:
                raise ValueError(saved.key)
            if isinstance(state, Character):
                self._note_player(state)
                state = self._without_old_owner(state)
            if isinstance(state, Groups):
                self.campaign.has_split = True
            record = Record(key=saved.key, campaign=self.campaign, stamp=0)
            records.fill(record, state)
            self.imported_ids.add(saved.key)
            self.missing_images.note_uses(KINDS[saved.kind].images(state), _name_of(state))
            yield SizedRow(record, len(record.state))

    def note_rows(self) -> Iterator[SizedRow]:
        for saved in self.reader.notes():
            note = Note(character_id=self._require_imported(saved.character), kind=saved.kind, text=saved.text)
            note.prepared_text = saved.prepared_text
            if saved.kind == Note.PRIVATE:
                if saved.player is None:
                    note.player = self.player_of_character[saved.character]
                else:
                    note.player = saved.player
            elif saved.kind in Note.AS_LAST_SEEN.values():
                note.player = saved.player or Note.ANY_PLAYER
            yield SizedRow(note, len(saved.text))

    def draft_rows(self) -> Iterator[SizedRow]:
        """Yields the importer's own unfinished character. The others' wait in their former members' rows."""
        for old_id in self.head.drafts:
            if self.reader.new_ids.get(old_id) == self.importer.id:
                state = self._draft_json(old_id)
                draft = SavedDraft(
                    campaign=self.campaign, user=self.importer, state=state, format=formats.current_version()
                )
                yield SizedRow(draft, len(state))

    def image_rows(self) -> Iterator[SizedRow]:
        binned_times = {self.reader.new_ids.get(saved.id): saved.binned for saved in self.head.images}
        names = {self.reader.new_ids.get(saved.id): saved.name for saved in self.head.images}
        for image_id, content in self.reader.images():
            webp = images.keep_or_shrink(content, IMAGE_SIDE)
            image = Image(id=image_id, campaign=self.campaign, webp=webp, binned=binned_times.get(image_id))
            image.name = names.get(image_id, "")
            yield SizedRow(image, len(webp))

    def _was_a_player(self, member_id: str | None) -> bool:
        """A file holds no roles, so a player is taken to be someone who had a character and did not export it."""
        exporter_id = self.reader.new_ids.get(self.head.exported_by or "")
        if not member_id or member_id == exporter_id:
            return False
        return member_id in self.player_of_character.values()

    def page_rows(self) -> Iterator[SizedRow]:
        handout_id = self.reader.new_ids.get(self.head.handout or "")
        for saved in self.reader.pages():
            page = Page(
                campaign=self.campaign,
                tags="\n".join(saved.tags),
                readers=" ".join(saved.readers),
                public_body=passages.without_secrets(saved.body),
                **saved.model_dump(exclude={"versions", "tags", "readers", "author"}),
            )
            if saved.author == self.importer.id:
                page.author = self.importer
            elif saved.author in self.former_members:
                self.former_members[saved.author].pages.append(saved.id)
            if self._was_a_player(saved.author):
                self.player_page_ids.append(saved.id)
            if saved.id == handout_id:
                self.campaign.handout = saved.id
            self.imported_ids.add(saved.id)
            self.missing_images.note_uses(markup.IMAGE.findall(saved.body), saved.title)
            yield SizedRow(page, len(saved.body))

    def version_rows(self) -> Iterator[SizedRow]:
        for saved in self.reader.versions():
            version = PageVersion(
                id=saved.id or new_id(),
                page_id=self._require_imported(saved.page),
                **saved.model_dump(exclude={"id", "page"}),
            )
            self.missing_images.note_uses(markup.IMAGE.findall(saved.body))
            yield SizedRow(version, len(saved.body))

    def _check_can_be_shown(self, event: Event) -> None:
        """Raises an error now if the event would raise one whenever the log is shown."""
        sentence = self.campaign.game.words.events[event.code]
        fill(sentence, event.values, "en")
        for values in all_values(dict(event)):
            _ValuesUsedInUrls.model_validate(values)

    def entry_rows(self) -> Iterator[SizedRow]:
        """Yields the log's entries. They lack the states that they replaced, so none of them can be undone."""
        for saved in self.reader.entries():
            events = []
            for event_json in saved.events:
                events.append(Event.model_validate(formats.upgraded("event", event_json, self.head.format)))
            for event in events:
                self._check_can_be_shown(event)
                self.missing_images.note_uses(images_in(dict(event)))

            fields = saved.model_dump(exclude={"events", "undone", "author"})
            entry = Entry(campaign=self.campaign, format=formats.current_version(), struck=saved.undone, **fields)
            if saved.author == self.importer.id:
                entry.author = self.importer
            elif saved.author in self.former_members:
                entry.former_author = saved.author
            entry.tell(events)
            self.campaign.revision = max(self.campaign.revision, saved.revision)
            yield SizedRow(entry, len(repr(saved.events)))

    def former_member_rows(self) -> Iterator[SizedRow]:
        for former in self.former_members.values():
            yield SizedRow(former, 0)
