"""This is the first step of an import: it sorts a character's labelled texts by slot, and reads their values.

A slot is one value of a sheet that a file can hold, such as the name or a stat. A label is a text that names a slot.
"""

import json
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from rules.characters import MOST_ROWS
from rules.core.base import CONTROL_CHARACTERS, half_width
from rules.core.import_export.labels import MAXIMUM, REST, Labels, fold, spellings, translations
from rules.core.import_export.numbers import LONGEST_WORKING, Figure, read_figure, read_number
from rules.core.import_export.slots import Patch, Slot
from rules.core.text import Name
from rules.errors import InvalidError

if TYPE_CHECKING:
    from rules.core.game import Game

MOST_VALUES_IN_REST = 100_000
MOST_SLASHES = 9
LONGEST_QUOTE = 80
SLASH = re.compile("[/／]")


@dataclass(frozen=True)
class Cell:
    """A cell is one label and its text, from a file of any format."""

    label: str
    text: str
    place: Name | None = None
    """This says where the cell stands in a table or a text. A fault there stops the import, since it can be mended."""


@dataclass
class RawCharacter:
    """This is one character as it was found in a file, before its labels have been looked up."""

    cells: list[Cell] = field(default_factory=list)
    portrait: bytes | None = None


class SlotValue(NamedTuple):
    """This is the value that was read for a slot, and the cell that gave it. Its type depends on the slot's kind."""

    value: Any
    cell: Cell


class CellFigure(NamedTuple):
    """This is a number that was read for a slot, with its remarks and the cell that gave it."""

    slot_id: str
    figure: Figure
    cell: Cell


class SortedCells:
    """This collects one character's cells by what they are for. A cell that has no use is kept for the notes."""

    def __init__(self, game: "Game", labels: Labels) -> None:
        self.game = game
        self.labels = labels
        # These two are by slot id. A list, such as the weapons, may be given in several cells.
        self.values: dict[str, SlotValue] = {}
        self.lists: dict[str, list[Cell]] = {}
        # These are skills such as "Crafts (joinery)", by the skill's slot id and the name of the field.
        self.field_skills: dict[tuple[str, str], CellFigure] = {}
        # These are the numbers that have a remark or working beside them.
        self.annotated: list[CellFigure] = []
        self.for_notes: list[Cell] = []

    def value(self, slot_id: str, default: Any = None) -> Any:
        """Returns the value that the file gives for a slot, or the default if it gives none."""
        if slot_id in self.values:
            return self.values[slot_id].value
        return default

    def add(self, cell: Cell) -> None:
        """Tidies a cell and sorts it. Raises InvalidError for a bad number that has a place in a table or a text."""
        label = CONTROL_CHARACTERS.sub("", cell.label).strip()
        text = CONTROL_CHARACTERS.sub("", cell.text).replace("\r\n", "\n").strip()
        if label or text:
            self._sort(Cell(label, text, cell.place))

    def reject(self, cell: Cell, slot: Slot, error_code: str) -> None:
        """Deals with a cell whose text does not suit its slot.

        A number that has a place in a table or a text stops the import. Anything else is kept for the notes.
        """
        if slot.is_numeric and cell.place:
            label = cell.label[:LONGEST_QUOTE]
            text = cell.text[:LONGEST_QUOTE]
            raise InvalidError(error_code, field="file", place=cell.place, label=label, given=text)
        self.for_notes.append(cell)

    def _sort(self, cell: Cell) -> None:
        """Puts a cell with the lists, the values or the notes, as its label says."""
        slot = self.labels.find(cell.label)
        if slot is None:
            self._sort_unknown(cell)
        elif slot.kind == "rows":
            self.lists.setdefault(slot.id, []).append(cell)
        elif slot.kind != "text" and len(cell.text) > LONGEST_WORKING:
            self.reject(cell, slot, "cell_not_a_number")
        elif cell.text:
            self._store_value(slot, cell)

    def _sort_unknown(self, cell: Cell) -> None:
        """Sorts a cell whose label names no slot. It may be several labels in one, or a skill with its field."""
        # "美德/惡德：希望/懶惰" gives two values.
        labels = SLASH.split(cell.label, maxsplit=MOST_SLASHES)
        texts = SLASH.split(cell.text, maxsplit=MOST_SLASHES)
        if len(labels) > 1 and len(labels) == len(texts) and all(map(self.labels.find, labels)):
            for label, text in zip(labels, texts, strict=True):
                self._sort(Cell(label.strip(), text.strip(), cell.place))
            return

        skill_and_field = self.labels.find_field(cell.label)
        level = read_figure(cell.text)
        if skill_and_field and level:
            skill, field_name = skill_and_field
            key = (skill.id, field_name)
            if key not in self.field_skills and len(self.field_skills) < MOST_ROWS:
                self.field_skills[key] = CellFigure(skill.id, level, cell)
                return
        self.for_notes.append(cell)

    def _store_value(self, slot: Slot, cell: Cell) -> None:
        """Reads a cell and stores the values in it, unless one is unreadable or differs from an earlier cell's."""
        values = {}
        for slot_id, text in self._texts_by_slot(slot, cell.text).items():
            if text.strip():
                values[slot_id] = _read_value(self.labels.slots[slot_id], text)
        if None in values.values():
            self.reject(cell, slot, "cell_not_a_number")
            return
        for slot_id, value in values.items():
            if slot_id in self.values and self.value(slot_id) != value:
                self.reject(cell, slot, "cell_twice")
                return

        for slot_id, value in values.items():
            self.values[slot_id] = SlotValue(value, cell)
        if slot.kind == "number":
            figure = read_figure(cell.text)
            if figure and figure.says_more:
                self.annotated.append(CellFigure(slot.id, figure, cell))

    def _texts_by_slot(self, slot: Slot, text: str) -> dict[str, str]:
        """Splits a text that fills several slots, as a gauge's `12/20` or a game's own notation does."""
        if slot.kind != "gauge":
            return self.game.import_export.expand(slot.id, text)
        value, _, maximum = half_width(text).partition("/")
        texts = self.game.import_export.expand(slot.id, value)
        if maximum:
            texts[slot.id + MAXIMUM] = maximum
        return texts


def _read_value(slot: Slot, text: str) -> int | str | Patch | None:
    """Returns what a text means in a slot, or None if it does not suit the slot."""
    if slot.kind == "choice":
        return _read_choice(slot, text)
    if slot.id == REST:
        return _read_rest(text)
    if slot.kind == "text":
        return text
    if slot.kind == "gauge" or slot.id.endswith(MAXIMUM):
        return read_number(text)
    figure = read_figure(text)
    return figure.value if figure else None


def _read_choice(slot: Slot, text: str) -> str | None:
    """Returns the key of the option that the text names, or None."""
    spelling = fold(text)
    if not spelling:
        return None
    for key, name in slot.options.items():
        if spelling in _option_spellings(key, name):
            return key
    return None


def _option_spellings(key: str, name: Name) -> set[str]:
    """Returns the folded texts that name an option. A name such as 紳士／淑女 answers to either half."""
    option_spellings = set(spellings(key, name))
    for translation in translations(name):
        option_spellings.update(spellings(*SLASH.split(translation)))
    return option_spellings


def _read_rest(text: str) -> Patch | None:
    """Returns the JSON object in a "More (JSON)" cell, or None if it is too large or could not be stored."""
    if text.count(",") > MOST_VALUES_IN_REST:
        return None
    try:
        rest = json.loads(text)
        # Python reads NaN and lone surrogates, which cannot be saved. Writing the value out again finds them.
        json.dumps(rest, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError):
        return None
    return rest if isinstance(rest, dict) else None
