"""A pool of d10: what goes into it, its roll and its odds."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from rules.core.effects import Term, total
from rules.core.text import Name, Text, phrase
from rules.dice.odds import Bar, Odds
from rules.dice.rolling import MOST_DICE, POOL_TARGET, explode
from rules.dice.source import Dice, Die
from rules.games.infinity import chances, derived, effects
from rules.games.infinity.sheet import Condition, InfinityCharacter
from rules.games.infinity.traits import ATTRIBUTES_OF, SKILLS, WORDS, Attribute, Group, Save, kind_of, skill_name, step

SKILL_STEPS = (5, 10, 11, 13, 15)
UNTRAINED: dict[Group, int] = {"physical": 1, "social": 2, "mental": MOST_DICE}
"""Successes lost. A mental skill loses them all."""
SAVED_BY: dict[Save, Attribute] = {"will_save": "resolve", "reflex": "dexterity", "fortitude": "stamina"}
SAVING_SKILL: dict[Save, str] = {"reflex": "athletics", "fortitude": "survival"}
WILLPOWER = Term(label=WORDS["willpower"], value=3)
SHOWN_BARS = 24
ROOM_FOR_ADDED_DICE = 10 * MOST_DICE
"""No real roll comes near this, so the dice that a pool adds never get it refused."""
FEW_DICE = 40
"""Up to this many dice are quicker to roll than to draw by their chances."""
FROZEN = "frozen"


@dataclass(frozen=True)
class Thrown:
    dice: list[Die]
    rolled: int
    """The successes on the dice, less any lost for being untrained."""
    successes: int
    botch: bool
    unshown: int = 0
    """The successes on the dice past `MOST_DICE`, whose faces are not kept."""


@dataclass(frozen=True)
class Pool:
    name: Name
    terms: tuple[Term, ...]
    bonus_successes: int = 0
    lost: int = 0
    again: int = 10
    luck: int = 0
    """What Presence past 5 adds to the face of a chance die. Only a natural 10 adds another."""
    lost_lying_down: int = 0
    """The part of `lost` that is not for being untrained."""

    @cached_property
    def size(self) -> int:
        return total(self.terms)

    @property
    def is_chance(self) -> bool:
        return self.size <= 0

    @property
    def has_odds(self) -> bool:
        """A pool of any size can be rolled, but the chances of a larger one are not worked out."""
        return self.size <= MOST_DICE

    @property
    def untrained(self) -> int:
        return self.lost - self.lost_lying_down

    @property
    def bonus(self) -> int:
        return 0 if self.is_chance else self.bonus_successes

    def plus(self, *terms: Term) -> "Pool":
        return replace(self, terms=(*self.terms, *(term for term in terms if term.value)))

    def _less_lost(self, on_dice: int) -> int:
        if self.untrained == UNTRAINED["mental"]:
            return 0
        return max(0, on_dice - self.lost)

    def successes(self, on_dice: int) -> int:
        left = self._less_lost(on_dice)
        return left + self.bonus if left else 0

    @cached_property
    def target(self) -> int:
        return max(2, 10 - self.luck) if self.is_chance else POOL_TARGET

    def _faces(self, dice: Dice) -> list[int]:
        if self.is_chance:
            return explode(dice, 1, 10, 10)
        return explode(dice, min(self.size, MOST_DICE), 10, self.again, ROOM_FOR_ADDED_DICE)

    def _on(self, faces: list[int]) -> int:
        return sum(face >= self.target for face in faces)

    def count(self, dice: Dice) -> int:
        """Returns what `roll` would give as `rolled`, for a roll whose faces nobody will see."""
        if self.size <= FEW_DICE:
            return self._less_lost(self._on(self._faces(dice)))
        return self._less_lost(chances.draw(dice.random, self.size, self.again))

    def count_with_bonus(self, dice: Dice) -> int:
        rolled = self.count(dice)
        return rolled + self.bonus if rolled else 0

    def roll(self, dice: Dice) -> Thrown:
        faces = self._faces(dice)
        unshown = chances.draw(dice.random, self.size - MOST_DICE, self.again)
        rolled = self._less_lost(self._on(faces) + unshown)
        return Thrown(
            dice=[Die(sides=10, face=face, kept=face >= self.target) for face in faces],
            rolled=rolled,
            successes=rolled + self.bonus if rolled else 0,
            botch=self.is_chance and faces[0] == 1,
            unshown=unshown,
        )

    def working(self, thrown: Thrown) -> dict[str, Any]:
        """The details of a roll's event. Even the number of dice would give a sheet away."""
        notes: list[Name] = [WORDS["chance_die"] if self.is_chance else phrase(WORDS["pool_of"], size=self.size)]
        if self.is_chance and self.luck:
            notes.append(phrase(WORDS["adjusts"], name=WORDS["presence"], by=f"+{self.luck}"))
        if self.size > MOST_DICE:
            notes.append(phrase(WORDS["unshown_dice"], count=self.size - MOST_DICE, successes=thrown.unshown))
        if self.untrained:
            notes.append(WORDS["untrained"])
        if self.lost_lying_down:
            notes.append(WORDS["prone"])
        notes += [phrase(WORDS["bonus_successes"], count=self.bonus)] * bool(self.bonus and thrown.rolled)
        steps = [{"label": term.label, "shows": f"{term.value:+d}"} for term in self.terms]
        counts = {"pool": self.size, "successes": thrown.successes, "total": thrown.successes}
        return {"dice": thrown.dice, "notes": notes, "steps": steps, **counts}

    @property
    def chances(self) -> tuple[float, ...]:
        """Of each number of successes on the dice, for a pool that `has_odds`."""
        if self.is_chance:
            return chances.of_a_chance_die(self.target)
        return chances.of_dice(self.size, self.again)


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


def willpower_successes(c: InfinityCharacter) -> int:
    """Returns the bonus successes that one willpower also buys, from the gene lock's second stage on."""
    if c.lock is None or c.lock.stage < 2:
        return 0
    return step(max(derived.attribute(c, "perception"), derived.attribute(c, "intelligence")))


def with_willpower(c: InfinityCharacter, pool: Pool, spent: bool) -> Pool:
    if not spent:
        return pool
    return replace(pool.plus(willpower(c)), bonus_successes=pool.bonus_successes + willpower_successes(c))


def lying_down(c: InfinityCharacter, pool: Pool, attribute: Attribute) -> Pool:
    """A melee attack from the ground loses its attribute's bonus successes, or one success if there are none."""
    if pool.bonus_successes:
        lost = max(1, step(derived.attribute(c, attribute)))
        return replace(pool, bonus_successes=max(0, pool.bonus_successes - lost))
    return replace(pool, lost=pool.lost + 1, lost_lying_down=1)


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
    names = [attribute, check]
    if skill:
        names += [kind_of(skill), "skills"]
    if check == "powers" and attribute in ATTRIBUTES_OF["mental"]:
        names.append("mental_powers")
    return _finish(c, pool, modifier, *names)


def save_for(c: InfinityCharacter, save: Save, modifier: int = 0, again: int = 10) -> Pool:
    base = Term(label=WORDS[save], value=derived.value(c, save))
    bonus = step(derived.attribute(c, SAVED_BY[save])) + _skill_bonus(derived.skill(c, SAVING_SKILL.get(save, "")))
    return _finish(c, Pool(WORDS[save], (base,), bonus, again=again), modifier, save)


def resisting(c: InfinityCharacter, condition: Condition, best_of: tuple[Attribute, ...] = ()) -> Pool:
    """Returns Survival and the lower key attribute, unless the condition's cause says which attributes resist it."""
    if best_of:
        key = max((derived.resistance(c, name) for name in best_of), key=lambda term: term.value)
    elif condition.kind == FROZEN:
        key = derived.resistance(c, "stamina")
    else:
        key = min((derived.resistance(c, name) for name in condition.resisted_by), key=lambda term: term.value)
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


def chance_to_beat(ours: Pool, theirs: Pool, by: int) -> float | None:
    """Returns the chance of at least one success, and `by` more than theirs. It is None for too many dice."""
    if not (ours.has_odds and theirs.has_odds):
        return None
    unbeaten = sorted(outcomes(theirs).items(), reverse=True)
    beaten = 0.0
    wins = 0.0
    for own, chance in sorted(outcomes(ours).items()):
        while unbeaten and unbeaten[-1][0] + by <= own:
            beaten += unbeaten.pop()[1]
        if own:
            wins += chance * beaten
    return min(1, wins)


def half_known_odds(own: Pool) -> Odds:
    return Odds(dice="DP", terms=own.terms, caption=WORDS["odds_unknown"])


def odds(pool: Pool, needed: int, caption: Text | None = None) -> Odds:
    if not pool.has_odds:
        return Odds(dice=f"{pool.size} DP =", terms=pool.terms, caption=phrase(WORDS["no_odds_past"], most=MOST_DICE))
    results = outcomes(pool)
    likeliest = sorted(sorted(results, key=results.__getitem__, reverse=True)[:SHOWN_BARS])
    bars = [
        Bar(value=count, chance=results[count], success=count >= needed)
        for count in likeliest
        if results[count] >= 0.001
    ]
    if pool.untrained == MOST_DICE:
        caption = WORDS["untrained_fails"]
    elif pool.is_chance and pool.luck:
        caption = phrase(WORDS["lucky_chance_die_hint"], face=pool.target)
    elif pool.is_chance:
        caption = WORDS["chance_die_hint"]
    caption = caption or phrase(WORDS["needs_successes"], count=needed)
    if 0 < pool.untrained < MOST_DICE:
        caption = phrase(WORDS["less_untrained"], needs=caption, lost=pool.untrained)
    if pool.lost_lying_down:
        caption = phrase(WORDS["less_lying_down"], needs=caption)
    return Odds(
        dice=f"{pool.size} DP =",
        terms=pool.terms,
        chance=min(1, sum(chance for count, chance in results.items() if count >= needed)),
        bars=tuple(bars),
        caption=caption,
    )
