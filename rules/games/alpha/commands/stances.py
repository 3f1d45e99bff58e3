"""These commands declare a stance, or queue one in private."""

from typing import Literal

from pydantic import Field

from rules.core.base import Key
from rules.core.commands.base import EncounterCommand
from rules.core.mentions import CharacterId, mentions
from rules.errors import InvalidError, RuleError
from rules.games.alpha.combat import stances
from rules.games.alpha.state import AlphaPlay, Declaration, combatant_of
from rules.tracker import order


class Declare(EncounterCommand, Declaration):
    """Declares a stance for the round, when the character is due or earlier. The last declaration begins the turns."""

    type: Literal["declare"] = "declare"
    character: CharacterId

    def run(self, play: AlphaPlay) -> None:
        combatant = combatant_of(play, self.character)
        name = play[self.character].name
        if not play.fight.running:
            raise RuleError("not_running")
        play.require_unless_forced(play.fight.declaring, "wrong_phase")
        play.require_unless_forced(combatant.declared is None, "already_declared", character=name)
        play.require_unless_forced(order.can_act(play, combatant), "is_out", character=name)
        stances.declare(play, self.character, stances.with_defaults(play, self))


class DeclareAgain(EncounterCommand):
    """Queues the same declaration as in the last round. It is declared at once if the character is due."""

    type: Literal["declare_again"] = "declare_again"
    character: CharacterId

    def run(self, play: AlphaPlay) -> None:
        last_declaration = combatant_of(play, self.character).last
        if last_declaration is None:
            raise RuleError("no_last_stance", character=play[self.character].name)
        QueueStance(encounter=self.encounter, character=self.character, **dict(last_declaration)).run(play)


class QueueStance(EncounterCommand, Declaration):
    """Queues a stance in private, to be declared when the character is due. With no `stance`, it empties the queue."""

    type: Literal["queue_stance"] = "queue_stance"
    character: CharacterId | None = None
    characters: tuple[CharacterId, ...] = Field(
        (), max_length=200, description="The same stance is queued for all of these characters."
    )
    stance: Key | None = None  # type: ignore[assignment]

    def run(self, play: AlphaPlay) -> None:
        # These are the ids in `character` and `characters`, each of them once.
        character_ids = list(dict.fromkeys(mentions(self)))
        if not character_ids:
            raise InvalidError("missing", field="character")
        for character_id in character_ids:
            self._queue_for(play, character_id)

    def _queue_for(self, play: AlphaPlay, character_id: str) -> None:
        play.check_controls(character_id)
        combatant = combatant_of(play, character_id)
        declaration = stances.with_defaults(play, self) if self.stance else None
        if declaration == combatant.queued:
            return
        play.change_combatant(character_id, queued=declaration)
        character = play[character_id]
        stance = stances.stance_in(play.ruleset, declaration)
        event_code = "queued" if declaration else "unqueued"
        play.emit(event_code, character=character, stance=stance.name, only=character.keepers)


COMMANDS = (Declare, DeclareAgain, QueueStance)
