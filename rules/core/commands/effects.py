"""The commands that put effects on a character, edit them and take them off."""

from typing import Any, Literal

from rules.core.base import Key, merged
from rules.core.commands.base import CharacterCommand
from rules.core.effects import EffectBody, Until
from rules.core.play import Play
from rules.core.ruleset import pick
from rules.core.time.effect_timing import add_effect, drop_effect, find_effect, replace_effect


class AddEffect(CharacterCommand, EffectBody):
    """Adds an effect that the command's own fields describe. A game with more kinds of effect extends this command."""

    type: Literal["add_effect"] = "add_effect"

    def run(self, play: Play) -> None:
        effect = add_effect(play, self.character, self)
        play.result["effect"] = effect.id


class ApplyEffect(CharacterCommand):
    """Adds an effect from the library. It lasts for its usual duration, unless `until` gives another."""

    type: Literal["apply_effect"] = "apply_effect"
    template: Key
    until: Until | None = None

    def run(self, play: Play) -> None:
        template = pick(play.ruleset.effects, self.template, "template")
        until = self.until or template.until
        effect = add_effect(play, self.character, template.but(until=until))
        play.result["effect"] = effect.id


class EditEffect(CharacterCommand):
    """Merges `values` into an effect. A new `until` replaces the whole of the old one."""

    type: Literal["edit_effect"] = "edit_effect"
    effect: Key
    values: dict[str, Any]

    def run(self, play: Play) -> None:
        effect = find_effect(play[self.character], self.effect)
        old_values = effect.model_dump()
        if "until" in self.values:
            # Merging two durations could give one of two kinds at once, which is not valid.
            del old_values["until"]
        # An edit cannot change the id.
        patch = self.values | {"id": effect.id}
        edited = effect.model_validate(merged(old_values, patch))
        replace_effect(play, self.character, edited)


class RemoveEffect(CharacterCommand):
    """Takes an effect off. Whatever the effect would do when it runs out does not happen."""

    type: Literal["remove_effect"] = "remove_effect"
    effect: Key

    def run(self, play: Play) -> None:
        effect = find_effect(play[self.character], self.effect)
        drop_effect(play, self.character, effect, "effect_removed")


COMMANDS = (AddEffect, ApplyEffect, EditEffect, RemoveEffect)
