"""The film that a team is in or has last come back from. Its game has the commands, and says what a reward is."""

from pydantic import Field

from rules.characters import Viewer
from rules.core.base import Frozen, Key, Label, Line, View
from rules.core.events import GM_ONLY, Readers
from rules.core.play import Play

MOST_MISSIONS = 50


class Mission(Frozen):
    id: Key
    name: Label
    reward: Line
    secret: bool = Field(False, description="Players learn of it only if it is done, when it is paid.")
    done: bool = False
    earners: tuple[Key, ...] = Field((), description="Who is paid for it. By default, every survivor.")

    @property
    def known_to(self) -> Readers:
        return GM_ONLY if self.secret else None


class Film(Frozen):
    title: Line = ""
    running: bool = False
    missions: tuple[Mission, ...] = ()


class FilmView(View):
    title: str
    running: bool
    missions: tuple[Mission, ...]


def film_of(play: Play) -> Film:
    found = play.others.get("film")
    return found if isinstance(found, Film) else Film()


def show_film(film: Film, viewer: Viewer) -> FilmView:
    """Who earns a mission is for the GM, since it may name a character who is hidden."""
    missions = film.missions if viewer.gm else tuple(each.but(earners=()) for each in film.missions if not each.secret)
    return FilmView(title=film.title, running=film.running, missions=missions)
