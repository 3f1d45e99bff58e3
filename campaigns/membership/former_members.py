"""Matches the members of an imported campaign with the people who have joined its new copy.

An import gives each former member a stand-in id, `old_id`, which takes their place in every line, state and page.
When the GM says who is who, the real member's id replaces it, and what was the former member's becomes theirs.
"""

import json
import re
from collections.abc import Iterable

from django.db import transaction
from django.db.models import F, TextField, Value
from django.db.models.functions import Cast, Replace
from pydantic import Field

from campaigns.membership import signals
from campaigns.models import FormerMember
from core.models import Campaign, Entry
from core.seats import Seat
from core.storage import records, undo, write_priority
from core.storage.snapshot import Snapshot
from core.storage.writes import Write, run_write
from rules.characters import Character
from rules.core.base import Frozen, Key, View
from rules.core.events import Event
from rules.errors import InvalidError, MissingError

ENTRIES_PER_BATCH = 20
NUMBERED_NAME = re.compile(r"(.*) \(\d+\)")
"""When two members have the same name, a campaign calls the second "Name (2)"."""


class FormerMemberView(View):
    """Shows a member of an imported campaign who has not been matched yet."""

    id: str
    name: str
    characters: tuple[str, ...] = Field(description="These are the names of their characters.")
    likely: str | None = Field(
        description="This is the id of the member who has the same account, or the same name if nobody else shares it."
    )


class Match(Frozen):
    """Says which member a former member is."""

    user: Key


def has_namesake(name: str, names_at_the_table: Iterable[str]) -> bool:
    """Says whether two members share this name, which shows in the number that one of them was given."""
    if NUMBERED_NAME.fullmatch(name):
        return True
    for other_name in names_at_the_table:
        numbered = NUMBERED_NAME.fullmatch(other_name)
        # Only the start is compared, because a long name is shortened to make room for its number.
        if numbered and name.startswith(numbered[1]):
            return True
    return False


def _likely_user_id(former: FormerMember, snapshot: Snapshot) -> str | None:
    """Returns the id of the member who is probably this former member, or None if there is no safe guess."""
    if former.account in snapshot.players:
        return former.account
    if former.has_namesake or has_namesake(former.name, snapshot.names.values()):
        return None
    for user_id, name in snapshot.players.items():
        if name == former.name:
            return user_id
    return None


def waiting(snapshot: Snapshot) -> list[FormerMemberView]:
    """Returns the former members who are waiting to be matched."""
    views = []
    for former in snapshot.campaign.former_members.all():
        characters = snapshot.load(former.characters, Character).values()
        names = tuple(character.name for character in characters if not character.binned)
        likely_id = _likely_user_id(former, snapshot)
        views.append(FormerMemberView(id=former.id, name=former.name, characters=names, likely=likely_id))
    return views


def _find_former_member(seat: Seat, former_id: str) -> FormerMember:
    """Raises ForbiddenError unless the seat is a GM's, and MissingError if there is no such former member."""
    former = seat.require_gm().campaign.former_members.filter(id=former_id).first()
    if former is None:
        raise MissingError
    return former


def _replace_id_in_entry(entry: Entry, old_id: str, new_id: str) -> None:
    events_json = json.dumps(entry.events)
    entry.events = json.loads(events_json.replace(old_id, new_id))
    entry.readers = entry.readers.replace(old_id, new_id)
    entry.edition = F("edition") + 1
    entry.save(update_fields=["events", "readers", "edition"])


def _hand_over_log(former: FormerMember, user_id: str) -> None:
    """Puts the user in the former member's place in the log, as an author, a reader and a subject.

    A log may hold years of play, so this runs outside the campaign's lock. Running it twice does no harm.
    """
    entries = Entry.objects.filter(campaign=former.campaign_id)
    entries.filter(former_author=former.old_id).update(author=user_id, former_author="", edition=F("edition") + 1)

    mentions = entries.alias(text=Cast("events", TextField())).filter(text__contains=former.old_id)
    entry_ids = list(mentions.values_list("id", flat=True))
    for start in range(0, len(entry_ids), ENTRIES_PER_BATCH):
        batch_ids = entry_ids[start : start + ENTRIES_PER_BATCH]
        write_priority.give_way()
        with transaction.atomic():
            for entry in entries.filter(id__in=batch_ids).defer("before"):
                _replace_id_in_entry(entry, former.old_id, user_id)


def _hand_over_characters(change: Write, former: FormerMember, user_id: str) -> None:
    characters = {}
    for character in change.snapshot.load(former.characters, Character).values():
        # A character that is no longer reserved has been given to someone since the import.
        if character.reserved:
            characters[character.id] = character.but(owner=user_id, reserved=False)
    change.save_outside_undo(characters)


def _hand_over_other_states(change: Write, former: FormerMember, user_id: str) -> None:
    """Puts the user in the former member's place in every other state that names them, such as a proposal."""
    snapshot = change.snapshot
    states: dict[str, Frozen] = {}
    # An id is long and random, so wherever its letters stand in a state, they mean this person.
    mentions = snapshot.campaign.records.filter(state__contains=former.old_id).exclude(key__in=former.characters)
    for record in list(mentions):
        snapshot.records.setdefault(record.key, record)
        state_json = record.state.replace(former.old_id, user_id)
        states[record.key] = records.decode(snapshot.game, record.kind, state_json, record.format)
        # The record's earlier states name the stand-in, so no undo may bring one back.
        undo.forget_earlier_states(snapshot.campaign, record.key)
    # The stamps are new, because the catalogue reads an entry again only when its stamp has changed.
    stamps = dict.fromkeys(states, change.entry.revision)
    change.save(states, stamps)
    change.close_to_undo()


def _hand_over_pages(campaign: Campaign, former: FormerMember, user_id: str) -> None:
    """Gives the user the journal pages that the former member wrote, and lets them read those shared with them."""
    campaign.pages.filter(id__in=former.pages).update(author=user_id)
    new_readers = Replace("readers", Value(former.old_id), Value(user_id), output_field=TextField())
    campaign.pages.filter(readers__contains=former.old_id).update(readers=new_readers)


def _check_is_player_or_gm(seat: Seat, user_id: str) -> None:
    if user_id not in seat.snapshot.players:
        raise InvalidError("not_a_player", field="user")


def match(seat: Seat, former_id: str, user_id: str) -> None:
    """Gives a member all that was the former member's. Only a GM may do this."""
    former = _find_former_member(seat, former_id)
    _check_is_player_or_gm(seat, user_id)
    _hand_over_log(former, user_id)

    def work(change: Write) -> None:
        # Both people are looked up again under the lock, because either may have gone in the meantime.
        _find_former_member(change.seat, former_id).delete()
        _check_is_player_or_gm(change.seat, user_id)
        _hand_over_characters(change, former, user_id)
        _hand_over_other_states(change, former, user_id)
        signals.member_matched.send(FormerMember, former=former, user_id=user_id)
        _hand_over_pages(seat.campaign, former, user_id)
        values = {"before": former.name, "player": change.snapshot.names[user_id]}
        change.report([Event(code="member_matched", values=values)])

    run_write(seat, work)


def forget(seat: Seat, former_id: str) -> None:
    """Stops waiting for a former member who is not coming back. What was theirs stays with the GM."""

    def work(change: Write) -> None:
        _find_former_member(change.seat, former_id).delete()

    run_write(seat, work)
