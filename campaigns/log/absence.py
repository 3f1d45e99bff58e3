"""Tells a player what happened to their characters since they last looked at the talk."""

from collections.abc import Iterator
from itertools import islice

from django.db.models import Q, Subquery, TextField
from django.db.models.functions import Cast
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from pydantic import Field

from campaigns import queries
from campaigns.log import read_marks
from core import log
from core.models import Entry
from core.seats import Seat
from rules.core.base import View

MOST_TOLD = 8


class Happening(View):
    """This is one thing that befell a character, with the revision of its entry in the log."""

    revision: int
    event: log.EventView


class Account(View):
    """This is the latest of what befell the caller's characters after their mark in the `game` channel."""

    happened: tuple[Happening, ...] = Field(description="The oldest comes first.")
    more: bool = Field(description="More happened before these, which the log has.")


def _befalls(event: log.EventView, character_ids: set[str]) -> bool:
    character = event.values.get("character")
    return isinstance(character, dict) and character.get("id") in character_ids


def _happenings(seat: Seat, character_ids: set[str]) -> Iterator[Happening]:
    """Yields what other people's actions have done to these characters after the mark, newest first."""
    names_a_character = Q()
    for character_id in character_ids:
        names_a_character |= Q(text__contains=character_id)
    mark = read_marks.stored_mark(seat, "game").values("revision")
    entries = log.listed(seat.campaign, seat.viewer).filter(revision__gt=Subquery(mark), kind=Entry.Kind.ACTION)
    entries = entries.exclude(author=seat.user).alias(text=Cast("events", TextField())).filter(names_a_character)

    game = seat.campaign.game
    for entry in entries.order_by("-revision").iterator(chunk_size=log.PAGE):
        if entry.undone:
            continue
        for event in reversed(log.entry_view(entry, seat.viewer, game.words).events):
            if event.code in game.log.personal and _befalls(event, character_ids):
                yield Happening(revision=entry.revision, event=event)


def account_for(seat: Seat) -> Account:
    """Returns the account for a member. It is empty for someone who has no character."""
    character_ids = {character.id for character in queries.own_characters(seat.snapshot, seat.viewer)}
    if not character_ids:
        return Account(happened=(), more=False)
    newest = list(islice(_happenings(seat, character_ids), MOST_TOLD + 1))
    return Account(happened=tuple(reversed(newest[:MOST_TOLD])), more=len(newest) > MOST_TOLD)


def account_html(seat: Seat) -> SafeString:
    context = {"account": account_for(seat), "system": seat.campaign.system}
    return render_to_string("campaigns/catching_up.html", context)
