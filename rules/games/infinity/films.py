"""The film that a team is in, or has last come back from. `commands/films.py` changes it."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import Field

from rules.characters import Viewer
from rules.core.base import Frozen, Key, Label, Line, View
from rules.core.events import GM_ONLY, Readers
from rules.core.groups.knowledge import Knowledge, KnownInParts, Meeting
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


News = Literal["given", "done"]
"""These are the fields of `MissionNews`."""


class QuietNews(Frozen):
    """A piece of news that some members had in a group, and have not told to those who are with them now."""

    mission: Key
    news: News
    knowers: tuple[str, ...]
    groups: tuple[Key, ...]
    """It is told if one of these groups shares what happened."""


class Film(KnownInParts):
    """A campaign stores one film. The next one replaces it."""

    knowledge_type = MissionNews

    title: Line = ""
    running: bool = False
    missions: tuple[Mission, ...] = ()
    apart: dict[Key, MissionNews] = {}
    quiet: tuple[QuietNews, ...] = ()

    def continues(self, earlier: Self) -> bool:
        return earlier.running or not self.running

    def _find_quiet(self, mission_id: str, news: News) -> QuietNews | None:
        for quiet in self.quiet:
            if quiet.mission == mission_id and quiet.news == news:
                return quiet
        return None

    def knowers(self, mission_id: str, news: News) -> Readers:
        """Returns those to whom some news of a mission is kept. With None, anyone has it whose group does."""
        quiet = self._find_quiet(mission_id, news)
        return quiet.knowers if quiet else None

    def told(self, mission_id: str, news: News, user_ids: Sequence[str] | None = None) -> Self:
        """Returns the film once some members, or with None everyone, may have a piece of news that was kept quiet."""
        quiet = self._find_quiet(mission_id, news)
        if quiet is None:
            return self
        others = tuple(other for other in self.quiet if other is not quiet)
        if user_ids is None:
            return self.but(quiet=others)
        return self.but(quiet=(*others, quiet.but(knowers=tuple(sorted({*quiet.knowers, *user_ids})))))

    def _after_hearing(self, mission_id: str, news: News, earlier: "Film", meeting: Meeting) -> Self:
        """Returns the film with a piece of news that someone brings to a meeting kept quiet, or shared."""
        quiet = self._find_quiet(mission_id, news)
        if quiet:
            if not meeting.is_shared or set(quiet.groups).isdisjoint(meeting.earlier_ids):
                return self
            is_everyone_here = len(meeting.keys) == 1
            return self.told(mission_id, news, None if is_everyone_here else meeting.present)

        group_ids = tuple(key for key, known in earlier.apart.items() if mission_id in getattr(known, news))
        knowers = tuple(user_id for user_id, homes in meeting.homes.items() if set(homes).intersection(group_ids))
        if meeting.is_shared or not earlier.apart or set(knowers).issuperset(meeting.present):
            return self
        quiet = QuietNews(mission=mission_id, news=news, knowers=knowers, groups=group_ids)
        return self.but(quiet=(*self.quiet, quiet))

    def after_meeting(self, earlier: "Film", meeting: Meeting) -> Self:
        pool = earlier.pooled(earlier.knowledge_of(group_id) for group_id in meeting.earlier_ids)
        film = self.stored_with({key: self.knowledge_of(key) for key in meeting.keys} | {meeting.key: pool})
        for mission_id in pool.given:
            film = film._after_hearing(mission_id, "given", earlier, meeting)
        for mission_id in pool.done:
            film = film._after_hearing(mission_id, "done", earlier, meeting)
        return film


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
        given_to = film.knowers(mission.id, "given")
        if viewer.gm:
            missions.append(mission.but(secret=mission.secret or given_to is not None))
        elif not mission.secret and viewer.among(given_to):
            is_done = mission.done and viewer.among(film.knowers(mission.id, "done"))
            missions.append(mission.but(earners=(), done=is_done))
    return FilmView(title=film.title, running=film.running, missions=tuple(missions))


def _as_prepared(versions: list[Film]) -> Film:
    """Returns one film with none of its missions done. A mission that was ever secret is so again."""
    secret_ids = set()
    latest = versions[0]
    for version in versions:
        if version.running:
            latest = version
        for mission in version.missions:
            if mission.secret:
                secret_ids.add(mission.id)

    missions = []
    for number, mission in enumerate(latest.missions, start=1):
        is_secret = mission.id in secret_ids
        missions.append(Mission(id=f"mission-{number}", name=mission.name, reward=mission.reward, secret=is_secret))
    return Film(title=latest.title, missions=tuple(missions))


def films_as_prepared(versions: list[Film]) -> list[Film]:
    """Returns each film that has missions as it was before play, given the stored film's versions from the oldest."""
    versions_by_film: list[list[Film]] = []
    for version in versions:
        if versions_by_film and version.continues(versions_by_film[-1][-1]):
            versions_by_film[-1].append(version)
        else:
            versions_by_film.append([version])
    films = [_as_prepared(own_versions) for own_versions in versions_by_film]
    return [film for film in films if film.missions]
