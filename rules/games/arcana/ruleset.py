"""Arcana's traits, skills and origins, and the numbers that a campaign's house rules may change."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Self

from pydantic import Field, model_validator
from pydantic_core import PydanticCustomError

from rules.characters import Item
from rules.core.base import Frozen, Key, Level, Score, Typed
from rules.core.growth.state import Ability
from rules.core.ruleset import UNLISTED, EntryName, Ruleset
from rules.core.text import Name, packaged
from rules.games.arcana.cards import DECK, card_name

MAIN_HAND_SIZE = 5
RESERVE_SIZE = 3
STARTING_TRAIT = 1
ORIGINS = {"race": "races", "category": "categories", "tendency": "tendencies"}
"""A sheet has three kinds of origin. This maps each one's field on the sheet to the ruleset's list of its options.
A `category` is a class."""


class Trait(Frozen):
    """A trait, such as Reason or Body, is the number of main cards that its skills may play."""

    name: Name


class Skill(Frozen):
    """A skill belongs to one trait. A skill that is `per_field`, such as Academics, is taken one field at a time."""

    name: Name
    trait: Key
    per_field: bool = False


class Origin(Frozen):
    """An origin is a race, a class or a tendency. It adds its `traits` to those of the character."""

    name: Name
    traits: dict[Key, Score] = {}


def _names_by_id(entries: Mapping[str, Trait | Skill | Origin]) -> dict[str, Name]:
    return {entry_id: entry.name for entry_id, entry in entries.items()}


class ArcanaRuleset(Ruleset):
    """These are the content and the house rules of one Arcana campaign."""

    # Arcana has no fights in turns, so the house-rule editor leaves out what only they use.
    unlisted = UNLISTED | {"foes", "board", "allies_swap_freely", "Until.round_end", "Until.wrap_up"}
    named_in_chat = ("traits", "skills", "own_values")
    named_on_sheets = ORIGINS | {"traits": "traits", "skills": "skills"}

    traits: dict[Key, Trait] = Field(min_length=4)
    skills: dict[Key, Skill] = Field(min_length=1)
    races: dict[Key, Origin]
    categories: dict[Key, Origin]
    tendencies: dict[Key, Origin]
    items: dict[Key, Item] = {}
    abilities: dict[Key, Ability] = {}

    least_trait: Annotated[int, Field(ge=0, le=MAIN_HAND_SIZE), Typed] = 1
    most_trait: Annotated[int, Field(ge=MAIN_HAND_SIZE, le=99), Typed] = 5
    # A deal fills the main hand and the reserve up to these numbers.
    deal_main: Annotated[int, Field(ge=1, le=MAIN_HAND_SIZE), Typed] = MAIN_HAND_SIZE
    deal_reserve: Annotated[int, Field(ge=0, le=RESERVE_SIZE), Typed] = RESERVE_SIZE
    # From these skill levels, a play may add one or two reserve cards. That is an overdraw, and it costs strain.
    overdraw_one_at: Level = 1
    overdraw_two_at: Level = 3
    strain_per_card: Level = 1
    # Giving up an Apocrypha with an overdraw multiplies the strain by this.
    apocrypha_strain_times: Level = 2
    draw_in_contest: bool = False
    reshuffle_when_empty: bool = True
    players_trigger_npcs: bool = True
    # In the clash, a value removes only one lower value, and is then used up.
    values_are_spent: bool = False
    playing_card_suits: bool = False

    @model_validator(mode="after")
    def _skills_have_traits(self) -> Self:
        for skill in self.skills.values():
            if skill.trait not in self.traits:
                raise PydanticCustomError("trait_in_use", "a skill needs its trait", {"skill": skill.name})
        return self

    def entries_named_by(self, sheet: Any) -> list[EntryName]:
        """Returns a sheet's origins, traits and skills, with the traits that those skills belong to."""
        names = [(section, getattr(sheet, origin_kind)) for origin_kind, section in ORIGINS.items()]
        names += [("traits", trait_id) for trait_id in sheet.traits]
        field_skill_ids = [row.skill for row in sheet.fields]
        for skill_id in [*sheet.skills, *field_skill_ids]:
            skill = self.withheld_entry("skills", skill_id)
            if skill:
                names += [("skills", skill_id), ("traits", skill.trait)]
        return names

    def choices(self) -> dict[str, Any]:
        """Returns the options that forms offer in every game, and the name of every card."""
        cards = [(card_id, card_name(card_id, self.playing_card_suits)) for card_id in DECK]
        return super().choices() | {"cards": cards}

    def references(self) -> dict[str, Mapping[str, Name]]:
        """Returns, for each field that holds ids, the ids that it may hold with their names."""
        trait_names = _names_by_id(self.traits)
        references: dict[str, Mapping[str, Name]] = {"trait": trait_names, "traits": trait_names}
        for origin_kind in ORIGINS:
            references[origin_kind] = _names_by_id(self.origins(origin_kind))
        references["skill"] = _names_by_id(self.skills)
        return references

    def origins(self, origin_kind: str) -> Mapping[str, Origin]:
        """Returns the options for "race", "category" or "tendency", by their ids."""
        return self.library(ORIGINS[origin_kind])


@cache
def starter() -> ArcanaRuleset:
    """Returns the ruleset of a campaign that has no house rules."""
    content = packaged("rules.games.arcana", "content/skills.toml", "content/library.toml")
    return ArcanaRuleset.model_validate(content)
