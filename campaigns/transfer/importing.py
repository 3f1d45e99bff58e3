"""A new campaign from an exported one.

It is written in many short transactions, so that other tables play on. Nobody sees it until the last gives it a GM.
"""

import json
from collections.abc import Iterator
from datetime import timedelta
from typing import IO, Any

from django.db import IntegrityError, transaction
from django.db.models import Model
from django.utils import timezone
from pydantic import BaseModel

from accounts.keys import new_id
from accounts.models import User
from campaigns import images, queries
from campaigns.journal import log_mentions, markup, old_pages
from campaigns.journal.writing import IMAGE_SIDE
from campaigns.membership import members
from campaigns.membership.former_members import has_namesake
from campaigns.models import FormerMember, Image, Page, PageVersion
from campaigns.transfer import limits
from campaigns.transfer.contents import all_values, images_in
from campaigns.transfer.missing import MissingImages
from campaigns.transfer.reading import Source
from campaigns.upkeep.deletion import erase
from campaigns.upkeep.storage_use import measure
from core.markup import passages
from core.models import Campaign, Entry, Membership, Record, Role
from core.seats import Seat
from core.storage import formats, quotas, records, undone_reveals, write_priority
from core.storage.kinds import KINDS
from core.storage.snapshot import Snapshot
from core.storage.writes import Retry, write
from rules.characters import GM, Character
from rules.core.base import Key
from rules.core.creation import Draft
from rules.core.events import GM_ONLY, Event
from rules.core.looks import Look
from rules.core.ruleset import pick
from rules.core.stage.state import Backdrop
from rules.core.text import fill
from rules.errors import InvalidError
from rules.registry import GAMES
from sheets.import_export import archives
from sheets.models import Note, SavedDraft

BATCH_BYTES = 50_000
ABANDONED_AFTER = timedelta(days=1)
DAMAGE = (ValueError, LookupError, TypeError, AttributeError, AssertionError, RuntimeError, IntegrityError)

Weighed = tuple[Model, int]
"""A row, and about how many bytes it holds."""


def _batches(rows: Iterator[Weighed]) -> Iterator[list[Model]]:
    batch, weight = [], 0
    for row, size in rows:
        batch.append(row)
        weight += size + 1000
        if weight > BATCH_BYTES:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch


def _store(model: type[Model], rows: Iterator[Weighed]) -> None:
    for batch in _batches(rows):
        write_priority.give_way()
        model._default_manager.bulk_create(batch)


def _name_of(state: object) -> str:
    """Returns what a state is called, for the kinds that have a name or a title."""
    name = getattr(state, "name", None) or getattr(state, "title", None)
    return name if isinstance(name, str) else ""


class _Addresses(BaseModel):
    """The values of an event that addresses are made from as the log is drawn, which must not fail."""

    look: Look = Look()
    image: Key | None = None
    backdrop: Backdrop | None = None
    page: Key | None = None


class _Copy:
    def __init__(self, source: Source, user: User) -> None:
        self.source, head = source, source.head
        house_rules = formats.upgraded("house_rules", head.house_rules, head.format)
        self.campaign = Campaign(
            id=source.ids[head.id],
            name=head.name,
            system=pick(GAMES, head.system, "system").id,
            house_rules=json.dumps(house_rules, ensure_ascii=False),
            house_format=formats.current(),
        )
        self.user = user
        self.names = {source.ids[old_id]: name for old_id, name in head.players.items()}
        self.former = self._former_members()
        self.missing = MissingImages(source)
        self.players_of: dict[str, str] = {}
        """For each character, whose its private notes are if the file is too old to say."""
        self.played_by: list[Event] = []
        self.players_pages: list[str] = []
        self.keys: set[str] = set()
        """Of the characters and pages stored so far. Nothing in the file may hang on another campaign's."""

    def _draft(self, old_id: str) -> str:
        head = self.source.head
        if old_id not in head.drafts:
            return ""
        stored = formats.upgraded("draft", head.drafts[old_id], head.format)
        draft: Draft = self.campaign.game.draft_type.model_validate_json(json.dumps(stored))
        return draft.model_dump_json(exclude_defaults=True)

    def _former_members(self) -> dict[str, FormerMember]:
        """Returns everyone but the importer, by the ids that stand for them until they are matched."""
        players = self.source.head.players
        former = {}
        for old_id, name in players.items():
            stand_in = self.source.ids[old_id]
            if stand_in == self.user.id or len(old_id) != len(stand_in):
                continue
            former[stand_in] = FormerMember(
                campaign=self.campaign,
                old_id=stand_in,
                account=old_id,
                name=name,
                has_namesake=has_namesake(name, players.values()),
                draft=self._draft(old_id),
                draft_format=formats.current(),
            )
        return former

    def _own_draft(self) -> Iterator[Weighed]:
        for old_id in self.source.head.drafts:
            if self.source.ids.get(old_id) == self.user.id:
                state = self._draft(old_id)
                draft = SavedDraft(campaign=self.campaign, user=self.user, state=state, format=formats.current())
                yield draft, len(state)

    def _own(self, key: str | None) -> str:
        if key is None or key not in self.keys:
            raise ValueError(key)
        return key

    def _without_player(self, character: Character) -> Character:
        self.players_of[character.id] = character.owner or ("" if character.npc else Note.UNKNOWN_PLAYER)
        if character.owner == self.user.id:
            return character
        if player := self.names.get(character.owner or ""):
            values = {"character": {"id": character.id, "name": character.name}, "player": player}
            self.played_by.append(Event(code="was_played_by", values=values, readers=GM_ONLY))
        if character.owner in self.former:
            self.former[character.owner].characters.append(character.id)
        return character.but(owner=None, reserved=character.reserved or bool(player))

    def _records(self) -> Iterator[Weighed]:
        for saved in self.source.records():
            state = records.state_of(self.campaign.game, saved.kind, json.dumps(saved.state), self.source.head.format)
            if saved.key != getattr(state, "id", records.key_of(self.campaign.id, saved.kind)):
                raise ValueError(saved.key)
            record = Record(key=saved.key, campaign=self.campaign, stamp=0)
            records.fill(record, self._without_player(state) if isinstance(state, Character) else state)
            self.keys.add(saved.key)
            self.missing.check(KINDS[saved.kind].images(state), _name_of(state))
            yield record, len(record.state)

    def _notes(self) -> Iterator[Weighed]:
        for saved in self.source.notes():
            note = Note(character_id=self._own(saved.character), kind=saved.kind, text=saved.text)
            if saved.kind == Note.PRIVATE:
                note.player = self.players_of[saved.character] if saved.player is None else saved.player
            yield note, len(saved.text)

    def _images(self) -> Iterator[Weighed]:
        binned = {self.source.ids.get(image.id): image.binned for image in self.source.head.images}
        for key, content in self.source.images():
            webp = images.kept_or_shrunk(content, IMAGE_SIDE)
            yield Image(id=key, campaign=self.campaign, webp=webp, binned=binned.get(key)), len(webp)

    def _was_a_player(self, person: str | None) -> bool:
        """A file has no roles, so a player is someone who had a character and did not export it."""
        exporter = self.source.ids.get(self.source.head.exported_by or "")
        return bool(person) and person != exporter and person in self.players_of.values()

    def _pages(self) -> Iterator[Weighed]:
        for saved in self.source.pages():
            self.keys.add(saved.id)
            if saved.author in self.former:
                self.former[saved.author].pages.append(saved.id)
            if self._was_a_player(saved.author):
                self.players_pages.append(saved.id)
            fields = saved.model_dump(exclude={"versions", "tags", "author"})
            fields |= {"tags": "\n".join(saved.tags), "public_body": passages.public(saved.body)}
            fields["readers"] = " ".join(saved.readers)
            if saved.author == self.user.id:
                fields["author"] = self.user
            if saved.id == self.source.ids.get(self.source.head.handout or ""):
                self.campaign.handout = saved.id
            self.missing.check(markup.IMAGE.findall(saved.body), saved.title)
            yield Page(campaign=self.campaign, **fields), len(saved.body)

    def _versions(self) -> Iterator[Weighed]:
        for saved in self.source.versions():
            fields = saved.model_dump(exclude={"page"})
            fields["id"] = saved.id or new_id()
            self.missing.check(markup.IMAGE.findall(saved.body))
            yield PageVersion(page_id=self._own(saved.page), **fields), len(saved.body)

    def _entries(self) -> Iterator[Weighed]:
        """They keep no before-images, so undo stops here."""
        words, format = self.campaign.game.words, self.source.head.format
        for saved in self.source.entries():
            events = [Event.model_validate(formats.upgraded("event", event, format)) for event in saved.events]
            for event in events:
                fill(words.events[event.code], event.values, "en")
                for values in all_values(dict(event)):
                    _Addresses.model_validate(values)
                self.missing.check(images_in(dict(event)))
            fields = saved.model_dump(exclude={"events", "undone", "author"})
            entry = Entry(campaign=self.campaign, format=formats.current(), struck=saved.undone, **fields)
            if saved.author == self.user.id:
                entry.author = self.user
            elif saved.author in self.former:
                entry.former_author = saved.author
            entry.tell(events)
            self.campaign.revision = max(self.campaign.revision, saved.revision)
            yield entry, len(repr(saved.events))

    def store(self) -> None:
        self.campaign.save(force_insert=True)
        _store(Record, self._records())
        self._try_out()
        _store(Note, self._notes())
        _store(SavedDraft, self._own_draft())
        _store(Image, self._images())
        _store(Page, self._pages())
        _store(PageVersion, self._versions())
        if self.source.head.format <= old_pages.LAST_FORMAT_WITH_OPEN_LINKS:
            old_pages.keep_words_of_players_links(self.campaign, self.players_pages)
        _store(Entry, self._entries())
        log_mentions.follow_all(self.campaign.entries.all(), self.campaign.pages.all())
        undone_reveals.take_back_old_reveals(self.campaign.entries.all())
        _store(FormerMember, ((former, 0) for former in self.former.values()))

    def _try_out(self) -> None:
        """A file that was edited by hand could be sound in each part, and still name what is not there."""
        snapshot = Snapshot(self.campaign)
        for collection in ("party", "npcs", "archive"):
            queries.collection_summaries(snapshot, collection, GM)
        for each in (*snapshot.collection("encounters"), *snapshot.collection("closed")):
            queries.encounter_view(snapshot, each.id, GM)
        if table := snapshot.game.card_table:
            table.show(snapshot.at_the_cards(GM))

    @transaction.atomic
    def hand_to(self, user: User, retry: Retry | None) -> Campaign:
        self.campaign.key = members.claim_request(user, retry)
        if earlier := members.made_before(user, retry):
            return earlier
        self.campaign.handout_at = self.campaign.revision
        self.campaign.save()
        Membership.objects.create(campaign=self.campaign, user=user, role=Role.GM)
        events = [Event(code="campaign_imported"), *self.played_by, *self.missing.events()]
        write(Seat(self.campaign, user, Role.GM), lambda current: current.report(events))
        return self.campaign


def _discard_unfinished(**where: Any) -> None:
    for campaign in Campaign.objects.filter(memberships=None, **where):
        erase(campaign)


def import_campaign(user: User, file: IO[bytes], retry: Retry | None = None) -> Campaign:
    members.check_may_host(user)
    if earlier := members.made_before(user, retry):
        return earlier
    quotas.check_person(user)
    # What an import left behind when the server was stopped in the middle of it.
    _discard_unfinished(created__lt=timezone.now() - ABANDONED_AFTER)
    copy = None
    try:
        with archives.opened(file, limits.MOST_UNPACKED_MEGABYTES) as archive:
            try:
                copy = _Copy(Source(archive, user.id), user)
                copy.store()
            except DAMAGE as error:
                raise InvalidError("damaged_campaign", field="file", why=type(error).__name__) from None
        measure(copy.campaign)
        return copy.hand_to(user, retry)
    finally:
        if copy:
            _discard_unfinished(id=copy.campaign.id)
