"""Reads the bonuses of a line such as `加值:防御+2,运动+1`."""

import re
from typing import NamedTuple

from rules.games.infinity.paste.glossary import Glossary, glossary_of
from rules.games.infinity.sheet.effects import Grants
from rules.games.infinity.sheet.traits import ATTRIBUTES, SAVES, SKILLS

# A bonus to one of these changes the value itself, and all that is derived from it.
ADJUSTED_VALUES = (*ATTRIBUTES, "defence", "speed", "initiative", "health_max")
# A bonus to one of these applies to that check only.
MODIFIED_CHECKS = ("attack", *SAVES, *SKILLS)
BONUS_NAMES: Glossary[str] = glossary_of([*ADJUSTED_VALUES, *MODIFIED_CHECKS, "fast_healing", "regeneration"])

# Each half of `防御+2,运动+1`.
CLAUSE = re.compile(r"[^,、;。]+")
# The `2` of `防御+2`.
DIGITS = re.compile(r"\d{1,20}")
# Numbers, signs and words that set no condition: all but `运动` in `运动技能检定+2DP`.
FILLER = r"[\d\s+\-:点米和与及]|DP|加值|技能|检定"


class Bonuses(NamedTuple):
    """The bonuses of a text, and whether they are all that it says."""

    grants: Grants
    is_fully_read: bool


def _read_clause(clause: str) -> dict[str, int] | None:
    """Returns the amounts of one clause by what they raise, or None if the clause says anything more."""
    other_words = re.sub(f"{BONUS_NAMES.pattern}|{FILLER}", "", clause)
    if other_words:
        return None
    amounts = BONUS_NAMES.find_amounts(clause)
    numbers_written = sorted(int(digits) for digits in DIGITS.findall(clause))
    numbers_read = sorted(abs(amount) for amount in amounts.values())
    if numbers_written != numbers_read:
        return None
    return amounts


def read_bonuses(text: str) -> Bonuses:
    """Returns the bonuses that a text gives.

    A clause with any other word in it is left out, because that word may be a condition on the bonus. So is a clause
    that names the same thing as an earlier one.
    """
    amounts: dict[str, int] = {}
    is_fully_read = True
    for clause in CLAUSE.findall(text):
        clause_amounts = _read_clause(clause)
        if clause_amounts is not None and amounts.keys().isdisjoint(clause_amounts):
            amounts |= clause_amounts
        else:
            is_fully_read = False

    grants = Grants(
        adjust={key: amount for key, amount in amounts.items() if key in ADJUSTED_VALUES},
        modifiers={key: amount for key, amount in amounts.items() if key in MODIFIED_CHECKS},
        fast_healing=max(0, amounts.get("fast_healing", 0)),
        regeneration=max(0, amounts.get("regeneration", 0)),
    )
    return Bonuses(grants, is_fully_read and grants != Grants())
