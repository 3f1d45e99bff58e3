"""These are the stored states of scenes and of the stage.

A scene is the GM's secret until it is shown. The stage holds a copy of the one that is shown, so the players' pages
never load any other.
"""

from collections.abc import Container, Iterable
from typing import Any, Literal, get_args

from rules.core.base import Frozen, Key, Label
from rules.core.mentions import CharacterId
from rules.tracker.state import Encounter

Backdrop = Literal["town", "wilds", "station", "ward", "gallery"]
BACKDROPS: tuple[Backdrop, ...] = get_args(Backdrop)

MOST_SCENES = 100
MOST_IN_CAST = 20
LONGEST_TEXT = 5000


class Setting(Frozen):
    """A setting is the part of a scene that is copied to the stage when the scene is shown."""

    id: Key
    title: Label
    text: str = ""
    backdrop: Backdrop | None = None
    image: Key | None = None
    cast: tuple[Key, ...] = ()
    notes: Key | None = None
    leads_to: Key | None = None
    music: Key | None = None
    """This is the id of the sound that loops while the scene is shown."""


class Scene(Setting):
    """A scene is a picture, a text to read out and a cast of characters, which the GM prepares to show."""

    # The type `CharacterId` makes these characters load with the scene. The stage's copy has plain keys, since every
    # command loads the stage.
    cast: tuple[CharacterId, ...] = ()
    archived: bool = False

    @property
    def setting(self) -> Setting:
        """Returns the copy of this scene that goes on the stage."""
        fields = self.model_dump(mode="json", exclude={"archived"})
        return Setting.model_validate(fields)


class GoneOn(Frozen):
    """One of the party is on another map than the stage's, because they or the others have taken a way out."""

    character: Key
    map: Key
    secretly: bool = False
    """They are hiding, so their being there shows the map to their own player alone."""


class PlayedOnce(Frozen):
    """The GM has played a sound one time. A page plays it as it arrives."""

    id: Key
    sound: Key
    number: int
    """This counts up, so that a page can tell a new one from an earlier one that an undo has brought back."""


class Stage(Frozen):
    """The stage is what every screen shows: a scene, the route, a map, or none of them."""

    scene: Setting | None = None
    route: bool = False
    """This is true while the route is shown in place of a scene."""
    route_was_shown: bool = False
    map: Key | None = None
    """This is the id of the map that is shown in place of a scene."""
    map_name: Label | None = None
    """This is a copy of that map's name, so that a page which only names the map need not load it."""
    gone_on: tuple[GoneOn, ...] = ()
    """These characters have gone ahead of the rest, the latest last."""
    gone_from: Key | None = None
    """The rest are on this map. `gone_on` counts only while it is shown, and so outlasts a scene in between."""
    behind: tuple[str, ...] = ()
    """These are the marks, from `mark_of`, of what the stage was put in front of. Each comes forward if it changes."""
    chosen_music: Key | None = None
    """The GM has set this sound looping, in place of the music of whatever is shown."""
    music_stopped: bool = False
    played_once: PlayedOnce | None = None

    def giving_way_to(self, music: str | None) -> "Stage":
        """Returns the stage for a new scene or map. The GM's choice plays on only if that has no music of its own."""
        return self.but(chosen_music=None if music else self.chosen_music, music_stopped=False)

    @property
    def contents(self) -> dict[str, Any]:
        """Returns all that it shows, as the fields for a copy on another stage."""
        return {name: getattr(self, name) for name in Stage.model_fields}

    @property
    def whereabouts(self) -> dict[str, str]:
        """Returns, by the character's id, the map of each who has gone on from the one that is shown."""
        if self.map != self.gone_from:
            return {}
        return {note.character: note.map for note in self.gone_on}

    @property
    def maps(self) -> list[str]:
        """Returns the ids of the map that is shown, and of those to which some of the party have openly gone on."""
        return self.maps_with(())

    @property
    def all_maps(self) -> list[str]:
        """Returns the same, with the maps where there is only someone who is hiding."""
        return self.maps_with(self.whereabouts)

    def maps_with(self, character_ids: Container[str]) -> list[str]:
        """Returns the ids of the maps that are shown to whoever plays these characters."""
        if self.map is None:
            return []
        map_ids = [self.map]
        for note in self.gone_on:
            if note.character in self.whereabouts and (not note.secretly or note.character in character_ids):
                map_ids.append(note.map)
        return list(dict.fromkeys(map_ids))

    @property
    def route_unfolded(self) -> bool:
        """Returns whether the table has ever been shown the route. Until then, only the GM may see its picture."""
        return self.route or self.route_was_shown


class GroupStage(Stage):
    """This is the stage of one group of a split party. The campaign's own then has only what everyone was shown."""

    id: Key
    """This is the id of the group."""
    ended: bool = False
    handout: Key | None = None
    """This page of the journal is on the group's screens."""
    handout_at: int = 0
    """This is the revision that showed it."""


def mark_of(in_play: Frozen) -> str:
    """Returns a string that stands for an encounter in its present phase, or for some cards exactly as they lie."""
    if isinstance(in_play, Encounter):
        return f"{in_play.id} {in_play.phase}"
    return in_play.fingerprint.hex()


def marks_behind(in_play: Iterable[Frozen | None]) -> tuple[str, ...]:
    """Returns the marks of the encounters and cards that a scene goes in front of."""
    marks = []
    for state in in_play:
        if not state:
            continue
        # A running fight stays in front, since people are waiting for their turns. A secret one is not on the table.
        if isinstance(state, Encounter) and (state.running or state.secret):
            continue
        marks.append(mark_of(state))
    return tuple(marks)
