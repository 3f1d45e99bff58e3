"""HKTRPG's character card, which is one line of chat."""

import re
from collections.abc import Iterable

from rules.exchange.labels import BACKGROUND
from rules.exchange.writing import Written

HARMLESS = str.maketrans(";[]~:{}", "；［］～：｛｝")
LONGEST_NOTE = 600
"""The whole line must fit in one chat message."""
LONGEST_NAME = 50
LONGEST_VALUE = 1_500
"""HKTRPG refuses a whole card for one name or note that is longer than these."""


def _safe(text: object) -> str:
    return re.sub(r"[\s\ufeff]+", " ", str(text)).translate(HARMLESS)


def _cut(text: str, longest: int) -> str:
    """HKTRPG counts as JavaScript does, where an emoji is two."""
    units = text.encode("utf-16-le")
    return text if len(units) <= 2 * longest else units[: 2 * (longest - 1)].decode("utf-16-le", "ignore") + "…"


def _listed(pairs: Iterable[tuple[str, object]]) -> str:
    """HKTRPG refuses a card on which two names differ only by spaces or case, so namesakes are numbered."""
    entries, taken = [], set()
    for label, value in pairs:
        first = _cut(_safe(label).replace(" ", ""), LONGEST_NAME - 3)
        name, number = first, 1
        while name.lower() in taken:
            number += 1
            name = f"{first}{number}"
        taken.add(name.lower())
        entries.append(f"{name}:{_cut(_safe(value), LONGEST_VALUE)};")
    return "".join(entries)


def write(character: Written) -> str:
    plain = character.plain(brief=True)
    state = [(label, f"{current}/{most}") for label, current, most in character.meters()]
    rolls = [(macro.name, f" {macro.hktrpg}") for macro in character.palette if macro.hktrpg]
    notes = [(label, value) for label, value in plain if isinstance(value, str)]
    if text := character.background:
        notes.append((character.labels[BACKGROUND], text if len(text) <= LONGEST_NOTE else f"{text[:LONGEST_NOTE]}…"))
    parts = {
        "name": _cut(_safe(character.name), LONGEST_NAME),
        "state": _listed([*state, *((label, value) for label, value in plain if isinstance(value, int))]),
        "roll": _listed(rolls),
        "notes": _listed(notes),
    }
    return ".char add " + " ".join(f"{name}[{text}]~" for name, text in parts.items() if text)
