"""Entries of the catalogue, from a paste. All of its text is kept, and numbers come only from labelled lines."""

import re
from collections.abc import Callable, Iterator
from typing import TypeVar, get_args

from rules.core.base import LONGEST_PROSE
from rules.core.parts.catalogue import CatalogueEntry, Reading
from rules.core.text import Text, phrase
from rules.errors import TooLargeError
from rules.games.infinity.paste import activations, bonuses, energies, figures, gear, headings, splitting
from rules.games.infinity.paste.figures import first_of, given, glossary, has_only
from rules.games.infinity.paste.lines import Line, joined, plain
from rules.games.infinity.paste.splitting import Draft, Section
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet.effects import Grants
from rules.games.infinity.sheet.rows import Armour, Energy, Installed, Power, Weapon
from rules.games.infinity.sheet.traits import ATTRIBUTES, EntryKind, Slot
from rules.games.infinity.shop import installation
from rules.games.infinity.shop.state import GEAR, MOST_OF_A_TIER, MOST_TIERS, InfinityEntry, Tier
from rules.games.infinity.words import WORDS

KINDS: tuple[tuple[str, EntryKind], ...] = (
    ("血统", "bloodline"), ("改造", "modification"), ("瞳术", "eye_art"), ("称号", "title"),
    ("专长", "feat"), ("天赋", "talent"), ("缺憾|缺陷", "flaw"), ("怪癖", "quirk"),
    ("能量池", "energy"), ("法术", "spell"), ("技艺", "technique"),
)  # fmt: skip
LASTING_BONUS: dict[EntryKind, str] = {
    "bloodline": "innate", "modification": "innate", "eye_art": "innate",
    "title": "cultivation", "technique": "cultivation", "energy": "cultivation",
}  # fmt: skip
"""The type of a rise in attributes, by what gives it. Of one type, only the largest counts."""
TEXT_ONLY = ("kind", "requires", "features", "effect", "other")
"""Lines with these meanings are shown as they were written, so nothing in them can be missed."""
QUOTED = 30
"""A warning quotes this many characters of a line."""
LONGEST_FIGURES = 20
LONGEST_WORD = 6
"""After a label that we do not know, a longer value is prose. The first limit is for a value with a number in it."""

R = TypeVar("R", bound=Installed)


def _said(lines: list[Line], meaning: str) -> str:
    return " ".join(line.value for line in lines if line.meaning == meaning)


def _first(lines: list[Line], meaning: str) -> str:
    return next((line.value for line in lines if line.meaning == meaning), "")


def _whole(lines: list[Line], meaning: str) -> str:
    return " ".join(line.plain for line in lines if line.meaning == meaning)


def _paragraphs(name: str, lines: list[Line]) -> Iterator[tuple[str, str, list[Line]]]:
    """Yields the name, text and lines of each possible power. A name alone above labelled lines begins one."""
    written = [line for line in lines if line.raw]
    starts = [
        place
        for place, line in enumerate(written[:-1])
        if place and headings.is_name(line) and not (line.label and line.value) and written[place + 1].meaning
    ]
    for start, end in zip([0, *starts], [*starts, len(written)], strict=True):
        own = written[start:end]
        if start:
            yield headings.tidy(own[0].raw) or name, joined(own), own
        else:
            yield name, "", own


def _looks_like_a_rule(line: Line) -> bool:
    """Returns whether a line has a label that we read numbers from, or a label of its own before a short value."""
    if line.meaning:
        return line.meaning not in TEXT_ONLY and not figures.says_nothing(line.value)
    if heading := headings.heading(line):
        return heading.is_upgrade
    if not line.label or not line.value or line.label in ("名称", "名字"):
        return False
    if re.search(r"\d", line.value):
        return len(line.value) <= LONGEST_FIGURES
    return len(line.value) <= LONGEST_WORD and not line.value.endswith("。")


class _Reader:
    def __init__(self, draft: Draft, ruleset: InfinityRuleset) -> None:
        self.draft, self.ruleset = draft, ruleset
        self.lines = [line for section in (draft.opening, *draft.ranks) for line in section.lines]
        self.warnings: list[Text] = []
        self.verdicts: dict[Line, bool] = {}
        """For each line that was looked at, this says whether all of it was read."""
        self.is_upgraded = any(each.heading.is_upgrade for each in draft.ranks)
        self.first = draft.ranks[0] if self.is_upgraded else draft.opening
        self.name = self._name()
        self.sort = _said(self.first.lines, "kind")
        self.kind = self._kind()

    def warn(self, term: str, **values: object) -> None:
        self.warnings.append(phrase(WORDS[term], name=self.name, **values))

    def _name(self) -> str:
        opening = self.draft.opening
        named = [line for line in opening.lines if line.raw and headings.is_name(line)]
        titles = [each.heading.name for each in self.draft.ranks if each.heading.name]
        first = next(line.raw for line in self.lines if line.raw)
        return opening.heading.name or (named and headings.tidy(named[0].raw)) or next(iter(titles), first[:20])

    def _kind(self) -> EntryKind:
        meanings = {line.meaning for line in self.first.lines}
        said: EntryKind | None = first_of(self.sort.replace("物品改造", ""), KINDS) or first_of(
            plain(self.name), KINDS[:4]
        )
        if said:
            return said
        if self.draft.ranks and not self.is_upgraded:
            return "bloodline" if any(line.meaning == "attributes" for line in self.lines) else "technique"
        by_label: dict[str | None, EntryKind] = {
            "weapon": "weapon",
            "armour": "armour",
            "kind": "item",
            "potency": "spell",
        }
        return next((kind for meaning, kind in by_label.items() if meaning in meanings), "technique")

    def _prices(self, section: Section) -> tuple[str | None, str | None]:
        written = _first(section.lines, "price")
        other = headings.OTHER_PRICE.search(written)
        price = section.heading.price or headings.price_in(written)
        return price, section.heading.other_price or (f"{other[1]}XP" if other else None)

    def _judge(self, lines: list[Line], meaning: str, is_read: Callable[[Line], object]) -> None:
        for line in lines:
            if line.meaning == meaning:
                self.verdicts[line] = bool(is_read(line))

    def _fitting(self, rows: list[R], term: str) -> tuple[R, ...]:
        """Returns as many rows as a tier holds, and names the others in a warning."""
        if left_over := [row.name for row in rows[MOST_OF_A_TIER:]]:
            self.warn("warn_too_many", most=MOST_OF_A_TIER, rows=WORDS[term], names=left_over)
        return tuple(rows[:MOST_OF_A_TIER])

    def _attributes(self, lines: list[Line]) -> Grants:
        adjust = glossary(ATTRIBUTES).tallies(_said(lines, "attributes"))
        if _said(lines, "attributes").strip("无。 ") and not adjust:
            self.warn("warn_attributes")
            self._judge(lines, "attributes", lambda line: True)
        else:
            self._judge(lines, "attributes", lambda line: line.value and has_only(line.value, *adjust.values()))
        return Grants(adjust=adjust, bonus_type=LASTING_BONUS.get(self.kind) if adjust else None)

    def _powers(self, lines: list[Line]) -> tuple[list[Power], Grants]:
        """Returns the powers, and the bonuses that belong to none of them and so always apply."""
        powers, passive = [], Grants()
        for name, text, own in _paragraphs(self.name, lines):
            power = activations.power(name, own, self.ruleset, text)
            if power is None:
                for line in own:
                    if line.meaning == "bonus":
                        grants, self.verdicts[line] = bonuses.read(line.value)
                        passive = installation.added(passive, grants)
                continue
            self.verdicts |= activations.verdicts(own, power, self.ruleset)
            if power.effect and re.search("技艺|招式|心法|护身劲", self.sort):
                power = power.but(effect=power.effect.but(bonus_type="technique_bonus"))
            powers.append(power)
        return powers, passive

    def _pools(self, lines: list[Line]) -> list[Energy]:
        pools, verdicts = energies.read(lines, self.ruleset)
        self.verdicts |= verdicts
        for pool in pools:
            if pool.first is None:
                self.warn("warn_pool", pool=pool.name)
        return pools

    def _gear(self, lines: list[Line]) -> tuple[Weapon | None, Armour | None]:
        weapon = gear.weapon(self.name, _whole(lines, "weapon"), _said(lines, "kind") or self.sort)
        armour = gear.armour(self.name, _whole(lines, "armour"))
        if _said(lines, "weapon") and not weapon:
            self.warn("warn_weapon")
            self._judge(lines, "weapon", lambda line: True)
        if weapon:
            self._judge(lines, "weapon", lambda line: gear.is_all_of_the_weapon(line.value, weapon))
        if armour:
            self._judge(
                lines, "armour", lambda line: re.search(r"\d", line.value) and has_only(line.value, armour.defence)
            )
        return weapon, armour

    def _judge_prices(self, section: Section, tiers: list[Tier]) -> None:
        prices = " ".join(f"{tier.price or ''} {tier.other_price or ''}" for tier in tiers)
        if tiers[0].price:
            self._judge(section.lines, "price", lambda line: headings.is_all_in(line.value, prices))
        elif not self.draft.ranks and not tiers[0].rank:
            # The warning that there is no price says it already.
            self._judge(section.lines, "price", lambda line: True)
        if section.heading.price:
            ladder = headings.LADDER.search(section.lines[0].plain)
            self.verdicts[section.lines[0]] = ladder is None or headings.is_all_in(ladder[0], prices)

    def _prerequisites(self, lines: list[Line]) -> tuple[str, dict[str, int]]:
        """Returns them in words, and the least scores among them."""
        requires = " ".join(line.raw_value for line in lines if line.meaning == "requires")
        if self.kind in GEAR or re.search("或|/|任", plain(requires)):
            return requires, {}
        return requires, {key: least for key, least in figures.traits().tallies(plain(requires)).items() if least > 0}

    def _tier(self, section: Section, is_rank: bool) -> Tier:
        lines = section.lines
        price, other_price = self._prices(section)
        requires, needs = self._prerequisites(lines)
        pools = self._pools(lines)
        weapon, armour = self._gear(lines)
        powers, passive = self._powers(lines)
        return Tier(
            rank=section.heading.rank or headings.rank_of(price),
            title=section.heading.name or None if is_rank else None,
            price=price,
            other_price=other_price,
            requires=requires,
            needs=needs,
            text=joined(lines) if is_rank else "",
            grants=dict(installation.added(self._attributes(lines), passive)),
            powers=self._fitting(powers, "powers"),
            energies=self._fitting(pools, "energies"),
            **given(weapons=weapon and [weapon], armour=armour and [armour]),
        )

    def _ranks(self) -> list[Tier]:
        tiers = []
        for section in self.draft.ranks:
            tiers.append(self._tier(section, is_rank=True))
            self._judge_prices(section, tiers[-1:])
        requires, needs = self._prerequisites(self.draft.opening.lines)
        tiers[0] = tiers[0].but(requires=f"{requires} {tiers[0].requires}".strip(), needs=needs | tiers[0].needs)
        return tiers

    def _ladder(self) -> list[Tier]:
        """Returns the tiers of an entry without ranks: one, and another for each further price of a ladder."""
        opening = self.draft.opening
        written = _first(opening.lines, "price")
        if opening.heading.price and (found := headings.LADDER.search(opening.lines[0].plain)):
            written = found[0]
        tiers = [self._tier(opening, is_rank=False)]
        # A price past the last tier is not read, and so its line is named in a warning.
        for price in headings.ladder_in(written)[1:MOST_TIERS]:
            tiers.append(Tier(rank=headings.rank_of(price), price=price))
        self._judge_prices(opening, tiers)
        return tiers

    def _warn_of_unread_lines(self) -> None:
        openers = [section.lines[0] for section in self.draft.ranks if section.heading.is_upgrade]
        quoted = []
        for line in dict.fromkeys(self.lines):
            is_read = self.verdicts.get(line, not _looks_like_a_rule(line) or line in openers)
            if not is_read and line.raw != self.name and not figures.says_nothing(line.value):
                start = line.raw if len(line.raw) <= QUOTED else f"{line.raw[:QUOTED]}…"
                quoted.append(phrase(WORDS["quoted_line"], line=start))
        if quoted:
            self.warn("warn_unread", lines=quoted)

    def ware(self) -> InfinityEntry:
        if sum(len(line.raw) + 1 for line in self.lines) > LONGEST_PROSE:
            raise TooLargeError("entry_too_long", field="text", name=self.name, most=f"{LONGEST_PROSE:,}")
        written = [line for line in self.draft.opening.lines if line.raw]
        lines = [
            line for line in self.draft.opening.lines if not (written and line is written[0] and line.raw == self.name)
        ]
        ware = InfinityEntry(
            name=self.name,
            kind=self.kind,
            text=joined(lines),
            slot=glossary(get_args(Slot)).first_in(_said(lines, "slot") or self.sort) if self.kind in GEAR else None,
            consumable="消耗品" in self.sort,
            tiers=tuple(self._ranks() if self.draft.ranks else self._ladder()),
        )
        if ware.price(0) is None:
            self.warn("warn_no_price")
        self._judge(lines, "slot", lambda line: ware.slot)
        self._warn_of_unread_lines()
        return ware


def read(text: str, ruleset: InfinityRuleset) -> Reading[CatalogueEntry]:
    reading = Reading[CatalogueEntry]()
    for draft in splitting.drafts(text):
        reader = _Reader(draft, ruleset)
        reading.found.append(reader.ware())
        reading.warnings += dict.fromkeys(reader.warnings)
    return reading
