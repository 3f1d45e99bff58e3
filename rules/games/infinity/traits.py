"""The attributes and skills, by group."""

from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, Field
from pydantic_core import PydanticCustomError

from rules.core.base import Label, Typed
from rules.core.text import COMMON_WORDS, Text, phrase

WORDS = (
    COMMON_WORDS.extended("rules.games.infinity")
    .extended("rules.games.infinity.chapters")
    .extended("rules.games.infinity.shop")
)

Attribute = Literal[
    "strength", "dexterity", "stamina", "intelligence", "perception", "resolve", "presence", "manipulation", "composure"
]  # fmt: skip
Save = Literal["will_save", "reflex", "fortitude"]
Group = Literal["physical", "mental", "social"]
Again = Annotated[int, Field(ge=8, le=10, description="The lowest face that adds a die."), Typed]

ATTRIBUTES: tuple[Attribute, ...] = get_args(Attribute)
SAVES: tuple[Save, ...] = get_args(Save)
GROUPS: tuple[Group, ...] = get_args(Group)
ATTRIBUTES_OF: dict[Group, tuple[Attribute, ...]] = {
    group: ATTRIBUTES[3 * n : 3 * n + 3] for n, group in enumerate(GROUPS)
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
SKILLS = {skill: group for group, skills in SKILLS_OF.items() for skill in skills}
PER_FIELD = ("crafts", "expression")
HIGHEST_SKILL = 15

Virtue = Literal["charity", "faith", "mettle", "hope", "justice", "prudence", "temperance"]
Vice = Literal["envy", "gluttony", "greed", "lust", "pride", "sloth", "wrath"]
Rank = Literal["D", "C", "B", "A", "S"]
RANKS: tuple[Rank, ...] = get_args(Rank)


Physical = Literal["kinetic", "slashing", "stabbing", "blunt"]
Energetic = Literal["heat", "cold", "electric", "acid", "sonic", "radiant", "pure", "holy", "unholy"]
DamageType = Literal[Physical, Energetic, "psychic", "force_field", "poison", "falling"]
Quality = Literal["magic", "divine", "silver", "cold_iron", "adamant"]

WareKind = Literal[
    "bloodline", "modification", "eye_art", "title", "technique", "spell", "energy", "feat",
    "talent", "flaw", "quirk", "weapon", "armour", "item", "derangement", "trait",
]  # fmt: skip
Slot = Literal["helmet", "amulet", "cloak", "belt", "body_armour", "gloves", "ring", "boots", "concept"]


def kind_of(skill: str) -> str:
    return skill.partition(":")[0]


def _known_skill(skill: str) -> str:
    kind, colon, field = skill.partition(":")
    if kind not in SKILLS or (colon and (kind not in PER_FIELD or not field or "." in field)):
        raise PydanticCustomError("unknown_choice", "no such skill", {"given": skill, "choices": ", ".join(SKILLS)})
    return skill


Skill = Annotated[Label, AfterValidator(_known_skill), Field(description="An id, or with its field: `crafts:joinery`.")]


def skill_name(skill: str) -> Text:
    kind, _, field = skill.partition(":")
    return phrase(WORDS["in_field"], skill=WORDS[kind], field=field) if field else WORDS[kind]


def usual_attribute(skill: str) -> Attribute:
    """Only a first guess for a form: any attribute can go with any skill."""
    by_group: dict[Group, Attribute] = {"physical": "dexterity", "mental": "intelligence", "social": "presence"}
    return "strength" if skill in ("brawl", "weaponry") else by_group[SKILLS[kind_of(skill)]]


def step(score: int) -> int:
    """The game's n(x): one for each five points past the first."""
    return max(0, (score - 1) // 5)


def triangle(k: int) -> int:
    return k * (k + 1) // 2
