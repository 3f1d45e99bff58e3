"""Reads the state of a campaign's film.

A film is one adventure of 無限恐怖, in which the party is sent into the world of a horror film to carry out missions.
"""

from core.storage.snapshot import Snapshot
from rules.characters import Character, Viewer
from rules.core.base import View
from rules.core.parts.films import FILM, Films
from rules.errors import MissingError


def films_of(snapshot: Snapshot) -> Films:
    """Returns the game's rules for films. Raises `MissingError` if it has none, so that its film pages are 404s."""
    if snapshot.game.films is None:
        raise MissingError
    return snapshot.game.films


def film_view(snapshot: Snapshot, viewer: Viewer) -> View:
    """Returns the film that is running, or else the last one, as the viewer may see it."""
    return films_of(snapshot).show(snapshot.singles.get(FILM), viewer)


def possible_earners(snapshot: Snapshot) -> tuple[tuple[str, str], ...]:
    """Returns the id and name of each character who could be credited with a mission.

    They are the party, and anyone who has left it since being credited with one, unless they are in the bin.
    """
    names = {character.id: character.name for character in snapshot.collection("party")}
    earner_ids = films_of(snapshot).earner_ids(snapshot.singles.get(FILM))
    for character in snapshot.load(earner_ids, Character).values():
        if not character.binned:
            names[character.id] = character.name
    return tuple(names.items())
