"""The character sheet. It stores only what was entered or happened in play, and nothing that can be derived."""

from typing import Annotated, Literal, Self

from pydantic import Field

from rules.characters import MOST_ROWS, Item, Sheet
from rules.core.base import Amount, Count, Frozen, Level, Line, Score, Typed
from rules.core.long_text import LongText
from rules.games.infinity.drawings import OBJECT_DRAWING, drawing_for_skills
from rules.games.infinity.economy.sums import Sum
from rules.games.infinity.sheet.rows import (
    Armour,
    Condition,
    Energy,
    Feat,
    Graded,
    Holding,
    Power,
    Specialty,
    Task,
    Weapon,
)
from rules.games.infinity.sheet.traits import HIGHEST_SKILL, Attribute, Rank, Skill, Vice, Virtue
from rules.games.infinity.sheet.wounds import Wound

DerivedName = Literal[
    "will", "willpower", "initiative", "speed", "defence", "will_save", "reflex", "fortitude", "senses"
]
"""A sheet can set these derived values by hand, in its `overrides`."""
SkillLevel = Annotated[int, Field(ge=0, le=HIGHEST_SKILL), Typed]
HARM_FIELDS = (
    "wounds", "unconscious", "stable", "dead", "progress", "attribute_damage", "willpower_spent", "conditions",
)  # fmt: skip
"""These fields of a sheet record what a character has suffered or spent in play."""


class Attributes(Frozen):
    """The nine base scores, before any effect or damage."""

    strength: Level = 1
    dexterity: Level = 1
    stamina: Level = 1
    intelligence: Level = 1
    perception: Level = 1
    resolve: Level = 1
    presence: Level = 1
    manipulation: Level = 1
    composure: Level = 1


class Wounds(Frozen):
    """The numbers of bashing, lethal and aggravated wounds. The rest of the character's health is intact."""

    B: Amount = 0
    L: Amount = 0
    A: Amount = 0


class Progress(Frozen):
    """Minutes and long rests that count toward mending one wound."""

    minutes: Amount = 0
    rests: Amount = 0


class LedgerLine(Frozen):
    """One payment or reward. The amounts are written as the game writes them, such as `DD+4600`."""

    film: Line = ""
    name: Line | LongText
    paid: Line = ""
    gained: Line = ""


class Ledger(Frozen):
    """The record of what a character has been paid and has spent."""

    lines: tuple[LedgerLine, ...] = ()
    invested: Sum = Field(Sum(), description="This is all that was spent on lasting things.")


class InfinitySheet(Sheet):
    """The sheet of a player character, a foe or an object."""

    # What the character is.
    attributes: Attributes = Attributes()
    skills: dict[Skill, SkillLevel] = Field({}, max_length=MOST_ROWS)
    size: Level = 5
    size_adjusts: bool = Field(False, description="A size far from 5 changes Strength, Dexterity, attacks and defence.")
    no_wound_penalty: bool = False
    health_max: Count | None = Field(None, description="This replaces the formula for maximum health.")
    overrides: dict[DerivedName, Score] = {}
    object: bool = False
    recovery_rate: Count = 1
    heal_lightest_first: bool = Field(False, description="Fast healing mends the lightest wounds first, not the worst.")
    virtue: Virtue | None = None
    vice: Vice | None = None
    morality: Level = 7
    gene_lock: Level = 0
    gene_practice: Level = Field(
        0, description="Earlier openings of the gene lock and earlier films add this to a roll for that stage."
    )
    resurrected: bool = False

    # What has happened to them.
    wounds: Wounds = Wounds()
    # These are temporary hit points, which absorb damage before it becomes wounds.
    temporary: Amount = 0
    unconscious: bool = Field(False, description="This is stored because it lasts until a point is intact again.")
    stable: bool = False
    dead: bool = False
    progress: dict[Wound, Progress] = {}
    attribute_damage: dict[Attribute, Level] = {}
    willpower_spent: Amount = 0

    # What they can spend.
    points: Amount = 0
    xp: Amount = 0
    plots: dict[Rank, Amount] = {}
    ledger: Ledger = Ledger()

    # The lists of rows.
    specialties: tuple[Specialty, ...] = Field((), max_length=MOST_ROWS)
    feats: tuple[Feat, ...] = Field((), max_length=MOST_ROWS)
    languages: tuple[Graded, ...] = Field((), max_length=MOST_ROWS)
    energies: tuple[Energy, ...] = Field((), max_length=MOST_ROWS)
    conditions: tuple[Condition, ...] = Field((), max_length=MOST_ROWS)
    powers: tuple[Power, ...] = Field((), max_length=MOST_ROWS)
    weapons: tuple[Weapon, ...] = Field((), max_length=MOST_ROWS)
    armour: tuple[Armour, ...] = Field((), max_length=MOST_ROWS)
    items: tuple[Item, ...] = Field((), max_length=MOST_ROWS)
    tasks: tuple[Task, ...] = Field((), max_length=MOST_ROWS)
    holdings: tuple[Holding, ...] = Field((), max_length=MOST_ROWS)

    @property
    def worn_armour(self) -> list[Armour]:
        """Returns the armour that protects the character.

        A holding is something bought from the catalogue. Armour that came with one counts only while that is worn too.
        """
        unworn_holding_ids = {holding.id for holding in self.holdings if not holding.worn}
        return [armour for armour in self.armour if armour.worn and armour.source not in unworn_holding_ids]

    def suited_drawing(self) -> str | None:
        if self.object:
            return OBJECT_DRAWING
        return drawing_for_skills(self.skills)

    def unhurt(self) -> Self:
        """Returns the sheet with all harm undone, its pools full, its powers ready and its weapons loaded."""
        defaults = {name: InfinitySheet.model_fields[name].default for name in HARM_FIELDS}
        return self.but(
            energies=tuple(pool.but(spent=0, waited=0) for pool in self.energies),
            powers=tuple(power.but(used=False) for power in self.powers),
            weapons=tuple(weapon.but(fired=0) for weapon in self.weapons),
            **defaults,
        )
