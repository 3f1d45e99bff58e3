"""Reads a weapon or a piece of armour from the words that describe it."""

import re
from typing import get_args

from rules.core.text import Name
from rules.games.infinity.paste.glossary import DAMAGE_TYPE_NAMES, Glossary, first_matching_key, glossary_of
from rules.games.infinity.paste.numbers import NumberPattern, has_digit, has_no_other_numbers, omit_missing
from rules.games.infinity.sheet.rows import Armour, Burst, Weapon
from rules.games.infinity.sheet.traits import Quality

# Points of bashing, lethal or aggravated damage: `4L`, `2 B`. The `A` of `3A级` is a rank.
DAMAGE = re.compile(r"(?<![\dA-Za-z])(?P<count>\d{1,3}) ?(?P<wound>[BLA])(?![A-Za-z级])")
# A damage type counts only within this many characters after the damage, as in `4L火焰`.
DAMAGE_TYPE_SEARCH_LENGTH = 4

RANGE = NumberPattern("射程[为:]?#")  # `射程30米`
PIERCING = NumberPattern("(?<!抵)破甲值?:?#", "(?<!抵)#点?破甲")  # `破甲2`, but not `抵破甲2`, which resists it
HIGH_SPEED = NumberPattern("高速:?#", "#点?高速")  # `高速5`
MAGAZINE = NumberPattern("(?:装弹量|弹数|弹匣|弹容量?):?#")  # `装弹量8`
AGAIN = NumberPattern("#加骰")  # `9加骰`: a die that shows 9 or more adds a die
IMPROVED_AGAIN_FACES = (8, 9)
# Of `5/3`, this finds the 5. The 3 is against shots, which is left to the GM.
ARMOUR_DEFENCE = NumberPattern(r"#/\d", "(?:盔甲|盾牌)防御:?#", "#点?(?:盔甲|盾牌)防御")

# A quality or a mode of fire, in brackets: `【短点射】`.
TAG = re.compile(r"[【\[『](?P<words>[^】\]』]*)")
# The tags that are read for their number: `【9加骰】`.
NUMBERED_TAG = re.compile("加骰|破甲|高速")
QUALITY_NAMES: Glossary[Quality] = glossary_of(get_args(Quality))
BURST_NAMES: Glossary[Burst] = glossary_of(get_args(Burst))

# The words that show a weapon's form, wherever they stand.
FORM_WORDS = {
    "gun": "手枪|步枪|冲锋枪|机枪|狙击|[霰散]弹|枪械|炮|铳|装弹量|弹数",
    "thrown": "投掷|飞刀|暗器|手雷",
    "unarmed": "肉搏|拳套|天生武器",
}
# A bow is known only by its category.
CATEGORY_FORM_WORDS = {"bow": "弓|弩", **FORM_WORDS}


def _weapon_form(text: str, category: str, has_range: bool) -> str:
    form = first_matching_key(category, CATEGORY_FORM_WORDS) or first_matching_key(text, FORM_WORDS)
    if form:
        return form
    return "thrown" if has_range else "melee"


def read_weapon(name: str, text: str, category: str) -> Weapon | None:
    """Returns the weapon that a text describes, or None if it gives no damage.

    `category` is what the entry calls the weapon, such as `手枪`.
    """
    damage = DAMAGE.search(text)
    if damage is None:
        return None
    after_damage = text[damage.end() : damage.end() + DAMAGE_TYPE_SEARCH_LENGTH]
    tags = "".join(tag[0] for tag in TAG.finditer(text))
    weapon_range = RANGE.find(text)
    again = AGAIN.find(text)
    if again not in IMPROVED_AGAIN_FACES:
        again = None

    optional_fields = omit_missing(
        form=_weapon_form(text, category, has_range=bool(weapon_range)),
        piercing=PIERCING.find(text),
        high_speed=HIGH_SPEED.find(text),
        # A range or a magazine of 0 is none at all.
        range=weapon_range or None,
        magazine=MAGAZINE.find(text) or None,
        again=again,
        qualities=QUALITY_NAMES.find_all(tags),
        bursts=BURST_NAMES.find_all(tags),
        damage_type=DAMAGE_TYPE_NAMES.find_first(after_damage),
    )
    return Weapon(name=name, damage=int(damage["count"]), wound=damage["wound"], **optional_fields)


def read_armour(name: Name, text: str) -> Armour | None:
    """Returns the armour or the shield that a text describes, or None if it gives no defence."""
    defence = ARMOUR_DEFENCE.find(text)
    if defence is None:
        return None
    return Armour(name=name, defence=defence, shield="盾牌" in text)


def _is_known_tag(tag: str) -> bool:
    return bool(QUALITY_NAMES.find_first(tag) or BURST_NAMES.find_first(tag) or NUMBERED_TAG.search(tag))


def is_weapon_fully_read(text: str, weapon: Weapon) -> bool:
    """Returns whether a text says something about a weapon, and nothing that the weapon lacks."""
    tags = TAG.findall(text)
    if not tags and not has_digit(text):
        return False
    if not all(_is_known_tag(tag) for tag in tags):
        return False
    return has_no_other_numbers(
        text, weapon.damage, weapon.piercing, weapon.high_speed, weapon.range, weapon.magazine, weapon.again
    )


def is_armour_fully_read(text: str, armour: Armour) -> bool:
    """Returns whether a text gives the armour's defence, and no other number."""
    return has_digit(text) and has_no_other_numbers(text, armour.defence)
