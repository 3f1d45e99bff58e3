"""Reads, checks and prices the entries of 無限恐怖's catalogue, which is the shop that its Lord God runs.

An entry is bought one tier at a time. A holding is the row of a sheet that records what a character has bought.
An entry's edition is a digest of its content. When the GM edits an entry, each owner may take the edit or decline it.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from typing import Any, get_args

from pydantic import ValidationError

from rules.core.parts.catalogue import Catalogue, CatalogueEntry, Offer, Outline, Part, Reading
from rules.core.play import AnyPlay
from rules.core.ruleset import UNLISTED, pick
from rules.core.scripts import folded
from rules.core.text import Name, Text, packaged, phrase
from rules.core.updates.pending import PendingEdit
from rules.core.updates.state import Update
from rules.errors import InvalidError, RuleError
from rules.games.infinity.commands import shopping
from rules.games.infinity.economy import ledger, sums
from rules.games.infinity.paste import entries, stat_blocks
from rules.games.infinity.ruleset import ADJUSTABLE, CHECKS, InfinityRuleset
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.effects import Grants
from rules.games.infinity.sheet.rows import Holding
from rules.games.infinity.sheet.traits import ATTRIBUTES, RANKS, SKILLS, EntryKind
from rules.games.infinity.shop import eligibility, installation
from rules.games.infinity.shop.grants import total_grants
from rules.games.infinity.shop.state import GEAR_KINDS, InfinityEntry, Tier
from rules.games.infinity.views import facts, updates
from rules.games.infinity.words import WORDS

_parse_price = lru_cache(maxsize=4096)(sums.parse_sum)
"""A search reads the price of every entry, and many entries cost the same."""

KINDS_NOT_FOR_SALE = ("derangement", "trait")
FIELDS_NOT_IN_FORM = {
    "proposed_by",
    "source",
    "energy",
    "spent",
    "regained",
    "fired",
    "used",
    "worn",
    "note",
    "Energy.waited",
}
"""The rules or the owner fill in these fields, so the form for editing an entry leaves them out."""


@cache
def _starter_entries() -> list[CatalogueEntry]:
    content = packaged("rules.games.infinity", "content/catalogue.toml")
    return [InfinityEntry.model_validate(fields) for fields in content["entries"]]


def _in_every_language(names: Iterable[Name | None]) -> list[str]:
    """Returns the text of each name that is not empty. A name in two languages gives two texts."""
    texts = []
    for name in names:
        if not name:
            continue
        if isinstance(name, Text):
            texts += [name.hant, name.en]
        else:
            texts.append(name)
    return texts


def _side_by_side(first: Name, second: Name | int) -> Text:
    """Returns the two with a space between them, as in "Strength 3"."""
    return phrase(WORDS["adjusts"], name=first, by=second)


def _title(tier: Tier) -> Name | None:
    """Returns the heading of a tier: its rank, its own title, or both."""
    if not tier.rank:
        return tier.title
    rank = phrase(WORDS["of_rank"], rank=tier.rank)
    if not tier.title:
        return rank
    return _side_by_side(rank, tier.title)


def _facts(tier: Tier, ruleset: InfinityRuleset) -> tuple[Name, ...]:
    """Returns a line for what a tier grants, and one for each row that it adds to a sheet."""
    lines = []
    granted = facts.of_grants(tier.grants)
    if granted:
        lines.append(phrase(WORDS["described"], name=WORDS["grants"], facts=granted))
    for row in (*tier.energies, *tier.weapons, *tier.armour, *tier.powers):
        row_facts = facts.of_row(row, ruleset) or WORDS["text_only"]
        lines.append(phrase(WORDS["described"], name=row.name, facts=row_facts))
    return tuple(lines)


def _requirements(tier: Tier) -> Name | None:
    """Returns what a tier requires: in its own words, or else as a list of the scores that it needs."""
    if tier.requires:
        return tier.requires
    if not tier.needs:
        return None
    scores = [_side_by_side(WORDS[trait], level) for trait, level in tier.needs.items()]
    return phrase(WORDS["listed"], names=scores)


def _update(character: InfinityCharacter, entry: InfinityEntry, holding: Holding, ruleset: InfinityRuleset) -> Update:
    """Returns what would change if something that the character owns were brought into line with an entry."""
    changes = updates.changes(character.sheet, entry, holding, ruleset)
    return Update(row=str(holding.id), entry=entry.id, name=holding.name, edition=entry.edition, changes=changes)


def _check_totals(entry: InfinityEntry) -> None:
    """Refuses an entry whose ranks add up to more than a sheet can hold."""
    for level in range(2, len(entry.tiers) + 1):
        try:
            totals = total_grants(entry.tiers[:level])
            # Adding up checks no limits, so the totals are validated afresh.
            Grants.model_validate(dict(totals))
        except ValidationError:
            raise InvalidError("ranks_add_up_too_far", field="tiers", name=entry.name) from None


def _check_tier(tier: Tier) -> None:
    """Refuses a tier that names an unknown trait, value or check. `pick` raises the error for an unknown name."""
    traits = dict.fromkeys((*ATTRIBUTES, *SKILLS))
    for trait in tier.needs:
        pick(traits, trait, "needs")

    power_effects = [power.effect for power in tier.powers if power.effect]
    for effect in power_effects:
        # An entry belongs to no fight, so its effects cannot be timed by someone's place in the order.
        if effect.until and effect.until.slot:
            raise InvalidError("one_duration", field="until")

    for grants in (tier.grants, *power_effects):
        for name in grants.adjust:
            pick(ADJUSTABLE, name, "adjust")
        for field in ("modifiers", "successes", "again_on"):
            for name in getattr(grants, field):
                pick(CHECKS, name, field)


def _obstacle_to_buying(
    entry: InfinityEntry, level: int, character: InfinityCharacter, ruleset: InfinityRuleset
) -> RuleError | None:
    """Returns the first reason why a character who has `level` tiers cannot buy the next, or None if they can."""
    obstacles = eligibility.obstacles(character, entry, ruleset)
    first_obstacle = next(obstacles, None)
    if first_obstacle is not None:
        return first_obstacle

    balance = ledger.balance(character.sheet)
    price = entry.price(level, ruleset.prices.feat)
    for way_to_pay in (price, entry.tiers[level].other_price):
        if way_to_pay and sums.covers(balance, _parse_price(way_to_pay)):
            return None
    return RuleError("cannot_afford", price=price, balance=str(balance))


class InfinityCatalogue(Catalogue[InfinityCharacter, InfinityRuleset]):
    """The Lord God sells an entry one tier at a time. A character's `level` in it is how many tiers they own."""

    entry_type = InfinityEntry
    kinds = {kind: WORDS[kind] for kind in get_args(EntryKind) if kind not in KINDS_NOT_FOR_SALE}
    ranks = RANKS
    unlisted = UNLISTED | FIELDS_NOT_IN_FORM

    def read(self, text: str, ruleset: InfinityRuleset) -> Reading[CatalogueEntry]:
        """Returns the entries in a pasted text, with warnings about what was not understood."""
        return entries.read(text, ruleset)

    def read_foes(self, text: str, ruleset: InfinityRuleset) -> Reading[Any]:
        """Returns the foes in some pasted stat blocks, with warnings about what was not understood."""
        return stat_blocks.read(text)

    def starter(self) -> list[CatalogueEntry]:
        """Returns the entries that the game ships with."""
        return _starter_entries()

    def check(self, entry: InfinityEntry, ruleset: InfinityRuleset) -> None:
        """Refuses an entry that grants more than a sheet can hold, or names something that the game lacks."""
        _check_totals(entry)
        for tier in entry.tiers:
            _check_tier(tier)

    def outline(self, entry: InfinityEntry) -> Outline:
        """Returns the short form of an entry that is kept in memory for searching."""
        texts: list[Name | None] = [entry.name, entry.text]
        for tier in entry.tiers:
            texts += [tier.title, tier.requires, tier.text]
            texts += [power.name for power in tier.powers]
        return Outline(
            id=entry.id,
            name=entry.name,
            kind=entry.kind,
            secret=entry.secret,
            proposed_by=entry.proposed_by,
            edition=entry.edition,
            # Only the first letter is kept, so that a search for rank A finds AA too.
            ranks=tuple(tier.rank[0] for tier in entry.tiers if tier.rank),
            prices=tuple(entry.price(level) for level in range(len(entry.tiers))),
            names=folded(" ".join(_in_every_language([entry.name]))),
            words=folded("\n".join(_in_every_language(texts))),
        )

    def parts(self, entry: InfinityEntry, ruleset: InfinityRuleset) -> tuple[Part, ...]:
        """Returns each tier of an entry as it is shown, in the order in which the tiers are bought."""
        parts = []
        for level, tier in enumerate(entry.tiers):
            part = Part(
                title=_title(tier),
                price=entry.price(level, ruleset.prices.feat),
                requires=_requirements(tier),
                facts=_facts(tier, ruleset),
                text=tier.text,
            )
            parts.append(part)
        return tuple(parts)

    def terms_digest(self, ruleset: InfinityRuleset) -> str:
        """Returns a text that changes whenever the house rules change a price or an optional chapter."""
        return (ruleset.prices.fingerprint + ruleset.chapters.fingerprint).hex()

    def balance(self, character: InfinityCharacter) -> str:
        return str(ledger.balance(character.sheet))

    def affords(self, character: InfinityCharacter) -> Callable[[Outline], bool]:
        """Returns a function that tells whether the character can pay for the next tier of an entry."""
        balance = ledger.balance(character.sheet)
        levels_by_entry = {holding.entry: holding.level for holding in character.sheet.holdings}
        # Something that was bought in another campaign has another id, and is recognised by its edition.
        levels_by_edition = {holding.edition: holding.level for holding in character.sheet.holdings}

        @cache
        def can_pay(price: str) -> bool:
            return sums.covers(balance, _parse_price(price))

        def affords_next_tier(outline: Outline) -> bool:
            level = levels_by_entry.get(outline.id) or levels_by_edition.get(outline.edition, 0)
            # Gear of a single tier can be bought again and again.
            if len(outline.prices) == 1 and outline.kind in GEAR_KINDS:
                level = 0
            if level >= len(outline.prices):
                return False
            price = outline.prices[level]
            return price is not None and can_pay(price)

        return affords_next_tier

    def offer(self, entry: InfinityEntry, character: InfinityCharacter, ruleset: InfinityRuleset) -> Offer:
        """Returns the next tier that the character could buy, with its price and any obstacle or warning."""
        level = eligibility.tiers_owned(character, entry)
        holding = eligibility.find_holding(character.sheet.holdings, entry)
        pending_edit = None
        if holding and installation.has_pending_edit(character.sheet, entry, holding):
            pending_edit = _update(character, entry, holding, ruleset)
        if level >= len(entry.tiers):
            return Offer(owned=True, complete=True, level=level, update=pending_edit)
        tier = entry.tiers[level]

        refusal: RuleError | None
        if level and pending_edit:
            refusal = RuleError("take_the_edit_first", name=entry.name)
        else:
            refusal = _obstacle_to_buying(entry, level, character, ruleset)
        obstacle = None
        if refusal:
            obstacle = phrase(WORDS.errors[refusal.code], **refusal.values)

        caution = None
        namesake_update = None
        # A namesake is a holding that has the entry's name and kind, but is not known to have come from it.
        namesake = eligibility.find_namesake(character.sheet.holdings, entry)
        if namesake:
            caution = WORDS["has_a_namesake"]
            namesake_update = _update(character, entry, namesake, ruleset)
        elif eligibility.lacks_pool_to_pay_for_powers(character, tier):
            caution = WORDS["nothing_pays"]

        return Offer(
            level=level,
            title=_title(tier) if len(entry.tiers) > 1 else None,
            price=entry.price(level, ruleset.prices.feat),
            other_price=tier.other_price,
            owned=holding is not None,
            obstacle=obstacle,
            caution=caution,
            update=pending_edit,
            namesake=namesake_update,
        )

    def owned(self, character: InfinityCharacter) -> list[str]:
        """Returns the ids of the entries that the character has bought."""
        return [holding.entry for holding in character.sheet.holdings if holding.entry]

    def updates(
        self, character: InfinityCharacter, entries_by_id: Mapping[str, CatalogueEntry], ruleset: InfinityRuleset
    ) -> tuple[Update, ...]:
        """Returns the GM's edits that would change the character's sheet, and that have not been declined."""
        pending_edits = []
        for holding in character.sheet.holdings:
            entry = entries_by_id.get(holding.entry or "")
            if not isinstance(entry, InfinityEntry) or entry.edition in (holding.edition, holding.declined):
                continue
            update = _update(character, entry, holding, ruleset)
            if update.changes:
                pending_edits.append(update)
        return tuple(pending_edits)

    def pending_edit(self, play: AnyPlay, character_id: str, row_id: str, entry_id: str, accept: bool) -> PendingEdit:
        return shopping.pending_edit(play, character_id, row_id, entry_id, accept)
