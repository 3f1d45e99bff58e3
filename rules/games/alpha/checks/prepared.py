"""This module prepares a check: it finds the dice to roll, and every term that is added to them.

The "natural" of a roll is the face of the one die that counts, before anything is added to it.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal

from rules.core.effects import Term, modifiers, total
from rules.core.remembered import remembered_by_ruleset
from rules.core.text import Name, phrase
from rules.dice.odds import ranked
from rules.dice.source import Dice, Die
from rules.games.alpha import derived
from rules.games.alpha.effects import CheckName, Replacement, Stat, Throw, Trigger
from rules.games.alpha.ruleset import WORDS, AlphaRuleset
from rules.games.alpha.sheet import AlphaCharacter
from rules.games.alpha.skills import HeldSkill, find_skill

LEAST_TOTAL_TO_SUCCEED = 11
MEDIAN_OF_THREE = Throw()
ONE_DIE = Throw(count=1)


@dataclass(frozen=True)
class PreparedCheck:
    """This is a check that is ready to roll.

    A stat's check adds its terms to a d20, and succeeds on a total of 11 or more. A check with no `stat` is a luck
    check, which succeeds if a d100 is at or under the sum of its terms.
    """

    stat: Stat | None
    throw: Throw
    terms: tuple[Term, ...]
    triggers: tuple[Trigger, ...] = ()
    skill_name: Name | None = None

    @property
    def is_luck(self) -> bool:
        return self.stat is None

    @property
    def sides(self) -> int:
        return 100 if self.stat is None else 20

    @property
    def name(self) -> Name:
        return self.skill_name or WORDS[self.stat or "luck"]

    @property
    def notation(self) -> str:
        """Returns the dice as players write them, such as "3D20M"."""
        return self.throw.notation(self.sides)

    @property
    def chances(self) -> dict[int, Fraction]:
        """Returns the chance of each natural, from the lowest up."""
        return ranked(self.throw.count, self.sides, self.throw.rank)

    @cached_property
    def net(self) -> int:
        """Returns the sum of the terms."""
        return total(self.terms)

    def plus(self, *terms: Term) -> "PreparedCheck":
        """Returns the check with more terms. Those that are 0 are left out, so that no breakdown lists them."""
        added = [term for term in terms if term.value]
        if not added:
            return self
        return PreparedCheck(self.stat, self.throw, (*self.terms, *added), self.triggers, self.skill_name)

    def against(self, opposition: Term) -> "PreparedCheck":
        """Returns the check with a difficulty or an opponent's base. Neither applies to a luck check."""
        if self.is_luck:
            return self
        return self.plus(opposition)

    def succeeds(self, natural: int) -> bool:
        if self.stat is None:
            return natural <= self.net
        return natural + self.net >= LEAST_TOTAL_TO_SUCCEED

    def natural(self, faces: list[int]) -> int:
        """Returns the one of these faces that counts."""
        return sorted(faces)[self.throw.rank - 1]

    def total(self, natural: int) -> int:
        """Returns the total of a roll. For a luck check, it returns the number that had to be rolled under."""
        if self.is_luck:
            return self.net
        return natural + self.net

    def roll(self, dice: Dice) -> tuple[int, list[Die]]:
        """Rolls the check. Returns the natural, and all the dice from lowest to highest as the log shows them."""
        faces = sorted(dice.roll(self.throw.count, self.sides))
        kept_rank = self.throw.rank
        shown_dice = []
        for rank, face in enumerate(faces, start=1):
            shown_dice.append(Die(sides=self.sides, face=face, kept=rank == kept_rank))
        return self.natural(faces), shown_dice

    def triggered(self, natural: int) -> list[Name]:
        """Returns the names of the triggers that a roll sets off. A failure or a luck check sets off none."""
        if self.is_luck or not self.succeeds(natural):
            return []
        return [trigger.name for trigger in self.triggers if natural >= trigger.at]


def prepare(
    character: AlphaCharacter,
    ruleset: AlphaRuleset,
    name: CheckName,
    stat: Stat | Literal["luck"],
    modifier: int = 0,
    *,
    opposed: bool = False,
) -> PreparedCheck:
    """Returns the character's side of the check called `name`, which uses `stat` unless an effect replaces it.

    An `opposed` check never becomes a luck check, because that has no total to compare with the opponent's.
    """
    check = _after_effects(character, ruleset, name, stat, opposed)
    if modifier:
        check = check.plus(Term(label=WORDS["modifier"], value=modifier))
    return check


def prepare_stat_or_skill(
    character: AlphaCharacter,
    ruleset: AlphaRuleset,
    stat: Stat | Literal["luck"] | None,
    skill_key: str | None,
    modifier: int = 0,
    *,
    opposed: bool = False,
) -> PreparedCheck:
    """Returns the character's side of a check of the skill or, if there is no such skill, of the stat.

    Effects treat a skill's check as one of its stat. If they make a luck check of it, the rank does not count.
    """
    skill = find_skill(character.sheet, ruleset, skill_key) if skill_key else None
    if skill is None:
        assert stat
        return prepare(character, ruleset, stat, stat, modifier, opposed=opposed)
    check = prepare(character, ruleset, skill.stat, skill.stat, opposed=opposed)
    if not check.is_luck:
        check = replace(check.plus(skill.rank_term), skill_name=skill.name)
    return check.plus(Term(label=WORDS["modifier"], value=modifier))


@remembered_by_ruleset
def _after_effects(
    character: AlphaCharacter, ruleset: AlphaRuleset, name: CheckName, usual_stat: Stat | Literal["luck"], opposed: bool
) -> PreparedCheck:
    """Returns a check with the replacements, modifiers and triggers of the character's effects."""
    stat = usual_stat
    throw = None
    # The replacements come oldest first, so the newest counts where they disagree.
    for replacement in _replacements(character, name):
        if opposed and replacement.stat == "luck":
            continue
        stat = replacement.stat or stat
        throw = replacement.throw or throw

    triggers = _triggers(character, name)
    if stat == "luck":
        base = Term(label=WORDS["luck"], value=derived.value(character, ruleset, "luck"))
        check = PreparedCheck(None, throw or ONE_DIE, (base,), triggers)
    else:
        if name == "initiative" and stat == usual_stat:
            # Initiative is a derived value, so it can be overridden or adjusted apart from agility.
            base = Term(label=WORDS["INI"], value=derived.value(character, ruleset, "INI"))
        else:
            base = Term(label=derived.bonus_name(stat), value=derived.bonus(character, stat))
        check = PreparedCheck(stat, throw or MEDIAN_OF_THREE, (base,), triggers)
    # A replaced check keeps its name, and so it keeps its own modifiers.
    return check.plus(*modifiers(character.effects, name))


def _replacements(character: AlphaCharacter, name: CheckName) -> list[Replacement]:
    replacements = []
    for effect in character.effects:
        if effect.replace and effect.replace.check == name:
            replacements.append(effect.replace)
    return replacements


def _triggers(character: AlphaCharacter, name: CheckName) -> tuple[Trigger, ...]:
    triggers = []
    for effect in character.effects:
        if effect.trigger and effect.trigger.check == name:
            triggers.append(effect.trigger)
    return tuple(triggers)


def difficulty_term(difficulty: int) -> Term:
    """Returns the term that takes a difficulty off a check."""
    return Term(label=WORDS["difficulty"], value=-difficulty)


def opponent_term(opponent: AlphaCharacter, stat: Stat) -> Term:
    """Returns the term that takes an opponent's bonus off a check. Their modifiers apply only to their own checks."""
    label = phrase(WORDS["opposing"], base=derived.bonus_name(stat))
    return Term(label=label, value=-derived.bonus(opponent, stat))


def opponent_skill_term(opponent: AlphaCharacter, skill: HeldSkill) -> Term:
    """Returns the term that takes an opponent's rank in a skill off a check, together with the bonus of its stat."""
    label = phrase(WORDS["opposing"], base=skill.name)
    return Term(label=label, value=-derived.bonus(opponent, skill.stat) - skill.rank)
