"""無限恐怖's catalogue, as the rest of the program sees it."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from typing import Any, get_args

from pydantic import ValidationError

from rules.core.parts.catalogue import Catalogue, CatalogueEntry, Offer, Outline, Part, Reading, Update
from rules.core.ruleset import UNLISTED, pick
from rules.core.scripts import folded
from rules.core.text import Name, Text, packaged, phrase
from rules.errors import InvalidError, RuleError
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

_sum = lru_cache(maxsize=4096)(sums.parse_sum)


@cache
def _starter() -> list[CatalogueEntry]:
    return [
        InfinityEntry.model_validate(each)
        for each in packaged("rules.games.infinity", "content/catalogue.toml")["entries"]
    ]


def _spellings(*names: Name | None) -> Iterator[str]:
    for name in filter(None, names):
        yield from (name.hant, name.en) if isinstance(name, Text) else (name,)


def _title(tier: Tier) -> Name | None:
    rank = tier.rank and phrase(WORDS["of_rank"], rank=tier.rank)
    return phrase(WORDS["adjusts"], name=rank, by=tier.title) if rank and tier.title else rank or tier.title


def _facts(tier: Tier, ruleset: InfinityRuleset) -> Iterator[Name]:
    if granted := facts.of_grants(tier.grants):
        yield phrase(WORDS["described"], name=WORDS["grants"], facts=granted)
    for row in (*tier.energies, *tier.weapons, *tier.armour, *tier.powers):
        yield phrase(WORDS["described"], name=row.name, facts=facts.of_row(row, ruleset) or WORDS["text_only"])


def _update(character: InfinityCharacter, ware: InfinityEntry, holding: Holding, ruleset: InfinityRuleset) -> Update:
    changes = updates.changes(character.sheet, ware, holding, ruleset)
    return Update(row=str(holding.id), entry=ware.id, name=holding.name, edition=ware.edition, changes=changes)


def _check_totals(ware: InfinityEntry) -> None:
    """Refuses an entry whose ranks add up to more than a sheet can hold."""
    for level in range(2, len(ware.tiers) + 1):
        try:
            Grants.model_validate(dict(total_grants(ware.tiers[:level])))
        except ValidationError:
            raise InvalidError("ranks_add_up_too_far", field="tiers", name=ware.name) from None


def _requires(tier: Tier) -> Name | None:
    least = [phrase(WORDS["adjusts"], name=WORDS[key], by=level) for key, level in tier.needs.items()]
    return tier.requires or (phrase(WORDS["listed"], names=least) if least else None)


class InfinityCatalogue(Catalogue[InfinityCharacter, InfinityRuleset]):
    entry_type = InfinityEntry
    kinds = {kind: WORDS[kind] for kind in get_args(EntryKind) if kind not in ("derangement", "trait")}
    ranks = RANKS
    unlisted = UNLISTED | {"proposed_by", "source", "energy", "spent", "regained", "fired", "used", "worn", "note"}
    unlisted |= {"Energy.waited"}

    def read(self, text: str, ruleset: InfinityRuleset) -> Reading[CatalogueEntry]:
        return entries.read(text, ruleset)

    def read_foes(self, text: str, ruleset: InfinityRuleset) -> Reading[Any]:
        return stat_blocks.read(text)

    def starter(self) -> list[CatalogueEntry]:
        return _starter()

    def check(self, ware: InfinityEntry, ruleset: InfinityRuleset) -> None:
        _check_totals(ware)
        for tier in ware.tiers:
            for name in tier.needs:
                pick(dict.fromkeys((*ATTRIBUTES, *SKILLS)), name, "needs")
            for power in tier.powers:
                if power.effect and power.effect.until and power.effect.until.slot:
                    raise InvalidError("one_duration", field="until")
            for grants in (tier.grants, *(power.effect for power in tier.powers if power.effect)):
                for field in ("adjust", "modifiers", "successes", "again_on"):
                    for name in getattr(grants, field):
                        pick(ADJUSTABLE if field == "adjust" else CHECKS, name, field)

    def outline(self, ware: InfinityEntry) -> Outline:
        texts = [ware.name, ware.text]
        for tier in ware.tiers:
            texts += [*filter(None, (tier.title, tier.requires, tier.text)), *(power.name for power in tier.powers)]
        prices = tuple(ware.price(level) for level in range(len(ware.tiers)))
        return Outline(
            id=ware.id,
            name=ware.name,
            kind=ware.kind,
            secret=ware.secret,
            proposed_by=ware.proposed_by,
            edition=ware.edition,
            # A search for rank A finds AA too.
            ranks=tuple(tier.rank[0] for tier in ware.tiers if tier.rank),
            prices=prices,
            names=folded(" ".join(_spellings(ware.name))),
            words=folded("\n".join(_spellings(*texts))),
        )

    def parts(self, ware: InfinityEntry, ruleset: InfinityRuleset) -> tuple[Part, ...]:
        return tuple(
            Part(
                title=_title(tier),
                price=ware.price(level, ruleset.prices.feat),
                requires=_requires(tier),
                facts=tuple(_facts(tier, ruleset)),
                text=tier.text,
            )
            for level, tier in enumerate(ware.tiers)
        )

    def terms_digest(self, ruleset: InfinityRuleset) -> str:
        return (ruleset.prices.fingerprint + ruleset.chapters.fingerprint).hex()

    def balance(self, character: InfinityCharacter) -> str:
        return str(ledger.balance(character.sheet))

    def affords(self, character: InfinityCharacter) -> Callable[[Outline], bool]:
        held = ledger.balance(character.sheet)
        is_covered = cache(lambda price: sums.covers(held, _sum(price)))
        by_entry = {holding.entry: holding.level for holding in character.sheet.holdings}
        by_edition = {holding.edition: holding.level for holding in character.sheet.holdings}

        def affords(outline: Outline) -> bool:
            level = by_entry.get(outline.id) or by_edition.get(outline.edition, 0)
            if len(outline.prices) == 1 and outline.kind in GEAR_KINDS:
                level = 0
            return (
                level < len(outline.prices) and outline.prices[level] is not None and is_covered(outline.prices[level])
            )

        return affords

    def offer(self, ware: InfinityEntry, character: InfinityCharacter, ruleset: InfinityRuleset) -> Offer:
        level = eligibility.tiers_owned(character, ware)
        owned = eligibility.find_holding(character.sheet.holdings, ware)
        update = None
        if owned and installation.has_pending_edit(character.sheet, ware, owned):
            update = _update(character, ware, owned, ruleset)
        if level >= len(ware.tiers):
            return Offer(owned=True, complete=True, level=level, update=update)
        tier, price, held = ware.tiers[level], ware.price(level, ruleset.prices.feat), ledger.balance(character.sheet)
        obstacle = next(eligibility.obstacles(character, ware, ruleset), None)
        if level and update:
            obstacle = RuleError("take_the_edit_first", name=ware.name)
        if obstacle is None and not any(sums.covers(held, _sum(each)) for each in (price, tier.other_price) if each):
            obstacle = RuleError("cannot_afford", price=price, balance=str(held))
        caution = WORDS["nothing_pays"] if eligibility.lacks_a_pool(character, tier) else None
        namesake = eligibility.find_namesake(character.sheet.holdings, ware)
        return Offer(
            level=level,
            title=_title(tier) if len(ware.tiers) > 1 else None,
            price=price,
            other_price=tier.other_price,
            owned=owned is not None,
            obstacle=obstacle and phrase(WORDS.errors[obstacle.code], **obstacle.values),
            caution=WORDS["has_a_namesake"] if namesake else caution,
            update=update,
            namesake=_update(character, ware, namesake, ruleset) if namesake else None,
        )

    def owned(self, character: InfinityCharacter) -> list[str]:
        return [each.entry for each in character.sheet.holdings if each.entry]

    def updates(
        self, character: InfinityCharacter, wares: Mapping[str, CatalogueEntry], ruleset: InfinityRuleset
    ) -> tuple[Update, ...]:
        found = []
        for holding in character.sheet.holdings:
            ware = wares.get(holding.entry or "")
            if isinstance(ware, InfinityEntry) and ware.edition not in (holding.edition, holding.declined):
                found.append(_update(character, ware, holding, ruleset))
        return tuple(update for update in found if update.changes)
