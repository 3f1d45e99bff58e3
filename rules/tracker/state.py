"""What is stored of a fight. An encounter refers to its characters by id, and copies only their initiative."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, field_validator

from rules.characters import Character, Viewer
from rules.core.base import Frozen, Key, Label
from rules.core.events import Readers
from rules.core.remembered import remembered
from rules.core.time.lifetimes import Lasts, lapsed

Phase = str
"""A fight is in one of the `SHARED_PHASES`, or in its game's own `declaration_phase`."""
SHARED_PHASES = ("preparation", "turns", "round_end", "wrap_up", "closed")
NOT_RUNNING = ("preparation", "wrap_up", "closed")
"""In these phases the fight has yet to begin, or is over."""
MOST_COMBATANTS = 200


class Initiative(Frozen):
    """The result of a combatant's roll for initiative."""

    total: int
    ties: tuple[int, ...] = ()
    """These are the numbers that break a tie, as they were at the time of the roll."""

    @property
    def rank(self) -> tuple[int, ...]:
        """Returns what the order is sorted by. The highest rank goes first."""
        return (self.total, *self.ties)


class Tally(Frozen):
    """One combatant's attacks, hits and damage, for the summary after the fight."""

    attacks: int = 0
    hits: int = 0
    dealt: int = 0
    taken: int = 0


class Combatant(Frozen):
    """One character's part in an encounter. A game subclasses it to store more."""

    character: Key
    side: Label
    hidden: bool = False
    """The GM keeps it from the players."""
    unseen: bool = False
    """The party has yet to see it here. Unless it is also hidden, that ends as soon as it comes into view."""
    library_name: Label | None = None
    """This is a library foe's name without its number or letter. The foe may since have left the library."""
    group: Key | None = None
    """Those who have the same group share one initiative, and act one after another."""
    initiative: Initiative | None = None
    out: bool | None = None
    """The GM has marked it out, or back in. While this is None, the game decides from the character's health."""
    out_as_seen: bool | None = None
    """This is what the players believe, if the GM has changed that mark out of the party's sight."""
    left: bool = False
    """Someone who has left keeps their place in the order, because effects may be timed by it."""
    reached: Annotated[bool, Lasts.A_ROUND] = False
    """Their place has come up this round. Each combatant has this flag, so no reordering can repeat or skip a turn."""
    delay: Annotated[Literal["waiting", "spent"] | None, Lasts.A_ROUND] = None
    """This is "waiting" while they put off their turn, and "spent" once they have come back to it."""
    zone: Label | None = None
    metres_left: Annotated[float, Lasts.A_ROUND, Lasts.TO_NEXT_TURN] = 0
    """This much remains of a move that they have begun on a board."""
    tally: Tally = Tally()
    unlooted: dict[str, Any] = Field(default_factory=dict)
    """These fields of a library foe's sheet are as they were before looting. A reuse with no `Opening` needs them."""

    @property
    def concealed(self) -> bool:
        """Returns whether the players do not know that it is in the encounter."""
        return self.hidden or self.unseen

    def known_to(self, character: Character) -> Readers:
        """Returns who knows that this combatant's character is here. If it is concealed, only its owner does."""
        if self.hidden or self.unseen:
            return character.keepers
        return character.known_to

    def for_new_round(self) -> Self:
        """Returns the combatant with the fields that last for one round reset."""
        return lapsed(self, Lasts.A_ROUND)


class Encounter(Frozen):
    """A fight, from its preparation until it is closed."""

    declaration_phase: ClassVar[Phase | None] = None
    """A game may open each round with a phase of this name, in which everyone declares something before the turns."""

    id: Key
    name: Label
    scene: str = ""
    secret: bool = False
    """The GM is preparing it out of the players' sight."""
    groups: tuple[Key, ...] = ()
    """While the party is split, it has been presented to these groups alone. With none, it is everyone's."""
    witnesses: Readers = None
    """Those who fought it are among others who have not been told of it, so only these players know of it."""
    map: Key | None = None
    """This is the id of the lasting map that it stands on. A quick map names its encounter instead."""
    phase: Phase = "preparation"
    round: int = 0
    combatants: tuple[Combatant, ...] = ()
    """They are stored in the order of play. Nothing else remembers how a tie was rolled off."""
    active: Key | None = None
    """This is the id of the character whose turn it is."""
    place: Key | None = None
    """This is the id of the character whose place came up last. It differs from `active` during a delayed turn."""
    resuming: tuple[Key, ...] = ()
    """These characters delayed their turn and have asked to act next, in this order."""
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

    def is_for(self, group_id: str | None) -> bool:
        """Returns whether the encounter belongs to a group, or else to everyone."""
        return not self.groups or group_id in self.groups

    def as_known_to(self, group_id: str | None) -> Self:
        """Returns the encounter as a group knows it. Another group's is a secret."""
        if not self.groups or self.secret != self.is_for(group_id):
            return self
        return self.but(secret=not self.secret)

    @property
    def is_elsewhere(self) -> bool:
        """Returns whether it is a secret only because it is another group's."""
        return self.secret and bool(self.groups)

    def is_known_to(self, viewer: Viewer) -> bool:
        """Returns whether a viewer may know of it. One who is no user only does work that players share."""
        if viewer.gm:
            return True
        return not self.secret and (viewer.id is None or viewer.among(self.witnesses))

    @property
    def declaring(self) -> bool:
        """Returns whether the round has begun, and its turns are waiting for declarations."""
        return self.phase == self.declaration_phase

    @property
    def first_zone(self) -> str | None:
        """Returns the zone in which combatants start, or None if the encounter has no zones."""
        return self.zones[0] if self.zones else None

    def find(self, character_id: str) -> Combatant | None:
        """Returns a character's combatant, even if they have left. Returns None if they never joined."""
        return _combatants_by_id(self).get(character_id)

    def place_of(self, character_id: str) -> Combatant:
        """Returns the combatant of a character who is known to have joined."""
        return _combatants_by_id(self)[character_id]

    def with_combatant_changed(self, character_id: str, /, **changes: Any) -> Self:
        """Returns the encounter with some fields of one combatant changed."""
        combatants = []
        for combatant in self.combatants:
            if combatant.character == character_id:
                combatant = combatant.but(**changes)
            combatants.append(combatant)
        return self.but(combatants=tuple(combatants))

    def with_only(self, combatants: tuple[Combatant, ...]) -> Self:
        """Returns the encounter with just these combatants. A game drops what its own fields say of any others."""
        return self.but(combatants=combatants)

    def visible_to(self, character: Character) -> Readers:
        """Returns who may know of a character here. If they are concealed in this fight, only their owner may."""
        combatant = _combatants_by_id(self).get(character.id)
        if combatant is None:
            return character.known_to
        return combatant.known_to(character)


@remembered
def _combatants_by_id(encounter: Encounter) -> dict[str, Combatant]:
    """Returns an index of the combatants, because drawing a fight looks them up hundreds of times."""
    return {combatant.character: combatant for combatant in encounter.combatants}
