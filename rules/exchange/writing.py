"""Writing a sheet out. Effects are left off, so that what comes back is the sheet and not the moment."""

import json
from dataclasses import dataclass
from functools import reduce
from typing import TYPE_CHECKING, Any

from rules.base import merged
from rules.characters import Character
from rules.exchange import rows
from rules.exchange.labels import BACKGROUND, MAXIMUM, NAME, REST, Labels
from rules.exchange.slots import Macro
from rules.text import Language, say

if TYPE_CHECKING:
    from rules.game import Game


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
        return [(self.labels[key], value) for key, value in self.values.items() if key not in apart and value != ""]


def patch_at(path: str, value: Any) -> dict[str, Any]:
    patch: dict[str, Any] = reduce(lambda inner, step: {step: inner}, reversed(path.split(".")), value)
    return patch


def _value_at(sheet: Any, path: str) -> Any:
    return reduce(lambda part, step: (part or {}).get(step), path.split("."), sheet)


def _anonymous(listed: list[rows.Values]) -> list[rows.Values]:
    return [row | {"id": None} for row in listed]


def write_out(game: "Game", ruleset: Any, character: Character, background: str, language: Language) -> Written:
    character, labels = character.but(effects=()), Labels(game, ruleset)
    sheet, rest = (
        character.sheet.model_dump(mode="json"),
        character.sheet.model_dump(mode="json", exclude_defaults=True),
    )
    gauges = game.exchange.gauges(character, ruleset)
    values: dict[str, int | str] = dict.fromkeys(labels.slots, "")
    values[NAME], values[BACKGROUND] = character.name, background
    for key, meter in gauges.items():
        values[key], values[key + MAXIMUM] = meter.current, meter.max
    carried = [name for key, name in game.exchange.gauge_fields.items() if key in gauges]
    for key, slot in labels.slots.items():
        value = _value_at(sheet, key)
        if slot.kind == "number" and not key.endswith(MAXIMUM):
            values[key] = slot.blank if value is None else value
        elif slot.kind == "choice" and value in slot.options:
            values[key] = say(slot.options[value], language)
        elif slot.kind == "rows":
            values[key] = text = rows.written(value, language)
            if _anonymous(rows.read(text, [], ruleset.library(key))) != _anonymous(value) or _linked(sheet, value):
                continue
        else:
            continue
        carried.append(key)
    for path in carried:
        rest = merged(rest, patch_at(path, None))
    if left := {key: value for key, value in rest.items() if value != {}}:
        values[REST] = json.dumps(left, ensure_ascii=False, separators=(",", ":"))
    return Written(
        values=values,
        labels={key: labels.written(slot, language) for key, slot in labels.slots.items()},
        gauges=list(gauges),
        unremarkable={REST, *(key for key, slot in labels.slots.items() if slot.sparse and not values[key])},
        derived={say(name, language): value for name, value in game.exchange.derived(character, ruleset)},
        palette=game.exchange.palette(character, ruleset, language),
        initiative=game.exchange.initiative(character),
    )


def _linked(sheet: dict[str, Any], listed: list[rows.Values]) -> bool:
    """Whether another row names one of these by its id, as a power names the pool that pays for it."""
    whole = json.dumps(sheet)
    return any(whole.count(f'"{row["id"]}"') > 1 for row in listed if row["id"])
