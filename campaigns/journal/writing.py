"""Changing the journal. It goes through the write path, so that open pages follow, but stays outside undo."""

import re
from collections.abc import Callable
from copy import copy
from typing import IO, Annotated, Any, Literal

from django.utils import timezone
from pydantic import BeforeValidator, Field

from campaigns import images
from campaigns.journal import log_mentions, markup, reading
from campaigns.journal.markup import IMAGE
from campaigns.models import Image, Page, PageVersion
from core.markup import links, passages, secret_marks
from core.models import Campaign
from core.seats import Seat
from core.storage import quotas
from core.storage.writes import Retry, Write, write
from rules.characters import Viewer
from rules.core.base import Frozen, Key, Label, Prose
from rules.core.events import Event
from rules.core.text import say
from rules.errors import ForbiddenError, InvalidError, MissingError, RuleError

IMAGE_SIDE = 2000
TICK = re.compile(r"\[[xX]\]")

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
    readers: tuple[Key, ...] | None = Field(None, max_length=50, description="Opens a `gm` page to just these members.")
    archived: bool | None = None
    version: str | None = Field(None, description="The version that was edited; a stale one gives 409.")


class NewPage(PageEdit):
    title: Label


class Showing(Frozen):
    page: Key | None = Field(None, description="Null puts it away.")


class ShowRequest(Showing):
    take_back: bool = Field(
        False,
        description="Makes the page secret again in place of showing it: with no `page`, the one on every screen. "
        "Those to whom it had been handed out keep it.",
    )


class Restoring(Frozen):
    force: bool = Field(False, description="Even though it shows the players text that they cannot read now.")


def _table_text(seat: Seat, page: Page) -> str:
    """Without the secret links' targets, or a change to one would show as an edit."""
    return reading.body_for(page, Viewer(), seat.snapshot)


def _seen_by_table(seat: Seat, page: Page) -> tuple[str, str] | None:
    return (page.title, _table_text(seat, page)) if page.visibility == "table" and not page.archived else None


def _players_edit(seat: Seat, page: Page, edited: str, restored: bool = False) -> str:
    """The page's new text, keeping all that the player could not see of the old."""
    if secret_marks.find(edited):
        raise ForbiddenError("gm_passage", field="body")
    # A restored text is not the player's typing: its links are as they were stored, and may name secrets.
    if "[[" in edited and not restored:
        edited = links.unmasked(edited, page.public_body, reading.titles_for(seat.snapshot, seat.viewer))
    return passages.with_secrets_of(page.body, edited)


def _is_saved_already(seat: Seat, page: Page, wanted: PageEdit) -> bool:
    """An edit whose answer was lost comes again with the version that it replaced. That is no clash."""
    if wanted.body is None or wanted.title not in (None, page.title):
        return False
    if seat.viewer.gm:
        return wanted.body == page.body
    would_read = reading.text_for(seat.snapshot, seat.viewer, _players_edit(seat, page, wanted.body))
    return would_read.split() == reading.body_for(page, seat.viewer, seat.snapshot).split()


def _takes_text_back(seat: Seat, old: Page, new: Page) -> bool:
    """Judged by the public text alone, so that the players' history says nothing of what is in a passage."""
    if old.visibility != "table":
        return False
    lost = passages.lines_lost(*(TICK.sub("[ ]", _table_text(seat, page)) for page in (old, new)))
    return new.visibility != "table" or new.title != old.title or bool(lost)


def _readers(seat: Seat, page: Page, wanted: tuple[str, ...] | None) -> str:
    if wanted is None:
        return page.readers if page.visibility == "gm" else ""
    if not set(wanted) <= {*seat.as_gm().snapshot.players, *page.readers.split()}:
        raise InvalidError("not_a_player", field="readers")
    if wanted and page.visibility != "gm":
        raise RuleError("readers_of_open_page", field="readers")
    return " ".join(dict.fromkeys(wanted))


def store(seat: Seat, page: Page, wanted: PageEdit, restored: bool = False) -> Page:
    viewer, old = seat.viewer, copy(page)
    if not reading.may_edit(page, viewer):
        raise ForbiddenError("not_your_page")
    if wanted.version not in (None, reading.version_for(page, viewer, seat.snapshot)):
        if not _is_saved_already(seat, page, wanted):
            raise RuleError("stale_text", field="body")
        wanted = wanted.but(body=None)
    changes = wanted.model_dump(exclude={"version", "readers"}, exclude_none=True)
    if wanted.visibility == "gm":
        seat.as_gm()
    if wanted.body is not None and not viewer.gm:
        changes["body"] = _players_edit(seat, page, wanted.body, restored)
    for name, value in changes.items():
        setattr(page, name, "\n".join(dict.fromkeys(value)) if name == "tags" else value)
    page.public_body, page.changed = passages.public(page.body), timezone.now()
    page.readers = _readers(seat, page, wanted.readers)
    seen_before, seen_now = _seen_by_table(seat, old), _seen_by_table(seat, page)
    public = seen_now not in (None, seen_before)
    if public or (page.readers and not old.readers):
        page.public_changed = page.changed
    is_new_version = public or (page.title, page.body) != (old.title, old.body)
    # It is kept whole, without the GM's passages, and as a version.
    size = 3 * len(page.body.encode()) - 2 * len(old.body.encode()) + len(page.title.encode())
    if len(page.body) < len(old.body) and len(IMAGE.findall(page.body)) < len(IMAGE.findall(old.body)):
        # Even a full campaign takes the cut that frees an image.
        quotas.count(seat.campaign, max(0, size))
    elif is_new_version:
        quotas.charge(seat.campaign, seat.user, size)
    is_new = page._state.adding
    page.save()
    if viewer.gm and _takes_text_back(seat, old, page):
        page.versions.filter(public=True, withdrawn=False).update(withdrawn=True)
    if is_new_version:
        PageVersion.objects.create(
            page=page, title=page.title, body=page.body, author_name=seat.user.name, public=public
        )
    if seen_before is None or seen_now is None:
        # Only Show puts a page on the screens: opening it to the table again must not.
        Campaign.objects.filter(id=page.campaign_id, handout=page.id).update(handout="")
    if not is_new and log_mentions.access_to(page) != log_mentions.access_to(old):
        log_mentions.follow(seat.campaign, page)
    return page


def _store_and_tell(current: Write, page: Page, wanted: PageEdit) -> Page:
    """Each new reader is told, and nobody else."""
    before = page.readers.split()
    store(current.seat, page, wanted)
    told = {"title": page.title, "page": page.id, "channel": "whisper"}
    current.report(
        Event(code="page_opened", values=told | {"player": current.snapshot.names[reader]}, readers=(reader,))
        for reader in page.readers.split()
        if reader not in before and not page.archived
    )
    return page


def _write(seat: Seat, change: Callable[[Write], Page], retry: Retry | None = None) -> Page:
    key = write(seat.as_player(), lambda current: {"page": change(current).id}, retry).result["page"]
    # A retry may come after the page has been taken from its writer.
    return reading.find(seat.campaign, key, seat.viewer)


def _found(current: Write, page_id: str) -> Page:
    return reading.find(current.seat.campaign, page_id, current.seat.viewer)


def blank(seat: Seat) -> Page:
    """A GM's page is secret until they say otherwise."""
    return Page(campaign=seat.campaign, author=seat.user, visibility="gm" if seat.viewer.gm else "table")


def create(seat: Seat, wanted: NewPage, retry: Retry | None = None) -> Page:
    seat.as_player()
    markup.check(wanted.body or "")
    return _write(seat, lambda current: _store_and_tell(current, blank(current.seat), wanted), retry)


def edit(seat: Seat, page_id: str, wanted: PageEdit, retry: Retry | None = None) -> Page:
    seat.as_player()
    markup.check(wanted.body or "")
    return _write(seat, lambda current: _store_and_tell(current, _found(current, page_id), wanted), retry)


def _version(current: Write, page: Page, version_id: str) -> PageVersion:
    version = reading.versions_of(page, current.seat.viewer).filter(id=version_id).first()
    if version is None:
        raise MissingError
    return version


def _would_reveal(page: Page, version: PageVersion) -> bool:
    if (page.visibility != "table" and not page.readers) or (version.public and not version.withdrawn):
        return False
    return version.title != page.title or bool(passages.lines_lost(passages.public(version.body), page.public_body))


def restore(seat: Seat, page_id: str, version_id: str, force: bool = False) -> Page:
    """The old text becomes the newest version, so restoring loses nothing."""

    def change(current: Write) -> Page:
        page = _found(current, page_id)
        version = _version(current, page, version_id)
        if _would_reveal(page, version) and not force:
            raise RuleError("restore_reveals", forceable=True)
        body = version.body if current.seat.viewer.gm else passages.public(version.body)
        return store(current.seat, page, PageEdit.model_construct(title=version.title, body=body), restored=True)

    return _write(seat, change)


def delete_version(seat: Seat, page_id: str, version_id: str) -> Page:
    def change(current: Write) -> Page:
        page = _found(current, page_id)
        current.seat.as_gm()
        version = _version(current, page, version_id)
        if version == page.versions.latest("at"):
            raise RuleError("newest_version")
        version.delete()
        return page

    return _write(seat, change)


def show(seat: Seat, page_id: str | None, retry: Retry | None = None) -> None:
    """Puts a page on every screen, and opens it to the table if it was not. With none, puts the last one away."""

    def work(current: Write) -> None:
        campaign = current.seat.as_gm().campaign
        if page_id:
            page = store(current.seat, _found(current, page_id), PageEdit(visibility="table", archived=False))
            shown = page.versions.filter(public=True).order_by("at").values_list("id", flat=True).last()
            values = {"title": page.title, "page": page.id, "version": shown}
            current.report([Event(code="handout_shown", values=values)])
        Campaign.objects.filter(id=campaign.id).update(handout=page_id or "", handout_at=campaign.revision)

    write(seat, work, retry)


def take_back(seat: Seat, page_id: str | None, retry: Retry | None = None) -> None:
    """Makes a page secret again, by default the one on every screen. Those who had been handed it keep it."""

    def work(current: Write) -> None:
        campaign = current.seat.as_gm().campaign
        page = _found(current, page_id or campaign.handout)
        if page.visibility != "table":
            return
        handed_to = [reader for reader in log_mentions.handed_to(campaign, page) if reader in current.snapshot.players]
        store(current.seat, page, PageEdit.model_construct(visibility="gm", readers=tuple(handed_to)))

    write(seat, work, retry)


def show_or_take_back(seat: Seat, wanted: ShowRequest, retry: Retry | None = None) -> None:
    if wanted.take_back:
        take_back(seat, wanted.page, retry)
    else:
        show(seat, wanted.page, retry)


def add_image(seat: Seat, upload: IO[bytes], retry: Retry | None = None) -> Image:
    image = Image(campaign=seat.as_player().campaign, webp=images.shrunk(upload, IMAGE_SIDE))

    def work(current: Write) -> dict[str, Any]:
        quotas.charge(current.seat.campaign, seat.user, len(image.webp))
        image.save(force_insert=True)
        return {"image": image.id}

    return Image.objects.defer("webp").get(id=write(seat, work, retry).result["image"])


def add_demo_page(seat: Seat, page: dict[str, Any]) -> Page:
    texts = {name: say(page[name], seat.viewer.language) for name in ("title", "body")}
    return store(seat, blank(seat), NewPage.model_validate(page | texts))


def add_demo_pages(seat: Seat, pages: list[dict[str, Any]]) -> None:
    for page in pages:
        add_demo_page(seat, page)
