"""Putting effects on a character and taking them off."""

from typing import Literal

from rules.base import Key
from rules.commands.base import CharacterCommand
from rules.effects import EffectBody, Until
from rules.errors import RuleError
from rules.play import Play
from rules.ruleset import pick
from rules.timing import add_effect, drop_effect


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


class RemoveEffect(CharacterCommand):
    """Takes an effect off without letting it fire."""

    type: Literal["remove_effect"] = "remove_effect"
    effect: Key

    def run(self, play: Play) -> None:
        effect = next((each for each in play[self.character].effects if each.id == self.effect), None)
        if effect is None:
            raise RuleError("effect_gone")
        drop_effect(play, self.character, effect, "effect_removed")


COMMANDS = (AddEffect, ApplyEffect, RemoveEffect)
