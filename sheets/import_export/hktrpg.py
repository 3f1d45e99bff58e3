"""HKTRPG's character card, which is one line of chat. Long texts go on in more lines, which add to the card."""

import re
from collections.abc import Iterable

from rules.core.import_export.labels import BACKGROUND, NAME
from rules.core.import_export.writing import Written

HARMLESS = str.maketrans(";[]~:{}", "；［］～：｛｝")
LONGEST_NOTE = 600
"""A line must fit in one chat message. HKTRPG also refuses a note of 1,500 units, and an emoji is two."""
LONGEST_NAME = 50
"""HKTRPG refuses a whole card for one name that is longer than this."""


def _safe(text: object) -> str:
    return re.sub(r"[\s\ufeff]+", " ", str(text)).translate(HARMLESS)


def _cut(text: str, longest: int) -> str:
    """HKTRPG counts as JavaScript does, where an emoji is two."""
    units = text.encode("utf-16-le")
    return text if len(units) <= 2 * longest else units[: 2 * (longest - 1)].decode("utf-16-le", "ignore") + "…"


def _entries(pairs: Iterable[tuple[str, object]]) -> list[str]:
    """HKTRPG refuses a card on which two names differ only by spaces or case, so namesakes are numbered."""
    entries, taken = [], set()
    for label, value in pairs:
        first = _cut(_safe(label).replace(" ", ""), LONGEST_NAME - 3)
        name, number = first, 1
        while name.lower() in taken:
            number += 1
            name = f"{first}{number}"
        taken.add(name.lower())
        entries.append(f"{name}:{_safe(value)};")
    return entries


def _notes(texts: list[tuple[str, str]]) -> tuple[list[str], list[str]]:
    """Returns a note for the start of each text, and the numbered notes in which the long ones go on."""
    starts, continuations = [], []
    for label, text in texts:
        starts.append((label, text[:LONGEST_NOTE]))
        for start in range(LONGEST_NOTE, len(text), LONGEST_NOTE):
            continuations.append((label, text[start : start + LONGEST_NOTE]))
    entries = _entries(starts + continuations)
    return entries[: len(starts)], entries[len(starts) :]


def lines(character: Written) -> list[str]:
    """Returns the messages to send, in order. Most characters need only the first."""
    plain = character.plain(brief=True)
    state = [(label, f"{current}/{most}") for label, current, most in character.meters()]
    rolls = [(macro.name, f" {macro.hktrpg}") for macro in character.palette if macro.hktrpg]
    texts = [(label, value) for label, value in plain if isinstance(value, str)]
    if character.background:
        texts.append((character.labels[BACKGROUND], character.background))
    name = _cut(_safe(character.name), LONGEST_NAME)
    if name != _safe(character.name):
        texts.append((character.labels[NAME], character.name))
    notes, further_notes = _notes(texts)
    parts = {
        "name": name,
        "state": "".join(_entries([*state, *((label, value) for label, value in plain if isinstance(value, int))])),
        "roll": "".join(_entries(rolls)),
        "notes": "".join(notes),
    }
    card = ".char add " + " ".join(f"{part}[{text}]~" for part, text in parts.items() if text)
    return [card, *(f".char edit name[{name}]~ notes[{note}]~" for note in further_notes)]


def write(character: Written) -> str:
    return "\n".join(lines(character))
