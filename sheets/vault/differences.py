"""Describes how a campaign's house rules differ for a character that was made in a vault, without them."""

from collections.abc import Iterable, Iterator
from typing import Any

from rules.characters import Character
from rules.core.game import Game
from rules.core.ruleset import Ruleset
from rules.core.text import COMMON_WORDS, Text, is_named, phrase

PERSONAL_FIELDS = {"id", "copy_of", "name", "count", "note", "price", "fired", "worn", "times_used", "spent", "used"}
"""These fields of a row, such as a weapon, describe one character's copy of it. They are not compared."""


def _chosen_keys(character: Character, field: str) -> list[str]:
    """Returns the keys that a sheet's field holds. A field holds one key, or a mapping of several."""
    value = getattr(character.sheet, field, None)
    if isinstance(value, str):
        return [value]
    if isinstance(value, dict):
        return list(value)
    return []


def _missing_choices(character: Character, vault_rules: Ruleset, campaign_rules: Ruleset) -> Iterator[Text]:
    """Yields a phrase for each choice on the sheet that the campaign does not offer."""
    for field, offered in campaign_rules.references().items():
        for key in _chosen_keys(character, field):
            if campaign_rules.library_key(character.sheet, field, key) not in offered:
                name = vault_rules.name_on(character.sheet, field, key)
                yield phrase(COMMON_WORDS["not_in_library"], name=name or key)


def _named_numbers(game: Game, character: Character, ruleset: Ruleset) -> dict[Text, int]:
    """Returns the character's named numbers under a ruleset, including the maximum of each gauge such as HP."""
    numbers = {}
    for name, value in game.sheet.labels(character, ruleset):
        if isinstance(name, Text):
            numbers[name] = value
    for gauge in game.sheet.gauges(character, ruleset):
        numbers[gauge.name] = gauge.most
    return numbers


def _changed_numbers(game: Game, character: Character, vault_rules: Ruleset, campaign_rules: Ruleset) -> Iterator[Text]:
    """Yields a phrase for each number that comes out differently in the campaign."""
    before = _named_numbers(game, character, vault_rules)
    after = _named_numbers(game, character, campaign_rules)
    for name in before | after:
        if before.get(name) != after.get(name):
            yield phrase(COMMON_WORDS["from_and_to"], name=name, before=before.get(name), after=after.get(name))


def _library_entry_named(library: Iterable[Any], name: Any) -> Any:
    """Returns the first entry with this name, or None. Each game has its own types of entry."""
    for entry in library:
        if is_named(entry.name, name):
            return entry
    return None


def _rows_unlike_the_library(character: Character, campaign_rules: Ruleset) -> Iterator[Text]:
    """Yields a phrase for each row of the sheet that the campaign's library lacks, or has with other values."""
    for list_name in character.sheet.lists():
        library = campaign_rules.library(list_name).values()
        # A list with no library is written freely, so there is nothing to compare it with.
        if not library:
            continue
        for row in getattr(character.sheet, list_name):
            entry = _library_entry_named(library, row.name)
            if entry is None:
                yield phrase(COMMON_WORDS["not_in_library"], name=row.name)
            elif entry.model_dump(exclude=PERSONAL_FIELDS) != row.model_dump(exclude=PERSONAL_FIELDS):
                yield phrase(COMMON_WORDS["unlike_library"], name=row.name)


def house_rule_differences(
    game: Game, character: Character, vault_rules: Ruleset, campaign_rules: Ruleset
) -> list[Text]:
    """Returns a phrase for each way in which the campaign's rules differ for this character, with no repeats."""
    differences = [
        *_missing_choices(character, vault_rules, campaign_rules),
        *_changed_numbers(game, character, vault_rules, campaign_rules),
        *_rows_unlike_the_library(character, campaign_rules),
    ]
    return list(dict.fromkeys(differences))
