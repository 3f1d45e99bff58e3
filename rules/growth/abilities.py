"""Using an ability."""

from typing import Literal

from pydantic import Field

from rules import timing
from rules.base import Key
from rules.commands.base import CharacterCommand, Rolls
from rules.commands.talk import roll_line
from rules.errors import InvalidError, RuleError
from rules.growth.state import AbleSheet
from rules.mentions import CharacterId
from rules.play import Play


class UseAbility(CharacterCommand, Rolls):
    """Counts a use, makes its roll and applies its effect. What the roll means is for the table to say."""

    type: Literal["use_ability"] = "use_ability"
    ability: Key
    target: CharacterId | None = Field(None, description="Of its effect. A player reaches others only in a fight.")

    def _reached(self, play: Play) -> str:
        user, target = play[self.character], play[self.target or self.character]
        if not play.by.controls(target):
            if not user.encounter:
                raise RuleError("effect_needs_the_gm")
            play.encounter_id = user.encounter
            play.check_known(target.id)
            if target.encounter != user.encounter:
                raise RuleError("effect_needs_the_gm")
        return target.id

    def run(self, play: Play) -> None:
        sheet = play[self.character].sheet
        assert isinstance(sheet, AbleSheet)
        ability = next((each for each in sheet.abilities if each.id == self.ability), None)
        if ability is None:
            raise RuleError("row_gone")
        target = self._reached(play)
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
            timing.add_effect(play, target, effect.but(public=effect.public or target != self.character))
