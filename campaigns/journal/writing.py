"""Changing the journal. It goes through the write path, so that open pages follow, but stays outside undo."""

import re
from collections.abc import Callable
from typing import IO, Annotated, Any, Literal

from django.utils import timezone
from pydantic import BeforeValidator, Field

from campaigns import images
from campaigns.journal import passages, reading
from campaigns.models import Campaign, Image, Page, PageVersion
from campaigns.seats import Seat
from campaigns.writes import Retry, Write, write
from rules.base import Frozen, Key, Label, Prose
from rules.errors import ForbiddenError, MissingError, RuleError
from rules.events import Event
from rules.text import say

IMAGE_SIDE = 2000

Kind = Literal["note", "person", "place", "quest", "night", "handout"]
Visibility = Literal["gm", "table"]


def _typed_tags(value: object) -> object:
    return re.findall(r"[^\s,，、#][^,，、#]*", value) if isinstance(value, str) else value


Tags = Annotated[tuple[Label, ...], Field(max_length=30), BeforeValidator(_typed_tags)]


class PageEdit(Frozen):
    title: Label | None = None
    body: Prose | None = Field(None, description="Markdown, with `[[links]]`, and `:::gm` … `:::` round a secret.")
    kind: Kind | None = None
    tags: Tags | None = None
    visibility: Visibility | None = Field(None, description="Only the GM makes a page `gm`.")
    archived: bool | None = None
    version: str | None = Field(None, description="The version that was edited; a stale one gives 409.")


class NewPage(PageEdit):
    title: Label


class Showing(Frozen):
    page: Key | None = Field(None, description="Null puts it away.")


def _seen_by_table(page: Page) -> tuple[str, str] | None:
    return (page.title, page.public_body) if page.visibility == "table" and not page.archived else None


def store(seat: Seat, page: Page, wanted: PageEdit) -> Page:
    viewer, text_before, public_before = seat.viewer, (page.title, page.body), _seen_by_table(page)
    if not reading.may_edit(page, viewer):
        raise ForbiddenError("not_your_page")
    if wanted.version not in (None, reading.version_for(page, viewer)):
        raise RuleError("stale_text", field="body")
    changes = wanted.model_dump(exclude={"version"}, exclude_none=True)
    if wanted.visibility == "gm":
        seat.as_gm()
    if wanted.body is not None and not viewer.gm:
        if any(passages.find(wanted.body)):
            raise ForbiddenError("gm_passage", field="body")
        changes["body"] = passages.with_secrets_of(page.body, wanted.body)
    for name, value in changes.items():
        setattr(page, name, "\n".join(dict.fromkeys(value)) if name == "tags" else value)
    page.public_body, page.changed = passages.public(page.body), timezone.now()
    public = _seen_by_table(page) not in (None, public_before)
    if public:
        page.public_changed = page.changed
    page.save()
    if public or (page.title, page.body) != text_before:
        PageVersion.objects.create(
            page=page, title=page.title, body=page.body, author_name=seat.user.name, public=public
        )
    return page


def _write(seat: Seat, change: Callable[[Write], Page], retry: Retry | None = None) -> Page:
    key = write(seat.as_player(), lambda current: {"page": change(current).id}, retry).result["page"]
    return Page.objects.get(id=key)


def _found(current: Write, page_id: str) -> Page:
    return reading.find(current.seat.campaign, page_id, current.seat.viewer)


def blank(seat: Seat) -> Page:
    """A GM's page is secret until they say otherwise."""
    return Page(campaign=seat.campaign, author=seat.user, visibility="gm" if seat.viewer.gm else "table")


def create(seat: Seat, wanted: NewPage, retry: Retry | None = None) -> Page:
    return _write(seat, lambda current: store(current.seat, blank(current.seat), wanted), retry)


def edit(seat: Seat, page_id: str, wanted: PageEdit, retry: Retry | None = None) -> Page:
    return _write(seat, lambda current: store(current.seat, _found(current, page_id), wanted), retry)


def restore(seat: Seat, page_id: str, version_id: str) -> Page:
    """The old text becomes the newest version, so restoring loses nothing."""
    for each in reading.history(reading.find(seat.campaign, page_id, seat.viewer), seat.viewer):
        if each.id == version_id:
            return edit(seat, page_id, PageEdit.model_construct(title=each.title, body=each.body))
    raise MissingError


def show(seat: Seat, page_id: str | None) -> None:
    """Puts a page on every screen, and opens it to the table if it was not. With none, puts the last one away."""

    def work(current: Write) -> None:
        campaign = current.seat.as_gm().campaign
        if page_id:
            page = store(current.seat, _found(current, page_id), PageEdit(visibility="table", archived=False))
            current.report([Event(code="handout_shown", values={"title": page.title, "page": page.id})])
        Campaign.objects.filter(id=campaign.id).update(handout=page_id or "", handout_at=campaign.revision)

    write(seat, work)


def add_image(seat: Seat, upload: IO[bytes]) -> Image:
    return Image.objects.create(campaign=seat.as_player().campaign, webp=images.shrunk(upload, IMAGE_SIDE))


def add_demo_pages(seat: Seat, pages: list[dict[str, Any]]) -> None:
    for page in pages:
        texts = {name: say(page[name], seat.viewer.language) for name in ("title", "body")}
        store(seat, blank(seat), NewPage.model_validate(page | texts))
