"""Declaring a stance, and queueing one in private."""

from typing import Literal

from pydantic import Field

from rules.core.base import Key
from rules.core.commands.base import EncounterCommand
from rules.core.mentions import CharacterId, mentions
from rules.errors import InvalidError, RuleError
from rules.games.alpha import actions
from rules.games.alpha.state import AlphaPlay, Declaration
from rules.tracker import order


class Declare(EncounterCommand, Declaration):
    """Declares a stance, once a round, when due or earlier. The last declaration begins the turns."""

    type: Literal["declare"] = "declare"
    character: CharacterId

    def run(self, play: AlphaPlay) -> None:
        each, name = actions.entry(play, self.character), play[self.character].name
        if not play.fight.running:
            raise RuleError("not_running")
        play.limit(play.fight.phase == "stance", "wrong_phase")
        play.limit(each.declared is None, "already_declared", character=name)
        play.limit(order.can_act(play, each), "is_out", character=name)
        actions.declare(play, self.character, actions.completed(play, self))


class DeclareAgain(EncounterCommand):
    """Queues the same as last round, which is declared at once if it is due."""

    type: Literal["declare_again"] = "declare_again"
    character: CharacterId

    def run(self, play: AlphaPlay) -> None:
        last = actions.entry(play, self.character).last
        if last is None:
            raise RuleError("no_last_stance", character=play[self.character].name)
        QueueStance(encounter=self.encounter, character=self.character, **dict(last)).run(play)


class QueueStance(EncounterCommand, Declaration):
    """Queues a stance in private, to be declared by itself when due. With no `stance`, empties the queue."""

    type: Literal["queue_stance"] = "queue_stance"
    character: CharacterId | None = None
    characters: tuple[CharacterId, ...] = Field((), max_length=200, description="Several at once.")
    stance: Key | None = None  # type: ignore[assignment]

    def run(self, play: AlphaPlay) -> None:
        characters = dict.fromkeys(mentions(self))
        if not characters:
            raise InvalidError("missing", field="character")
        for character in characters:
            play.check_controls(character)
            before = actions.entry(play, character).queued
            queued = actions.completed(play, self) if self.stance else None
            if queued == before:
                continue
            play.change_combatant(character, queued=queued)
            stance, owner = actions.stance_in(play.ruleset, queued).name, play[character]
            play.emit("queued" if queued else "unqueued", character=owner, stance=stance, only=owner.keepers)


COMMANDS = (Declare, DeclareAgain, QueueStance)
