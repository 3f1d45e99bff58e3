"""Finds the slot, or value of a sheet, that a label in a file names, however the label is spelled."""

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

# These are the ids of the slots that every game has.
NAME = "name"
BACKGROUND = "background"
REST = "rest"
"""This slot holds, as JSON, all of the sheet that no other slot carries. Its label is "More (JSON)"."""
MAXIMUM = " max"
"""The maximum of a gauge has a slot of its own, whose id is the gauge's with this after it."""
OWN_TEXT = "own_texts."
"""The id of a text field that house rules added starts with this."""

NAME_ALIASES = (COMMON_WORDS["name"], "名字", "角色", "角色名", "角色名稱", "角色名称", "character")
NAME_SLOT = Slot(NAME, COMMON_WORDS["sheet_name"], NAME_ALIASES, kind="text")
MONEY_SLOT = Slot("money", COMMON_WORDS["money"], sparse=True)
BACKGROUND_SLOT = Slot(BACKGROUND, COMMON_WORDS["background"], kind="text")
REST_SLOT = Slot(REST, COMMON_WORDS["sheet_rest"], kind="text")

LONGEST_LABEL = 120
TOTALS = (
    *("total", "totals", "final", "合計", "合计", "總計", "总计", "總和", "总和"),
    *("總值", "总值", "最終", "最终", "最終值", "最终值"),
)
SKILL_AND_FIELD = re.compile(r"\W*(?P<skill>[^-–—·・:_/(\[【]+)[-–—·・:_/(\[【] *(?P<field>[^()\[\]【】.]+?)[)\]】]?")
MARKS_THAT_BREAK_OTHER_TOOLS = re.compile(r"[{}:：;\]~]")


def fold(text: str) -> str:
    """Returns the form in which labels are compared: half-width, case-folded, and without spaces or punctuation."""
    if len(text) > LONGEST_LABEL:
        return _fold(text)  # A long text would fill the cache's memory.
    return _fold_cached(text)


def _fold(text: str) -> str:
    return re.sub(r"[\W_]+", "", half_width(text).casefold())


_fold_cached = lru_cache(maxsize=4096)(_fold)


def translations(name: Name) -> tuple[str, ...]:
    """Returns the name in every language that it has."""
    if isinstance(name, Text):
        return name.en, name.hant, name.hans
    return (name,)


def spellings(*names: Name) -> Iterator[str]:
    """Yields each name in every language, folded for comparison."""
    for name in names:
        for translation in translations(name):
            yield fold(translation)


def own_slots(ruleset: Ruleset) -> Iterator[Slot]:
    """Yields a slot for each field or gauge that the campaign's house rules add to the sheet."""
    for key, own_value in ruleset.own_values.items():
        if own_value.shown_as == "own_text":
            yield Slot(f"{OWN_TEXT}{key}", own_value.name, kind="text", coded=False)
        else:
            yield Slot(f"own_numbers.{key}", own_value.name, blank=own_value.starts_at, coded=False)


def _all_slots(game: "Game", ruleset: Ruleset) -> dict[str, Slot]:
    """Returns every slot of a game's sheet by its id, in the order in which they are exported."""
    sheet_type: Any = game.character_type.model_fields["sheet"].annotation
    ordered = [NAME_SLOT, *game.import_export.slots(ruleset), MONEY_SLOT]
    for list_name in sheet_type.lists():
        ordered.append(Slot(list_name, game.words[list_name], kind="rows"))
    ordered += [*own_slots(ruleset), BACKGROUND_SLOT, REST_SLOT]

    slots = {}
    for slot in ordered:
        slots[slot.id] = slot
        if slot.kind == "gauge":
            maximum = _maximum_slot(slot)
            slots[maximum.id] = maximum
    return slots


def _maximum_slot(gauge: Slot) -> Slot:
    name = phrase(COMMON_WORDS["maximum_of"], name=gauge.name)
    name_by_id = phrase(COMMON_WORDS["maximum_of"], name=gauge.id)
    return Slot(gauge.id + MAXIMUM, name, aliases=(name_by_id, f"max {gauge.id}"))


def _slot_spellings(slot: Slot) -> list[str]:
    """Returns the folded labels of a slot: its names, its code, and both together, as in `PHY體力` and `體力PHY`."""
    names = list(spellings(slot.name, *slot.aliases))
    if not slot.coded:
        return names
    code = fold(slot.id.rpartition(".")[2])
    labels = [*names, code]
    for name in names:
        labels += [code + name, name + code]
    return labels


def _index_by_spelling(slots: dict[str, Slot]) -> dict[str, Slot]:
    """Returns the slot that each folded label names. An id wins over a name, and an earlier slot over a later one."""
    index = {fold(slot.id): slot for slot in slots.values()}
    for slot in slots.values():
        for spelling in _slot_spellings(slot):
            index.setdefault(spelling, slot)
    index.pop("", None)

    # A column such as "力量總計" or "Strength total" holds the main stat itself.
    for spelling, slot in list(index.items()):
        if slot.is_main_stat:
            for total in TOTALS:
                index.setdefault(spelling + total, slot)
    return index


class Labels:
    """This holds the slots of one game under one campaign's house rules, and looks them up by label."""

    def __init__(self, game: "Game", ruleset: Ruleset) -> None:
        self.slots = _all_slots(game, ruleset)
        self._by_spelling = _index_by_spelling(self.slots)

    def find(self, label: str) -> Slot | None:
        """Returns the slot that the label names, or None."""
        if len(label) > LONGEST_LABEL:
            return None
        return self._by_spelling.get(fold(label))

    def find_field(self, label: str) -> tuple[Slot, str] | None:
        """Returns the skill and the field in a label such as `手藝-木工` or `Crafts (joinery)`, or None."""
        if len(label) > LONGEST_LABEL:
            return None
        match = SKILL_AND_FIELD.fullmatch(half_width(label))
        if match is None:
            return None
        skill = self.find(match["skill"])
        if skill is None or not skill.by_field:
            return None
        return skill, match["field"].strip()

    def knows(self, label: str) -> bool:
        """Tells whether the label names a slot, or a skill with its field."""
        return bool(self.find(label) or self.find_field(label))

    def is_main_stat(self, label: str) -> bool:
        """Tells whether the label names one of the stats that every character has."""
        slot = self.find(label)
        return slot is not None and slot.is_main_stat

    def export_label(self, slot: Slot, language: Language) -> str:
        """Returns the label under which a slot is exported, which is usually its name.

        The id is used if house rules gave the name to another slot too, or put marks in it that other tools trip on.
        """
        name = say(slot.name, language)
        if self.find(name) is not slot or MARKS_THAT_BREAK_OTHER_TOOLS.search(name):
            return slot.id
        return name
