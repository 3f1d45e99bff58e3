"""Reads the log for one viewer.

An `Entry` is one write, and holds its events. Each event has readers of its own, so two viewers may be shown different
parts of one entry. A `Line` is an entry in outline, which is enough to tell who reads it and whether it can be undone.
"""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, Literal

from django.db.models import Q, QuerySet
from django.utils.text import Truncator
from pydantic import Field

from core.markup import scene_text
from core.models import Campaign, Entry
from core.storage import formats, log_lines, sql
from core.storage.log_lines import RECENT, Line, Window
from core.storage.snapshot import Snapshot
from rules.characters import Viewer
from rules.core.base import View
from rules.core.channels import SPOKEN, TALK
from rules.core.events import Apart, Event, widest
from rules.core.looks import Look, Voice
from rules.core.text import COMMON_WORDS, Language, Name, Words, fill, say

PAGE = 100
"""This many entries are read at a time."""

HIGHEST_REVISION = 2**31 - 1
"""The column holds no larger number, so a revision from a request is kept within this."""

LONGEST_QUOTE = 120
PICTURE_SIGN = "🖼️"
"""This stands for a line's picture where only text can go."""

REVEALING_VALUES = {"success", "revealing", "cards"}
"""An event with dice or with one of these values has shown its author something, so only the GM may undo it."""

# These are plain strings, since they are compared for each line and an enum's members are slower to look up.
ACTION = Entry.Kind.ACTION.value
UNDO = Entry.Kind.UNDO.value
REDO = Entry.Kind.REDO.value

Offer = Literal["undo", "rewind", "redo"]
"""The button that a page shows beside an entry."""


class EventView(View):
    """One thing that happened, as far as the reader may know it."""

    code: str
    text: str = Field(description="The event as a sentence, in the language of the request.")
    values: dict[str, Any]
    details: dict[str, Any] | None = Field(description="This is null if the reader may not know the numbers.")
    picture: bool = Field(False, description="The line carries a picture, at `campaigns/ID/lines/REVISION/picture/`.")

    # Templates use these properties in place of `values`. Most events lack the keys, and a template is slow to find
    # that a key is missing.
    @property
    def comment(self) -> str:
        return str(self.values.get("comment") or "")

    @property
    def manner(self) -> str:
        return str(self.values.get("manner") or "")

    @property
    def spoken(self) -> bool:
        return self.code in SPOKEN

    @property
    def dice(self) -> list[dict[str, Any]]:
        """The dice that every reader sees, and then those among the details."""
        dice = list(self.values.get("dice") or ())
        if self.details:
            dice += self.details.get("dice") or ()
        return dice

    @property
    def has_working(self) -> bool:
        """Whether there are dice, a verdict or a total to show with the sentence."""
        if self.values.get("dice") or "success" in self.values:
            return True
        return self.details is not None and "total" in self.details

    @property
    def steps(self) -> list[dict[str, Any]]:
        """The steps by which the result was worked out, if the reader may know them."""
        if self.details is None:
            return []
        return self.details.get("steps") or []

    def voice(self, author: str) -> Voice:
        """Returns the name and the look of whoever speaks. An event that names no speaker is spoken by its author."""
        name = say(self.values.get("speaker") or author, "en")
        look = Look.model_validate(self.values.get("look", {}))
        return Voice.of(name, look)


class Quote(View):
    """The beginning of the line that another one answers, as that line is now."""

    revision: int
    channel: str
    speaker: str | None = Field(description="This is null for narration.")
    text: str
    omitted: bool = Field(description="The GM has struck it from the replay.")


class EntryView(View):
    """One entry of the log, with those of its events that the reader may read."""

    revision: int
    at: datetime
    author: str
    kind: str
    undone: bool
    entered: bool = Field(description="Its dice were real ones, whose faces were typed in.")
    private: bool = Field(description="The rest of the table can read none of it.")
    events: tuple[EventView, ...]
    channel: str = Field("game", description="This is `main`, `aside`, `whisper`, or `game` for bookkeeping.")
    omitted: bool = Field(False, description="The GM has struck it from the replay.")
    via: str = Field("", description="This is the name of the bot that acted for its author, if one did.")
    group: Name | None = Field(None, description="It happened in this group alone, while the party was split.")
    in_own_group: bool = Field(False, description="That is the group which the reader is with or looking at now.")
    mine: bool = Field(False, description="The reader wrote it.")
    quote: Quote | None = Field(None, description="It answers this line. It is null unless the reader may read that.")
    offer: Offer | None = Field(None, description="A page shows this button beside it. In the API, it is always null.")

    @property
    def is_talk(self) -> bool:
        return any(event.code in TALK for event in self.events)


class NextUndo(View):
    """The entry that the GM's Undo button would take back, with a sentence that says what it was."""

    revision: int
    what: str


def readable(campaign: Campaign, viewer: Viewer) -> QuerySet[Entry]:
    """Returns the entries of which the viewer may read at least one event. The GM gets every entry."""
    entries = Entry.objects.filter(campaign=campaign)
    if viewer.gm:
        return entries
    may_read = Q(readers=Entry.EVERYONE)
    if viewer.id:
        may_read |= Q(readers__contains=viewer.id)
    return entries.filter(may_read)


def listed(campaign: Campaign, viewer: Viewer) -> QuerySet[Entry]:
    """Returns the entries that the viewer's log shows, without the columns that showing them does not need.

    An entry that is kept only to answer a retry has no events, and is left out.
    """
    return readable(campaign, viewer).exclude(events=[]).defer("before", "dice", "result")


def events_of(entry: Entry) -> list[Event]:
    """Returns all of an entry's events, whoever may read them, upgraded to the current format."""
    return [Event.model_validate(formats.upgraded("event", stored, entry.format)) for stored in entry.events]


def stored_events(entry: Entry) -> list[Event]:
    """Returns the events without upgrading them, for a rewrite that must leave the entry in its own format."""
    return [Event.model_validate(stored) for stored in entry.events]


def stored_form(event: Event) -> dict[str, Any]:
    """Returns an event as the JSON that an entry keeps."""
    return event.model_dump(mode="json", exclude_defaults=True)


def each_to_rewrite(entries: QuerySet[Entry]) -> Iterator[Entry]:
    """Yields some entries, oldest first. The caller may save them as it goes."""
    # The ids are read first, since SQLite does not keep a running query apart from the updates that follow.
    entry_ids = list(entries.order_by("revision").values_list("id", flat=True))
    for start in range(0, len(entry_ids), PAGE):
        yield from entries.filter(id__in=entry_ids[start : start + PAGE]).defer("before").order_by("revision")


def save_events(entry: Entry, events: list[Event]) -> None:
    """Saves events that have changed. The entry keeps its channel, so that the GM finds it where it was."""
    readers = widest(*(event.readers for event in events))
    entry.events = [stored_form(event) for event in events]
    entry.readers = Entry.EVERYONE if readers is None else " ".join(readers)
    entry.edition += 1
    entry.save(update_fields=["events", "readers", "edition"])


def headline(entry: Entry) -> Event | None:
    """Returns the first of an entry's most public events, which the entry is known by. Returns None if it has none."""
    # That the GM went past a limit of the rules says nothing of what was done.
    events = [event for event in events_of(entry) if event.code != "overridden"]
    return min(events, key=_secrecy, default=None)


def _secrecy(event: Event) -> int:
    """Returns 0 if everyone reads an event, 1 if a group does, 2 if some other players do, and 3 for the GM's."""
    if event.readers is None:
        return 0
    if event.apart:
        return 1
    return 2 if event.readers else 3


def entry_view(entry: Entry, viewer: Viewer, words: Words) -> EntryView:
    """Returns an entry as the viewer may read it, in their language. `words` has the game's sentences."""
    events = [event for event in events_of(entry) if viewer.among(event.readers)]
    event_views = [_event_view(event, viewer, words) for event in events]
    apart = _where_it_happened(events)
    return EntryView(
        revision=entry.revision,
        at=entry.at,
        author=entry.author_name,
        kind=entry.kind,
        undone=entry.undone,
        entered=entry.entered,
        channel=entry.channel,
        omitted=entry.omitted,
        via=entry.via,
        group=_group_name(apart) if apart else None,
        in_own_group=apart is not None and viewer.group in apart.groups,
        mine=viewer.id is not None and entry.author_id == viewer.id,
        private=entry.readers != Entry.EVERYONE,
        events=tuple(event_views),
        quote=_quote_in(entry, viewer, words),
    )


def _where_it_happened(events: list[Event]) -> Apart | None:
    """Returns the groups to which some events were open. Returns None if they were public, or are secret."""
    most_public = min(events, key=_secrecy, default=None)
    if most_public is None or most_public.taken_back:
        return None
    return most_public.apart


def _group_name(apart: Apart) -> Name:
    if len(apart.groups) > 1:
        return COMMON_WORDS["some_groups"]
    return apart.name or COMMON_WORDS["the_rest"]


def _quote_in(entry: Entry, viewer: Viewer, words: Words) -> Quote | None:
    """Returns the line that an entry answers, or None if the viewer cannot read it now.

    The words are never copied into the answer, so a quote follows whatever becomes of its original.
    """
    if entry.quotes is None or entry.events[0]["code"] == "retracted":
        return None
    original = sql.entry_at(entry.campaign_id, entry.quotes)
    if original is None or original.undone:
        return None
    for event in events_of(original):
        if event.code not in SPOKEN or not viewer.among(event.readers):
            continue
        view = _event_view(event, viewer, words)
        text = " ".join(view.values["text"].split())
        if view.picture:
            text = f"{PICTURE_SIGN} {text}".strip()
        return Quote(
            revision=original.revision,
            channel=original.channel,
            speaker=None if view.manner == "narration" else view.voice(original.author_name).name,
            text=Truncator(text).chars(LONGEST_QUOTE, truncate="…"),
            omitted=original.omitted,
        )
    return None


def _event_view(event: Event, viewer: Viewer, words: Words) -> EventView:
    event = scene_text.as_read_aloud(event)
    details = None
    if event.details and viewer.among(event.detail_readers):
        details = event.details
    text = fill(words.events[event.code], event.values, viewer.language)
    return EventView(code=event.code, text=text, values=event.values, details=details, picture=event.image is not None)


def describe_roll(event: EventView, viewer: Viewer) -> str:
    """Returns a roll's dice, total and verdict as far as the viewer may know them, such as "[3 5] +2 = 10 Success".

    Returns an empty text if the event is not a roll.
    """
    numbers = event.values | (event.details or {})
    if not numbers.get("dice") and "success" not in numbers:
        return ""

    pieces = []
    if numbers.get("dice"):
        faces = " ".join(str(die["face"]) for die in numbers["dice"])
        pieces.append(f"[{faces}]")
    if "total" in numbers:
        for term in numbers.get("terms", ()):
            pieces.append(f"{term['value']:+d}")
        pieces.append(f"= {numbers['total']}")
    if numbers.get("success") is not None:
        # A game may have a word of its own for the outcome, such as a critical success.
        plain_verdict = COMMON_WORDS["success" if numbers["success"] else "failure"]
        pieces.append(say(numbers.get("verdict") or plain_verdict, viewer.language))
    return " ".join(pieces)


def recent(
    snapshot: Snapshot, viewer: Viewer, before: int | None = None, count: int = RECENT
) -> list[tuple[Line, Offer | None]]:
    """Returns the newest lines that the viewer may read, newest first, each with its button or None.

    With `before`, the lines are the newest ones before that revision.
    """
    lines = _readable_lines(snapshot, viewer, before, count)
    reaches_present = before is None
    if viewer.gm:
        offers = _offers(lines, reaches_present)
    elif viewer.plays:
        offers = _offers_to_player(lines, reaches_present, viewer.id)
    else:
        offers = {}
    return [(line, offers.get(line.revision)) for line in lines]


def _readable_lines(snapshot: Snapshot, viewer: Viewer, before: int | None, count: int) -> list[Line]:
    if before is None and count <= RECENT:
        # The snapshot shares its newest lines among all viewers, so this seldom needs a query.
        return log_lines.readable(snapshot, viewer, count=count)
    entries = listed(snapshot.campaign, viewer)
    if before is not None:
        entries = entries.filter(revision__lt=before)
    return log_lines.newest(entries, count)


def _offers(lines: Iterable[Line], reaches_present: bool) -> dict[int, Offer]:
    """Returns the button for each line that can be taken back, by its revision. The lines are given newest first.

    An action can be undone alone if no later action has touched its records, and otherwise takes a rewind. An undo
    can be redone if no later action or undo has touched its records. Unless the lines reach the present, nothing is
    known of what came later, so only rewinds are offered.

    Only the lines that the viewer can read are taken into account, so that a button never betrays a hidden entry.
    """
    offers: dict[int, Offer] = {}
    keys_of_later_actions: set[str] = set()
    keys_of_later_actions_and_undos: set[str] = set()
    for line in lines:
        if not line.in_force or line.kind == REDO:
            continue
        # A line's stamps are the keys of the records that it touched.
        if line.kind == ACTION:
            if reaches_present and keys_of_later_actions.isdisjoint(line.stamps):
                offers[line.revision] = "undo"
            else:
                offers[line.revision] = "rewind"
            keys_of_later_actions.update(line.stamps)
        elif line.kind == UNDO and reaches_present and keys_of_later_actions_and_undos.isdisjoint(line.stamps):
            offers[line.revision] = "redo"
        keys_of_later_actions_and_undos.update(line.stamps)
    return offers


def _offers_to_player(lines: list[Line], reaches_present: bool, user_id: str | None) -> dict[int, Offer]:
    """Returns a player's buttons, by revision. A player may undo and redo their own entries, and may never rewind."""
    own_revisions = [line.revision for line in lines if line.in_force and line.author_id == user_id]
    if not own_revisions:
        return {}

    all_offers = _offers(lines, reaches_present)
    own_offers: dict[int, Offer] = {}
    for revision in own_revisions:
        offer = all_offers.get(revision)
        if offer is not None and offer != "rewind":
            own_offers[revision] = offer
    return own_offers


def with_offer(view: EntryView, viewer: Viewer, offer: Offer | None) -> EntryView:
    """Returns an entry's view with its button. A player gets none for an entry that showed them something new."""
    if not viewer.gm and any(_is_revealing(event) for event in view.events):
        return view
    return view.model_copy(update={"offer": offer})


def _is_revealing(event: EventView) -> bool:
    return bool(event.dice) or not REVEALING_VALUES.isdisjoint(event.values)


def next_to_undo(snapshot: Snapshot) -> Line | None:
    """Returns what the GM's Undo button would take back, or None if there is nothing.

    That is the latest change, or a roll that came after it and changed nothing.
    """
    newest_lines = log_lines.latest(snapshot)
    for line in newest_lines:
        if line.kind != ACTION:
            continue
        if line.in_force:
            return line
        if line.rolled and not line.stamps and not line.struck:
            return line

    if len(newest_lines) < Window().size:
        # Those lines were the whole log.
        return None
    older_changes = log_lines.through(snapshot, Window(size=1, changes=True))
    return older_changes[0] if older_changes else None


def undo_label(entry: Entry, words: Words, language: Language) -> NextUndo | None:
    """Returns what the GM's Undo button says of an entry, or None if the entry has no event to name it by."""
    event = headline(entry)
    if event is None:
        return None
    sentence = fill(words.events[event.code], event.values, language)
    if "speaker" in event.values:
        speaker = say(event.values["speaker"] or entry.author_name, language)
        sentence = f"{speaker}: {sentence}"
    return NextUndo(revision=entry.revision, what=sentence)
