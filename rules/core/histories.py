"""A history is a list that only grows, such as the record of growth or a ledger.

Every command stores again the characters that it changes, so a character holds only the recent lines of a history.
The older ones move into volumes. A volume is a state of its own, which no command needs to load.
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
    """Adds a line to the end of one of a character's histories."""
    character = play[key]
    play.put(character.with_history(name, (*character.histories()[name], line)))
    move_old_lines(play, key)


def move_old_lines(play: Play, key: str) -> None:
    """Moves the oldest lines of each history into new volumes, until few enough are left on the character."""
    character = play[key]
    for name, lines in character.histories().items():
        while len(lines) > MOST_RECENT_LINES:
            fields = {"id": play.dice.new_id(), "character": key, name: lines[:LINES_IN_A_VOLUME]}
            volume = character.volume_type.model_validate(fields)
            play.others[volume.id] = volume
            lines = lines[LINES_IN_A_VOLUME:]
            volumes = character.volumes | {name: (*character.volumes.get(name, ()), volume.id)}
            character = character.with_history(name, lines).but(volumes=volumes)
    play.put(character)


def follow_an_edit(play: Play, before: Character) -> None:
    """An edit that gives a history's lines replaces the whole history, just as the API shows the whole of it."""
    character = play[before.id]
    volumes = dict(character.volumes)
    for name, lines in character.histories().items():
        if lines != before.histories()[name]:
            volumes.pop(name, None)
    play.put(character.but(volumes=volumes))
    move_old_lines(play, character.id)


def share_with_a_copy(play: Play, original: Character, copy: str) -> None:
    """Gives a copy of a sheet the older lines of the histories on that sheet. Growth is not on the sheet."""
    volumes = dict(play[copy].volumes)
    for name, shared in original.volumes.items():
        if name != "growth":
            volumes[name] = (*shared, *volumes.get(name, ()))
            # The write that made a volume must not be undone while the copy needs it.
            play.relied_on.update(shared)
    play.put(play[copy].but(volumes=volumes))


def volume_ids(character: Character) -> list[str]:
    return [key for keys in character.volumes.values() for key in keys]


def whole(character: C, volumes: Mapping[str, Volume]) -> C:
    """Returns the character with every line of its histories on it, as a file or the API gives it."""
    for name, recent in character.histories().items():
        older: list[Frozen] = []
        for key in character.volumes.get(name, ()):
            if key in volumes:
                older += getattr(volumes[key], name)
        if older:
            character = character.with_history(name, (*older, *recent))
    return character.but(volumes={})
