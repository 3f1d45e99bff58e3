"""After an import, the GM says who is who, and what was each old member's goes to the new one."""

from django.db import transaction
from django.db.models import F, TextField, Value
from django.db.models.functions import Cast, Replace
from pydantic import Field

from campaigns.logbook import log
from campaigns.membership.seats import Seat
from campaigns.models import Entry, FormerMember
from campaigns.storage import courtesy, formats
from campaigns.storage.snapshot import Snapshot
from campaigns.storage.writes import Write, write
from rules.base import Frozen, Key, View
from rules.characters import Character
from rules.errors import InvalidError, MissingError
from rules.events import Event, Readers

BATCH = 20


class FormerMemberView(View):
    id: str
    name: str
    likely: str | None = Field(description="The member who has the same account or the same name, if any.")


class Match(Frozen):
    user: Key


def waiting(snapshot: Snapshot) -> list[FormerMemberView]:
    players = snapshot.players
    by_name = {name: user_id for user_id, name in players.items()}
    return [
        FormerMemberView(
            id=former.id,
            name=former.name,
            likely=former.old_id if former.old_id in players else by_name.get(former.name),
        )
        for former in snapshot.campaign.former_members.all()
    ]


def _find(seat: Seat, former_id: str) -> FormerMember:
    former = seat.as_gm().campaign.former_members.filter(id=former_id).first()
    if former is None:
        raise MissingError
    return former


def _hand_over_lines(former: FormerMember, user_id: str) -> None:
    """There may be years of them, so this is done outside the lock. Done twice, it changes nothing more."""

    def renamed(readers: Readers) -> Readers:
        return readers and tuple(user_id if reader == former.old_id else reader for reader in readers)

    entries = Entry.objects.filter(campaign=former.campaign_id)
    entries.filter(author=None, author_name=former.name).update(author=user_id, edition=F("edition") + 1)
    naming = entries.alias(text=Cast("events", TextField())).filter(text__contains=former.old_id)
    ids = list(naming.values_list("id", flat=True))
    for start in range(0, len(ids), BATCH):
        courtesy.give_way()
        with transaction.atomic():
            for entry in entries.filter(id__in=ids[start : start + BATCH]).defer("before"):
                entry.tell(
                    [
                        event.but(readers=renamed(event.readers), detail_readers=renamed(event.detail_readers))
                        for event in log.events_of(entry)
                    ]
                )
                entry.format, entry.edition = formats.current(), F("edition") + 1
                entry.save(update_fields=["events", "readers", "format", "edition"])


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
        characters = current.snapshot.load(former.characters, Character).values()
        # One that is no longer reserved has been handed to someone in the meantime.
        theirs = [character.but(owner=user_id, reserved=False) for character in characters if character.reserved]
        current.save_for_good({character.id: character for character in theirs})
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
