"""The final number of any derived value, and what is left of a character's willpower and energy."""

from rules.core.effects import Term, total
from rules.core.figures import Meter
from rules.games.infinity.derived import formulas, impairments, scores, sheet_defence
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.rows import Energy


def terms_of(character: InfinityCharacter, name: str) -> list[Term]:
    """Returns the labelled parts that add up to a derived value. Conditions lower only defence and speed here."""
    if name == "defence":
        return sheet_defence.defence_terms(character)
    terms = formulas.formula_terms(character, name)
    if name == "speed" and character.sheet.conditions:
        full_speed = max(0, total(terms))
        terms += impairments.speed_penalties(character, full_speed)
    return terms


def value_of(character: InfinityCharacter, name: str) -> int:
    """Returns a derived value, such as `speed`, `defence` or `health_max`."""
    return formulas.within_limits(name, total(terms_of(character, name)))


def willpower_left(character: InfinityCharacter) -> int:
    return max(0, value_of(character, "willpower") - character.sheet.willpower_spent)


def energy_meter(character: InfinityCharacter, pool: Energy) -> Meter:
    """Returns how much energy is left in a pool, and its maximum."""
    maximum = pool.bonus
    for attribute in (pool.first, pool.second):
        if attribute:
            maximum += scores.attribute_score(character, attribute)
    maximum = max(0, maximum)
    return Meter(current=max(0, maximum - pool.spent), max=maximum)
