"""Finds where a paste's entries and their ranks begin. Every line ends up in exactly one of them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from rules.games.infinity.paste import headings
from rules.games.infinity.paste.headings import Heading
from rules.games.infinity.paste.lines import Block, Line, blocks
from rules.games.infinity.shop.state import MOST_TIERS

LOOK_AHEAD = 6
HEAD = 60
"""The most lines that an entry's name and its price lie apart."""
GOING_ON = ("增幅", "进化", "强化", "升级", "注", "注意", "连续技", "加成")
"""Labels that go on with an entry, and begin none."""


@dataclass
class Section:
    heading: Heading = field(default_factory=Heading)
    lines: list[Line] = field(default_factory=list)

    @property
    def is_priced(self) -> bool:
        return bool(self.heading.price) or any(line.meaning == "price" for line in self.lines[:HEAD])

    @property
    def is_blank(self) -> bool:
        return not any(line.raw for line in self.lines)


@dataclass
class Draft:
    opening: Section = field(default_factory=Section)
    ranks: list[Section] = field(default_factory=list)

    @property
    def last(self) -> Section:
        return self.ranks[-1] if self.ranks else self.opening

    def may_rise_to(self, heading: Heading) -> bool:
        earlier = self.last.heading.rank
        if heading.rank is None or len(self.ranks) >= MOST_TIERS:
            return False
        return earlier is None or heading.height > self.last.heading.height


def _is_plain_name(line: Line) -> bool:
    return headings.is_name(line) and not line.label and not headings.heading(line)


def _trailing_head(lines: list[Line]) -> int | None:
    """Where the name stands that is above the labelled lines at the end."""
    for place in reversed(range(len(lines))[-HEAD:]):
        line = lines[place]
        if line.meaning == "price" and line.value:
            return None
        if heading := headings.heading(line):
            return None if heading.price or not heading.name else place
        if (
            line.raw
            and not line.meaning
            and (not line.label or not line.value or not place or not lines[place - 1].raw)
        ):
            return place if headings.is_name(line) else None
        if line.label == "名称":
            return place
    return None


class _Splitter:
    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self.drafts = [Draft()]
        self.current = self.drafts[0]
        self.tree: Draft | None = None
        """The last entry with ranks. Its next rank may come after the skills that the one before has opened."""
        self.price_of_each: str | None = None

    def _begin(self, heading: Heading, lines: list[Line]) -> None:
        self.current = Draft(Section(heading, lines))
        self.drafts.append(self.current)

    def _rise(self, draft: Draft, heading: Heading, line: Line) -> None:
        draft.ranks.append(Section(heading, [line]))
        self.current = self.tree = draft

    def _following(self, place: int) -> list[Line]:
        return [line for line in self.lines[place + 1 : place + 4 * LOOK_AHEAD] if line.raw][:LOOK_AHEAD]

    def _reads_as_a_rank(self, place: int) -> bool:
        """A tree's ranks list their attributes and features."""
        for line in self._following(place):
            if line.meaning in ("attributes", "features"):
                return True
            if headings.heading(line):
                break
        return False

    def _take_heading(self, place: int, heading: Heading) -> None:
        line, current, is_rank = self.lines[place], self.current, self._reads_as_a_rank(place)
        earlier = [each for each in current.last.lines[-LOOK_AHEAD:] if each.raw]
        if heading.price and not heading.name and current.ranks and len(earlier) <= 2 and not current.last.is_priced:
            current.last.heading = Heading(current.last.heading.name, current.last.heading.rank, heading.price)
            current.last.lines.append(line)
            return
        is_open = not current.opening.is_priced and not current.opening.is_blank
        following = next(iter(self._following(place)), None)
        is_divider = (
            not heading.price and not is_rank and following and headings.heading(following) and not heading.name
        )
        named_below = headings.tidy(following.raw) if following and _is_plain_name(following) else ""
        if heading.is_upgrade:
            self._upgrade(heading, line)
        elif is_rank and self.tree and self.tree.may_rise_to(heading):
            self._rise(self.tree, heading, line)
        elif is_divider:
            current.last.lines.append(line)
        elif (heading.opens_rank or is_rank) and is_open and current.may_rise_to(heading):
            self._rise(current, heading, line)
        elif heading.price and heading.name:
            self._begin(heading, [line])
        elif heading.price and named_below and not (earlier and _is_plain_name(earlier[-1])):
            self._begin(replace(heading, name=named_below), [line])
        elif heading.price and (start := _trailing_head(current.last.lines)) is not None:
            self._take_up(start, heading, line)
        else:
            current.last.lines.append(line)

    def _upgrade(self, heading: Heading, line: Line) -> None:
        """What has been read of an item so far becomes its first tier."""
        draft = self.current
        if not draft.last.is_priced or len(draft.ranks) >= MOST_TIERS:
            draft.last.lines.append(line)
            return
        if not draft.ranks:
            first = next(each for each in draft.opening.lines if each.raw)
            name = draft.opening.heading.name or headings.tidy(first.raw)
            draft.opening, draft.ranks = (
                Section(Heading(name)),
                [Section(replace(draft.opening.heading, name=""), draft.opening.lines)],
            )
        draft.ranks.append(Section(heading, [line]))

    def _names_one_of_each(self, place: int) -> str:
        """A paragraph that begins with its name, or a name alone above one."""
        line, following = self.lines[place], next(iter(self._following(place)), None)
        if line.label and not line.meaning and len(line.value) > 15 and line.label not in GOING_ON:
            return headings.tidy(line.raw[: len(line.raw) - len(line.raw_value)])
        is_above_text = following and not _is_plain_name(following) and not headings.heading(following)
        has_own_price = any(each.meaning == "price" for each in self._following(place))
        return headings.tidy(line.raw) if _is_plain_name(line) and is_above_text and not has_own_price else ""

    def _take_up(self, start: int, heading: Heading, line: Line) -> None:
        """The lines from `start` on belong to a new entry, with this one."""
        section = self.current.last
        moved, section.lines = section.lines[start:], section.lines[:start]
        name = headings.tidy(moved[0].raw)
        self._begin(Heading(name, heading.rank, heading.price, heading.other_price), [*moved, line])

    def _take_price(self, line: Line) -> None:
        section = self.current.last
        start = _trailing_head(section.lines)
        if start is not None and any(each.raw for each in section.lines[:start]):
            self._take_up(start, Heading(), line)
        else:
            section.lines.append(line)

    def split(self) -> list[Draft]:
        for place, line in enumerate(self.lines):
            heading = headings.heading(line)
            if not (heading and heading.price) and (each := headings.price_of_each(line)):
                self.price_of_each = each
                self.current.last.lines.append(line)
            elif heading:
                self.price_of_each = None
                self._take_heading(place, heading)
            elif line.meaning == "price":
                self._take_price(line)
            elif self.price_of_each and line.raw and (name := self._names_one_of_each(place)):
                self._begin(Heading(name, headings.rank_of(self.price_of_each), self.price_of_each), [line])
            else:
                self.current.last.lines.append(line)
        return [draft for draft in self.drafts if draft.ranks or not draft.opening.is_blank]


def _goes_on(block: Block) -> bool:
    """Returns whether a block is the rest of the entry above it: it has no name or price of its own to begin with."""
    first = next((line for line in block.lines if line.raw), None)
    if first is None or not block.follows_dashes:
        return False
    if heading := headings.heading(first):
        return heading.is_upgrade or (heading.opens_rank and heading.rank != "D")
    own = _Splitter(block.lines).split()[0]
    return bool(first.label) and not own.opening.is_priced and not own.ranks


def drafts(text: str) -> Iterator[Draft]:
    lines: list[Line] = []
    for block in blocks(text):
        if _goes_on(block):
            lines += block.lines
        else:
            yield from _Splitter(lines).split()
            lines = block.lines
    yield from _Splitter(lines).split()
