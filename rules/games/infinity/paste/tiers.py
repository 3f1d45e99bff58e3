"""Reads the tiers of a pasted entry: what each purchase costs, requires and gives."""

import re
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from rules.games.infinity.paste import gear, prices
from rules.games.infinity.paste.bonuses import read_bonuses
from rules.games.infinity.paste.energies import read_pools
from rules.games.infinity.paste.glossary import ATTRIBUTE_AND_SKILL_NAMES, ATTRIBUTE_NAMES
from rules.games.infinity.paste.headings import clean_name, could_be_a_name
from rules.games.infinity.paste.lines import (
    Line,
    first_value,
    join_lines,
    joined_values,
    non_empty,
    normalise,
    split_before,
    with_meaning,
)
from rules.games.infinity.paste.numbers import has_no_other_numbers
from rules.games.infinity.paste.power_checks import check_power_lines
from rules.games.infinity.paste.powers import read_power
from rules.games.infinity.paste.report import Report
from rules.games.infinity.paste.splitting import Draft, Section
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet.effects import Grants
from rules.games.infinity.sheet.rows import Armour, Energy, Installed, Power, Weapon
from rules.games.infinity.sheet.traits import EntryKind
from rules.games.infinity.shop.grants import add_grants
from rules.games.infinity.shop.state import GEAR_KINDS, MOST_OF_A_TIER, MOST_TIERS, Tier
from rules.games.infinity.words import WORDS

RowT = TypeVar("RowT", bound=Installed)

# The type of a rise in attributes, by the kind of entry that gives it. Of one type, only the largest counts.
ATTRIBUTE_BONUS_TYPES: dict[EntryKind, str] = {
    "bloodline": "innate",
    "modification": "innate",
    "eye_art": "innate",
    "title": "cultivation",
    "technique": "cultivation",
    "energy": "cultivation",
}
# The categories whose effects are technique bonuses, as in `分类:招式`.
TECHNIQUE_CATEGORY = re.compile("技艺|招式|心法|护身劲")
# Prerequisites that offer a choice: `力量3或敏捷3`, `任一属性4`.
CHOICE = re.compile("或|/|任")


class Paragraph(NamedTuple):
    """Some lines that may be one power, with the name and the description that it would have."""

    name: str
    text: str
    lines: list[Line]


class Prerequisites(NamedTuple):
    """A tier's prerequisites in words, and the lowest attributes and skills that can be checked among them."""

    text: str
    scores: dict[str, int]


def _split_into_paragraphs(entry_name: str, lines: list[Line]) -> list[Paragraph]:
    """Returns a tier's paragraphs. A name that stands alone above labelled lines begins a new one."""
    lines = non_empty(lines)
    starts = []
    for index in range(1, len(lines) - 1):
        line = lines[index]
        is_labelled_value = line.label and line.value
        if could_be_a_name(line) and not is_labelled_value and lines[index + 1].meaning:
            starts.append(index)

    first_group, *named_groups = split_before(lines, starts)
    # The first paragraph is about the entry itself, which has that text already.
    paragraphs = [Paragraph(entry_name, "", first_group)]
    for group in named_groups:
        name = clean_name(group[0].raw) or entry_name
        paragraphs.append(Paragraph(name, join_lines(group), group))
    return paragraphs


def _with_labels(lines: list[Line], meaning: str) -> str:
    """Returns the lines of one meaning as one text. The labels stay, since `盾牌防御:2` says what its number is."""
    return " ".join(line.normalised for line in with_meaning(lines, meaning))


def _ladder_in_heading(section: Section) -> str | None:
    """Returns the `D+500/C+1000` of a heading such as `夜视 D+500/C+1000`, or None if it has no such prices."""
    if not section.heading.price:
        return None
    match = prices.LADDER.search(section.lines[0].normalised)
    return match[0] if match else None


@dataclass
class TierReader:
    """Reads the tiers of one draft, and notes in the report what it could not read."""

    draft: Draft
    entry_name: str
    kind: EntryKind
    category: str
    """What the entry calls itself: the `手枪` of `分类:手枪`."""
    ruleset: InfinityRuleset
    report: Report

    def read_tiers(self) -> list[Tier]:
        if self.draft.ranks:
            return self._read_ranks()
        return self._read_entry_without_ranks()

    def _read_ranks(self) -> list[Tier]:
        tiers = []
        for section in self.draft.ranks:
            tier = self._read_tier(section, title=section.heading.name or None, text=join_lines(section.lines))
            self._check_prices(section, [tier])
            tiers.append(tier)

        # The prerequisites of the whole tree are those of its first rank.
        of_tree = self._read_prerequisites(self.draft.opening.lines)
        first = tiers[0]
        tiers[0] = first.but(requires=f"{of_tree.text} {first.requires}".strip(), needs=of_tree.scores | first.needs)
        return tiers

    def _read_entry_without_ranks(self) -> list[Tier]:
        """Returns one tier, and another for each further price of a ladder such as `D+500/C+1000`."""
        opening = self.draft.opening
        tiers = [self._read_tier(opening, title=None, text="")]
        price_text = _ladder_in_heading(opening) or first_value(opening.lines, "price")
        # A price past the last tier is not read, and so its line is quoted in a warning.
        for price in prices.parse_ladder(price_text)[1:MOST_TIERS]:
            tiers.append(Tier(rank=prices.rank_of(price), price=price))
        self._check_prices(opening, tiers)
        return tiers

    def _read_tier(self, section: Section, title: str | None, text: str) -> Tier:
        lines = section.lines
        price_text = first_value(lines, "price")
        price = section.heading.price or prices.parse_price(price_text)
        prerequisites = self._read_prerequisites(lines)
        pools = self._read_pools(lines)
        weapons = self._read_weapons(lines)
        armour = self._read_armour(lines)
        powers, passive_bonuses = self._read_powers(lines)
        grants = add_grants(self._read_attributes(lines), passive_bonuses)
        return Tier(
            rank=section.heading.rank or prices.rank_of(price),
            title=title,
            price=price,
            other_price=section.heading.other_price or prices.find_other_price(price_text),
            requires=prerequisites.text,
            needs=prerequisites.scores,
            text=text,
            # A dict is validated, which the sums have not been yet.
            grants=dict(grants),
            powers=self._rows_that_fit(powers, "powers"),
            energies=self._rows_that_fit(pools, "energies"),
            weapons=weapons,
            armour=armour,
        )

    def _check_prices(self, section: Section, tiers: list[Tier]) -> None:
        """Notes whether the tiers that were read from a section hold all the prices that it gives."""
        prices_read = ""
        for tier in tiers:
            prices_read += f"{tier.price or ''} {tier.other_price or ''} "

        price_lines = with_meaning(section.lines, "price")
        if tiers[0].price:
            for line in price_lines:
                self.report.fully_read[line] = prices.is_fully_read(line.value, prices_read)
        elif not self.draft.ranks and not tiers[0].rank:
            # The entry will get the warning that it has no price.
            self.report.excuse(price_lines)

        if section.heading.price:
            ladder = _ladder_in_heading(section)
            self.report.fully_read[section.lines[0]] = ladder is None or prices.is_fully_read(ladder, prices_read)

    def _read_prerequisites(self, lines: list[Line]) -> Prerequisites:
        text = " ".join(line.raw_value for line in with_meaning(lines, "requires"))
        normalised = normalise(text)
        # Anyone may buy gear, whatever it takes to use it. A choice between scores is left to the GM.
        if self.kind in GEAR_KINDS or CHOICE.search(normalised):
            return Prerequisites(text, scores={})
        amounts = ATTRIBUTE_AND_SKILL_NAMES.find_amounts(normalised)
        return Prerequisites(text, scores={key: score for key, score in amounts.items() if score > 0})

    def _read_attributes(self, lines: list[Line]) -> Grants:
        """Returns the rises that lines such as `属性:感知+2` give."""
        attribute_lines = with_meaning(lines, "attributes")
        text = joined_values(lines, "attributes")
        rises = ATTRIBUTE_NAMES.find_amounts(text)
        says_something = bool(text.strip("无。 "))
        if says_something and not rises:
            self.report.warn("warn_attributes")
            self.report.excuse(attribute_lines)
        else:
            for line in attribute_lines:
                self.report.fully_read[line] = bool(line.value) and has_no_other_numbers(line.value, *rises.values())

        if not rises:
            return Grants()
        return Grants(adjust=rises, bonus_type=ATTRIBUTE_BONUS_TYPES.get(self.kind))

    def _read_powers(self, lines: list[Line]) -> tuple[list[Power], Grants]:
        """Returns the powers, and the bonuses that belong to none of them and so always apply."""
        powers = []
        passive_bonuses = Grants()
        for paragraph in _split_into_paragraphs(self.entry_name, lines):
            power = read_power(paragraph.name, paragraph.text, paragraph.lines, self.ruleset)
            if power:
                self.report.fully_read |= check_power_lines(paragraph.lines, power, self.ruleset)
                powers.append(self._with_bonus_type(power))
                continue
            for line in with_meaning(paragraph.lines, "bonus"):
                bonuses = read_bonuses(line.value)
                self.report.fully_read[line] = bonuses.is_fully_read
                passive_bonuses = add_grants(passive_bonuses, bonuses.grants)
        return powers, passive_bonuses

    def _with_bonus_type(self, power: Power) -> Power:
        """Marks the effect of a technique as a technique bonus. Those do not stack with each other."""
        if power.effect and TECHNIQUE_CATEGORY.search(self.category):
            return power.but(effect=power.effect.but(bonus_type="technique_bonus"))
        return power

    def _read_pools(self, lines: list[Line]) -> list[Energy]:
        """Returns the energy pools, and warns of each one whose size is not known."""
        pools, fully_read = read_pools(lines, self.ruleset)
        self.report.fully_read |= fully_read
        for pool in pools:
            if pool.first is None:
                self.report.warn("warn_pool", pool=pool.name)
        return pools

    def _read_weapons(self, lines: list[Line]) -> list[Weapon]:
        """Returns the one weapon that all the weapon lines describe together, or an empty list."""
        weapon_lines = with_meaning(lines, "weapon")
        category = joined_values(lines, "kind") or self.category
        weapon = gear.read_weapon(self.entry_name, _with_labels(lines, "weapon"), category)
        if weapon is None:
            if joined_values(lines, "weapon"):
                self.report.warn("warn_weapon")
                self.report.excuse(weapon_lines)
            return []
        for line in weapon_lines:
            self.report.fully_read[line] = gear.is_weapon_fully_read(line.value, weapon)
        return [weapon]

    def _read_armour(self, lines: list[Line]) -> list[Armour]:
        """Returns the one piece of armour that all the armour lines describe together, or an empty list."""
        armour = gear.read_armour(self.entry_name, _with_labels(lines, "armour"))
        if armour is None:
            return []
        for line in with_meaning(lines, "armour"):
            self.report.fully_read[line] = gear.is_armour_fully_read(line.value, armour)
        return [armour]

    def _rows_that_fit(self, rows: list[RowT], list_name: str) -> list[RowT]:
        """Returns as many rows as a tier holds, and names the others in a warning."""
        names_left_out = [row.name for row in rows[MOST_OF_A_TIER:]]
        if names_left_out:
            self.report.warn("warn_too_many", most=MOST_OF_A_TIER, rows=WORDS[list_name], names=names_left_out)
        return rows[:MOST_OF_A_TIER]
