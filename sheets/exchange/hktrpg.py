"""HKTRPG's character card, which is one line of chat."""

import re
from collections.abc import Iterable

from rules.exchange.labels import BACKGROUND
from rules.exchange.writing import Written

HARMLESS = str.maketrans(";[]~:{}", "；［］～：｛｝")
LONGEST_NOTE = 600
"""The whole line must fit in one chat message."""


def _safe(text: object) -> str:
    return re.sub(r"\s+", " ", str(text)).translate(HARMLESS)


def _listed(pairs: Iterable[tuple[str, object]]) -> str:
    return "".join(f"{_safe(label)}:{_safe(value)};" for label, value in pairs)


def write(character: Written) -> str:
    plain = character.plain(brief=True)
    state = [(label, f"{current}/{most}") for label, current, most in character.meters()]
    rolls = [(macro.name, f" {macro.hktrpg}") for macro in character.palette if macro.hktrpg]
    notes = [(label, value) for label, value in plain if isinstance(value, str)]
    if text := character.background:
        notes.append((character.labels[BACKGROUND], text if len(text) <= LONGEST_NOTE else f"{text[:LONGEST_NOTE]}…"))
    parts = {
        "name": _safe(character.name),
        "state": _listed([*state, *((label, value) for label, value in plain if isinstance(value, int))]),
        "roll": _listed(rolls),
        "notes": _listed(notes),
    }
    return ".char add " + " ".join(f"{name}[{text}]~" for name, text in parts.items() if text)
