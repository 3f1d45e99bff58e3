"""This module explains the choices of a new character: what each archetype rolls, and what each piece of gear does."""

from collections.abc import Mapping
from functools import lru_cache
from random import Random

from rules.core.base import HIGHEST_SCORE, LOWEST_SCORE
from rules.core.creation import CreationContent, ExplainedOption, value_changes
from rules.core.figures import Value
from rules.core.text import Name, Text, packaged, phrase, signed
from rules.dice.rolling import roll_formula
from rules.dice.source import Dice
from rules.games.alpha import derived
from rules.games.alpha.effects import STATS, Stat
from rules.games.alpha.ruleset import WORDS, AlphaRuleset, Archetype
from rules.games.alpha.sheet import AlphaCharacter, AlphaSheet, DerivedName, Stats, Weapon

CONTENT = CreationContent.model_validate(packaged("rules.games.alpha", "content/creation.toml"))
# A phone has room for only the first few, so those that matter most come first.
PREVIEWED: tuple[DerivedName, ...] = ("HP", "ST", "MOV", "INI", "FRS", "luck", "cMOV", "COR")


class _MiddlingDice(Dice):
    """These dice show their middle faces by turns, so that four d6 show 4, 3, 4 and 3."""

    def __init__(self) -> None:
        super().__init__(Random(0))
        self.rounds_up = False

    def face(self, sides: int) -> int:
        self.rounds_up = not self.rounds_up
        if self.rounds_up:
            return sides // 2 + 1
        return (sides + 1) // 2


@lru_cache(maxsize=256)
def typical_score(formula: str) -> int:
    """Returns what a formula gives on a middling roll, within the range that a sheet allows."""
    total = roll_formula(formula, _MiddlingDice()).total
    return min(HIGHEST_SCORE, max(LOWEST_SCORE, total))


def typical_stats(dice: Mapping[Stat, str]) -> Stats:
    return Stats(**{stat: typical_score(dice[stat]) for stat in STATS})


def _character(sheet: AlphaSheet) -> AlphaCharacter:
    return AlphaCharacter(id="draft", name="draft", sheet=sheet)


def preview_values(sheet: AlphaSheet, ruleset: AlphaRuleset) -> tuple[Value, ...]:
    """Returns the derived values that a character with this sheet would have."""
    character = _character(sheet)
    values = []
    for name in PREVIEWED:
        if name != "COR" or derived.is_old_human(character, ruleset):
            values.append(
                Value(id=name, name=WORDS[name], value=derived.value(character, ruleset, name), changed=False)
            )
    armour = Value(id="armour", name=WORDS["armour"], value=derived.protection(character), changed=False)
    values.insert(2, armour)
    return tuple(values)


def usual_dice(ruleset: AlphaRuleset) -> tuple[Name, ...]:
    """Returns the formula that most stats are rolled on, and then each stat that has another."""
    formulas = [ruleset.dice[stat] for stat in STATS]
    commonest = max(formulas, key=formulas.count)
    lines: list[Name] = [commonest.upper()]
    for stat in STATS:
        if ruleset.dice[stat] != commonest:
            lines.append(phrase(WORDS["scored"], stat=WORDS[stat], score=ruleset.dice[stat].upper()))
    return tuple(lines)


def _archetype_dice(archetype: Archetype) -> tuple[Name, ...]:
    """Returns a line for each way in which an archetype's dice differ from the usual ones."""
    lines: list[Name] = []
    for stat, formula in archetype.dice.items():
        lines.append(phrase(WORDS["scored"], stat=WORDS[stat], score=formula.upper()))
    if archetype.choice:
        stats = [WORDS[stat] for stat in archetype.choice.among]
        lines.append(phrase(CONTENT.terms["special_dice"], stats=stats, dice=archetype.choice.dice.upper()))
    if archetype.shifts:
        stats = [WORDS[stat] for stat in archetype.shifts.among]
        amounts = [signed(amount) for amount in archetype.shifts.amounts]
        lines.append(phrase(CONTENT.terms["shifts"], stats=stats, amounts=amounts))
    return tuple(lines) or (CONTENT.terms["usual_dice"],)


def starting_gear(archetype: Archetype, ruleset: AlphaRuleset) -> Text | None:
    """Returns a line that names the gear which an archetype starts with, or None if it has none."""
    names = [weapon.name for key, weapon in ruleset.weapons.items() if key in archetype.starting_weapons]
    names += [armour.name for key, armour in ruleset.armour.items() if key in archetype.starting_armour]
    names += [item.name for key, item in ruleset.items.items() if key in archetype.starting_items]
    return phrase(WORDS["starts_with_gear"], names=names) if names else None


def starting_skills(archetype: Archetype, ruleset: AlphaRuleset) -> Text | None:
    """Returns a line with the ranks that an archetype starts with, or None if it has none."""
    ranks = []
    for key, skill in ruleset.skills.items():
        if archetype.skills.get(key):
            ranks.append(phrase(WORDS["scored"], stat=skill.name, score=archetype.skills[key]))
    return phrase(WORDS["starts_with_skills"], ranks=ranks) if ranks else None


def archetype_options(ruleset: AlphaRuleset) -> tuple[ExplainedOption, ...]:
    """Returns each archetype with its dice, and how a middling roll of them compares with one of the usual dice."""
    usual_values = preview_values(AlphaSheet(stats=typical_stats(ruleset.dice)), ruleset)
    options = []
    for key, archetype in ruleset.archetypes.items():
        sheet = AlphaSheet(stats=typical_stats(ruleset.dice | archetype.dice))
        sheet = sheet.but(hp_bonus=archetype.hp_bonus, stress_bonus=archetype.stress_bonus)
        changes = value_changes(usual_values, preview_values(sheet, ruleset))
        kit = [starting_gear(archetype, ruleset), starting_skills(archetype, ruleset)]
        facts = (*_archetype_dice(archetype), *filter(None, kit))
        options.append(ExplainedOption(id=key, name=archetype.name, facts=facts, changes=changes))
    return tuple(options)


def _weapon_facts(weapon: Weapon, wielder: AlphaCharacter) -> tuple[Name, ...]:
    bonus = signed(derived.bonus(wielder, weapon.stat))
    facts: list[Name] = [
        phrase(WORDS["scored"], stat=WORDS["damage"], score=weapon.damage.upper()),
        phrase(CONTENT.terms["attack_with"], stat=WORDS[weapon.stat], bonus=bonus),
    ]
    if weapon.ranged and weapon.range:
        facts.append(phrase(WORDS["range_of"], metres=weapon.range))
    elif weapon.ranged:
        facts.append(WORDS["ranged"])
    if weapon.shots:
        facts.append(phrase(CONTENT.terms["shots"], count=weapon.shots))
    if weapon.trigger:
        facts.append(phrase(CONTENT.terms["trigger"], effect=weapon.trigger.effect.name, at=weapon.trigger.at))
    return tuple(facts)


def weapon_options(sheet: AlphaSheet, ruleset: AlphaRuleset) -> tuple[ExplainedOption, ...]:
    """Returns each weapon of the library, with its numbers in this character's hands."""
    wielder = _character(sheet)
    options = []
    for key, weapon in ruleset.weapons.items():
        options.append(ExplainedOption(id=key, name=weapon.name, facts=_weapon_facts(weapon, wielder)))
    return tuple(options)


def armour_options(sheet: AlphaSheet, ruleset: AlphaRuleset) -> tuple[ExplainedOption, ...]:
    """Returns each armour of the library, with what it adds to wearing none."""
    unarmoured = preview_values(sheet.but(armour=()), ruleset)
    options = []
    for key, armour in ruleset.armour.items():
        changes = value_changes(unarmoured, preview_values(sheet.but(armour=(armour,)), ruleset))
        options.append(ExplainedOption(id=key, name=armour.name, changes=changes))
    return tuple(options)
