"""CCFOLIA's clipboard format, and the chat palette that it shares with Udonarium."""

import json
from collections.abc import Iterator
from typing import Any

from rules.core.import_export.labels import BACKGROUND, MAXIMUM, NAME, Labels
from rules.core.import_export.reading import Cell, Paper
from rules.core.import_export.writing import Written
from rules.core.text import COMMON_WORDS, Language, say
from rules.errors import InvalidError

UNBRACED = str.maketrans("{}｛｝", "()()")


def palette(character: Written) -> str:
    macros = [macro for macro in character.palette if macro.bcdice]
    return "\n".join(f"{macro.bcdice} {(macro.note or macro.name).translate(UNBRACED)}" for macro in macros)


def palette_cell(text: str, language: Language) -> Cell:
    return Cell(say(COMMON_WORDS["palette"], language), text)


def write(character: Written) -> str:
    data = {
        "name": character.name,
        "memo": character.background,
        "initiative": character.initiative,
        "status": [{"label": label, "value": current, "max": most} for label, current, most in character.meters()],
        "params": [
            {"label": label, "value": str(value)} for label, value in (*character.plain(), *character.derived.items())
        ],
        "commands": palette(character),
    }
    return json.dumps({"kind": "character", "data": data}, ensure_ascii=False)


def _text(value: Any) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def gauge_cells(label: str, current: str, most: str, labels: Labels) -> Iterator[Cell]:
    """Other tools give a plain number a maximum too, and write 0 where there is none."""
    slot = labels.find(label)
    if slot and slot.kind == "gauge":
        yield from (Cell(label, current), Cell(slot.id + MAXIMUM, most if most != "0" or current == "0" else ""))
    elif slot and most in ("", "0", current):
        yield Cell(label, current)
    else:
        yield Cell(label, "/".join(filter(None, (current, most))))


def read(document: dict[str, Any], labels: Labels, language: Language) -> Paper:
    data = document.get("data")
    if not isinstance(data, dict):
        raise InvalidError("unknown_file", field="file")
    cells = [Cell(NAME, _text(data.get("name"))), Cell(BACKGROUND, _text(data.get("memo")))]
    for key in ("status", "params"):
        for row in rows if isinstance(rows := data.get(key) or [], list) else [rows]:
            if not isinstance(row, dict):
                cells.append(Cell(key, _text(row)))
            else:
                cells += gauge_cells(_text(row.get("label")), _text(row.get("value")), _text(row.get("max")), labels)
    cells += [Cell(key, _text(data[key])) for key in ("initiative", "externalUrl") if data.get(key)]
    return Paper([*cells, palette_cell(_text(data.get("commands")), language)])
