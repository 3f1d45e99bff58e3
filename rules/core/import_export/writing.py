"""Turns a character into labels and values. Effects are left off, so that an import gets the lasting sheet back.

A slot is one value of a sheet that a file can hold, such as the name or a stat. A label is a text that names a slot.
"""

import json
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from rules.characters import Character
from rules.core.base import merged
from rules.core.import_export import rows
from rules.core.import_export.labels import BACKGROUND, MAXIMUM, NAME, OWN_TEXT, REST, Labels
from rules.core.import_export.slots import FieldSkill, Macro, Patch, SheetData, Slot
from rules.core.ruleset import Ruleset
from rules.core.text import COMMON_WORDS, Language, phrase, say

if TYPE_CHECKING:
    from rules.core.game import Game


class ExportedGauge(NamedTuple):
    """This is a gauge, such as HP, as other tools show it."""

    label: str
    value: int
    maximum: int


@dataclass(frozen=True)
class ExportedCharacter:
    """This is a character in one language, ready to be written in any format."""

    values: dict[str, int | str]
    """These are by slot id, in the order of the slots. A slot that does not apply holds an empty text."""
    labels: dict[str, str]
    """These are by slot id too."""
    gauge_ids: list[str]
    unremarkable_ids: set[str]
    """A person need not read these slots, which are "More (JSON)" and zeros such as untrained skills."""
    derived: dict[str, int]
    palette: list[Macro]
    initiative: int
    field_skills: dict[str, int]
    """These are levels by label, for the brief list. In the full list they are inside "More (JSON)"."""

    @property
    def name(self) -> str:
        return str(self.values[NAME])

    @property
    def background(self) -> str:
        return str(self.values[BACKGROUND])

    def gauges(self) -> list[ExportedGauge]:
        gauges = []
        for gauge_id in self.gauge_ids:
            value = int(self.values[gauge_id])
            maximum = int(self.values[gauge_id + MAXIMUM])
            gauges.append(ExportedGauge(self.labels[gauge_id], value, maximum))
        return gauges

    def full_list(self) -> list[tuple[str, int | str]]:
        """Returns every label and value but the name, background and gauges, which other tools have places for."""
        return self._list_without(set())

    def brief_list(self) -> list[tuple[str, int | str]]:
        """Returns the part of the full list that a person would want to read, and then the field skills."""
        return [*self._list_without(self.unremarkable_ids), *self.field_skills.items()]

    def _list_without(self, slot_ids: set[str]) -> list[tuple[str, int | str]]:
        """Returns the labels and values, without these slots, the empty ones, the name, background and gauges."""
        left_out = {NAME, BACKGROUND, *slot_ids}
        for gauge_id in self.gauge_ids:
            left_out |= {gauge_id, gauge_id + MAXIMUM}
        pairs = []
        for slot_id, value in self.values.items():
            if slot_id not in left_out and value != "":
                pairs.append((self.labels[slot_id], value))
        return pairs


def export_character(
    game: "Game", ruleset: Ruleset, character: Character, background: str, language: Language
) -> ExportedCharacter:
    """Returns the character, as it would be without its effects, as labels and values in one language."""
    character = character.without_temporary_effects()
    labels = Labels(game, ruleset)
    sheet = character.sheet.model_dump(mode="json")
    gauges = game.import_export.gauges(character, ruleset)
    bonuses = game.import_export.bonuses(character)

    values: dict[str, int | str] = {}
    for slot in labels.slots.values():
        values[slot.id] = _exported_value(slot, sheet, bonuses, language)
    values[NAME] = character.name
    values[BACKGROUND] = background
    for gauge_id, meter in gauges.items():
        values[gauge_id] = meter.current
        values[gauge_id + MAXIMUM] = meter.max
    rest = _rest_of_sheet(game, character, sheet, labels, list(gauges))
    if rest:
        values[REST] = json.dumps(rest, ensure_ascii=False, separators=(",", ":"))

    slot_labels = {}
    unremarkable_ids = {REST}
    for slot in labels.slots.values():
        slot_labels[slot.id] = labels.export_label(slot, language)
        if slot.sparse and not values[slot.id]:
            unremarkable_ids.add(slot.id)

    return ExportedCharacter(
        values=values,
        labels=slot_labels,
        gauge_ids=list(gauges),
        unremarkable_ids=unremarkable_ids,
        derived={say(name, language): value for name, value in game.import_export.derived(character, ruleset)},
        palette=game.import_export.palette(character, ruleset, language),
        initiative=game.import_export.initiative(character, ruleset),
        field_skills=_label_field_skills(game.import_export.field_skills(character, ruleset), labels, language),
    )


def patch_at(path: str, value: object) -> Patch:
    """Returns the patch that sets one value by its dotted path: `stats.PHY` and 17 give `{"stats": {"PHY": 17}}`."""
    *parents, last_key = path.split(".")
    patch: Patch = {last_key: value}
    for key in reversed(parents):
        patch = {key: patch}
    return patch


def _value_at(sheet: SheetData, path: str) -> Any:
    """Returns the value at a dotted path, or None if the sheet has none there."""
    value: Any = sheet
    for key in path.split("."):
        if not value:
            return None
        value = value.get(key)
    return value


def _is_single_field(slot: Slot, stored: object) -> bool:
    """Tells whether the slot exports one field of the sheet: a number, a known option or a house rule's text."""
    if slot.kind == "number":
        return not slot.id.endswith(MAXIMUM)
    if slot.kind == "choice":
        return stored in slot.options
    return slot.id.startswith(OWN_TEXT)


def _exported_value(slot: Slot, sheet: SheetData, bonuses: dict[str, int], language: Language) -> int | str:
    """Returns what the sheet holds for a slot. The result is empty for a slot such as a gauge, which is not stored."""
    stored = _value_at(sheet, slot.id)
    if slot.kind == "rows":
        return rows.join_names(stored, language)
    if not _is_single_field(slot, stored):
        return ""
    if slot.kind == "number":
        base: int = slot.blank if stored is None else stored
        return base + bonuses.get(slot.id, 0)
    if slot.kind == "choice":
        return say(slot.options[stored], language)
    return stored or ""


def _rest_of_sheet(
    game: "Game", character: Character, sheet: SheetData, labels: Labels, gauge_ids: list[str]
) -> SheetData:
    """Returns what goes in "More (JSON)": all that a campaign with other house rules could not tell from the labels."""
    rest = character.sheet.model_dump(mode="json", exclude_defaults=True)
    standard_slots = Labels(game, game.starter_ruleset).slots
    for slot in labels.slots.values():
        stored = _value_at(sheet, slot.id)
        if slot.kind == "rows":
            # A name alone would be looked up in the library of whichever campaign reads it, so the rows stay.
            if stored:
                rest[slot.id] = _without_unused_ids(rest[slot.id], sheet)
        elif _is_single_field(slot, stored) and _means_the_same_elsewhere(slot, stored, standard_slots):
            rest = merged(rest, patch_at(slot.id, None))

    standard_gauges = game.import_export.gauges(character, game.starter_ruleset)
    for gauge_id, field_name in game.import_export.gauge_fields.items():
        if gauge_id in gauge_ids and gauge_id in standard_gauges:
            rest = merged(rest, patch_at(field_name, None))

    rest |= game.import_export.always_exported(character)
    return {key: value for key, value in rest.items() if value != {}}


def _means_the_same_elsewhere(slot: Slot, stored: Any, standard_slots: dict[str, Slot]) -> bool:
    """Tells whether a campaign without this one's house rules would know the label, and the option, by name."""
    standard = standard_slots.get(slot.id)
    if standard is None or standard.name != slot.name:
        return False
    return standard.options.get(stored) == slot.options.get(stored)


def _without_unused_ids(list_rows: list[rows.Row], sheet: SheetData) -> list[rows.Row]:
    """Returns the rows without their ids, unless another row refers to one, as a power does to its energy pool."""
    sheet_json = json.dumps(sheet)
    for row in list_rows:
        if row.get("id") and sheet_json.count(f'"{row["id"]}"') > 1:
            return list_rows
    bare_rows = []
    for row in list_rows:
        bare_rows.append({key: value for key, value in row.items() if key != "id"})
    return bare_rows


def _label_field_skills(skills: list[FieldSkill], labels: Labels, language: Language) -> dict[str, int]:
    """Returns the level of each field skill, under a label such as `手藝-木工`."""
    levels = {}
    for skill, field_name, level in skills:
        label = say(phrase(COMMON_WORDS["labelled_field"], skill=skill, field=field_name), language)
        # A field that is named only in punctuation would be read back as the skill itself.
        if labels.find(label):
            continue
        # In a line of text, any of these marks would end the label.
        label = re.sub("[:：=]", " ", label)
        levels[label] = level
    return levels
