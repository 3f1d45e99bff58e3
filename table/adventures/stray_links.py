"""Finds the links of an adventure that name nothing in it, and would lead to the campaign's own thing of that name."""

from collections.abc import Iterable
from pathlib import PurePosixPath

from django.utils.translation import gettext as _

from core.markup import front_matter, note_links
from core.markup.links import fold_title
from table.adventures.clashes import Names
from table.adventures.contents import HEAD_FILE, Adventure
from table.adventures.material import texts_in
from table.adventures.names import short_id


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


def mend_stray_links(adventure: Adventure, names: Names, taken_names: Iterable[str]) -> list[str]:
    """Has such links follow a renamed page, whose id was made from its old name. Returns warnings for the others."""
    taken = {fold_title(name) for name in taken_names}
    if not taken:
        return []
    own = _own_names(adventure)
    titles_by_id = {page.id: page.title for page in reversed(adventure.pages)}
    texts = [(page.path, page.body) for page in adventure.pages]
    head = adventure.head.model_dump(mode="json", include={"characters", "scenes", "encounters"})
    texts += [(HEAD_FILE, text) for text in texts_in(head) if "[[" in text]

    warnings = []
    for path, text in texts:
        for target in _targets_in(text):
            meanings = note_links.names_in(target)
            name = next((name for name, _heading in meanings if fold_title(name) in taken), None)
            if name is None or any(fold_title(path) in own for path, _heading in meanings):
                continue
            title = titles_by_id.get(short_id(name))
            if title:
                names.redirect(name, title)
            else:
                warning = _("“%(path)s” links to “%(name)s”, which the campaign has and the adventure does not.")
                warnings.append(warning % {"path": path, "name": name})
    return list(dict.fromkeys(warnings))
