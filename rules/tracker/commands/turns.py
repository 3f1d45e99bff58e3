"""The commands that end a turn, delay it, and come back to it."""

from typing import Literal

from rules.core.commands.base import EncounterCommand
from rules.core.mentions import CharacterId
from rules.core.play import Play
from rules.errors import RuleError
from rules.tracker import flow, order


def _check_active(play: Play, character_id: str) -> None:
    """Raises RuleError unless it is the character's turn. The GM cannot force this, so a double click skips nobody."""
    if play.fight.active != character_id:
        raise RuleError("not_active", character=play[character_id].name)


class EndTurn(EncounterCommand):
    """Ends the active character's turn."""

    type: Literal["end_turn"] = "end_turn"
    character: CharacterId

    def run(self, play: Play) -> None:
        _check_active(play, self.character)
        play.emit("turn_ended", character=play[self.character])
        flow.end_turn(play)


class Delay(EncounterCommand):
    """Puts off a turn, once a round. Effects timed by the character's place are not moved."""

    type: Literal["delay"] = "delay"
    character: CharacterId

    def run(self, play: Play) -> None:
        _check_active(play, self.character)
        character = play[self.character]
        combatant = order.combatant(play, self.character)
        play.require_unless_forced(combatant.delay is None, "already_delayed", character=character.name)
        play.change_combatant(self.character, delay="waiting")
        play.change_fight(active=None)
        play.emit("delayed", character=character)


class Resume(EncounterCommand):
    """Lets a character who delayed their turn act next, once the current turn ends."""

    type: Literal["resume"] = "resume"
    character: CharacterId

    def run(self, play: Play) -> None:
        combatant = order.combatant(play, self.character)
        is_waiting = combatant.delay == "waiting" and play.fight.phase == "turns"
        if not is_waiting or self.character in play.fight.resuming:
            raise RuleError("not_delaying", character=play[self.character].name)
        play.change_fight(resuming=(*play.fight.resuming, self.character))
        play.emit("resumed", character=play[self.character])


COMMANDS = (EndTurn, Delay, Resume)
