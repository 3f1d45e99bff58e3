"""Using an ability."""

from typing import Literal

from pydantic import Field

from rules.core.base import Key
from rules.core.commands.base import CharacterCommand, Rolls
from rules.core.commands.talk import roll_line
from rules.core.growth.state import Ability, AbleSheet
from rules.core.mentions import CharacterId, mentions
from rules.core.play import Play
from rules.core.time import effect_timing
from rules.errors import InvalidError, RuleError
from rules.tracker import order


def _is_in_the_library(play: Play, ability: Ability) -> bool:
    """A player can write any effect on their own sheet, so only the campaign's own may be put on others."""
    return any(each.effect == ability.effect for each in play.ruleset.library("abilities").values())


class UseAbility(CharacterCommand, Rolls):
    """Counts a use, makes its roll and applies its effect. What the roll means is for the table to say."""

    type: Literal["use_ability"] = "use_ability"
    ability: Key
    target: CharacterId | None = Field(None, description="Of its effect. A player reaches others only on their turn.")

    def _reached(self, play: Play, ability: Ability) -> str:
        user, target = play[self.character], play[self.target or self.character]
        if not play.by.controls(target):
            if not user.encounter:
                raise RuleError("effect_needs_the_gm")
            play.encounter_id = user.encounter
            play.check_known(target.id)
            if target.encounter != user.encounter or not _is_in_the_library(play, ability):
                raise RuleError("effect_needs_the_gm")
            order.check_turn(play, user.id)
            if not order.can_act(play, order.combatant(play, user.id)):
                raise RuleError("effect_needs_the_gm")
        return target.id

    def run(self, play: Play) -> None:
        sheet = play[self.character].sheet
        assert isinstance(sheet, AbleSheet)
        ability = next((each for each in sheet.abilities if each.id == self.ability), None)
        if ability is None:
            raise RuleError("row_gone")
        target = self._reached(play, ability)
        play.limit(ability.uses_left != 0, "ability_is_spent", name=ability.name)
        if ability.uses_left:
            used = ability.but(times_used=ability.times_used + 1)
            rows = tuple(used if each is ability else each for each in sheet.abilities)
            play.put(play[self.character].but(sheet=sheet.but(abilities=rows)))
        if target == self.character:
            play.emit("used_ability", character=play[target], name=ability.name)
        else:
            play.emit("used_ability_on", character=play[self.character], target=play[target], name=ability.name)
        if ability.rolls:
            roll_line(play, self.character, ability.rolls)
        elif self.faces:
            raise InvalidError("faces_without_roll", field="faces")
        if effect := ability.effect:
            for character in mentions(effect):
                play.check_known(character)
            effect_timing.add_effect(play, target, effect.but(public=effect.public or target != self.character))
