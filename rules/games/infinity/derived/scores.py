"""A character's attribute scores and skill levels as they stand now.

A boon is anything that grants a character a bonus now: a worn holding, an effect or an open gene lock.
"""

from rules.core.base import divide
from rules.core.effects import Term, total
from rules.core.text import phrase
from rules.games.infinity.sheet import effects
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.traits import Attribute, legend_level
from rules.games.infinity.words import WORDS

USUAL_SIZE = 5


def size_steps(character: InfinityCharacter) -> int:
    """Returns 1 for each 2 of size above the usual, or -1 for each 2 below. It is 0 if the sheet ignores size."""
    if not character.sheet.size_adjusts:
        return 0
    return divide(character.sheet.size - USUAL_SIZE, 2)


def attribute_terms(character: InfinityCharacter, name: Attribute) -> list[Term]:
    """Returns the parts that add up to an attribute: the base score, size, boons and damage."""
    terms = [Term(label=WORDS["base_score"], value=getattr(character.sheet.attributes, name))]

    # The large are stronger. The small are weaker, and more dexterous.
    steps = size_steps(character)
    if name == "strength" and steps:
        terms.append(Term(label=WORDS["size"], value=steps))
    if name == "dexterity" and steps < 0:
        terms.append(Term(label=WORDS["size"], value=-steps))

    terms += effects.granted_terms(character.boons, "adjust", name)
    damage = character.sheet.attribute_damage.get(name)
    if damage:
        terms.append(Term(label=WORDS["attribute_damage"], value=-damage))
    return terms


def attribute_score(character: InfinityCharacter, name: Attribute) -> int:
    """Returns an attribute with everything that changes it. It is never below 0."""
    if character.boons or character.sheet.attribute_damage or character.sheet.size_adjusts:
        return max(0, total(attribute_terms(character, name)))
    # Usually nothing changes the score, and then it is quicker not to build the terms.
    base_score: int = getattr(character.sheet.attributes, name)
    return base_score


def skill_level(character: InfinityCharacter, name: str) -> int:
    """Returns the level of a skill, which is 0 if it is untrained."""
    return character.sheet.skills.get(name, 0)


def legend_of(character: InfinityCharacter, name: Attribute) -> int:
    """Returns an attribute's legend level: 0 up to a score of 5, 1 from 6, 2 from 11, and so on."""
    return legend_level(attribute_score(character, name))


def attribute_term(character: InfinityCharacter, name: Attribute) -> Term:
    """Returns an attribute's score, labelled with its name."""
    return Term(label=WORDS[name], value=attribute_score(character, name))


def skill_term(character: InfinityCharacter, name: str) -> Term:
    """Returns a skill's level, labelled with its name."""
    return Term(label=WORDS[name], value=skill_level(character, name))


def legend_bonus(name: Attribute, amount: int) -> Term:
    """Returns an amount, labelled as the bonus for a legendary score in this attribute."""
    return Term(label=phrase(WORDS["legend"], name=WORDS[name]), value=amount)


def legend_term(character: InfinityCharacter, name: Attribute) -> Term:
    """Returns the usual bonus for a score above 5, which is the attribute's legend level."""
    return legend_bonus(name, legend_of(character, name))
