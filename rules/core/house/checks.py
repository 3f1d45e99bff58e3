"""Refuses a change of the house rules that would leave something unusable or ambiguous.

Only what the change brings is checked, so that one old fault does not stand in the way of every other edit.
"""

from collections.abc import Collection, Iterator
from typing import TypeVar

from pydantic import BaseModel

from rules.core.effects import EffectBody
from rules.core.game import Game
from rules.core.growth.state import Ability
from rules.core.house.rolls import check_roll, specimen
from rules.core.import_export.labels import spellings
from rules.core.ruleset import Ruleset
from rules.core.scripts import folded
from rules.core.text import Name
from rules.errors import InvalidError

Part = TypeVar("Part", bound=BaseModel)


def _find_all(kind: type[Part], value: object, path: tuple[object, ...] = ()) -> Iterator[tuple[str, Part]]:
    """Yields each model of one kind within a value, with the dotted path that names its fields in a form."""
    if isinstance(value, kind):
        yield ".".join(map(str, path)), value
    elif isinstance(value, tuple):
        for position, child in enumerate(value):
            yield from _find_all(kind, child, (*path, position))
    elif isinstance(value, BaseModel | dict):
        for key, child in dict(value).items():
            yield from _find_all(kind, child, (*path, key))


def check_effects(game: Game, old: Ruleset, new: Ruleset, former_keys: Collection[str] = ()) -> None:
    """An effect may go on naming what has left the library, which is what `former_keys` are."""
    old_effects = {effect.fingerprint for _path, effect in _find_all(EffectBody, old)}
    choices = {"adjust": game.effects.adjustable(new), "modifiers": game.checks.kinds(new)}
    for path, effect in _find_all(EffectBody, new):
        if effect.fingerprint in old_effects:
            continue
        for field, known in choices.items():
            for key in getattr(effect, field):
                if key not in known and key not in former_keys:
                    raise InvalidError("unknown_choice", field=f"{path}.{field}", given=key, choices=", ".join(known))


def _check_rolls(game: Game, old: Ruleset, new: Ruleset, allow_unknown_labels: bool) -> None:
    old_rolls = {(path, ability.rolls) for path, ability in _find_all(Ability, old)}
    roller = specimen(game, new)
    for path, ability in _find_all(Ability, new):
        if not ability.rolls or (path, ability.rolls) in old_rolls:
            continue
        try:
            check_roll(game, new, roller, ability.rolls, f"{path}.rolls")
        except InvalidError as refusal:
            if not (allow_unknown_labels and refusal.code == "unknown_label"):
                raise


def _check_gauges(old: Ruleset, new: Ruleset) -> None:
    for key, gauge in new.own_values.items():
        if gauge.shown_as != "own_gauge" or gauge == old.own_values.get(key):
            continue
        if gauge.up_to < 1:
            raise InvalidError("gauge_has_no_room", field=f"own_values.{key}.up_to")
        if not 0 <= gauge.starts_at <= gauge.up_to:
            raise InvalidError("gauge_starts_outside", field=f"own_values.{key}.starts_at", most=gauge.up_to)


def _spellings(name: Name) -> set[str]:
    """Case, width, spaces and script do not tell two names apart. A name that is all signs stays as it is."""
    return {folded(spelling) for spelling in spellings(name) if spelling} or {str(name)}


def _names_of_the_game(game: Game, ruleset: Ruleset) -> list[Name]:
    """Returns all that a roll or a line of chat can call the numbers which every sheet of the game has."""
    bare = ruleset.model_copy(update={section: {} for section in ruleset.named_in_chat})
    character = specimen(game, bare)
    names = [name for name, _value in game.sheet.labels(character, bare)]
    for gauge in game.sheet.gauges(character, bare):
        names += [gauge.id, gauge.name]
    for slot in game.import_export.slots(bare):
        if slot.kind == "gauge":
            names += [slot.id, slot.name, *slot.aliases]
    return names


def _check_names(game: Game, old: Ruleset, new: Ruleset) -> None:
    settled = _names_of_the_game(game, new)
    newly_named: dict[str, Name] = {}
    for section in new.named_in_chat:
        for key, entry in new.library(section).items():
            before = old.library(section).get(key)
            if before and before.name == entry.name:
                settled.append(entry.name)
            else:
                newly_named[f"{section}.{key}.name"] = entry.name
    taken = {spelling for name in settled for spelling in _spellings(name)}
    for field, name in newly_named.items():
        if not taken.isdisjoint(_spellings(name)):
            raise InvalidError("name_is_ambiguous", field=field, name=name)
        taken |= _spellings(name)


def check_usable(game: Game, old: Ruleset, new: Ruleset, allow_unknown_labels: bool = False) -> None:
    """Refuses a new name that is ambiguous, a gauge that starts out of range, and a roll that cannot be rolled."""
    _check_names(game, old, new)
    _check_gauges(old, new)
    _check_rolls(game, old, new, allow_unknown_labels)
