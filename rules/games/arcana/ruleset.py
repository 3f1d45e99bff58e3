"""Arcana's content and the numbers that a campaign may change."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Self

from pydantic import Field, model_validator
from pydantic_core import PydanticCustomError

from rules.characters import Item
from rules.core.base import Frozen, Key, Level, Score, Typed
from rules.core.growth.state import Ability
from rules.core.ruleset import UNLISTED, Ruleset
from rules.core.text import Name, packaged
from rules.games.arcana.cards import DECK, card_name

MAIN_HAND = 5
RESERVE_HAND = 3
ORIGINS = {"race": "races", "category": "categories", "tendency": "tendencies"}
"""A sheet's three choices, each with the part of the ruleset that it is made from."""


class Trait(Frozen):
    name: Name


class Skill(Frozen):
    name: Name
    trait: Key
    per_field: bool = False


class Origin(Frozen):
    """A race, a class or a tendency."""

    name: Name
    traits: dict[Key, Score] = {}


class ArcanaRuleset(Ruleset):
    unlisted = UNLISTED | {"foes", "board", "allies_swap_freely", "Until.round_end", "Until.wrap_up"}
    named_in_chat = ("traits", "skills", "own_values")

    traits: dict[Key, Trait] = Field(min_length=4)
    skills: dict[Key, Skill] = Field(min_length=1)
    races: dict[Key, Origin]
    categories: dict[Key, Origin]
    tendencies: dict[Key, Origin]
    items: dict[Key, Item] = {}
    abilities: dict[Key, Ability] = {}
    least_trait: Annotated[int, Field(ge=0, le=MAIN_HAND), Typed] = 1
    most_trait: Annotated[int, Field(ge=MAIN_HAND, le=99), Typed] = 5
    deal_main: Annotated[int, Field(ge=1, le=MAIN_HAND), Typed] = MAIN_HAND
    deal_reserve: Annotated[int, Field(ge=0, le=RESERVE_HAND), Typed] = RESERVE_HAND
    overdraw_one_at: Level = 1
    overdraw_two_at: Level = 3
    strain_per_card: Level = 1
    apocrypha_strain_times: Level = 2
    draw_in_contest: bool = False
    reshuffle_when_empty: bool = True
    players_trigger_npcs: bool = True
    values_are_spent: bool = False
    playing_card_suits: bool = False

    @model_validator(mode="after")
    def _skills_have_traits(self) -> Self:
        for skill in self.skills.values():
            if skill.trait not in self.traits:
                raise PydanticCustomError("trait_in_use", "a skill needs its trait", {"skill": skill.name})
        return self

    def choices(self) -> dict[str, Any]:
        return super().choices() | {"cards": [(key, card_name(key, self.playing_card_suits)) for key in DECK]}

    def references(self) -> dict[str, Mapping[str, Name]]:
        traits = {key: each.name for key, each in self.traits.items()}
        references: dict[str, Mapping[str, Name]] = {"trait": traits, "traits": traits}
        for field, library in {**ORIGINS, "skill": "skills"}.items():
            references[field] = {key: entry.name for key, entry in self.library(library).items()}
        return references

    def origins(self, choice: str) -> Mapping[str, Origin]:
        return self.library(ORIGINS[choice])


@cache
def starter() -> ArcanaRuleset:
    return ArcanaRuleset.model_validate(packaged("rules.games.arcana", "content/skills.toml", "content/library.toml"))
