"""An encounter refers to its characters; it copies nothing from them but their initiative."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import field_validator

from rules.characters import Character
from rules.core.base import Frozen, Key, Label
from rules.core.events import Readers
from rules.core.time.lifetimes import Lasts, lapsed

Phase = str
"""A fight is in one of the `SHARED_PHASES`, or in its game's own `declaration_phase`."""
SHARED_PHASES = ("preparation", "turns", "round_end", "wrap_up", "closed")
NOT_RUNNING = ("preparation", "wrap_up", "closed")
"""In these phases the fight has yet to begin, or is over."""
MOST_COMBATANTS = 200


class Initiative(Frozen):
    total: int
    ties: tuple[int, ...] = ()
    """The tie-breaks, as they stood at the roll."""

    @property
    def rank(self) -> tuple[int, ...]:
        return (self.total, *self.ties)


class Tally(Frozen):
    attacks: int = 0
    hits: int = 0
    dealt: int = 0
    taken: int = 0


class Combatant(Frozen):
    character: Key
    side: Label
    hidden: bool = False
    unseen: bool = False
    """The party has yet to see it here. Unless it is also hidden, that ends as soon as it comes into view."""
    library_name: Label | None = None
    """Of a library foe, its name without a number or a letter. The library may since have lost it."""
    initiative: Initiative | None = None
    out: bool | None = None
    """The GM's word. Without one, the game decides from the character's health."""
    left: bool = False
    """Someone who left keeps their place, since effects may be timed by it."""
    reached: Annotated[bool, Lasts.A_ROUND] = False
    """Their place has come up this round. Kept per combatant, so no reordering can repeat or skip a turn."""
    delay: Annotated[Literal["waiting", "spent"] | None, Lasts.A_ROUND] = None
    zone: Label | None = None
    metres_left: Annotated[float, Lasts.A_ROUND, Lasts.TO_NEXT_TURN] = 0
    """On a board, of a move that has been begun."""
    tally: Tally = Tally()
    unlooted: dict[str, Any] = {}
    """Of a library foe, the fields of its sheet as they were before any looting, for a reuse without an `Opening`."""

    @property
    def concealed(self) -> bool:
        """Whether the players do not know that it is in the encounter."""
        return self.hidden or self.unseen

    def for_new_round(self) -> Self:
        return lapsed(self, Lasts.A_ROUND)


class Encounter(Frozen):
    """A fight, from its preparation until it is closed."""

    declaration_phase: ClassVar[Phase | None] = None
    """A game may open each round with a phase of this name, in which everyone declares something before the turns."""

    id: Key
    name: Label
    scene: str = ""
    secret: bool = False
    """Prepared out of the players' sight."""
    phase: Phase = "preparation"
    round: int = 0
    combatants: tuple[Combatant, ...] = ()
    """In the order of play. Storing the order is what remembers a roll-off."""
    active: Key | None = None
    place: Key | None = None
    """Whose place was reached last. It differs from `active` while a delayer acts."""
    resuming: tuple[Key, ...] = ()
    zones: tuple[Label, ...] = ()

    @field_validator("phase")
    @classmethod
    def _check_phase(cls, phase: Phase) -> Phase:
        if phase not in SHARED_PHASES and phase != cls.declaration_phase:
            raise ValueError("this game has no such phase")
        return phase

    @property
    def running(self) -> bool:
        return self.phase not in NOT_RUNNING

    @property
    def declaring(self) -> bool:
        """Returns whether the round has begun, and its turns are waiting for declarations."""
        return self.phase == self.declaration_phase

    def find(self, character: str) -> Combatant | None:
        for combatant in self.combatants:
            if combatant.character == character:
                return combatant
        return None

    def place_of(self, character: str) -> Combatant:
        """For someone who is known to have one."""
        found = self.find(character)
        assert found
        return found

    def with_only(self, combatants: tuple[Combatant, ...]) -> Self:
        """Returns the encounter with just these combatants. A game drops what its own fields say of any others."""
        return self.but(combatants=combatants)

    def visible_to(self, character: Character) -> Readers:
        combatant = self.find(character.id)
        return character.keepers if combatant and combatant.concealed else character.known_to
