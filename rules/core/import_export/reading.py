"""Making a sheet of labels and values. What finds no place is kept for the notes, and warned of."""

import json
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, get_args

from pydantic import ValidationError

from rules.characters import MOST_ROWS, Character
from rules.core.base import CONTROL_CHARACTERS, half_width, merged
from rules.core.import_export import rows
from rules.core.import_export.labels import BACKGROUND, MAXIMUM, NAME, OWN_TEXT, REST, Labels, folded, spellings
from rules.core.import_export.numbers import LONGEST_WORKING, Figure, figure
from rules.core.import_export.numbers import number as number
from rules.core.import_export.slots import Slot
from rules.core.import_export.writing import patch_at
from rules.core.text import COMMON_WORDS, Name, Text, phrase
from rules.errors import InvalidError

if TYPE_CHECKING:
    from rules.core.game import Game

MOST_NAMED = 40
MOST_IN_REST = 100_000


@dataclass(frozen=True)
class Cell:
    label: str
    text: str
    place: Name | None = None
    """Where it stands in a table or a text. A fault there stops the import, since its owner can mend it."""


@dataclass
class Paper:
    """One character as it was found in a file."""

    cells: list[Cell] = field(default_factory=list)
    portrait: bytes | None = None


@dataclass(frozen=True)
class Arrival:
    """A character that is ready to be made."""

    character: Character
    texts: dict[str, str]
    warnings: list[Text]
    portrait: bytes | None = None
    exact: bool = False
    """It is one of our own exports, and stands as it is."""


class _Reading:
    def __init__(self, game: "Game", ruleset: Any, labels: Labels) -> None:
        self.game, self.ruleset, self.labels = game, ruleset, labels
        self.found: dict[str, tuple[Any, Cell]] = {}
        self.lists: dict[str, list[Cell]] = {}
        self.fields: dict[tuple[str, str], tuple[Figure, Cell]] = {}
        self.annotated: list[tuple[str, Figure, Cell]] = []
        self.kept: list[Cell] = []
        self.unlisted: list[Cell] = []
        """Kept too, but with a warning of their own."""
        self.warnings: list[Text] = []

    def warn(self, term: str, **values: Any) -> None:
        self.warnings.append(phrase(COMMON_WORDS[term], **values))

    def reject(self, cell: Cell, code: str) -> None:
        if cell.place and code:
            raise InvalidError(code, field="file", place=cell.place, label=cell.label[:80], given=cell.text[:80])
        self.kept.append(cell)

    def take(self, cell: Cell) -> None:
        slot = self.labels.find(cell.label)
        if slot is None:
            self._take_unlisted(cell)
        elif slot.kind == "rows":
            self.lists.setdefault(slot.id, []).append(cell)
        elif slot.kind != "text" and len(cell.text) > LONGEST_WORKING:
            self.reject(cell, "cell_not_a_number" if slot.kind != "choice" else "")
        elif cell.text:
            self._take_value(slot, cell)

    def _take_unlisted(self, cell: Cell) -> None:
        """It may yet be a skill with its field, or several labels in one, as in `美德/惡德：希望/懶惰`."""
        names, texts = re.split("[/／]", cell.label, maxsplit=9), re.split("[/／]", cell.text, maxsplit=9)
        if len(names) == len(texts) > 1 and all(map(self.labels.find, names)):
            for name, text in zip(names, texts, strict=True):
                self.take(Cell(name.strip(), text.strip(), cell.place))
            return
        in_field, level = self.labels.find_field(cell.label), figure(cell.text)
        if in_field and level and (in_field[0].id, in_field[1]) not in self.fields and len(self.fields) < MOST_ROWS:
            self.fields[in_field[0].id, in_field[1]] = level, cell
        else:
            self.kept.append(cell)

    def _take_value(self, slot: Slot, cell: Cell) -> None:
        current, _, most = half_width(cell.text).partition("/") if slot.kind == "gauge" else (cell.text, "", "")
        parts = self.game.import_export.expand(slot.id, current) | ({slot.id + MAXIMUM: most} if most else {})
        values = {key: self._parsed(self.labels.slots[key], text) for key, text in parts.items() if text.strip()}
        if None in values.values():
            self.reject(cell, "cell_not_a_number" * (slot.kind in ("number", "gauge")))
        elif any(self.found.get(key, (value,))[0] != value for key, value in values.items()):
            self.reject(cell, "cell_twice" * (slot.kind in ("number", "gauge")))
        else:
            self.found |= {key: (value, cell) for key, value in values.items()}
            given = figure(cell.text) if slot.kind == "number" else None
            if given and given.says_more:
                self.annotated.append((slot.id, given, cell))

    def _parsed(self, slot: Slot, text: str) -> Any:
        if slot.kind == "choice":
            named = (key for key, name in slot.options.items() if folded(text) in _choice_spellings(key, name))
            return next(named, None)
        if slot.id == REST:
            return _rest(text)
        if slot.kind == "text":
            return text
        if slot.kind == "gauge" or slot.id.endswith(MAXIMUM):
            return number(text)
        given = figure(text)
        return given.value if given else None

    def value(self, key: str, default: Any = None) -> Any:
        return self.found[key][0] if key in self.found else default

    def _character(self, sheet: dict[str, Any]) -> Character:
        character: Character = self.game.character_type(id="new", name="new", sheet=sheet)
        return character

    def _fits(self, sheet: dict[str, Any], patch: dict[str, Any]) -> bool:
        try:
            self._character(merged(sheet, patch))
        except (ValidationError, RecursionError):
            return False
        return True

    def _laid_over(self, sheet: dict[str, Any], patch: dict[str, Any], key: str) -> dict[str, Any]:
        if self._fits(sheet, patch):
            return merged(sheet, patch)
        self.reject(self.found.pop(key)[1], "cell_out_of_range" * (self.labels.slots[key].kind in ("number", "gauge")))
        return sheet

    def _with_rows(self, sheet: dict[str, Any], key: str) -> dict[str, Any]:
        """Each name stands or falls alone, so that one unknown weapon does not take the known ones with it."""
        current, library = self._character(sheet).sheet, self.ruleset.library(key)
        exact = current.model_dump(mode="json", include={key})[key]
        label, text = self.lists[key][0].label, "\n".join(cell.text for cell in self.lists[key]).strip()
        if rows.is_unchanged(text, exact) and (exact or not text):
            return sheet
        row_type = get_args(type(current).model_fields[key].annotation)[0]
        matcher, names = rows.Matcher(exact, library, row_type.model_fields), rows.names_in(text)
        listed: list[rows.Values] = []
        left, unmatched = [], []
        for entry in map(matcher.entry, names[:MOST_ROWS]):
            if not entry.rows or len(listed + entry.rows) > MOST_ROWS or not _is_valid(row_type, entry.rows[0]):
                left.append(entry.text)
                continue
            listed += entry.rows
            if library and not entry.known and "count" not in row_type.model_fields:
                unmatched.append(entry.text)
        if unmatched:
            self.warn("warn_unmatched", names=_some(unmatched))
        if left := left + names[MOST_ROWS:]:
            self.warn("warn_unlisted", label=self.labels.slots[key].name, names=_some(left))
            self.unlisted.append(Cell(label, "、".join(left)))
        return merged(sheet, {key: listed})

    def _with_fields(self, sheet: dict[str, Any]) -> dict[str, Any]:
        for (key, name), (level, cell) in self.fields.items():
            patch = self.game.import_export.with_field(sheet, key, name, level.value)
            if not self._fits(sheet, patch):
                self.reject(cell, "cell_out_of_range")
                continue
            sheet = merged(sheet, patch)
            if level.says_more:
                self.annotated.append((f"{key}:{name}", level, cell))
        return sheet

    def _with_remarks(self, sheet: dict[str, Any]) -> dict[str, Any]:
        """What stands beside a number goes to the notes, unless the game has a place for it."""
        for position, (key, given, cell) in enumerate(self.annotated):
            patch = None
            if given.remarks and position < MOST_ROWS:
                patch = self.game.import_export.with_remarks(sheet, key, list(given.remarks))
            if patch and self._fits(sheet, patch):
                sheet = merged(sheet, patch)
            else:
                self.kept.append(cell)
        return sheet

    def _with_gauge(self, sheet: dict[str, Any], slot: Slot) -> dict[str, Any]:
        exchange, most = self.game.import_export, self.value(slot.id + MAXIMUM)
        usual = exchange.gauges(self._character(sheet), self.ruleset).get(slot.id)
        if usual is None:
            self.kept += dict.fromkeys(self.found[key][1] for key in (slot.id, slot.id + MAXIMUM) if key in self.found)
            return sheet
        if most is None and exchange.fills(slot.id) and self.value(slot.id, 0) > usual.max:
            most, self.found[slot.id + MAXIMUM] = self.value(slot.id), self.found[slot.id]
        if most not in (None, usual.max):
            sheet = self._laid_over(sheet, exchange.with_maximum(slot.id, most), slot.id + MAXIMUM)
            if slot.id + MAXIMUM in self.found:
                self.warn("warn_maximum", label=slot.name, given=most, usual=usual.max)
        now, current = exchange.gauges(self._character(sheet), self.ruleset)[slot.id], self.value(slot.id)
        if current in (None, now.current):
            return sheet
        return self._laid_over(sheet, exchange.with_current(slot.id, now, current), slot.id)

    def sheet(self) -> Character:
        slots, sheet = self.labels.slots, dict[str, Any]()
        for key, slot in slots.items():
            sheet = merged(sheet, patch_at(key, slot.default)) if slot.default is not None else sheet
        if REST in self.found:
            sheet = self._laid_over(sheet, self.value(REST), REST)
        for key, slot in slots.items():
            if key in self.lists:
                sheet = self._with_rows(sheet, key)
            elif key in self.found and slot.kind in ("number", "choice") and not key.endswith(MAXIMUM):
                unstored = slot.sparse and not self.value(key)
                sheet = self._laid_over(sheet, patch_at(key, None if unstored else self.value(key)), key)
            elif key in self.found and key.startswith(OWN_TEXT):
                sheet = self._laid_over(sheet, patch_at(key, self.value(key)), key)
        for key, added in self.game.import_export.given(self._character(sheet)).items():
            if key in self.found:
                sheet = self._laid_over(sheet, patch_at(key, self.value(key) - added), key)
        sheet = self._with_remarks(self._with_fields(sheet))
        if assumption := self.game.import_export.assumption(self._character(sheet), self.found):
            sheet = merged(sheet, assumption.patch)
            self.warnings.append(assumption.warning)
        for slot in slots.values():
            sheet = self._with_gauge(sheet, slot) if slot.kind == "gauge" else sheet
        if missing := [slot.name for key, slot in slots.items() if slot.expected and key not in self.found]:
            self.warn("warn_missing", labels=missing)
        return self._character(sheet)

    def leftovers(self, character: Character) -> list[Cell]:
        """A derived value that agrees with the sheet is not lost by being left out."""
        known = (
            *self.game.sheet.labels(character, self.ruleset),
            *self.game.import_export.derived(character, self.ruleset),
        )
        agreeing = {(spelling, value) for name, value in known for spelling in spellings(name)}
        agreeing |= {("initiative", self.game.import_export.initiative(character))}
        return [
            cell for cell in dict.fromkeys(self.kept) if (folded(cell.label[:200]), number(cell.text)) not in agreeing
        ]


def _rest(text: str) -> dict[str, Any] | None:
    if text.count(",") > MOST_IN_REST:
        return None
    try:
        rest = json.loads(text)
        json.dumps(rest, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError):
        return None
    return rest if isinstance(rest, dict) else None


def _is_valid(row_type: Any, row: rows.Values) -> bool:
    try:
        row_type.model_validate(row)
    except ValidationError:
        return False
    return True


def _some(names: list[str]) -> list[str]:
    """As many as a warning can name."""
    short = list(dict.fromkeys(name[:40] for name in names))
    return short if len(short) <= MOST_NAMED else [*short[:MOST_NAMED], "…"]


def _noted(cell: Cell) -> str:
    return f"{cell.label}: {cell.text}" if cell.label and cell.text else cell.label or cell.text


def _choice_spellings(key: str, name: Name) -> set[str]:
    """A name such as 紳士／淑女 answers to either half."""
    whole = (name.en, name.hant, name.hans) if isinstance(name, Text) else (name,)
    return {*spellings(key, *whole), *(folded(half) for each in whole for half in re.split("[/／]", each))} - {""}


def read_in(game: "Game", ruleset: Any, labels: Labels, paper: Paper) -> Arrival:
    reading = _Reading(game, ruleset, labels)
    for cell in paper.cells:
        label = CONTROL_CHARACTERS.sub("", cell.label).strip()
        text = CONTROL_CHARACTERS.sub("", cell.text).replace("\r\n", "\n").strip()
        if label or text:
            reading.take(Cell(label, text, cell.place))
    character = reading.sheet()
    kept, name = reading.leftovers(character), " ".join(reading.value(NAME, "").split("\n")).replace("\t", " ").strip()
    if not name:
        reading.warn("warn_nameless")
    if len(name) > 80:
        kept.append(reading.found[NAME][1])
    if kept:
        reading.warn("warn_kept", labels=_some([cell.label or cell.text for cell in kept]))
    notes = "\n".join(map(_noted, reading.unlisted + kept))
    texts = {"background": reading.value(BACKGROUND, ""), "notes": notes}
    return Arrival(character.but(name=name[:80] or "?"), texts, reading.warnings, paper.portrait, REST in reading.found)
