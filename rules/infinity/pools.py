"""A pool of d10: what goes into it, its roll and its odds."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product
from typing import Any

from rules.dice.odds import Bar, Odds
from rules.dice.rolling import MOST_DICE, POOL_TARGET, explode
from rules.dice.source import Dice, Die
from rules.effects import Term, total
from rules.errors import InvalidError
from rules.infinity import derived, effects
from rules.infinity.sheet import Condition, InfinityCharacter
from rules.infinity.traits import SKILLS, WORDS, Attribute, Group, Save, kind_of, skill_name, step
from rules.text import Name, Text, phrase

SKILL_STEPS = (5, 10, 11, 13, 15)
UNTRAINED: dict[Group, int] = {"physical": 1, "social": 2, "mental": MOST_DICE}
"""Successes lost. A mental skill loses them all."""
SAVED_BY: dict[Save, Attribute] = {"will_save": "resolve", "reflex": "dexterity", "fortitude": "stamina"}
SAVING_SKILL: dict[Save, str] = {"reflex": "athletics", "fortitude": "survival"}
WILLPOWER = Term(label=WORDS["willpower"], value=3)
SHOWN_BARS = 24


@dataclass(frozen=True)
class Thrown:
    dice: list[Die]
    rolled: int
    """The successes on the dice, less any lost for being untrained."""
    successes: int
    botch: bool


@dataclass(frozen=True)
class Pool:
    name: Name
    terms: tuple[Term, ...]
    bonus_successes: int = 0
    lost: int = 0
    again: int = 10
    luck: int = 0
    """What Presence past 5 adds to the face of a chance die. Only a natural 10 adds another."""

    @cached_property
    def size(self) -> int:
        return total(self.terms)

    @property
    def is_chance(self) -> bool:
        return self.size <= 0

    @property
    def bonus(self) -> int:
        return 0 if self.is_chance else self.bonus_successes

    def plus(self, *terms: Term) -> "Pool":
        return replace(self, terms=(*self.terms, *(term for term in terms if term.value)))

    def successes(self, on_dice: int) -> int:
        left = max(0, on_dice - self.lost)
        return left + self.bonus if left else 0

    @cached_property
    def target(self) -> int:
        return max(2, 10 - self.luck) if self.is_chance else POOL_TARGET

    def faces(self, dice: Dice) -> list[int]:
        return explode(dice, max(1, self.size), 10, 10 if self.is_chance else self.again)

    def count(self, faces: list[int]) -> int:
        return max(0, sum(face >= self.target for face in faces) - self.lost)

    def roll(self, dice: Dice) -> Thrown:
        faces = self.faces(dice)
        rolled, shown = self.count(faces), [Die(sides=10, face=face, kept=face >= self.target) for face in faces]
        return Thrown(shown, rolled, rolled + self.bonus if rolled else 0, self.is_chance and faces[0] == 1)

    def working(self, thrown: Thrown) -> dict[str, Any]:
        """The details of a roll's event. Even the number of dice would give a sheet away."""
        notes: list[Name] = [WORDS["chance_die"] if self.is_chance else phrase(WORDS["pool_of"], size=self.size)]
        if self.is_chance and self.luck:
            notes.append(phrase(WORDS["adjusts"], name=WORDS["presence"], by=f"+{self.luck}"))
        notes += [WORDS["untrained"]] * bool(self.lost)
        notes += [phrase(WORDS["bonus_successes"], count=self.bonus)] * bool(self.bonus and thrown.rolled)
        steps = [{"label": term.label, "shows": f"{term.value:+d}"} for term in self.terms]
        counts = {"pool": self.size, "successes": thrown.successes, "total": thrown.successes}
        return {"dice": thrown.dice, "notes": notes, "steps": steps, **counts}

    @property
    def chances(self) -> tuple[float, ...]:
        """Of each number of successes on the dice, up to where what is left is far below rounding."""
        if self.size > MOST_DICE:
            raise InvalidError("too_many_dice", most=MOST_DICE)
        if self.is_chance:
            return _chances(1, 10 - self.target, 1)
        return _chances(self.size, self.again - POOL_TARGET, 11 - self.again)


@lru_cache(maxsize=256)
def _chances(dice: int, plain: int, adding: int) -> tuple[float, ...]:
    """A die with `plain` faces that succeed and `adding` that also add a die has the series (f + p·x) / (1 − a·x)."""
    p, a = plain / 10, adding / 10
    chances = [1.0] + [0.0] * (2 * dice // 3 + 60)
    for _ in range(dice):
        before, chances = chances, [(1 - p - a) * chances[0]]
        for count in range(1, len(before)):
            chances.append((1 - p - a) * before[count] + p * before[count - 1] + a * chances[-1])
    return tuple(chances)


def _finish(c: InfinityCharacter, pool: Pool, modifier: int, *names: str) -> Pool:
    boons, names = c.boons, (*names, "all")
    if luck := step(derived.attribute(c, "presence")):
        pool = replace(pool, luck=luck)
    if boons:
        bonus = max(0, pool.bonus_successes + total(effects.terms(boons, "successes", *names)))
        again = min(pool.again, *(boon.again_on.get(name, 10) for boon in boons for name in names))
        pool = replace(pool, bonus_successes=bonus, again=again)
    given = *effects.terms(boons, "modifiers", *names), *derived.ailing(c, *names)
    return pool.plus(*given, Term(label=WORDS["modifier"], value=modifier), derived.wound_term(c))


def willpower(c: InfinityCharacter) -> Term:
    """The dice, or the defence, that one willpower buys them."""
    return Term(
        label=WILLPOWER.label, value=WILLPOWER.value + max((boon.willpower_dice for boon in c.boons), default=0)
    )


def _skill_bonus(level: int) -> int:
    return sum(level >= needed for needed in SKILL_STEPS)


def name_of(attribute: str, skill: str | None) -> Name:
    return phrase(WORDS["pair"], attribute=WORDS[attribute], skill=skill_name(skill)) if skill else WORDS[attribute]


def pool_for(
    c: InfinityCharacter, attribute: Attribute, skill: str | None, modifier: int = 0, again: int = 10, check: str = ""
) -> Pool:
    score, level = derived.attribute(c, attribute), derived.skill(c, skill or "")
    trained = level or any(boon.all_trained for boon in c.boons)
    pool = Pool(
        name=name_of(attribute, skill),
        terms=(Term(label=WORDS[attribute], value=score),),
        bonus_successes=step(score) + _skill_bonus(level),
        lost=UNTRAINED[SKILLS[kind_of(skill)]] if skill and not trained else 0,
        again=again,
    )
    pool = pool.plus(Term(label=skill_name(skill), value=level)) if skill else pool
    pool = pool.plus(derived.legend(c, "strength")) if attribute == "strength" else pool
    return _finish(c, pool, modifier, attribute, check, *([kind_of(skill), "skills"] if skill else []))


def save_for(c: InfinityCharacter, save: Save, modifier: int = 0, again: int = 10) -> Pool:
    base = Term(label=WORDS[save], value=derived.value(c, save))
    bonus = step(derived.attribute(c, SAVED_BY[save])) + _skill_bonus(derived.skill(c, SAVING_SKILL.get(save, "")))
    return _finish(c, Pool(WORDS[save], (base,), bonus, again=again), modifier, save)


def resisting(c: InfinityCharacter, condition: Condition) -> Pool:
    """The lower of its key attributes, and Survival."""
    key = min((derived.resistance(c, each) for each in condition.resisted_by), key=lambda term: term.value)
    level = derived.skill(c, "survival")
    name = phrase(WORDS["pair"], attribute=key.label, skill=WORDS["survival"])
    pool = Pool(name, (key,), step(key.value) + _skill_bonus(level)).plus(Term(label=WORDS["survival"], value=level))
    return _finish(c, pool, 0, "survival")


def outcomes(pool: Pool) -> dict[int, float]:
    """The chance of each final number of successes."""
    found: dict[int, float] = {}
    for on_dice, chance in enumerate(pool.chances):
        found[pool.successes(on_dice)] = found.get(pool.successes(on_dice), 0) + chance
    return found


def chance_to_beat(ours: Pool, theirs: Pool, by: int) -> float:
    """With at least one success, and `by` more than theirs."""
    both = product(outcomes(ours).items(), outcomes(theirs).items())
    return min(1, sum(p * q for (own, p), (other, q) in both if own >= max(1, other + by)))


def half_known_odds(own: Pool) -> Odds:
    return Odds(dice="DP", terms=own.terms, caption=WORDS["odds_unknown"])


def odds(pool: Pool, needed: int, caption: Text | None = None) -> Odds:
    chances = outcomes(pool)
    likeliest = sorted(sorted(chances, key=chances.__getitem__, reverse=True)[:SHOWN_BARS])
    bars = [
        Bar(value=count, chance=chances[count], success=count >= needed)
        for count in likeliest
        if chances[count] >= 0.001
    ]
    if pool.lost == MOST_DICE:
        caption = WORDS["untrained_fails"]
    elif pool.is_chance and pool.luck:
        caption = phrase(WORDS["lucky_chance_die_hint"], face=pool.target)
    elif pool.is_chance:
        caption = WORDS["chance_die_hint"]
    caption = caption or phrase(WORDS["needs_successes"], count=needed)
    if 0 < pool.lost < MOST_DICE:
        caption = phrase(WORDS["less_untrained"], needs=caption, lost=pool.lost)
    return Odds(
        dice=f"{pool.size} DP =",
        terms=pool.terms,
        chance=min(1, sum(chance for count, chance in chances.items() if count >= needed)),
        bars=tuple(bars),
        caption=caption,
    )
