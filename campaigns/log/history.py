"""Finding things in the log: by game night, by kind and by text."""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast
from pydantic import BaseModel, Field

from campaigns.log.word_match import folded, might_hold
from core import log
from core.models import Campaign, Entry
from core.storage.undo import Revision
from rules.characters import Viewer
from rules.core.base import Line, View
from rules.core.events import NIGHT_BEGAN
from rules.core.text import say

TALK = {"said", "whispered", "handout_shown", "scene_shown", NIGHT_BEGAN}
MOST_WORDS_LOOKED_UP = 10


class Night(View):
    id: int = Field(description="The revision at which it begins.")
    name: str
    at: datetime


class Filter(BaseModel):
    night: Revision | None = None
    show: Literal["all", "story", "talk", "rolls"] = Field("all", description="`story` is talk and rolls.")
    q: Line = ""

    @property
    def narrows(self) -> bool:
        return self.night is not None or self.show != "all" or bool(self.q)


def nights(campaign: Campaign) -> list[Night]:
    marks = Entry.objects.filter(campaign=campaign, opens_night=True).order_by("revision")
    return [Night(id=each.revision, name=log.events_of(each)[0].values["name"], at=each.at) for each in marks]


def spoken(entry: log.EntryView, event: log.EventView, viewer: Viewer) -> str:
    """An event in plain words, with who said it and why."""
    speaker = []
    if "speaker" in event.values and event.manner != "narration":
        speaker = [say(event.values["speaker"] or entry.author, viewer.language) + ":" * (event.manner != "emote")]
    more = event.values["text"] if event.code == "scene_shown" else event.comment
    return " ".join([*speaker, event.text, more]).strip()


def searchable(text: str) -> list[str]:
    """Some words by which a database can narrow a search. The caller still checks every word of the text.

    SQLite ignores case in ASCII alone.
    """
    words = [word for word in text.split() if word.isascii() or word.lower() == word.upper()]
    return words[:MOST_WORDS_LOOKED_UP]


def candidates(campaign: Campaign, viewer: Viewer, wanted: Filter) -> QuerySet[Entry]:
    """The database narrows by all that an entry holds, secrets too; `keeps` then judges by what the viewer can read."""
    entries = log.listed(campaign, viewer).alias(text=Cast("events", TextField()))
    if wanted.night is not None:
        following = [each.id for each in nights(campaign) if each.id > wanted.night]
        entries = entries.filter(revision__gte=wanted.night, **({"revision__lt": following[0]} if following else {}))
    for word in searchable(wanted.q):
        found = might_hold(json.dumps(word, ensure_ascii=False)[1:-1], "text") | might_hold(word, "author_name")
        for code, sentence in campaign.game.words.events.items():
            if folded(word) in folded(say(sentence, viewer.language)):
                found |= Q(text__contains=f'"{code}"')
        entries = entries.filter(found)
    return entries


def keeps(wanted: Filter, entry: log.EntryView, viewer: Viewer) -> bool:
    talk = any(event.code in TALK for event in entry.events)
    rolls = any("dice" in event.values or "success" in event.values for event in entry.events)
    text = folded(" ".join(spoken(entry, event, viewer) for event in entry.events)) if wanted.q else ""
    kind = {"all": True, "story": talk or rolls, "talk": talk, "rolls": rolls}[wanted.show]
    return kind and all(word in text for word in folded(wanted.q).split())


def matching(campaign: Campaign, viewer: Viewer, wanted: Filter, entries: QuerySet[Entry]) -> Iterator[log.EntryView]:
    shown = (log.show(entry, viewer, campaign.game.words) for entry in entries.iterator(chunk_size=log.PAGE))
    return (entry for entry in shown if keeps(wanted, entry, viewer))
