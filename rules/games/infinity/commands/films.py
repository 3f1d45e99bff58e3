"""A film's missions, and the return to the Lord God's space."""

from typing import Literal

from pydantic import Field, field_validator

from rules.core.base import MILLION, Key, Label, Level
from rules.core.commands.base import Command
from rules.core.events import GM_ONLY, narrowest
from rules.core.figures import Step, Working
from rules.core.mentions import CharacterId
from rules.core.secrets.withdrawals import Withdrawal
from rules.core.text import Name
from rules.errors import RuleError
from rules.games.infinity.chapters import genes
from rules.games.infinity.derived import scores, vitals
from rules.games.infinity.economy import costs, ledger, sums
from rules.games.infinity.economy.sums import SignedSumText, Sum
from rules.games.infinity.films import MOST_MISSIONS, Film, Mission, film_of
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.traits import RANKS, legend_level
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.words import WORDS

XP_FOR_LEGENDARY_INTELLIGENCE = 3


class FilmCommand(Command):
    address = "film"
    gm_only = True


def _running(play: InfinityPlay) -> Film:
    film = film_of(play)
    if not film.running:
        raise RuleError("no_film")
    return film


def _mission(film: Film, key: str) -> Mission:
    found = next((each for each in film.missions if each.id == key), None)
    if found is None:
        raise RuleError("mission_gone")
    return found


def _reward(typed: str) -> str:
    amount, taken = sums.parse_signed_sum(typed)
    if max(amount.points, amount.xp, *amount.plots.values()) > MILLION:
        raise RuleError("ledger_full", most=f"{MILLION:,}")
    return f"{'-' * taken}{amount}"


def _withdraw_lines(play: InfinityPlay, mission: Mission, *codes: str) -> None:
    """Has the event that was just emitted take the mission's lines with these codes out of the story."""
    withdrawal = Withdrawal(codes=codes, about=mission.id, since="film_began", name=mission.name)
    play.annotate(len(play.events) - 1, withdraws=withdrawal.model_dump(mode="json"))


class BeginFilm(FilmCommand):
    """Until the team returns, the Lord God sells and repairs nothing unless the GM forces it."""

    needs_party = True
    type: Literal["begin_film"] = "begin_film"
    title: Label

    def run(self, play: InfinityPlay) -> None:
        if (film := film_of(play)).running:
            raise RuleError("film_is_running", title=film.title)
        play.others["film"] = Film(title=self.title, running=True)
        # The team goes in with what it has bought, so no purchase can be undone from under the film.
        play.relied_on.update(character.id for character in play.party)
        play.emit("film_began", title=self.title)


class AddMission(FilmCommand):
    """A reward with a minus in front is a penalty, which takes what each has if that is less."""

    type: Literal["add_mission"] = "add_mission"
    name: Label
    reward: SignedSumText
    secret: bool = False

    def run(self, play: InfinityPlay) -> None:
        film = _running(play)
        if len(film.missions) >= MOST_MISSIONS:
            raise RuleError("too_many_missions", most=MOST_MISSIONS)
        mission = Mission(id=play.dice.new_id(), name=self.name, reward=_reward(self.reward), secret=self.secret)
        play.others["film"] = film.but(missions=(*film.missions, mission))
        play.emit("mission_given", about=mission.id, name=mission.name, reward=mission.reward, only=mission.known_to)
        play.result["mission"] = mission.id


class EditMission(FilmCommand):
    """Changes the fields that are given."""

    for_archived = True
    type: Literal["edit_mission"] = "edit_mission"
    mission: Key
    name: Label | None = None
    reward: SignedSumText | None = None
    done: bool | None = None
    secret: bool | None = None
    earners: tuple[CharacterId, ...] | None = Field(None, max_length=200, description="Empty for every survivor.")

    @field_validator("earners", mode="before")
    @classmethod
    def _without_the_blank(cls, earners: object) -> object:
        """A form cannot send an empty list, so the page always adds a dash to it."""
        if isinstance(earners, list | tuple):
            return [earner for earner in earners if earner != "-"]
        return earners

    def _report(self, play: InfinityPlay, old: Mission, new: Mission) -> None:
        if old.secret and not new.secret:
            play.emit("mission_given", about=new.id, name=new.name, reward=new.reward)
        if new.done and not old.done:
            play.emit("mission_done", about=new.id, name=new.name, only=new.known_to)
        if old.done and not new.done:
            # Players who never heard that it was done are not told that it is open again.
            readers = narrowest(old.known_to, new.known_to)
            play.emit("mission_reopened", about=new.id, name=new.name, only=readers)
            _withdraw_lines(play, old, "mission_done")
        if new.secret and not old.secret:
            play.emit("mission_changed", name=new.name, only=GM_ONLY)
            _withdraw_lines(play, old, "mission_given", "mission_done", "mission_reopened")
        if (old.done, old.secret) == (new.done, new.secret):
            play.emit("mission_changed", name=new.name, only=GM_ONLY)

    def run(self, play: InfinityPlay) -> None:
        film = _running(play)
        old = _mission(film, self.mission)
        new = old.but(**self.model_dump(include={"name", "done", "secret"}, exclude_none=True))
        if self.reward is not None:
            new = new.but(reward=_reward(self.reward))
        if self.earners is not None:
            new = new.but(earners=tuple(dict.fromkeys(map(str, self.earners))))
        play.others["film"] = film.but(missions=tuple(new if each is old else each for each in film.missions))
        self._report(play, old, new)


class RemoveMission(FilmCommand):
    """Takes a mission off the list."""

    type: Literal["remove_mission"] = "remove_mission"
    mission: Key

    def run(self, play: InfinityPlay) -> None:
        film = _running(play)
        old = _mission(film, self.mission)
        play.others["film"] = film.but(missions=tuple(each for each in film.missions if each is not old))
        play.emit("mission_removed", name=old.name, only=old.known_to)
        if old.done:
            _withdraw_lines(play, old, "mission_done")


def _pay(play: InfinityPlay, character: str, name: Name, reward: str) -> None:
    amount, taken = sums.parse_signed_sum(reward)
    if not taken:
        ledger.transfer(play, character, Sum(), amount, name)
        return
    held = ledger.balance(play[character].sheet)
    plots = {rank: count for rank in RANKS if (count := min(held.plots.get(rank, 0), amount.plots.get(rank, 0)))}
    payable = Sum(points=min(held.points, amount.points), xp=min(held.xp, amount.xp), plots=plots)
    ledger.transfer(play, character, payable, Sum(), name)


def _renew(play: InfinityPlay, character: str) -> None:
    genes.end_danger(play, character)
    costs.renew(play, character, "a_scene", "a_day", "a_film")
    c = play.put(play[character].but(used=()))
    if play.ruleset.chapters.genes and c.sheet.gene_lock in (1, 2) and not genes.has_mastered(c, c.sheet.gene_lock):
        play.change_sheet(character, gene_practice=c.sheet.gene_practice + genes.PRACTICE)


class ReturnHome(FilmCommand):
    """Ends the film: pays each survivor for its missions, and renews all that works once in a film."""

    needs_party = True
    type: Literal["return_home"] = "return_home"
    xp: Level | None = Field(None, description="For each survivor, before what Intelligence adds. By default 10.")

    def survivors(self, play: InfinityPlay) -> list[InfinityCharacter]:
        return [each for each in play.party if not vitals.is_dead_or_destroyed(each)]

    def run(self, play: InfinityPlay) -> None:
        film, xp = _running(play), play.ruleset.prices.film_xp if self.xp is None else self.xp
        done = [each for each in film.missions if each.done]
        play.emit("film_ended", title=film.title)
        for each in done:
            if each.secret:
                play.emit("mission_done", about=each.id, name=each.name)
        for before in self.survivors(play):
            play.limit(not before.encounter, "busy_fighting", character=before.name)
            for mission in done:
                if before.id in mission.earners or not mission.earners:
                    _pay(play, before.id, mission.name, mission.reward)
            insight = XP_FOR_LEGENDARY_INTELLIGENCE * legend_level(
                scores.attribute_score(before.without_temporary_effects(), "intelligence")
            )
            _pay(play, before.id, WORDS["survived"], f"{xp + insight}XP")
            _renew(play, before.id)
            was, now = (str(ledger.balance(each.sheet)) for each in (before, play[before.id]))
            play.emit("paid", character=play[before.id], before=was, after=now, only=before.open_to)
        missions = tuple(each.but(secret=each.secret and not each.done) for each in film.missions)
        play.others["film"] = film.but(running=False, missions=missions)

    def preview(self, play: InfinityPlay) -> Working:
        play.forced = True
        self.run(play)
        paid = [event.values for event in play.events if event.code == "paid"]
        steps = (Step(label=each["character"]["name"], shows=f"{each['before']} → {each['after']}") for each in paid)
        return Working(steps=tuple(steps), result=str(len(paid)), caption=WORDS["survivors"])


COMMANDS = (BeginFilm, AddMission, EditMission, RemoveMission, ReturnHome)
