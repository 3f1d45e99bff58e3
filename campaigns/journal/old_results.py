"""Withdraws the results of rollable tables that were made secret under an earlier release.

Such a release stored no page with the result of a table that has a name, so the page is found by its text.
"""

from collections.abc import Callable
from copy import copy
from functools import cached_property

from django.db.models import QuerySet

from campaigns.journal import log_mentions, table_results
from campaigns.journal.table_results import PageTables
from campaigns.models import Page
from core import log
from core.models import Entry
from rules.core.events import GM_ONLY, Event, widest

LAST_FORMAT_WITH_LOOSE_RESULTS = 2


class _History:
    """These are the tables that a page has now, and those that its stored versions had."""

    def __init__(self, page: Page) -> None:
        self.now = PageTables(page)

    @cached_property
    def _earlier(self) -> list[PageTables]:
        earlier = []
        versions = self.now.page.versions.filter(body__contains="|")
        for title, body in set(versions.values_list("title", "body")):
            page = copy(self.now.page)
            page.title = title
            page.body = body
            earlier.append(PageTables(page))
        return earlier

    def ever(self, matches: Callable[[PageTables, Event], bool], result: Event) -> bool:
        """Returns whether the page's tables match a result, or once did."""
        return matches(self.now, result) or any(matches(tables, result) for tables in self._earlier)


def _possible_sources(result: Event, histories: list[_History]) -> list[PageTables]:
    """Returns the pages on which a result may have been rolled, as they are now."""
    if result.values.get("page"):
        return [history.now for history in histories if history.now.page.id == result.values["page"]]
    sources = [history.now for history in histories if history.ever(PageTables.give, result)]
    if sources:
        return sources
    # The GM has reworded the row and erased the version that held it.
    return [history.now for history in histories if history.ever(PageTables.have_name_of, result)]


def withdraw(entries: QuerySet[Entry], pages: QuerySet[Page]) -> None:
    """Takes each result in a campaign's log from the players who can no longer read its table."""
    histories = [_History(page) for page in pages]
    for entry in log_mentions.entries_holding(entries, table_results.RESULT):
        result = log.stored_events(entry)[0]
        if result.code != table_results.RESULT or table_results.first_readers_of(result) == GM_ONLY:
            continue
        sources = _possible_sources(result, histories)
        if sources:
            # The GM may keep a secret copy of a public table, which must take nothing away.
            audience = widest(*[tables.audience_of(result) for tables in sources])
            table_results.restrict_result(entries, entry, audience, for_good=False)
