"""The film that a team is in, or has last come back from. `commands/films.py` changes it."""

from typing import Self

from pydantic import Field

from rules.characters import Viewer
from rules.core.base import Frozen, Key, Label, Line, View
from rules.core.events import GM_ONLY, Readers
from rules.core.groups.knowledge import Knowledge, KnownInParts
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


def _changed(ids: tuple[str, ...], before: tuple[str, ...], after: tuple[str, ...]) -> tuple[str, ...]:
    """Returns some ids with those that were added between `before` and `after`, and without those that went."""
    added = set(after) - set(before)
    removed = set(before) - set(after)
    return tuple(sorted((set(ids) | added) - removed))


class MissionNews(Knowledge):
    """The ids of the missions that one group of a split party has been given, and of those that it knows are done."""

    given: tuple[Key, ...] = ()
    done: tuple[Key, ...] = ()

    @classmethod
    def of(cls, state: "Film") -> Self:
        given = sorted(mission.id for mission in state.missions if not mission.secret)
        done = sorted(mission.id for mission in state.missions if mission.done)
        return cls(given=tuple(given), done=tuple(done))

    def put_in(self, state: "Film") -> "Film":
        missions = []
        for mission in state.missions:
            missions.append(mission.but(secret=mission.id not in self.given, done=mission.id in self.done))
        return state.but(missions=tuple(missions))

    def after_seeing(self, before: "Film", after: "Film") -> Self:
        old, new = self.of(before), self.of(after)
        return self.but(given=_changed(self.given, old.given, new.given), done=_changed(self.done, old.done, new.done))

    def pooled_with(self, other: Self, state: "Film") -> Self:
        return self.but(given=_changed(self.given, (), other.given), done=_changed(self.done, (), other.done))


class Film(KnownInParts):
    """A campaign stores one film. The next one replaces it."""

    knowledge_type = MissionNews

    title: Line = ""
    running: bool = False
    missions: tuple[Mission, ...] = ()
    apart: dict[Key, MissionNews] = {}

    def continues(self, earlier: Self) -> bool:
        return earlier.running or not self.running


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
