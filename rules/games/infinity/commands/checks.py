"""Checks, contests and extended checks."""

from typing import Any, Literal

from pydantic import Field

from rules.core.base import MILLION, Count, Key, Score
from rules.core.commands.base import CharacterCommand, Rolls
from rules.core.commands.calls import Answering, Calling
from rules.core.effects import Term
from rules.core.events import narrowest
from rules.core.mentions import CharacterId
from rules.core.ruleset import pick
from rules.core.text import Name
from rules.dice.odds import Odds
from rules.errors import InvalidError, RuleError
from rules.games.infinity import actions, conditions, costs, derived, pools
from rules.games.infinity.chapters import genes
from rules.games.infinity.commands.powers import UsePower
from rules.games.infinity.pool_rolls import roll_check as roll_check
from rules.games.infinity.pools import Pool
from rules.games.infinity.sheet import CalledPool, InfinityCharacter, PoolTerms
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.traits import SAVES, WORDS, Again, Attribute, Save, Skill, kind_of


def specialty_term(character: InfinityCharacter, row: str | None, skill: str | None) -> Term:
    if row is None:
        return Term(label=WORDS["specialty"], value=0)
    specialty = pick({each.id or "": each for each in character.sheet.specialties}, row, "specialty")
    if kind_of(specialty.skill) != kind_of(skill or ""):
        raise InvalidError("specialty_mismatch", field="specialty", name=specialty.name)
    return Term(label=specialty.name, value=1)


def _pool(
    character: InfinityCharacter, trait: Attribute | Save, skill: str | None, modifier: int, again: int = 10
) -> Pool:
    if trait in SAVES:
        return pools.save_for(character, trait, modifier, again)
    return pools.pool_for(character, trait, skill, modifier, again)  # type: ignore[arg-type]


class Checking(CharacterCommand, Rolls):
    attribute: Attribute | Save = Field(description="An attribute, or one of the three saves.")
    skill: Skill | None = None
    specialty: Key | None = Field(None, description="A row of the sheet's specialties, for one more die.")
    modifier: Score = 0
    again: Again = 10
    willpower: bool = Field(False, description="Spends one for three more dice.")
    secret: bool = False

    def roller(self, play: InfinityPlay) -> InfinityCharacter:
        return play[self.character]

    def pool(self, play: InfinityPlay) -> Pool:
        character = self.roller(play)
        pool = _pool(character, self.attribute, self.skill, self.modifier, self.again)
        pool = pool.plus(specialty_term(character, self.specialty, self.skill))
        return pools.with_willpower(character, pool, self.willpower)

    def roll(self, play: InfinityPlay, dc: int) -> int:
        pool = self.pool(play)
        successes = roll_check(play, self.character, pool, pool.name, dc, self.secret)
        if self.willpower:
            costs.change_willpower(play, self.character, -1)
        return successes


class Check(Checking):
    """A check against a DC or, with a `task`, one roll of an extended check."""

    type: Literal["check"] = "check"
    dc: Count = 1
    task: Key | None = Field(None, description="A row of the sheet's tasks, which the successes are added to.")

    def roller(self, play: InfinityPlay) -> InfinityCharacter:
        if self.task:
            return genes.without_instinct(play[self.character])
        return play[self.character]

    def run(self, play: InfinityPlay) -> None:
        if self.task and self.willpower:
            raise RuleError("no_willpower_on_tasks")
        tasks = {each.id or "": each for each in play[self.character].sheet.tasks}
        task = pick(tasks, self.task, "task") if self.task else None
        successes = self.roll(play, self.dc)
        if task and self.task:
            tasks[self.task] = task = task.but(progress=min(MILLION, task.progress + successes))
            character = play.change_sheet(self.character, tasks=tuple(tasks.values()))
            readers = narrowest(character.open_to, play.privately(self.secret))
            play.emit(
                "progressed", character=character, name=task.name, progress=task.progress, goal=task.goal, only=readers
            )
            play.result |= {"progress": task.progress, "goal": task.goal}

    def preview(self, play: InfinityPlay) -> Odds:
        return pools.odds(self.pool(play), self.dc)


class Contest(Checking):
    """The opponent rolls first, and their successes are the DC. `faces` are the character's own."""

    type: Literal["contest"] = "contest"
    opponent: CharacterId
    opponent_attribute: Attribute | Save
    opponent_skill: Skill | None = None
    opponent_successes: Score | None = Field(None, description="GM only: their result, if rolled at the table.")

    def theirs(self, play: InfinityPlay) -> Pool:
        return _pool(play[self.opponent], self.opponent_attribute, self.opponent_skill, 0)

    def run(self, play: InfinityPlay) -> None:
        pool = self.theirs(play)
        if self.opponent_successes is None:
            thrown = pool.roll(play.server_dice)
            dc, details = thrown.successes, pool.working(thrown)
        else:
            play.check_gm()
            dc, details = self.opponent_successes, {"total": self.opponent_successes, "notes": []}
        readers = narrowest(play.privately(self.secret), play.known_to(self.character))
        play.emit("resisted", character=play[self.opponent], check=pool.name, details=details, only=readers)
        self.roll(play, max(1, dc))
        play.result["dc"] = max(1, dc) if play.by.reads(play[self.opponent]) else None

    def preview(self, play: InfinityPlay) -> Odds:
        own = self.pool(play)
        if not play.by.reads(play[self.opponent]):
            return pools.half_known_odds(own)
        chance = pools.chance_to_beat(own, self.theirs(play), by=0)
        return Odds(dice=f"{own.size} DP =", terms=own.terms, chance=chance, caption=WORDS["contest_hint"])


class Reel(CharacterCommand, Rolls):
    """The Stamina check of someone reeling, made ahead of their next action. Otherwise a fight makes it for them."""

    type: Literal["reel"] = "reel"

    def run(self, play: InfinityPlay) -> None:
        if derived.status(play[self.character]) != "reeling":
            raise RuleError("not_reeling", character=play[self.character].name)
        play.result["success"] = passed = actions.reel(play, self.character, play.dice)
        play.put(play[self.character].but(steadied=passed))


class PutOut(CharacterCommand, Rolls):
    """A standard action: each success of a reflex roll takes a point off the character's own burning."""

    type: Literal["put_out"] = "put_out"
    modifier: Score = Field(0, description="Rolling on the ground gives 2.")

    def run(self, play: InfinityPlay) -> None:
        if not conditions.worst(play[self.character], conditions.BURNING):
            raise RuleError("not_burning", character=play[self.character].name)
        if actions.spend_from_sheet(play, self.character):
            pool = pools.save_for(play[self.character], "reflex", self.modifier)
            successes = roll_check(play, self.character, pool, WORDS["put_out"], 1)
            conditions.ease(play, self.character, conditions.BURNING, successes)


def called_pool(character: InfinityCharacter, terms: PoolTerms) -> Pool:
    return _pool(character, terms.attribute, terms.skill, terms.modifier)


def roll_called(play: InfinityPlay, character: str, terms: PoolTerms, willpower: bool = False) -> None:
    pool = pools.with_willpower(play[character], called_pool(play[character], terms), willpower)
    roll_check(play, character, pool, pool.name, terms.dc)
    if willpower:
        costs.change_willpower(play, character, -1)


class CallCheck(Calling, PoolTerms):
    """Asks for a check. Each player is to roll it, unless it is rolled now or, by the GM alone, in secret."""

    roll_now: bool = False
    secret: bool = False

    def called(self, play: InfinityPlay, **common: Any) -> tuple[CalledPool, Name]:
        terms = {name: getattr(self, name) for name in PoolTerms.model_fields}
        return CalledPool(**terms, **common), pools.name_of(
            self.attribute, None if self.attribute in SAVES else self.skill
        )

    def run(self, play: InfinityPlay) -> None:
        living = tuple(each.id for each in play.party if not derived.is_gone(each))
        self.but(characters=self.characters or living).ask(play, self.roll_now, self.secret)


class AnswerCall(Answering, Rolls):
    """Rolls a check that the GM called for, or passes on it."""

    willpower: bool = Field(False, description="Spends one for three more dice.")

    def attempt(self, play: InfinityPlay, called: CalledPool) -> None:
        roll_called(play, self.character, called, self.willpower)


COMMANDS = (Check, Contest, UsePower, Reel, PutOut, CallCheck, AnswerCall)
