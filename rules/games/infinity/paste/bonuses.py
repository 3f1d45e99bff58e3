"""The bonuses of a line such as `加值：防禦+2，運動+1`."""

import re

from rules.games.infinity.paste.figures import glossary
from rules.games.infinity.sheet.effects import Grants
from rules.games.infinity.sheet.traits import ATTRIBUTES, SAVES, SKILLS

ADJUSTED = (*ATTRIBUTES, "defence", "speed", "initiative", "health_max")
MODIFIED = ("attack", *SAVES, *SKILLS)
HEALING = ("fast_healing", "regeneration")
FILLING = r"[\d\s+\-:点米和与及]|DP|加值|技能|检定"


def read(text: str) -> tuple[Grants, bool]:
    """Returns the bonuses, and whether they are all that the text says.

    A clause with any other word in it is left out, because that word may be a condition on the bonus.
    """
    names = glossary((*ADJUSTED, *MODIFIED, *HEALING))
    found: dict[str, int] = {}
    is_whole = True
    for clause in re.findall(r"[^,、;。]+", text):
        tallies = names.tallies(clause)
        written = sorted(int(digits) for digits in re.findall(r"\d{1,20}", clause))
        is_plain = not re.sub(f"{names.pattern}|{FILLING}", "", clause)
        if is_plain and written == sorted(map(abs, tallies.values())) and found.keys().isdisjoint(tallies):
            found |= tallies
        else:
            is_whole = False
    grants = Grants(
        adjust={key: amount for key, amount in found.items() if key in ADJUSTED},
        modifiers={key: amount for key, amount in found.items() if key in MODIFIED},
        fast_healing=max(0, found.get("fast_healing", 0)),
        regeneration=max(0, found.get("regeneration", 0)),
    )
    return grants, is_whole and grants != Grants()
