"""Writes a character card for the chat bot HKTRPG.

A card is one line of chat. Long texts go on in more lines, which add to the card.
"""

import re
from collections.abc import Iterable

from rules.core.import_export.labels import BACKGROUND, NAME
from rules.core.import_export.writing import ExportedCharacter

# These marks have a meaning in a card, and their full-width forms have none.
TO_FULL_WIDTH = str.maketrans(";[]~:{}", "；［］～：｛｝")
LONGEST_NOTE = 600
"""A line must fit in one chat message. HKTRPG also refuses a note of 1,500 units, and an emoji is two."""
LONGEST_NAME = 50
"""HKTRPG refuses a whole card for one name that is longer than this."""
ROOM_FOR_NUMBER = 3
BYTES_PER_UNIT = 2


def write(character: ExportedCharacter) -> str:
    return "\n".join(lines(character))


def lines(character: ExportedCharacter) -> list[str]:
    """Returns the messages to send, in order. Most characters need only the first."""
    numbers: list[tuple[str, object]] = []
    texts = []
    for gauge in character.gauges():
        numbers.append((gauge.label, f"{gauge.value}/{gauge.maximum}"))
    for label, value in character.brief_list():
        if isinstance(value, str):
            texts.append((label, value))
        else:
            numbers.append((label, value))
    if character.background:
        texts.append((character.labels[BACKGROUND], character.background))

    whole_name = _escape(character.name)
    name = _shorten(whole_name, LONGEST_NAME)
    if name != whole_name:
        texts.append((character.labels[NAME], character.name))

    rolls = [(macro.name, f" {macro.hktrpg}") for macro in character.palette if macro.hktrpg]
    notes, further_notes = _split_into_notes(texts)
    sections = {
        "name": name,
        "state": "".join(_entries(numbers)),
        "roll": "".join(_entries(rolls)),
        "notes": "".join(notes),
    }
    card = " ".join(f"{section}[{text}]~" for section, text in sections.items() if text)
    messages = [f".char add {card}"]
    for note in further_notes:
        messages.append(f".char edit name[{name}]~ notes[{note}]~")
    return messages


def _escape(value: object) -> str:
    """Returns a value as one line that has none of the marks that would end it."""
    one_line = re.sub(r"[\s\ufeff]+", " ", str(value))
    return one_line.translate(TO_FULL_WIDTH)


def _shorten(text: str, longest: int) -> str:
    """Cuts a text that is too long. HKTRPG counts UTF-16 units, as JavaScript does, so an emoji is two."""
    encoded = text.encode("utf-16-le")
    if len(encoded) <= longest * BYTES_PER_UNIT:
        return text
    start = encoded[: (longest - 1) * BYTES_PER_UNIT]
    return start.decode("utf-16-le", "ignore") + "…"


def _entries(pairs: Iterable[tuple[str, object]]) -> list[str]:
    """Returns each label and value as `name:value;`.

    HKTRPG refuses a card on which two names differ only by spaces or case, so namesakes are numbered.
    """
    entries = []
    used_names = set()
    for label, value in pairs:
        base_name = _shorten(_escape(label).replace(" ", ""), LONGEST_NAME - ROOM_FOR_NUMBER)
        name = base_name
        number = 1
        while name.lower() in used_names:
            number += 1
            name = f"{base_name}{number}"
        used_names.add(name.lower())
        entries.append(f"{name}:{_escape(value)};")
    return entries


def _split_into_notes(texts: list[tuple[str, str]]) -> tuple[list[str], list[str]]:
    """Returns a note for the start of each text, and the numbered notes in which the long ones go on."""
    starts = []
    continuations = []
    for label, text in texts:
        starts.append((label, text[:LONGEST_NOTE]))
        for start in range(LONGEST_NOTE, len(text), LONGEST_NOTE):
            continuations.append((label, text[start : start + LONGEST_NOTE]))
    entries = _entries(starts + continuations)
    return entries[: len(starts)], entries[len(starts) :]
