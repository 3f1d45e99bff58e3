"""Entries of the catalogue, from a paste. All of its text is kept, and numbers come only from labelled lines."""

import re
from collections.abc import Iterator
from typing import get_args

from rules.base import LONGEST_PROSE
from rules.catalogue import Reading, Ware
from rules.errors import TooLargeError
from rules.infinity.effects import Grants
from rules.infinity.pasting import activations, figures, gear, headings, splitting
from rules.infinity.pasting.figures import first_of, given, glossary
from rules.infinity.pasting.lines import Line, joined, plain
from rules.infinity.pasting.splitting import Draft, Section
from rules.infinity.ruleset import InfinityRuleset
from rules.infinity.sheet import Energy, Power
from rules.infinity.traits import ATTRIBUTES, WORDS, Slot, WareKind
from rules.infinity.wares.state import GEAR, MOST_OF_A_TIER, ONE_OF_EACH, InfinityWare, Tier
from rules.text import Name, Text, is_named, phrase

KINDS: tuple[tuple[str, WareKind], ...] = (
    ("血统", "bloodline"), ("改造", "modification"), ("瞳术", "eye_art"), ("称号", "title"),
    ("专长", "feat"), ("天赋", "talent"), ("缺憾|缺陷", "flaw"), ("怪癖", "quirk"),
    ("能量池", "energy"), ("法术", "spell"), ("技艺", "technique"),
)  # fmt: skip


def _said(lines: list[Line], meaning: str) -> str:
    return " ".join(line.value for line in lines if line.meaning == meaning)


def _whole(lines: list[Line], meaning: str) -> str:
    return " ".join(line.plain for line in lines if line.meaning == meaning)


def _powers(name: str, lines: list[Line], ruleset: InfinityRuleset) -> Iterator[Power]:
    """A name alone on its line, with labelled lines below it, is a power of its own."""
    written = [line for line in lines if line.raw]
    starts = [
        place
        for place, line in enumerate(written[:-1])
        if place and headings.is_name(line) and not (line.label and line.value) and written[place + 1].meaning
    ]
    for start, end in zip([0, *starts], [*starts, len(written)], strict=True):
        own = written[start:end]
        named = (headings.tidy(own[0].raw) or name, joined(own)) if start else (name, "")
        if power := activations.power(named[0], own, ruleset, named[1]):
            yield power


def _energies(lines: list[Line], ruleset: InfinityRuleset) -> Iterator[Energy]:
    for line in lines:
        found = (
            re.match(r"([^\W\d]{1,8}?)池?(?: ?[(, ](.*\+.*|.*\)))?。?$", line.value)
            if line.meaning == "energy"
            else None
        )
        if found and found[1] not in ("无", "没有", "特殊"):
            name, keys = line.raw_value[: found.end(1)], glossary(ATTRIBUTES).all_in(found[2] or "")
            known = next((each for each in ruleset.energies.values() if is_named(each.name, name)), None)
            yield (
                known if known and not keys else Energy(name=name, **dict(zip(("first", "second"), keys, strict=False)))
            )


class _Reader:
    def __init__(self, draft: Draft, ruleset: InfinityRuleset) -> None:
        self.draft, self.ruleset = draft, ruleset
        self.lines = [line for section in (draft.opening, *draft.ranks) for line in section.lines]
        self.warnings: list[Text] = []
        self.is_upgraded = any(each.heading.is_upgrade for each in draft.ranks)
        self.first = draft.ranks[0] if self.is_upgraded else draft.opening
        self.name = self._name()
        self.sort = _said(self.first.lines, "kind")
        self.kind = self._kind()

    def warn(self, term: str, **values: Name) -> None:
        self.warnings.append(phrase(WORDS[term], name=self.name, **values))

    def _name(self) -> str:
        opening = self.draft.opening
        named = [line for line in opening.lines if line.raw and headings.is_name(line)]
        titles = [each.heading.name for each in self.draft.ranks if each.heading.name]
        first = next(line.raw for line in self.lines if line.raw)
        return opening.heading.name or (named and headings.tidy(named[0].raw)) or next(iter(titles), first[:20])

    def _kind(self) -> WareKind:
        meanings = {line.meaning for line in self.first.lines}
        said: WareKind | None = first_of(self.sort.replace("物品改造", ""), KINDS) or first_of(
            plain(self.name), KINDS[:4]
        )
        if said:
            return said
        if self.draft.ranks and not self.is_upgraded:
            return "bloodline" if any(line.meaning == "attributes" for line in self.lines) else "technique"
        by_label: dict[str | None, WareKind] = {
            "weapon": "weapon",
            "armour": "armour",
            "kind": "item",
            "potency": "spell",
        }
        return next((kind for meaning, kind in by_label.items() if meaning in meanings), "technique")

    def _prices(self, section: Section) -> tuple[str | None, str | None]:
        written = next((line.value for line in section.lines if line.meaning == "price"), "")
        other = headings.OTHER_PRICE.search(written)
        price = section.heading.price or headings.price_in(written)
        return price, section.heading.other_price or (f"{other[1]}XP" if other else None)

    def _grants(self, lines: list[Line]) -> Grants:
        adjust = glossary(ATTRIBUTES).tallies(_said(lines, "attributes"))
        if _said(lines, "attributes").strip("无。 ") and not adjust:
            self.warn("warn_attributes")
        return Grants(adjust=adjust, bonus_type="innate" if adjust and self.kind in ONE_OF_EACH else None)

    def _tier(self, section: Section, is_rank: bool) -> Tier:
        lines, (price, other_price) = section.lines, self._prices(section)
        requires = " ".join(line.raw_value for line in lines if line.meaning == "requires")
        is_plain = self.kind not in GEAR and not re.search("或|/|任", plain(requires))
        energies = list(_energies(lines, self.ruleset))
        for pool in energies:
            if pool.first is None:
                self.warn("warn_pool", pool=pool.name)
        weapon = gear.weapon(self.name, _whole(lines, "weapon"), _said(lines, "kind") or self.sort)
        armour = gear.armour(self.name, _whole(lines, "armour"))
        if _said(lines, "weapon") and not weapon:
            self.warn("warn_weapon")
        return Tier(
            rank=section.heading.rank or headings.rank_of(price),
            title=section.heading.name or None if is_rank else None,
            price=price,
            other_price=other_price,
            requires=requires[:500],
            needs={key: least for key, least in figures.traits().tallies(plain(requires)).items() if least > 0}
            if is_plain
            else {},
            text=joined(lines) if is_rank else "",
            grants=self._grants(lines),
            powers=tuple(_powers(self.name, lines, self.ruleset))[:MOST_OF_A_TIER],
            energies=tuple(energies[:MOST_OF_A_TIER]),
            **given(weapons=weapon and [weapon], armour=armour and [armour]),
        )

    def _tiers(self) -> list[Tier]:
        opening = self.draft.opening
        if self.draft.ranks:
            tiers = [self._tier(section, is_rank=True) for section in self.draft.ranks]
            before = self._tier(Section(lines=[line for line in opening.lines if line.meaning == "requires"]), False)
            return [
                tiers[0].but(requires=tiers[0].requires or before.requires, needs=before.needs | tiers[0].needs),
                *tiers[1:],
            ]
        first, ladder = self._tier(opening, is_rank=False), headings.ladder_in(_said(opening.lines, "price"))
        return [first, *(Tier(rank=headings.rank_of(price), price=price) for price in ladder[1:5])]

    def ware(self) -> InfinityWare:
        if sum(len(line.raw) + 1 for line in self.lines) > LONGEST_PROSE:
            raise TooLargeError("entry_too_long", field="text", name=self.name, most=f"{LONGEST_PROSE:,}")
        written = [line for line in self.draft.opening.lines if line.raw]
        lines = [
            line for line in self.draft.opening.lines if not (written and line is written[0] and line.raw == self.name)
        ]
        ware = InfinityWare(
            name=self.name,
            kind=self.kind,
            text=joined(lines),
            slot=glossary(get_args(Slot)).first_in(_said(lines, "slot") or self.sort) if self.kind in GEAR else None,
            consumable="消耗品" in self.sort,
            tiers=tuple(self._tiers()),
        )
        if ware.price(0) is None:
            self.warn("warn_no_price")
        return ware


def read(text: str, ruleset: InfinityRuleset) -> Reading[Ware]:
    reading = Reading[Ware]()
    for draft in splitting.drafts(text):
        reader = _Reader(draft, ruleset)
        reading.found.append(reader.ware())
        reading.warnings += dict.fromkeys(reader.warnings)
    return reading
