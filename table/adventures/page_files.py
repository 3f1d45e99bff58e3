"""Turns the journal's pages into Markdown files, whose links and pictures work in a folder of notes."""

from pathlib import PurePosixPath

from campaigns import sounds
from campaigns.journal import following, markup
from campaigns.journal.destinations import Destination
from campaigns.models import Page
from core.markup import front_matter, note_links
from core.markup.links import fold_title
from rules.characters import GM
from table.adventures.contents import PAGES_FOLDER, PageFile
from table.adventures.material import Material, link_to_first_name
from table.adventures.media import Media
from table.adventures.names import UniqueNames, safe_name
from table.adventures.notes import gm_passages

OWN_FIELDS = {"id", "kind", "title", "tags"}
"""The adventure writes these fields of the front matter itself."""


class PageWriter:
    """Writes the chosen pages of one adventure."""

    def __init__(self, material: Material, pages: list[Page], media: Media) -> None:
        self.material = material
        self.media = media
        names = UniqueNames(" ", reserved=[page.title for page in pages])
        # A page whose title can be its file's name has the first claim to that name.
        by_claim = sorted(pages, key=lambda page: safe_name(page.title) != page.title)
        self.file_names = {page.id: names.take(safe_name(page.title)) for page in by_claim}

        self.folders: dict[str, str] = {}
        """These are the folders' spellings so far. Many file systems take `Town` and `town` for the same."""
        self.sound_files: dict[str | None, str] = {}
        for sound in material.sounds.values():
            if sound.id in media.paths:
                self.sound_files[fold_title(sound.name)] = PurePosixPath(media.paths[sound.id]).name

    def _folder(self, page: Page) -> str:
        path = PAGES_FOLDER
        for name in filter(None, page.folder.split("/")):
            path = f"{path}/{safe_name(name)}"
            path = self.folders.setdefault(path.casefold(), path)
        return path

    def _link_to_page(self, link: note_links.Link, destination: Destination) -> str | None:
        """Returns a link that names the file of its page, or None if it does so already or uses an alias."""
        # The journal has folded the heading, and the link knows how it was spelled.
        heading = "#" + link.target.rpartition("#")[2] if destination.heading else ""
        file_name = self.file_names[destination.id]
        aliases = front_matter.aliases_of(self.material.pages[destination.id].body)
        if fold_title(link.target) in [fold_title(name + heading) for name in [file_name, *aliases]]:
            return None
        return link.leading_to(file_name + heading)

    def _body(self, page: Page, text: str, folder: str) -> str:
        destinations = following.destinations_in(self.material.snapshot, GM, text)

        def for_the_folder(link: note_links.Link) -> str | None:
            if link.ordinary:
                return self._picture(link, page, folder)
            sound_file = self.sound_files.get(sounds.key_in_link(link.target))
            if sound_file:
                return link.leading_to(sound_file)
            title = fold_title(link.target)
            if title not in destinations:
                return None
            if destinations[title].id in self.file_names:
                return self._link_to_page(link, destinations[title])
            return link_to_first_name(self.material, link, destinations[title])

        return note_links.rewrite(text, for_the_folder)

    def _picture(self, link: note_links.Link, page: Page, folder: str) -> str | None:
        """Returns an ordinary link to one of the campaign's images with its file's path, and None for any other."""
        image = markup.IMAGE.fullmatch(link.target)
        if image is None:
            return None
        path = self.media.image(image[1], page.title)
        if path is None:
            return None
        address = "../" * len(folder.split("/")) + path
        address = address.replace(" ", "%20").replace("(", "%28").replace(")", "%29")
        return f"{'!' if link.embed else ''}[{link.label}]({address})"

    def page_file(self, page: Page, page_id: str) -> PageFile:
        """Returns one page's file, and adds the pictures that it shows to the adventure."""
        folder = self._folder(page)
        properties, text = front_matter.take_properties(page.body)
        if any(field.name in OWN_FIELDS for field in properties):
            properties, text = [], page.body
        return PageFile(
            path=f"{folder}/{self.file_names[page.id]}.md",
            id=page_id,
            title=page.title,
            kind=page.kind,
            tags=tuple(page.tags.splitlines()),
            properties=self._body(page, "".join(field.text for field in properties), folder),
            body=gm_passages.for_obsidian(self._body(page, text, folder)),
        )
