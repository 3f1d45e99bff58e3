"""The film that a team is in, or has last come back from. `commands/films.py` changes it."""

from pydantic import Field

from rules.characters import Viewer
from rules.core.base import Frozen, Key, Label, Line, View
from rules.core.events import GM_ONLY, Readers
from rules.core.parts.films import FILM
from rules.core.play import Play

MOST_MISSIONS = 50


class Mission(Frozen):
    """A task in a film, and what the Lord God pays for it."""

    id: Key
    name: Label
    reward: Line
    secret: bool = Field(False, description="Players learn of it only if it is done, when it is paid.")
    done: bool = False
    earners: tuple[Key, ...] = Field((), description="These characters are paid. By default, every survivor is.")

    @property
    def known_to(self) -> Readers:
        return GM_ONLY if self.secret else None


class Film(Frozen):
    """A campaign stores one film. The next one replaces it."""

    title: Line = ""
    running: bool = False
    missions: tuple[Mission, ...] = ()


class FilmView(View):
    """A film as one viewer may see it."""

    title: str
    running: bool
    missions: tuple[Mission, ...]


def film_of(play: Play) -> Film:
    """Returns the campaign's film, which is a blank one until the first has begun."""
    film = play.others.get(FILM)
    return film if isinstance(film, Film) else Film()


def show_film(film: Film, viewer: Viewer) -> FilmView:
    """Returns the film without what is the GM's: secret missions, and earners, who may be hidden characters."""
    missions = []
    for mission in film.missions:
        if viewer.gm:
            missions.append(mission)
        elif not mission.secret:
            missions.append(mission.but(earners=()))
    return FilmView(title=film.title, running=film.running, missions=tuple(missions))


def film_as_prepared(versions: list[Film]) -> Film | None:
    """Returns the latest film that had missions, with none of them done. One that was ever secret is so again."""
    with_missions = [film for film in versions if film.missions]
    if not with_missions:
        return None
    secret_ids = {mission.id for film in with_missions for mission in film.missions if mission.secret}
    latest = with_missions[-1]
    missions = []
    for number, mission in enumerate(latest.missions, start=1):
        is_secret = mission.id in secret_ids
        missions.append(Mission(id=f"mission-{number}", name=mission.name, reward=mission.reward, secret=is_secret))
    return Film(title=latest.title, missions=tuple(missions))
