"""Whether a character may buy an entry's next tier."""

from collections.abc import Iterator, Sequence

from rules.core.parts.catalogue import Outline
from rules.core.text import is_named
from rules.errors import RuleError
from rules.games.infinity.derived import scores
from rules.games.infinity.economy.costs import paying_pool
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.rows import Holding
from rules.games.infinity.sheet.traits import ATTRIBUTES, without_field
from rules.games.infinity.shop import installation
from rules.games.infinity.shop.state import ONE_OF_EACH, InfinityEntry, Tier
from rules.games.infinity.words import WORDS

FLAWS_FOR_A_TALENT = 2
MOST_QUIRKS, XP_FOR_A_QUIRK = 5, 2


def held(holdings: Sequence[Holding], ware: InfinityEntry | Outline) -> Holding | None:
    """Returns the holding that was bought from this entry, or from an exact copy of it in another campaign."""
    for holding in holdings:
        if holding.entry == ware.id:
            return holding
    edition = ware.edition if holdings else None
    return next((holding for holding in holdings if holding.edition == edition), None)


def namesake(holdings: Sequence[Holding], ware: InfinityEntry) -> Holding | None:
    """Returns a holding that only has this entry's name and kind. It is the GM who says whether the two are one."""
    if ware.restocks or held(holdings, ware):
        return None
    return next(
        (holding for holding in holdings if holding.kind == ware.kind and is_named(holding.name, ware.name)), None
    )


def level_of(c: InfinityCharacter, ware: InfinityEntry) -> int:
    """How many of its tiers count as bought."""
    owned = held(c.sheet.holdings, ware)
    return owned.level if owned and not ware.restocks else 0


def _levels(c: InfinityCharacter, kind: str) -> int:
    return sum(each.level for each in c.sheet.holdings if each.kind == kind)


def _score(c: InfinityCharacter, name: str) -> int:
    if name in ATTRIBUTES:
        return scores.attribute_score(c.at_rest(), name)
    return max((level for skill, level in c.sheet.skills.items() if without_field(skill) == name), default=0)


def obstacles(c: InfinityCharacter, ware: InfinityEntry, ruleset: InfinityRuleset) -> Iterator[RuleError]:
    """Those that the GM may force. Its price is not among them."""
    level = level_of(c, ware)
    if ware.price(level) is None:
        yield RuleError("no_price", name=ware.name)
    for name, least in ware.tiers[level].needs.items():
        if _score(c, name) < least:
            yield RuleError("needs_more", name=WORDS[name], least=least)
    if not level and ware.kind in ONE_OF_EACH and _levels(c, ware.kind):
        yield RuleError("one_of_a_kind", kind=WORDS[ware.kind])
    owned = held(c.sheet.holdings, ware)
    if level and owned and (gear := installation.gear_elsewhere(c.sheet, ware, owned)):
        yield RuleError("gear_elsewhere", name=gear)
    if not ruleset.chapters.talents:
        return
    if (
        ware.kind == "talent"
        and not ware.tiers[level].price
        and _levels(c, "talent") >= _levels(c, "flaw") // FLAWS_FOR_A_TALENT
    ):
        yield RuleError("no_talent_point")
    if ware.kind == "quirk" and _levels(c, "quirk") >= MOST_QUIRKS:
        yield RuleError("too_many_quirks", most=MOST_QUIRKS)
    if ware.key_attribute and _score(c, ware.key_attribute) <= level:
        yield RuleError("needs_more", name=WORDS[ware.key_attribute], least=level + 1)


def lacks_a_pool(c: InfinityCharacter, tier: Tier) -> bool:
    return not tier.energies and any(power.cost and paying_pool(c, power) is None for power in tier.powers)
