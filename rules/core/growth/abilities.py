"""The command that uses one of a character's abilities."""

from typing import Literal

from pydantic import Field

from rules.core.base import Key
from rules.core.commands.base import CharacterCommand, Rolls
from rules.core.commands.talk import roll_line
from rules.core.effects import EffectBody
from rules.core.growth.state import Ability, SheetWithAbilities
from rules.core.mentions import CharacterId, mentions
from rules.core.play import Play
from rules.core.time import effect_timing
from rules.errors import InvalidError, RuleError
from rules.tracker import order


def _has_library_effect(play: Play, ability: Ability) -> bool:
    """Returns whether some ability in the campaign's library has the same effect as this one."""
    templates = play.ruleset.library("abilities").values()
    return any(template.effect == ability.effect for template in templates)


class UseAbility(CharacterCommand, Rolls):
    """Uses an ability: counts the use, makes its roll and applies its effect. The table decides what the roll means."""

    type: Literal["use_ability"] = "use_ability"
    ability: Key
    target: CharacterId | None = Field(
        None, description="The character who gets the effect. A player can choose others only on their own turn."
    )

    def run(self, play: Play) -> None:
        ability = self._find_ability(play)
        target_id = self.target or self.character
        if not play.by.controls(play[target_id]):
            self._check_may_affect_other(play, ability, target_id)
        self._spend_use(play, ability)

        if target_id == self.character:
            play.emit("used_ability", character=play[self.character], name=ability.name)
        else:
            play.emit("used_ability_on", character=play[self.character], target=play[target_id], name=ability.name)

        if ability.rolls:
            roll_line(play, self.character, ability.rolls)
        elif self.faces:
            raise InvalidError("faces_without_roll", field="faces")

        if ability.effect:
            self._apply_effect(play, ability.effect, target_id)

    def _sheet(self, play: Play) -> SheetWithAbilities:
        sheet = play[self.character].sheet
        # Only the games whose sheets have abilities offer this command.
        assert isinstance(sheet, SheetWithAbilities)
        return sheet

    def _find_ability(self, play: Play) -> Ability:
        for ability in self._sheet(play).abilities:
            if ability.id == self.ability:
                return ability
        raise RuleError("row_gone")

    def _check_may_affect_other(self, play: Play, ability: Ability, target_id: str) -> None:
        """Refuses a player's use of an ability on someone else's character, except on their turn in a shared fight."""
        user = play[self.character]
        if not user.encounter:
            raise RuleError("effect_needs_the_gm")

        # The rest of the command happens in that fight, where the target may be hidden from the player.
        play.encounter_id = user.encounter
        play.check_known(target_id)
        if play[target_id].encounter != user.encounter:
            raise RuleError("effect_needs_the_gm")

        # A player can write any effect on their own sheet, so only the campaign's effects may be put on others.
        if not _has_library_effect(play, ability):
            raise RuleError("effect_needs_the_gm")

        order.check_turn(play, user.id)
        if not order.can_act(play, order.combatant(play, user.id)):
            raise RuleError("effect_needs_the_gm")

    def _spend_use(self, play: Play, ability: Ability) -> None:
        """Counts one use of an ability that has a limit. Only the GM can force the use of one that is spent."""
        play.require_unless_forced(ability.uses_left != 0, "ability_is_spent", name=ability.name)
        if not ability.uses_left:
            # Either the ability has no limit, or the GM has forced it.
            return
        sheet = self._sheet(play)
        used = ability.but(times_used=ability.times_used + 1)
        abilities = tuple(used if row is ability else row for row in sheet.abilities)
        play.put(play[self.character].but(sheet=sheet.but(abilities=abilities)))

    def _apply_effect(self, play: Play, effect: EffectBody, target_id: str) -> None:
        # An effect's duration may name a character. It comes from the sheet, so it was not checked with the command.
        for character_id in mentions(effect):
            play.check_known(character_id)
        # The sender has to see an effect that they put on someone else, even if that sheet is closed to them.
        is_public = effect.public or target_id != self.character
        effect_timing.add_effect(play, target_id, effect.but(public=is_public))
