"""Reads a foe's weapons, armour and protections from the attack and defence parts of its stat block."""

import re
from typing import get_args

from rules.core.text import Name
from rules.games.infinity.paste import gear
from rules.games.infinity.paste.glossary import Glossary, glossary_of
from rules.games.infinity.paste.lines import Line
from rules.games.infinity.paste.numbers import NumberPattern, omit_missing
from rules.games.infinity.sheet.effects import Grants
from rules.games.infinity.sheet.rows import Armour, Weapon
from rules.games.infinity.sheet.traits import DamageType, Energetic, Quality
from rules.games.infinity.words import WORDS

# The labels that begin a part of a stat block, and the part that each begins. They are no names for gear.
PART_LABELS = {
    "攻击": "attack",
    "攻击能力": "attack",
    "天生武器": "attack",
    "防御": "defence",
    "防御能力": "defence",
    "天生防御": "defence",
    "天然防御": "defence",
    "特性": "traits",
    "特殊能力": "traits",
}

# What stands before the damage in `爪子视为5L` or `长剑:5L`.
NAME_BEFORE_DAMAGE = re.compile(r"(?P<name>[一-鿿]{1,6}?)(?:视为|为|:|,)?(?:拥有)?$")
# Six characters before the damage are more likely the end of a sentence.
LONGEST_NAME_BEFORE_DAMAGE = 5
# What stands after the damage in `5L爪子` or `5L的爪子`.
NAME_AFTER_DAMAGE = re.compile(r"的?(?P<name>[一-鿿]{1,6})")
# Damage after "extra", "suffers" or "deals" is no weapon: `额外2L`, `受到1L`.
BEFORE_OTHER_DAMAGE = re.compile("(?:额外|受到|造成)[^,。]{0,3}$")
# Claws, teeth, a tail, a bite, tentacles or fists: the `爪` of `爪子5L`.
BODY_PART = re.compile("[爪牙齿尾咬触拳]")
# A body part may also stand within this many characters after the damage.
BODY_PART_SEARCH_LENGTH = 3
UNARMED_CATEGORY = "肉搏"

NATURAL_DEFENCE = NumberPattern(r"天[生然]防御\)?:?#", "#点?的?天[生然]防御")  # `天生防御2`, `2点天然防御`
REGENERATION = NumberPattern("再生:?#", "#点?再生")  # `再生1`
FAST_HEALING = NumberPattern("快速医疗:?#", "#点?快速医疗")  # `快速医疗2`
HARDNESS = NumberPattern("硬度:?#", "#点?硬度")  # `硬度5`
ABSORPTION = NumberPattern("物理伤害吸收:?#", "#点?物理伤害吸收")  # `物理伤害吸收2`
FULL_ABSORPTION = NumberPattern("全伤害吸收:?#", "#点?全伤害吸收")  # `全伤害吸收1`
ALL_ENERGY_RESISTANCE = NumberPattern("能量抗力:?#", "#点?全?能量抗力")  # `3点全能量抗力`
# `DR3/银` or `3DR/银`: physical damage is reduced by 3, unless the weapon is silver.
DAMAGE_REDUCTION = re.compile(
    r"""
    (?: DR [ ]? (?P<points_after>\d{1,3}) | (?P<points_before>\d{1,3}) [ ]? DR )
    [ ]? / [ ]?
    (?P<bypass>.{0,4})
    """,
    re.VERBOSE,
)
ENERGY_NAMES: Glossary[str] = glossary_of(get_args(Energetic))
BYPASS_NAMES: Glossary[str] = glossary_of([*get_args(Quality), *get_args(DamageType)])


def _typed_label(line: Line) -> str:
    """Returns as much of the typed line as its label is long, or "" if it has no label."""
    return line.raw[: len(line.label or "")]


def _has_own_label(line: Line) -> bool:
    """Returns whether a line has a label other than those that begin a part."""
    return bool(line.label) and line.label not in PART_LABELS


def _weapon_name(line: Line, damage: re.Match[str]) -> str:
    """Returns the best name for the weapon that deals this damage, as it was typed."""
    before = NAME_BEFORE_DAMAGE.search(line.normalised[: damage.start()])
    after = NAME_AFTER_DAMAGE.match(line.normalised, damage.end())

    if before and len(before["name"]) <= LONGEST_NAME_BEFORE_DAMAGE:
        # A word such as "attack" is the name only if the line offers nothing else.
        has_other_name = after or line.label
        if before["name"] not in PART_LABELS or not has_other_name:
            return line.as_typed(before, "name")
    if _has_own_label(line):
        return _typed_label(line)
    if after:
        return line.as_typed(after, "name")
    return _typed_label(line) or damage[0]


def _weapon_category(line: Line, damage: re.Match[str]) -> str:
    """Returns the words that show a weapon's form. A natural weapon is unarmed."""
    up_to_weapon = line.normalised[: damage.end() + BODY_PART_SEARCH_LENGTH]
    if "天生" in line.normalised or BODY_PART.search(up_to_weapon):
        return UNARMED_CATEGORY
    return line.label or ""


def _weapons_of_line(line: Line) -> list[Weapon]:
    """Returns a weapon for each damage on a line, such as `爪子5L,牙齿3L【魔法】`."""
    text = line.normalised
    damages = []
    for damage in gear.DAMAGE.finditer(text):
        if not BEFORE_OTHER_DAMAGE.search(text[: damage.start()]):
            damages.append(damage)

    weapons = []
    for index, damage in enumerate(damages):
        # A weapon's words run up to the next weapon's damage.
        is_last = index == len(damages) - 1
        end = len(text) if is_last else damages[index + 1].start()
        description = text[damage.start() : end]
        # A line's last qualities are those of every weapon on it that has none of its own.
        if "【" not in description:
            description += " " + text[damages[-1].end() :]
        weapon = gear.read_weapon(_weapon_name(line, damage), description, _weapon_category(line, damage))
        if weapon:
            weapons.append(weapon)
    return weapons


def read_weapons(attack_lines: list[Line]) -> list[Weapon]:
    weapons = []
    for line in attack_lines:
        weapons += _weapons_of_line(line)
    return weapons


def read_armour(defence_lines: list[Line]) -> list[Armour]:
    """Returns the armour of each line that gives one. It is named by the line's label, or else just "Armour"."""
    pieces = []
    for line in defence_lines:
        name: Name = _typed_label(line) if _has_own_label(line) else WORDS["armour"]
        armour = gear.read_armour(name, line.normalised)
        if armour:
            pieces.append(armour)
    return pieces


def _read_resistances(text: str) -> dict[str, int]:
    """Returns the points of resistance, by the type of energy that they resist."""
    points_first = rf"(?P<points>\d{{1,3}})点?(?P<energy>{ENERGY_NAMES.pattern})抗力"  # `4点火焰抗力`
    points_last = rf"(?P<energy>{ENERGY_NAMES.pattern})抗力(?P<points>\d{{1,3}})"  # `火焰抗力4`
    resistances = {}
    for pattern in (points_first, points_last):
        for match in re.finditer(pattern, text):
            energy = ENERGY_NAMES.key_by_spelling[match["energy"]]
            resistances[energy] = int(match["points"])

    against_all = ALL_ENERGY_RESISTANCE.find(text)
    if against_all is not None:
        resistances["all_energy"] = against_all
    return resistances


def read_protections(defence_lines: list[Line]) -> Grants:
    """Returns all that protects a foe besides armour: natural defence, healing, resistances and the like."""
    text = " ".join(line.normalised for line in defence_lines)
    toughness = None
    bypass = None
    reduction = DAMAGE_REDUCTION.search(text)
    if reduction:
        toughness = int(reduction["points_after"] or reduction["points_before"])
        bypass = BYPASS_NAMES.find_first(reduction["bypass"])

    fields = omit_missing(
        natural_defence=NATURAL_DEFENCE.find(text),
        regeneration=REGENERATION.find(text),
        fast_healing=FAST_HEALING.find(text),
        hardness=HARDNESS.find(text),
        absorption=ABSORPTION.find(text),
        full_absorption=FULL_ABSORPTION.find(text),
        resists=_read_resistances(text),
        toughness=toughness,
        bypass=bypass,
    )
    return Grants(**fields)
