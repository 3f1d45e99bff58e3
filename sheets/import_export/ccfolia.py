"""Writes and reads the JSON that the online tabletop CCFOLIA puts on the clipboard for a character.

Udonarium has the same kind of chat palette and gauges, so it uses the functions for those too.

A slot is one value of a sheet that a file can hold, such as the name or a stat. A label is a text that names a slot.
"""

import json
from typing import Any

from rules.core.import_export.cells import Cell, RawCharacter
from rules.core.import_export.labels import BACKGROUND, MAXIMUM, NAME, Labels
from rules.core.import_export.writing import ExportedCharacter
from rules.core.text import COMMON_WORDS, Language, say
from rules.errors import InvalidError

KIND = "character"
# In a palette, braces refer to one of the character's values, so a comment must have none.
BRACES_TO_BRACKETS = str.maketrans("{}｛｝", "()()")


def palette(character: ExportedCharacter) -> str:
    """Returns the chat palette, which has a BCDice command and a comment on each line."""
    lines = []
    for macro in character.palette:
        if macro.bcdice:
            comment = (macro.note or macro.name).translate(BRACES_TO_BRACKETS)
            lines.append(f"{macro.bcdice} {comment}")
    return "\n".join(lines)


def palette_label(language: Language) -> str:
    """Returns the label of the cell that holds an imported chat palette."""
    return say(COMMON_WORDS["palette"], language)


def write(character: ExportedCharacter) -> str:
    """Returns the JSON to paste on a CCFOLIA board."""
    status = []
    for gauge in character.gauges():
        status.append({"label": gauge.label, "value": gauge.value, "max": gauge.maximum})
    params = []
    for label, value in (*character.full_list(), *character.derived.items()):
        params.append({"label": label, "value": str(value)})
    data = {
        "name": character.name,
        "memo": character.background,
        "initiative": character.initiative,
        "status": status,
        "params": params,
        "commands": palette(character),
    }
    return json.dumps({"kind": KIND, "data": data}, ensure_ascii=False)


def read(document: dict[str, Any], labels: Labels, language: Language) -> RawCharacter:
    """Returns the cells of one CCFOLIA character. Raises InvalidError if the document has no data."""
    data = document.get("data")
    if not isinstance(data, dict):
        raise InvalidError("unknown_file", field="file")
    cells = [Cell(NAME, _as_text(data.get("name"))), Cell(BACKGROUND, _as_text(data.get("memo")))]
    for section in ("status", "params"):
        cells += _section_cells(section, data.get(section) or [], labels)
    for key in ("initiative", "externalUrl"):
        if data.get(key):
            cells.append(Cell(key, _as_text(data[key])))
    cells.append(Cell(palette_label(language), _as_text(data.get("commands"))))
    return RawCharacter(cells)


def _section_cells(section: str, content: object, labels: Labels) -> list[Cell]:
    """Returns the cells for a list of labelled values. Anything of another shape goes under the section's name."""
    rows = content if isinstance(content, list) else [content]
    cells = []
    for row in rows:
        if isinstance(row, dict):
            label = _as_text(row.get("label"))
            cells += gauge_cells(label, _as_text(row.get("value")), _as_text(row.get("max")), labels)
        else:
            cells.append(Cell(section, _as_text(row)))
    return cells


def gauge_cells(label: str, value: str, maximum: str, labels: Labels) -> list[Cell]:
    """Returns the cells for a value with a maximum.

    Other tools give a plain number a maximum too, and write 0 where there is none.
    """
    slot = labels.find(label)
    if slot and slot.kind == "gauge":
        if maximum == "0" and value != "0":
            maximum = ""
        return [Cell(label, value), Cell(slot.id + MAXIMUM, maximum)]
    if slot and maximum in ("", "0", value):
        return [Cell(label, value)]
    if value and maximum:
        return [Cell(label, f"{value}/{maximum}")]
    return [Cell(label, value or maximum)]


def _as_text(value: object) -> str:
    """Returns any JSON value as a text. Null is an empty one."""
    if value is None:
        return ""
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False)
