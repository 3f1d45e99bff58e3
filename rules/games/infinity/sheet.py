"""A 無限恐怖 character as it is stored."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field

from rules.characters import MOST_ROWS, Character, Item, Row, Sheet, Volume
from rules.core.base import Amount, Count, Frozen, Key, Level, Line, Prose, Score, Typed
from rules.core.calls import Called
from rules.core.long_text import LongProse, LongText
from rules.core.text import Name, Text
from rules.core.time.lifetimes import Lasts
from rules.games.infinity.effects import Boon, InfinityEffect, InfinityEffectBody
from rules.games.infinity.sums import Sum
from rules.games.infinity.traits import (
    HIGHEST_SKILL,
    Again,
    Attribute,
    DamageType,
    Quality,
    Rank,
    Save,
    Skill,
    Slot,
    Vice,
    Virtue,
    WareKind,
)
from rules.games.infinity.wounds import Wound

DerivedName = Literal[
    "will", "willpower", "initiative", "speed", "defence", "will_save", "reflex", "fortitude", "senses"
]
Form = Literal["unarmed", "melee", "thrown", "bow", "gun"]
Burst = Literal["short_burst", "long_burst", "full_auto"]
Timing = Literal["standard", "move", "swift", "whole_round", "reflex_action", "free_action"]
Resistance = Attribute | Literal["will", "grit"]
"""Grit is Stamina and Resolve together."""
Severe = Literal[
    "retching", "deaf", "blind", "held_fast", "icebound", "swooned", "asleep", "exhausted",
    "enthralled", "fleeing", "despairing", "frantic",
]  # fmt: skip
TierRank = Literal[Rank, "AA"]
"""A tree may end in AA in place of S. That is a rank of what is bought, and no side plot has it."""
Refill = Literal["each_long_rest", "each_short_rest", "each_hour", "each_day", "each_scene", "each_film", "by_hand"]
InstalledRows = Literal["weapons", "armour", "energies", "powers"]
Stage = Annotated[int, Field(ge=1, le=4), Typed]
MOST_TARGETS = 50
SkillLevel = Annotated[int, Field(ge=0, le=HIGHEST_SKILL), Typed]
WEAR = ("wounds", "unconscious", "stable", "dead", "progress", "attribute_damage", "willpower_spent", "conditions")
"""The fields of a sheet that play fills in."""


class Attributes(Frozen):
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
    B: Amount = 0
    L: Amount = 0
    A: Amount = 0


class Progress(Frozen):
    """Rest that has not yet added up to a mended point."""

    minutes: Amount = 0
    rests: Amount = 0


class Specialty(Row):
    skill: Skill
    earned: bool = Field(False, description="Bought at the low price that levels 3 and 4 of its skill each allow once.")


class Graded(Row):
    """A feat or a language."""

    level: Count = 1
    note: Line = ""


class Feat(Graded):
    team: bool = Field(False, description="One of the dearer feats that only a team's members can take.")


class Installed(Row):
    source: Key | None = Field(None, description="The row of the holdings that it came with, and goes with.")


class Given(Frozen):
    """A row that came with a holding. It is remembered, so that what has left the sheet is not given twice."""

    rows: InstalledRows
    name: Name = Field(description="As the entry has it.")
    row: Key | None = Field(None, description="Null if it has left the sheet, or is a pool that was there already.")


class Holding(Boon, Row):
    """Something that was bought, or that is in the character's nature. Its grants are those of all its ranks."""

    kind: WareKind = "trait"
    text: LongProse | Text = ""
    level: Count = Field(1, description="How many of its ranks are owned.")
    rank: TierRank | None = None
    count: Amount = 1
    consumable: bool = Field(False, description="Each use of one of its powers takes one.")
    slot: Slot | None = None
    worn: bool = Field(True, description="Otherwise it grants nothing.")
    entry: Key | None = Field(None, description="In the catalogue.")
    edition: Key | None = Field(None, description="Of that entry, as it was bought or last taken.")
    declined: Key | None = Field(None, description="The edition that its owner last turned down.")
    given: tuple[Given, ...] | None = Field(None, max_length=4 * MOST_ROWS, description="Null if it is not known.")


class Energy(Installed):
    first: Attribute | None = Field(None, description="The maximum is these two attributes and `bonus`.")
    second: Attribute | None = None
    bonus: Score = 0
    spent: Amount = 0
    regained: Level = Field(0, description="How often it has been gained again. Each time raises its maximum.")
    refills: Refill = "each_long_rest"
    refills_by: Count | None = Field(None, description="The points that come back each time. By default, all of them.")
    waited: Amount = Field(0, description="The minutes that count toward its next refill, if that goes by time.")


class Condition(Row):
    kind: Key | None = Field(None, description="Its id in the library, by which more points find it.")
    points: Amount = 1
    harms: bool = Field(False, description="It deals its points as L at the end of the victim's turn.")
    adds_up: bool = Field(False, description="New points add to the old. Otherwise the higher number counts.")
    persists: bool = Field(False, description="Burning or bleeding that does not ease by itself.")
    resisted_by: tuple[Resistance, ...] = Field(
        (), max_length=4, description="The lower resists it; past the higher it is severe."
    )
    penalises: tuple[Key, ...] = Field((), max_length=60, description="The checks and values that lose its points.")
    severe: Severe | None = None
    catastrophic: bool = Field(False, description="It stays severe, and no rest eases it.")


class Rider(Frozen):
    """A condition that comes with damage, if any gets past temporary HP."""

    condition: Key
    points: Count | None = Field(None, description="By default, as many as the damage that got past.")


class Powered(Installed):
    again: Again = 10
    modifier: Score = 0
    energy: Key | None = Field(None, description="The row of the energy pool that pays for it.")
    cost: Level = 0
    pool: Name | None = Field(None, description="Without `energy`, the pool of this name pays.")
    any_pool: bool = Field(False, description="Or else the first that can.")
    damage_type: DamageType = "kinetic"


class Power(Powered):
    """Something that is used. With none of the later fields it is a saved roll, or only pays its cost."""

    attribute: Attribute | None = None
    skill: Skill | None = None
    dc: Count = Field(1, description="Or, for one that has no roll, the successes that a save is made against.")
    note: Line = ""
    text: Prose | Text = ""
    action: Timing | None = None
    willpower_cost: Level = 0
    once: Literal["a_scene", "a_day", "a_film"] | None = None
    used: bool = False
    potency: Level = Field(0, description="Adds dice. With the attribute and skill, it caps damage.")
    against: Literal["dc", "defence", "touch"] | Save = "dc"
    targets: Annotated[int, Field(ge=0, le=MOST_TARGETS), Typed] = Field(0, description="At most. 0 is its user.")
    range: Count | None = Field(None, description="In metres, on a board.")
    deals: Wound | None = None
    heals: Wound | None = Field(None, description="The worst kind of wound that it mends.")
    condition: Key | None = None
    amount: Count | None = Field(None, description="Of those three. By default, one for each net success.")
    condition_points: Count | None = Field(None, description="Takes the place of `amount` for the condition.")
    effect: InfinityEffectBody | None = None
    per_success: bool = Field(False, description="The effect lasts its time for each net success.")

    @property
    def strikes(self) -> bool:
        return self.against in ("defence", "touch")

    @property
    def takes(self) -> Timing | None:
        """House rule: whatever reaches others is a standard action, unless it says otherwise."""
        return self.action or ("standard" if self.most_targets else None)

    @property
    def harms(self) -> bool:
        effect = self.effect
        changes = (*effect.adjust.values(), *effect.modifiers.values(), *effect.successes.values()) if effect else ()
        return bool(self.deals or self.condition) or any(each < 0 for each in changes)

    @property
    def most_targets(self) -> int:
        """Whatever is resisted has a target, and an attack has just one."""
        return 1 if self.strikes else max(self.targets, self.against != "dc")


class Weapon(Powered):
    """A weapon, or a power saved as an attack."""

    form: Form = "melee"
    damage: Level = 0
    wound: Wound = "L"
    piercing: Level = 0
    high_speed: Level = 0
    range: Count | None = Field(None, description="One range step in metres, on a board; null has no limit.")
    draw: Level = Field(0, description="A bow's Strength.")
    attribute: Attribute | None = Field(None, description="Instead of the form's own.")
    skill: Skill | None = None
    rider: Rider | None = None
    qualities: tuple[Quality, ...] = Field((), max_length=5)
    bursts: tuple[Burst, ...] = Field((), max_length=3)
    magazine: Count | None = None
    fired: Amount = 0

    @property
    def ranged(self) -> bool:
        return self.form not in ("unarmed", "melee")


class Armour(Installed):
    defence: Level = 0
    reduction: Level = 0
    shield: bool = False
    worn: bool = True


class Task(Row):
    """An extended check."""

    goal: Count = 5
    progress: Amount = 0


class LedgerLine(Frozen):
    film: Line = ""
    name: Line | LongText
    paid: Line = ""
    gained: Line = ""


class Ledger(Frozen):
    lines: tuple[LedgerLine, ...] = ()
    invested: Sum = Field(Sum(), description="All that was spent on lasting things.")


class InfinityVolume(Volume):
    ledger: tuple[LedgerLine, ...] = ()


class InfinitySheet(Sheet):
    attributes: Attributes = Attributes()
    skills: dict[Skill, SkillLevel] = Field({}, max_length=MOST_ROWS)
    size: Level = 5
    size_adjusts: bool = Field(False, description="A size far from 5 changes Strength, Dexterity, attacks and defence.")
    no_wound_penalty: bool = False
    health_max: Count | None = Field(None, description="Replaces the formula.")
    overrides: dict[DerivedName, Score] = {}
    object: bool = False
    recovery_rate: Count = 1
    heal_lightest_first: bool = Field(False, description="The order that fast healing works in.")
    virtue: Virtue | None = None
    vice: Vice | None = None
    morality: Level = 7
    gene_lock: Level = 0
    gene_practice: Level = Field(0, description="What earlier openings and films add to a roll for that stage.")
    resurrected: bool = False

    wounds: Wounds = Wounds()
    temporary: Amount = 0
    unconscious: bool = Field(False, description="Stored, since it lasts until a point is intact.")
    stable: bool = False
    dead: bool = False
    progress: dict[Wound, Progress] = {}
    attribute_damage: dict[Attribute, Level] = {}
    willpower_spent: Amount = 0

    points: Amount = 0
    xp: Amount = 0
    plots: dict[Rank, Amount] = {}
    ledger: Ledger = Ledger()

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
        """What came with a holding is off while that is."""
        off = {each.id for each in self.holdings if not each.worn}
        return [each for each in self.armour if each.worn and each.source not in off]

    def unhurt(self) -> Self:
        energies = tuple(each.but(spent=0, waited=0) for each in self.energies)
        ready = self.but(
            powers=tuple(each.but(used=False) for each in self.powers),
            weapons=tuple(each.but(fired=0) for each in self.weapons),
        )
        return ready.but(energies=energies, **{name: InfinitySheet.model_fields[name].default for name in WEAR})


class Care(Frozen):
    """A healer's long-term care for the day."""

    patient: Key
    day: int
    successes: int = 0
    done: bool = False
    rested: int = 0
    """Minutes of rest since. A whole day of it is a new day, whatever the campaign clock says."""


class PoolTerms(Frozen):
    attribute: Attribute | Save = Field(description="An attribute, or one of the three saves.")
    skill: Skill | None = None
    modifier: Score = 0
    dc: Count = 1


class CalledPool(PoolTerms, Called):
    pass


class OpenLock(Boon):
    """The gene lock while it is open."""

    stage: Stage
    rounds: Amount = 0


class InfinityCharacter(Character):
    volume_type: ClassVar[type[Volume]] = InfinityVolume

    sheet: InfinitySheet
    effects: tuple[InfinityEffect, ...] = ()
    called: CalledPool | None = None
    called_later: tuple[CalledPool, ...] = ()
    care: Care | None = None
    minutes_to_a_save: Amount = 0
    """Rest that has not yet added up to a short rest's save against a condition."""
    awake: Annotated[bool, Lasts.A_ROUND] = False
    """Willpower has bought this round."""
    steadied: Annotated[bool, Lasts.A_ROUND] = False
    """The Stamina check for the next action is already passed."""
    used: tuple[Literal["virtue", "vice"], ...] = ()
    lock: OpenLock | None = None
    lock_stirs: bool = False
    """Danger has given them a roll to open the gene lock."""

    @property
    def boons(self) -> tuple[Boon, ...]:
        """All that grants them something now."""
        if not (self.sheet.holdings or self.lock):
            return self.effects
        working: dict[object, Holding] = {}
        for place, holding in enumerate(self.sheet.holdings):
            if holding.worn and holding.count:
                # A bonus never stacks with that of a second copy of the same thing.
                working.setdefault(holding.entry or place, holding)
        return (*working.values(), *self.effects, *([self.lock] if self.lock else []))

    def histories(self) -> dict[str, tuple[Frozen, ...]]:
        return super().histories() | {"ledger": self.sheet.ledger.lines}

    def with_history(self, name: str, lines: tuple[Any, ...]) -> Self:
        if name != "ledger":
            return super().with_history(name, lines)
        return self.but(sheet=self.sheet.but(ledger=self.sheet.ledger.but(lines=lines)))

    def at_rest(self) -> Self:
        return super().at_rest().but(lock=None)
