"""The rows in a sheet's lists, such as feats, purchases, energy pools, conditions, powers and weapons."""

from typing import Annotated, Literal

from pydantic import Field

from rules.characters import MOST_ROWS, Row
from rules.core.base import Amount, Count, Frozen, Key, Level, Line, Prose, Score, Typed
from rules.core.long_text import LongProse
from rules.core.text import Name, Text
from rules.core.updates.state import LibraryRow
from rules.games.infinity.sheet.effects import Boon, InfinityEffectBody
from rules.games.infinity.sheet.traits import Again, Attribute, DamageType, EntryKind, Quality, Rank, Save, Skill, Slot
from rules.games.infinity.sheet.wounds import Wound

WeaponForm = Literal["unarmed", "melee", "thrown", "bow", "gun"]
Burst = Literal["short_burst", "long_burst", "full_auto"]
Timing = Literal["standard", "move", "swift", "whole_round", "reflex_action", "free_action"]
"""These are the actions that using something can take."""
Resistance = Attribute | Literal["will", "grit"]
"""These values can resist a condition. Grit is Stamina and Resolve together."""
SevereForm = Literal[
    "retching", "deaf", "blind", "held_fast", "icebound", "swooned", "asleep", "exhausted",
    "enthralled", "fleeing", "despairing", "frantic",
]  # fmt: skip
"""A condition turns into one of these when it has more points than its victim can bear."""
TierRank = Literal[Rank, "AA"]
"""A tree of purchases may end in AA in place of S. Only what is bought has that rank, and no side plot does."""
Refill = Literal["each_long_rest", "each_short_rest", "each_hour", "each_day", "each_scene", "each_film", "by_hand"]
InstalledRows = Literal["weapons", "armour", "energies", "powers"]
"""A purchase can add rows to these lists of the sheet."""
MOST_TARGETS = 50


class Specialty(Row):
    """A narrow use of a skill, which adds a die when it applies."""

    skill: Skill
    earned: bool = Field(
        False, description="It was bought at the low price that levels 3 and 4 of its skill each allow once."
    )


class Graded(Row):
    """A row that has a level: a feat or a language."""

    level: Count = 1
    note: Line = ""


class Feat(Graded):
    """A feat, which is bought with XP a level at a time."""

    team: bool = Field(False, description="It is one of the dearer feats that only a team's members can take.")


class Installed(Row):
    """A row that may have come with a purchase."""

    source: Key | None = Field(None, description="This row came with the holding of this id, and is removed with it.")


class Equipment(Installed, LibraryRow):
    """A weapon or armour. One that came with a purchase follows its entry in the catalogue, and not the library."""

    personal = LibraryRow.personal | {"source", "energy", "fired", "worn"}

    @property
    def follows_library(self) -> bool:
        return self.source is None


class Given(Frozen):
    """A note that a holding added a row to the sheet. It keeps a row that has been removed from being added again."""

    rows: InstalledRows
    name: Name = Field(description="This is the row's name in the catalogue entry.")
    row: Key | None = Field(
        None, description="The row's id is null if it has left the sheet, or if it is a pool that was there already."
    )


class Holding(Boon, Row):
    """Something that a character has bought, or has by nature. It grants what all its owned ranks grant."""

    kind: EntryKind = "trait"
    text: LongProse | Text = ""
    level: Count = Field(1, description="The character owns this many of its ranks.")
    rank: TierRank | None = None
    count: Amount = 1
    consumable: bool = Field(False, description="Each use of one of its powers lowers `count` by one.")
    slot: Slot | None = None
    worn: bool = Field(True, description="It grants nothing while it is not worn.")
    entry: Key | None = Field(None, description="This is the id of its entry in the catalogue.")
    edition: Key | None = Field(None, description="It was bought as, or last updated to, this edition of the entry.")
    declined: Key | None = Field(None, description="Its owner last turned down an update to this edition.")
    given: tuple[Given, ...] | None = Field(
        None, max_length=4 * MOST_ROWS, description="These rows came with it. The list is null if they are not known."
    )


class Energy(Installed):
    """A pool of energy, which pays for powers and for some weapons."""

    first: Attribute | None = Field(None, description="The maximum is the sum of `first`, `second` and `bonus`.")
    second: Attribute | None = None
    bonus: Score = 0
    spent: Amount = 0
    regained: Level = Field(0, description="The pool has been gained again this often. Each time raises its maximum.")
    refills: Refill = "each_long_rest"
    refills_by: Count | None = Field(None, description="This many points come back each time. By default, all do.")
    waited: Amount = Field(0, description="These minutes count toward the next refill, if the pool refills by time.")


class Condition(Row):
    """A harmful state that is measured in points, such as burning or fatigue."""

    kind: Key | None = Field(None, description="This is its id in the library. New points of that kind go to this row.")
    points: Amount = 1
    harms: bool = Field(False, description="It deals its points as lethal damage at the end of the victim's turn.")
    adds_up: bool = Field(False, description="New points add to the old. Otherwise the higher number counts.")
    persists: bool = Field(False, description="It does not ease by itself, as burning and bleeding usually do.")
    resisted_by: tuple[Resistance, ...] = Field(
        (),
        max_length=4,
        description="The lowest of these values resists it. It is severe once its points pass the highest.",
    )
    penalises: tuple[Key, ...] = Field((), max_length=60, description="Its points come off these checks and values.")
    severe: SevereForm | None = None
    catastrophic: bool = Field(False, description="It stays severe, and no rest eases it.")


class Rider(Frozen):
    """A condition that comes with damage, if any of the damage gets past temporary HP."""

    condition: Key
    points: Count | None = Field(None, description="By default, it has as many points as the damage that got past.")


class Powered(Installed):
    """What powers and weapons have in common: they can be rolled, and they may cost energy."""

    again: Again = 10
    modifier: Score = 0
    energy: Key | None = Field(None, description="The energy pool with this row id pays for it.")
    cost: Level = 0
    pool: Name | None = Field(None, description="Without `energy`, the pool of this name pays.")
    any_pool: bool = Field(False, description="If no named pool is found, the first pool with enough energy pays.")
    damage_type: DamageType = "kinetic"


class Power(Powered):
    """An ability that a character uses. One with no target or result is just a saved roll, or only pays its cost."""

    attribute: Attribute | None = None
    skill: Skill | None = None
    dc: Count = Field(
        1, description="Its roll needs this many successes. If it has no roll, a save is made against this many."
    )
    note: Line = ""
    text: Prose | Text = ""
    action: Timing | None = None
    willpower_cost: Level = 0
    once: Literal["a_scene", "a_day", "a_film"] | None = None
    used: bool = False
    potency: Level = Field(0, description="This adds dice. Its sum with the attribute and the skill caps the damage.")
    against: Literal["dc", "defence", "touch"] | Save = "dc"
    targets: Annotated[int, Field(ge=0, le=MOST_TARGETS), Typed] = Field(
        0, description="It has at most this many targets. With 0, it works on its user."
    )
    range: Count | None = Field(None, description="On a board, it reaches this many metres.")
    deals: Wound | None = None
    heals: Wound | None = Field(None, description="It mends this kind of wound, and any lighter kind.")
    condition: Key | None = None
    amount: Count | None = Field(
        None, description="It deals, heals or inflicts this many points. By default, each net success gives one."
    )
    condition_points: Count | None = Field(None, description="This takes the place of `amount` for the condition.")
    effect: InfinityEffectBody | None = None
    per_success: bool = Field(False, description="The effect's duration is multiplied by the net successes.")

    @property
    def strikes(self) -> bool:
        """Whether it is rolled as an attack, against the target's defence."""
        return self.against in ("defence", "touch")

    @property
    def takes(self) -> Timing | None:
        """The action that using it takes. By a house rule, a power with targets takes a standard one by default."""
        if self.action:
            return self.action
        if self.most_targets:
            return "standard"
        return None

    @property
    def harms(self) -> bool:
        """Whether it deals damage, inflicts a condition, or has an effect with a penalty."""
        if self.deals or self.condition:
            return True
        effect = self.effect
        if effect is None:
            return False
        changes = (*effect.adjust.values(), *effect.modifiers.values(), *effect.successes.values())
        return any(change < 0 for change in changes)

    @property
    def most_targets(self) -> int:
        """How many targets it can have. An attack has just one, and a power that is saved against has at least one."""
        if self.strikes:
            return 1
        if self.against == "dc":
            return self.targets
        return max(self.targets, 1)


class Weapon(Powered, Equipment):
    """A weapon, or a power that is saved as an attack."""

    form: WeaponForm = "melee"
    damage: Level = 0
    wound: Wound = "L"
    piercing: Level = 0
    high_speed: Level = 0
    range: Count | None = Field(None, description="On a board, a range step is this many metres. Null sets no limit.")
    draw: Level = Field(0, description="A bow needs this much Strength.")
    attribute: Attribute | None = Field(None, description="This replaces the attribute that its form usually uses.")
    skill: Skill | None = None
    rider: Rider | None = None
    qualities: tuple[Quality, ...] = Field((), max_length=5)
    bursts: tuple[Burst, ...] = Field((), max_length=3)
    magazine: Count | None = None
    fired: Amount = 0

    @property
    def ranged(self) -> bool:
        return self.form not in ("unarmed", "melee")


class Armour(Equipment):
    """A piece of armour, or a shield."""

    defence: Level = 0
    reduction: Level = 0
    shield: bool = False
    worn: bool = True


class Task(Row):
    """An extended check, which adds up the successes of several rolls until they reach the goal."""

    goal: Count = 5
    progress: Amount = 0
