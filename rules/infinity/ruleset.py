"""The content, the prices and the edition options that a campaign may change."""

from collections.abc import Mapping
from functools import cache
from typing import Literal

from rules.base import Amount, Frozen, Key
from rules.characters import Item
from rules.infinity.effects import InfinityEffectBody
from rules.infinity.sheet import Armour, Condition, Energy, InfinitySheet, Weapon
from rules.ruleset import Foe, Ruleset
from rules.text import packaged


class Prices(Frozen):
    repair: Amount = 200
    attribute_points: Amount = 200
    attribute_xp: Amount = 4
    first_skill: Amount = 3
    later_skill: Amount = 2
    specialty: Amount = 3
    feat: Amount = 3


class InfinityFoe(Foe):
    sheet: InfinitySheet


class InfinityRuleset(Ruleset):
    lethal_overflow: Literal["A", "L"] = "A"
    """What lethal damage makes of a B when nothing is intact: A in edition 2.29, L in 2.31."""
    one_kind_at_a_time: bool = False
    skip_unconscious_npcs: bool = True
    prices: Prices = Prices()
    unarmed: Weapon
    weapons: dict[Key, Weapon]
    armour: dict[Key, Armour]
    items: dict[Key, Item]
    energies: dict[Key, Energy]
    conditions: dict[Key, Condition]
    effects: Mapping[Key, InfinityEffectBody] = {}
    foes: Mapping[Key, InfinityFoe] = {}


@cache
def starter() -> InfinityRuleset:
    return InfinityRuleset.model_validate(packaged("rules.infinity", "content/library.toml", "content/foes.toml"))
