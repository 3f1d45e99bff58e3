"""These are the changes that people can make to the journal.

Each of them runs in a write, under the campaign's lock, so that open pages follow. None of them can be undone.
Within a write, `write.seat` is the sender's seat as it was read again under the lock. A `retry` identifies a request,
so that sending it twice changes things once.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import IO

from campaigns import images
from campaigns.journal import link_index, log_mentions, markup, reading
from campaigns.journal.saving import save_page
from campaigns.journal.schemas import NewPage, PageEdit, ShowRequest
from campaigns.models import Image, Page, PageVersion
from core.markup import passages
from core.models import Campaign
from core.seats import Seat
from core.storage import quotas, writes
from core.storage.groups import members_of
from core.storage.writes import Retry, Write
from rules.core.events import Event
from rules.core.groups.state import EVERYONE
from rules.core.stage.state import GroupStage
from rules.errors import MissingError, RuleError

IMAGE_SIDE = 2000
"""An uploaded image is shrunk until neither side has more pixels than this."""


def _find_page(write: Write, page_id: str) -> Page:
    return reading.find_page(write.seat.campaign, page_id, write.seat.viewer)


def _find_version(write: Write, page: Page, version_id: str) -> PageVersion:
    """Returns one of a page's versions. Raises MissingError if the sender's history does not have it."""
    version = reading.versions_of(page, write.seat.viewer).filter(id=version_id).first()
    if version is None:
        raise MissingError
    return version


def _write_page(seat: Seat, change: Callable[[Write], Page], retry: Retry | None = None) -> Page:
    """Runs a change to one page in a write, and returns the page as it is afterwards. A spectator is refused."""

    def work(write: Write) -> dict[str, str]:
        page = change(write)
        return {"page": page.id}

    receipt = writes.run_write(seat.require_player(), work, retry)
    # The page is looked up again, since a retry may come after the page has been taken from its writer.
    return reading.find_page(seat.campaign, receipt.result["page"], seat.viewer)


def _save_and_tell_readers(write: Write, page: Page, edit: PageEdit) -> Page:
    """Saves an edit, and tells each player whom it adds to the page's readers in a whisper of their own."""
    old_reader_ids = page.readers.split()
    save_page(write.seat, page, edit)

    events = []
    for reader_id in page.readers.split():
        if reader_id in old_reader_ids or page.archived:
            continue
        player_name = write.snapshot.names[reader_id]
        values = {"title": page.title, "page": page.id, "channel": "whisper", "player": player_name}
        events.append(Event(code="page_opened", values=values, readers=(reader_id,)))
    write.report(events)
    return page


def blank_page(seat: Seat) -> Page:
    """Returns an empty page that is not saved yet. A GM's page is secret until they say otherwise."""
    visibility = "gm" if seat.viewer.gm else "table"
    return Page(campaign=seat.campaign, author=seat.user, visibility=visibility)


def create_page(seat: Seat, new_page: NewPage, retry: Retry | None = None) -> Page:
    """Adds a page to the journal and returns it. A spectator is refused, and so is a text too costly to render."""
    seat.require_player()
    # Parsing is slow, so it is done before the lock is taken.
    markup.check_cost(new_page.body or "")

    def change(write: Write) -> Page:
        return _save_and_tell_readers(write, blank_page(write.seat), new_page)

    return _write_page(seat, change, retry)


def edit_page(seat: Seat, page_id: str, edit: PageEdit, retry: Retry | None = None) -> Page:
    """Changes a page and returns it. A spectator is refused, and so is a text too costly to render."""
    seat.require_player()
    # Parsing is slow, so it is done before the lock is taken.
    markup.check_cost(edit.body or "")

    def change(write: Write) -> Page:
        return _save_and_tell_readers(write, _find_page(write, page_id), edit)

    return _write_page(seat, change, retry)


def _would_reveal(page: Page, version: PageVersion) -> bool:
    """Returns whether restoring a version would show some player a title or a line that they cannot read now."""
    if page.visibility != "table" and not page.readers:
        return False
    is_in_players_history = version.public and not version.withdrawn
    if is_in_players_history:
        return False
    if version.title != page.title:
        return True
    old_public_text = passages.without_secrets(version.body)
    return bool(passages.lines_lost(old_public_text, page.public_body))


def restore_version(seat: Seat, page_id: str, version_id: str, force: bool = False) -> Page:
    """Saves an old title and text as the page's newest version, so that restoring loses nothing.

    Raises RuleError if that would show the players something that they cannot read now, unless it is forced.
    """

    def change(write: Write) -> Page:
        page = _find_page(write, page_id)
        version = _find_version(write, page, version_id)
        if _would_reveal(page, version) and not force:
            raise RuleError("restore_reveals", forceable=True)

        body = version.body
        if not write.seat.viewer.gm:
            # A player restores only the public text. The page keeps the passages that it has now.
            body = passages.without_secrets(body)
        # The text was accepted once, so it is not validated again.
        edit = PageEdit.model_construct(title=version.title, body=body)
        return save_page(write.seat, page, edit, restored=True)

    return _write_page(seat, change)


def delete_version(seat: Seat, page_id: str, version_id: str) -> Page:
    """Deletes an old version for the GM, and returns its page. Raises RuleError for the newest version."""

    def change(write: Write) -> Page:
        page = _find_page(write, page_id)
        write.seat.require_gm()
        version = _find_version(write, page, version_id)
        if version == page.versions.latest("at"):
            raise RuleError("newest_version")
        version.delete()
        link_index.update(page)
        return page

    return _write_page(seat, change)


def _show(write: Write, page_id: str | None) -> None:
    """Puts a page on every screen, and opens it to the table if it was not. With no id, puts the last one away."""
    campaign = write.seat.require_gm().campaign
    if page_id:
        page = _find_page(write, page_id)
        save_page(write.seat, page, PageEdit(visibility="table", archived=False))
        # The event names the version, so that a replay can give the text as it was shown.
        public_versions = page.versions.filter(public=True).order_by("at")
        version_id = public_versions.values_list("id", flat=True).last()
        values = {"title": page.title, "page": page.id, "version": version_id}
        write.report([Event(code="handout_shown", values=values)])
    Campaign.objects.filter(id=campaign.id).update(handout=page_id or "", handout_at=campaign.revision)
    if campaign.has_split and write.seat.viewer.group is None:
        stages = write.snapshot.load(write.snapshot.groups.ids, GroupStage).values()
        write.save_outside_undo({stage.id: stage.but(handout=None) for stage in stages if stage.handout})


def _take_back(write: Write, page_id: str | None) -> None:
    """Makes a page secret again, by default the one on every screen. Those who had been handed it keep it."""
    campaign = write.seat.require_gm().campaign
    page = _find_page(write, page_id or campaign.handout)
    if page.visibility != "table":
        return

    reader_ids = []
    for user_id in log_mentions.handed_to(campaign, page):
        if user_id in write.snapshot.players:
            reader_ids.append(user_id)
    edit = PageEdit.model_construct(visibility="gm", readers=tuple(reader_ids))
    save_page(write.seat, page, edit)


def _stage_addressed(write: Write, group_key: str | None) -> GroupStage | None:
    """Returns the stage of the group that a GM's request is for, or None if it is for the whole table."""
    group_id = write.seat.require_gm().viewer.group
    if group_key:
        group = write.snapshot.groups.find(group_key)
        if group is None and group_key != EVERYONE:
            raise RuleError("group_gone", field="group")
        group_id = group.id if group else None
    return write.snapshot.load([group_id], GroupStage)[group_id] if group_id else None


def _show_to_group(write: Write, stage: GroupStage, page_id: str) -> None:
    """Puts a page on the screens of one group. If it is secret, it is handed to that group's players."""
    page = _find_page(write, page_id)
    edit = PageEdit(archived=False)
    if page.visibility != "table":
        players = [user_id for user_id in members_of(write.snapshot, [stage.id]) if user_id in write.snapshot.players]
        edit = PageEdit.model_construct(archived=False, readers=(*page.readers.split(), *players))
    _save_and_tell_readers(write, page, edit)
    write.save_outside_undo({stage.id: stage.but(handout=page.id, handout_at=write.entry.revision)})


def _is_in_front(write: Write, stage: GroupStage) -> bool:
    """Returns whether a group has a page of its own on its screens, and not the whole table's."""
    shown = reading.shown_handout(write.snapshot, replace(write.seat.viewer, group=stage.id))
    return shown is not None and (shown.page.id, shown.shown_at) == (stage.handout, stage.handout_at)


def _put_away_from_group(write: Write, stage: GroupStage, take_back: bool) -> None:
    """Takes a group's page off its screens. With `take_back`, its players can no longer read the page either."""
    if take_back and stage.handout:
        _take_back(write, stage.handout)
        page = _find_page(write, stage.handout)
        members = members_of(write.snapshot, [stage.id])
        others = tuple(user_id for user_id in page.readers.split() if user_id not in members)
        save_page(write.seat, page, PageEdit.model_construct(readers=others))
    write.save_outside_undo({stage.id: stage.but(handout=None)})


def show_or_take_back(seat: Seat, request: ShowRequest, retry: Retry | None = None) -> None:
    """Shows a page to the table, puts it away or makes it secret again. Only the GM may do so."""

    def work(write: Write) -> None:
        stage = _stage_addressed(write, request.group)
        if stage and request.page and not request.take_back:
            _show_to_group(write, stage, request.page)
        elif stage and request.page in (None, stage.handout) and _is_in_front(write, stage):
            _put_away_from_group(write, stage, request.take_back)
        elif request.take_back:
            _take_back(write, request.page)
        else:
            _show(write, request.page)

    writes.run_write(seat, work, retry)


def add_image(seat: Seat, upload: IO[bytes], retry: Retry | None = None) -> Image:
    """Stores an uploaded image in the campaign, and returns it without its bytes. A spectator is refused."""
    seat.require_player()
    # Shrinking is slow, so it is done before the lock is taken.
    image = Image(campaign=seat.campaign, webp=images.shrink(upload, IMAGE_SIDE))

    def work(write: Write) -> dict[str, str]:
        quotas.charge(write.seat.campaign, seat.user, len(image.webp))
        if write.seat.viewer.gm:
            image.name = getattr(upload, "name", "")
            # The name passes to the latest upload. Pages have the older picture by its id, and so keep it.
            write.seat.campaign.images.filter(name=image.name).exclude(name="").update(name="")
        image.save(force_insert=True)
        return {"image": image.id}

    receipt = writes.run_write(seat, work, retry)
    # On a retry, the receipt names the image that the first request stored.
    return Image.objects.defer("webp").get(id=receipt.result["image"])
