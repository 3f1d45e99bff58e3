"""Declaring a stance, and queueing one in private."""

from typing import Literal

from pydantic import Field

from rules.alpha import actions
from rules.alpha.state import AlphaPlay, Declaration
from rules.base import Key
from rules.commands.base import EncounterCommand
from rules.errors import InvalidError, RuleError
from rules.mentions import CharacterId
from rules.tracker import order


def _declare(play: AlphaPlay, character: str, wanted: Declaration) -> None:
    each, name = actions.entry(play, character), play[character].name
    if not play.fight.running:
        raise RuleError("not_running")
    play.limit(play.fight.phase == "stance", "wrong_phase")
    play.limit(each.declared is None, "already_declared", character=name)
    play.limit(order.can_act(play, each), "is_out", character=name)
    actions.declare(play, character, actions.completed(play, wanted))


class Declare(EncounterCommand, Declaration):
    """Declares a stance, once a round, when due or earlier. The last declaration begins the turns."""

    type: Literal["declare"] = "declare"
    character: CharacterId

    def run(self, play: AlphaPlay) -> None:
        _declare(play, self.character, self)


class DeclareAgain(EncounterCommand):
    """Declares the same as last round."""

    type: Literal["declare_again"] = "declare_again"
    character: CharacterId

    def run(self, play: AlphaPlay) -> None:
        last = actions.entry(play, self.character).last
        if last is None:
            raise RuleError("no_last_stance", character=play[self.character].name)
        _declare(play, self.character, last)


class QueueStance(EncounterCommand, Declaration):
    """Queues a stance in private, to be declared by itself when due. With no `stance`, empties the queue."""

    type: Literal["queue_stance"] = "queue_stance"
    character: CharacterId | None = None
    characters: tuple[CharacterId, ...] = Field((), max_length=200, description="Several at once.")
    stance: Key | None = None  # type: ignore[assignment]

    def run(self, play: AlphaPlay) -> None:
        if not play.mentioned:
            raise InvalidError("missing", field="character")
        for character in dict.fromkeys(play.mentioned):
            play.check_controls(character)
            actions.entry(play, character)
            queued = actions.completed(play, self) if self.stance else None
            play.change_combatant(character, queued=queued)
            stance, owner = actions.stance_in(play.ruleset, queued).name, play[character]
            play.emit("queued" if queued else "unqueued", character=owner, stance=stance, only=owner.keepers)


COMMANDS = (Declare, DeclareAgain, QueueStance)
