"""This module defines Alpha's library of content, and the numbers that a campaign's house rules may change."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator
from pydantic_core import PydanticCustomError

from rules.board.state import BoardRules
from rules.characters import Item
from rules.core.base import Count, Frozen, Key, Level, Line, Score, Typed
from rules.core.ruleset import UNLISTED, EntryName, Foe, Ruleset
from rules.core.text import COMMON_WORDS, Name, Text, packaged
from rules.core.time.clock import PlainlyWritten
from rules.dice.rolling import Formula
from rules.games.alpha.effects import STATS, USUAL_STAT, AlphaEffectBody, Face, Stat
from rules.games.alpha.sheet import AlphaAbility, AlphaSheet, Armour, Weapon

WORDS = COMMON_WORDS.extended("rules.games.alpha")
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

    unlisted = UNLISTED | {"retired", "fired", "AlphaSheet.damage", "AlphaSheet.stress", "corruption", "foresight"}

    dice: dict[Stat, Formula] = Field(min_length=len(STATS))
    archetypes: dict[Key, Archetype] = Field(min_length=1)
    retired: dict[Key, Archetype] = {}
    """These archetypes were taken out of the library. Nobody can pick one, and those who have one keep it."""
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
        return [("archetypes", sheet.archetype)]

    def following(self, old: Self) -> Self:
        """Returns this ruleset as the successor of an old one. Any archetype that it has lost becomes retired."""
        ever_known = self.retired | old.retired | old.archetypes
        retired = {key: archetype for key, archetype in ever_known.items() if key not in self.archetypes}
        return super().following(old).but(retired=retired)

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
        }


@cache
def starter() -> AlphaRuleset:
    """Returns the ruleset that a campaign has before any house rule."""
    return AlphaRuleset.model_validate(packaged("rules.games.alpha", *STARTER_FILES))
