"""Ending a turn, delaying it and coming back."""

from typing import Literal

from rules.core.commands.base import EncounterCommand
from rules.core.mentions import CharacterId
from rules.core.play import Play
from rules.errors import RuleError
from rules.tracker import flow, order


def _check_active(play: Play, character: str) -> None:
    """Not even the GM may pass this, so that a double click cannot skip anyone."""
    if play.fight.active != character:
        raise RuleError("not_active", character=play[character].name)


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
        play.limit(order.combatant(play, self.character).delay is None, "already_delayed", character=character.name)
        play.change_combatant(self.character, delay="waiting")
        play.change_fight(active=None)
        play.emit("delayed", character=character)


class Resume(EncounterCommand):
    """Makes a delayer next, once the current turn ends."""

    type: Literal["resume"] = "resume"
    character: CharacterId

    def run(self, play: Play) -> None:
        waiting = order.combatant(play, self.character).delay == "waiting" and play.fight.phase == "turns"
        if not waiting or self.character in play.fight.resuming:
            raise RuleError("not_delaying", character=play[self.character].name)
        play.change_fight(resuming=(*play.fight.resuming, self.character))
        play.emit("resumed", character=play[self.character])


COMMANDS = (EndTurn, Delay, Resume)
