"""Upgrades the pages of earlier versions, which showed players the front matter of a note that a GM had pasted.

A migration and the import of an old file both call this module, so it must work on a migration's models too.
"""

from django.db.models import QuerySet

from campaigns.journal import pasting
from campaigns.models import Page
from core.markup import front_matter, passages

LAST_FORMAT_WITH_OPEN_FRONT_MATTER = 2


def _hide_in_page(page: Page) -> None:
    fields, text = front_matter.split(page.body)
    if not fields:
        return
    tags, fields = pasting.take_tags(fields, tuple(page.tags.splitlines()))
    page.tags = "\n".join(tags)
    page.body = front_matter.with_properties(fields, text)
    page.public_body = passages.without_secrets(page.body)
    page.save(update_fields=["tags", "body", "public_body"])


def _hide_in_history(page: Page) -> None:
    version_ids = list(page.versions.filter(body__contains="---").values_list("id", flat=True))
    for version_id in version_ids:
        version = page.versions.get(id=version_id)
        fields, text = front_matter.split(version.body)
        if fields:
            version.body = front_matter.with_properties(fields, text)
            version.save(update_fields=["body"])


def hide(gms_pages: QuerySet[Page]) -> None:
    """Makes a GM's passage of the front matter of these pages and of their versions, as saving them does today."""
    for page_id in list(gms_pages.values_list("id", flat=True)):
        page = gms_pages.get(id=page_id)
        _hide_in_page(page)
        _hide_in_history(page)
