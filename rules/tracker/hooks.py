"""Where a game's fights differ from one another."""

from abc import ABC, abstractmethod
from typing import ClassVar, Generic

from rules.core.base import View
from rules.core.play import C, E, Play, R
from rules.core.text import Name
from rules.tracker.forecast.quiet import Fights, QuietPlay
from rules.tracker.state import Combatant, Initiative, Phase


class Tag(View):
    """A short note on a combatant's row."""

    name: Name
    kind: str = "plain"


class Tracker(ABC, Generic[C, R, E]):
    encounter_type: type[E]
    combatant_type: ClassVar[type[Combatant]]
    phases: ClassVar[tuple[Phase, ...]]
    harm_dialog: ClassVar[str] = "damage"
    """Of the game's `group_dialogs`, the one that deals damage."""

    @abstractmethod
    def roll_initiative(self, play: Play[C, R, E], character: C) -> Initiative:
        """Rolls, and reports the roll."""

    @abstractmethod
    def tie_breaks(self, character: C, ruleset: R) -> tuple[int, ...]: ...

    @abstractmethod
    def is_down(self, character: C, ruleset: R) -> bool:
        """Whether the character is skipped unless the GM says otherwise."""

    @abstractmethod
    def panel(self, play: Play[C, R, E], character: str | None = None) -> View:
        """The legal actions of whoever is looking or, for the GM, all that `character` could be made to do."""

    @abstractmethod
    def skirmish(self, play: QuietPlay[C, R, E]) -> Fights:
        """The game's tactic for a forecast."""

    def paces(self, play: Play[C, R, E], character: str) -> tuple[float, float]:
        """On a board, how far they can still go this turn: at the game's easier pace, and at most."""
        return 0, 0

    def work_door(self, play: Play[C, R, E], character: str) -> bool:
        """Spends the action that a door takes. False if the character fails in the attempt."""
        return True

    def takes_turns(self, character: C) -> bool:
        """False for scenery, which stands in a fight and can be attacked, but does nothing."""
        return True

    def tags(self, play: Play[C, R, E], character: C) -> list[Tag]:
        """A row is drawn again only when what it reads has changed. So its tags may read only the character, its
        combatant, its `company`, the phase, whether it is active, and whether the viewer reads or controls it.
        """
        return []

    def company(self, play: Play[C, R, E], character: str) -> tuple[str, ...]:
        """Those of whom a character's tags read the name, whether they can act, and whether the viewer sees them."""
        return ()

    def has_offers(self, play: Play[C, R, E]) -> bool:
        """Whether a player may be offered something out of turn. If not, their panel has only their own plans."""
        return False

    def to_declare(self, play: Play[C, R, E]) -> list[str]:
        """Who must still declare before the turns begin, in order."""
        return []

    def catch_up(self, play: Play[C, R, E]) -> None:
        """Does whatever happens by itself after any change, before the order moves on."""

    def round_began(self, play: Play[C, R, E]) -> None: ...

    def turn_began(self, play: Play[C, R, E], character: str) -> None: ...

    def turn_ended(self, play: Play[C, R, E], character: str) -> None: ...

    def turn_skipped(self, play: Play[C, R, E], character: str) -> None:
        """For someone who is still there, but is out or takes no turns."""

    def round_ended(self, play: Play[C, R, E]) -> None: ...

    def fight_ended(self, play: Play[C, R, E], character: str) -> None: ...
