"""Makes an adventure's notes ready to be stored as pages: their folders and titles, and where their links lead."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

from django.utils.translation import gettext as _

from campaigns.journal import markup
from campaigns.journal.schemas import Kind, tidy_folder
from core.markup import links, note_links
from core.markup.finding import Finder
from core.markup.links import fold_title
from core.markup.note_links import Link
from rules.core.base import LONGEST_LABEL, LONGEST_PROSE
from rules.errors import TooLargeError
from table.adventures.contents import PAGES_FOLDER, PageFile
from table.adventures.notes import gm_passages
from table.adventures.notes.reading import too_long

ENDING_OF_A_FILE = (
    ".png",
    ".jpg",
    ".jpeg",
    ".gif",
    ".webp",
    ".avif",
    ".bmp",
    ".svg",
    ".pdf",
    ".mp3",
    ".ogg",
    ".m4a",
    ".wav",
)
"""A link with one of these endings is meant for a file, so the GM is told if there is none."""


class ReadyPage(NamedTuple):
    """This is a page as it is to be stored, with the note that it was made from."""

    source: PageFile
    folder: str
    title: str
    kind: Kind
    tags: tuple[str, ...]
    body: str


class ReadyPages(NamedTuple):
    """These are the pages, in the order of their notes."""

    pages: list[ReadyPage]
    warnings: list[str]


class _Place(NamedTuple):
    """This says where a page will be in the journal."""

    folder: str
    title: str


def _folders(notes: list[PageFile]) -> list[str]:
    """Returns each note's folder, without the one that an export or a zip program has put round them all."""
    paths = [PurePosixPath(note.path).parts[:-1] for note in notes]
    tops = {parts[:1] for parts in paths}
    wrappers = tops if len(tops) == 1 else {(PAGES_FOLDER,)}
    folders = []
    for parts in paths:
        if parts[:1] in wrappers:
            parts = parts[1:]
        folders.append(tidy_folder("/".join(parts)))
    return folders


def _places(notes: list[PageFile], taken_titles: Collection[str]) -> dict[str, _Place]:
    """Returns each note's place by its path. A title gets a number if the campaign or the same folder has it."""
    own_titles = {fold_title(note.title) for note in notes}
    used: set[tuple[str, str]] = set()
    places = {}
    for note, folder in zip(notes, _folders(notes), strict=True):
        title = note.title
        number = 1
        while (
            fold_title(title) in taken_titles
            or (fold_title(folder), fold_title(title)) in used
            or (number > 1 and fold_title(title) in own_titles)
        ):
            number += 1
            suffix = f" ({number})"
            title = note.title[: LONGEST_LABEL - len(suffix)] + suffix
        used.add((fold_title(folder), fold_title(title)))
        places[note.path] = _Place(folder, title)
    return places


class _Linker:
    """This rewrites links to files as links to the pages, pictures and sounds that those files become."""

    def __init__(
        self,
        places: dict[str, _Place],
        file_paths: Collection[str],
        address_of: Callable[[str], str | None],
        renamed: Mapping[str, str],
    ) -> None:
        self.places = places
        self.title_uses = Counter(fold_title(place.title) for place in places.values())
        self.notes = Finder(places)
        self.files = Finder(file_paths)
        self.address_of = address_of
        self.renamed = renamed
        self.warnings: list[str] = []

    def _title_for(self, path: str, as_written: str) -> str:
        """Returns the shortest title that leads to a note's page. A link keeps its own spelling if that will do."""
        folder, title = self.places[path]
        if folder and self.title_uses[fold_title(title)] > 1:
            title = f"{folder}/{title}"
        return as_written if fold_title(as_written) == fold_title(title) else title

    def _to_note(self, link: Link, source: str) -> str | None:
        for name, heading in note_links.readings(link.target):
            path = self.notes.find(f"{name}.md", source) or self.notes.find(f"{name}.markdown", source)
            if path:
                title = self._title_for(path, name) + (f"#{heading}" if heading else "")
                return link.leading_to(title.translate(links.LABEL_LOOKALIKES))
        return None

    def _to_file(self, link: Link, source: str) -> str | None:
        name = link.target.partition("#")[0]
        path = self.files.find(link.target, source) or self.files.find(name, source)
        address = self.address_of(path) if path else None
        if address is None:
            if path or name.lower().endswith(ENDING_OF_A_FILE):
                warning = _("“%(path)s” links to “%(name)s”, which is missing or cannot be used in a page.")
                self.warnings.append(warning % {"path": source, "name": name})
            return None

        if not markup.IMAGE.fullmatch(address):
            # A page names a sound by its file's name.
            return link._replace(embed=True).leading_to(address)
        return link.as_picture(address)

    def _to_new_name(self, link: Link) -> str | None:
        if link.ordinary and not note_links.as_page_link(link):
            return None
        for name, heading in note_links.names_in(link.target):
            new_name = self.renamed.get(fold_title(name))
            if new_name:
                return link.leading_to(new_name + (f"#{heading}" if heading else ""))
        return None

    def relink(self, source: str, link: Link) -> str | None:
        """Returns a link of the note at `source` as the page will have it, or None if it stays as it is."""
        if link.ordinary and note_links.WEB_ADDRESS.match(link.target):
            return None
        if link.ordinary and link.target.startswith("#"):
            return link.leading_to(link.target.translate(links.LABEL_LOOKALIKES))
        relinked = self._to_note(link, source) or self._to_file(link, source)
        return relinked or self._to_new_name(link) or note_links.as_page_link(link)


def _check_size(body: str, path: str) -> None:
    if len(body) > LONGEST_PROSE:
        raise too_long(path)
    try:
        markup.check_cost(body)
    except TooLargeError:
        raise TooLargeError("note_too_intricate", field="file", path=path) from None


def ready_pages(
    notes: list[PageFile],
    file_paths: Collection[str],
    address_of: Callable[[str], str | None],
    taken_titles: Collection[str] = (),
    renamed: Mapping[str, str] | None = None,
) -> ReadyPages:
    """Returns the pages that these notes become. Raises TooLargeError, naming the note, if one is too large.

    `address_of` is asked about each of the other files that a note uses. It returns an address such as `image:ID`, or
    None if the file cannot be used. `taken_titles` are the campaign's own folded titles, whose links must go on leading
    where they did. `renamed` gives the new names of scenes, characters and encounters by their folded old ones.
    """
    places = _places(notes, taken_titles)
    linker = _Linker(places, file_paths, address_of, renamed or {})
    pages = []
    for note in notes:
        body = note_links.rewrite(gm_passages.from_obsidian(note.body), partial(linker.relink, note.path))
        _check_size(body, note.path)
        folder, title = places[note.path]
        pages.append(ReadyPage(note, folder, title, note.kind, note.tags, body))
    return ReadyPages(pages, list(dict.fromkeys(linker.warnings)))
