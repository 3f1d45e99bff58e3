"""An Alpha character as it is stored."""

from typing import Literal, Self

from pydantic import Field

from rules.characters import MOST_ROWS, Character, Gear, Item
from rules.core.base import Amount, Change, Count, Frozen, Key, Level, Score
from rules.core.calls import Called
from rules.core.growth.state import Ability, SheetWithAbilities
from rules.dice.rolling import Formula
from rules.games.alpha.effects import AlphaEffect, AlphaEffectBody, Face, Stat, Trigger

DerivedName = Literal["MOV", "cMOV", "INI", "FRS", "luck", "HP", "ST", "COR"]


class Stats(Frozen):
    PHY: Score
    AGI: Score
    DEX: Score
    VIT: Score
    MND: Score
    RSN: Score
    SOC: Score
    INS: Score
    BLESS: Score


class WeaponTrigger(Frozen):
    """An effect put on the target of a hit whose natural median is `at` or above."""

    at: Face
    effect: AlphaEffectBody


class Weapon(Gear):
    stat: Stat = "PHY"
    damage: Formula
    ranged: bool = False
    range: Count | None = Field(None, description="In metres, on a board; null has no limit.")
    shots: Count | None = Field(None, description="How many it holds; null if it needs no loading.")
    fired: Level = 0
    reload: Literal["minor", "main"] = "minor"
    trigger: WeaponTrigger | None = None

    @property
    def shots_left(self) -> int | None:
        return None if self.shots is None else max(0, self.shots - self.fired)


class Armour(Gear):
    protection: Level = 0
    worn: bool = True


class AlphaAbility(Ability):
    effect: AlphaEffectBody | None = None


class AlphaSheet(SheetWithAbilities):
    archetype: Key | None = Field(None, description="Null for a beast or a machine.")
    old_human: bool = Field(False, description="With no archetype, it has stress and corruption all the same.")
    stats: Stats
    foresight: Literal["INS", "RSN"] | None = Field(None, description="The higher, until the player picks.")
    hp_bonus: Score = 0
    stress_bonus: Score = 0
    damage: Amount = Field(0, description="Damage taken, so that the unhurt stay full when their maximum changes.")
    stress: Amount = 0
    corruption: Change = 0
    overrides: dict[DerivedName, Score] = Field({}, description="Numbers that stand in for a formula.")
    weapons: tuple[Weapon, ...] = Field((), max_length=MOST_ROWS)
    armour: tuple[Armour, ...] = Field((), max_length=MOST_ROWS)
    items: tuple[Item, ...] = Field((), max_length=MOST_ROWS)
    abilities: tuple[AlphaAbility, ...] = Field((), max_length=MOST_ROWS)

    @property
    def worn_armour(self) -> list[Armour]:
        return [piece for piece in self.armour if piece.worn]

    def unhurt(self) -> Self:
        return self.but(damage=0, stress=0, corruption=0, weapons=tuple(each.but(fired=0) for each in self.weapons))


class CheckTerms(Frozen):
    stat: Stat | Literal["luck"]
    difficulty: Score = 4
    modifier: Score = 0
    triggers: tuple[Trigger, ...] = Field((), max_length=10)
    secret: bool = False


class CalledTerms(CheckTerms, Called):
    pass


class AlphaCharacter(Character):
    sheet: AlphaSheet
    effects: tuple[AlphaEffect, ...] = ()
    called: CalledTerms | None = None
    called_later: tuple[CalledTerms, ...] = ()
    sunlight: int = 0
    """Minutes of today's daylight that have not yet made up an hour."""
