"""An entry of the catalogue. Each of its tiers is one purchase, and they are bought in order."""

from pydantic import Field

from rules.base import Frozen, Key, Level, Line, Prose
from rules.catalogue import Ware
from rules.infinity.effects import Grants
from rules.infinity.sheet import Armour, Energy, Power, Weapon
from rules.infinity.sums import SumText
from rules.infinity.traits import RANKS, Attribute, Rank, Slot, WareKind
from rules.text import Name, Text

MOST_TIERS = 12
MOST_OF_A_TIER = 50
GEAR: tuple[WareKind, ...] = ("weapon", "armour", "item")
ONE_OF_EACH: tuple[WareKind, ...] = ("bloodline", "modification", "eye_art")

_BLOODLINE, _TITLE, _SKILL = (
    (600, 1200, 3600, 11000, 22000),
    (1000, 2000, 4000, 8000, 16000),
    (500, 1000, 2000, 4000, 8000),
)
USUAL_POINTS: dict[WareKind, tuple[int, ...]] = {"bloodline": _BLOODLINE, "title": _TITLE}


class Tier(Frozen):
    rank: Rank | None = None
    title: Name | None = None
    price: SumText | None = Field(None, description="By default, the usual one for its kind and rank.")
    other_price: SumText | None = None
    requires: Line | Text = ""
    needs: dict[Key, Level] = Field({}, description="The least of each attribute or skill that a buyer must have.")
    text: Prose | Text = ""
    grants: Grants = Field(Grants(), description="These add to those of the tiers before.")
    powers: tuple[Power, ...] = Field((), max_length=MOST_OF_A_TIER)
    weapons: tuple[Weapon, ...] = Field((), max_length=MOST_OF_A_TIER)
    armour: tuple[Armour, ...] = Field((), max_length=MOST_OF_A_TIER)
    energies: tuple[Energy, ...] = Field((), max_length=MOST_OF_A_TIER)


class InfinityWare(Ware):
    kind: WareKind = "item"
    slot: Slot | None = None
    consumable: bool = False
    key_attribute: Attribute | None = Field(None, description="A feat's level cannot pass it.")
    tiers: tuple[Tier, ...] = Field((Tier(),), min_length=1, max_length=MOST_TIERS)

    def price(self, level: int, feat_xp: int = 3) -> str | None:
        """Of the tier that comes after `level` others. None where there is no usual one."""
        tier = self.tiers[level]
        if tier.price:
            return tier.price
        if self.kind == "feat":
            return f"{(level + 1) * feat_xp}XP"
        if self.kind in ("talent", "flaw", "quirk"):
            return "0"
        return tier.rank and f"{tier.rank}+{USUAL_POINTS.get(self.kind, _SKILL)[RANKS.index(tier.rank)]}"

    @property
    def restocks(self) -> bool:
        """Whether it can be bought again and again."""
        return self.kind in GEAR and len(self.tiers) == 1
