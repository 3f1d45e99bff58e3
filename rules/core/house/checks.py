"""Refuses a change to the house rules that would leave something unusable or ambiguous.

Each check compares the `old` ruleset with the `new` one, and looks only at what has changed. Otherwise one old mistake
would block every other edit.
"""

from collections.abc import Collection, Iterator
from typing import TypeVar

from pydantic import BaseModel

from rules.core.effects import EffectBody
from rules.core.game import Game
from rules.core.growth.state import Ability
from rules.core.house.rolls import check_roll, sample_character
from rules.core.import_export.labels import spellings
from rules.core.ruleset import Ruleset
from rules.core.scripts import folded
from rules.core.text import Name
from rules.errors import InvalidError

Model = TypeVar("Model", bound=BaseModel)


def _find_all(model_type: type[Model], value: object, path: tuple[str, ...] = ()) -> Iterator[tuple[str, Model]]:
    """Yields each model of one type within a value, however deep it lies, together with its path.

    The path is dotted, as in `foes.wolf.sheet.abilities.0`, which is how a form names its fields.
    """
    if isinstance(value, model_type):
        yield ".".join(path), value
    elif isinstance(value, tuple):
        for position, child in enumerate(value):
            yield from _find_all(model_type, child, (*path, str(position)))
    elif isinstance(value, BaseModel | dict):
        for key, child in dict(value).items():
            yield from _find_all(model_type, child, (*path, str(key)))


def check_effects(game: Game, old: Ruleset, new: Ruleset, former_keys: Collection[str] = ()) -> None:
    """Raises `InvalidError` if a new or changed effect names a value or a check that the game does not have.

    `former_keys` are the keys of entries that have left the library. An effect may go on naming those.
    """
    old_fingerprints = {effect.fingerprint for _path, effect in _find_all(EffectBody, old)}
    valid_keys_by_field = {"adjust": game.effects.adjustable(new), "modifiers": game.checks.kinds(new)}
    for path, effect in _find_all(EffectBody, new):
        if effect.fingerprint in old_fingerprints:
            continue
        for field, valid_keys in valid_keys_by_field.items():
            for key in getattr(effect, field):
                if key not in valid_keys and key not in former_keys:
                    choices = ", ".join(valid_keys)
                    raise InvalidError("unknown_choice", field=f"{path}.{field}", given=key, choices=choices)


def _check_rolls(game: Game, old: Ruleset, new: Ruleset, allow_unknown_labels: bool) -> None:
    """Refuses an ability whose new or changed roll cannot be rolled."""
    old_rolls = {(path, ability.rolls) for path, ability in _find_all(Ability, old)}
    roller = sample_character(game, new)
    for path, ability in _find_all(Ability, new):
        if not ability.rolls or (path, ability.rolls) in old_rolls:
            continue
        try:
            check_roll(game, new, roller, ability.rolls, f"{path}.rolls")
        except InvalidError as error:
            if allow_unknown_labels and error.code == "unknown_label":
                continue
            raise


def _check_gauges(old: Ruleset, new: Ruleset) -> None:
    """Refuses a new or changed gauge whose maximum is 0, or which starts outside its range."""
    for key, gauge in new.own_values.items():
        if gauge.shown_as != "own_gauge" or gauge == old.own_values.get(key):
            continue
        if gauge.up_to < 1:
            raise InvalidError("gauge_has_no_room", field=f"own_values.{key}.up_to")
        if not 0 <= gauge.starts_at <= gauge.up_to:
            raise InvalidError("gauge_starts_outside", field=f"own_values.{key}.starts_at", most=gauge.up_to)


def _comparable_spellings(name: Name) -> set[str]:
    """Returns the ways to write a name, in a form where case, width, spaces and script make no difference."""
    comparable = {folded(spelling) for spelling in spellings(name) if spelling}
    if not comparable:
        # The name is all signs, and nothing is left of it. It is compared as it was typed.
        return {str(name)}
    return comparable


def _built_in_names(game: Game, ruleset: Ruleset) -> list[Name]:
    """Returns every name by which a roll or a chat line can refer to a number that all the game's sheets have."""
    # `named_in_chat` lists the ruleset's libraries whose entries a roll can name, such as the GM's own values.
    # With those emptied, none of the names comes from the campaign.
    empty_libraries: dict[str, object] = {section: {} for section in ruleset.named_in_chat}
    bare_ruleset = ruleset.model_copy(update=empty_libraries)
    character = sample_character(game, bare_ruleset)

    names = [name for name, _value in game.sheet.labels(character, bare_ruleset)]
    for gauge in game.sheet.gauges(character, bare_ruleset):
        names += [gauge.id, gauge.name]
    # A gauge also goes by the names that it has in imported files.
    for slot in game.import_export.slots(bare_ruleset):
        if slot.kind == "gauge":
            names += [slot.id, slot.name, *slot.aliases]
    return names


def _check_names(game: Game, old: Ruleset, new: Ruleset) -> None:
    """Refuses a new name that a roll or a chat line could not tell from another name."""
    existing_names = _built_in_names(game, new)
    new_names_by_field: dict[str, Name] = {}
    for section in new.named_in_chat:
        for key, entry in new.library(section).items():
            old_entry = old.library(section).get(key)
            if old_entry and old_entry.name == entry.name:
                existing_names.append(entry.name)
            else:
                new_names_by_field[f"{section}.{key}.name"] = entry.name

    taken_spellings: set[str] = set()
    for name in existing_names:
        taken_spellings |= _comparable_spellings(name)

    for field, name in new_names_by_field.items():
        new_spellings = _comparable_spellings(name)
        if new_spellings & taken_spellings:
            raise InvalidError("name_is_ambiguous", field=field, name=name)
        taken_spellings |= new_spellings


def check_usable(game: Game, old: Ruleset, new: Ruleset, allow_unknown_labels: bool = False) -> None:
    """Raises `InvalidError` for an ambiguous new name, a gauge that starts out of range, or a roll that cannot be made.

    With `allow_unknown_labels`, a roll may refer in `{braces}` to a number that the sheets do not have.
    """
    _check_names(game, old, new)
    _check_gauges(old, new)
    _check_rolls(game, old, new, allow_unknown_labels)
