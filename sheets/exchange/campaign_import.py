"""A new campaign from an exported one. Everything gets a new id, so it can stand beside its original."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import IO
from zipfile import ZipFile

from django.db import IntegrityError, transaction

from accounts.keys import new_id
from accounts.models import User
from campaigns import formats, images, members, queries, records
from campaigns.bodies import parsed_json
from campaigns.journal import passages
from campaigns.journal.writing import IMAGE_SIDE
from campaigns.models import Campaign, Entry, Image, Page, PageVersion, Record, Role
from campaigns.seats import Seat
from campaigns.writes import write
from rules.characters import GM, Character
from rules.errors import InvalidError, TooLargeError
from rules.events import GM_ONLY, Event
from rules.text import fill
from sheets.exchange import archives
from sheets.exchange import campaign_file as saved
from sheets.models import Note

MOST_UNPACKED_MEGABYTES = 1000
LARGEST_PART_MEGABYTES = 100
DEEPEST = 32
ID = re.compile(r"(?<![a-z0-9])[a-z2-9]{16}(?![a-z0-9])")


def _whole(archive: ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > LARGEST_PART_MEGABYTES * 2**20:
        raise TooLargeError("unpacks_too_large", field="file", most=f"{LARGEST_PART_MEGABYTES} MB")
    return archive.read(name)


class _Copy:
    def __init__(self, archive: ZipFile, user: User) -> None:
        if saved.HEAD not in archive.namelist():
            raise InvalidError("not_a_campaign", field="file")
        text = _whole(archive, saved.HEAD).decode()
        document = parsed_json(text, DEEPEST)
        formats.check_readable(document.get("format"))
        old = saved.CampaignFile.model_validate(document)
        self.archive, self.pictures = (
            archive,
            [name for name in archive.namelist() if re.fullmatch(rf"{saved.IMAGES}\w{{16}}\.webp", name)],
        )
        self.campaign = members.start_campaign(user, members.NewCampaign(name=old.name, system=old.system))
        named = [
            *(each.key for each in old.records),
            *(page.id for page in old.pages),
            *(name[-21:-5] for name in self.pictures),
        ]
        self.ids = {key: new_id() for key in named} | {old.id: self.campaign.id}
        self.head = saved.CampaignFile.model_validate(json.loads(self.renamed(text)))
        self.played_by: list[Event] = []

    def renamed(self, text: str) -> str:
        return ID.sub(lambda found: self.ids.get(found[0], found[0]), text)

    def _record(self, each: saved.SavedRecord) -> Record:
        state = records.decode(self.campaign.game, each.kind, json.dumps(each.state), self.head.format)
        if each.key != getattr(state, "id", records.key_of(self.campaign.id, each.kind)):
            raise ValueError(each.key)
        if isinstance(state, Character):
            if player := self.head.players.get(state.owner or ""):
                values = {"character": {"id": state.id, "name": state.name}, "player": player}
                self.played_by.append(Event(code="was_played_by", values=values, readers=GM_ONLY))
            state = state.but(owner=None, reserved=state.reserved or bool(state.owner))
        record = Record(key=each.key, campaign=self.campaign, stamp=0)
        records.fill(record, state)
        return record

    def store_state(self) -> None:
        campaign, head = self.campaign, self.head
        campaign.house_rules = json.dumps(
            formats.upgraded("house_rules", head.house_rules, head.format), ensure_ascii=False
        )
        campaign.house_format = formats.current()
        keys = {each.key for each in Record.objects.bulk_create(map(self._record, head.records))}
        if not {each.character for each in head.notes} <= keys:
            raise ValueError("a note has no character")
        Note.objects.bulk_create(
            Note(character_id=each.character, kind=each.kind, text=each.text) for each in head.notes
        )
        for name in self.pictures:
            webp = images.kept_or_shrunk(_whole(self.archive, name), IMAGE_SIDE)
            Image.objects.create(id=self.ids[name[-21:-5]], campaign=campaign, webp=webp)
        for each in head.pages:
            fields = each.model_dump(exclude={"versions", "tags"})
            page = Page.objects.create(
                campaign=campaign, tags="\n".join(each.tags), public_body=passages.public(each.body), **fields
            )
            PageVersion.objects.bulk_create(
                PageVersion(page=page, **dict(version) | {"author_name": version.author_name[:40]})
                for version in each.versions
            )

    def _entries(self) -> Iterator[Entry]:
        """They keep no before-images, so undo stops here."""
        words = self.campaign.game.words
        with self.archive.open(saved.LOG) as lines:
            while line := lines.readline(LARGEST_PART_MEGABYTES * 2**20):
                each = saved.SavedEntry.model_validate_json(self.renamed(line.decode()))
                events = [
                    Event.model_validate(formats.upgraded("event", event, self.head.format)) for event in each.events
                ]
                for event in events:
                    fill(words.events[event.code], event.values, "en")
                entry = Entry(
                    campaign=self.campaign, format=formats.current(), **each.model_dump(exclude={"events", "undone"})
                )
                entry.author_name, entry.stamps = each.author_name[:40], {"": [0, 0]} if each.undone else {}
                entry.tell(events)
                self.campaign.revision = max(self.campaign.revision, each.revision)
                yield entry

    def store_log(self) -> None:
        entries = self._entries()
        while batch := list(islice(entries, 1000)):
            Entry.objects.bulk_create(batch)
        self.campaign.save()

    def try_out(self, seat: Seat) -> None:
        """A file that was edited by hand could be sound in each part, and still name what is not there."""
        snapshot = seat.snapshot
        for shelf in ("party", "npcs", "archive"):
            queries.shelf_cards(snapshot, shelf, GM)
        for each in (*snapshot.shelf("encounters"), *snapshot.shelf("closed")):
            queries.encounter_view(snapshot, each.id, GM)
        if table := snapshot.game.card_table:
            table.show(snapshot.at_the_cards(GM))


def import_campaign(user: User, file: IO[bytes]) -> Campaign:
    with archives.opened(file, MOST_UNPACKED_MEGABYTES) as archive, transaction.atomic():
        try:
            copy = _Copy(archive, user)
            copy.store_state()
            copy.store_log()
            seat = Seat(copy.campaign, user, Role.GM)
            copy.try_out(seat)
        except (
            ValueError,
            LookupError,
            TypeError,
            AttributeError,
            AssertionError,
            RuntimeError,
            IntegrityError,
        ) as error:
            raise InvalidError("damaged_campaign", field="file", why=type(error).__name__) from None
        write(seat, lambda current: current.report([Event(code="campaign_imported"), *copy.played_by]))
    return copy.campaign
