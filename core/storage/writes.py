"""The one write path. Every change to a campaign, from a page or the API, is one call to `write`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.db import transaction

from accounts import rows
from accounts.keys import digest
from core.live import relay
from core.live.hub import HUB
from core.live.messages import Saved
from core.models import Campaign, Entry, Record
from core.seats import Seat
from core.storage import formats, quotas, records, sql, write_priority
from core.storage.memo import ANY_STATE, THE_LOG
from rules.core.base import Frozen, View
from rules.core.events import Event
from rules.errors import MissingError, RuleError

HOUSE_RULES = "house_rules"
"""Stands among an entry's record keys for the house rules, which are kept on the campaign itself."""


class Receipt(View):
    revision: int
    result: dict[str, Any]


@dataclass(frozen=True)
class Retry:
    """An idempotency key, and a digest of the request that it came with."""

    key: str
    request: str

    def sent_by(self, user_id: str) -> str:
        """Names what the request makes, for things that are made outside any campaign's log."""
        return digest(f"{user_id} {self.key} {self.request}")


def stored_key(user_id: str, idempotency_key: str) -> str:
    """Returns the key as an entry keeps it. Two people may pick the same key, so the sender is part of it."""
    return digest(f"{user_id} {idempotency_key}")


class Write:
    """What a piece of work has to hand: a seat read under the lock, and the entry that it is filling in."""

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self.snapshot = seat.snapshot
        self.changes = {THE_LOG}
        """These are the reads that this write outdates, as `core.storage.memo` names them."""
        self.rewrote_lines = False
        """Earlier lines of the log have changed, so open pages must read it again."""
        self.entry = Entry(
            campaign=seat.campaign,
            revision=seat.campaign.revision,
            author=seat.user,
            author_name=self.snapshot.names[seat.user.id],
            via=seat.via,
            format=formats.current(),
        )

    def report(self, events: Iterable[Event]) -> None:
        self.entry.tell(list(events))

    def save(self, states: Mapping[str, Frozen | None], stamps: Mapping[str, int]) -> None:
        """Stores `states`, keeping what they replace. Every record in `stamps` gets its stamp, changed or not."""
        before: dict[str, str] = {}
        new: list[Record] = []
        old: list[Record] = []
        growth = 0
        for key, stamp in stamps.items():
            record = self.snapshot.records.get(key) or Record(key=key, campaign=self.seat.campaign, stamp=0)
            self.entry.stamps[key], record.stamp = [record.stamp, stamp], stamp
            if key in states:
                before[key] = record.state and formats.upgraded_text(record.kind, record.state, record.format)
                self.changes.update((key, record.collection))
                records.fill(record, states[key])
                self.changes.add(record.collection)
                growth += len(record.state) - len(before[key])
                # A state that could not be read back would take its campaign with it, so such a write fails instead.
                records.state_of(self.snapshot.game, record.kind, record.state, record.format)
            (old if record.pk else new).append(record)
            self.snapshot.records[key] = record
            self.changes.add(ANY_STATE)
        if new:
            Record.objects.bulk_create(new)
        sql.update_records(old)
        self.entry.before, self.entry.in_force = formats.pack(before), bool(stamps)
        if (size := growth + len(self.entry.before)) > quotas.LARGE_WRITE:
            quotas.count(self.seat.campaign, size)

    def create(self, new: list[Record]) -> None:
        """Stores new records that were filled before the lock was taken, which keeps a large write short."""
        for record in new:
            record.stamp = self.entry.revision
            self.entry.stamps[record.key] = [0, record.stamp]
        Record.objects.bulk_create(new, batch_size=sql.AT_ONCE)
        self.entry.before, self.entry.in_force = formats.pack({record.key: "" for record in new}), True
        if (size := sum(len(record.state) for record in new)) > quotas.LARGE_WRITE:
            quotas.count(self.seat.campaign, size)

    def close_to_undo(self) -> None:
        """What it has saved cannot be undone."""
        self.entry.stamps, self.entry.before, self.entry.in_force = {}, b"", False

    def save_house_rules(self, stored: str, stamp: int) -> None:
        campaign = self.seat.campaign
        self.entry.stamps[HOUSE_RULES] = [campaign.house_stamp, stamp]
        self.entry.before, self.entry.in_force = formats.pack({HOUSE_RULES: campaign.house_rules_now}), True
        changes = {"house_rules": stored, "house_format": formats.current(), "house_stamp": stamp}
        Campaign.objects.filter(id=campaign.id).update(**changes)

    def save_for_good(self, states: Mapping[str, Frozen]) -> None:
        """For a change that follows from who sits at the table. Undo neither takes it back nor stumbles on it."""
        self.save(states, {key: self.snapshot.records[key].stamp for key in states})
        self.close_to_undo()


def _raise_revision(campaign_id: str) -> Campaign | None:
    """Takes a campaign's lock, and returns it as it now is. `select_for_update` would do nothing on SQLite."""
    campaign = sql.raise_revision(campaign_id)
    relay.announce(campaign_id)
    return campaign


def lock(campaign_id: str) -> None:
    """For a change by someone who has no seat yet."""
    _raise_revision(campaign_id)
    transaction.on_commit(partial(HUB.publish, campaign_id))


def _first_answer(campaign: Campaign, key: str, retry: Retry) -> Receipt | None:
    earlier = sql.entry_with(campaign.id, key)
    if earlier and earlier.request != retry.request:
        raise RuleError("key_reused")
    return Receipt(revision=earlier.revision, result=earlier.result) if earlier else None


def _seat_under_lock(seat: Seat) -> Seat:
    """Takes the lock and reads the seat again, since the member may have been removed or the house rules changed."""
    campaign = _raise_revision(seat.campaign.id)
    members = sql.members(campaign) if campaign else []
    role = next((member.role for member in members if member.user_id == seat.user.id), None)
    if campaign is None or role is None:
        raise MissingError
    now = Seat(campaign, seat.user, role, seat.via)
    now.snapshot.members = members
    return now


def write(
    seat: Seat, work: Callable[[Write], dict[str, Any] | None], retry: Retry | None = None, only_states: bool = False
) -> Receipt:
    """Work that changes `only_states` leaves its snapshot true, so open pages are drawn from that and read nothing."""
    with write_priority.playing(), transaction.atomic():
        seat = _seat_under_lock(seat)
        key = stored_key(seat.user.id, retry.key) if retry else ""
        if retry and (answer := _first_answer(seat.campaign, key, retry)):
            transaction.set_rollback(True)
            return answer
        current = Write(seat)
        result = work(current) or {}
        if retry:
            current.entry.key, current.entry.request, current.entry.result = key, retry.request, result
        if retry or current.entry.events or current.entry.stamps:
            rows.insert(current.entry)
        saved = None
        if only_states and not current.rewrote_lines:
            saved = Saved(current.snapshot.as_saved(), current.entry, frozenset(current.changes))
        transaction.on_commit(partial(HUB.publish, seat.campaign.id, saved))
        return Receipt(revision=current.entry.revision, result=result)
