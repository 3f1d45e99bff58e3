"""Alpha's content and the numbers that a campaign may change."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator
from pydantic_core import PydanticCustomError

from rules.board.state import BoardRules
from rules.characters import Item
from rules.core.base import Count, Frozen, Key, Level, Line, Score, Typed
from rules.core.ruleset import UNLISTED, Foe, Ruleset
from rules.core.text import COMMON_WORDS, Name, Text, packaged
from rules.core.time.clock import PlainlyWritten
from rules.dice.rolling import Formula
from rules.games.alpha.effects import STATS, USUAL_STAT, AlphaEffectBody, Face, Stat
from rules.games.alpha.sheet import AlphaAbility, AlphaSheet, Armour, Weapon

WORDS = COMMON_WORDS.extended("rules.games.alpha")


class DiceChoice(Frozen):
    """One of these stats, picked before rolling, uses other dice."""

    among: tuple[Stat, ...] = Field(min_length=1)
    dice: Formula


class Shifts(Frozen):
    """After rolling, each amount goes to a different one of these stats."""

    among: tuple[Stat, ...] = Field(min_length=1)
    amounts: tuple[Score, ...] = Field(min_length=1, max_length=4)

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if len(self.amounts) > len(set(self.among)):
            raise PydanticCustomError("too_many_shifts", "more amounts than stats")
        return self


class Archetype(Frozen):
    name: Name
    concept: Text | Line = ""
    traits: tuple[Name, ...] = ()
    born_with: tuple[Key, ...] = Field((), max_length=20, description="Abilities that a new character starts with.")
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


class Exposure(Frozen):
    """An hour of daylight in one kind of shelter: an MND check, and the stress of failing it."""

    difficulty: Score
    stress: Formula


class Survival(Frozen):
    bare: Exposure = Exposure(difficulty=8, stress="1d6")
    suit: Exposure = Exposure(difficulty=5, stress="1d6")
    small_bonfire: Exposure = Exposure(difficulty=2, stress="1")
    dose: Formula = "1d6"
    doses_are_counted: bool = False
    dawn_loss: Level = 1
    sleep_hours: Annotated[float, Field(ge=1, le=24), Typed, PlainlyWritten] = 8
    least_rest: Level = 1


class AlphaBoardRules(BoardRules):
    long_range: Score = -2
    in_cover: Score = -2
    in_the_dark: Score = -2


class AlphaFoe(Foe):
    sheet: AlphaSheet


class AlphaRuleset(Ruleset):
    unlisted = UNLISTED | {"retired", "fired", "AlphaSheet.damage", "AlphaSheet.stress", "corruption", "foresight"}

    dice: dict[Stat, Formula] = Field(min_length=len(STATS))
    archetypes: dict[Key, Archetype] = Field(min_length=1)
    retired: dict[Key, Archetype] = {}
    """Archetypes taken out of the library. Nobody can pick one, and those who have one keep it."""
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
    def _hardest_first(cls, locations: dict[str, Location]) -> dict[str, Location]:
        """The usual order; one listed after an easier location could never be hit."""
        return dict(sorted(locations.items(), key=lambda pair: -pair[1].threshold))

    def archetype(self, key: str | None) -> Archetype | None:
        return self.archetypes.get(key or "") or self.retired.get(key or "")

    def following(self, old: Self) -> Self:
        known = self.retired | old.retired | old.archetypes
        return self.but(retired={key: each for key, each in known.items() if key not in self.archetypes})

    def new_entry(self, section: str) -> dict[str, Any] | None:
        return {"sheet": {"stats": dict.fromkeys(STATS, USUAL_STAT)}} if section == "foes" else None

    def references(self) -> dict[str, Mapping[str, Name]]:
        return {
            "archetype": {key: each.name for key, each in self.archetypes.items()},
            "born_with": {key: each.name for key, each in self.abilities.items()},
        }


@cache
def starter() -> AlphaRuleset:
    files = ("archetypes.toml", "fighting.toml", "gear.toml", "abilities.toml", "foes.toml")
    return AlphaRuleset.model_validate(packaged("rules.games.alpha", *(f"content/{name}" for name in files)))
