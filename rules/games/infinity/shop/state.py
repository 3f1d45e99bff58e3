"""An entry of the catalogue. Each of its tiers is one purchase, and they are bought in order."""

from pydantic import Field

from rules.core.base import Frozen, Key, Level, Prose
from rules.core.parts.catalogue import CatalogueEntry
from rules.core.text import Name, Text
from rules.games.infinity.economy.sums import SumText
from rules.games.infinity.sheet.effects import Grants
from rules.games.infinity.sheet.rows import Armour, Energy, Power, TierRank, Weapon
from rules.games.infinity.sheet.traits import Attribute, EntryKind, Slot

MOST_TIERS = 12
MOST_OF_A_TIER = 50
GEAR: tuple[EntryKind, ...] = ("weapon", "armour", "item")
ONE_OF_EACH: tuple[EntryKind, ...] = ("bloodline", "modification", "eye_art")

TIER_RANKS: tuple[TierRank, ...] = ("D", "C", "B", "A", "AA", "S")

Points = dict[TierRank, int]
_BLOODLINE: Points = {"D": 600, "C": 1200, "B": 3600, "A": 11000, "AA": 16000, "S": 22000}
_TITLE: Points = {"D": 1000, "C": 2000, "B": 4000, "A": 8000, "AA": 12000, "S": 16000}
_SKILL: Points = {"D": 500, "C": 1000, "B": 2000, "A": 4000, "S": 8000}
USUAL_POINTS: dict[EntryKind, Points] = {"bloodline": _BLOODLINE, "eye_art": _BLOODLINE, "title": _TITLE}


class Tier(Frozen):
    rank: TierRank | None = None
    title: Name | None = None
    price: SumText | None = Field(None, description="By default, the usual one for its kind and rank.")
    other_price: SumText | None = None
    requires: Prose | Text = ""
    needs: dict[Key, Level] = Field({}, description="The least of each attribute or skill that a buyer must have.")
    text: Prose | Text = ""
    grants: Grants = Field(Grants(), description="These add to those of the tiers before.")
    powers: tuple[Power, ...] = Field((), max_length=MOST_OF_A_TIER)
    weapons: tuple[Weapon, ...] = Field((), max_length=MOST_OF_A_TIER)
    armour: tuple[Armour, ...] = Field((), max_length=MOST_OF_A_TIER)
    energies: tuple[Energy, ...] = Field((), max_length=MOST_OF_A_TIER)


class InfinityEntry(CatalogueEntry):
    kind: EntryKind = "item"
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
        usual = USUAL_POINTS.get(self.kind, _SKILL)
        if tier.rank is None or tier.rank not in usual:
            return None
        return f"{tier.rank}+{usual[tier.rank]}"

    @property
    def restocks(self) -> bool:
        """Whether it can be bought again and again."""
        return self.kind in GEAR and len(self.tiers) == 1
