"""These commands roll checks, contests and extended checks."""

from typing import Any, Literal

from pydantic import Field

from rules.core.base import MILLION, Count, Key, Score
from rules.core.commands.base import CharacterCommand, Rolls
from rules.core.commands.calls import BaseAnswerCall, BaseCallCheck
from rules.core.effects import Term
from rules.core.events import narrowest
from rules.core.mentions import CharacterId
from rules.core.ruleset import pick
from rules.core.text import Name
from rules.dice.odds import Odds
from rules.errors import InvalidError, RuleError
from rules.games.infinity.chapters import genes
from rules.games.infinity.checks import pool_odds, pool_rolls, pools
from rules.games.infinity.checks.dice_pool import Pool
from rules.games.infinity.combat import actions
from rules.games.infinity.commands.powers import UsePower
from rules.games.infinity.derived import vitals
from rules.games.infinity.economy import costs
from rules.games.infinity.injuries import conditions
from rules.games.infinity.sheet import condition_kinds
from rules.games.infinity.sheet.character import CalledPool, InfinityCharacter, PoolTerms
from rules.games.infinity.sheet.traits import SAVES, Again, Attribute, Save, Skill, without_field
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.words import WORDS


def specialty_term(character: InfinityCharacter, specialty_id: str | None, skill: str | None) -> Term:
    """Returns the die that a specialty adds to a roll of this skill, or a term of 0 if none is named.

    Raises InvalidError if the character has no such specialty, or if it belongs to another skill.
    """
    if specialty_id is None:
        return Term(label=WORDS["specialty"], value=0)
    specialties_by_id = {specialty.id or "": specialty for specialty in character.sheet.specialties}
    specialty = pick(specialties_by_id, specialty_id, "specialty")
    if without_field(specialty.skill) != without_field(skill or ""):
        raise InvalidError("specialty_mismatch", field="specialty", name=specialty.name)
    return Term(label=specialty.name, value=1)


def _check_or_save_pool(
    character: InfinityCharacter, trait: Attribute | Save, skill: str | None, modifier: int = 0, again: int = 10
) -> Pool:
    """Returns the pool for a save, or for an attribute with a skill. A die that shows `again` or more adds a die."""
    if trait in SAVES:
        return pools.save_for(character, trait, modifier, again)
    return pools.pool_for(character, trait, skill, modifier, again)  # type: ignore[arg-type]


class CheckCommand(CharacterCommand, Rolls):
    """This is the base of the commands in which the sender chooses what the character rolls."""

    attribute: Attribute | Save = Field(description="An attribute, or one of the three saves.")
    skill: Skill | None = None
    specialty: Key | None = Field(None, description="The id of one of the sheet's specialties. It adds a die.")
    modifier: Score = 0
    again: Again = 10
    willpower: bool = Field(False, description="Spends one willpower for three more dice.")
    secret: bool = False

    def _roller(self, play: InfinityPlay) -> InfinityCharacter:
        """Returns the character, with only the bonuses that count for this roll."""
        return play[self.character]

    def _own_pool(self, play: InfinityPlay) -> Pool:
        character = self._roller(play)
        pool = _check_or_save_pool(character, self.attribute, self.skill, self.modifier, self.again)
        pool = pool.plus(specialty_term(character, self.specialty, self.skill))
        return pools.with_willpower(character, pool, self.willpower)

    def _roll_own_pool(self, play: InfinityPlay, dc: int) -> int:
        """Rolls against a DC, pays any willpower, and returns the successes."""
        pool = self._own_pool(play)
        successes = pool_rolls.roll_check(play, self.character, pool, pool.name, dc, self.secret)
        if self.willpower:
            costs.change_willpower(play, self.character, -1)
        return successes


class Check(CheckCommand):
    """Rolls a check against a DC. With a `task`, it is one roll of an extended check."""

    type: Literal["check"] = "check"
    dc: Count = 1
    task: Key | None = Field(None, description="The id of one of the sheet's tasks. The successes are added to it.")

    def _roller(self, play: InfinityPlay) -> InfinityCharacter:
        if self.task:
            # Willpower cannot help an extended check, so the gene lock adds no dice to it either.
            return genes.without_lock_dice(play[self.character])
        return play[self.character]

    def _work_on_task(self, play: InfinityPlay, task_id: str) -> None:
        """Makes one roll of an extended check, and adds its successes to the task."""
        if self.willpower:
            raise RuleError("no_willpower_on_tasks")
        tasks_by_id = {task.id or "": task for task in play[self.character].sheet.tasks}
        task = pick(tasks_by_id, task_id, "task")
        successes = self._roll_own_pool(play, self.dc)

        progress = min(MILLION, task.progress + successes)
        tasks_by_id[task_id] = task.but(progress=progress)
        character = play.change_sheet(self.character, tasks=tuple(tasks_by_id.values()))
        readers = narrowest(character.open_to, play.privately(self.secret))
        play.emit("progressed", character=character, name=task.name, progress=progress, goal=task.goal, only=readers)
        play.result |= {"progress": progress, "goal": task.goal}

    def run(self, play: InfinityPlay) -> None:
        if self.task:
            self._work_on_task(play, self.task)
        else:
            self._roll_own_pool(play, self.dc)

    def preview(self, play: InfinityPlay) -> Odds:
        return pool_odds.odds_of(self._own_pool(play), self.dc)


class Contest(CheckCommand):
    """Rolls a contest. The opponent rolls first, and their successes are the DC. `faces` are the character's own."""

    type: Literal["contest"] = "contest"
    opponent: CharacterId
    opponent_attribute: Attribute | Save
    opponent_skill: Skill | None = None
    opponent_successes: Score | None = Field(
        None, description="GM only: this is the opponent's result, if it was rolled at the table."
    )

    def _opponent_pool(self, play: InfinityPlay) -> Pool:
        return _check_or_save_pool(play[self.opponent], self.opponent_attribute, self.opponent_skill)

    def _roll_for_opponent(self, play: InfinityPlay) -> int:
        """Rolls for the opponent, or takes the GM's result from the table. Logs it, and returns the successes."""
        pool = self._opponent_pool(play)
        if self.opponent_successes is None:
            roll = pool.roll(play.server_dice)
            successes = roll.successes
            details = pool.working(roll)
        else:
            play.check_gm()
            successes = self.opponent_successes
            details = {"total": successes, "notes": []}
        # Someone who does not know of the character must not see the opponent resist them.
        readers = narrowest(play.privately(self.secret), play.known_to(self.character))
        play.emit("resisted", character=play[self.opponent], check=pool.name, details=details, only=readers)
        return successes

    def run(self, play: InfinityPlay) -> None:
        dc = max(1, self._roll_for_opponent(play))
        self._roll_own_pool(play, dc)
        play.result["dc"] = dc if play.by.reads(play[self.opponent]) else None

    def preview(self, play: InfinityPlay) -> Odds:
        """Shows the chance of winning. If the opponent's sheet is closed, it shows only the character's own dice."""
        pool = self._own_pool(play)
        if not play.by.reads(play[self.opponent]):
            return pool_odds.half_known_odds(pool)
        # The character wins a tie.
        chance = pool_odds.chance_to_beat(pool, self._opponent_pool(play), by=0)
        return Odds(dice=f"{pool.size} DP =", terms=pool.terms, chance=chance, caption=WORDS["contest_hint"])


class Reel(CharacterCommand, Rolls):
    """Rolls a reeling character's Stamina check ahead of their next action. Otherwise a fight rolls it for them."""

    type: Literal["reel"] = "reel"

    def run(self, play: InfinityPlay) -> None:
        if vitals.status_of(play[self.character]) != "reeling":
            raise RuleError("not_reeling", character=play[self.character].name)
        passed = actions.roll_not_to_faint(play, self.character, play.dice)
        play.put(play[self.character].but(steadied=passed))
        play.result["success"] = passed


class PutOut(CharacterCommand, Rolls):
    """Takes a standard action to put out the character's own burning. Each success of a reflex save removes a point."""

    type: Literal["put_out"] = "put_out"
    modifier: Score = Field(0, description="Rolling on the ground gives 2.")

    def run(self, play: InfinityPlay) -> None:
        if not conditions.worst(play[self.character], condition_kinds.BURNING):
            raise RuleError("not_burning", character=play[self.character].name)
        if not actions.spend_from_sheet(play, self.character):
            # The character was reeling, and fainted.
            return
        pool = pools.save_for(play[self.character], "reflex", self.modifier)
        successes = pool_rolls.roll_check(play, self.character, pool, WORDS["put_out"], dc=1)
        conditions.ease(play, self.character, condition_kinds.BURNING, successes)


def called_pool(character: InfinityCharacter, terms: PoolTerms) -> Pool:
    """Returns the character's pool for a check that the GM has called for."""
    return _check_or_save_pool(character, terms.attribute, terms.skill, terms.modifier)


def roll_called(play: InfinityPlay, character_id: str, terms: PoolTerms, willpower: bool = False) -> None:
    """Rolls a check that the GM has called for, and pays any willpower."""
    character = play[character_id]
    pool = pools.with_willpower(character, called_pool(character, terms), willpower)
    pool_rolls.roll_check(play, character_id, pool, pool.name, terms.dc)
    if willpower:
        costs.change_willpower(play, character_id, -1)


class CallCheck(BaseCallCheck, PoolTerms):
    """Asks the players for a check. With `roll_now` it is rolled for them, and with `secret` only the GM sees that."""

    roll_now: bool = False
    secret: bool = False

    def called(self, play: InfinityPlay, **common: Any) -> tuple[CalledPool, Name]:
        """Returns the call that waits on each character, and the check's name. `common` has what every call has."""
        call = CalledPool(attribute=self.attribute, skill=self.skill, modifier=self.modifier, dc=self.dc, **common)
        # A save is rolled without a skill, even if one was sent.
        skill = None if self.attribute in SAVES else self.skill
        return call, pools.name_of(self.attribute, skill)

    def run(self, play: InfinityPlay) -> None:
        asked_ids = self.characters
        if not asked_ids:
            asked_ids = tuple(member.id for member in play.party_here if not vitals.is_dead_or_destroyed(member))
        self.but(characters=asked_ids).ask(play, self.roll_now, self.secret)


class AnswerCall(BaseAnswerCall, Rolls):
    """Rolls a check that the GM called for, or passes on it."""

    willpower: bool = Field(False, description="Spends one willpower for three more dice.")

    def attempt(self, play: InfinityPlay, called: CalledPool) -> None:
        roll_called(play, self.character, called, self.willpower)


COMMANDS = (Check, Contest, UsePower, Reel, PutOut, CallCheck, AnswerCall)
