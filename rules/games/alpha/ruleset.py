"""This module defines Alpha's library of content, and the numbers that a campaign's house rules may change."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field, field_validator, model_validator
from pydantic_core import PydanticCustomError

from rules.board.state import BoardRules
from rules.characters import Item
from rules.core.base import Count, Frozen, Key, Level, Line, Score, Typed
from rules.core.ruleset import UNLISTED, EntryName, Foe, Ruleset, pick
from rules.core.text import Name, Text, is_named, packaged
from rules.core.time.clock import PlainlyWritten
from rules.dice.rolling import Formula
from rules.games.alpha.effects import STATS, USUAL_STAT, AlphaEffectBody, Face, Stat
from rules.games.alpha.formulas import Formulas
from rules.games.alpha.sheet import AlphaAbility, AlphaSheet, Armour, Skill, Weapon
from rules.games.alpha.words import WORDS as WORDS

MOST_SKILLS = 100
STARTER_FILES = (
    "content/archetypes.toml",
    "content/fighting.toml",
    "content/gear.toml",
    "content/abilities.toml",
    "content/foes.toml",
)


class DiceChoice(Frozen):
    """Before rolling a new character, the player picks one of these stats to be rolled on other dice."""

    among: tuple[Stat, ...] = Field(min_length=1)
    dice: Formula


class Shifts(Frozen):
    """After rolling a new character, the player adds each amount to a different one of these stats."""

    among: tuple[Stat, ...] = Field(min_length=1)
    amounts: tuple[Score, ...] = Field(min_length=1, max_length=4)

    @model_validator(mode="after")
    def _has_a_stat_for_each_amount(self) -> Self:
        if len(self.amounts) > len(set(self.among)):
            raise PydanticCustomError("too_many_shifts", "more amounts than stats")
        return self


class Archetype(Frozen):
    """An archetype is a kind of character. It may change how the stats are rolled."""

    name: Name
    concept: Text | Line = ""
    traits: tuple[Name, ...] = ()
    born_with: tuple[Key, ...] = Field((), max_length=20, description="A new character starts with these abilities.")
    starting_weapons: tuple[Key, ...] = Field((), max_length=20)
    starting_armour: tuple[Key, ...] = Field((), max_length=20)
    starting_items: tuple[Key, ...] = Field((), max_length=20)
    skills: dict[Key, Level] = Field({}, max_length=MOST_SKILLS, description="A new character starts with these ranks.")
    daywalker: bool = False
    """A Daywalker has no corruption, and takes no harm from daylight."""
    evil: bool = False
    hp_bonus: Score = 0
    stress_bonus: Score = 0
    dice: dict[Stat, Formula] = {}
    choice: DiceChoice | None = None
    shifts: Shifts | None = None


class Stance(Frozen):
    """A stance changes a combatant's attacks, defence and actions for one round."""

    name: Name
    attack: Score = 0
    incoming_attack: Score = 0
    thresholds: Score = Field(0, description="This is added to the threshold of every hit location.")
    main_actions: Score = 0
    moves: Score = 0
    careful_only: bool = False
    fixed_locations: bool = False
    overwatch: bool = False


class Location(Frozen):
    """A hit can land on this part of the body if the die that counts shows `threshold` or more."""

    name: Name
    threshold: Face
    multiplier: Count = 1
    effect: AlphaEffectBody | None = None


class Exposure(Frozen):
    """An hour of daylight in one kind of shelter calls for an MND check. Failing it brings stress."""

    difficulty: Score
    stress: Formula


class Survival(Frozen):
    """These are the numbers for daylight, black blood and rest."""

    bare: Exposure = Exposure(difficulty=8, stress="1d6")
    suit: Exposure = Exposure(difficulty=5, stress="1d6")
    small_bonfire: Exposure = Exposure(difficulty=2, stress="1")
    dose: Formula = "1d6"
    """A dose of black blood adds this much corruption."""
    doses_are_counted: bool = False
    dawn_loss: Level = 1
    """Each dawn takes this much corruption off."""
    sleep_hours: Annotated[float, Field(ge=1, le=24), Typed, PlainlyWritten] = 8
    least_rest: Level = 1
    """A night's sleep heals at least this much damage, and relieves at least this much stress."""


class AlphaBoardRules(BoardRules):
    """These are the modifiers to an attack that is made on a board."""

    long_range: Score = -2
    in_cover: Score = -2
    in_the_dark: Score = -2


class AlphaFoe(Foe):
    """This is a foe in the library, from which NPCs are copied."""

    sheet: AlphaSheet


class AlphaRuleset(Ruleset):
    """A ruleset is one campaign's library and numbers."""

    unlisted = UNLISTED | {
        "retired",
        "retired_skills",
        "carried_skills",
        "fired",
        "AlphaSheet.damage",
        "AlphaSheet.stress",
        "corruption",
        "foresight",
    }
    # An entry is also retired when the GM undoes having shared it, which makes it a secret again.
    secret_fields = Ruleset.secret_fields | {"retired", "retired_skills"}
    named_in_chat = ("skills", "own_values")
    named_on_sheets: ClassVar[dict[str, str]] = {"archetype": "archetypes", "skills": "skills"}

    dice: dict[Stat, Formula] = Field(min_length=len(STATS))
    formulas: Formulas = Formulas()
    archetypes: dict[Key, Archetype] = Field(min_length=1)
    retired: dict[Key, Archetype] = {}
    """These archetypes were taken out of the library. Nobody can pick one, and those who have one keep it."""
    skills: dict[Key, Skill] = Field({}, max_length=MOST_SKILLS)
    retired_skills: dict[Key, Skill] = {}
    """These skills were taken out of the library. Those who have a rank in one keep it, and can still roll it."""
    stances: dict[Key, Stance] = Field(min_length=1)
    locations: dict[Key, Location]
    unarmed: Weapon
    weapons: dict[Key, Weapon]
    armour: dict[Key, Armour]
    items: dict[Key, Item]
    abilities: dict[Key, AlphaAbility] = {}
    effects: Mapping[Key, AlphaEffectBody] = {}
    foes: Mapping[Key, AlphaFoe] = {}
    npcs_drop_at_zero: bool = True
    survival: Survival = Survival()
    board: AlphaBoardRules = AlphaBoardRules()

    @field_validator("locations")
    @classmethod
    def _sort_hardest_first(cls, locations: dict[str, Location]) -> dict[str, Location]:
        """Puts the locations in their usual order. One that came after an easier one could never be hit."""
        keys = sorted(locations, key=lambda key: locations[key].threshold, reverse=True)
        return {key: locations[key] for key in keys}

    def archetype(self, key: str | None) -> Archetype | None:
        """Returns the archetype with this key, even if it has been retired or is withheld."""
        if key is None:
            return None
        return self.archetypes.get(key) or self.withheld_entry("archetypes", key) or self.retired.get(key)

    def entries_named_by(self, sheet: Any) -> list[EntryName]:
        skills = [("skills", key) for key in sheet.skills if key not in sheet.carried_skills]
        return [("archetypes", sheet.archetype), *skills]

    def skill_on(self, sheet: AlphaSheet, key: str) -> Skill | None:
        """Returns the skill that one of a sheet's ranks is in, even if the library does not have it."""
        skill = self.skills.get(key) or self.retired_skills.get(key) or sheet.carried_skills.get(key)
        return skill or self.withheld_entry("skills", key)

    def library_key(self, sheet: Any, field: str, key: str) -> str:
        """A rank in a skill that the library lacks counts for the library's skill of the same name."""
        if field != "skills" or key in self.skills:
            return key
        held = self.skill_on(sheet, key)
        for library_key, skill in self.skills.items():
            if held and is_named(held.name, skill.name):
                return library_key
        return key

    def name_on(self, sheet: Any, field: str, key: str) -> Name | None:
        if field != "skills":
            return super().name_on(sheet, field, key)
        skill = self.skill_on(sheet, key)
        return skill.name if skill else None

    def _keys_in_use(self) -> dict[str, tuple[str, Collection[str]]]:
        """Returns the library and the keys that each field of starting gear or of skills names, by the field's path."""
        fields: dict[str, tuple[str, Collection[str]]] = {}
        for key, archetype in self.archetypes.items():
            fields[f"archetypes.{key}.starting_weapons"] = ("weapons", archetype.starting_weapons)
            fields[f"archetypes.{key}.starting_armour"] = ("armour", archetype.starting_armour)
            fields[f"archetypes.{key}.starting_items"] = ("items", archetype.starting_items)
            fields[f"archetypes.{key}.skills"] = ("skills", archetype.skills)
        for key, foe in self.foes.items():
            fields[f"foes.{key}.sheet.skills"] = ("skills", foe.sheet.skills)
        return fields

    def check_edit(self, old: Self) -> None:
        """Refuses starting gear or a rank that names nothing. What was named before may have left the library."""
        named_before = {(section, key) for section, keys in old._keys_in_use().values() for key in keys}
        for path, (section, keys) in self._keys_in_use().items():
            for key in keys:
                if (section, key) not in named_before:
                    pick(self.library(section), key, path)

    def following(self, old: Self) -> Self:
        """Returns this ruleset as the successor of an old one. An archetype or a skill that it lost is retired."""
        ever_known = self.retired | old.retired | old.archetypes
        retired = {key: archetype for key, archetype in ever_known.items() if key not in self.archetypes}
        former_skills = self.retired_skills | old.retired_skills | old.skills
        retired_skills = {key: skill for key, skill in former_skills.items() if key not in self.skills}
        return super().following(old).but(retired=retired, retired_skills=retired_skills)

    def new_entry(self, section: str) -> dict[str, Any] | None:
        """Returns what a new entry in a section of the library starts from. A new foe has average stats."""
        if section == "foes":
            return {"sheet": {"stats": dict.fromkeys(STATS, USUAL_STAT)}}
        return None

    def references(self) -> dict[str, Mapping[str, Name]]:
        """Returns the choices for each field whose value is the key of another entry in the library."""
        return {
            "archetype": {key: archetype.name for key, archetype in self.archetypes.items()},
            "born_with": {key: ability.name for key, ability in self.abilities.items()},
            "starting_weapons": {key: weapon.name for key, weapon in self.weapons.items()},
            "starting_armour": {key: armour.name for key, armour in self.armour.items()},
            "starting_items": {key: item.name for key, item in self.items.items()},
            "skills": {key: skill.name for key, skill in self.skills.items()},
        }


@cache
def starter() -> AlphaRuleset:
    """Returns the ruleset that a campaign has before any house rule."""
    return AlphaRuleset.model_validate(packaged("rules.games.alpha", *STARTER_FILES))
