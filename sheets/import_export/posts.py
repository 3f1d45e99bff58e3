"""Writes and reads a character as plain lines of `label: value`, as in a forum post.

A slot is one value of a sheet that a file can hold, such as the name or a stat. A label is a text that names a slot.
"""

import re
from collections.abc import Iterator

from rules.core.import_export.cells import Cell, RawCharacter
from rules.core.import_export.labels import BACKGROUND, NAME, Labels
from rules.core.import_export.numbers import read_figure
from rules.core.import_export.rows import BRACKETED
from rules.core.import_export.writing import ExportedCharacter
from rules.core.text import COMMON_WORDS, phrase
from sheets.import_export import limits
from sheets.import_export.grids import FoundCharacters

Pair = tuple[str, str]
"""A pair is a label and its value. Text that has no label has an empty one."""

SEARCHED_FOR_LABELS = 100_000
LONGEST_LOOK_BACK = 200

# This matches BBCode tags, and Markdown's bold.
DECORATION = re.compile(r"\[/?(?:b|i|u|size|color|list|quote|code|\*)(?:=[^\]]{0,20})?\]|\*\*", re.IGNORECASE)
BULLETS = "-*•・>"
FIRST_LABEL = re.compile(r"([^:：=]{1,60})[:：=]")
# This matches the words before a later colon in a line. They may start with the end of the previous value.
LATER_LABEL = re.compile(r"([^\s:：=,，;；、|]{1,40}(?: [A-Za-z&-]{1,20}){0,3})[ \u3000]?[:：=]")
# This matches a label and a number with no colon between them, such as "力量3" or "HP 12/20".
BARE_PAIR = re.compile(
    rf"([^\d\s/+\-,，、;；|(（][^\d\s/+,，、;；|]{{0,19}}?)\s*([+-]?\d+(?:[/／]\d+)?(?: ?{BRACKETED})?)"
)
POSSIBLE_LABEL = re.compile(r"[^\W\d][^()（）+]*")
UP_TO_LAST_NUMBER = re.compile(r"^.*[\d)）]")
SEPARATORS = " \t\u3000,，;；、|/"
WIDE_GAPS = ("\t", "\u3000", "  ")
STATS_HEADING = re.compile("屬性|属性|技能|能力值|數值|数值|attribute|skill|stat", re.IGNORECASE)


def write(character: ExportedCharacter) -> str:
    """Returns the name, the gauges, the values that are set and the background, each on a line."""
    pairs: list[tuple[str, int | str]] = [(character.labels[NAME], character.name)]
    for gauge in character.gauges():
        pairs.append((gauge.label, f"{gauge.value}/{gauge.maximum}"))
    pairs += character.brief_list()
    if character.background:
        pairs.append((character.labels[BACKGROUND], character.background))

    lines = []
    for label, value in pairs:
        colon = ": " if label.isascii() else "："
        lines.append(f"{label}{colon}{value}\n")
    return "".join(lines)


def count_labels(text: str, labels: Labels) -> int:
    """Returns how many different slots the start of the text names, if it is read as a post."""
    slot_ids = set()
    for _line_number, label, _value in _numbered_pairs(text[:SEARCHED_FOR_LABELS], labels):
        slot = labels.find(label)
        if slot:
            slot_ids.add(slot.id)
    return len(slot_ids)


def read(text: str, labels: Labels) -> FoundCharacters:
    """Returns the characters in a post.

    A second name begins the next character. A background runs on over many lines, until the next known label.
    """
    line_count = text.rstrip().count("\n") + 1
    limits.check_table(line_count, 1)

    character = RawCharacter()
    characters = [character]
    has_seen_name = False
    background_lines: list[str] = []
    for pair_count, (line_number, label, value) in enumerate(_numbered_pairs(text, labels), 1):
        limits.check_values(pair_count)
        if background_lines:
            if not labels.knows(label):
                background_lines.append(f"{label}:{value}" if label else value)
                continue
            character.cells.append(Cell(BACKGROUND, "\n".join(background_lines)))
            background_lines = []

        slot = labels.find(label)
        if slot and slot.id == BACKGROUND:
            background_lines = [value]
            continue
        if slot and slot.id == NAME:
            if has_seen_name:
                character = RawCharacter()
                characters.append(character)
            has_seen_name = True
        character.cells.append(Cell(label, value, phrase(COMMON_WORDS["line_at"], line=line_number)))

    character.cells.append(Cell(BACKGROUND, "\n".join(background_lines)))
    return FoundCharacters(characters)


def _numbered_pairs(text: str, labels: Labels) -> Iterator[tuple[int, str, str]]:
    """Yields the line number, label and value of every pair in the text."""
    for line_number, line in enumerate(text.split("\n"), 1):
        undecorated = DECORATION.sub("", line).strip().lstrip(BULLETS).strip()
        for label, value in _pairs_in_line(undecorated, labels):
            yield line_number, label, value


def _pairs_in_line(line: str, labels: Labels) -> Iterator[Pair]:
    """Yields the pairs in a line, which may hold several, as in `體力：17　敏捷：14` or `PHY 17 AGI 14`."""
    first = FIRST_LABEL.match(line)
    if first is None:
        yield from _bare_pairs(line, labels) or [("", line)]
        return
    label = first[1]
    value_start = first.end()
    slot = labels.find(label)
    if slot and slot.id == BACKGROUND:
        # A background is prose, so a colon in it starts nothing.
        yield label, line[value_start:]
        return

    for match in LATER_LABEL.finditer(line, value_start):
        before = line[max(value_start, match.start() - LONGEST_LOOK_BACK) : match.start()]
        next_label = _next_label(label, before, match[1], labels)
        if not next_label:
            continue
        value_end = match.end(1) - len(next_label)
        value = line[value_start:value_end].rstrip(SEPARATORS)
        yield from _expand_heading(label, value, labels)
        label = next_label
        value_start = match.end()
    yield from _expand_heading(label, line[value_start:], labels)


def _bare_pairs(text: str, labels: Labels) -> list[Pair]:
    """Returns the pairs in a text such as `力量3，敏捷4`. There are none if it has other words, or no known label."""
    other_words = BARE_PAIR.sub("", text).strip(SEPARATORS + "。")
    if other_words:
        return []
    pairs = BARE_PAIR.findall(text)
    if not any(labels.knows(label) for label, _number in pairs):
        return []
    return pairs


def _expand_heading(label: str, value: str, labels: Labels) -> list[Pair]:
    """Returns the stats under a heading, as in `屬性：力量3，敏捷4`. Any other pair is returned as it is."""
    if labels.knows(label):
        return [(label, value)]
    pairs = _bare_pairs(value, labels)
    # "屬性：力量+2" describes a bonus, and "前提：力量3" a requirement. Neither gives a stat.
    has_bonus = any(number.startswith(("+", "-")) for _label, number in pairs)
    if pairs and not has_bonus and (STATS_HEADING.search(label) or len(pairs) > 2):
        return [(label, ""), *pairs]
    return [(label, value)]


def _next_label(label: str, before: str, words: str, labels: Labels) -> str | None:
    """Returns the end of `words` if it is a new label, or None if all of it belongs to the value of `label`.

    `words` stand just before a colon, and `before` is the text between the colon of `label` and them.
    """
    slot = labels.find(label)
    # A known label that has no slot is a skill with its field.
    takes_number = slot.is_numeric if slot else labels.knows(label)
    takes_words = slot is not None and not takes_number

    for ending in _endings(words, takes_number):
        # Directly after a label that takes words, even a known word is its value.
        is_whole_value = takes_words and not before and ending == words
        if labels.knows(ending) and not is_whole_value:
            return ending

    # A label of another game or edition is told by its place: after a wide gap, or after a whole value.
    last_word = words.split(" ")[-1]
    value = before + words.removesuffix(last_word)
    if not POSSIBLE_LABEL.fullmatch(last_word) or _has_open_bracket(value):
        return None
    if value.endswith(WIDE_GAPS):
        return last_word
    value = value.strip(SEPARATORS)
    if takes_number:
        value_is_whole = not value or read_figure(value.partition("/")[0]) is not None
    else:
        # A name or a choice is short, so a Chinese word and a colon after it must be the next label.
        takes_few_words = slot is not None and (slot.id == NAME or slot.kind == "choice")
        value_is_whole = takes_few_words and bool(value) and not last_word.isascii()
    return last_word if value_is_whole else None


def _endings(words: str, after_number: bool) -> list[str]:
    """Returns the ends of a text that could be a label, longest first. A label may touch a number, as in `17敏捷`."""
    parts = words.split(" ")
    endings = [" ".join(parts[start:]) for start in range(len(parts))]
    if after_number:
        endings.append(UP_TO_LAST_NUMBER.sub("", words))
    return endings


def _has_open_bracket(text: str) -> bool:
    opened = text.count("(") + text.count("（")
    closed = text.count(")") + text.count("）")
    return opened > closed
