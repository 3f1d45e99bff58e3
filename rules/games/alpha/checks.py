"""A check's dice and terms, its roll and its odds."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Literal

from rules.core.effects import Term, modifiers, total
from rules.core.text import Name, phrase
from rules.dice.odds import Bar, Odds, ranked
from rules.dice.source import Dice, Die
from rules.games.alpha.derived import bonus, bonus_name, value
from rules.games.alpha.effects import CheckName, Stat, Throw, Trigger
from rules.games.alpha.ruleset import WORDS
from rules.games.alpha.sheet import AlphaCharacter

SUCCESS = 11
MEDIAN = Throw()
ONE_DIE = Throw(count=1)


@dataclass(frozen=True)
class Check:
    """What a character brings to a check. With no `stat` it is a luck check: d100, at or under its terms."""

    stat: Stat | None
    throw: Throw
    terms: tuple[Term, ...]
    triggers: tuple[Trigger, ...] = ()

    @property
    def sides(self) -> int:
        return 20 if self.stat else 100

    @property
    def name(self) -> Name:
        return WORDS[self.stat or "luck"]

    @property
    def chances(self) -> dict[int, Fraction]:
        return ranked(self.throw.count, self.sides, self.throw.rank)

    def plus(self, *terms: Term) -> "Check":
        return Check(self.stat, self.throw, (*self.terms, *(term for term in terms if term.value)), self.triggers)

    @cached_property
    def net(self) -> int:
        return total(self.terms)

    def succeeds(self, natural: int) -> bool:
        return natural + self.net >= SUCCESS if self.stat else natural <= self.net

    def natural(self, faces: list[int]) -> int:
        return sorted(faces)[self.throw.rank - 1]

    def total(self, natural: int) -> int:
        return natural + self.net if self.stat else self.net

    def roll(self, dice: Dice) -> tuple[int, list[Die]]:
        """The natural result, and the dice sorted for showing."""
        faces = sorted(dice.roll(self.throw.count, self.sides))
        shown = [Die(sides=self.sides, face=face, kept=n == self.throw.rank) for n, face in enumerate(faces, 1)]
        return self.natural(faces), shown

    def triggered(self, natural: int) -> list[Name]:
        return [each.name for each in self.triggers if self.stat and natural >= each.at and self.succeeds(natural)]


def prepare(
    character: AlphaCharacter,
    name: CheckName,
    stat: Stat | Literal["luck"],
    modifier: int = 0,
    *,
    comparable: bool = False,
) -> Check:
    """The check called `name`, based on `stat`, after the character's replacements and modifiers.

    A replaced check keeps its name, and so its modifiers. Where effects disagree, the newest counts.
    A check that must be `comparable` with another cannot become a luck check, which has no total.
    """
    replacements = [each.replace for each in character.effects if each.replace and each.replace.check == name]
    replacements = [each for each in replacements if not (comparable and each.stat == "luck")]
    used = next((each.stat for each in reversed(replacements) if each.stat), stat)
    throw = next((each.throw for each in reversed(replacements) if each.throw), ONE_DIE if used == "luck" else MEDIAN)
    if used == "luck":
        base = Term(label=WORDS["luck"], value=value(character, "luck"))
    elif name == "initiative" and used == stat:
        base = Term(label=WORDS["INI"], value=value(character, "INI"))
    else:
        base = Term(label=bonus_name(used), value=bonus(character, used))
    triggers = tuple(each.trigger for each in character.effects if each.trigger and each.trigger.check == name)
    check = Check(None if used == "luck" else used, throw, (base,), triggers)
    return check.plus(*modifiers(character.effects, name), Term(label=WORDS["modifier"], value=modifier))


def against(opponent: AlphaCharacter, stat: Stat) -> Term:
    """The opponent's base alone: their modifiers belong to their own checks."""
    return Term(label=phrase(WORDS["opposing"], base=bonus_name(stat)), value=-bonus(opponent, stat))


def _bars(check: Check, judged: bool) -> tuple[Bar, ...]:
    chances = check.chances.items() if check.stat else ()
    return tuple(Bar(value=n, chance=float(p), success=check.succeeds(n) if judged else None) for n, p in chances)


def odds(check: Check) -> Odds:
    return _odds_at(check.stat, check.throw, check.net).model_copy(update={"terms": check.terms})


def chance(check: Check, more: int) -> float:
    return _odds_at(check.stat, check.throw, check.net + more).chance or 0.0


@lru_cache(maxsize=256)
def _odds_at(stat: Stat | None, throw: Throw, net: int) -> Odds:
    check = Check(stat, throw, (Term(label=WORDS["modifier"], value=net),))
    passing = [natural for natural in check.chances if check.succeeds(natural)]
    if not passing:
        caption = WORDS["hopeless"]
    elif check.stat:
        caption = phrase(WORDS["needs_at_least"], face=passing[0])
    else:
        caption = phrase(WORDS["needs_at_most"], face=passing[-1])
    return Odds(
        dice=check.throw.notation(check.sides) + ("" if check.stat else " ≤"),
        terms=check.terms,
        chance=float(sum(check.chances[natural] for natural in passing)),
        bars=_bars(check, judged=True),
        caption=caption,
    )


def half_known_odds(own: Check) -> Odds:
    """Against someone whose numbers are secret: the roller's own side, and no chance."""
    return Odds(dice=own.throw.notation(own.sides), terms=own.terms, caption=WORDS["odds_unknown"])


def opposed_odds(own: Check, other: Check) -> Odds:
    """Ties are rolled again, so they drop out of the count."""
    lead = total(own.terms) - total(other.terms)
    margins = [(a + lead - b, p * q) for a, p in own.chances.items() for b, q in other.chances.items()]
    wins = sum(chance for margin, chance in margins if margin > 0)
    decided = sum(chance for margin, chance in margins if margin != 0)
    caption = phrase(WORDS["opposed_by"], dice=other.throw.notation(other.sides), base=f"{total(other.terms):+d}")
    return Odds(
        dice=own.throw.notation(own.sides),
        terms=own.terms,
        chance=float(wins / decided),
        bars=_bars(own, judged=False),
        caption=caption,
    )
