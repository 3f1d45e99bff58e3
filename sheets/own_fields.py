"""Reads the fields and gauges that a campaign's house rules add to every sheet, which are called its own values."""

from typing import Any, TypedDict

from rules.characters import Character
from rules.core.figures import Gauge
from rules.core.growth import own_values
from rules.core.import_export.labels import own_slots
from rules.core.import_export.slots import Slot
from rules.core.ruleset import Ruleset
from rules.core.text import Name


class OwnField(TypedDict):
    """This is one of the campaign's own values, as a sheet shows it."""

    id: str
    name: Name
    path: str
    """This is the value's dotted path in the sheet."""
    value: int | str
    gauge: Gauge | None


def value_in_slot(character: Character, slot: Slot) -> int | str:
    """Returns the number or text at a slot's dotted path in the sheet, or the slot's blank value if there is none."""
    part: Any = character.sheet.model_dump()
    for name in slot.id.split("."):
        part = part.get(name, {})
    if part == {}:
        return "" if slot.kind == "text" else slot.blank
    value: int | str = part
    return value


def own_fields(character: Character, ruleset: Ruleset) -> list[OwnField]:
    """Returns what the character has in each of the campaign's own values, in the order of the house rules."""
    gauges = {gauge.id: gauge for gauge in own_values.gauges(character, ruleset)}
    fields = []
    for (value_id, own_value), slot in zip(ruleset.own_values.items(), own_slots(ruleset), strict=True):
        value = value_in_slot(character, slot)
        gauge = gauges[value_id] if own_value.shown_as == "own_gauge" else None
        fields.append(OwnField(id=value_id, name=own_value.name, path=slot.id, value=value, gauge=gauge))
    return fields
