"""Reads and changes the gauges and numbers that a campaign has added to its sheets.

The ruleset defines them in `own_values`, and each sheet stores its numbers in `own_numbers` under the same keys.
"""

from rules.characters import Character
from rules.core.base import MILLION
from rules.core.figures import Gauge
from rules.core.play import Play
from rules.core.ruleset import OwnValue, Ruleset
from rules.core.text import Name, Text


def _clamp(definition: OwnValue, number: int) -> int:
    """Returns the nearest number that this gauge or plain number can hold."""
    if definition.shown_as == "own_gauge":
        return max(0, min(definition.up_to, number))
    return max(-MILLION, min(MILLION, number))


def _number_of(character: Character, ruleset: Ruleset, key: str) -> int:
    """Returns a character's number for one of the campaign's values, or its starting number if none is stored."""
    definition = ruleset.own_values[key]
    stored = character.sheet.own_numbers.get(key, definition.starts_at)
    # The GM may have lowered a gauge's maximum since the number was stored.
    return _clamp(definition, stored)


def labels(character: Character, ruleset: Ruleset) -> list[tuple[Name, int]]:
    """Returns the name and the number of each value that a dice expression can refer to in `{braces}`."""
    named_numbers = []
    for key, definition in ruleset.own_values.items():
        if definition.shown_as != "own_text":
            named_numbers.append((definition.name, _number_of(character, ruleset, key)))
    return named_numbers


def _as_text(name: Name) -> Text:
    """Returns a name as a `Text`. A name that a user typed is the same in every language."""
    if isinstance(name, Text):
        return name
    return Text(en=name, hant=name, hans=name)


def gauges(character: Character, ruleset: Ruleset) -> tuple[Gauge, ...]:
    """Returns the character's own gauges. Plain numbers are among them, because a chat line can change those too."""
    own_gauges = []
    for key, definition in ruleset.own_values.items():
        if definition.shown_as == "own_text":
            continue
        number = _number_of(character, ruleset, key)
        own_gauges.append(Gauge(id=key, name=_as_text(definition.name), value=number, most=definition.up_to))
    return tuple(own_gauges)


def change_number(play: Play, character_id: str, key: str, change: int) -> None:
    """Adds to one of a character's own numbers, as far as its range allows, and logs the edit."""
    definition = play.ruleset.own_values[key]
    character = play[character_id]
    before = _number_of(character, play.ruleset, key)
    after = _clamp(definition, before + change)
    character = play.change_sheet(character_id, own_numbers=character.sheet.own_numbers | {key: after})
    play.emit("edited", character=character, name=definition.name, before=before, after=after, only=character.open_to)
