"""Every value that follows from a sheet and its effects."""

from collections.abc import Callable
from typing import get_args

from rules.core.base import View, divide
from rules.core.effects import Term, adjustment, adjustments
from rules.core.figures import Breakdown, Meter
from rules.core.text import Text, phrase
from rules.errors import MissingError
from rules.games.alpha.effects import STATS, Stat
from rules.games.alpha.ruleset import WORDS, AlphaRuleset
from rules.games.alpha.sheet import AlphaCharacter, DerivedName

DERIVED: tuple[DerivedName, ...] = get_args(DerivedName)


def score(character: AlphaCharacter, stat: Stat) -> int:
    base: int = getattr(character.sheet.stats, stat)
    return base + adjustment(character.effects, stat)


def bonus(character: AlphaCharacter, stat: Stat) -> int:
    return divide(score(character, stat), 3)


def foresight_stat(character: AlphaCharacter) -> Stat:
    return character.sheet.foresight or ("RSN" if score(character, "RSN") > score(character, "INS") else "INS")


FORMULAS: dict[DerivedName, Callable[[AlphaCharacter], int]] = {
    "MOV": lambda c: divide(score(c, "PHY") + score(c, "AGI"), 2),
    "cMOV": lambda c: divide(score(c, "AGI"), 4),
    "INI": lambda c: bonus(c, "AGI"),
    "FRS": lambda c: score(c, foresight_stat(c)),
    "luck": lambda c: 3 * score(c, "BLESS"),
    "HP": lambda c: 5 + score(c, "VIT") + c.sheet.hp_bonus,
    "ST": lambda c: 5 + score(c, "MND") + c.sheet.stress_bonus,
    "COR": lambda c: divide(score(c, "MND") + score(c, "VIT"), 4),
}


def value(character: AlphaCharacter, name: DerivedName) -> int:
    override = character.sheet.overrides.get(name)
    return (FORMULAS[name](character) if override is None else override) + adjustment(character.effects, name)


def hp(character: AlphaCharacter) -> int:
    return max(0, value(character, "HP") - character.sheet.damage)


def protection(character: AlphaCharacter) -> int:
    worn = sum(piece.protection for piece in character.sheet.armour if piece.worn)
    return max(0, worn + adjustment(character.effects, "armour"))


def is_old_human(character: AlphaCharacter, ruleset: AlphaRuleset) -> bool:
    if character.sheet.archetype is None:
        return character.sheet.old_human
    archetype = ruleset.archetype(character.sheet.archetype)
    return not (archetype and archetype.daywalker)


class Corruption(View):
    current: int
    tolerance: int
    normal: bool


class AlphaDerived(View):
    stats: dict[Stat, int]
    bonus: dict[Stat, int]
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
    if not is_old_human(character, ruleset):
        return None
    current, tolerance = character.sheet.corruption, value(character, "COR")
    return Corruption(current=current, tolerance=tolerance, normal=abs(current) <= tolerance)


def derive(character: AlphaCharacter, ruleset: AlphaRuleset) -> AlphaDerived:
    return AlphaDerived(
        stats={stat: score(character, stat) for stat in STATS},
        bonus={stat: bonus(character, stat) for stat in STATS},
        MOV=value(character, "MOV"),
        cMOV=value(character, "cMOV"),
        INI=value(character, "INI"),
        FRS=value(character, "FRS"),
        luck=value(character, "luck"),
        armour=protection(character),
        hp=Meter(current=hp(character), max=value(character, "HP")),
        stress=Meter(current=character.sheet.stress, max=value(character, "ST")),
        corruption=corruption(character, ruleset),
    )


def bonus_name(stat: Stat) -> Text:
    return phrase(WORDS["bonus_of"], stat=WORDS[stat])


def _explain_derived(character: AlphaCharacter, name: DerivedName) -> Breakdown:
    def scored(stat: Stat) -> Text:
        return phrase(WORDS["scored"], stat=WORDS[stat], score=score(character, stat))

    inputs = {stat: scored(stat) for stat in STATS} | {"chosen": scored(foresight_stat(character))}
    bonuses = {"hp_bonus": character.sheet.hp_bonus, "stress_bonus": character.sheet.stress_bonus}
    if name in character.sheet.overrides:
        start = Term(label=WORDS["set_by_hand"], value=character.sheet.overrides[name])
    else:
        start = Term(label=phrase(WORDS[f"{name}_formula"], **inputs, **bonuses), value=FORMULAS[name](character))
    terms = (start, *adjustments(character.effects, name))
    return Breakdown(name=WORDS[name], terms=terms, total=value(character, name))


def explain(character: AlphaCharacter, name: str) -> Breakdown:
    if name in DERIVED:
        return _explain_derived(character, name)
    if name == "armour":
        worn = [Term(label=piece.name, value=piece.protection) for piece in character.sheet.armour if piece.worn]
        terms = (*worn, *adjustments(character.effects, name))
        return Breakdown(name=WORDS[name], terms=terms, total=protection(character))
    if name not in STATS:
        raise MissingError
    stat: Stat = name
    base = Term(label=WORDS["base_score"], value=getattr(character.sheet.stats, stat))
    return Breakdown(
        name=WORDS[stat],
        terms=(base, *adjustments(character.effects, stat)),
        total=score(character, stat),
        formula=phrase(WORDS["bonus_formula"], score=score(character, stat), bonus=bonus(character, stat)),
    )
