"""Hides the lines of the log that name a page from those who can no longer read the page.

An event's readers are usually fixed when it happens. These events are the exception: their readers shrink with the
page's. Readers are given as a tuple of the players who may read besides the GM, or as None for everyone.

A migration calls this module too, with its own models of an entry and a page. So only the fields of those are used
here, and stored events are not upgraded.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from campaigns.models import Page
from core.models import Campaign, Entry
from rules.core.events import GM_ONLY, Event, Readers, narrowest, widest

EVENTS_NAMING_A_PAGE = ("handout_shown", "page_opened")
ARCHIVED_MARK = {"put_away": True}
"""An event has these details while its page is archived. Its `detail_readers` get it back with the page."""


class Access(NamedTuple):
    """This says who may read a page, and whether it is archived."""

    readers: Readers
    archived: bool


DELETED_PAGE = Access(GM_ONLY, archived=False)


def access_to(page: Page) -> Access:
    if page.visibility == "table":
        return Access(readers=None, archived=page.archived)
    chosen_players = tuple(sorted(page.readers.split()))
    return Access(readers=chosen_players, archived=page.archived)


def _access_by_page_id(pages: QuerySet[Page]) -> dict[str, Access]:
    pages = pages.only("campaign", "visibility", "readers", "archived")
    return {page.id: access_to(page) for page in pages}


def _readers_unless_archived(event: Event) -> Readers:
    """Returns who may read an event whenever its page is not archived."""
    if event.details == ARCHIVED_MARK:
        return event.detail_readers
    return event.readers


def _restrict_event(event: Event, access: Access) -> Event:
    """Returns an event without the readers who cannot read its page.

    Archiving a page hides the event only until the page comes back. Making the page secret hides the event for good,
    since it may hold a text that was shown by mistake.
    """
    readers = narrowest(_readers_unless_archived(event), access.readers)
    if access.archived and readers != GM_ONLY:
        return event.but(readers=GM_ONLY, details=ARCHIVED_MARK, detail_readers=readers)
    if event.details == ARCHIVED_MARK:
        return event.but(readers=readers, details={}, detail_readers=None)
    return event.but(readers=readers)


def _page_id_in(event: Event) -> str | None:
    if event.code not in EVENTS_NAMING_A_PAGE:
        return None
    return event.values.get("page")


def entries_holding(entries: QuerySet[Entry], *strings: str) -> Iterator[Entry]:
    """Yields the entries of the main and whisper channels whose events hold any of these JSON strings, oldest first."""
    holds_any = Q()
    for string in strings:
        holds_any |= Q(text__contains=f'"{string}"')
    story = entries.filter(channel__in=("main", "whisper"))
    matching = story.alias(text=Cast("events", TextField())).filter(holds_any)

    # The ids are read first, since SQLite does not keep a running query apart from the updates that follow.
    entry_ids = list(matching.order_by("revision").values_list("id", flat=True))
    for entry_id in entry_ids:
        yield entries.only("revision", "events", "readers", "edition").get(id=entry_id)


def _restrict_entry(entry: Entry, access_by_page_id: Mapping[str, Access]) -> None:
    """Restricts each event of an entry to the readers of the page that it names, and saves the entry if it changed."""
    old_events = [Event.model_validate(stored) for stored in entry.events]
    new_events = []
    for event in old_events:
        page_id = _page_id_in(event)
        if page_id:
            access = access_by_page_id.get(page_id, DELETED_PAGE)
            new_events.append(_restrict_event(event, access))
        else:
            new_events.append(event)
    if new_events != old_events:
        save_events(entry, new_events)


def save_events(entry: Entry, new_events: list[Event]) -> None:
    """Saves an entry with events whose readers have changed."""
    entry.events = [event.model_dump(mode="json", exclude_defaults=True) for event in new_events]
    readers = widest(*[event.readers for event in new_events])
    if readers is None:
        entry.readers = Entry.EVERYONE
    else:
        entry.readers = " ".join(readers)
    entry.edition += 1
    entry.save(update_fields=["events", "readers", "edition"])


def update_for_page(campaign: Campaign, page: Page) -> None:
    """Updates the entries that name a page, after its readers have changed or it was archived or brought back."""
    for entry in entries_holding(Entry.objects.filter(campaign=campaign), page.id):
        page_ids = [_page_id_in(Event.model_validate(stored)) for stored in entry.events]
        _restrict_entry(entry, _access_by_page_id(campaign.pages.filter(id__in=page_ids)))


def update_for_all_pages(entries: QuerySet[Entry], pages: QuerySet[Page]) -> None:
    """Updates a log that an earlier version wrote, so that it agrees with who may read each page now."""
    access_by_page_id = _access_by_page_id(pages)
    for entry in entries_holding(entries, "handout_shown", "page_opened"):
        _restrict_entry(entry, access_by_page_id)


def handed_to(campaign: Campaign, page: Page) -> list[str]:
    """Returns the ids of the players who were handed a page, and from whom it has not been taken since."""
    player_ids: list[str] = []
    for entry in entries_holding(Entry.objects.filter(campaign=campaign), page.id):
        for stored in entry.events:
            event = Event.model_validate(stored)
            if event.code == "page_opened" and _page_id_in(event) == page.id:
                player_ids.extend(_readers_unless_archived(event) or ())
    return list(dict.fromkeys(player_ids))
