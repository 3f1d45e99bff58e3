"""Making a sheet of labels and values. What finds no place is kept for the notes, and warned of."""

import json
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from rules.base import CONTROL_CHARACTERS, half_width, merged
from rules.characters import Character
from rules.errors import InvalidError
from rules.exchange import rows
from rules.exchange.labels import BACKGROUND, MAXIMUM, NAME, REST, Labels, folded, spellings
from rules.exchange.slots import Slot
from rules.exchange.writing import patch_at
from rules.text import COMMON_WORDS, Name, Text, phrase

if TYPE_CHECKING:
    from rules.game import Game

NUMBER = re.compile(r"([+-]?\d{1,9}|[+-]?\d{1,3}(?:,\d{3}){1,2})(?:[.,]0{1,2})?")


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


def number(text: str) -> int | None:
    found = NUMBER.fullmatch(half_width(text).replace(" ", "").lstrip("'"))
    return int(found[1].replace(",", "")) if found else None


class _Reading:
    def __init__(self, game: "Game", ruleset: Any, labels: Labels) -> None:
        self.game, self.ruleset, self.labels = game, ruleset, labels
        self.found: dict[str, tuple[Any, Cell]] = {}
        self.kept: list[Cell] = []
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
            self.kept.append(cell)
            return
        current, _, most = half_width(cell.text).partition("/") if slot.kind == "gauge" else (cell.text, "", "")
        parts = self.game.exchange.expand(slot.id, current) | ({slot.id + MAXIMUM: most} if most else {})
        values = {key: self._parsed(self.labels.slots[key], text) for key, text in parts.items() if text.strip()}
        if None in values.values():
            self.reject(cell, "cell_not_a_number" * (slot.kind in ("number", "gauge")))
        elif any(self.found.get(key, (value,))[0] != value for key, value in values.items()):
            self.reject(cell, "cell_twice" * (slot.kind in ("number", "gauge")))
        else:
            self.found |= {key: (value, cell) for key, value in values.items()}

    def _parsed(self, slot: Slot, text: str) -> Any:
        if slot.kind == "choice":
            named = (key for key, name in slot.options.items() if folded(text) in _choice_spellings(key, name))
            return next(named, None)
        if slot.id == REST:
            try:
                rest = json.loads(text)
                json.dumps(rest, ensure_ascii=False, allow_nan=False).encode()
            except (ValueError, RecursionError):
                return None
            return rest if isinstance(rest, dict) else None
        return text if slot.kind in ("rows", "text") else number(text)

    def value(self, key: str, default: Any = None) -> Any:
        return self.found[key][0] if key in self.found else default

    def _character(self, sheet: dict[str, Any]) -> Character:
        character: Character = self.game.character_type(id="new", name="new", sheet=sheet)
        return character

    def _laid_over(self, sheet: dict[str, Any], patch: dict[str, Any], key: str) -> dict[str, Any]:
        try:
            self._character(merged(sheet, patch))
        except ValidationError:
            self.reject(
                self.found.pop(key)[1], "cell_out_of_range" * (self.labels.slots[key].kind in ("number", "gauge"))
            )
            return sheet
        return merged(sheet, patch)

    def _with_rows(self, sheet: dict[str, Any], key: str) -> dict[str, Any]:
        exact = self._character(sheet).sheet.model_dump(mode="json")[key]
        listed = rows.read(self.value(key), exact, self.ruleset.library(key))
        return self._laid_over(sheet, {key: listed}, key)

    def _with_gauge(self, sheet: dict[str, Any], slot: Slot) -> dict[str, Any]:
        exchange, most = self.game.exchange, self.value(slot.id + MAXIMUM)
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
            if key in self.found and slot.kind == "rows":
                sheet = self._with_rows(sheet, key)
            elif key in self.found and slot.kind in ("number", "choice") and not key.endswith(MAXIMUM):
                sheet = (
                    self._laid_over(sheet, patch_at(key, self.value(key)), key)
                    if self.value(key) or not slot.sparse
                    else sheet
                )
        for slot in slots.values():
            sheet = self._with_gauge(sheet, slot) if slot.kind == "gauge" else sheet
        if missing := [slot.name for key, slot in slots.items() if slot.expected and key not in self.found]:
            self.warn("warn_missing", labels=missing)
        return self._character(sheet)

    def leftovers(self, character: Character) -> list[Cell]:
        """A derived value that agrees with the sheet is not lost by being left out."""
        known = (*self.game.labels(character, self.ruleset), *self.game.exchange.derived(character, self.ruleset))
        agreeing = {(spelling, value) for name, value in known for spelling in spellings(name)}
        agreeing |= {("initiative", self.game.exchange.initiative(character))}
        return [
            cell for cell in dict.fromkeys(self.kept) if (folded(cell.label[:200]), number(cell.text)) not in agreeing
        ]


def _choice_spellings(key: str, name: Name) -> set[str]:
    """A name such as 紳士／淑女 answers to either half."""
    whole = (name.en, name.hant, name.hans) if isinstance(name, Text) else (name,)
    return {*spellings(key, *whole), *(folded(half) for each in whole for half in re.split("[/／]", each))} - {""}


def read_in(game: "Game", ruleset: Any, labels: Labels, paper: Paper) -> Arrival:
    reading = _Reading(game, ruleset, labels)
    for cell in paper.cells:
        if text := CONTROL_CHARACTERS.sub("", cell.text).replace("\r\n", "\n").strip():
            reading.take(Cell(CONTROL_CHARACTERS.sub("", cell.label).strip(), text, cell.place))
    character = reading.sheet()
    kept, name = reading.leftovers(character), " ".join(reading.value(NAME, "").split("\n")).replace("\t", " ").strip()
    if not name:
        reading.warn("warn_nameless")
    if len(name) > 80:
        kept.append(reading.found[NAME][1])
    if kept:
        reading.warn("warn_kept", labels=[*dict.fromkeys((cell.label or cell.text)[:40] for cell in kept)][:40])
    notes = "\n".join(f"{cell.label}: {cell.text}" if cell.label else cell.text for cell in kept)
    texts = {"background": reading.value(BACKGROUND, ""), "notes": notes}
    return Arrival(character.but(name=name[:80] or "?"), texts, reading.warnings, paper.portrait, REST in reading.found)
