"""Upgrades the pages of earlier versions, which showed players the title of every link.

Today a link that leads nowhere is blanked unless it has a label. A player's own words are no secret, so the upgrade
gives such links their title as a label.

A migration and the import of an old file both call this module, so it must work on a migration's models too.
"""

import json
import re
from collections.abc import Iterable

from campaigns.models import Page
from core.markup import links, passages
from core.models import Campaign

LAST_FORMAT_WITH_OPEN_LINKS = 2
LINKABLE_KINDS = ("character", "scene", "encounter")
ROWS_AT_A_TIME = 20


def _linkable_names(campaign: Campaign) -> set[str]:
    """Returns every folded title and name that a link in the campaign could lead to."""
    names = list(campaign.pages.values_list("title", flat=True))
    former_titles = campaign.pages.exclude(versions=None).values_list("versions__title", flat=True)
    names.extend(former_titles)

    records = campaign.records.filter(kind__in=LINKABLE_KINDS).exclude(state="")
    for stored in records.values_list("state", flat=True).iterator(chunk_size=ROWS_AT_A_TIME):
        state = json.loads(stored)
        names.append(state.get("name") or state.get("title") or "")
    return {links.fold_title(name) for name in names}


def _authors_own_titles(page: Page) -> set[str]:
    """Returns the titles of the links that the page's first writer put in, and not a GM who edited it later."""
    versions = page.versions.order_by("at")
    author = versions.values_list("author_name", flat=True).first()
    first_writer_by_title: dict[str, str] = {}
    for body, writer in versions.values_list("body", "author_name").iterator(chunk_size=ROWS_AT_A_TIME):
        for title in links.linked_titles(body):
            first_writer_by_title.setdefault(title, writer)
    return {title for title, writer in first_writer_by_title.items() if writer == author}


def _label_links(page: Page, titles: set[str]) -> None:
    """Gives each link to one of these titles its title as a label, in the page and in all of its versions."""

    def add_label(link: re.Match[str]) -> str:
        if links.fold_title(link["title"]) in titles:
            return links.with_own_label(link)
        return link[0]

    page.body = links.LINK.sub(add_label, page.body)
    page.public_body = passages.without_secrets(page.body)
    page.save(update_fields=["body", "public_body"])

    # The versions are loaded one at a time, since a page may have many long ones.
    version_ids = list(page.versions.values_list("id", flat=True))
    for version_id in version_ids:
        version = page.versions.get(id=version_id)
        version.body = links.LINK.sub(add_label, version.body)
        version.save(update_fields=["body"])


def keep_words_of_players_links(campaign: Campaign, page_ids: Iterable[str]) -> None:
    """Labels the links that lead nowhere on these pages, which players wrote. They would otherwise be blanked."""
    names = _linkable_names(campaign)
    for page_id in page_ids:
        page = campaign.pages.get(id=page_id)
        leading_nowhere = _authors_own_titles(page) - names
        if leading_nowhere:
            _label_links(page, leading_nowhere)
