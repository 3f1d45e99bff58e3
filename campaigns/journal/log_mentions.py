"""Keeps the lines of the log that name a page from those who can no longer read it.

An event's readers are fixed when it happens. These events are the exception: their readers shrink with the page's.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from campaigns.models import Page
from core.models import Campaign, Entry
from rules.core.events import GM_ONLY, Event, Readers, narrowest, widest

NAMING_A_PAGE = ("handout_shown", "page_opened", "table_rolled")
PUT_AWAY = {"put_away": True}
"""The details of an event whose page is archived. Its `detail_readers` are those who get it back with the page."""


class Access(NamedTuple):
    readers: Readers
    archived: bool


GONE = Access(GM_ONLY, archived=False)


def access_to(page: Page) -> Access:
    readers = None if page.visibility == "table" else tuple(sorted(page.readers.split()))
    return Access(readers, page.archived)


def _access_by_id(pages: QuerySet[Any]) -> dict[str, Access]:
    return {page.id: access_to(page) for page in pages.only("campaign", "visibility", "readers", "archived")}


def _rightful_readers(event: Event) -> Readers:
    return event.detail_readers if event.details == PUT_AWAY else event.readers


def _within(event: Event, access: Access) -> Event:
    """Whoever loses a line by a secret loses it for good: it may hold a text that was shown by mistake."""
    readers = narrowest(_rightful_readers(event), access.readers)
    if access.archived and readers != GM_ONLY:
        return event.but(readers=GM_ONLY, details=PUT_AWAY, detail_readers=readers)
    if event.details == PUT_AWAY:
        return event.but(readers=readers, details={}, detail_readers=None)
    return event.but(readers=readers)


def _page_named(event: Event) -> str | None:
    return event.values.get("page") if event.code in NAMING_A_PAGE else None


def _holding(entries: QuerySet[Any], *texts: str) -> Iterator[Any]:
    any_text = Q()
    for text in texts:
        any_text |= Q(text__contains=f'"{text}"')
    story = entries.filter(channel__in=("main", "whisper")).alias(text=Cast("events", TextField()))
    # The ids are read first, since SQLite does not keep a running query apart from the updates that follow.
    for key in list(story.filter(any_text).order_by("revision").values_list("id", flat=True)):
        yield entries.only("events", "readers", "edition").get(id=key)


def _narrow(entry: Any, pages: Mapping[str, Access]) -> None:
    """Works on the stored events without upgrading them, and so on a migration's model of an entry too."""
    before = [Event.model_validate(stored) for stored in entry.events]
    after = []
    for event in before:
        page_id = _page_named(event)
        after.append(_within(event, pages.get(page_id, GONE)) if page_id else event)
    if after == before:
        return
    readers = widest(*(event.readers for event in after))
    entry.events = [event.model_dump(mode="json", exclude_defaults=True) for event in after]
    entry.readers = Entry.EVERYONE if readers is None else " ".join(readers)
    entry.edition += 1
    entry.save(update_fields=["events", "readers", "edition"])


def follow(campaign: Campaign, page: Page) -> None:
    """Brings the log into line with a page whose readers have changed."""
    access = _access_by_id(campaign.pages.all())
    for entry in _holding(Entry.objects.filter(campaign=campaign), page.id):
        _narrow(entry, access)


def follow_all(entries: QuerySet[Any], pages: QuerySet[Any]) -> None:
    """Brings a log that an earlier version wrote into line with all of its pages."""
    access = _access_by_id(pages)
    for entry in _holding(entries, "handout_shown", "page_opened"):
        _narrow(entry, access)


def handed_to(campaign: Campaign, page: Page) -> list[str]:
    """Returns the players who were handed a page, and from whom it has not been taken since."""
    readers: list[str] = []
    for entry in _holding(Entry.objects.filter(campaign=campaign), page.id):
        for event in map(Event.model_validate, entry.events):
            if event.code == "page_opened" and _page_named(event) == page.id:
                readers += _rightful_readers(event) or ()
    return list(dict.fromkeys(readers))
