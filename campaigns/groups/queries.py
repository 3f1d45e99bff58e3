"""Says what a viewer may know of the groups: the GM gets all of them, and anyone else only their own."""

from dataclasses import replace

from pydantic import Field

from core.models import Entry
from core.storage import log_lines
from core.storage.snapshot import Snapshot
from rules.characters import Viewer
from rules.core.base import View
from rules.core.groups.state import Group
from rules.core.looks import Voice
from rules.core.text import COMMON_WORDS, Name

ANSWERS_TO_ALL = ("said", "scene_shown", "check_called")


class GroupView(View):
    """This is one group of a split party."""

    id: str
    name: Name
    rest: bool = Field(description="These are the ones who stayed behind.")
    characters: tuple[Voice, ...]
    unanswered: int | None = Field(
        None, description="Only the GM gets this count of what its players have said and rolled since a GM's last line."
    )
    place: Name | None = Field(None, description="Only the GM gets this name of the map or the scene that it is shown.")
    fighting: bool | None = Field(None, description="Only the GM is told whether it has a fight running.")


def name_of(group: Group) -> Name:
    return group.name or COMMON_WORDS["the_rest"]


def party_in(snapshot: Snapshot, viewer: Viewer, group_id: str | None) -> tuple[Voice, ...]:
    """Returns the player characters of a group that the viewer knows of. With no group, that is all of them."""
    voices = []
    for character in snapshot.collection("party"):
        if snapshot.groups.of_character(character) == group_id and viewer.knows(character):
            voices.append(character.voice)
    return tuple(voices)


def _unanswered(snapshot: Snapshot, gm: Viewer, group_id: str) -> int:
    """Returns how many of the newest lines of a group's story are its players'."""
    count = 0
    for line in log_lines.readable(snapshot, replace(gm, group=group_id), "main"):
        if line.author_id in snapshot.gm_ids:
            # Neither a secret roll nor the passing of time for everyone is an answer.
            if group_id in line.groups or (line.readers == Entry.EVERYONE and line.code in ANSWERS_TO_ALL):
                break
        elif group_id in line.groups:
            count += 1
    return count


def _place_of(snapshot: Snapshot, group_id: str) -> Name | None:
    stage = snapshot.stage_in(group_id)
    if stage.map:
        return stage.map_name
    return stage.scene.title if stage.scene else None


def _is_fighting(snapshot: Snapshot, group_id: str) -> bool:
    return any(fight.running and fight.is_for(group_id) for fight in snapshot.collection("encounters"))


def group_views(snapshot: Snapshot, viewer: Viewer) -> list[GroupView]:
    """Returns the groups that the viewer may know of. There are none while the party is together."""
    own_ids = snapshot.groups_of(viewer.id)
    views = []
    for group in snapshot.groups.groups:
        if not viewer.gm and group.id not in own_ids:
            continue
        view = GroupView(
            id=group.id,
            name=name_of(group),
            rest=group == snapshot.groups.rest,
            characters=party_in(snapshot, replace(viewer, group=group.id), group.id),
            unanswered=_unanswered(snapshot, viewer, group.id) if viewer.gm else None,
            place=_place_of(snapshot, group.id) if viewer.gm else None,
            fighting=_is_fighting(snapshot, group.id) if viewer.gm else None,
        )
        views.append(view)
    return views
