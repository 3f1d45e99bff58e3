"""Undoes and redoes entries of the log.

An entry keeps the states that it replaced, and an undo puts those back. Nothing is ever replayed, so a later fix to the
rules cannot rewrite history. An undo is a write with an entry of its own, so a redo is simply the undo of an undo.

Every record has a stamp, which is the revision that gave it its state. An entry keeps the stamps of its records from
before and after it. If a record no longer has the stamp that the entry gave it, a later change builds on the entry.
The entry then cannot be undone alone, and only a rewind, which takes the later changes too, can take it back.
"""

import json
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from django.db.models import F, QuerySet
from pydantic import Field

from core import log
from core.models import Campaign, Entry
from core.seats import Seat
from core.storage import formats, group_sharing, house_rules, records, rewinds, undo_notices, withdrawals
from core.storage.snapshot import Snapshot
from core.storage.writes import HOUSE_RULES, Receipt, Result, Retry, Write, run_write
from rules.characters import Character
from rules.core.base import Frozen
from rules.core.secrets.reveals import Secrets
from rules.errors import ForbiddenError, MissingError, RuleError

Revision = Annotated[int, Field(ge=0, lt=log.HIGHEST_REVISION + 1)]

OWNER_CHANGES = ("handed_over", "released")
"""These are the codes of the events in which a character gets another owner, or none."""


class UndoRequest(Frozen):
    """Says which entry of the log to take back."""

    revision: Revision | None = Field(
        None,
        description=(
            "The entry to undo. By default, it is the latest change to the game's state or rules. "
            "Undoing an undo is a redo. Undoing a roll that changed nothing strikes it out."
        ),
    )
    rewind: bool = Field(
        False, description="The GM can set this to also undo all that has since happened in its fight."
    )
    seen: Revision | None = Field(
        None, description="The rewind is refused if it would take back anything later than this revision."
    )


class RewindLists(NamedTuple):
    """What the GM is shown before confirming a rewind. In both lists, the oldest entry comes first."""

    taken: list[log.EntryView]
    staying: list[log.EntryView]
    """These are the latest of the changes since then that the rewind would leave."""


@dataclass
class EarlierStates:
    """The states that some entries replaced, by their records' keys. None stands for a record that was empty."""

    oldest: dict[str, Frozen | None] = field(default_factory=dict)
    """These are the states from before the first of the entries, which an undo goes back to."""
    every_version: list[tuple[str, Frozen | None]] = field(default_factory=list)
    """These are all the states that the undo passes on its way back, the oldest ones included."""


def undo(seat: Seat, request: UndoRequest, retry: Retry | None = None) -> Receipt:
    """Undoes, redoes or rewinds, as one write. The result lists the actions' revisions under "undone" or "redone"."""
    return run_write(seat, lambda write: _undo(write, request), retry)


def rewind_lists(seat: Seat, revision: int) -> RewindLists:
    """Returns what a rewind to a revision would take and what it would leave. Only the GM may ask."""
    entry = _entry_to_undo(seat.require_gm(), min(revision, log.HIGHEST_REVISION))
    rewind = rewinds.plan(seat, entry)
    taken_entries = [entry, *rewind.taken]
    latest_staying = rewind.staying[-log.PAGE :]
    staying_entries = log.listed(seat.campaign, seat.viewer).filter(revision__in=latest_staying).order_by("revision")

    words = seat.campaign.game.words
    return RewindLists(
        taken=[log.entry_view(taken, seat.viewer, words) for taken in taken_entries],
        staying=[log.entry_view(staying, seat.viewer, words) for staying in staying_entries],
    )


def forget_earlier_states(campaign: Campaign, key: str) -> None:
    """Makes every entry that touched a record impossible to undo or redo. The entries stay in the log as text."""
    close_entries(campaign.entries.filter(stamps__has_key=key))


def close_entries(entries: QuerySet[Entry]) -> None:
    """Makes these entries impossible to undo or redo."""
    # An action without stamps only counts as undone if it is struck.
    entries.filter(in_force=False, kind=Entry.Kind.ACTION).update(struck=True)
    # The dice go too. An entry with dice and no stamps would pass for a roll that can be struck out.
    entries.update(stamps={}, before=b"", dice=[], in_force=False)


def _undo(write: Write, request: UndoRequest) -> Result:
    """Finds the entries to take back, restores what they replaced, marks them in the log, and reports it."""
    seat = write.seat.require_player()
    entry = _entry_to_undo(seat, request.revision)
    entries = [entry]
    if request.rewind and entry.kind == Entry.Kind.ACTION:
        entries += rewinds.plan(seat.require_gm(), entry).taken
        if request.seen is not None and entries[-1].revision > request.seen:
            raise RuleError("rewind_stale")

    if HOUSE_RULES in entry.stamps:
        _restore_house_rules(write, entries)
        secrets = Secrets()
    else:
        secrets = _restore_states(write, entries)

    # The targets are always the original actions, however often they have been undone and redone.
    targets = entry.targets or [action.revision for action in entries]
    is_redo = entry.kind == Entry.Kind.UNDO
    _mark_entries(write, entry, targets, is_redo)

    write.entry.targets = targets
    if is_redo:
        write.entry.kind = Entry.Kind.REDO
        undo_notices.report_redo(write, entry)
        result = {"redone": targets}
    else:
        write.entry.kind = Entry.Kind.UNDO
        undo_notices.report_undo(write, targets, secrets)
        result = {"undone": targets}
    # Reporting has picked a channel already, but the Redo button belongs in the tab where the undone line was.
    write.entry.channel = _channel_of(entries)
    return result


def _entry_to_undo(seat: Seat, revision: int | None) -> Entry:
    """Returns the entry of a revision, or else the latest change. Raises an error unless the seat may undo it."""
    if revision is None:
        entry = _latest_change(seat)
    else:
        entry = _readable_entry(seat, revision)

    # A player may undo only their own entry, and not if it showed them something, such as a roll.
    if not seat.viewer.gm and (entry.author_id != seat.user.id or entry.revealing):
        raise ForbiddenError("undo_not_yours")
    can_be_struck = entry.is_bare_roll and not entry.struck
    if not entry.in_force and not can_be_struck:
        raise RuleError("cannot_undo")
    return entry


def _latest_change(seat: Seat) -> Entry:
    """Returns the latest change to the game's state or rules. For a player, that is the latest of their own."""
    changes = rewinds.actions_in_force(seat)
    if not seat.viewer.gm:
        changes = changes.filter(author=seat.user)
    entry = changes.order_by("-revision").first()
    if entry is None:
        raise RuleError("nothing_to_undo")
    return entry


def _readable_entry(seat: Seat, revision: int) -> Entry:
    entry = log.readable(seat.campaign, seat.viewer).filter(revision=revision).first()
    if entry is None:
        raise MissingError
    return entry


def _blocked_error(entry: Entry) -> RuleError:
    """Returns the error for an entry that a later change builds on."""
    if entry.kind == Entry.Kind.ACTION:
        return RuleError("undo_blocked")
    return RuleError("cannot_redo")


def _restore_house_rules(write: Write, entries: list[Entry]) -> None:
    """Puts back the house rules from before some entries. Raises `RuleError` if they have changed since."""
    first_entry = entries[0]
    last_entry = entries[-1]
    stamp_before, _ = first_entry.stamps[HOUSE_RULES]
    _, stamp_after = last_entry.stamps[HOUSE_RULES]
    if write.seat.campaign.house_stamp != stamp_after:
        raise _blocked_error(last_entry)

    stored = formats.unpack(first_entry.before)[HOUSE_RULES]
    earlier_rules = formats.upgraded("house_rules", json.loads(stored), first_entry.format)
    house_rules.restore(write, earlier_rules, stamp_before)


def _restore_states(write: Write, entries: list[Entry]) -> Secrets:
    """Saves the states and the stamps from before some entries, which are given oldest first.

    Returns the names that the players knew, and that are now secret again.
    """
    snapshot = write.snapshot
    keys: set[str] = set()
    for entry in entries:
        keys.update(entry.stamps)
    present_states = snapshot.load(keys, object)

    stamps = _earlier_stamps(snapshot, entries)
    earlier_states = _earlier_states(snapshot, entries)
    restored_states = earlier_states.oldest
    if not _changes_an_owner(write.seat.campaign, entries):
        restored_states = _with_present_owners(snapshot, restored_states)
    write.save(restored_states, stamps)

    # The GM may have hidden or renamed something before rewinding, so every state on the way back counts.
    secrets = Secrets()
    for key, undone_state in [*present_states.items(), *earlier_states.every_version]:
        if key in restored_states and undone_state is not restored_states[key]:
            secrets.add_lost(undone_state, restored_states[key])
    return secrets


def _earlier_stamps(snapshot: Snapshot, entries: list[Entry]) -> dict[str, int]:
    """Returns the records' stamps from before the entries. Raises `RuleError` if another change builds on an entry."""
    stamps: dict[str, int] = {}
    for entry in reversed(entries):
        for key, (stamp_before, stamp_after) in entry.stamps.items():
            stamp_so_far = stamps.get(key, snapshot.records[key].stamp)
            if stamp_so_far != stamp_after:
                raise _blocked_error(entry)
            stamps[key] = stamp_before
    return stamps


def _earlier_states(snapshot: Snapshot, entries: list[Entry]) -> EarlierStates:
    """Unpacks the states that the entries replaced, going from the newest entry back to the oldest."""
    earlier_states = EarlierStates()
    for entry in reversed(entries):
        for key, stored in formats.unpack(entry.before).items():
            state = records.decode(snapshot.game, snapshot.records[key].kind, stored, entry.format)
            earlier_states.oldest[key] = state
            earlier_states.every_version.append((key, state))
    return earlier_states


def _changes_an_owner(campaign: Campaign, entries: list[Entry]) -> bool:
    """Returns whether one of the actions that are being undone or redone changed a character's owner."""
    actions = entries
    if entries[0].targets:
        # This is an undo or a redo, whose own events only quote the actions.
        actions = list(campaign.entries.filter(revision__in=entries[0].targets))
    for action in actions:
        for event in log.events_of(action):
            if event.code in OWNER_CHANGES:
                return True
    return False


def _with_present_owners(snapshot: Snapshot, states: dict[str, Frozen | None]) -> dict[str, Frozen | None]:
    """Returns the states with each character's owner as it is now.

    An owner also changes outside undo, when a member leaves or is matched after an import. An undo must keep that.
    """
    updated_states = dict(states)
    for key, present_character in snapshot.load(states, Character).items():
        state = states[key]
        if isinstance(state, Character):
            updated_states[key] = state.but(owner=present_character.owner, reserved=present_character.reserved)
    return updated_states


def _mark_entries(write: Write, entry: Entry, targets: list[int], is_redo: bool) -> None:
    """Marks an entry as taken back, and the actions with the target revisions as undone or as standing again."""
    campaign = write.seat.campaign
    campaign.entries.filter(revision=entry.revision).update(in_force=False)

    # A new edition makes open pages draw these lines again.
    actions = campaign.entries.filter(revision__in=targets)
    if entry.stamps:
        actions.update(in_force=is_redo, edition=F("edition") + 1)
        withdrawals.follow_undo(campaign, targets, is_redo)
        group_sharing.follow_undo(campaign, targets, is_redo)
    else:
        # A roll that changed nothing is only struck out. The undo saved no state, but must be in force to be redone.
        actions.update(struck=not is_redo, edition=F("edition") + 1)
        write.entry.in_force = not is_redo


def _channel_of(entries: list[Entry]) -> str:
    """Returns the channel of the first entry that everyone can read or, if there is none, of the first entry."""
    for entry in entries:
        if entry.readers == Entry.EVERYONE:
            return entry.channel
    return entries[0].channel
