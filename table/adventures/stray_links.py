"""Finds the links of an adventure that name nothing in it, as happens when a page is renamed in its folder."""

from collections.abc import Iterable
from pathlib import PurePosixPath

from django.utils.translation import gettext as _

from core.markup import front_matter, note_links
from core.markup.links import fold_title
from table.adventures.clashes import Names
from table.adventures.contents import HEAD_FILE, Adventure
from table.adventures.material import texts_in
from table.adventures.names import short_id
from table.adventures.notes.arriving import ENDING_OF_A_FILE


def _own_names(adventure: Adventure) -> set[str]:
    head = adventure.head
    names = [scene.title for scene in head.scenes]
    names += [character.name for character in head.characters]
    names += [encounter.name for encounter in head.encounters]
    for page in adventure.pages:
        names += [page.title, PurePosixPath(page.path).stem, *front_matter.aliases_of(page.body)]
    return {fold_title(name) for name in names}


def _targets_in(text: str) -> list[str]:
    targets = []

    def note(link: note_links.Link) -> None:
        if not link.ordinary or note_links.as_page_link(link):
            targets.append(link.target)

    note_links.rewrite(text, note)
    return targets


def _may_have_renamed_pages(adventure: Adventure) -> bool:
    """Returns whether a page lacks the id that an export made from its title. A folder of notes has no ids at all."""
    if not any(page.id for page in adventure.pages):
        return False
    return any(not (page.id or "").startswith(short_id(page.title)) for page in adventure.pages)


def _linking_texts(adventure: Adventure) -> list[tuple[str, str]]:
    """Returns each text that may hold links, after the path of its file."""
    texts = [(page.path, page.body) for page in adventure.pages]
    head = adventure.head.model_dump(mode="json", include={"characters", "scenes", "encounters"})
    for text in texts_in(head):
        if "[[" in text:
            texts.append((HEAD_FILE, text))
    return texts


def mend_stray_links(adventure: Adventure, names: Names, taken_names: Iterable[str]) -> list[str]:
    """Has such links follow a renamed page, whose id was made from its old name. Returns warnings for the others."""
    taken = {fold_title(name) for name in taken_names}
    may_have_renamed = _may_have_renamed_pages(adventure)
    if not taken and not may_have_renamed:
        return []
    own = _own_names(adventure)
    titles_by_id = {page.id: page.title for page in reversed(adventure.pages)}

    warnings = []
    for path, text in _linking_texts(adventure):
        for target in _targets_in(text):
            meanings = [reading[0] for reading in note_links.names_in(target)]
            # A link to a heading of its own page names no page.
            if not all(meanings) or any(fold_title(name) in own for name in meanings):
                continue
            old_names = [name for name in meanings if short_id(name) in titles_by_id]
            clashing_names = [name for name in meanings if fold_title(name) in taken]
            if old_names:
                names.redirect(old_names[-1], titles_by_id[short_id(old_names[-1])])
            elif clashing_names:
                warning = _("“%(path)s” links to “%(name)s”, which the campaign has and the adventure does not.")
                warnings.append(warning % {"path": path, "name": clashing_names[0]})
            elif may_have_renamed and not target.partition("#")[0].lower().endswith(ENDING_OF_A_FILE):
                warning = _("“%(path)s” links to “%(name)s”, which is not in the adventure.")
                warnings.append(warning % {"path": path, "name": target})
    return list(dict.fromkeys(warnings))
