"""Turns an adventure's Markdown files into secret pages of the journal, and stores them."""

from collections.abc import Callable

from django.utils import timezone

from campaigns.journal import link_index, markup
from campaigns.models import Image, Page, PageLink, PageName, PageVersion
from campaigns.transfer.importing import ABANDONED_AFTER, erase_if_unfinished
from campaigns.upkeep import deletion
from core.markup import front_matter, passages
from core.markup.links import fold_title
from core.models import Campaign
from core.seats import Seat
from core.storage import write_priority
from rules.errors import InvalidError
from table.adventures.clashes import Names
from table.adventures.contents import Adventure
from table.adventures.faults import checking
from table.adventures.new_files import NewFiles
from table.adventures.notes.arriving import ready_pages

PAGES_AT_ONCE = 30


class NewPages:
    """Holds the pages that are to be added.

    More than a few would keep every table waiting for the database. They are stored beforehand, in a campaign that
    has no members, and the write then only moves them.
    """

    def __init__(self, seat: Seat, adventure: Adventure, media: NewFiles, names: Names, taken_names: list[str]) -> None:
        self.seat = seat
        self.rows: list[Page] = []
        self.ids: dict[str, str] = {}
        """This gives the new id of each page that has one in its front matter."""
        self._holder: Campaign | None = None

        taken_titles = {fold_title(name) for name in taken_names}
        new_names = dict(names.new_by_fold)
        notes = []
        for note in adventure.pages:
            self._refuse_stored_images(note.path, note.body)
            notes.append(note.but(title=names.of(note.title)))
            for alias in front_matter.aliases_of(note.body):
                if fold_title(alias) in taken_titles:
                    new_names.setdefault(fold_title(alias), names.of(note.title))

        ready_ones, self.warnings = ready_pages(notes, adventure.files, media.address_in_page, taken_titles, new_names)
        for ready in ready_ones:
            page = Page(campaign=seat.campaign, author=seat.user, visibility="gm", kind=ready.kind, folder=ready.folder)
            page.title = ready.title
            page.tags = "\n".join(dict.fromkeys(ready.tags))
            page.body = ready.body
            page.public_body = passages.without_secrets(page.body)
            self.rows.append(page)
            if ready.source.id:
                # A note that was copied in another program has the id of its original.
                self.ids.setdefault(ready.source.id, page.id)

    def _refuse_stored_images(self, path: str, body: str) -> None:
        """Showing a page shows its pictures, so it must not name one that is on this server already."""
        for image_id in set(markup.IMAGE.findall(body)):
            if Image.objects.filter(id=image_id).exists():
                with checking(path):
                    raise InvalidError("adventure_lacks", field="file", name=f"image:{image_id}")

    @property
    def size(self) -> int:
        """The bytes that the pages take. A text is stored whole, without the GM's passages, and as a version."""
        return sum(3 * len(page.body.encode()) for page in self.rows)

    def _insert(self, pages: list[Page]) -> None:
        versions = []
        for page in pages:
            version = PageVersion(page=page, title=page.title, body=page.body, public=False)
            version.author_name = self.seat.user.name
            versions.append(version)
        Page.objects.bulk_create(pages)
        PageVersion.objects.bulk_create(versions)
        link_index.add(pages)

    def prepare(self, step_done: Callable[[], None]) -> None:
        """Does all that can be done before the campaign's lock is taken."""
        if len(self.rows) <= PAGES_AT_ONCE:
            return
        # A server that stopped in the middle of an import has left such a campaign behind.
        erase_if_unfinished(Campaign.objects.filter(created__lt=timezone.now() - ABANDONED_AFTER))
        self._holder = Campaign.objects.create(name=self.seat.campaign.name, system=self.seat.campaign.system)
        for start in range(0, len(self.rows), PAGES_AT_ONCE):
            batch = self.rows[start : start + PAGES_AT_ONCE]
            for page in batch:
                page.campaign = self._holder
            write_priority.give_way()
            self._insert(batch)
            step_done()

    def add(self) -> None:
        """Puts the pages in the journal. The caller must be within a write."""
        if self._holder:
            for model in (Page, PageName, PageLink):
                model.objects.filter(campaign=self._holder).update(campaign=self.seat.campaign)
        else:
            self._insert(self.rows)

    def clean_up(self) -> None:
        """Deletes the campaign that held the pages, with any that are still in it."""
        if self._holder:
            deletion.erase_campaign(self._holder)
