"""This module works out the exact odds of a check, for the preview that is shown before it is rolled."""

from fractions import Fraction
from functools import lru_cache

from rules.core.effects import Term
from rules.core.text import Text, phrase
from rules.dice.odds import Bar, Odds
from rules.games.alpha.checks.prepared import PreparedCheck
from rules.games.alpha.effects import KeptDie, Stat, Throw
from rules.games.alpha.ruleset import WORDS


def odds_of(check: PreparedCheck) -> Odds:
    """Returns the odds of a one-sided check or a luck check."""
    odds = _odds_at(check.stat, check.throw.count, check.throw.keep, check.net)
    return odds.model_copy(update={"terms": check.terms})


def chance_of(check: PreparedCheck, modifier: int = 0) -> float:
    """Returns the chance, from 0 to 1, that a check succeeds with a further modifier."""
    odds = _odds_at(check.stat, check.throw.count, check.throw.keep, check.net + modifier)
    return odds.chance or 0.0


@lru_cache(maxsize=256)
def _odds_at(stat: Stat | None, dice_count: int, keep: KeptDie, net: int) -> Odds:
    """Returns the odds of every check with these dice whose terms add up to `net`.

    A panel asks for each target and each weapon, so the arguments are plain values that are quick to hash.
    """
    check = PreparedCheck(stat, Throw(count=dice_count, keep=keep), (Term(label=WORDS["modifier"], value=net),))
    chances = check.chances
    successes = [natural for natural in chances if check.succeeds(natural)]

    bars = []
    if check.is_luck:
        dice = f"{check.notation} ≤"
    else:
        dice = check.notation
        for natural, chance in chances.items():
            bars.append(Bar(value=natural, chance=float(chance), success=check.succeeds(natural)))
    return Odds(
        dice=dice,
        terms=check.terms,
        chance=float(sum(chances[natural] for natural in successes)),
        bars=tuple(bars),
        caption=_what_is_needed(check, successes),
    )


def _what_is_needed(check: PreparedCheck, successes: list[int]) -> Text:
    """Returns the sentence that says what must be rolled, given the naturals that would succeed."""
    if not successes:
        return WORDS["hopeless"]
    if check.is_luck:
        return phrase(WORDS["needs_at_most"], face=max(successes))
    return phrase(WORDS["needs_at_least"], face=min(successes))


def half_known_odds(own: PreparedCheck) -> Odds:
    """Returns only the roller's own dice and terms. This is for a check against someone whose numbers are secret."""
    return Odds(dice=own.notation, terms=own.terms, caption=WORDS["odds_unknown"])


def opposed_odds(own: PreparedCheck, other: PreparedCheck) -> Odds:
    """Returns the odds that one check beats another. Ties are rolled again, so they drop out of the count."""
    other_chances = other.chances
    wins = Fraction(0)
    losses = Fraction(0)
    for own_natural, own_chance in own.chances.items():
        for other_natural, other_chance in other_chances.items():
            margin = own.total(own_natural) - other.total(other_natural)
            if margin > 0:
                wins += own_chance * other_chance
            elif margin < 0:
                losses += own_chance * other_chance

    # No natural is marked as a success, since that depends on the other side's roll.
    bars = [Bar(value=natural, chance=float(chance), success=None) for natural, chance in own.chances.items()]
    return Odds(
        dice=own.notation,
        terms=own.terms,
        chance=float(wins / (wins + losses)),
        bars=tuple(bars),
        caption=phrase(WORDS["opposed_by"], dice=other.notation, base=f"{other.net:+d}"),
    )
