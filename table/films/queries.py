from core.storage.snapshot import Snapshot
from rules import registry
from rules.characters import Viewer
from rules.core.films import Film, FilmView, show_film
from rules.errors import MissingError


def film_view(snapshot: Snapshot, viewer: Viewer) -> FilmView:
    if not registry.commands(snapshot.game, "film"):
        raise MissingError
    return show_film(snapshot.singles.get("film") or Film(), viewer)
