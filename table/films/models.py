"""Declares how the film is stored. It is undone like any other state."""

from typing import ClassVar

from core.models import Record
from core.storage.kinds import Kind, KindManager
from rules.core.base import Frozen
from rules.core.game import Game
from rules.core.parts.films import FILM


def _film_type(game: Game) -> type[Frozen]:
    """Returns the game's type of film. In a game without films, the bare `Frozen` refuses every field."""
    return game.films.state_type if game.films else Frozen


class Film(Record):
    """Stores the film that is running, or else the last one, in a game that has films."""

    objects: ClassVar[KindManager] = KindManager(Kind(FILM, Frozen, in_game=_film_type, path="film"))

    class Meta:
        proxy = True
