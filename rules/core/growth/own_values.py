"""The gauges and fields that a campaign has defined for itself."""

from rules.characters import Character
from rules.core.base import MILLION
from rules.core.figures import Gauge
from rules.core.play import Play
from rules.core.ruleset import OwnValue, Ruleset
from rules.core.text import Name, Text


def _within(own: OwnValue, value: int) -> int:
    least, most = (0, own.up_to) if own.shown_as == "own_gauge" else (-MILLION, MILLION)
    return max(least, min(most, value))


def number(character: Character, ruleset: Ruleset, key: str) -> int:
    own = ruleset.own_values[key]
    return _within(own, character.sheet.own_numbers.get(key, own.starts_at))


def labels(character: Character, ruleset: Ruleset) -> list[tuple[Name, int]]:
    numeric = ((key, each) for key, each in ruleset.own_values.items() if each.shown_as != "own_text")
    return [(each.name, number(character, ruleset, key)) for key, each in numeric]


def gauges(character: Character, ruleset: Ruleset) -> tuple[Gauge, ...]:
    """A plain number is among them, since a line of chat can change it too."""
    return tuple(
        Gauge(
            id=key,
            name=own.name if isinstance(own.name, Text) else Text(en=own.name, hant=own.name, hans=own.name),
            value=number(character, ruleset, key),
            most=own.up_to,
        )
        for key, own in ruleset.own_values.items()
        if own.shown_as != "own_text"
    )


def change(play: Play, character: str, key: str, by: int) -> None:
    own, before = play.ruleset.own_values[key], number(play[character], play.ruleset, key)
    after = _within(own, before + by)
    changed = play.change_sheet(character, own_numbers=play[character].sheet.own_numbers | {key: after})
    play.emit("edited", character=changed, name=own.name, before=before, after=after, only=changed.open_to)
