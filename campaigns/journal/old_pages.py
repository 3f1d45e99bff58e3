"""Brings the pages of earlier versions, which showed players the title of every link, under today's rules.

The database's upgrade and the import of an old file both use this, so it must work on a migration's models too.
"""

import json
import re
from collections.abc import Iterable
from typing import Any

from core.markup import links, passages

LAST_FORMAT_WITH_OPEN_LINKS = 2
LINKABLE_KINDS = ("character", "scene", "encounter")


def _names_in(campaign: Any) -> set[str]:
    """Returns every folded title and name that a link in the campaign could lead to."""
    names = list(campaign.pages.values_list("title", flat=True))
    names += campaign.pages.exclude(versions=None).values_list("versions__title", flat=True)
    records = campaign.records.filter(kind__in=LINKABLE_KINDS).exclude(state="")
    for stored in records.values_list("state", flat=True).iterator(chunk_size=20):
        state = json.loads(stored)
        names.append(state.get("name") or state.get("title") or "")
    return {links.folded(name) for name in names}


def _authors_own_titles(page: Any) -> set[str]:
    """Returns the titles of the links that the page's first writer put in, and not a GM who edited it later."""
    versions = page.versions.order_by("at")
    author = versions.values_list("author_name", flat=True).first()
    first_writers: dict[str, str] = {}
    for body, writer in versions.values_list("body", "author_name").iterator(chunk_size=20):
        for title in links.linked_titles(body):
            first_writers.setdefault(title, writer)
    return {title for title, writer in first_writers.items() if writer == author}


def _label_links(page: Any, titles: set[str]) -> None:
    def labelled(link: re.Match[str]) -> str:
        if links.folded(link[1]) in titles:
            return links.with_own_label(link)
        return link[0]

    page.body = links.LINK.sub(labelled, page.body)
    page.public_body = passages.public(page.body)
    page.save(update_fields=["body", "public_body"])
    for version_id in list(page.versions.values_list("id", flat=True)):
        version = page.versions.get(id=version_id)
        version.body = links.LINK.sub(labelled, version.body)
        version.save(update_fields=["body"])


def keep_words_of_players_links(campaign: Any, page_ids: Iterable[str]) -> None:
    """Labels the links that lead nowhere on these pages, which players wrote. They would otherwise be blanked."""
    names = _names_in(campaign)
    for page_id in page_ids:
        page = campaign.pages.get(id=page_id)
        leading_nowhere = _authors_own_titles(page) - names
        if leading_nowhere:
            _label_links(page, leading_nowhere)
