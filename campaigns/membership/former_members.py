"""After an import, the GM says who is who, and what was each old member's goes to the new one."""

import json
import re
from collections.abc import Iterable

from django.db import transaction
from django.db.models import F, TextField, Value
from django.db.models.functions import Cast, Replace
from pydantic import Field

from campaigns.membership import signals
from campaigns.models import FormerMember
from core.models import Entry
from core.seats import Seat
from core.storage import records, undo, write_priority
from core.storage.snapshot import Snapshot
from core.storage.writes import Write, write
from rules.characters import Character
from rules.core.base import Frozen, Key, View
from rules.core.events import Event
from rules.errors import InvalidError, MissingError

BATCH = 20
NUMBERED = re.compile(r"(.*) \(\d+\)")
"""A table calls the second of two namesakes "Name (2)"."""


class FormerMemberView(View):
    id: str
    name: str
    characters: tuple[str, ...] = Field(description="The names of their characters.")
    likely: str | None = Field(description="The member who has the same account, or a name that nobody shares.")


class Match(Frozen):
    user: Key


def has_namesake(name: str, names_at_the_table: Iterable[str]) -> bool:
    if NUMBERED.fullmatch(name):
        return True
    for other in names_at_the_table:
        numbered = NUMBERED.fullmatch(other)
        # A long name is shortened to make room for its number.
        if numbered and name.startswith(numbered[1]):
            return True
    return False


def _likely(former: FormerMember, snapshot: Snapshot) -> str | None:
    if former.account in snapshot.players:
        return former.account
    if former.has_namesake or has_namesake(former.name, snapshot.names.values()):
        return None
    for user_id, name in snapshot.players.items():
        if name == former.name:
            return user_id
    return None


def waiting(snapshot: Snapshot) -> list[FormerMemberView]:
    views = []
    for former in snapshot.campaign.former_members.all():
        characters = snapshot.load(former.characters, Character).values()
        names = tuple(character.name for character in characters if not character.binned)
        views.append(
            FormerMemberView(id=former.id, name=former.name, characters=names, likely=_likely(former, snapshot))
        )
    return views


def _find(seat: Seat, former_id: str) -> FormerMember:
    former = seat.as_gm().campaign.former_members.filter(id=former_id).first()
    if former is None:
        raise MissingError
    return former


def _hand_over_lines(former: FormerMember, user_id: str) -> None:
    """There may be years of them, so this is done outside the lock. Done twice, it changes nothing more."""
    entries = Entry.objects.filter(campaign=former.campaign_id)
    entries.filter(former_author=former.old_id).update(author=user_id, former_author="", edition=F("edition") + 1)
    naming = entries.alias(text=Cast("events", TextField())).filter(text__contains=former.old_id)
    ids = list(naming.values_list("id", flat=True))
    for start in range(0, len(ids), BATCH):
        write_priority.give_way()
        with transaction.atomic():
            for entry in entries.filter(id__in=ids[start : start + BATCH]).defer("before"):
                entry.events = json.loads(json.dumps(entry.events).replace(former.old_id, user_id))
                entry.readers = entry.readers.replace(former.old_id, user_id)
                entry.edition = F("edition") + 1
                entry.save(update_fields=["events", "readers", "edition"])


def _hand_over_characters(current: Write, former: FormerMember, user_id: str) -> None:
    characters = {}
    for character in current.snapshot.load(former.characters, Character).values():
        # One that is no longer reserved has been handed to someone in the meantime.
        if character.reserved:
            characters[character.id] = character.but(owner=user_id, reserved=False)
    current.save_for_good(characters)


def _hand_over_other_states(current: Write, former: FormerMember, user_id: str) -> None:
    """Puts the member in the former member's place in every other state that names them, such as a proposal."""
    snapshot = current.snapshot
    states: dict[str, Frozen] = {}
    # An id is long and random, so wherever its letters stand in a state, they mean this person.
    naming = snapshot.campaign.records.filter(state__contains=former.old_id).exclude(kind="character")
    for record in list(naming):
        snapshot.records.setdefault(record.key, record)
        renamed = record.state.replace(former.old_id, user_id)
        states[record.key] = records.decode_once(snapshot.game, record.kind, renamed, record.format)
        # Its earlier states name someone who is no longer waited for, so no undo may bring one back.
        undo.seal(snapshot.campaign, record.key)
    # The stamps are new, because the catalogue reads an entry again only when its stamp has changed.
    current.save(states, dict.fromkeys(states, current.entry.revision))
    current.close_to_undo()


def _check_plays(seat: Seat, user_id: str) -> None:
    if user_id not in seat.snapshot.players:
        raise InvalidError("not_a_player", field="user")


def match(seat: Seat, former_id: str, user_id: str) -> None:
    former = _find(seat, former_id)
    _check_plays(seat, user_id)
    _hand_over_lines(former, user_id)

    def work(current: Write) -> None:
        _find(current.seat, former_id).delete()
        _check_plays(current.seat, user_id)
        _hand_over_characters(current, former, user_id)
        _hand_over_other_states(current, former, user_id)
        signals.member_matched.send(FormerMember, former=former, user_id=user_id)
        seat.campaign.pages.filter(id__in=former.pages).update(author=user_id)
        chosen = seat.campaign.pages.filter(readers__contains=former.old_id)
        chosen.update(readers=Replace("readers", Value(former.old_id), Value(user_id), output_field=TextField()))
        values = {"before": former.name, "player": current.snapshot.names[user_id]}
        current.report([Event(code="member_matched", values=values)])

    write(seat, work)


def forget(seat: Seat, former_id: str) -> None:
    """For someone who is not coming back. What was theirs stays the GM's."""

    def work(current: Write) -> None:
        _find(current.seat, former_id).delete()

    write(seat, work)
