"""This module defines an Alpha character as it is stored. What follows from these fields is in `derived`."""

from typing import Literal, Self

from pydantic import Field

from rules.characters import MOST_ROWS, Character, Gear, Item
from rules.core.base import Amount, Change, Count, Frozen, Key, Level, Line, Score
from rules.core.calls import Called
from rules.core.growth.state import Ability, SheetWithAbilities
from rules.core.text import Name, Text
from rules.core.updates.state import LibraryRow
from rules.dice.rolling import Formula
from rules.games.alpha.effects import AlphaEffect, AlphaEffectBody, Face, Stat, Trigger

DerivedName = Literal["MOV", "cMOV", "INI", "FRS", "luck", "HP", "ST", "COR"]
"""These are movement, careful movement, initiative, foresight, luck, and the limits of HP, stress and corruption."""
ORDINARY_DIFFICULTY = 4


class Stats(Frozen):
    """These are the nine base scores, before any effect."""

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
    """A hit puts this effect on its target, if the die that counts shows `at` or more."""

    at: Face
    effect: AlphaEffectBody


class Weapon(Gear, LibraryRow):
    """A weapon attacks with one stat. A gun holds some shots, and counts those fired since it was last reloaded."""

    personal = LibraryRow.personal | {"fired"}

    stat: Stat = "PHY"
    damage: Formula
    ranged: bool = False
    range: Count | None = Field(None, description="The range is in metres, and counts on a board. Null is no limit.")
    shots: Count | None = Field(None, description="The weapon holds this many shots. Null means it needs no loading.")
    fired: Level = 0
    reload: Literal["minor", "main"] = "minor"
    trigger: WeaponTrigger | None = None

    @property
    def shots_left(self) -> int | None:
        """Returns None for a weapon that needs no loading."""
        if self.shots is None:
            return None
        return max(0, self.shots - self.fired)

    @property
    def is_loaded(self) -> bool:
        """Returns whether the weapon can attack now. One that needs no loading always can."""
        return self.shots_left != 0

    @property
    def can_be_reloaded(self) -> bool:
        return self.shots is not None and self.fired > 0


class Armour(Gear, LibraryRow):
    """While armour is worn, its protection is taken off the damage of every hit."""

    personal = LibraryRow.personal | {"worn"}

    protection: Level = 0
    worn: bool = True


class AlphaAbility(Ability):
    """An ability may bring an effect when it is used."""

    effect: AlphaEffectBody | None = None


class Skill(Frozen):
    """A check of a skill is a check of its stat, to which the character's rank in the skill is added."""

    name: Name
    stat: Stat
    note: Text | Line = ""


class AlphaSheet(SheetWithAbilities):
    """A sheet holds what was entered for a character: stats, skills, wounds, gear and abilities."""

    archetype: Key | None = Field(None, description="A beast or a machine has no archetype.")
    old_human: bool = Field(False, description="This gives stress and corruption to a character with no archetype.")
    stats: Stats
    skills: dict[Key, Level] = Field(
        {}, max_length=MOST_ROWS, description="These are ranks, by the keys of the ruleset's `skills`."
    )
    carried_skills: dict[Key, Skill] = Field(
        {},
        max_length=MOST_ROWS,
        description="A character from a file or a vault brings what its skills are, for a campaign that lacks them.",
    )
    foresight: Literal["INS", "RSN"] | None = Field(
        None, description="Foresight uses this stat. Until the player picks one, it uses the higher."
    )
    hp_bonus: Score = 0
    stress_bonus: Score = 0
    damage: Amount = Field(
        0, description="The sheet stores the damage taken, so that the unhurt stay full when their maximum changes."
    )
    stress: Amount = 0
    corruption: Change = 0
    overrides: dict[DerivedName, Score] = Field({}, description="Each of these numbers stands in for a formula.")
    weapons: tuple[Weapon, ...] = Field((), max_length=MOST_ROWS)
    armour: tuple[Armour, ...] = Field((), max_length=MOST_ROWS)
    items: tuple[Item, ...] = Field((), max_length=MOST_ROWS)
    abilities: tuple[AlphaAbility, ...] = Field((), max_length=MOST_ROWS)

    @property
    def worn_armour(self) -> list[Armour]:
        return [piece for piece in self.armour if piece.worn]

    def suited_drawing(self) -> str | None:
        """Returns the archetype, since each of the game's own has a drawing with the same key."""
        return self.archetype

    def unhurt(self) -> Self:
        """Returns the sheet with no damage, stress or corruption, and with every weapon loaded."""
        loaded_weapons = tuple(weapon.but(fired=0) for weapon in self.weapons)
        return self.but(damage=0, stress=0, corruption=0, weapons=loaded_weapons)


class CheckTerms(Frozen):
    """These are the choices that describe a one-sided check or a luck check."""

    stat: Stat | Literal["luck"] | None = None
    skill: Key | None = Field(None, description="A skill of the ruleset may be checked in place of a stat.")
    difficulty: Score = ORDINARY_DIFFICULTY
    modifier: Score = 0
    triggers: tuple[Trigger, ...] = Field((), max_length=10)
    secret: bool = False


class CalledTerms(CheckTerms, Called):
    """This is a check that the GM has called for, and that has not been rolled yet."""


class AlphaCharacter(Character):
    """A character has a sheet, the effects that are on them, and the checks that they have been asked to roll."""

    sheet: AlphaSheet
    effects: tuple[AlphaEffect, ...] = ()
    called: CalledTerms | None = None
    called_later: tuple[CalledTerms, ...] = ()
    sunlight: int = 0
    """These minutes of today's daylight have not yet added up to an hour, which would call for a check."""
