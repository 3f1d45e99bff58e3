"""The commands that begin a film, manage its missions, and bring the team back to the Lord God's space."""

from typing import Literal

from pydantic import Field, field_validator

from rules.core.base import MILLION, Key, Label, Level
from rules.core.commands.base import Command
from rules.core.events import GM_ONLY, narrowest
from rules.core.figures import Step, Working
from rules.core.groups.untold import members_here
from rules.core.mentions import CharacterId
from rules.core.parts.films import FILM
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
"""A survivor gets this much more experience for each level of legendary Intelligence."""
STAGES_PRACTISED_IN_FILMS = (1, 2)
"""Surviving a film counts as practice towards mastering these stages of the gene lock."""


class FilmCommand(Command):
    """A command that the GM sends to the campaign's film."""

    address = "film"
    gm_only = True


def _running_film(play: InfinityPlay) -> Film:
    """Returns the film that the team is in. Raises RuleError if it is in none."""
    film = film_of(play)
    if not film.running:
        raise RuleError("no_film")
    return film


def _find_mission(film: Film, mission_id: str) -> Mission:
    """Returns one of a film's missions. Raises RuleError if it has been removed."""
    for mission in film.missions:
        if mission.id == mission_id:
            return mission
    raise RuleError("mission_gone")


def _normalize_reward(typed: str) -> str:
    """Returns a reward as it is stored. Raises RuleError if it is more than a ledger can hold."""
    amount, is_penalty = sums.parse_signed_sum(typed)
    if max(amount.points, amount.xp, *amount.plots.values()) > MILLION:
        raise RuleError("ledger_full", most=f"{MILLION:,}")
    return f"-{amount}" if is_penalty else str(amount)


def _withdraw_lines(play: InfinityPlay, mission: Mission, *codes: str) -> None:
    """Has the event that was just emitted take the mission's lines with these codes out of the story."""
    withdrawal = Withdrawal(codes=codes, about=mission.id, since="film_began", name=mission.name)
    play.annotate(len(play.events) - 1, withdraws=withdrawal.model_dump(mode="json"))


class BeginFilm(FilmCommand):
    """Begins a film. Until the team returns, the Lord God sells and repairs nothing unless the GM forces it."""

    needs_party = True
    concerns_everyone = True
    type: Literal["begin_film"] = "begin_film"
    title: Label

    def run(self, play: InfinityPlay) -> None:
        film = film_of(play)
        if film.running:
            raise RuleError("film_is_running", title=film.title)
        play.others[FILM] = Film(title=self.title, running=True)
        # The team goes in with what it has bought, so no purchase can be undone from under the film.
        play.relied_on.update(character.id for character in play.party)
        play.emit("film_began", title=self.title)


class AddMission(FilmCommand):
    """Adds a mission to the film.

    A reward with a minus in front is a penalty. A character who cannot pay all of it loses what they have.
    """

    type: Literal["add_mission"] = "add_mission"
    name: Label
    reward: SignedSumText
    secret: bool = False

    def run(self, play: InfinityPlay) -> None:
        film = _running_film(play)
        if len(film.missions) >= MOST_MISSIONS:
            raise RuleError("too_many_missions", most=MOST_MISSIONS)
        mission = Mission(
            id=play.dice.new_id(), name=self.name, reward=_normalize_reward(self.reward), secret=self.secret
        )
        play.others[FILM] = film.but(missions=(*film.missions, mission))
        play.emit("mission_given", about=mission.id, name=mission.name, reward=mission.reward, only=mission.known_to)
        play.result["mission"] = mission.id


class EditMission(FilmCommand):
    """Changes a mission. The fields that are left out stay as they are."""

    for_archived = True
    type: Literal["edit_mission"] = "edit_mission"
    mission: Key
    name: Label | None = None
    reward: SignedSumText | None = None
    done: bool | None = None
    secret: bool | None = None
    earners: tuple[CharacterId, ...] | None = Field(
        None, max_length=200, description="These characters are paid. If the list is empty, every survivor is."
    )

    @field_validator("earners", mode="before")
    @classmethod
    def _without_the_blank(cls, earners: object) -> object:
        """Drops the dash that the page always adds to the list, because a form cannot send an empty one."""
        if isinstance(earners, list | tuple):
            return [earner for earner in earners if earner != "-"]
        return earners

    def _report(self, play: InfinityPlay, old: Mission, new: Mission) -> None:
        """Logs what has changed about a mission, and withdraws the earlier lines that no longer hold."""
        film = film_of(play)
        given_to = narrowest(new.known_to, film.knowers(new.id, "given"))
        if old.secret and not new.secret:
            play.emit("mission_given", about=new.id, name=new.name, reward=new.reward)
        if new.done and not old.done:
            play.emit("mission_done", about=new.id, name=new.name, only=given_to)
        if old.done and not new.done:
            # Players who never heard that it was done are not told that it is open again.
            readers = narrowest(old.known_to, given_to, film.knowers(new.id, "done"))
            play.emit("mission_reopened", about=new.id, name=new.name, only=readers)
            _withdraw_lines(play, old, "mission_done")
        if new.secret and not old.secret:
            play.emit("mission_changed", name=new.name, only=GM_ONLY)
            _withdraw_lines(play, old, "mission_given", "mission_done", "mission_reopened")
        if old.done == new.done and old.secret == new.secret:
            play.emit("mission_changed", name=new.name, only=GM_ONLY)

    def run(self, play: InfinityPlay) -> None:
        old = _find_mission(_running_film(play), self.mission)
        for _ in play.in_each_group_addressed():
            self._change(play)
        old = self._break_silence(play, old)
        self._report(play, old, _find_mission(film_of(play), self.mission))

    def _break_silence(self, play: InfinityPlay, old: Mission) -> Mission:
        """Tells those addressed of any news here that was kept quiet. Returns the mission as they knew it before."""
        film = film_of(play)
        addressed = members_here(play) if play.group else None
        if self.secret is False and film.knowers(old.id, "given") is not None:
            film = film.told(old.id, "given", addressed)
            old = old.but(secret=True)
        if self.done and film.knowers(old.id, "done") is not None:
            film = film.told(old.id, "done", addressed)
            old = old.but(done=False)
        play.others[FILM] = film
        return old

    def _change(self, play: InfinityPlay) -> None:
        film = film_of(play)
        old = _find_mission(film, self.mission)
        new = old.but(**self.model_dump(include={"name", "done", "secret"}, exclude_none=True))
        if self.reward is not None:
            new = new.but(reward=_normalize_reward(self.reward))
        if self.earners is not None:
            earner_ids = [str(earner) for earner in self.earners]
            new = new.but(earners=tuple(dict.fromkeys(earner_ids)))

        missions = list(film.missions)
        missions[missions.index(old)] = new
        play.others[FILM] = film.but(missions=tuple(missions))


class RemoveMission(FilmCommand):
    """Takes a mission off the list."""

    concerns_everyone = True
    type: Literal["remove_mission"] = "remove_mission"
    mission: Key

    def run(self, play: InfinityPlay) -> None:
        film = _running_film(play)
        old = _find_mission(film, self.mission)
        remaining = [mission for mission in film.missions if mission is not old]
        play.others[FILM] = film.but(missions=tuple(remaining)).told(old.id, "given").told(old.id, "done")
        play.emit("mission_removed", name=old.name, only=narrowest(old.known_to, film.knowers(old.id, "given")))
        if old.done:
            _withdraw_lines(play, old, "mission_done")


def _payable_part(balance: Sum, penalty: Sum) -> Sum:
    """Returns as much of a penalty as a balance holds."""
    plots = {}
    for rank in RANKS:
        count = min(balance.plots.get(rank, 0), penalty.plots.get(rank, 0))
        if count:
            plots[rank] = count
    return Sum(points=min(balance.points, penalty.points), xp=min(balance.xp, penalty.xp), plots=plots)


def _pay(play: InfinityPlay, character_id: str, reason: Name, reward: str) -> None:
    """Enters a reward in a character's ledger, or takes as much of a penalty as they have."""
    amount, is_penalty = sums.parse_signed_sum(reward)
    if is_penalty:
        payable = _payable_part(ledger.balance(play[character_id].sheet), amount)
        ledger.transfer(play, character_id, payable, Sum(), reason)
    else:
        ledger.transfer(play, character_id, Sum(), amount, reason)


def _pay_survivor(play: InfinityPlay, survivor: InfinityCharacter, missions: list[Mission], xp: int) -> None:
    """Pays a survivor for those of the missions that they earned, and gives them the film's experience."""
    for mission in missions:
        if not mission.earners or survivor.id in mission.earners:
            _pay(play, survivor.id, mission.name, mission.reward)
    intelligence = scores.attribute_score(survivor.without_temporary_effects(), "intelligence")
    bonus_xp = XP_FOR_LEGENDARY_INTELLIGENCE * legend_level(intelligence)
    _pay(play, survivor.id, WORDS["survived"], f"{xp + bonus_xp}XP")


def _renew(play: InfinityPlay, character_id: str) -> None:
    """Closes a character's gene lock, and renews all that may be used once a scene, a day or a film."""
    genes.end_danger(play, character_id)
    costs.renew(play, character_id, "a_scene", "a_day", "a_film")
    play.put(play[character_id].but(used=()))


def _practise_gene_lock(play: InfinityPlay, character_id: str) -> None:
    """Gives a survivor a film's practice at their stage of the gene lock, unless they have mastered it."""
    character = play[character_id]
    stage = character.sheet.gene_lock
    if not play.ruleset.chapters.genes or stage not in STAGES_PRACTISED_IN_FILMS:
        return
    if not genes.has_mastered(character, stage):
        play.change_sheet(character_id, gene_practice=character.sheet.gene_practice + genes.PRACTICE)


def _as_ended(film: Film) -> Film:
    """Returns the film once it is over. A secret mission that was done has been paid, so it is a secret no longer."""
    missions = []
    for mission in film.missions:
        if mission.done:
            mission = mission.but(secret=False)
            film = film.told(mission.id, "given").told(mission.id, "done")
        missions.append(mission)
    return film.but(running=False, missions=tuple(missions))


class ReturnHome(FilmCommand):
    """Ends the film: pays each survivor for its missions, and renews all that works once in a film."""

    needs_party = True
    concerns_everyone = True
    type: Literal["return_home"] = "return_home"
    xp: Level | None = Field(
        None, description="Each survivor gets this much experience, and what Intelligence adds. By default it is 10."
    )

    def run(self, play: InfinityPlay) -> None:
        film = _running_film(play)
        if film.apart:
            # What any group of a split party has done is paid for.
            film = film.pooled(film.apart.values()).put_in(film)
        xp = play.ruleset.prices.film_xp if self.xp is None else self.xp
        play.emit("film_ended", title=film.title)

        done_missions = [mission for mission in film.missions if mission.done]
        for mission in done_missions:
            # The players hear of a secret mission only now that it is paid.
            if mission.secret or any(quiet.mission == mission.id for quiet in film.quiet):
                play.emit("mission_done", about=mission.id, name=mission.name)

        survivors = [character for character in play.party if not vitals.is_dead_or_destroyed(character)]
        for survivor in survivors:
            if survivor.encounter:
                play.refuse_unless_forced("busy_fighting", concerning=(survivor.id,), character=survivor.name)
            old_balance = str(ledger.balance(survivor.sheet))
            _pay_survivor(play, survivor, done_missions, xp)
            _renew(play, survivor.id)
            _practise_gene_lock(play, survivor.id)
            new_balance = str(ledger.balance(play[survivor.id].sheet))
            play.emit("paid", character=play[survivor.id], before=old_balance, after=new_balance, only=survivor.open_to)

        play.others[FILM] = _as_ended(film)

    def preview(self, play: InfinityPlay) -> Working:
        """Returns each survivor's balance before and after, by running the command on a play that is thrown away."""
        # The GM should see the figures even while someone is still in a fight.
        play.forced = True
        self.run(play)
        steps = []
        for event in play.events:
            if event.code == "paid":
                values = event.values
                steps.append(Step(label=values["character"]["name"], shows=f"{values['before']} → {values['after']}"))
        return Working(steps=tuple(steps), result=str(len(steps)), caption=WORDS["survivors"])


COMMANDS = (BeginFilm, AddMission, EditMission, RemoveMission, ReturnHome)
