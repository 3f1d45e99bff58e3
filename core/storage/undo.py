"""Undo restores before-images and never replays, so a later fix to the rules cannot rewrite history."""

import json
from typing import Annotated, Any

from django.db.models import F
from pydantic import Field

from core import log
from core.models import Campaign, Entry
from core.seats import Seat
from core.storage import formats, house_rules, records, rewinds, undone_reveals, withdrawals
from core.storage.writes import HOUSE_RULES, Receipt, Retry, Write, write
from rules.characters import Character
from rules.core.base import Frozen
from rules.core.events import GM_ONLY, Event
from rules.core.secrets.reveals import Secrets
from rules.core.text import phrase
from rules.errors import ForbiddenError, MissingError, RuleError

Revision = Annotated[int, Field(ge=0, lt=2**31)]


class UndoRequest(Frozen):
    revision: Revision | None = Field(
        None,
        description="By default, the latest change of game state. An undo's revision redoes; a roll's strikes it out.",
    )
    rewind: bool = Field(False, description="GM only: also undoes all that has since happened in its fight.")
    seen: Revision | None = Field(None, description="Refuses a rewind that would take anything later than this.")


def find(seat: Seat, revision: int | None) -> Entry:
    if revision is None:
        changes = rewinds.actions_in_force(seat).exclude(stamps__has_key=HOUSE_RULES)
        own = changes if seat.viewer.gm else changes.filter(author=seat.user)
        entry = own.order_by("-revision").first()
        if entry is None:
            raise RuleError("nothing_to_undo")
    else:
        entry = log.readable(seat.campaign, seat.viewer).filter(revision=revision).first()
        if entry is None:
            raise MissingError
    if not seat.viewer.gm and (entry.author_id != seat.user.id or entry.revealing):
        raise ForbiddenError("undo_not_yours")
    if not (entry.in_force or (entry.is_bare_roll and not entry.struck)):
        raise RuleError("cannot_undo")
    return entry


def built_on(seat: Seat, entry: Entry) -> list[Entry]:
    """The later changes that must go if this one does, oldest first."""
    return rewinds.plan(seat, entry).taken


def _blocked(entry: Entry) -> RuleError:
    return RuleError("undo_blocked" if entry.kind == Entry.Kind.ACTION else "cannot_redo")


def _restore_house_rules(current: Write, entries: list[Entry]) -> None:
    first, last = entries[0], entries[-1]
    if current.seat.campaign.house_stamp != last.stamps[HOUSE_RULES][1]:
        raise _blocked(last)
    earlier = formats.upgraded("house_rules", json.loads(formats.unpack(first.before)[HOUSE_RULES]), first.format)
    house_rules.restore(current, earlier, first.stamps[HOUSE_RULES][0])


def _changes_hands(current: Write, entries: list[Entry]) -> bool:
    actions = entries
    if entries[0].targets:
        actions = list(current.seat.campaign.entries.filter(revision__in=entries[0].targets))
    return any(event.code in ("handed_over", "released") for entry in actions for event in log.events_of(entry))


def _keep_owners(current: Write, states: dict[str, Frozen | None]) -> None:
    """A member who leaves, or is matched after an import, changes a character's owner outside undo."""
    for key, now in current.snapshot.load(states, Character).items():
        if isinstance(earlier := states[key], Character):
            states[key] = earlier.but(owner=now.owner, reserved=now.reserved)


def _restore(current: Write, entries: list[Entry]) -> Secrets:
    """Saves the states that the entries replaced. Returns what the players knew, and now are not to."""
    snapshot = current.snapshot
    present = snapshot.load({key for entry in entries for key in entry.stamps}, object)
    states: dict[str, Frozen | None] = {}
    passed_through: list[tuple[str, object]] = list(present.items())
    stamps: dict[str, int] = {}
    for entry in reversed(entries):
        for key, (before, after) in entry.stamps.items():
            # A record still bears the stamp that an entry gave it just when nothing has built on that entry.
            if stamps.get(key, snapshot.records[key].stamp) != after:
                raise _blocked(entry)
            stamps[key] = before
        for key, state in formats.unpack(entry.before).items():
            states[key] = records.state_of(snapshot.game, snapshot.records[key].kind, state, entry.format)
            passed_through.append((key, states[key]))
    if not _changes_hands(current, entries):
        _keep_owners(current, states)
    current.save(states, stamps)

    # The GM may have hidden or renamed something before rewinding, so every state on the way counts.
    secrets = Secrets()
    for key, undone_state in passed_through:
        if key in states and undone_state is not states[key]:
            secrets.add_lost(undone_state, states[key])
    return secrets


def _notice(current: Write, action: Entry, code: str) -> Event | None:
    """Returns the line that quotes an undone or redone action, for those who could read the words that it quotes."""
    quoted = log.headline(action)
    if quoted is None:
        return None
    what = phrase(current.snapshot.game.words.events[quoted.code], **quoted.values)
    return Event(code=code, values={"what": what}, readers=quoted.readers)


def _actions(campaign: Campaign, revisions: list[int]) -> list[Entry]:
    return list(campaign.entries.filter(revision__in=revisions).defer("before").order_by("revision"))


def _report_undo(current: Write, targets: list[int], secrets: Secrets) -> None:
    campaign, revision = current.seat.campaign, current.entry.revision
    actions = _actions(campaign, targets)
    taken: set[int] = set()
    if current.seat.viewer.gm:
        secrets.add_ambushers(event for action in actions for event in log.events_of(action))
        taken = undone_reveals.take_back(campaign.entries.all(), revision, targets, secrets)

    events = []
    for action in actions:
        if notice := _notice(current, action, "undone"):
            events.append(notice.but(readers=GM_ONLY) if action.revision in taken else notice)
    if taken:
        events.append(Event(code=undone_reveals.NOTICE, values={"since": min(taken)}))
    current.report(events)


def _report_redo(current: Write, undo: Entry) -> None:
    campaign = current.seat.campaign
    undone_reveals.give_back(campaign, undo)
    notices = [_notice(current, action, "redone") for action in _actions(campaign, undo.targets)]
    current.report(notice for notice in notices if notice)


def _undo(current: Write, request: UndoRequest) -> dict[str, Any]:
    seat = current.seat.as_player()
    entry = find(seat, request.revision)
    entries = [entry]
    if request.rewind and entry.kind == Entry.Kind.ACTION:
        entries += built_on(seat.as_gm(), entry)
        if request.seen is not None and entries[-1].revision > request.seen:
            raise RuleError("rewind_stale")
    if HOUSE_RULES in entry.stamps:
        _restore_house_rules(current, entries)
        secrets = Secrets()
    else:
        secrets = _restore(current, entries)

    redo = entry.kind == Entry.Kind.UNDO
    targets = entry.targets or [each.revision for each in entries]
    everything = Entry.objects.filter(campaign=seat.campaign)
    everything.filter(revision=entry.revision).update(in_force=False)
    if entry.stamps:
        everything.filter(revision__in=targets).update(in_force=redo, edition=F("edition") + 1)
        withdrawals.follow_undo(seat.campaign, targets, redo)
    else:
        everything.filter(revision__in=targets).update(struck=not redo, edition=F("edition") + 1)
        current.entry.in_force = not redo
    current.entry.kind, current.entry.targets = Entry.Kind.REDO if redo else Entry.Kind.UNDO, targets
    if redo:
        _report_redo(current, entry)
    else:
        _report_undo(current, targets, secrets)
    # The way back is offered where the line was.
    current.entry.channel = next((each for each in entries if each.readers == Entry.EVERYONE), entry).channel
    return {"redone" if redo else "undone": targets}


def undo(seat: Seat, request: UndoRequest, retry: Retry | None = None) -> Receipt:
    return write(seat, lambda current: _undo(current, request), retry)


def rewind_lists(seat: Seat, revision: int) -> tuple[list[log.EntryView], list[log.EntryView]]:
    """What a rewind would take, and the latest of the changes since that it would leave. Both are oldest first."""
    entry = find(seat.as_gm(), min(revision, 2**31 - 1))
    rewind, words = rewinds.plan(seat, entry), seat.campaign.game.words
    staying = log.listed(seat.campaign, seat.viewer).filter(revision__in=rewind.staying[-log.PAGE :])
    return (
        [log.show(taken, seat.viewer, words) for taken in (entry, *rewind.taken)],
        [log.show(left, seat.viewer, words) for left in staying.order_by("revision")],
    )


def rewind_list(seat: Seat, revision: int) -> list[log.EntryView]:
    return rewind_lists(seat, revision)[0]


def seal(campaign: Campaign, key: str) -> None:
    """Forgets a record's earlier states. Its entries stay as text, without the dice that would offer to strike them."""
    touching = campaign.entries.filter(stamps__has_key=key)
    touching.filter(in_force=False, kind=Entry.Kind.ACTION).update(struck=True)
    touching.update(stamps={}, before=b"", dice=[], in_force=False)
