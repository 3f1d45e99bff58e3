"""Decides whether a link that leads nowhere for a player may still show them its title."""

from campaigns.models import PageName
from core.markup.links import fold_title
from core.markup.note_links import key_of
from core.storage.memo import once_a_revision
from core.storage.snapshot import Snapshot
from rules.characters import Viewer
from rules.core.calls import names_a_check
from rules.dice.openings import plain
from rules.dice.resemblance import looks_like_dice


@once_a_revision
def _names_a_page(snapshot: Snapshot, title: str) -> bool:
    return PageName.objects.filter(campaign=snapshot.campaign, key=key_of(title), title=title).exists()


@once_a_revision
def _known_by_name(snapshot: Snapshot, viewer: Viewer) -> dict[str, bool]:
    """Returns the folded name of each scene, character and encounter, with whether the viewer knows it anyway."""
    known: list[str] = []
    secret = []
    for scene in snapshot.collection("scenes"):
        secret.append(scene.title)

    for collection in ("party", "npcs", "archive"):
        for character in snapshot.collection(collection):
            known.extend(met.name for met in viewer.known_among([character]))
            if not viewer.knows(character):
                secret.append(character.name)

    for encounter in snapshot.collection("encounters"):
        if encounter.secret:
            secret.append(encounter.name)
        else:
            known.append(encounter.name)

    stage = snapshot.stage_in(viewer.group)
    if stage.scene:
        known.append(stage.scene.title)

    # A name that is in both lists counts as known.
    is_known = {fold_title(name): False for name in secret}
    for name in known:
        is_known[fold_title(name)] = True
    return is_known


class OpenNames:
    """This container holds the folded titles that a viewer may read, though there is nothing for them to open.

    They are the names of the characters, encounters and scene that the viewer knows, and the wording of any dice or
    check, as in `[[2d6]]`. The database is not read until the first title is looked up.
    """

    def __init__(self, snapshot: Snapshot, viewer: Viewer) -> None:
        self.snapshot = snapshot
        self.viewer = viewer

    def __contains__(self, title: object) -> bool:
        is_known = _known_by_name(self.snapshot, self.viewer)
        name = str(title)
        # A secret page may be called "D4 The vault" or "Bag check", so names come before wording.
        if name in is_known:
            return is_known[name]
        is_wording = looks_like_dice(plain(name)) or names_a_check(name)
        # Every page counts as a secret here. The links to those that the viewer can open are never in question.
        return is_wording and not _names_a_page(self.snapshot, name)
