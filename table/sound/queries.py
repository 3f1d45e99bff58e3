"""Works out what a viewer hears. A player may fetch a sound only while it is one of those."""

from typing import NamedTuple

from django.urls import reverse
from pydantic import Field

from campaigns import sounds
from campaigns.models import Sound
from core.seats import Seat
from core.storage.memo import beyond_commands
from core.storage.snapshot import Snapshot
from rules.board.state import Board
from rules.characters import Viewer
from rules.core.base import View
from rules.core.stage.state import PlayedOnce
from rules.errors import MissingError
from table.focus import own_map, shown_encounter


class SoundSummary(View):
    """This is a sound as the GM's list shows it."""

    id: str
    name: str
    media_type: str
    size: int = Field(description="This is in bytes.")


class MusicView(View):
    """This is the music that loops."""

    url: str = Field(description="This path answers `Range` requests, for as long as the music plays.")


class PlayedOnceView(View):
    """This is the latest sound that the GM has played one time."""

    id: str = Field(description="This is new each time that a sound is played.")
    number: int = Field(description="This counts up, so a lower one than before has come back by an undo.")
    url: str


class Heard(NamedTuple):
    """These are the id of the music that a viewer hears, and what was last played to them once."""

    music: str | None
    once: PlayedOnce | None


def summary_of(sound: Sound) -> SoundSummary:
    return SoundSummary(id=sound.id, name=sound.name, media_type=sound.media_type, size=sound.size)


@beyond_commands
def summaries(snapshot: Snapshot) -> list[SoundSummary]:
    """Returns the campaign's sounds. They are secret, so the caller must check that the GM is asking."""
    return [summary_of(sound) for sound in sounds.playable(snapshot.campaign)]


def _is_playable(snapshot: Snapshot, sound_id: str) -> bool:
    return any(sound.id == sound_id for sound in summaries(snapshot))


def _music_of_map(snapshot: Snapshot, map_id: str | None) -> str | None:
    if map_id is None:
        return None
    board = snapshot.load([map_id], Board).get(map_id)
    return board.music if board else None


def _music(snapshot: Snapshot, viewer: Viewer) -> str | None:
    """Returns the GM's own choice, or else the music of the map that is fought on, or of the scene or map shown."""
    stage = snapshot.stage_in(viewer.group)
    if stage.music_stopped:
        return None
    encounter = shown_encounter(snapshot, viewer)
    candidates = (
        stage.chosen_music,
        _music_of_map(snapshot, encounter.map if encounter else None),
        stage.scene.music if stage.scene else None,
        _music_of_map(snapshot, own_map(snapshot, viewer)),
    )
    for sound_id in candidates:
        if sound_id and _is_playable(snapshot, sound_id):
            return sound_id
    return None


def heard_by(snapshot: Snapshot, viewer: Viewer) -> Heard:
    """Returns what a viewer hears in their group. Sounds that have been deleted are passed over."""
    once = snapshot.stage_in(viewer.group).played_once
    if once and not _is_playable(snapshot, once.sound):
        once = None
    return Heard(_music(snapshot, viewer), once)


def music_view(campaign_id: str, heard: Heard, url_name: str) -> MusicView | None:
    """Returns the music's address. Pages and the API serve a sound under different names."""
    if heard.music is None:
        return None
    return MusicView(url=reverse(url_name, args=[campaign_id, heard.music]))


def played_once_view(campaign_id: str, heard: Heard, url_name: str) -> PlayedOnceView | None:
    if heard.once is None:
        return None
    url = reverse(url_name, args=[campaign_id, heard.once.sound])
    return PlayedOnceView(id=heard.once.id, number=heard.once.number, url=url)


def _ids_heard_by(seat: Seat) -> set[str | None]:
    """Returns the sounds that a member hears in any of their groups, or on the shared screen."""
    viewers = [Viewer(), seat.viewer]
    for group_id in seat.stored.groups_of(seat.user.id):
        viewers.append(seat.stored.placed(seat.viewer, group_id))
    sound_ids: set[str | None] = set()
    for viewer in viewers:
        heard = heard_by(seat.stored.seen_by(viewer), viewer)
        sound_ids.add(heard.music)
        if heard.once:
            sound_ids.add(heard.once.sound)
    return sound_ids


def find_sound(seat: Seat, sound_id: str) -> Sound:
    """Returns a sound. Raises MissingError alike if there is none, and if a player asks for one that is not playing."""
    sound = sounds.playable(seat.campaign).filter(id=sound_id).first()
    if sound is None or not (seat.viewer.gm or sound.id in _ids_heard_by(seat)):
        raise MissingError
    return sound
