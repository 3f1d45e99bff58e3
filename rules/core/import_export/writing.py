"""Writing a sheet out. Effects are left off, so that what comes back is the sheet and not the moment."""

import json
import re
from dataclasses import dataclass, field
from functools import reduce
from typing import TYPE_CHECKING, Any

from rules.characters import Character
from rules.core.base import merged
from rules.core.import_export import rows
from rules.core.import_export.labels import BACKGROUND, MAXIMUM, NAME, OWN_TEXT, REST, Labels
from rules.core.import_export.slots import Macro, Slot
from rules.core.text import COMMON_WORDS, Language, Name, phrase, say

if TYPE_CHECKING:
    from rules.core.game import Game


@dataclass(frozen=True)
class Written:
    values: dict[str, int | str]
    """By slot id, in the order of the slots."""
    labels: dict[str, str]
    gauges: list[str]
    unremarkable: set[str]
    derived: dict[str, int]
    palette: list[Macro]
    initiative: int
    field_skills: dict[str, int] = field(default_factory=dict)
    """For the brief list. In the full one they are among the rest."""

    @property
    def name(self) -> str:
        return str(self.values[NAME])

    @property
    def background(self) -> str:
        return str(self.values[BACKGROUND])

    def meters(self) -> list[tuple[str, int, int]]:
        return [(self.labels[key], int(self.values[key]), int(self.values[key + MAXIMUM])) for key in self.gauges]

    def plain(self, brief: bool = False) -> list[tuple[str, int | str]]:
        """All that has no place of its own in other tools, as labels and values. People get the `brief` list."""
        apart = {
            NAME,
            BACKGROUND,
            *self.gauges,
            *(key + MAXIMUM for key in self.gauges),
            *(self.unremarkable if brief else ()),
        }
        listed = [(self.labels[key], value) for key, value in self.values.items() if key not in apart and value != ""]
        return [*listed, *self.field_skills.items()] if brief else listed


def patch_at(path: str, value: Any) -> dict[str, Any]:
    patch: dict[str, Any] = reduce(lambda inner, step: {step: inner}, reversed(path.split(".")), value)
    return patch


def _value_at(sheet: Any, path: str) -> Any:
    return reduce(lambda part, step: (part or {}).get(step), path.split("."), sheet)


def _means_the_same_elsewhere(slot: Slot, value: Any, shipped: dict[str, Slot]) -> bool:
    """Whether a campaign without this one's house rules would know the label, and the option, by name."""
    usual = shipped.get(slot.id)
    return usual is not None and usual.name == slot.name and usual.options.get(value) == slot.options.get(value)


def _without_ids(listed: list[rows.Values], sheet: dict[str, Any]) -> list[rows.Values]:
    if _linked(sheet, listed):
        return listed
    return [{key: value for key, value in row.items() if key != "id"} for row in listed]


def _field_skills(skills: list[tuple[Name, Name, int]], labels: Labels, language: Language) -> dict[str, int]:
    written = {}
    for skill, name, level in skills:
        label = say(phrase(COMMON_WORDS["labelled_field"], skill=skill, field=name), language)
        # A field that is named only in signs would be read as the skill itself.
        if not labels.find(label):
            written[re.sub("[:：=]", " ", label)] = level
    return written


def write_out(game: "Game", ruleset: Any, character: Character, background: str, language: Language) -> Written:
    character, labels = character.at_rest(), Labels(game, ruleset)
    sheet, rest = (
        character.sheet.model_dump(mode="json"),
        character.sheet.model_dump(mode="json", exclude_defaults=True),
    )
    gauges, given = game.import_export.gauges(character, ruleset), game.import_export.given(character)
    values: dict[str, int | str] = dict.fromkeys(labels.slots, "")
    values[NAME], values[BACKGROUND] = character.name, background
    for key, meter in gauges.items():
        values[key], values[key + MAXIMUM] = meter.current, meter.max
    shipped, carried = Labels(game, game.starter_ruleset).slots, []
    for key, slot in labels.slots.items():
        value = _value_at(sheet, key)
        if slot.kind == "rows":
            # A name alone would be looked up in the library of whichever campaign reads it, so the rows go too.
            values[key] = rows.written(value, language)
            if value:
                rest[key] = _without_ids(rest[key], sheet)
            continue
        if slot.kind == "number" and not key.endswith(MAXIMUM):
            values[key] = (slot.blank if value is None else value) + given.get(key, 0)
        elif slot.kind == "choice" and value in slot.options:
            values[key] = say(slot.options[value], language)
        elif key.startswith(OWN_TEXT):
            values[key] = value or ""
        else:
            continue
        if _means_the_same_elsewhere(slot, value, shipped):
            carried.append(key)
    gauges_elsewhere = game.import_export.gauges(character, game.starter_ruleset)
    carried += [
        name for key, name in game.import_export.gauge_fields.items() if key in gauges and key in gauges_elsewhere
    ]
    for path in carried:
        rest = merged(rest, patch_at(path, None))
    rest |= game.import_export.stated(character)
    if left := {key: value for key, value in rest.items() if value != {}}:
        values[REST] = json.dumps(left, ensure_ascii=False, separators=(",", ":"))
    return Written(
        values=values,
        labels={key: labels.written(slot, language) for key, slot in labels.slots.items()},
        gauges=list(gauges),
        unremarkable={REST, *(key for key, slot in labels.slots.items() if slot.sparse and not values[key])},
        derived={say(name, language): value for name, value in game.import_export.derived(character, ruleset)},
        palette=game.import_export.palette(character, ruleset, language),
        initiative=game.import_export.initiative(character),
        field_skills=_field_skills(game.import_export.field_skills(character, ruleset), labels, language),
    )


def _linked(sheet: dict[str, Any], listed: list[rows.Values]) -> bool:
    """Whether another row names one of these by its id, as a power names the pool that pays for it."""
    whole = json.dumps(sheet)
    return any(whole.count(f'"{row["id"]}"') > 1 for row in listed if row.get("id"))
