"""The one write path. Every change to a campaign, from a page or from the API, is one call to `run_write`.

A write locks the campaign, checks the sender's seat again, does its work, and adds one entry to the log. Open pages
are told after the commit. Nothing slow may happen in between, because the whole table waits for the lock.
"""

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
from core.storage.state_cache import STATES
from rules.core.base import Frozen, View
from rules.core.events import Event
from rules.core.groups.state import Groups
from rules.errors import MissingError, RuleError

HOUSE_RULES = "house_rules"
"""The house rules are kept on the campaign and have no record. In an entry, this stands in for their record's key."""

NO_STAMP = 0
"""This is the stamp of a record before the write that creates it."""

Result = dict[str, Any]
"""The JSON that a write answers its sender with, such as the id of what it has created."""


class Receipt(View):
    """The answer to a change that has been saved: the campaign's new revision, and what the change returned."""

    revision: int
    result: Result


@dataclass(frozen=True)
class Retry:
    """Makes a request safe to send again, so that a sender whose answer was lost does not act twice."""

    key: str
    """The sender picks this idempotency key, and sends the same one with every attempt."""
    request: str
    """This is a digest of the request that came with the key."""

    def sent_by(self, user_id: str) -> str:
        """Returns a digest of the sender, the key and the request.

        A request that has no campaign's log to be found in, such as one that creates a campaign, is known by this.
        """
        return digest(f"{user_id} {self.key} {self.request}")


def stored_key(user_id: str, idempotency_key: str) -> str:
    """Returns the key as an entry keeps it. Two people may pick the same key, so the sender is part of it."""
    return digest(f"{user_id} {idempotency_key}")


class Write:
    """One change to a campaign, while it is being made under the lock.

    The work reads from `snapshot`, stores states with `save`, and says what happened with `report`. Both of those
    fill in `entry`, which is added to the log when the work is done.
    """

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self.snapshot = seat.stored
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
            format=formats.current_version(),
        )

    def report(self, events: Iterable[Event]) -> None:
        """Sets the events that the log shows for this write."""
        self.entry.tell(list(events))

    def save(self, states: Mapping[str, Frozen | None], stamps: Mapping[str, int]) -> None:
        """Stores states by their records' keys, and keeps the states that they replace in the entry, for undo.

        A state of None empties its record. `stamps` has the new stamp of each of those records, which is usually this
        write's revision. It may name further records, which then get their stamp and keep their state.
        """
        replaced_states: dict[str, str] = {}
        new_records: list[Record] = []
        existing_records: list[Record] = []
        growth = 0
        for key, stamp in stamps.items():
            record = self._record_for(key)
            self._restamp(record, stamp)
            if key in states:
                replaced_states[key] = formats.upgraded_text(record.kind, record.state, record.format)
                self._replace_state(record, states[key])
                growth += len(record.state) - len(replaced_states[key])
            if record.pk:
                existing_records.append(record)
            else:
                new_records.append(record)

        if new_records:
            Record.objects.bulk_create(new_records)
        sql.update_records(existing_records)

        self.entry.before = formats.pack(replaced_states)
        self.entry.in_force = bool(stamps)
        self._count_if_large(growth + len(self.entry.before))

    def create(self, new_records: list[Record]) -> None:
        """Stores new records that were filled before the lock was taken, which keeps a large write short."""
        for record in new_records:
            record.stamp = self.entry.revision
            self.entry.stamps[record.key] = [NO_STAMP, record.stamp]
        Record.objects.bulk_create(new_records, batch_size=sql.AT_ONCE)

        # They replace nothing, so an undo will empty them.
        self.entry.before = formats.pack({record.key: "" for record in new_records})
        self.entry.in_force = True
        self._count_if_large(sum(len(record.state) for record in new_records))

    def save_house_rules(self, stored: str, stamp: int) -> None:
        """Stores the JSON text of the campaign's house rules, and keeps the old text in the entry, for undo."""
        campaign = self.seat.campaign
        self.entry.stamps[HOUSE_RULES] = [campaign.house_stamp, stamp]
        self.entry.before = formats.pack({HOUSE_RULES: campaign.house_rules_now})
        self.entry.in_force = True
        Campaign.objects.filter(id=campaign.id).update(
            house_rules=stored, house_format=formats.current_version(), house_stamp=stamp
        )

    def save_outside_undo(self, states: Mapping[str, Frozen]) -> None:
        """Stores a change that follows from who sits at the table, such as a character losing its owner.

        The change cannot be undone. The records keep their stamps, so it does not block an earlier entry's undo either.
        """
        unchanged_stamps = {key: self.snapshot.records[key].stamp for key in states}
        self.save(states, unchanged_stamps)
        self.close_to_undo()

    def close_to_undo(self) -> None:
        """Forgets what this write has replaced, so that it cannot be undone."""
        self.entry.stamps = {}
        self.entry.before = b""
        self.entry.in_force = False

    def _record_for(self, key: str) -> Record:
        """Returns the record that the snapshot has read for a key. If it has none, it is given a new, unsaved one."""
        loaded_records = self.snapshot.records
        if key not in loaded_records:
            loaded_records[key] = Record(key=key, campaign=self.seat.campaign, stamp=NO_STAMP)
        return loaded_records[key]

    def _restamp(self, record: Record, stamp: int) -> None:
        """Gives a record a new stamp, and notes both the old and the new one in the entry."""
        self.entry.stamps[record.key] = [record.stamp, stamp]
        record.stamp = stamp
        self.changes.add(ANY_STATE)

    def _replace_state(self, record: Record, state: Frozen | None) -> None:
        """Puts a state into a record, and notes which reads that outdates."""
        old_collection = record.collection
        records.fill(record, state)
        if isinstance(state, Groups) and not self.seat.campaign.has_split:
            self.seat.campaign.has_split = True
            self.seat.campaign.save(update_fields=["has_split"])
        self.changes.update((record.key, old_collection, record.collection))
        # A state that cannot be read back would break its whole campaign. Reading it now fails this write instead.
        STATES.state_of(self.snapshot.game, record)

    def _count_if_large(self, size: int) -> None:
        """Adds a large write to the campaign's quota. A small one is covered by the estimate for every revision."""
        if size > quotas.LARGE_WRITE:
            quotas.add_size(self.seat.campaign, size)


def run_write(
    seat: Seat, work: Callable[[Write], Result | None], retry: Retry | None = None, only_states: bool = False
) -> Receipt:
    """Runs some work under the campaign's lock and in one transaction. If the work raises an error, nothing is saved.

    With a `retry` that has been seen before, the work is skipped and the first receipt is returned again.

    Pass `only_states` if the work changes nothing that pages read except through `Write.save`. Its snapshot is then
    still true after the commit, so open pages are drawn from that and need not read the campaign again.

    Raises `MissingError` if the campaign or the seat is gone.
    """
    with write_priority.playing(), transaction.atomic():
        seat = _seat_under_lock(seat)

        receipt = earlier_receipt(seat, retry) if retry else None
        if receipt is not None:
            # Taking the lock has raised the revision, and a repeated request must leave no trace.
            transaction.set_rollback(True)
            return receipt

        write = Write(seat)
        result = work(write) or {}
        _add_to_log(write, retry, result)

        saved = None
        if only_states and not write.rewrote_lines:
            saved = Saved(write.snapshot.as_saved(), write.entry, frozenset(write.changes))
        _publish_after_commit(seat.campaign.id, saved)
        return Receipt(revision=write.entry.revision, result=result)


def lock(campaign_id: str) -> None:
    """Locks a campaign until the caller's transaction ends, and then refreshes its open pages.

    This is for a change by someone who has no seat yet, and so cannot use `run_write`.
    """
    _take_lock(campaign_id)
    _publish_after_commit(campaign_id, saved=None)


def _publish_after_commit(campaign_id: str, saved: Saved | None) -> None:
    """Has every process refresh the campaign's open pages, once this transaction has been committed."""
    relay.announce(campaign_id, saved)
    if saved is None:
        transaction.on_commit(partial(HUB.publish, campaign_id))
    else:
        transaction.on_commit(partial(HUB.publish_command, campaign_id, saved))


def _take_lock(campaign_id: str) -> Campaign | None:
    """Locks a campaign, and returns it as it now is. Returns None if it is gone or in the bin.

    Raising the revision is the lock on both databases, whereas `select_for_update` would do nothing on SQLite.
    """
    return sql.raise_revision(campaign_id)


def _seat_under_lock(seat: Seat) -> Seat:
    """Takes the lock and reads the seat again, since the member may have been removed or the house rules changed."""
    campaign = _take_lock(seat.campaign.id)
    if campaign is None:
        raise MissingError

    members = sql.members(campaign)
    for member in members:
        if member.user_id == seat.user.id:
            locked_seat = Seat(campaign, seat.user, member.role, seat.via, seat.chosen_group)
            # This saves the snapshot from reading the members a second time.
            locked_seat.stored.members = members
            return locked_seat
    raise MissingError


def earlier_receipt(seat: Seat, retry: Retry) -> Receipt | None:
    """Returns the receipt that this request has already been given, or None if the request is new.

    Raises `RuleError` if the sender has used its key for a different request.
    """
    entry = sql.entry_with(seat.campaign.id, stored_key(seat.user.id, retry.key))
    if entry is None:
        return None
    if entry.request != retry.request:
        raise RuleError("key_reused")
    return Receipt(revision=entry.revision, result=entry.result)


def _add_to_log(write: Write, retry: Retry | None, result: Result) -> None:
    """Stores a write's entry, unless it has nothing to show, nothing to undo and no retry to answer."""
    entry = write.entry
    if retry:
        entry.key = stored_key(write.seat.user.id, retry.key)
        entry.request = retry.request
        entry.result = result
    if retry or entry.events or entry.stamps:
        rows.insert(entry)
