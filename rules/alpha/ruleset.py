"""Alpha's content and the numbers that a campaign may change."""

from collections.abc import Mapping
from functools import cache

from pydantic import Field

from rules.alpha.effects import AlphaEffectBody, Face, Stat
from rules.alpha.sheet import AlphaSheet, Armour, Weapon
from rules.base import Count, Frozen, Key, Score
from rules.characters import Item
from rules.dice.rolling import Formula
from rules.ruleset import Foe, Ruleset
from rules.text import COMMON_WORDS, Name, Text, packaged

WORDS = COMMON_WORDS.extended("rules.alpha")


class DiceChoice(Frozen):
    """One of these stats, picked before rolling, uses other dice."""

    among: tuple[Stat, ...] = Field(min_length=1)
    dice: Formula


class Shifts(Frozen):
    """After rolling, each amount goes to a different one of these stats."""

    among: tuple[Stat, ...] = Field(min_length=1)
    amounts: tuple[Score, ...] = Field(min_length=1)


class Archetype(Frozen):
    name: Name
    concept: Text | str = ""
    traits: tuple[Name, ...] = ()
    daywalker: bool = False
    evil: bool = False
    dice: dict[Stat, Formula] = {}
    choice: DiceChoice | None = None
    shifts: Shifts | None = None


class Stance(Frozen):
    name: Name
    attack: Score = 0
    incoming_attack: Score = 0
    thresholds: Score = Field(0, description="Added to the thresholds of the hit locations.")
    main_actions: Score = 0
    moves: Score = 0
    careful_only: bool = False
    fixed_locations: bool = False
    overwatch: bool = False


class Location(Frozen):
    name: Name
    threshold: Face
    multiplier: Count = 1
    effect: AlphaEffectBody | None = None


class AlphaFoe(Foe):
    sheet: AlphaSheet


class AlphaRuleset(Ruleset):
    dice: dict[Stat, Formula]
    archetypes: dict[Key, Archetype]
    stances: dict[Key, Stance] = Field(min_length=1)
    locations: dict[Key, Location]
    unarmed: Weapon
    weapons: dict[Key, Weapon]
    armour: dict[Key, Armour]
    items: dict[Key, Item]
    effects: Mapping[Key, AlphaEffectBody] = {}
    foes: Mapping[Key, AlphaFoe] = {}
    npcs_drop_at_zero: bool = True


@cache
def starter() -> AlphaRuleset:
    files = ("archetypes.toml", "fighting.toml", "gear.toml", "foes.toml")
    return AlphaRuleset.model_validate(packaged("rules.alpha", *(f"content/{name}" for name in files)))
