"""What a campaign's house rules make of a character that was made without them."""

from collections.abc import Iterator
from typing import Any

from rules.characters import Character
from rules.core.game import Game
from rules.core.ruleset import Ruleset
from rules.core.text import COMMON_WORDS, Text, is_named, phrase

WEAR = {"id", "name", "count", "note", "price", "fired", "worn", "times_used", "spent", "used"}


def _choices(character: Character, usual: Ruleset, here: Ruleset) -> Iterator[Text]:
    for field, known in here.references().items():
        chosen = getattr(character.sheet, field, None)
        for key in [chosen] if isinstance(chosen, str) else chosen if isinstance(chosen, dict) else ():
            if key not in known:
                yield phrase(COMMON_WORDS["not_in_library"], name=usual.references().get(field, {}).get(key, key))


def _numbers(game: Game, character: Character, usual: Ruleset, here: Ruleset) -> Iterator[Text]:
    def figures(ruleset: Ruleset) -> dict[Any, int]:
        gauges = {each.name: each.most for each in game.gauges(character, ruleset)}
        return {name: value for name, value in game.labels(character, ruleset) if isinstance(name, Text)} | gauges

    before, after = figures(usual), figures(here)
    for name in before | after:
        if before.get(name) != after.get(name):
            yield phrase(COMMON_WORDS["from_and_to"], name=name, before=before.get(name), after=after.get(name))


def _rows(character: Character, here: Ruleset) -> Iterator[Text]:
    for rows in character.sheet.lists():
        library = here.library(rows).values()
        for row in getattr(character.sheet, rows) if library else ():
            same = next((each for each in library if is_named(each.name, row.name)), None)
            if same is None:
                yield phrase(COMMON_WORDS["not_in_library"], name=row.name)
            elif same.model_dump(exclude=WEAR) != row.model_dump(exclude=WEAR):
                yield phrase(COMMON_WORDS["unlike_library"], name=row.name)


def differences(game: Game, character: Character, usual: Ruleset, here: Ruleset) -> list[Text]:
    found = (*_choices(character, usual, here), *_numbers(game, character, usual, here), *_rows(character, here))
    return list(dict.fromkeys(found))
