"""Decides how much of an entry a character owns, and whether they may buy its next tier."""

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
from rules.games.infinity.shop.state import EXCLUSIVE_KINDS, InfinityEntry, Tier
from rules.games.infinity.words import WORDS

FLAWS_FOR_A_TALENT = 2
MOST_QUIRKS = 5
XP_FOR_A_QUIRK = 2


def find_holding(holdings: Sequence[Holding], entry: InfinityEntry | Outline) -> Holding | None:
    """Returns the holding that was bought from this entry, or from an exact copy of it in another campaign."""
    if not holdings:
        return None
    for holding in holdings:
        if holding.entry == entry.id:
            return holding
    # An edition stands for the entry's content, so a copy has the same one.
    edition = entry.edition
    for holding in holdings:
        if holding.edition == edition:
            return holding
    return None


def find_namesake(holdings: Sequence[Holding], entry: InfinityEntry) -> Holding | None:
    """Returns a holding that only has this entry's name and kind. It is the GM who says whether the two are one."""
    if entry.can_be_bought_again or find_holding(holdings, entry):
        return None
    for holding in holdings:
        if holding.kind == entry.kind and is_named(holding.name, entry.name):
            return holding
    return None


def tiers_owned(character: InfinityCharacter, entry: InfinityEntry) -> int:
    """Returns how many of an entry's tiers count as bought. For gear that can be bought again, that is always 0."""
    holding = find_holding(character.sheet.holdings, entry)
    if holding is None or entry.can_be_bought_again:
        return 0
    return holding.level


def _levels_of_kind(character: InfinityCharacter, kind: str) -> int:
    """Returns the levels of all the character's holdings of one kind, added up."""
    return sum(holding.level for holding in character.sheet.holdings if holding.kind == kind)


def _score(character: InfinityCharacter, trait: str) -> int:
    """Returns an attribute without passing effects, or a skill. Of a skill with fields, the best field counts."""
    if trait in ATTRIBUTES:
        return scores.attribute_score(character.without_temporary_effects(), trait)
    levels = [level for skill, level in character.sheet.skills.items() if without_field(skill) == trait]
    return max(levels, default=0)


def _obstacles_of_talents_chapter(
    character: InfinityCharacter, entry: InfinityEntry, level: int
) -> Iterator[RuleError]:
    """Yields the obstacles that the optional chapter on talents adds, for someone who owns `level` tiers."""
    # A talent without a price is paid for with flaws.
    if entry.kind == "talent" and not entry.tiers[level].price:
        talents_earned = _levels_of_kind(character, "flaw") // FLAWS_FOR_A_TALENT
        if _levels_of_kind(character, "talent") >= talents_earned:
            yield RuleError("no_talent_point")
    if entry.kind == "quirk" and _levels_of_kind(character, "quirk") >= MOST_QUIRKS:
        yield RuleError("too_many_quirks", most=MOST_QUIRKS)
    # A feat's level cannot be higher than its key attribute.
    next_level = level + 1
    if entry.key_attribute and _score(character, entry.key_attribute) < next_level:
        yield RuleError("needs_more", name=WORDS[entry.key_attribute], least=next_level)


def obstacles(character: InfinityCharacter, entry: InfinityEntry, ruleset: InfinityRuleset) -> Iterator[RuleError]:
    """Yields an error for each rule that forbids buying the entry's next tier. The GM may overrule any of them.

    Whether the character can afford the tier is not checked here.
    """
    level = tiers_owned(character, entry)
    if entry.price(level) is None:
        yield RuleError("no_price", name=entry.name)

    for trait, least in entry.tiers[level].needs.items():
        if _score(character, trait) < least:
            yield RuleError("needs_more", name=WORDS[trait], least=least)

    if level == 0 and entry.kind in EXCLUSIVE_KINDS and _levels_of_kind(character, entry.kind):
        yield RuleError("one_of_a_kind", kind=WORDS[entry.kind])

    holding = find_holding(character.sheet.holdings, entry)
    if level and holding:
        missing_gear = installation.missing_gear_for_next_tier(character.sheet, entry, holding)
        if missing_gear:
            yield RuleError("gear_elsewhere", name=missing_gear)

    if ruleset.chapters.talents:
        yield from _obstacles_of_talents_chapter(character, entry, level)


def lacks_pool_to_pay_for_powers(character: InfinityCharacter, tier: Tier) -> bool:
    """Returns whether a tier brings no pool, and has a power that none of the character's pools could pay for."""
    if tier.energies:
        return False
    return any(power.cost and paying_pool(character, power) is None for power in tier.powers)
