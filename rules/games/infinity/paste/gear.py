"""A weapon, armour or guard, from the words that describe it."""

import re
from typing import Any, get_args

from rules.games.infinity.paste.figures import first_of, given, glossary, has_only, number
from rules.games.infinity.sheet.effects import Grants
from rules.games.infinity.sheet.rows import Armour, Burst, Weapon
from rules.games.infinity.sheet.traits import DamageType, Energetic, Quality

DAMAGE = r"(?<![\dA-Za-z])(\d{1,3}) ?([BLA])(?![A-Za-z级])"
FORMS = (
    ("弓|弩", "bow"),
    ("手枪|步枪|冲锋枪|机枪|狙击|[霰散]弹|枪械|炮|铳|装弹量|弹数", "gun"),
    ("投掷|飞刀|暗器|手雷", "thrown"),
    ("肉搏|拳套|天生武器", "unarmed"),
)


def weapon(name: str, words: str, sort: str = "") -> Weapon | None:
    """`sort` is what its entry calls it."""
    damage = re.search(DAMAGE, words)
    if damage is None:
        return None
    reach = number(words, "射程[为:]?#")
    again = number(words, "#加骰")
    tags = "".join(re.findall(r"[【\[『][^】\]』]*", words))
    values: dict[str, Any] = given(
        form=first_of(sort, FORMS) or first_of(words, FORMS[1:]) or ("thrown" if reach else "melee"),
        piercing=number(words, "(?<!抵)破甲值?:?#", "(?<!抵)#点?破甲"),
        high_speed=number(words, "高速:?#", "#点?高速"),
        range=reach or None,
        magazine=number(words, "(?:装弹量|弹数|弹匣|弹容量?):?#") or None,
        again=again if again in (8, 9) else None,
        qualities=glossary(get_args(Quality)).all_in(tags),
        bursts=glossary(get_args(Burst)).all_in(tags),
        damage_type=glossary(get_args(DamageType)).first_in(words[damage.end() :][:4]),
    )
    return Weapon(name=name, damage=int(damage[1]), wound=damage[2], **values)


def armour(name: str, words: str) -> Armour | None:
    """Of `5/3`, the first: the second is against shots, which is left to the GM."""
    defence = number(words, r"#/\d", "(?:盔甲|盾牌)防御:?#", "#点?(?:盔甲|盾牌)防御")
    return None if defence is None else Armour(name=name, defence=defence, shield="盾牌" in words)


def is_all_of_the_weapon(words: str, weapon: Weapon) -> bool:
    """Returns whether a line says something about a weapon, and nothing that the weapon lacks."""
    tags = re.findall(r"[【\[『]([^】\]』]*)", words)
    known = glossary((*get_args(Quality), *get_args(Burst)))
    if any(not known.first_in(tag) and not re.search("加骰|破甲|高速", tag) for tag in tags):
        return False
    numbers = (weapon.damage, weapon.piercing, weapon.high_speed, weapon.range, weapon.magazine, weapon.again)
    return bool(tags or re.search(r"\d", words)) and has_only(words, *numbers)


def guards(words: str) -> Grants:
    """From the lines under a stat block's 防御."""
    energy, resists = glossary(get_args(Energetic)), {}
    for amount, kind in re.findall(rf"(\d{{1,3}})点?({energy.pattern})抗力", words):
        resists[energy.keys[kind]] = int(amount)
    for kind, amount in re.findall(rf"({energy.pattern})抗力(\d{{1,3}})", words):
        resists[energy.keys[kind]] = int(amount)
    reduction = re.search(r"(?:DR ?(\d{1,3})|(\d{1,3}) ?DR) ?/ ?(.{0,4})", words)
    bypasses = glossary((*get_args(Quality), *get_args(DamageType)))
    return Grants(
        **given(
            natural_defence=number(words, r"天[生然]防御\)?:?#", "#点?的?天[生然]防御"),
            regeneration=number(words, "再生:?#", "#点?再生"),
            fast_healing=number(words, "快速医疗:?#", "#点?快速医疗"),
            hardness=number(words, "硬度:?#", "#点?硬度"),
            absorption=number(words, "物理伤害吸收:?#", "#点?物理伤害吸收"),
            full_absorption=number(words, "全伤害吸收:?#", "#点?全伤害吸收"),
            resists=resists | given(all_energy=number(words, "能量抗力:?#", "#点?全?能量抗力")),
            toughness=reduction and int(reduction[1] or reduction[2]),
            bypass=reduction and bypasses.first_in(reduction[3]),
        )
    )
