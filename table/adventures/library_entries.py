"""Finds the library entries of adventures that wait to be shared, and those that a sheet needs.

Players read every library but the foes'. So the other libraries' entries wait until the GM shares them. Those that a
sheet names by their keys are meanwhile in the ruleset's `withheld`, where only that sheet finds them.
"""

from collections.abc import Iterator
from typing import Any

from core.storage.snapshot import Snapshot
from rules.core.ruleset import Entries, Ruleset
from table.adventures.arrivals import arrivals_in

FOES = "foes"
OWN_VALUES = "own_values"


def with_entries(ruleset: Ruleset, entries: Entries) -> Ruleset:
    """Returns a ruleset with those of the entries whose keys it lacks."""
    rules = ruleset.model_dump(mode="json")
    for section, added in entries.items():
        for key, entry in added.items():
            rules[section].setdefault(key, entry)
    return ruleset.model_validate(rules).following(ruleset)


def waiting_entries(snapshot: Snapshot) -> Entries:
    """Returns the library entries that adventures have brought, and that still wait to be shared."""
    brought = [arrival.library for arrival in arrivals_in(snapshot)]
    waiting: Entries = {}
    # A sheet that stayed when its adventure was taken out still has its withheld entries.
    for library in [*brought, snapshot.ruleset.withheld]:
        for section, entries in library.items():
            for key, entry in entries.items():
                # A foe arrives at once, so one that is missing has been removed by the GM.
                if section != FOES and key not in snapshot.ruleset.library(section):
                    waiting.setdefault(section, {}).setdefault(key, entry)
    return waiting


def fields_naming_entries(ruleset: Ruleset) -> dict[str, list[str]]:
    """Returns the libraries whose keys a field may hold, by the field's name."""
    sections_by_field: dict[str, list[str]] = {"own_numbers": [OWN_VALUES], "own_texts": [OWN_VALUES]}
    for field in ("adjust", "modifiers"):
        sections_by_field[field] = list(ruleset.named_in_chat)
    for field, section in ruleset.named_on_sheets.items():
        sections_by_field.setdefault(field, []).append(section)
    references = ruleset.references()
    for section in ruleset.libraries():
        sections_by_field.setdefault(section, []).append(section)
        for field, names_by_key in references.items():
            if names_by_key and names_by_key.keys() == ruleset.library(section).keys():
                sections_by_field.setdefault(field, []).append(section)
    return sections_by_field


def _strings_by_field(value: Any, field: str = "") -> Iterator[tuple[str, str]]:
    """Yields each key and each text in some JSON, after the name of the field that holds it."""
    if isinstance(value, dict):
        for key, child in value.items():
            yield field, key
            yield from _strings_by_field(child, key)
    elif isinstance(value, list):
        for child in value:
            yield from _strings_by_field(child, field)
    elif isinstance(value, str):
        yield field, value


def needed_by(contents: list[Any], entries: Entries, ruleset: Ruleset) -> Entries:
    """Returns those of the entries that the JSON of some sheets or the like names, with all that those name in turn."""
    sections_by_field = fields_naming_entries(ruleset)
    needed: Entries = {}
    unread = list(contents)
    while unread:
        for field, key in _strings_by_field(unread.pop(0)):
            for section in sections_by_field.get(field, ()):
                # A sheet keeps an own value that the library lacks, and an NPC is a copy of its foe.
                if section in (OWN_VALUES, FOES) or key in needed.get(section, ()):
                    continue
                if key in entries.get(section, ()):
                    needed.setdefault(section, {})[key] = entries[section][key]
                    unread.append(entries[section][key])
    return needed
