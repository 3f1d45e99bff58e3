"""Finds where a paste's entries and their ranks begin. Every line ends up in exactly one of them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from rules.games.infinity.paste import prices
from rules.games.infinity.paste.headings import Heading, clean_name, could_be_a_name, parse_heading
from rules.games.infinity.paste.lines import Block, Line, non_empty, split_into_blocks, with_meaning
from rules.games.infinity.shop.state import MOST_TIERS

# To decide what a line is, the splitter looks at this many lines above or below it.
NEARBY_LINES = 6
# An entry's name and its price lie at most this many lines apart.
MOST_LINES_TO_PRICE = 60
# A price on a line of its own belongs to the rank above, if that rank has at most this many lines so far.
MOST_LINES_TO_RANK_PRICE = 2
# After a label, a value that is longer than this is a paragraph.
LONGEST_SHORT_VALUE = 15
# These labels, such as "boost" and "note", go on with an entry and never begin one.
CONTINUING_LABELS = ("增幅", "进化", "强化", "升级", "注", "注意", "连续技", "加成")


@dataclass
class Section:
    """The lines of one rank of an entry, or the lines above its first rank."""

    heading: Heading = field(default_factory=Heading)
    lines: list[Line] = field(default_factory=list)

    @property
    def is_priced(self) -> bool:
        return bool(self.heading.price or with_meaning(self.lines[:MOST_LINES_TO_PRICE], "price"))

    @property
    def is_blank(self) -> bool:
        return not any(line.raw for line in self.lines)


@dataclass
class Draft:
    """The lines of one entry, before they are read. An entry without ranks is all opening.

    An entry with ranks, such as a bloodline, is called a tree.
    """

    opening: Section = field(default_factory=Section)
    ranks: list[Section] = field(default_factory=list)

    @property
    def last_section(self) -> Section:
        return self.ranks[-1] if self.ranks else self.opening

    @property
    def all_lines(self) -> list[Line]:
        lines = list(self.opening.lines)
        for rank in self.ranks:
            lines += rank.lines
        return lines

    @property
    def has_upgrades(self) -> bool:
        """Returns whether the ranks are an item and its upgrades, and not those of a tree."""
        return any(rank.heading.is_upgrade for rank in self.ranks)

    def accepts_rank(self, heading: Heading) -> bool:
        """Returns whether a heading can be the next rank. Ranks only rise."""
        if heading.rank is None or len(self.ranks) >= MOST_TIERS:
            return False
        previous = self.last_section.heading
        return previous.rank is None or heading.height > previous.height


def _is_bare_name(line: Line) -> bool:
    """Returns whether a line is a name and nothing more: it has no label, rank or price."""
    return could_be_a_name(line) and not line.label and not parse_heading(line)


def _index_of_unpriced_name(lines: list[Line]) -> int | None:
    """Returns the index of the name above the labelled lines at the end of `lines`.

    Returns None if there is no such name, or if it has a price already.
    """
    earliest = max(0, len(lines) - MOST_LINES_TO_PRICE)
    for index in reversed(range(earliest, len(lines))):
        line = lines[index]
        if line.meaning == "price" and line.value:
            return None

        heading = parse_heading(line)
        if heading:
            return index if heading.name and not heading.price else None

        if line.raw and not line.meaning:
            # A label that we do not know counts as one of the labelled lines, unless it begins a paragraph.
            begins_paragraph = index == 0 or not lines[index - 1].raw
            is_labelled = line.label and line.value and not begins_paragraph
            if not is_labelled:
                return index if could_be_a_name(line) else None

        if line.label == "名称":
            return index
    return None


def _lists_attributes_or_features(lines_below: list[Line]) -> bool:
    """Returns whether attributes or features come before the next heading, as they do in a tree's rank."""
    for line in lines_below:
        if line.meaning in ("attributes", "features"):
            return True
        if parse_heading(line):
            return False
    return False


def _is_divider(heading: Heading, lines_below: list[Line]) -> bool:
    """Returns whether a heading is a bare rank, such as `D级`, that only groups the headings below it."""
    if heading.name or heading.price or not lines_below:
        return False
    return parse_heading(lines_below[0]) is not None


def _name_in_priced_list(line: Line, lines_below: list[Line]) -> str:
    """Returns the name of the entry that a line begins, in a list whose entries share a price. Returns "" if none."""
    # The name may be the label of a paragraph.
    has_own_label = line.label and not line.meaning and line.label not in CONTINUING_LABELS
    if has_own_label and len(line.value) > LONGEST_SHORT_VALUE:
        return clean_name(line.raw.removesuffix(line.raw_value))

    # Or it may stand alone above a paragraph.
    if not _is_bare_name(line) or not lines_below:
        return ""
    is_above_text = not _is_bare_name(lines_below[0]) and not parse_heading(lines_below[0])
    has_own_price = bool(with_meaning(lines_below, "price"))
    if is_above_text and not has_own_price:
        return clean_name(line.raw)
    return ""


class _Splitter:
    """Goes through lines that have no separator between them, and deals each one to a draft."""

    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self.draft = Draft()
        """The draft that is being filled."""
        self.drafts = [self.draft]
        self.tree: Draft | None = None
        """The last draft with ranks. Its next rank may come after the skills that the rank before has opened."""
        self.shared_price: str | None = None
        """The price that a line such as `每个D+500` has set for the entries below it."""

    def split(self) -> list[Draft]:
        for index, line in enumerate(self.lines):
            self._take_line(index, line)
        return [draft for draft in self.drafts if draft.ranks or not draft.opening.is_blank]

    def _take_line(self, index: int, line: Line) -> None:
        heading = parse_heading(line)
        shared_price = None
        if heading is None or not heading.price:
            shared_price = prices.find_shared_price(line)

        if shared_price:
            self.shared_price = shared_price
            self._append(line)
        elif heading:
            self.shared_price = None
            self._take_heading(heading, line, self._lines_below(index))
        elif line.meaning == "price":
            self._take_price_line(line)
        elif self.shared_price and line.raw:
            self._take_line_of_priced_list(line, self._lines_below(index))
        else:
            self._append(line)

    def _lines_below(self, index: int) -> list[Line]:
        """Returns the next few lines that are not empty."""
        # The window is wider than what is returned, to allow for empty lines.
        window = self.lines[index + 1 : index + 4 * NEARBY_LINES]
        return non_empty(window)[:NEARBY_LINES]

    def _lines_above(self) -> list[Line]:
        """Returns the last few lines of the section that is being filled, without the empty ones."""
        return non_empty(self.draft.last_section.lines[-NEARBY_LINES:])

    def _take_heading(self, heading: Heading, line: Line, lines_below: list[Line]) -> None:
        """Decides whether a heading begins a rank, begins an entry, or is only one more line."""
        reads_as_rank = _lists_attributes_or_features(lines_below)
        # An opening with text and no price is the introduction of a tree.
        has_introduction = not self.draft.opening.is_priced and not self.draft.opening.is_blank

        if self._is_price_of_last_rank(heading):
            rank = self.draft.last_section
            rank.heading = Heading(rank.heading.name, rank.heading.rank, heading.price)
            self._append(line)
        elif heading.is_upgrade:
            self._take_upgrade(heading, line)
        elif reads_as_rank and self.tree and self.tree.accepts_rank(heading):
            self._begin_rank(self.tree, heading, line)
        elif not reads_as_rank and _is_divider(heading, lines_below):
            self._append(line)
        elif (heading.opens_rank or reads_as_rank) and has_introduction and self.draft.accepts_rank(heading):
            self._begin_rank(self.draft, heading, line)
        elif heading.price and heading.name:
            self._begin_entry(heading, [line])
        elif heading.price:
            self._take_nameless_price(heading, line, lines_below)
        else:
            self._append(line)

    def _is_price_of_last_rank(self, heading: Heading) -> bool:
        """Returns whether a heading is only a price, just below a rank that has none yet."""
        if heading.name or not heading.price or not self.draft.ranks:
            return False
        return len(self._lines_above()) <= MOST_LINES_TO_RANK_PRICE and not self.draft.last_section.is_priced

    def _take_nameless_price(self, heading: Heading, line: Line, lines_below: list[Line]) -> None:
        """Begins an entry at a heading that is only a price, if a name stands just below it or somewhere above it."""
        name_below = ""
        if lines_below and _is_bare_name(lines_below[0]):
            name_below = clean_name(lines_below[0].raw)
        lines_above = self._lines_above()
        is_below_a_name = bool(lines_above) and _is_bare_name(lines_above[-1])
        if name_below and not is_below_a_name:
            self._begin_entry(replace(heading, name=name_below), [line])
            return

        name_index = _index_of_unpriced_name(self.draft.last_section.lines)
        if name_index is None:
            self._append(line)
        else:
            self._begin_entry_above(name_index, heading, line)

    def _take_price_line(self, line: Line) -> None:
        """Takes a line such as `价格:D+500`. It shows that an entry began at the name above it."""
        lines = self.draft.last_section.lines
        name_index = _index_of_unpriced_name(lines)
        # If nothing stands above that name, the section is that entry already.
        if name_index is not None and non_empty(lines[:name_index]):
            self._begin_entry_above(name_index, Heading(), line)
        else:
            self._append(line)

    def _take_line_of_priced_list(self, line: Line, lines_below: list[Line]) -> None:
        """Begins an entry at the shared price, if the line names one."""
        name = _name_in_priced_list(line, lines_below)
        if name:
            self._begin_entry(Heading(name, prices.rank_of(self.shared_price), self.shared_price), [line])
        else:
            self._append(line)

    def _take_upgrade(self, heading: Heading, line: Line) -> None:
        """Adds an upgrade to an item, as its next tier. An item without a price cannot have one."""
        draft = self.draft
        if not draft.last_section.is_priced or len(draft.ranks) >= MOST_TIERS:
            self._append(line)
            return
        if not draft.ranks:
            # What has been read of the item so far becomes its first tier. The opening keeps only the name.
            item = draft.opening
            name = item.heading.name or clean_name(non_empty(item.lines)[0].raw)
            draft.opening = Section(Heading(name))
            draft.ranks.append(Section(replace(item.heading, name=""), item.lines))
        draft.ranks.append(Section(heading, [line]))

    def _append(self, line: Line) -> None:
        self.draft.last_section.lines.append(line)

    def _begin_entry(self, heading: Heading, lines: list[Line]) -> None:
        self.draft = Draft(Section(heading, lines))
        self.drafts.append(self.draft)

    def _begin_entry_above(self, name_index: int, heading: Heading, line: Line) -> None:
        """Moves the last section's lines from `name_index` on into a new entry, and adds `line` to them."""
        section = self.draft.last_section
        moved_lines = section.lines[name_index:]
        section.lines = section.lines[:name_index]
        name = clean_name(moved_lines[0].raw)
        self._begin_entry(Heading(name, heading.rank, heading.price, heading.other_price), [*moved_lines, line])

    def _begin_rank(self, tree: Draft, heading: Heading, line: Line) -> None:
        tree.ranks.append(Section(heading, [line]))
        self.draft = tree
        self.tree = tree


def _continues_entry_above(block: Block) -> bool:
    """Returns whether a block is the rest of the entry above it: it begins with no name or price of its own."""
    lines = non_empty(block.lines)
    if not lines or not block.follows_dashes:
        return False

    heading = parse_heading(lines[0])
    if heading:
        # D is the lowest rank, so it begins a new tree.
        return heading.is_upgrade or (heading.opens_rank and heading.rank != "D")

    if not lines[0].label:
        return False
    own_draft = _Splitter(block.lines).split()[0]
    return not own_draft.opening.is_priced and not own_draft.ranks


def split_into_drafts(text: str) -> Iterator[Draft]:
    """Yields a draft for each entry in a paste."""
    lines: list[Line] = []
    for block in split_into_blocks(text):
        if _continues_entry_above(block):
            lines += block.lines
        else:
            yield from _Splitter(lines).split()
            lines = block.lines
    yield from _Splitter(lines).split()
