"""Compares a sheet before and after an edit, and puts each change into words for the log."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from rules.characters import Sheet
from rules.core.play import Play
from rules.core.ruleset import Ruleset
from rules.core.text import Name, phrase
from rules.dice.source import ID_LENGTH, ID_LETTERS

if TYPE_CHECKING:
    from rules.core.game import Game

FREE_TEXT_FIELDS = ("name", "note", "rolls", "text")
"""The fields whose text is shown as it was typed, even if it happens to be the same as some key."""

GENERATED_ID = re.compile(f"[{ID_LETTERS}]{{{ID_LENGTH}}}")

FieldPath = tuple[str, ...]
"""The keys that lead to a field, such as `("attributes", "strength")`."""


class GameRules(NamedTuple):
    """A game and a campaign's ruleset, which between them have the names of all fields and keys."""

    game: "Game"
    ruleset: Ruleset


class Difference(NamedTuple):
    """One field whose value has changed. A value is None where the field was absent."""

    path: FieldPath
    before: Any
    after: Any


class DescribedChange(TypedDict):
    """The values of the log line for one change: the field's name, and its old and new values as they are shown."""

    name: Name
    before: Any
    after: Any


def _is_group_of_fields(value: object) -> bool:
    """Returns whether a value has fields of its own. A name in three languages is a dictionary, but is one value."""
    return isinstance(value, dict) and "hant" not in value


def _differences(before: Any, after: Any, path: FieldPath = ()) -> Iterator[Difference]:
    """Yields each field that differs between two values, however deep it lies."""
    # A group that has been added or removed is compared with an empty one, so that each of its fields is reported.
    if before is None and _is_group_of_fields(after):
        before = {}
    if after is None and _is_group_of_fields(before):
        after = {}

    if _is_group_of_fields(before) and _is_group_of_fields(after):
        for key in before | after:
            yield from _differences(before.get(key), after.get(key), (*path, key))
    elif before != after:
        yield Difference(path, before, after)


def _words_for_key(rules: GameRules, key: str) -> Name:
    """Returns the game's words for a key, or the key itself if there are none."""
    terms = rules.game.words.terms
    # The key may be a skill together with the field in which it was learned, such as `crafts:joinery`.
    skill, _colon, field = key.partition(":")
    if field and skill in terms:
        return phrase(terms["taken_for_field"], skill=terms[skill], field=field)
    return terms.get(key) or terms.get(f"rule_{key}") or key


def _field_name(rules: GameRules, sheet: Sheet, path: FieldPath) -> Name:
    """Returns the name by which players know the field at this path."""
    key = path[-1]
    # A campaign's own values, traits and skills are named in its ruleset, and not among the game's words.
    if path[0] in ("own_numbers", "own_texts") and key in rules.ruleset.own_values:
        return rules.ruleset.own_values[key].name
    rating_names = rules.game.effects.adjustable(rules.ruleset)
    if len(path) > 1 and key in rating_names:
        return rating_names[key]
    return rules.ruleset.name_on(sheet, path[0], key) or _words_for_key(rules, key)


def _item_names(rules: GameRules, items: tuple[Any, ...]) -> list[Any]:
    """Returns the name of each item in a list, which is either a row or a key."""
    names = []
    for item in items:
        if isinstance(item, dict):
            names.append(item["name"])
        else:
            names.append(_words_for_key(rules, str(item)))
    return names


def _name_for_reference(rules: GameRules, sheet: Sheet, field: str, key: str) -> Name:
    """Returns the name of what a key refers to: an entry in the library, a row on the sheet, or one of the choices."""
    library_names = rules.ruleset.references().get(field, {})
    if key in library_names:
        return library_names[key]

    for list_name in sheet.lists():
        for row in getattr(sheet, list_name):
            if row.id == key:
                row_name: Name = row.name
                return row_name

    if GENERATED_ID.fullmatch(key):
        # It looks like a row's id, and no row has it any longer.
        return rules.game.words["removed_row"]
    return _words_for_key(rules, key)


def _shown_value(rules: GameRules, sheet: Sheet, path: FieldPath, value: Any) -> Any:
    """Returns the value of the field at this path as the log shows it."""
    key = path[-1]
    if value is None and path[0] == "own_numbers" and key in rules.ruleset.own_values:
        # One of the campaign's own numbers is not stored until it is first changed.
        return rules.ruleset.own_values[key].starts_at
    if isinstance(value, bool):
        return rules.game.words["yes" if value else "no"]
    if isinstance(value, tuple):
        return _item_names(rules, value)
    is_free_text = path[0] == "own_texts" or key in FREE_TEXT_FIELDS
    if isinstance(value, str) and not is_free_text:
        return _name_for_reference(rules, sheet, key, value)
    return value


def describe_changes_on(
    rules: GameRules, sheet: Sheet, before: dict[str, Any], after: dict[str, Any]
) -> list[DescribedChange]:
    """Returns the name and the two values of each field that differs.

    `before` and `after` come from `model_dump`, either of the whole sheet or of one row on it.
    """
    changes = []
    for difference in _differences(before, after):
        # A row's note of where it came from is bookkeeping.
        if difference.path[0] == "copy_of":
            continue
        change = DescribedChange(
            name=_field_name(rules, sheet, difference.path),
            before=_shown_value(rules, sheet, difference.path, difference.before),
            after=_shown_value(rules, sheet, difference.path, difference.after),
        )
        changes.append(change)
    return changes


def describe_changes(
    play: Play, character_id: str, before: dict[str, Any], after: dict[str, Any]
) -> list[DescribedChange]:
    """Returns the values of one log line for each field that an edit has changed on a character's sheet."""
    return describe_changes_on(GameRules(play.game, play.ruleset), play[character_id].sheet, before, after)
