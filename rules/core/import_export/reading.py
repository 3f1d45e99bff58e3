"""Makes a character from labels and values. Whatever has no place on the sheet goes to the notes, with a warning.

A slot is one value of a sheet that a file can hold, such as the name or a stat. A label is a text that names a slot.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, get_args

from pydantic import BaseModel, ValidationError

from rules.characters import MOST_ROWS, Character
from rules.core.base import merged
from rules.core.figures import Meter
from rules.core.import_export import rows
from rules.core.import_export.cells import Cell, CellFigure, RawCharacter, SortedCells
from rules.core.import_export.labels import BACKGROUND, MAXIMUM, NAME, OWN_TEXT, REST, Labels, fold, spellings
from rules.core.import_export.numbers import read_number
from rules.core.import_export.slots import Patch, SheetData, Slot
from rules.core.import_export.writing import patch_at
from rules.core.ruleset import Ruleset
from rules.core.text import COMMON_WORDS, Text, phrase

if TYPE_CHECKING:
    from rules.core.game import Game

LONGEST_NAME = 80
LONGEST_COMPARED_LABEL = 200
MOST_NAMES_IN_WARNING = 40
LONGEST_NAME_IN_WARNING = 40


@dataclass(frozen=True)
class Arrival:
    """An arrival is a character that has been read from a file, and is ready to be added to a campaign."""

    character: Character
    texts: dict[str, str]
    """These are the background and the notes, by kind."""
    warnings: list[Text]
    portrait: bytes | None = None
    exact: bool = False
    """The file is one of our own exports, so its sheet is taken as it stands."""


def read_character(game: "Game", ruleset: Ruleset, labels: Labels, raw: RawCharacter) -> Arrival:
    """Returns the character that the cells describe.

    Raises InvalidError if a table or a text has a number that is unreadable, out of range or given twice.
    """
    cells = SortedCells(game, labels)
    for cell in raw.cells:
        cells.add(cell)
    builder = _SheetBuilder(game, ruleset, cells)
    character = builder.build()
    warnings = builder.warnings
    for_notes = _without_derived_values(game, ruleset, character, cells.for_notes)

    name = cells.value(NAME, "").replace("\n", " ").replace("\t", " ").strip()
    if not name:
        warnings.append(phrase(COMMON_WORDS["warn_nameless"]))
    if len(name) > LONGEST_NAME:
        for_notes.append(cells.values[NAME].cell)
    if for_notes:
        kept_labels = [cell.label or cell.text for cell in for_notes]
        warnings.append(phrase(COMMON_WORDS["warn_kept"], labels=_shorten_for_warning(kept_labels)))

    notes = "\n".join(map(_note_line, builder.unlisted + for_notes))
    return Arrival(
        character=character.but(name=name[:LONGEST_NAME] or "?"),
        texts={"background": cells.value(BACKGROUND, ""), "notes": notes},
        warnings=warnings,
        portrait=raw.portrait,
        exact=REST in cells.values,
    )


class _SheetBuilder:
    """The builder fills a sheet one value at a time, so that it can tell which cell would make the sheet invalid."""

    def __init__(self, game: "Game", ruleset: Ruleset, cells: SortedCells) -> None:
        self.game = game
        self.ruleset = ruleset
        self.cells = cells
        self.slots = cells.labels.slots
        self.sheet: SheetData = {}
        self.warnings: list[Text] = []
        # These hold the names that did not fit in their lists. They go to the notes, with a warning of their own.
        self.unlisted: list[Cell] = []

    def build(self) -> Character:
        """Returns a character that has the finished sheet. Its id and name are placeholders."""
        self._set_defaults()
        # "More (JSON)" goes first, so that a value that someone edited under its own label wins.
        if REST in self.cells.values:
            self._apply_or_reject(self.cells.value(REST), REST)
        for slot in self.slots.values():
            self._set_slot(slot)
        self._take_off_bonuses()
        self._add_field_skills()
        self._add_remarks()
        self._make_assumption()
        # The gauges go last, because their maximums follow from the rest of the sheet.
        gauges = [slot for slot in self.slots.values() if slot.kind == "gauge"]
        for gauge in sorted(gauges, key=lambda slot: self.game.import_export.gauge_order(slot.id, self.ruleset)):
            self._set_gauge(gauge)
        self._warn_of_missing_stats()
        return self._character()

    def _character(self) -> Character:
        """Returns a character with the sheet as it is so far."""
        character: Character = self.game.character_type(id="new", name="new", sheet=self.sheet)
        return character

    def _warn(self, term: str, **values: object) -> None:
        self.warnings.append(phrase(COMMON_WORDS[term], **values))

    def _try_patch(self, patch: Patch) -> bool:
        """Applies the patch if the sheet stays valid with it, and tells whether it did."""
        try:
            patched = merged(self.sheet, patch)
            self.game.character_type(id="new", name="new", sheet=patched)
        except (ValidationError, RecursionError):
            return False
        self.sheet = patched
        return True

    def _apply_or_reject(self, patch: Patch, slot_id: str) -> None:
        """Applies the patch for a slot. If the sheet cannot take it, the slot's cell is rejected and forgotten."""
        if not self._try_patch(patch):
            rejected = self.cells.values.pop(slot_id)
            self.cells.reject(rejected.cell, self.slots[slot_id], "cell_out_of_range")

    def _set_defaults(self) -> None:
        for slot in self.slots.values():
            if slot.default is not None:
                self.sheet = merged(self.sheet, patch_at(slot.id, slot.default))

    def _set_slot(self, slot: Slot) -> None:
        """Puts what the file gives for a list, a number, a choice or a house rule's text on the sheet."""
        if slot.id in self.cells.lists:
            self._set_list(slot)
            return
        if slot.id not in self.cells.values:
            return
        value = self.cells.value(slot.id)
        if slot.kind in ("number", "choice") and not slot.id.endswith(MAXIMUM):
            if slot.sparse and not value:
                value = None  # In a patch, None removes the key.
            self._apply_or_reject(patch_at(slot.id, value), slot.id)
        elif slot.id.startswith(OWN_TEXT):
            self._apply_or_reject(patch_at(slot.id, value), slot.id)

    def _set_list(self, slot: Slot) -> None:
        """Makes a list, such as the weapons, from the names that the file gives for it."""
        cells = self.cells.lists[slot.id]
        text = "\n".join(cell.text for cell in cells).strip()
        # Any rows that the sheet already has came from "More (JSON)", with all of their numbers.
        sheet = self._character().sheet
        exported_rows = sheet.model_dump(mode="json", include={slot.id})[slot.id]
        if rows.is_unchanged(text, exported_rows) and (exported_rows or not text):
            return

        row_type = get_args(type(sheet).model_fields[slot.id].annotation)[0]
        new_rows, left_out = self._match_names(slot, rows.split_names(text), exported_rows, row_type)
        if left_out:
            self._warn("warn_unlisted", label=slot.name, names=_shorten_for_warning(left_out))
            self.unlisted.append(Cell(cells[0].label, "、".join(left_out)))
        self.sheet = merged(self.sheet, {slot.id: new_rows})

    def _match_names(
        self, slot: Slot, names: list[str], exported_rows: list[rows.Row], row_type: type[BaseModel]
    ) -> tuple[list[rows.Row], list[str]]:
        """Returns the rows that the names make, and the names that make none.

        Each name stands or falls alone, so that one unknown weapon does not take the known ones with it.
        """
        library = self.ruleset.library(slot.id)
        matcher = rows.Matcher(exported_rows, library, row_type.model_fields)
        # Things that are counted, such as gear, are complete with only a name.
        needs_numbers = bool(library) and "count" not in row_type.model_fields
        new_rows: list[rows.Row] = []
        left_out = []
        not_in_library = []
        for name in names[:MOST_ROWS]:
            match = matcher.match(name)
            has_room = len(new_rows) + len(match.rows) <= MOST_ROWS
            if not match.rows or not has_room or not _is_valid_row(row_type, match.rows[0]):
                left_out.append(name)
                continue
            new_rows += match.rows
            if needs_numbers and not match.known:
                not_in_library.append(name)
        if not_in_library:
            self._warn("warn_unmatched", names=_shorten_for_warning(not_in_library))
        return new_rows, left_out + names[MOST_ROWS:]

    def _take_off_bonuses(self) -> None:
        """Takes off what the sheet's own rows, such as a bloodline, add to its stats, since a file holds totals."""
        for slot_id, bonus in self.game.import_export.bonuses(self._character()).items():
            if slot_id in self.cells.values:
                base = self.cells.value(slot_id) - bonus
                self._apply_or_reject(patch_at(slot_id, base), slot_id)

    def _add_field_skills(self) -> None:
        """Adds the skills that are taken for one field, such as `Crafts (joinery)`."""
        for (slot_id, field_name), (_, level, cell) in self.cells.field_skills.items():
            patch = self.game.import_export.field_skill_patch(self.sheet, slot_id, field_name, level.value)
            if not self._try_patch(patch):
                self.cells.reject(cell, self.slots[slot_id], "cell_out_of_range")
            elif level.says_more:
                self.cells.annotated.append(CellFigure(f"{slot_id}:{field_name}", level, cell))

    def _add_remarks(self) -> None:
        """Sends what stands beside a number to the notes, unless the game has a place for it on the sheet."""
        for position, (slot_id, figure, cell) in enumerate(self.cells.annotated):
            if figure.remarks and position < MOST_ROWS:
                patch = self.game.import_export.remarks_patch(self.sheet, slot_id, list(figure.remarks))
                if patch and self._try_patch(patch):
                    continue
            self.cells.for_notes.append(cell)

    def _make_assumption(self) -> None:
        """Lets the game fill in something that the file leaves unsaid."""
        assumption = self.game.import_export.assumption(self._character(), self.cells.values)
        if assumption:
            self.sheet = merged(self.sheet, assumption.patch)
            self.warnings.append(assumption.warning)

    def _meters(self) -> dict[str, Meter]:
        return self.game.import_export.gauges(self._character(), self.ruleset)

    def _set_gauge(self, gauge: Slot) -> None:
        """Sets the maximum and then the value of a gauge. If this character has no such gauge, both go to the notes."""
        meter = self._meters().get(gauge.id)
        if meter is None:
            for slot_id in (gauge.id, gauge.id + MAXIMUM):
                if slot_id in self.cells.values:
                    self.cells.for_notes.append(self.cells.values[slot_id].cell)
            return
        self._set_maximum(gauge, meter.max)

        meter = self._meters()[gauge.id]
        value = self.cells.value(gauge.id)
        if value is not None and value != meter.current:
            self._apply_or_reject(self.game.import_export.value_patch(gauge.id, meter, value), gauge.id)

    def _set_maximum(self, gauge: Slot, usual_maximum: int) -> None:
        """Keeps a maximum that differs from the one that the rules work out, and warns of it."""
        values = self.cells.values
        maximum_id = gauge.id + MAXIMUM
        # A lone number for a gauge such as HP must also be its maximum, if it is more than the usual one.
        is_overfull = self.game.import_export.starts_full(gauge.id) and self.cells.value(gauge.id, 0) > usual_maximum
        if is_overfull and maximum_id not in values:
            values[maximum_id] = values[gauge.id]

        maximum = self.cells.value(maximum_id)
        if maximum is None or maximum == usual_maximum:
            return
        self._apply_or_reject(self.game.import_export.maximum_patch(gauge.id, maximum), maximum_id)
        was_accepted = maximum_id in values
        if was_accepted:
            self._warn("warn_maximum", label=gauge.name, given=maximum, usual=usual_maximum)

    def _warn_of_missing_stats(self) -> None:
        """Warns of the main stats that the file does not give."""
        missing = []
        for slot in self.slots.values():
            if slot.is_main_stat and slot.id not in self.cells.values:
                missing.append(slot.name)
        if missing:
            self._warn("warn_missing", labels=missing)


def _without_derived_values(game: "Game", ruleset: Ruleset, character: Character, cells: list[Cell]) -> list[Cell]:
    """Returns the cells without repeats, and without those that only give a number that follows from the sheet."""
    derived = {("initiative", game.import_export.initiative(character, ruleset))}
    for name, value in (*game.sheet.labels(character, ruleset), *game.import_export.derived(character, ruleset)):
        for spelling in spellings(name):
            derived.add((spelling, value))

    remaining = []
    for cell in dict.fromkeys(cells):
        label = fold(cell.label[:LONGEST_COMPARED_LABEL])
        if (label, read_number(cell.text)) not in derived:
            remaining.append(cell)
    return remaining


def _is_valid_row(row_type: type[BaseModel], row: rows.Row) -> bool:
    try:
        row_type.model_validate(row)
    except ValidationError:
        return False
    return True


def _shorten_for_warning(names: list[str]) -> list[str]:
    """Returns as many of the names as a warning can list, each cut short and given once."""
    short_names = list(dict.fromkeys(name[:LONGEST_NAME_IN_WARNING] for name in names))
    if len(short_names) > MOST_NAMES_IN_WARNING:
        return [*short_names[:MOST_NAMES_IN_WARNING], "…"]
    return short_names


def _note_line(cell: Cell) -> str:
    if cell.label and cell.text:
        return f"{cell.label}: {cell.text}"
    return cell.label or cell.text
