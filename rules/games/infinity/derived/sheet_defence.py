"""Defence as the sheet shows it, before anything that happens in a fight.

Its parts keep their bonus types, because an attack cuts some types and not others.

A boon is anything that grants a character a bonus now: a worn holding, an effect or an open gene lock.
"""

from rules.core.effects import Term, total
from rules.games.infinity.derived import formulas, impairments, scores, vitals
from rules.games.infinity.sheet import effects
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.effects import Bonus
from rules.games.infinity.words import WORDS

AGILE_TYPES = ("base", "dodge")
"""These types of defence come from getting out of the way."""


def _size_bonuses(character: InfinityCharacter) -> list[Bonus]:
    """Returns what size does to defence. The large trade base defence for natural, and the small gain dodge."""
    steps = scores.size_steps(character)
    if steps > 0:
        return [
            Bonus("natural", Term(label=WORDS["size_natural"], value=steps)),
            Bonus("base", Term(label=WORDS["size"], value=-steps)),
        ]
    if steps < 0:
        return [Bonus("dodge", Term(label=WORDS["size"], value=-steps))]
    return []


def _innate_bonuses(character: InfinityCharacter) -> list[Bonus]:
    """Returns the defence that comes from attributes and size, or the number that the sheet sets in its place."""
    override = formulas.override_term(character, "defence")
    if override:
        return [Bonus("base", override)]

    base = min(scores.attribute_score(character, "dexterity"), scores.attribute_score(character, "perception"))
    return [
        Bonus("base", Term(label=WORDS["base_defence"], value=base)),
        Bonus("dodge", scores.legend_term(character, "dexterity")),
        # Perception's insight stacks with all other insight, so it goes without a type.
        Bonus(None, scores.legend_term(character, "perception")),
        *_size_bonuses(character),
    ]


def bonuses_before_conditions(character: InfinityCharacter) -> list[Bonus]:
    """Returns the parts of defence that count, from attributes, armour, boons and wounds."""
    bonuses = _innate_bonuses(character)
    for armour in character.sheet.worn_armour:
        bonus_type = "shield" if armour.shield else "armour"
        bonuses.append(Bonus(bonus_type, Term(label=armour.name, value=armour.defence)))

    boons = character.boons
    lock = character.lock
    boons_besides_lock = [boon for boon in boons if boon is not lock]
    bonuses += effects.granted_bonuses(boons_besides_lock, "adjust", "defence")
    for boon in boons:
        if boon.natural_defence:
            bonuses.append(Bonus("natural", Term(label=boon.name, value=boon.natural_defence)))
    bonuses.append(Bonus(None, vitals.wound_penalty_term(character)))

    counted = effects.apply_stacking(bonuses)
    # An open gene lock raises base defence. It is added last, or the stacking rule would keep only the larger one.
    if lock and lock.adjust.get("defence"):
        counted.append(Bonus("base", Term(label=lock.name, value=lock.adjust["defence"])))
    return counted


def defence_terms(character: InfinityCharacter) -> list[Term]:
    """Returns all the parts that add up to defence, with what conditions take off."""
    bonuses = bonuses_before_conditions(character)
    agile = total([bonus.term for bonus in bonuses if bonus.type in AGILE_TYPES])
    base = total([bonus.term for bonus in bonuses if bonus.type == "base"])
    bonuses += impairments.defence_penalties(character, agile, base)
    return [bonus.term for bonus in bonuses]


def defence_successes(character: InfinityCharacter) -> int:
    """Returns how many of their attackers' successes they can cancel between one turn and the next."""
    return scores.legend_of(character, "dexterity") + scores.legend_of(character, "perception")
