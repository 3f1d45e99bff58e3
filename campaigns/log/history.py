"""Finds entries in the log by game night, by kind and by text.

A search has two steps. `candidate_entries` lets the database narrow the log by all that an entry holds, secrets too.
`matching_entries` then judges each candidate by what the viewer can read, so that no secret decides a result.
"""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast
from pydantic import Field

from campaigns.log import emphasis
from campaigns.log.word_match import might_hold, searchable_words
from core import log
from core.models import Campaign, Entry
from core.storage.undo import Revision
from rules.characters import Viewer
from rules.core.base import Lenient, Line, View
from rules.core.events import NIGHT_BEGAN
from rules.core.scripts import folded
from rules.core.text import say

TALK_EVENTS = {"said", "whispered", "handout_shown", "scene_shown", NIGHT_BEGAN}


class Night(View):
    """A game night lasts from the log entry that begins it until the next night begins."""

    id: int = Field(description="This is the revision at which the night begins.")
    name: str
    at: datetime


class Filter(Lenient):
    """A filter picks entries of the log by their game night, by their kind, and by the words in `q`."""

    night: Revision | None = None
    show: Literal["all", "story", "talk", "rolls"] = Field("all", description="`story` means both talk and rolls.")
    q: Line = ""

    @property
    def narrows(self) -> bool:
        """Returns whether the filter can leave anything out."""
        return self.night is not None or self.show != "all" or bool(self.q)


def nights(campaign: Campaign) -> list[Night]:
    """Returns a campaign's game nights, oldest first."""
    game_nights = []
    for entry in Entry.objects.filter(campaign=campaign, opens_night=True).order_by("revision"):
        opening_event = log.events_of(entry)[0]
        game_nights.append(Night(id=entry.revision, name=opening_event.values["name"], at=entry.at))
    return game_nights


def event_text(entry: log.EntryView, event: log.EventView, viewer: Viewer) -> str:
    """Returns an event in plain words: its speaker if it has one, its sentence, and its comment or scene's text."""
    parts = []
    if "speaker" in event.values and event.manner != "narration":
        speaker = say(event.values["speaker"] or entry.author, viewer.language)
        if event.manner == "emote":
            parts.append(speaker)
        else:
            parts.append(f"{speaker}:")

    if event.picture:
        parts.append(log.PICTURE_SIGN)
    parts.append(event.text)
    if event.code == "scene_shown":
        parts.append(event.values["text"])
    else:
        parts.append(event.comment)
    return " ".join(parts).strip()


def quote_text(quote: log.Quote) -> str:
    """Returns a quote in plain words, on one line."""
    text = emphasis.without_stars(quote.text)
    if quote.speaker:
        return f"↪ {quote.speaker}: {text}"
    return f"↪ {text}"


def _during_night(campaign: Campaign, entries: QuerySet[Entry], first_revision: int) -> QuerySet[Entry]:
    """Returns the entries from the start of a game night up to the start of the next."""
    entries = entries.filter(revision__gte=first_revision)
    for night in nights(campaign):
        if night.id > first_revision:
            return entries.filter(revision__lt=night.id)
    return entries


def _might_show_word(campaign: Campaign, viewer: Viewer, word: str) -> Q:
    """Returns a condition that every entry which shows the word meets. It needs the events aliased as `text`."""
    # The events are stored as JSON, where a quote or a backslash is escaped.
    word_in_json = json.dumps(word, ensure_ascii=False)[1:-1]
    condition = might_hold(word_in_json, "text") | might_hold(word, "author_name")

    # An event's sentence is not stored, so a word of the sentence is found by the event's code.
    for code, sentence in campaign.game.words.events.items():
        if folded(word) in folded(say(sentence, viewer.language)):
            condition |= Q(text__contains=f'"{code}"')
    return condition


def candidate_entries(campaign: Campaign, viewer: Viewer, log_filter: Filter) -> QuerySet[Entry]:
    """Returns the entries that may pass a filter. Pass them through `matching_entries` before showing any."""
    entries = log.listed(campaign, viewer)
    if log_filter.night is not None:
        entries = _during_night(campaign, entries, log_filter.night)
    entries = entries.alias(text=Cast("events", TextField()))
    for word in searchable_words(log_filter.q):
        entries = entries.filter(_might_show_word(campaign, viewer, word))
    return entries


def _is_of_kind(entry: log.EntryView, kind: str) -> bool:
    """Returns whether an entry is of the kind that `Filter.show` names."""
    if kind == "all":
        return True
    has_talk = any(event.code in TALK_EVENTS for event in entry.events)
    has_rolls = any("dice" in event.values or "success" in event.values for event in entry.events)
    if kind == "talk":
        return has_talk
    if kind == "rolls":
        return has_rolls
    return has_talk or has_rolls


def entry_text(entry: log.EntryView, viewer: Viewer) -> str:
    """Returns all the events of an entry in plain words."""
    return " ".join(event_text(entry, event, viewer) for event in entry.events)


def _has_words(entry: log.EntryView, viewer: Viewer, query: str) -> bool:
    """Returns whether the viewer can read every word of the query in an entry."""
    if not query:
        return True
    text = folded(entry_text(entry, viewer))
    return all(word in text for word in folded(query).split())


def matching_entries(
    campaign: Campaign, viewer: Viewer, log_filter: Filter, entries: QuerySet[Entry]
) -> Iterator[log.EntryView]:
    """Yields the viewer's view of each of these entries that passes the filter's kind and words."""
    for entry in entries.iterator(chunk_size=log.PAGE):
        view = log.entry_view(entry, viewer, campaign.game.words)
        if _is_of_kind(view, log_filter.show) and _has_words(view, viewer, log_filter.q):
            yield view
