"""Keeps a character's histories short. A history is a list that only grows, such as the record of growth or a ledger.

A command saves the whole of each character that it changes, so a long history would slow every command down.
A character therefore holds only the recent lines, and the older ones move into volumes. A volume is stored apart from
the character, and no command needs to load it.
"""

from collections.abc import Mapping
from typing import TypeVar

from rules.characters import Character, Volume
from rules.core.base import Frozen
from rules.core.play import Play

LINES_IN_A_VOLUME = 100
MOST_RECENT_LINES = 2 * LINES_IN_A_VOLUME

C = TypeVar("C", bound=Character)


def append(play: Play, key: str, name: str, line: Frozen) -> None:
    """Adds a line to the end of a history. `key` is the character's id, and `name` is the history's name."""
    character = play[key]
    lines = character.histories()[name]
    play.put(character.with_history(name, (*lines, line)))
    move_old_lines(play, key)


def move_old_lines(play: Play, key: str) -> None:
    """Moves the oldest lines of each history into new volumes, until few enough are left. `key` is a character's id."""
    character = play[key]
    for name, lines in character.histories().items():
        while len(lines) > MOST_RECENT_LINES:
            volume = _add_volume(play, character, name, lines[:LINES_IN_A_VOLUME])
            lines = lines[LINES_IN_A_VOLUME:]
            earlier_ids = character.volumes.get(name, ())
            volumes = character.volumes | {name: (*earlier_ids, volume.id)}
            character = character.with_history(name, lines).but(volumes=volumes)
    play.put(character)


def _add_volume(play: Play, character: Character, history_name: str, lines: tuple[Frozen, ...]) -> Volume:
    """Creates a volume with these lines, and adds it to the states that the command saves."""
    fields = {"id": play.dice.new_id(), "character": character.id, history_name: lines}
    volume = character.volume_type.model_validate(fields)
    play.others[volume.id] = volume
    return volume


def replace_edited_histories(play: Play, before: Character) -> None:
    """Lets go of the volumes of each history whose lines an edit has changed since `before`.

    The API shows a history whole. So an edit that gives its lines gives all of them, and not only the recent ones.
    """
    character = play[before.id]
    lines_before = before.histories()
    volumes = dict(character.volumes)
    for name, lines in character.histories().items():
        if lines != lines_before[name]:
            volumes.pop(name, None)
    play.put(character.but(volumes=volumes))
    move_old_lines(play, character.id)


def share_volumes_with_copy(play: Play, original: Character, copy_id: str) -> None:
    """Gives a copy of a character the older lines of the histories that are on the copied sheet."""
    copy = play[copy_id]
    volumes = dict(copy.volumes)
    for name, shared_ids in original.volumes.items():
        # The record of growth is not on the sheet, so a copy starts without one.
        if name == "growth":
            continue
        volumes[name] = (*shared_ids, *volumes.get(name, ()))
        # The command that made a volume must not be undone while the copy needs that volume.
        play.relied_on.update(shared_ids)
    play.put(copy.but(volumes=volumes))


def volume_ids(character: Character) -> list[str]:
    """Returns the ids of the volumes of all the character's histories."""
    all_ids: list[str] = []
    for ids_of_one_history in character.volumes.values():
        all_ids.extend(ids_of_one_history)
    return all_ids


def with_whole_histories(character: C, volumes: Mapping[str, Volume]) -> C:
    """Returns the character with the lines of its volumes put back on it, which is how a file or the API gives it.

    `volumes` has the loaded volumes by their ids. A volume that is missing from it is skipped.
    """
    for name, recent_lines in character.histories().items():
        older_lines: list[Frozen] = []
        for volume_id in character.volumes.get(name, ()):
            if volume_id in volumes:
                older_lines.extend(getattr(volumes[volume_id], name))
        if older_lines:
            character = character.with_history(name, (*older_lines, *recent_lines))
    return character.but(volumes={})
