"""Putting effects on a character and taking them off."""

from typing import Any, Literal

from rules.core.base import Key, merged
from rules.core.commands.base import CharacterCommand
from rules.core.effects import Effect, EffectBody, Until
from rules.core.play import Play
from rules.core.ruleset import pick
from rules.core.time.effect_timing import add_effect, drop_effect, replace_effect
from rules.errors import RuleError


def _find(play: Play, character: str, key: str) -> Effect:
    effect = next((each for each in play[character].effects if each.id == key), None)
    if effect is None:
        raise RuleError("effect_gone")
    return effect


class AddEffect(CharacterCommand, EffectBody):
    """Adds an effect. A game with more kinds of effect extends this command."""

    type: Literal["add_effect"] = "add_effect"

    def run(self, play: Play) -> None:
        play.result["effect"] = add_effect(play, self.character, self).id


class ApplyEffect(CharacterCommand):
    """Adds an effect from the library, for its usual duration or another."""

    type: Literal["apply_effect"] = "apply_effect"
    template: Key
    until: Until | None = None

    def run(self, play: Play) -> None:
        body = pick(play.ruleset.effects, self.template, "template")
        play.result["effect"] = add_effect(play, self.character, body.but(until=self.until or body.until)).id


class EditEffect(CharacterCommand):
    """Merges `values` into an effect. A new `until` replaces the old one whole."""

    type: Literal["edit_effect"] = "edit_effect"
    effect: Key
    values: dict[str, Any]

    def run(self, play: Play) -> None:
        old = _find(play, self.character, self.effect)
        kept = old.model_dump(exclude={"until"} & self.values.keys())
        replace_effect(play, self.character, old.model_validate(merged(kept, self.values | {"id": old.id})))


class RemoveEffect(CharacterCommand):
    """Takes an effect off without letting it fire."""

    type: Literal["remove_effect"] = "remove_effect"
    effect: Key

    def run(self, play: Play) -> None:
        drop_effect(play, self.character, _find(play, self.character, self.effect), "effect_removed")


COMMANDS = (AddEffect, ApplyEffect, EditEffect, RemoveEffect)
