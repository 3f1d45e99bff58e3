"""Recognising a label, however it is spelled."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from rules.core.base import half_width
from rules.core.import_export.slots import Slot
from rules.core.ruleset import Ruleset
from rules.core.text import COMMON_WORDS, Language, Name, Text, phrase, say

if TYPE_CHECKING:
    from rules.core.game import Game

NAME, BACKGROUND, REST = "name", "background", "rest"
MAXIMUM = " max"
COMMON = (
    Slot(
        NAME,
        COMMON_WORDS["sheet_name"],
        (COMMON_WORDS["name"], "名字", "角色", "角色名", "角色名稱", "角色名称", "character"),
        "text",
    ),
    Slot("money", COMMON_WORDS["money"], sparse=True),
)
CLOSING = (
    Slot(BACKGROUND, COMMON_WORDS["background"], kind="text"),
    Slot(REST, COMMON_WORDS["sheet_rest"], kind="text"),
)
OWN_TEXT = "own_texts."
LONGEST_LABEL = 120
TOTALS = (
    *("total", "totals", "final", "合計", "合计", "總計", "总计", "總和", "总和"),
    *("總值", "总值", "最終", "最终", "最終值", "最终值"),
)
IN_FIELD = re.compile(r"\W*([^-–—·・:_/(\[【]+)[-–—·・:_/(\[【] *([^()\[\]【】.]+?)[)\]】]?")


def folded(label: str) -> str:
    return _folded_label(label) if len(label) <= LONGEST_LABEL else _folded(label)


def _folded(text: str) -> str:
    return re.sub(r"[\W_]+", "", half_width(text).casefold())


_folded_label = lru_cache(maxsize=4096)(_folded)


def spellings(*names: Name) -> Iterator[str]:
    for name in names:
        yield from map(folded, (name.en, name.hant, name.hans) if isinstance(name, Text) else (name,))


def own_slots(ruleset: Ruleset) -> Iterator[Slot]:
    for key, own in ruleset.own_values.items():
        if own.shown_as == "own_text":
            yield Slot(f"{OWN_TEXT}{key}", own.name, kind="text", coded=False)
        else:
            yield Slot(f"own_numbers.{key}", own.name, blank=own.starts_at, coded=False)


class Labels:
    def __init__(self, game: "Game", ruleset: Any) -> None:
        sheet: Any = game.character_type.model_fields["sheet"].annotation
        rows = [Slot(name, game.words[name], kind="rows") for name in sheet.lists()]
        self.slots: dict[str, Slot] = {}
        for slot in (COMMON[0], *game.import_export.slots(ruleset), *COMMON[1:], *rows, *own_slots(ruleset), *CLOSING):
            self.slots[slot.id] = slot
            if slot.kind == "gauge":
                names = [phrase(COMMON_WORDS["maximum_of"], name=each) for each in (slot.name, slot.id)]
                self.slots[slot.id + MAXIMUM] = Slot(slot.id + MAXIMUM, names[0], (names[1], f"max {slot.id}"))
        self._ids: dict[str, str] = {folded(key): key for key in self.slots}
        for slot in self.slots.values():
            known, code = list(spellings(slot.name, *slot.aliases)), folded(slot.id.rpartition(".")[2]) * slot.coded
            for spelling in (*known, code, *(code + each for each in known), *(each + code for each in known)):
                self._ids.setdefault(spelling, slot.id)
        self._ids.pop("", None)
        for spelling, key in list(self._ids.items()):
            if self.slots[key].expected:
                for total in TOTALS:
                    self._ids.setdefault(spelling + total, key)

    def find(self, label: str) -> Slot | None:
        return self.slots.get(self._ids.get(folded(label), "")) if len(label) <= LONGEST_LABEL else None

    def find_field(self, label: str) -> tuple[Slot, str] | None:
        """The skill and the field in a label such as `手藝-木工` or `Crafts (joinery)`."""
        parts = IN_FIELD.fullmatch(half_width(label)) if len(label) <= LONGEST_LABEL else None
        slot = self.find(parts[1]) if parts else None
        return (slot, parts[2].strip()) if parts and slot and slot.by_field else None

    def knows(self, label: str) -> bool:
        return bool(self.find(label) or self.find_field(label))

    def is_main(self, label: str) -> bool:
        """Whether it names one of the stats that every character has."""
        slot = self.find(label)
        return slot is not None and slot.expected

    def written(self, slot: Slot, language: Language) -> str:
        """Its name, unless house rules have made that another's too, or put marks in it that other tools trip on."""
        name = say(slot.name, language)
        return name if self.find(name) is slot and not re.search(r"[{}:：;\]~]", name) else slot.id
