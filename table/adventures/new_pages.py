"""Turns an adventure's Markdown files into secret pages of the journal, and stores them."""

from collections.abc import Callable

from accounts.keys import new_id
from campaigns.journal import markup
from campaigns.journal.schemas import NewPage
from campaigns.models import Image, Page, PageVersion
from campaigns.upkeep import deletion
from core.markup import passages
from core.models import Campaign
from core.seats import Seat
from core.storage import write_priority
from rules.errors import InvalidError
from table.adventures.contents import Adventure
from table.adventures.faults import checking
from table.adventures.new_files import Media
from table.adventures.clashes import Names

PAGES_AT_ONCE = 40


class NewPages:
    """Holds the pages that are to be added.

    More than a few would keep every table waiting for the database. They are stored beforehand, in a campaign that
    has no members, and one statement then moves them all.
    """

    def __init__(self, seat: Seat, adventure: Adventure, media: Media) -> None:
        self.seat = seat
        self.rows: list[Page] = []
        self.paths: dict[str, str] = {}
        """This gives the file of each page, by its new id."""
        self.ids: dict[str, str] = {}
        """This gives the new id of each page that has one in its front matter."""
        self.warnings: list[str] = []
        self._holder: Campaign | None = None
        for file in adventure.pages:
            page = Page(id=new_id(), campaign=seat.campaign, author=seat.user, visibility="gm", kind=file.kind)
            page.title = file.title
            page.tags = "\n".join(dict.fromkeys(file.tags))
            self._refuse_stored_images(file.path, file.body)
            page.body = file.body
            self.rows.append(page)
            self.paths[page.id] = file.path
            if file.id:
                # A note that was copied in another program has the id of its original.
                self.ids.setdefault(file.id, page.id)

    def _refuse_stored_images(self, path: str, body: str) -> None:
        """Showing a page shows its pictures, so it must not name one that is on this server already."""
        for image_id in set(markup.IMAGE.findall(body)):
            if Image.objects.filter(id=image_id).exists():
                with checking(path):
                    raise InvalidError("adventure_lacks", field="file", name=f"image:{image_id}")

    def rename(self, names: Names) -> None:
        for page in self.rows:
            page.title = names.of(page.title)
            page.body = names.follow(page.body)
            with checking(self.paths[page.id]):
                NewPage(title=page.title, body=page.body, tags=tuple(page.tags.splitlines()))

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

    def prepare(self, step_done: Callable[[], None]) -> None:
        """Does all that can be done before the campaign's lock is taken."""
        for page in self.rows:
            write_priority.give_way()
            with checking(self.paths[page.id]):
                markup.check_cost(page.body)
            page.public_body = passages.without_secrets(page.body)
            step_done()
        if len(self.rows) <= PAGES_AT_ONCE:
            return
        self._holder = Campaign.objects.create(name=self.seat.campaign.name, system=self.seat.campaign.system)
        for start in range(0, len(self.rows), PAGES_AT_ONCE):
            batch = self.rows[start : start + PAGES_AT_ONCE]
            for page in batch:
                page.campaign = self._holder
            write_priority.give_way()
            self._insert(batch)

    def add(self) -> None:
        """Puts the pages in the journal. The caller must be within a write."""
        if self._holder:
            self._holder.pages.update(campaign=self.seat.campaign)
        else:
            self._insert(self.rows)

    def clean_up(self) -> None:
        """Deletes the campaign that held the pages, with any that are still in it."""
        if self._holder:
            deletion.erase_campaign(self._holder)
