"""The game's fixed lists, such as attributes, skills, ranks and damage types, and its two small formulas."""

from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, Field
from pydantic_core import PydanticCustomError

from rules.core.base import Label, Typed
from rules.core.text import Text, phrase
from rules.games.infinity.words import WORDS

Attribute = Literal[
    "strength", "dexterity", "stamina", "intelligence", "perception", "resolve", "presence", "manipulation", "composure"
]  # fmt: skip
Save = Literal["will_save", "reflex", "fortitude"]
Group = Literal["physical", "mental", "social"]
Again = Annotated[int, Field(ge=8, le=10, description="A die that shows this face or higher adds another die."), Typed]

ATTRIBUTES: tuple[Attribute, ...] = get_args(Attribute)
SAVES: tuple[Save, ...] = get_args(Save)
GROUPS: tuple[Group, ...] = get_args(Group)
ATTRIBUTES_OF: dict[Group, tuple[Attribute, ...]] = {
    "physical": ("strength", "dexterity", "stamina"),
    "mental": ("intelligence", "perception", "resolve"),
    "social": ("presence", "manipulation", "composure"),
}
SKILLS_OF: dict[Group, tuple[str, ...]] = {
    "physical": ("athletics", "brawl", "drive", "firearms", "larceny", "stealth", "survival", "weaponry", "archery"),
    "mental": ("academics", "computer", "crafts", "investigation", "medicine", "occult", "politics", "science"),
    "social": (
        "animal_ken",
        "empathy",
        "expression",
        "intimidation",
        "persuasion",
        "socialize",
        "streetwise",
        "subterfuge",
    ),
}
SKILLS: dict[str, Group] = {
    **dict.fromkeys(SKILLS_OF["physical"], "physical"),
    **dict.fromkeys(SKILLS_OF["mental"], "mental"),
    **dict.fromkeys(SKILLS_OF["social"], "social"),
}
"""This gives the group of every skill."""
SKILLS_WITH_FIELDS = ("crafts", "expression")
"""These skills are learned separately for each field, and are stored as in `crafts:joinery`."""
HIGHEST_SKILL = 15
USUAL_ATTRIBUTES: dict[Group, Attribute] = {"physical": "dexterity", "mental": "intelligence", "social": "presence"}

Virtue = Literal["charity", "faith", "mettle", "hope", "justice", "prudence", "temperance"]
Vice = Literal["envy", "gluttony", "greed", "lust", "pride", "sloth", "wrath"]
Rank = Literal["D", "C", "B", "A", "S"]
"""These are the ranks of side plots (支線), the rarer of the game's rewards, from the lowest up."""
RANKS: tuple[Rank, ...] = get_args(Rank)

Physical = Literal["kinetic", "slashing", "stabbing", "blunt"]
Energetic = Literal["heat", "cold", "electric", "acid", "sonic", "radiant", "pure", "holy", "unholy"]
DamageType = Literal[Physical, Energetic, "psychic", "force_field", "poison", "falling"]
Quality = Literal["magic", "divine", "silver", "cold_iron", "adamant"]
"""A weapon with the right quality gets past a target's toughness."""

EntryKind = Literal[
    "bloodline", "modification", "eye_art", "title", "technique", "spell", "energy", "feat",
    "talent", "flaw", "quirk", "weapon", "armour", "item", "derangement", "trait",
]  # fmt: skip
"""These are the kinds of thing that the Lord God's catalogue lists."""
Slot = Literal["helmet", "amulet", "cloak", "belt", "body_armour", "gloves", "ring", "boots", "concept"]
"""These are the places in which an item can be worn."""


def without_field(skill: str) -> str:
    """Returns a skill's id without its field, so `crafts:joinery` gives `crafts`."""
    return skill.partition(":")[0]


def _validate_skill(skill: str) -> str:
    """Returns the skill unchanged. Raises a validation error if it is unknown or has a field that it cannot have."""
    skill_id, colon, field = skill.partition(":")
    is_valid = skill_id in SKILLS
    if colon:
        # A dot would be read as a step in a path, such as `skills.crafts:joinery`.
        is_valid = skill_id in SKILLS_WITH_FIELDS and field != "" and "." not in field
    if not is_valid:
        raise PydanticCustomError("unknown_choice", "no such skill", {"given": skill, "choices": ", ".join(SKILLS)})
    return skill


Skill = Annotated[
    Label,
    AfterValidator(_validate_skill),
    Field(description="A skill's id. Crafts and Expression may have a field after it, as in `crafts:joinery`."),
]


def skill_name(skill: str) -> Text:
    """Returns the name that is shown for a skill, with its field if it has one."""
    skill_id, _, field = skill.partition(":")
    if field:
        return phrase(WORDS["in_field"], skill=WORDS[skill_id], field=field)
    return WORDS[skill_id]


def usual_attribute(skill: str) -> Attribute:
    """Returns the attribute that a form suggests for a skill. The rules let any attribute go with any skill."""
    if skill in ("brawl", "weaponry"):
        return "strength"
    group = SKILLS[without_field(skill)]
    return USUAL_ATTRIBUTES[group]


def legend_level(score: int) -> int:
    """Returns how legendary an attribute is: 0 up to a score of 5, 1 from 6, 2 from 11, and so on.

    The rules write this as n(x).
    """
    return max(0, (score - 1) // 5)


def triangular_number(number: int) -> int:
    """Returns 1 + 2 + … + `number`. The rules write this as T(k)."""
    return number * (number + 1) // 2
