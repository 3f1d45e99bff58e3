"""Putting together a character's pool of dice for a check, a save or a roll against a condition.

A boon is anything that grants a character a bonus now: a worn holding, an effect or an open gene lock.
"""

from dataclasses import replace

from rules.core.effects import Term, total
from rules.core.text import Name, phrase
from rules.games.infinity.checks.dice_pool import LOST_WHEN_UNTRAINED, Pool
from rules.games.infinity.derived import impairments, scores, totals, vitals
from rules.games.infinity.sheet import effects
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.condition_kinds import FROZEN
from rules.games.infinity.sheet.rows import Condition
from rules.games.infinity.sheet.traits import (
    ATTRIBUTES_OF,
    SKILLS,
    Attribute,
    Save,
    legend_level,
    skill_name,
    without_field,
)
from rules.games.infinity.words import WORDS

SKILL_BONUS_LEVELS = (5, 10, 11, 13, 15)
"""A skill gives one bonus success for each of these levels that it has reached."""
SAVE_ATTRIBUTES: dict[Save, Attribute] = {"will_save": "resolve", "reflex": "dexterity", "fortitude": "stamina"}
SAVE_SKILLS: dict[Save, str] = {"reflex": "athletics", "fortitude": "survival"}
WILLPOWER_DICE = 3
STAGE_FOR_WILLPOWER_SUCCESSES = 2


def _skill_bonus_successes(level: int) -> int:
    return sum(level >= needed for needed in SKILL_BONUS_LEVELS)


def _with_circumstances(character: InfinityCharacter, pool: Pool, modifier: int, *check_names: str) -> Pool:
    """Returns the pool with what applies to any roll: luck, boons, conditions, the modifier and the wound penalty.

    A boon or a condition applies if it names one of `check_names`, or all checks.
    """
    check_names = (*check_names, "all")
    boons = character.boons

    luck = scores.legend_of(character, "presence")
    if luck:
        pool = replace(pool, luck=luck)

    if boons:
        granted_successes = total(effects.granted_terms(boons, "successes", *check_names))
        again = pool.again
        for boon in boons:
            for name in check_names:
                again = min(again, boon.again_on.get(name, 10))
        pool = replace(pool, bonus_successes=max(0, pool.bonus_successes + granted_successes), again=again)

    return pool.plus(
        *effects.granted_terms(boons, "modifiers", *check_names),
        *impairments.condition_penalties(character, *check_names),
        Term(label=WORDS["modifier"], value=modifier),
        vitals.wound_penalty_term(character),
    )


def name_of(attribute: str, skill: str | None) -> Name:
    """Returns the name of a check, such as "Dexterity + Firearms"."""
    if skill:
        return phrase(WORDS["pair"], attribute=WORDS[attribute], skill=skill_name(skill))
    return WORDS[attribute]


def _lost_for_being_untrained(character: InfinityCharacter, skill: str) -> int:
    """Returns the successes that a roll with this skill loses. It loses none if they are trained in it."""
    if scores.skill_level(character, skill) or any(boon.all_trained for boon in character.boons):
        return 0
    group = SKILLS[without_field(skill)]
    return LOST_WHEN_UNTRAINED[group]


def pool_for(
    character: InfinityCharacter,
    attribute: Attribute,
    skill: str | None,
    modifier: int = 0,
    again: int = 10,
    check: str = "",
) -> Pool:
    """Returns the pool for a check with an attribute, and perhaps a skill.

    `check` is `attack` or `powers` for such a roll, so that the boons and conditions which name it apply.
    """
    score = scores.attribute_score(character, attribute)
    terms = [Term(label=WORDS[attribute], value=score)]
    bonus_successes = legend_level(score)
    lost = 0
    check_names = [attribute, check]

    if skill:
        level = scores.skill_level(character, skill)
        if level:
            terms.append(Term(label=skill_name(skill), value=level))
        bonus_successes += _skill_bonus_successes(level)
        lost = _lost_for_being_untrained(character, skill)
        check_names += [without_field(skill), "skills"]
    if check == "powers" and attribute in ATTRIBUTES_OF["mental"]:
        check_names.append("mental_powers")

    pool = Pool(name_of(attribute, skill), tuple(terms), bonus_successes=bonus_successes, lost=lost, again=again)
    if attribute == "strength":
        # Strength is the one attribute whose legend level adds dice as well as successes.
        pool = pool.plus(scores.legend_term(character, "strength"))
    return _with_circumstances(character, pool, modifier, *check_names)


def save_for(character: InfinityCharacter, save: Save, modifier: int = 0, again: int = 10) -> Pool:
    """Returns the pool for a will, reflex or fortitude save. It gains its attribute's and skill's bonus successes."""
    bonus_successes = scores.legend_of(character, SAVE_ATTRIBUTES[save])
    if save in SAVE_SKILLS:
        bonus_successes += _skill_bonus_successes(scores.skill_level(character, SAVE_SKILLS[save]))

    dice = Term(label=WORDS[save], value=totals.value_of(character, save))
    pool = Pool(WORDS[save], (dice,), bonus_successes=bonus_successes, again=again)
    return _with_circumstances(character, pool, modifier, save)


def _resisting_value(character: InfinityCharacter, condition: Condition, best_of: tuple[Attribute, ...]) -> Term:
    """Returns the value that is rolled against a condition. Stamina always resists frost."""
    if best_of:
        terms = [impairments.resistance_term(character, name) for name in best_of]
        return max(terms, key=lambda term: term.value)
    if condition.kind == FROZEN:
        return impairments.resistance_term(character, "stamina")
    terms = [impairments.resistance_term(character, name) for name in condition.resisted_by]
    return min(terms, key=lambda term: term.value)


def resistance_pool(character: InfinityCharacter, condition: Condition, best_of: tuple[Attribute, ...] = ()) -> Pool:
    """Returns the pool for a roll against a condition: Survival, and the lowest of the values that resist it.

    If the condition's cause names attributes of its own, in `best_of`, the highest of those is used.
    """
    resistance = _resisting_value(character, condition, best_of)
    survival = scores.skill_term(character, "survival")
    name = phrase(WORDS["pair"], attribute=resistance.label, skill=WORDS["survival"])
    bonus_successes = legend_level(resistance.value) + _skill_bonus_successes(survival.value)
    pool = Pool(name, (resistance,), bonus_successes=bonus_successes).plus(survival)
    return _with_circumstances(character, pool, 0, "survival")


def willpower_bonus(character: InfinityCharacter) -> Term:
    """Returns the dice, or the defence, that one willpower buys. Only the best boon that adds to it counts."""
    extra_dice = max((boon.willpower_dice for boon in character.boons), default=0)
    return Term(label=WORDS["willpower"], value=WILLPOWER_DICE + extra_dice)


def willpower_successes(character: InfinityCharacter) -> int:
    """Returns the bonus successes that one willpower also buys, from the gene lock's second stage on."""
    if character.lock is None or character.lock.stage < STAGE_FOR_WILLPOWER_SUCCESSES:
        return 0
    return max(scores.legend_of(character, "perception"), scores.legend_of(character, "intelligence"))


def with_willpower(character: InfinityCharacter, pool: Pool, spent: bool) -> Pool:
    """Returns the pool with what one willpower buys, or unchanged if none is spent."""
    if not spent:
        return pool
    pool = pool.plus(willpower_bonus(character))
    return replace(pool, bonus_successes=pool.bonus_successes + willpower_successes(character))


def with_prone_penalty(character: InfinityCharacter, pool: Pool, attribute: Attribute) -> Pool:
    """Returns the pool for a melee attack that is made from the ground.

    It loses its attribute's bonus successes, and at least one. A pool that has none loses a rolled success.
    """
    if not pool.bonus_successes:
        return replace(pool, lost=pool.lost + 1, lost_lying_down=1)
    lost = max(1, scores.legend_of(character, attribute))
    return replace(pool, bonus_successes=max(0, pool.bonus_successes - lost))
