"""Decides whether a link that leads nowhere for a player may still show them its title."""

from campaigns.models import PageVersion
from core.markup.links import folded
from core.storage.snapshot import Snapshot
from rules.characters import Viewer
from rules.core.calls import names_a_check
from rules.dice.openings import plain
from rules.dice.resemblance import looks_like_dice


def _names(snapshot: Snapshot, viewer: Viewer) -> dict[str, bool]:
    """Returns the folded name of everything that a link can name, with whether the viewer knows it anyway."""
    known = []
    secret = list(snapshot.campaign.pages.values_list("title", flat=True))
    # A link goes on leading to a page that has been renamed.
    secret += PageVersion.objects.filter(page__campaign=snapshot.campaign).values_list("title", flat=True).distinct()
    secret += [scene.title for scene in snapshot.collection("scenes")]
    for collection in ("party", "npcs", "archive"):
        for character in snapshot.collection(collection):
            if viewer.knows(character):
                known.append(character.name)
            else:
                secret.append(character.name)
    for encounter in snapshot.collection("encounters"):
        if encounter.secret:
            secret.append(encounter.name)
        else:
            known.append(encounter.name)
    stage = snapshot.singles.get("stage")
    if stage and stage.scene:
        known.append(stage.scene.title)
    return {folded(name): False for name in secret} | {folded(name): True for name in known}


class OpenNames:
    """Holds the names that a viewer knows though they have no page to open, and the wording of dice and checks."""

    def __init__(self, snapshot: Snapshot, viewer: Viewer) -> None:
        self.snapshot = snapshot
        self.viewer = viewer

    def __contains__(self, title: object) -> bool:
        names = self.snapshot.until_changed(("link names", self.viewer), lambda: _names(self.snapshot, self.viewer))
        # A secret page may be called "D4 The vault" or "Bag check", so names come before wording.
        if title in names:
            return names[str(title)]
        return looks_like_dice(plain(str(title))) or names_a_check(str(title))
