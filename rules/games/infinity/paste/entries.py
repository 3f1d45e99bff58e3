"""Reads catalogue entries from a paste. All of its text is kept, and numbers come only from labelled lines."""

from typing import get_args

from rules.core.base import LONGEST_PROSE
from rules.core.parts.catalogue import CatalogueEntry, Reading
from rules.errors import TooLargeError
from rules.games.infinity.paste.glossary import Glossary, first_matching_key, glossary_of
from rules.games.infinity.paste.headings import clean_name, could_be_a_name
from rules.games.infinity.paste.lines import Line, join_lines, joined_values, non_empty, normalise, with_meaning
from rules.games.infinity.paste.report import Report
from rules.games.infinity.paste.splitting import Draft, split_into_drafts
from rules.games.infinity.paste.tiers import TierReader
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet.traits import EntryKind, Slot
from rules.games.infinity.shop.state import GEAR_KINDS, InfinityEntry

# The words that show an entry's kind even in its name, as in `石血统`.
KIND_WORDS_IN_NAME: dict[EntryKind, str] = {
    "bloodline": "血统",
    "modification": "改造",
    "eye_art": "瞳术",
    "title": "称号",
}
# The words that show an entry's kind in its category, as in `分类:法术`.
KIND_WORDS_IN_CATEGORY: dict[EntryKind, str] = {
    **KIND_WORDS_IN_NAME,
    "feat": "专长",
    "talent": "天赋",
    "flaw": "缺憾|缺陷",
    "quirk": "怪癖",
    "energy": "能量池",
    "spell": "法术",
    "technique": "技艺",
}
# If no word shows the kind, the first of these meanings that one of the entry's lines has decides it.
KIND_BY_MEANING: dict[str, EntryKind] = {"weapon": "weapon", "armour": "armour", "kind": "item", "potency": "spell"}
SLOT_NAMES: Glossary[Slot] = glossary_of(get_args(Slot))
# An entry without a name is called by this many characters of its first line.
FALLBACK_NAME_LENGTH = 20


def _find_name(draft: Draft) -> str:
    """Returns the name in the heading, or else on a line of its own, or else the title of a rank."""
    if draft.opening.heading.name:
        return draft.opening.heading.name

    name_lines = [line for line in draft.opening.lines if could_be_a_name(line)]
    if name_lines:
        name = clean_name(name_lines[0].raw)
        if name:
            return name

    for rank in draft.ranks:
        if rank.heading.name:
            return rank.heading.name
    first_line = non_empty(draft.all_lines)[0]
    return first_line.raw[:FALLBACK_NAME_LENGTH]


def _lines_about_whole_entry(draft: Draft) -> list[Line]:
    """Returns the opening's lines. For an item with upgrades, those have become its first tier."""
    if draft.has_upgrades:
        return draft.ranks[0].lines
    return draft.opening.lines


def _find_kind(draft: Draft, name: str, category: str) -> EntryKind:
    """Returns the kind that the category or the name states, or else a guess from the entry's labels."""
    # An "item modification" is no modification of the body.
    kind = first_matching_key(category.replace("物品改造", ""), KIND_WORDS_IN_CATEGORY)
    if kind is None:
        kind = first_matching_key(normalise(name), KIND_WORDS_IN_NAME)
    if kind:
        return kind

    is_tree = draft.ranks and not draft.has_upgrades
    if is_tree:
        return "bloodline" if with_meaning(draft.all_lines, "attributes") else "technique"

    meanings = {line.meaning for line in _lines_about_whole_entry(draft)}
    for meaning, guessed_kind in KIND_BY_MEANING.items():
        if meaning in meanings:
            return guessed_kind
    return "technique"


def _check_length(draft: Draft, name: str) -> None:
    length = sum(len(line.raw) + len("\n") for line in draft.all_lines)
    if length > LONGEST_PROSE:
        raise TooLargeError("entry_too_long", field="text", name=name, most=f"{LONGEST_PROSE:,}")


def _description_lines(draft: Draft, name: str) -> list[Line]:
    """Returns the opening's lines, without the first if that only repeats the entry's name."""
    lines = list(draft.opening.lines)
    written_lines = non_empty(lines)
    if written_lines and written_lines[0].raw == name:
        lines.remove(written_lines[0])
    return lines


def _read_entry(draft: Draft, name: str, ruleset: InfinityRuleset, report: Report) -> InfinityEntry:
    _check_length(draft, name)
    category = joined_values(_lines_about_whole_entry(draft), "kind")
    kind = _find_kind(draft, name, category)
    description = _description_lines(draft, name)

    slot = None
    if kind in GEAR_KINDS:
        slot = SLOT_NAMES.find_first(joined_values(description, "slot") or category)
    for line in with_meaning(description, "slot"):
        report.fully_read[line] = slot is not None

    tiers = TierReader(draft, name, kind, category, ruleset, report).read_tiers()
    entry = InfinityEntry(
        name=name,
        kind=kind,
        text=join_lines(description),
        slot=slot,
        consumable="消耗品" in category,
        tiers=tuple(tiers),
    )
    if entry.price(0) is None:
        report.warn("warn_no_price")
    report.warn_of_unread_lines(draft)
    return entry


def read(text: str, ruleset: InfinityRuleset) -> Reading[CatalogueEntry]:
    """Returns the entries in a paste, with warnings about whatever was kept only as text.

    Raises TooLargeError if one entry's text is too long to store.
    """
    reading = Reading[CatalogueEntry]()
    for draft in split_into_drafts(text):
        name = _find_name(draft)
        report = Report(name)
        reading.found.append(_read_entry(draft, name, ruleset, report))
        # Several ranks may bring the same warning, which is shown once.
        reading.warnings.extend(dict.fromkeys(report.warnings))
    return reading
