"""This module works out every value that follows from a sheet and its effects, and explains how it was reached."""

from typing import NamedTuple, cast

from rules.core.base import HIGHEST_SCORE, LOWEST_SCORE, View, divide
from rules.core.effects import Term, adjustment, adjustments
from rules.core.figures import Breakdown, Meter
from rules.core.remembered import remembered_by_ruleset
from rules.core.text import Text, phrase, signed
from rules.dice.arithmetic import read_arithmetic
from rules.errors import InvalidError, MissingError
from rules.games.alpha.effects import STATS, Stat
from rules.games.alpha.formulas import DERIVED as DERIVED
from rules.games.alpha.formulas import Operand, operands_in, printed
from rules.games.alpha.ruleset import WORDS, AlphaRuleset, starter
from rules.games.alpha.sheet import AlphaCharacter, DerivedName
from rules.games.alpha.skills import trained_skills

WITH_BONUSES = ("HP", "ST")


def base_score(character: AlphaCharacter, stat: Stat) -> int:
    """Returns a stat as it is written on the sheet."""
    written: int = getattr(character.sheet.stats, stat)
    return written


def score(character: AlphaCharacter, stat: Stat) -> int:
    """Returns a stat after the character's effects."""
    return base_score(character, stat) + adjustment(character.effects, stat)


def bonus_of_score(stat_score: int) -> int:
    """Returns what a stat with this score adds to a check."""
    return divide(stat_score, 3)


def bonus(character: AlphaCharacter, stat: Stat) -> int:
    """Returns what a stat adds to a check."""
    return bonus_of_score(score(character, stat))


def foresight_stat(character: AlphaCharacter) -> Stat:
    """Returns the stat that the player picked for foresight, or else the higher of instinct and reason."""
    if character.sheet.foresight:
        return character.sheet.foresight
    if score(character, "RSN") > score(character, "INS"):
        return "RSN"
    return "INS"


def _by_authors_formula(character: AlphaCharacter, name: DerivedName) -> int:
    """Returns what the author's formula gives. Most campaigns play by these, so they are code and need no reading."""
    match name:
        case "MOV":
            return divide(score(character, "PHY") + score(character, "AGI"), 2)
        case "cMOV":
            return divide(score(character, "AGI"), 4)
        case "INI":
            return bonus(character, "AGI")
        case "FRS":
            return score(character, foresight_stat(character))
        case "luck":
            return 3 * score(character, "BLESS")
        case "HP":
            return 5 + score(character, "VIT")
        case "ST":
            return 5 + score(character, "MND")
        case "COR":
            return divide(score(character, "MND") + score(character, "VIT"), 4)


def number_for(character: AlphaCharacter, ruleset: AlphaRuleset, operand: Operand) -> int:
    """Returns a number that a formula names, after the character's effects."""
    if operand.kind == "derived":
        return value(character, ruleset, cast(DerivedName, operand.of))
    stat = cast(Stat, operand.of)
    return bonus(character, stat) if operand.kind == "bonus" else score(character, stat)


class Outcome(NamedTuple):
    """This is what a GM's formula comes to for one sheet."""

    number: int
    trouble: Text | None = None
    """This says why the number is not simply the formula's."""


def _by_house_formula(character: AlphaCharacter, ruleset: AlphaRuleset, name: DerivedName, formula: str) -> Outcome:
    """Works out a GM's formula. It never fails, and gives only a number that could have been set by hand."""
    numbers = {label: number_for(character, ruleset, operand) for label, operand in operands_in(formula).items()}
    try:
        result = read_arithmetic(formula).value(numbers)
    except InvalidError as error:
        trouble = WORDS["formula_divides_by_zero" if error.code == "division_by_zero" else "formula_overflows"]
        return Outcome(_by_authors_formula(character, name), trouble)
    bounded = min(HIGHEST_SCORE, max(LOWEST_SCORE, result))
    if bounded != result:
        return Outcome(bounded, phrase(WORDS["formula_is_bounded"], result=result, bound=bounded))
    return Outcome(result)


def _bonuses(character: AlphaCharacter, ruleset: AlphaRuleset, name: DerivedName) -> tuple[int, int]:
    """Returns what the archetype and what the sheet itself add to HP or to the stress limit."""
    sheet = character.sheet
    archetype = ruleset.archetype(sheet.archetype)
    if name == "HP":
        return archetype.hp_bonus if archetype else 0, sheet.hp_bonus
    return archetype.stress_bonus if archetype else 0, sheet.stress_bonus


@remembered_by_ruleset
def value(character: AlphaCharacter, ruleset: AlphaRuleset, name: DerivedName) -> int:
    """Returns a derived value after the character's effects. For HP, ST and COR, that is the gauge's limit.

    A number that was set by hand stands in for the formula and its bonuses, and effects still apply to it.
    """
    base = character.sheet.overrides.get(name)
    if base is None:
        formula = ruleset.formulas.rewritten(name)
        if formula is None:
            base = _by_authors_formula(character, name)
        else:
            base = _by_house_formula(character, ruleset, name, formula).number
        if name in WITH_BONUSES:
            base += sum(_bonuses(character, ruleset, name))
    return base + adjustment(character.effects, name)


@remembered_by_ruleset
def hp(character: AlphaCharacter, ruleset: AlphaRuleset) -> int:
    """Returns the hit points that the character has left."""
    return max(0, value(character, ruleset, "HP") - character.sheet.damage)


def healable_damage(character: AlphaCharacter, ruleset: AlphaRuleset) -> int:
    """Returns the damage that healing has to undo.

    A maximum that has fallen may be below the damage taken. Healing still starts from 0 HP, and not from below it.
    """
    most_hp = max(0, value(character, ruleset, "HP"))
    return min(character.sheet.damage, most_hp)


def protection(character: AlphaCharacter) -> int:
    """Returns how much is taken off the damage of each hit on the character."""
    from_armour = sum(piece.protection for piece in character.sheet.worn_armour)
    return max(0, from_armour + adjustment(character.effects, "armour"))


def is_old_human(character: AlphaCharacter, ruleset: AlphaRuleset) -> bool:
    """Returns whether the character has corruption and is harmed by daylight, as all but Daywalkers and beasts are."""
    if character.sheet.archetype is None:
        return character.sheet.old_human
    archetype = ruleset.archetype(character.sheet.archetype)
    return archetype is None or not archetype.daywalker


class Corruption(View):
    """Corruption is normal while it is no further from 0 than the tolerance, in either direction."""

    current: int
    tolerance: int
    normal: bool


class AlphaDerived(View):
    """These are all of a character's numbers after their effects."""

    stats: dict[Stat, int]
    bonus: dict[Stat, int]
    skills: dict[str, int]
    """Each skill in which the character has a rank adds this much to a check, with the bonus of its stat."""
    MOV: int
    cMOV: int
    INI: int
    FRS: int
    luck: int
    armour: int
    hp: Meter
    stress: Meter
    corruption: Corruption | None


def corruption(character: AlphaCharacter, ruleset: AlphaRuleset) -> Corruption | None:
    """Returns the character's corruption, or None if they are not an Old Human."""
    if not is_old_human(character, ruleset):
        return None
    level = character.sheet.corruption
    tolerance = value(character, ruleset, "COR")
    return Corruption(current=level, tolerance=tolerance, normal=abs(level) <= tolerance)


def derive(character: AlphaCharacter, ruleset: AlphaRuleset) -> AlphaDerived:
    """Returns all of a character's numbers, as the API gives them."""
    skills = trained_skills(character.sheet, ruleset)
    return AlphaDerived(
        stats={stat: score(character, stat) for stat in STATS},
        bonus={stat: bonus(character, stat) for stat in STATS},
        skills={skill.id: bonus(character, skill.stat) + skill.rank for skill in skills},
        MOV=value(character, ruleset, "MOV"),
        cMOV=value(character, ruleset, "cMOV"),
        INI=value(character, ruleset, "INI"),
        FRS=value(character, ruleset, "FRS"),
        luck=value(character, ruleset, "luck"),
        armour=protection(character),
        hp=Meter(current=hp(character, ruleset), max=value(character, ruleset, "HP")),
        stress=Meter(current=character.sheet.stress, max=value(character, ruleset, "ST")),
        corruption=corruption(character, ruleset),
    )


def bonus_name(stat: Stat) -> Text:
    """Returns the label of a stat's bonus, such as "Agility bonus"."""
    return Operand("bonus", stat).name


def _name_and_score(character: AlphaCharacter, stat: Stat) -> Text:
    return phrase(WORDS["scored"], stat=WORDS[stat], score=score(character, stat))


def _formula_term(character: AlphaCharacter, ruleset: AlphaRuleset, name: DerivedName) -> Term:
    """Returns what a formula gives. Its label is the formula with the character's numbers, and any trouble with it."""
    formula = ruleset.formulas.of(name)
    if formula is None:
        stat = foresight_stat(character)
        return Term(label=_name_and_score(character, stat), value=score(character, stat))

    def with_its_number(operand: Operand) -> Text:
        return phrase(WORDS["scored"], stat=operand.name, score=number_for(character, ruleset, operand))

    label = printed(formula, with_its_number)
    if ruleset.formulas.rewritten(name) is None:
        return Term(label=label, value=_by_authors_formula(character, name))
    outcome = _by_house_formula(character, ruleset, name, formula)
    label = phrase(WORDS["house_formula"], formula=label)
    if outcome.trouble:
        authors = starter().formulas.worded[name]
        label = phrase(WORDS["formula_with_trouble"], formula=label, trouble=phrase(outcome.trouble, authors=authors))
    return Term(label=label, value=outcome.number)


def _bonus_terms(character: AlphaCharacter, ruleset: AlphaRuleset, name: DerivedName) -> list[Term]:
    if name not in WITH_BONUSES:
        return []
    from_archetype, from_sheet = _bonuses(character, ruleset, name)
    terms = [
        Term(label=WORDS["archetypes_bonus"], value=from_archetype),
        Term(label=WORDS["sheets_bonus"], value=from_sheet),
    ]
    return [term for term in terms if term.value]


def _meaning(character: AlphaCharacter, ruleset: AlphaRuleset, name: DerivedName) -> Text | None:
    """Returns a sentence that says what a derived value comes to in play, or for foresight, why it is that stat."""
    if name != "FRS":
        number = value(character, ruleset, name)
        return phrase(WORDS[f"{name}_means"], value=number, signed=signed(number))
    if name in character.sheet.overrides or ruleset.formulas.FRS:
        return None
    chosen = foresight_stat(character)
    other: Stat = "RSN" if chosen == "INS" else "INS"
    sentence = WORDS["FRS_is_picked"] if character.sheet.foresight else WORDS["FRS_is_higher"]
    return phrase(sentence, chosen=_name_and_score(character, chosen), other=_name_and_score(character, other))


def _explain_derived_value(character: AlphaCharacter, ruleset: AlphaRuleset, name: DerivedName) -> Breakdown:
    if name in character.sheet.overrides:
        terms = [Term(label=WORDS["set_by_hand"], value=character.sheet.overrides[name])]
    else:
        terms = [_formula_term(character, ruleset, name), *_bonus_terms(character, ruleset, name)]
    terms += adjustments(character.effects, name)
    total = value(character, ruleset, name)
    return Breakdown(name=WORDS[name], terms=tuple(terms), total=total, formula=_meaning(character, ruleset, name))


def _explain_armour(character: AlphaCharacter) -> Breakdown:
    pieces = [Term(label=piece.name, value=piece.protection) for piece in character.sheet.worn_armour]
    terms = (*pieces, *adjustments(character.effects, "armour"))
    return Breakdown(name=WORDS["armour"], terms=terms, total=protection(character))


def _explain_stat(character: AlphaCharacter, stat: Stat) -> Breakdown:
    base = Term(label=WORDS["base_score"], value=base_score(character, stat))
    return Breakdown(
        name=WORDS[stat],
        terms=(base, *adjustments(character.effects, stat)),
        total=score(character, stat),
        formula=phrase(WORDS["bonus_formula"], score=score(character, stat), bonus=bonus(character, stat)),
    )


def explain(character: AlphaCharacter, ruleset: AlphaRuleset, name: str) -> Breakdown:
    """Returns the parts that add up to a stat, a derived value or armour. Raises MissingError for any other name."""
    if name in DERIVED:
        return _explain_derived_value(character, ruleset, name)
    if name == "armour":
        return _explain_armour(character)
    if name in STATS:
        return _explain_stat(character, name)
    raise MissingError
