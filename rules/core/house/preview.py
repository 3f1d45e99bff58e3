"""Works out what a change of the house rules would do to the characters. It saves nothing."""

from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import Field

from rules.characters import Character
from rules.core.base import View
from rules.core.figures import Gauge
from rules.core.game import Game
from rules.core.ruleset import Ruleset
from rules.core.text import Name
from rules.core.updates import offers
from rules.core.updates.state import Update

Value = int | Name | None


class NumberChange(View):
    """This is one value of a sheet under the saved rules and under the changed ones. Null means that there is none."""

    name: Name
    before: Value
    after: Value


class ChangedCharacter(View):
    """This character's sheet would read differently as soon as the rules were saved."""

    id: str
    name: str
    changes: tuple[NumberChange, ...]


class OfferedCharacter(View):
    """This character holds an entry that would be edited. Their copy stays as it is until the edit is taken."""

    id: str
    name: str
    updates: tuple[Update, ...]


class RulesPreview(View):
    """This says whom a change of the house rules would touch, with the party first. Only the GM may see it."""

    characters: tuple[ChangedCharacter, ...] = Field(description="These are the characters that would change.")
    offered: tuple[OfferedCharacter, ...] = Field(description="These would be offered an edit to something they hold.")


def _gauge_changes(old_gauges: Iterable[Gauge], new_gauges: Iterable[Gauge]) -> dict[str, NumberChange]:
    """Returns the top of each gauge before and after, by the gauge's id, whether or not it changes."""
    before = {gauge.id: gauge for gauge in old_gauges}
    after = {gauge.id: gauge for gauge in new_gauges}
    changes = {}
    for key, gauge in (before | after).items():
        old_top = before[key].most if key in before else None
        new_top = after[key].most if key in after else None
        changes[key] = NumberChange(name=gauge.name, before=old_top, after=new_top)
    return changes


def _name_of(game: Game, rulesets: Iterable[Ruleset], field: str, key: str) -> Name:
    """Returns the name of a derived value. `field` is the one that holds it, which may have a library's name."""
    for ruleset in rulesets:
        if field in ruleset.libraries() and key in ruleset.library(field):
            name: Name = ruleset.library(field)[key].name
            return name
        if key in game.effects.adjustable(ruleset):
            return game.effects.adjustable(ruleset)[key]
    return game.words.terms.get(key, key)


def _changed_numbers(key: str, before: Any, after: Any) -> Iterator[tuple[str, int | None, int | None]]:
    """Yields the key and both values of each number that differs, in one derived value or in a group of them."""
    if isinstance(before, dict) or isinstance(after, dict):
        before = before or {}
        after = after or {}
        for inner_key in before | after:
            yield from _changed_numbers(inner_key, before.get(inner_key), after.get(inner_key))
    # A new skill that nobody has learned is at 0, which changes nothing.
    elif (before or 0) != (after or 0) and type(before or after) is int:
        yield key, before, after


def _own_value(character: Character, ruleset: Ruleset, key: str) -> Value:
    """Returns one of the campaign's own values as the sheet shows it, or None if the campaign lacks it."""
    own_value = ruleset.own_values.get(key)
    if own_value is None:
        return None
    if own_value.shown_as == "own_text":
        return character.sheet.own_texts.get(key) or None
    number = character.sheet.own_numbers.get(key, own_value.starts_at)
    return f"{number}/{own_value.up_to}" if own_value.shown_as == "own_gauge" else number


def changes_for(game: Game, character: Character, old: Ruleset, new: Ruleset) -> list[NumberChange]:
    """Returns each value of a character's sheet that comes out differently under the new rules."""
    # A character remembers what is derived from it, and would keep the numbers of every rule that was only tried.
    stand_in = character.but()
    gauges = _gauge_changes(game.sheet.gauges(character, old), game.sheet.gauges(stand_in, new))
    changes = list(gauges.values())

    derived_before = game.derive(character, old).model_dump()
    derived_after = game.derive(stand_in, new).model_dump()
    for field, value in derived_before.items():
        if field in gauges or value == derived_after[field]:
            continue
        for key, before, after in _changed_numbers(field, value, derived_after[field]):
            changes.append(NumberChange(name=_name_of(game, (new, old), field, key), before=before, after=after))

    for key, own_value in {**old.own_values, **new.own_values}.items():
        shown_before = _own_value(character, old, key)
        shown_after = _own_value(character, new, key)
        changes.append(NumberChange(name=own_value.name, before=shown_before, after=shown_after))
    return [change for change in changes if change.before != change.after]


def _may_change_numbers(old: Ruleset, new: Ruleset) -> bool:
    """Returns false for a change to nothing but what sheets hold copies of, so that it costs no arithmetic."""
    copied = {"foes", "effects", "items", "former", *new.held_libraries()}
    return any(value != getattr(old, field) for field, value in new if field not in copied)


def preview(game: Game, characters: Iterable[Character], old: Ruleset, new: Ruleset) -> RulesPreview:
    """Returns what would become of some characters if the new rules replaced the old."""
    may_change_numbers = _may_change_numbers(old, new)
    may_bring_offers = offers.has_new_editions(old, new)
    changed = []
    offered = []
    for character in characters:
        if may_change_numbers:
            changes = changes_for(game, character, old, new)
            if changes:
                changed.append(ChangedCharacter(id=character.id, name=character.name, changes=tuple(changes)))
        if may_bring_offers:
            updates = offers.new_offers(game, old, new, character)
            if updates:
                offered.append(OfferedCharacter(id=character.id, name=character.name, updates=tuple(updates)))
    return RulesPreview(characters=tuple(changed), offered=tuple(offered))
