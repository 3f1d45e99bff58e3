"""Takes the results of a rollable table from the players who can no longer read it, and gives them back with it.

A result never reaches anyone who could not read it at first. Rewording or deleting a row takes no result away, but a
result that is withdrawn at that time stays so, since its row may have been shown by mistake.
"""

import glob
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property

from django.db.models import Q, QuerySet

from campaigns.journal import log_mentions, markup
from campaigns.journal.table_layouts import Rollable, dice_tables
from campaigns.models import Page
from core import log
from core.markup import links, secret_marks
from core.models import Campaign, Entry
from rules.core.events import GM_ONLY, Event, Readers, narrowest
from rules.errors import TooLargeError

RESULT = "table_rolled"
WITHDRAWN_MARK = log_mentions.ARCHIVED_MARK
"""A result has these details while some of its first readers have lost it. Those are kept in its `detail_readers`."""


def _reads_as(written: str, told: str) -> bool:
    """Returns whether the GM's words are those that the players were told, in which a blank stands for any title."""
    pattern = glob.escape(told).replace(links.BLANK, "*")
    return fnmatchcase(written, pattern)


def _without_secret_marks(body: str) -> str:
    """Returns a page's text with each secret passage written out in its place."""
    pieces = []
    position = 0
    for passage in secret_marks.find_passages(body):
        pieces.append(body[position : passage.start])
        pieces.append(passage.text.strip("\n"))
        position = passage.end
    pieces.append(body[position:])
    return "".join(pieces)


def _tables_in(body: str) -> list[Rollable]:
    try:
        return dice_tables(markup.parse(body))
    except TooLargeError:
        # A text that costs too much to render has no table to roll on.
        return []


class PageTables:
    """These are the tables of one version of a page. Parsing is slow, so it waits until a result needs it."""

    def __init__(self, page: Page) -> None:
        self.page = page

    @cached_property
    def _public(self) -> list[Rollable]:
        return _tables_in(self.page.public_body)

    @cached_property
    def _all(self) -> list[Rollable]:
        # A passage may hold a whole table, or only some of its rows or words.
        return _tables_in(self.page.body) + _tables_in(_without_secret_marks(self.page.body))

    def _named_in(self, result: Event, tables: list[Rollable]) -> list[Rollable]:
        return [table for table in tables if _reads_as(table.name or self.page.title, result.values["name"])]

    def _is_given_by(self, result: Event, tables: list[Rollable]) -> bool:
        text = result.values.get("text")
        for table in self._named_in(result, tables):
            # A total that no row holds has no text.
            if text is None or any(_reads_as(row.text, text) for row in table.rows):
                return True
        return False

    def give(self, result: Event) -> bool:
        """Returns whether the page has a result's row, in secret or not."""
        return self._is_given_by(result, self._public) or self._is_given_by(result, self._all)

    def keep_secret(self, result: Event) -> bool:
        """Returns whether a result's row, or its whole table, is now only in a secret passage."""
        if self._is_given_by(result, self._public):
            return False
        if self._is_given_by(result, self._all):
            return True
        return bool(self._named_in(result, self._all)) and not self._named_in(result, self._public)

    def have_name_of(self, result: Event) -> bool:
        """Returns whether the page has a table with the name of a result's, in secret or not."""
        return bool(self._named_in(result, self._public) or self._named_in(result, self._all))

    def audience_of(self, result: Event) -> Readers:
        """Returns who may read a result that was rolled on this page."""
        access = log_mentions.access_to(self.page)
        if access.archived or self.keep_secret(result):
            return GM_ONLY
        return access.readers


def first_readers_of(event: Event) -> Readers:
    if event.details == WITHDRAWN_MARK:
        return event.detail_readers
    if event.taken_back:
        return event.taken_back.readers
    return event.readers


def _restricted(event: Event, audience: Readers, for_good: bool) -> Event:
    """Returns an event for those of its first readers who are in the audience.

    With `for_good`, those who do not read it afterwards will never get it back.
    """
    first_readers = first_readers_of(event)
    if for_good:
        present_readers = event.taken_back.readers if event.taken_back else event.readers
        first_readers = narrowest(present_readers, audience)
    readers = narrowest(first_readers, audience)
    if readers == narrowest(first_readers):
        event = event.but(details={}, detail_readers=None)
    else:
        event = event.but(details=WITHDRAWN_MARK, detail_readers=first_readers)

    if event.taken_back:
        # An undo hides it too. These are the readers who get it with the redo.
        return event.but(taken_back=event.taken_back.but(readers=readers))
    return event.but(readers=readers)


def _restrict_entry(entry: Entry, audience: Readers, for_good: bool) -> None:
    old_events = log.stored_events(entry)
    new_events = [_restricted(event, audience, for_good) for event in old_events]
    if new_events != old_events:
        log_mentions.save_events(entry, new_events)


def _is_rolled_on(result: Event, tables: PageTables) -> bool:
    """Returns whether an event is the result of one of a page's tables, and was told to some player."""
    if result.code != RESULT or first_readers_of(result) == GM_ONLY:
        return False
    if "page" in result.values:
        return bool(result.values["page"] == tables.page.id)
    # Earlier versions stored no page with the result of a table that has a name.
    if result.details == WITHDRAWN_MARK:
        return tables.give(result)
    # The GM may keep a secret copy of a public table, and a change to that copy must take nothing away.
    is_readable = log_mentions.access_to(tables.page).readers != GM_ONLY
    return is_readable and tables.give(result)


def _possible_results(entries: QuerySet[Entry], page: Page) -> Iterator[Entry]:
    """Yields the entries that may hold a result of one of a page's tables. The database rules out most others."""
    may_be_of_page = Q(events__icontains=page.id) | ~Q(events__icontains='"page"')
    was_told = ~Q(readers="") | Q(events__icontains='"put_away"') | Q(events__icontains='"taken_back"')
    return log_mentions.entries_holding(entries.filter(may_be_of_page, was_told), RESULT)


def _quotes(event: Event, result: Event) -> bool:
    """Returns whether an event quotes a sentence that has a result's table, dice and row in it."""
    quoted = event.values.get("what")
    if not isinstance(quoted, dict):
        return False
    parts = [result.values.get(key) or "" for key in ("name", "formula", "text")]
    return all(str(part) in str(quoted.get("en")) for part in parts)


def _quotations(entries: QuerySet[Entry], entry: Entry) -> list[Entry]:
    """Returns the undos and redos that quote a result."""
    later_entries = entries.filter(revision__gt=entry.revision).exclude(kind=Entry.Kind.ACTION).defer("before")
    # A roll changes no state, so an undo or a redo of it has no other target.
    quotations = list(later_entries.filter(targets=[entry.revision]))
    # A campaign's file does not say what each undo was of, so an imported one is known by what it quotes.
    result = log.stored_events(entry)[0]
    for imported in later_entries.filter(targets=[]):
        if any(_quotes(event, result) for event in log.stored_events(imported)):
            quotations.append(imported)
    return quotations


def restrict_result(entries: QuerySet[Entry], entry: Entry, audience: Readers, for_good: bool) -> None:
    """Keeps a result, and the undos and redos among `entries` that quote it, to an audience."""
    _restrict_entry(entry, audience, for_good)
    for quotation in _quotations(entries, entry):
        _restrict_entry(quotation, audience, for_good)


def follow_edit(campaign: Campaign, old: Page, new: Page) -> None:
    """Updates the results of a page's tables, and the undos and redos that quote them, after the page has changed."""
    old_tables = PageTables(old)
    new_tables = PageTables(new)
    entries = Entry.objects.filter(campaign=campaign)

    for entry in _possible_results(entries, new):
        result = log.stored_events(entry)[0]
        if not _is_rolled_on(result, old_tables):
            continue
        loses_its_row = old_tables.give(result) and not new_tables.give(result)
        restrict_result(entries, entry, new_tables.audience_of(result), for_good=loses_its_row)
