"""The part for a game whose fights are played in turns. `rules.tracker` runs the rounds, and asks it the rules."""

from abc import ABC, abstractmethod
from typing import ClassVar, Generic

from rules.core.parts.fight_display import FightDisplay
from rules.core.parts.forecast import ForecastRules
from rules.core.parts.movement import MovementRules
from rules.core.play import C, E, Play, R
from rules.tracker.state import Combatant, Encounter, Initiative, Phase


class TurnHooks(Generic[C, R, E]):
    """The tracker calls these as a fight moves on. By default they do nothing."""

    def catch_up(self, play: Play[C, R, E]) -> None:
        """Does whatever happens by itself after any command, before the order moves on."""

    def round_began(self, play: Play[C, R, E]) -> None:
        """Runs before anyone declares or acts in a new round."""

    def turn_began(self, play: Play[C, R, E], character_id: str) -> None:
        """Runs as a character becomes active. It does not run again when they come back from a delay."""

    def turn_ended(self, play: Play[C, R, E], character_id: str) -> None:
        """Runs when a character ends their turn, or falls during it."""

    def turn_skipped(self, play: Play[C, R, E], character_id: str) -> None:
        """Runs in place of the turn of someone who is still in the fight, but is out or takes no turns."""

    def round_ended(self, play: Play[C, R, E]) -> None:
        """Runs after the effects have fired at the end of a round, and before they count down."""

    def fight_ended(self, play: Play[C, R, E], character_id: str) -> None:
        """Runs for each character as the fight goes to its wrap-up."""


class Tracker(ABC, Generic[C, R, E]):
    """This part decides who acts, and in what order. It names four smaller parts for the rest of a fight."""

    encounter_type: ClassVar[type[Encounter]] = Encounter
    """A game subclasses this to store more about a fight, or to have a phase for declarations."""
    combatant_type: ClassVar[type[Combatant]] = Combatant

    hooks: TurnHooks[C, R, E] = TurnHooks()
    display: FightDisplay[C, R, E] = FightDisplay()
    movement: MovementRules[C, R, E] = MovementRules()
    forecast: ForecastRules[C, R, E] = ForecastRules()

    @abstractmethod
    def roll_initiative(self, play: Play[C, R, E], character: C) -> Initiative:
        """Rolls a character's initiative, reports the roll in the log, and returns it."""

    @abstractmethod
    def is_down(self, character: C, ruleset: R) -> bool:
        """Returns whether the character's turn is skipped, unless the GM says otherwise."""

    def tie_breaks(self, character: C, ruleset: R) -> tuple[int, ...]:
        """Returns the numbers that settle equal initiatives. The first counts most, and higher goes first."""
        return ()

    def takes_turns(self, character: C) -> bool:
        """Returns False for scenery, which stands in a fight and can be attacked, but does nothing."""
        return True

    def to_declare(self, play: Play[C, R, E]) -> list[str]:
        """Returns the ids of those who must still declare, in order. The turns begin when nobody is left.

        It is asked only in a game whose type of encounter has a `declaration_phase`.
        """
        return []

    @property
    def phases(self) -> tuple[Phase, ...]:
        """Returns the phases of a fight in their order, as the top of the table page lists them."""
        declaration_phase = self.encounter_type.declaration_phase
        if declaration_phase is None:
            return ("preparation", "turns", "round_end", "wrap_up")
        return ("preparation", declaration_phase, "turns", "round_end", "wrap_up")
