"""A scene is the GM's secret. The stage holds a copy of the one that is shown, so players' pages read no other."""

from collections.abc import Iterable
from typing import Literal, get_args

from rules.core.base import Frozen, Key, Label
from rules.core.mentions import CharacterId
from rules.tracker.state import Encounter

Backdrop = Literal["town", "wilds", "station", "ward", "gallery"]
BACKDROPS: tuple[Backdrop, ...] = get_args(Backdrop)

MOST_SCENES = 100
MOST_IN_CAST = 20
LONGEST_TEXT = 5000


class Setting(Frozen):
    id: Key
    title: Label
    text: str = ""
    backdrop: Backdrop | None = None
    image: Key | None = None
    cast: tuple[Key, ...] = ()
    notes: Key | None = None
    leads_to: Key | None = None


class Scene(Setting):
    cast: tuple[CharacterId, ...] = ()
    """Typed so that they are loaded with it. Those on the stage are not, since every command loads that."""
    archived: bool = False

    @property
    def setting(self) -> Setting:
        return Setting.model_validate(self.model_dump(mode="json", exclude={"archived"}))


class Stage(Frozen):
    scene: Setting | None = None
    route: bool = False
    """It is shown in place of a scene."""
    route_was_shown: bool = False
    behind: tuple[str, ...] = ()
    """What lay on the table when the scene was shown, as `mark_of` names it. It comes forward when it changes."""

    @property
    def route_unfolded(self) -> bool:
        """Whether the table has ever been shown the route. Until then, its picture is the GM's."""
        return self.route or self.route_was_shown


def mark_of(in_play: Frozen) -> str:
    return f"{in_play.id} {in_play.phase}" if isinstance(in_play, Encounter) else in_play.fingerprint.hex()


def marks_behind(in_play: Iterable[Frozen | None]) -> tuple[str, ...]:
    """A running fight stays in front: people are waiting for their turns."""
    resting = [each for each in in_play if each and not (isinstance(each, Encounter) and (each.running or each.secret))]
    return tuple(map(mark_of, resting))
