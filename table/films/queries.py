"""Reads a campaign's film through the game's own part for films."""

from core.storage.snapshot import Snapshot
from rules.characters import Character, Viewer
from rules.core.base import View
from rules.core.parts.films import FILM, Films
from rules.errors import MissingError


def films_of(snapshot: Snapshot) -> Films:
    """Returns the game's part for films. Raises `MissingError` in a game without one, which has no such pages."""
    if snapshot.game.films is None:
        raise MissingError
    return snapshot.game.films


def film_view(snapshot: Snapshot, viewer: Viewer) -> View:
    """Returns the film that is running, or else the last one, as the viewer may see it."""
    return films_of(snapshot).show(snapshot.singles.get(FILM), viewer)


def possible_earners(snapshot: Snapshot) -> tuple[tuple[str, str], ...]:
    """Returns the ids and names of the party, and of those who have left it since a mission was given to them."""
    names = {character.id: character.name for character in snapshot.collection("party")}
    earner_ids = films_of(snapshot).earner_ids(snapshot.singles.get(FILM))
    for character in snapshot.load(earner_ids, Character).values():
        if not character.binned:
            names[character.id] = character.name
    return tuple(names.items())
