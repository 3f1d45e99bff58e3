"""The formulas for derived values, with what boons add but before any condition. Defence has a module of its own."""

from collections.abc import Callable
from typing import get_args

from rules.core.base import MILLION
from rules.core.effects import Term, total
from rules.core.text import phrase
from rules.games.infinity.derived.scores import (
    attribute_score,
    attribute_term,
    legend_bonus,
    legend_of,
    legend_term,
    skill_term,
)
from rules.games.infinity.sheet import effects
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.model import DerivedName
from rules.games.infinity.sheet.traits import triangular_number
from rules.games.infinity.words import WORDS

DERIVED_NAMES: tuple[DerivedName, ...] = get_args(DerivedName)
METRES_PER_PERCEPTION = 10
METRES_PER_LEGEND_LEVEL = 20


def _size_term(character: InfinityCharacter) -> Term:
    return Term(label=WORDS["size"], value=character.sheet.size)


def will_term(character: InfinityCharacter) -> Term:
    """Returns the character's Will, labelled with its name."""
    return Term(label=WORDS["will"], value=formula_value(character, "will"))


def _health_max(character: InfinityCharacter) -> list[Term]:
    bonus = triangular_number(legend_of(character, "stamina"))
    return [attribute_term(character, "stamina"), _size_term(character), legend_bonus("stamina", bonus)]


def _will(character: InfinityCharacter) -> list[Term]:
    return [attribute_term(character, "resolve"), attribute_term(character, "composure")]


def _willpower(character: InfinityCharacter) -> list[Term]:
    return [will_term(character), legend_term(character, "resolve"), legend_term(character, "composure")]


def _initiative(character: InfinityCharacter) -> list[Term]:
    terms = [attribute_term(character, "dexterity"), attribute_term(character, "composure")]
    return [*terms, legend_term(character, "composure")]


def _speed(character: InfinityCharacter) -> list[Term]:
    terms = [attribute_term(character, "strength"), attribute_term(character, "dexterity")]
    return [*terms, _size_term(character), legend_term(character, "dexterity")]


def _will_save(character: InfinityCharacter) -> list[Term]:
    return [will_term(character), legend_term(character, "resolve")]


def _reflex(character: InfinityCharacter) -> list[Term]:
    return [attribute_term(character, "dexterity"), skill_term(character, "athletics")]


def _fortitude(character: InfinityCharacter) -> list[Term]:
    return [attribute_term(character, "stamina"), skill_term(character, "survival")]


def _senses(character: InfinityCharacter) -> list[Term]:
    label = phrase(WORDS["times"], name=WORDS["perception"], by=METRES_PER_PERCEPTION)
    metres = METRES_PER_PERCEPTION * attribute_score(character, "perception")
    bonus_metres = METRES_PER_LEGEND_LEVEL * legend_of(character, "perception")
    return [Term(label=label, value=metres), legend_bonus("perception", bonus_metres)]


def _reduction(character: InfinityCharacter) -> list[Term]:
    return [Term(label=armour.name, value=armour.reduction) for armour in character.sheet.worn_armour]


FORMULAS: dict[str, Callable[[InfinityCharacter], list[Term]]] = {
    "health_max": _health_max,
    "will": _will,
    "willpower": _willpower,
    "initiative": _initiative,
    "speed": _speed,
    "will_save": _will_save,
    "reflex": _reflex,
    "fortitude": _fortitude,
    "senses": _senses,
    "reduction": _reduction,
}


def override_term(character: InfinityCharacter, name: str) -> Term | None:
    """Returns the number that the sheet sets by hand in place of a formula, or None if it sets none."""
    number = None
    if name == "health_max":
        number = character.sheet.health_max
    elif name in DERIVED_NAMES:
        number = character.sheet.overrides.get(name)

    if number is None:
        return None
    return Term(label=WORDS["set_by_hand"], value=number)


def formula_terms(character: InfinityCharacter, name: str) -> list[Term]:
    """Returns the parts of one of the `FORMULAS`, or the number that replaces it, and then what boons add."""
    override = override_term(character, name)
    if override:
        terms = [override]
    else:
        formula = FORMULAS[name]
        terms = [term for term in formula(character) if term.value]
    return terms + effects.granted_terms(character.boons, "adjust", name)


def within_limits(name: str, number: int) -> int:
    """Returns the number, kept within the range of the named value. Only initiative can be negative."""
    if name == "initiative":
        return number
    if name == "health_max":
        # A longer track could take more wounds than can be stored.
        number = min(number, MILLION)
    return max(0, number)


def formula_value(character: InfinityCharacter, name: str) -> int:
    """Returns the value of one of the `FORMULAS`, before any condition."""
    return within_limits(name, total(formula_terms(character, name)))
