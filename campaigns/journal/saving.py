"""Applies an edit to a page, and keeps the page's history, the campaign's quota and the log in step with it."""

import re
from copy import copy

from django.utils import timezone

from campaigns.journal import following, link_index, log_mentions, markup, pasting, reading, table_results
from campaigns.journal.schemas import PageEdit
from campaigns.models import Page, PageVersion
from core.markup import links, passages, secret_marks
from core.models import Campaign
from core.seats import Seat
from core.storage import quotas
from rules.characters import Viewer
from rules.errors import ForbiddenError, InvalidError, RuleError

TICKED_BOX = re.compile(r"\[[xX]\]")


def _public_text(seat: Seat, page: Page) -> str:
    """Returns a page's text as anyone at the table reads it.

    The titles of secret links are masked, or a change to one of them would show as an edit.
    """
    return reading.body_for(page, Viewer(), seat.snapshot)


def _seen_by_table(seat: Seat, page: Page) -> tuple[str, str] | None:
    """Returns the title and the text that the whole table can read, or None if the page is secret or archived."""
    if page.visibility != "table" or page.archived:
        return None
    return (page.title, _public_text(seat, page))


def _merge_players_edit(seat: Seat, page: Page, edited: str, restored: bool = False) -> str:
    """Returns a player's new text, together with all that the player could not see of the old one.

    Raises ForbiddenError if the player has written a secret passage.
    """
    if secret_marks.find_passages(edited):
        raise ForbiddenError("gm_passage", field="body")
    # A restored text is not the player's typing: its links are as they were stored, and may name secrets.
    if "[[" in edited and not restored:
        titles = following.titles_for(seat.snapshot, seat.viewer, f"{page.public_body}\n{edited}")
        edited = links.unmask(edited, page.public_body, titles)
    return passages.with_secrets_of(page.body, edited)


def _is_saved_already(seat: Seat, page: Page, edit: PageEdit) -> bool:
    """Returns whether the page already has the edit's title and text, as far as the sender can see."""
    if edit.body is None:
        return False
    if edit.title is not None and edit.title != page.title:
        return False
    if seat.viewer.gm:
        return edit.body == page.body

    merged_body = _merge_players_edit(seat, page, edit.body)
    would_read = reading.text_for(seat.snapshot, seat.viewer, merged_body)
    reads_now = reading.body_for(page, seat.viewer, seat.snapshot)
    return would_read.split() == reads_now.split()


def _check_version(seat: Seat, page: Page, edit: PageEdit) -> PageEdit:
    """Returns the part of an edit that is still to be applied. Raises RuleError if it clashes with a newer edit."""
    latest_version = reading.version_for(page, seat.viewer, seat.snapshot)
    if edit.version is None or edit.version == latest_version:
        return edit
    # An edit whose answer was lost comes again with the version that it replaced. That is no clash.
    if _is_saved_already(seat, page, edit):
        return edit.but(body=None)
    raise RuleError("stale_text", field="body")


def _new_readers(seat: Seat, page: Page, reader_ids: tuple[str, ...] | None) -> str:
    """Returns the value for `Page.readers`: the ids of the players who may read a secret page, between spaces.

    None leaves them as they are. Only the GM may choose readers, and only for a secret page.
    """
    if reader_ids is None:
        # A page that has been opened to the whole table no longer has chosen readers.
        return page.readers if page.visibility == "gm" else ""

    seat.require_gm()
    # A reader may stay on the list though they are no longer a player.
    allowed_ids = {*seat.snapshot.players, *page.readers.split()}
    if not allowed_ids.issuperset(reader_ids):
        raise InvalidError("not_a_player", field="readers")
    if reader_ids and page.visibility != "gm":
        raise RuleError("readers_of_open_page", field="readers")
    return " ".join(dict.fromkeys(reader_ids))


def _apply_edit(seat: Seat, page: Page, edit: PageEdit, restored: bool) -> None:
    """Sets the fields of a page that an edit gives, without saving it."""
    # Only the GM may make a page secret, or put it in a folder.
    if edit.visibility == "gm" or edit.folder is not None:
        seat.require_gm()

    if edit.body is not None:
        if seat.viewer.gm:
            page.body = edit.body
        else:
            page.body = _merge_players_edit(seat, page, edit.body, restored)
    if edit.title is not None:
        page.title = edit.title
    if edit.kind is not None:
        page.kind = edit.kind
    if edit.tags is not None:
        page.tags = "\n".join(dict.fromkeys(edit.tags))
    if edit.folder is not None:
        page.folder = edit.folder
    if edit.visibility is not None:
        page.visibility = edit.visibility
    if edit.archived is not None:
        page.archived = edit.archived

    page.public_body = passages.without_secrets(page.body)
    page.changed = timezone.now()
    page.readers = _new_readers(seat, page, edit.readers)


def _cuts_an_image(old: Page, new: Page) -> bool:
    """Returns whether an edit leaves the text shorter and with fewer images."""
    if len(new.body) >= len(old.body):
        return False
    return len(markup.IMAGE.findall(new.body)) < len(markup.IMAGE.findall(old.body))


def _charge_for_storage(seat: Seat, old: Page, new: Page, adds_version: bool) -> None:
    """Counts the bytes that an edit adds against the campaign's quota, which refuses the edit if there is no room."""
    # The new text is stored three times: whole, without the GM's passages, and as a version. It replaces two copies
    # of the old text.
    added_bytes = 3 * len(new.body.encode()) - 2 * len(old.body.encode()) + len(new.title.encode())
    if _cuts_an_image(old, new):
        # Even a full campaign takes the cut that frees an image.
        quotas.add_size(seat.campaign, max(0, added_bytes))
    elif adds_version:
        quotas.charge(seat.campaign, seat.user, added_bytes)


def _takes_text_back(seat: Seat, old: Page, new: Page) -> bool:
    """Returns whether an edit takes away anything that the table could read.

    Only the public texts are compared, so that the players' history says nothing of what is in a passage.
    """
    if old.visibility != "table":
        return False
    if new.visibility != "table" or new.title != old.title:
        return True
    # Ticking a task, or clearing its tick, takes nothing back.
    old_text = TICKED_BOX.sub("[ ]", _public_text(seat, old))
    new_text = TICKED_BOX.sub("[ ]", _public_text(seat, new))
    return bool(passages.lines_lost(old_text, new_text))


def save_page(seat: Seat, page: Page, edit: PageEdit, restored: bool = False) -> Page:
    """Applies an edit to a page, saves it and returns it. The caller must be within a write.

    `restored` says that the text comes from an old version and was not typed. Raises ForbiddenError if the sender may
    not make this edit, and RuleError if someone else has changed the page since the sender read it.
    """
    if not reading.may_edit(page, seat.viewer):
        raise ForbiddenError("not_your_page")
    old = copy(page)
    if not restored:
        edit = pasting.taken_in(edit, page, seat.viewer)
    edit = _check_version(seat, page, edit)
    _apply_edit(seat, page, edit, restored)

    seen_before = _seen_by_table(seat, old)
    seen_now = _seen_by_table(seat, page)
    table_sees_change = seen_now is not None and seen_now != seen_before
    gets_first_readers = bool(page.readers) and not old.readers
    if table_sees_change or gets_first_readers:
        page.public_changed = page.changed

    adds_version = table_sees_change or page.title != old.title or page.body != old.body
    _charge_for_storage(seat, old, page, adds_version)
    is_new_page = page._state.adding
    page.save()

    # The players must not find text in the history that the GM has taken out of the page.
    if seat.viewer.gm and _takes_text_back(seat, old, page):
        page.versions.filter(public=True, withdrawn=False).update(withdrawn=True)
    if adds_version:
        PageVersion.objects.create(
            page=page, title=page.title, body=page.body, author_name=seat.user.name, public=table_sees_change
        )
        link_index.update(page)
    # A hidden page leaves the screens. Only showing it puts it back: opening it to the table again must not.
    if seen_before is None or seen_now is None:
        Campaign.objects.filter(id=page.campaign_id, handout=page.id).update(handout="")
    if is_new_page:
        return page

    changes_access = log_mentions.access_to(page) != log_mentions.access_to(old)
    if changes_access:
        log_mentions.update_for_page(seat.campaign, page)
    if changes_access or page.body != old.body:
        table_results.follow_edit(seat.campaign, old, page)
    return page
