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
# A tier holds at most this many rows in each of its lists.
MOST_OF_A_TIER = 50
TIER_RANKS: tuple[TierRank, ...] = ("D", "C", "B", "A", "AA", "S")

GEAR_KINDS: tuple[EntryKind, ...] = ("weapon", "armour", "item")
# A character may have only one entry of each of these kinds.
EXCLUSIVE_KINDS: tuple[EntryKind, ...] = ("bloodline", "modification", "eye_art")
# These kinds cost nothing, unless the entry names a price.
FREE_KINDS: tuple[EntryKind, ...] = ("talent", "flaw", "quirk")

# A tier that names no price costs the side plots of its rank, and these points.
PointsByRank = dict[TierRank, int]
BLOODLINE_POINTS: PointsByRank = {"D": 600, "C": 1200, "B": 3600, "A": 11000, "AA": 16000, "S": 22000}
TITLE_POINTS: PointsByRank = {"D": 1000, "C": 2000, "B": 4000, "A": 8000, "AA": 12000, "S": 16000}
DEFAULT_POINTS: PointsByRank = {"D": 500, "C": 1000, "B": 2000, "A": 4000, "S": 8000}
POINTS_BY_KIND: dict[EntryKind, PointsByRank] = {
    "bloodline": BLOODLINE_POINTS,
    "eye_art": BLOODLINE_POINTS,
    "title": TITLE_POINTS,
}


class Tier(Frozen):
    """One purchase of an entry: what it costs, what it requires and what it gives."""

    rank: TierRank | None = None
    title: Name | None = None
    price: SumText | None = Field(None, description="If it is null, the tier has the usual price of its kind and rank.")
    other_price: SumText | None = None
    requires: Prose | Text = ""
    needs: dict[Key, Level] = Field({}, description="A buyer must have at least these attributes and skills.")
    text: Prose | Text = ""
    grants: Grants = Field(Grants(), description="These bonuses add to those of the earlier tiers.")
    powers: tuple[Power, ...] = Field((), max_length=MOST_OF_A_TIER)
    weapons: tuple[Weapon, ...] = Field((), max_length=MOST_OF_A_TIER)
    armour: tuple[Armour, ...] = Field((), max_length=MOST_OF_A_TIER)
    energies: tuple[Energy, ...] = Field((), max_length=MOST_OF_A_TIER)


class InfinityEntry(CatalogueEntry):
    """Something that the Lord God sells, such as a bloodline, a spell or a gun."""

    kind: EntryKind = "item"
    slot: Slot | None = None
    consumable: bool = False
    key_attribute: Attribute | None = Field(None, description="A feat's level cannot be higher than this attribute.")
    tiers: tuple[Tier, ...] = Field((Tier(),), min_length=1, max_length=MOST_TIERS)

    def price(self, level: int, feat_xp: int = 3) -> str | None:
        """Returns the price of the next tier for someone who owns `level` tiers.

        Returns None if the tier names no price and there is no usual one. A feat usually costs `feat_xp` times the
        level that is bought.
        """
        tier = self.tiers[level]
        if tier.price:
            return tier.price
        if self.kind == "feat":
            return f"{(level + 1) * feat_xp}XP"
        if self.kind in FREE_KINDS:
            return "0"
        points_by_rank = POINTS_BY_KIND.get(self.kind, DEFAULT_POINTS)
        if tier.rank is None or tier.rank not in points_by_rank:
            return None
        return f"{tier.rank}+{points_by_rank[tier.rank]}"

    @property
    def can_be_bought_again(self) -> bool:
        """Returns whether a character may buy any number of it. That is so for gear without upgrades."""
        return self.kind in GEAR_KINDS and len(self.tiers) == 1
