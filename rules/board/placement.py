"""These states hold what play has done on a board.

`Placement` is where the tokens were put, and what has been done to the doors. A `Trail` is where one character has
walked since. Each character has their own, so that one person's undo does not depend on what the others have done.
"""

from collections.abc import Iterable
from typing import Self, TypeVar

from rules.board.state import Board
from rules.board.stored import MapState, Radius, StoredCell, StoredCells, StoredLine
from rules.core.base import Frozen, Key
from rules.core.groups.knowledge import Knowledge


class Review(Frozen):
    """These stale cells of a recollection have been seen again."""

    recollection: Key
    cells: StoredCells


class Token(Frozen):
    """A token stands for one character on the board."""

    cell: StoredCell
    """This is where it was put. If it has walked since, its `Trail` says where it is now."""
    start: StoredCell | None = None
    """This is where it stood before the fight. An encounter that has no `Opening` is used again from here."""
    light: Radius = 0
    """This is the radius of the light that it carries, or 0 if it carries none."""
    hidden: bool = False
    """The GM keeps it from the players, even in plain sight. This and the next three are for lasting maps only."""
    unseen: bool = False
    """It is an NPC whom the party has yet to see on this map."""
    fallen: bool = False
    """It fell in a fight, and its body stays although its character has been archived."""
    marked_out: bool = False
    """It was marked out of a fight that closed while the party could not see it. It lies there until it joins one."""
    follows: bool = False
    """Its player or the GM lets whoever leads the party take it along."""
    peaceful: bool = False
    """It is an NPC who is no foe. Outside a fight, it stops nobody by being seen or by standing in the way."""


T = TypeVar("T", str, StoredLine)


def _with_same_change(own: Iterable[T], before: Iterable[T], after: Iterable[T]) -> tuple[T, ...]:
    """Returns some items, in order, which have gained and lost the same ones as others have."""
    gained = set(after).difference(before)
    lost = set(before).difference(after)
    return tuple(sorted(gained.union(own) - lost))


class TrailMemory(Knowledge):
    """This is what one group of a split party has learned from a character's walks."""

    explored: StoredCells = 0
    scouted: StoredCells = 0
    review: Review | None = None
    unnoticed: tuple[Key, ...] = ()

    def after_seeing(self, before: "Trail", after: "Trail") -> Self:
        unnoticed = _with_same_change(self.unnoticed, before.unnoticed, after.unnoticed)
        still_sprung = tuple(pin_id for pin_id in after.sprung if pin_id in unnoticed)
        return super().after_seeing(before, after).but(unnoticed=still_sprung)

    def after_missing(self, before: "Trail", after: "Trail") -> Self:
        unnoticed = [pin_id for pin_id in after.sprung if pin_id in self.unnoticed or pin_id not in before.sprung]
        return self.but(unnoticed=tuple(unnoticed))

    def pooled_with(self, other: Self, state: "Trail") -> Self:
        return self.but(
            explored=self.explored | other.explored,
            scouted=self.scouted | other.scouted,
            review=self.review or other.review,
            unnoticed=tuple(pin_id for pin_id in self.unnoticed if pin_id in other.unnoticed),
        )


class Trail(MapState):
    """A trail says where one character has walked to on a map, and what they saw on the way."""

    knowledge_type = TrailMemory

    id: Key
    board: Key
    edition: Key
    """This is the edition of the board that the trail was left on."""
    character: Key
    """A member who has no character keeps their `unshared` cells in a trail that has their user id here."""
    cell: StoredCell | None = None
    """This is None if the token has been put somewhere since it last walked."""
    sprung: tuple[Key, ...] = ()
    """These are the ids of the traps that this character has sprung."""
    explored: StoredCells = 0
    scouted: StoredCells = 0
    """They saw these cells while they were hiding. The party has them only while it shares their sight."""
    unshared: StoredCells = 0
    """Their group saw these cells while the party was split, and has not told of them. Only their player has them."""
    review: Review | None = None
    unnoticed: tuple[Key, ...] = ()
    """They sprang these traps while in another group, and the party has not seen those since."""
    apart: dict[Key, TrailMemory] = {}

    def unknown(self) -> Self:
        return self.but(sprung=(), explored=0, scouted=0, review=None)

    def __hash__(self) -> int:
        # A trail is a cache key. Its fingerprint is worked out once, where its cells would be hashed at every use.
        return hash(self.fingerprint)


class PlacementMemory(Knowledge):
    """This is what one group of a split party knows of a placement, and whether the GM holds that group still."""

    explored: StoredCells = 0
    swung_as_seen: tuple[StoredLine, ...] = ()
    review: Review | None = None
    held: bool = False
    unseen: tuple[Key, ...] = ()
    """These are the ids of the tokens that are `unseen`, in alphabetical order."""

    @classmethod
    def of(cls, state: "Placement") -> "PlacementMemory":
        unseen = tuple(sorted(key for key, token in state.tokens.items() if token.unseen))
        fields = {name: getattr(state, name) for name in cls.model_fields if name != "unseen"}
        return cls.model_construct(unseen=unseen, **fields)

    def put_in(self, state: "Placement") -> "Placement":
        tokens = {key: token.but(unseen=key in self.unseen) for key, token in state.tokens.items()}
        return state.but(tokens=tokens, **{name: value for name, value in self if name != "unseen"})

    def after_seeing(self, before: "Placement", after: "Placement") -> Self:
        noticed = set(self.of(before).unseen) - set(self.of(after).unseen)
        unseen = tuple(key for key in self.after_missing(before, after).unseen if key not in noticed)
        swung_as_seen = _with_same_change(self.swung_as_seen, before.swung_as_seen, after.swung_as_seen)
        return super().after_seeing(before, after).but(unseen=unseen, swung_as_seen=swung_as_seen)

    def after_missing(self, before: "Placement", after: "Placement") -> Self:
        arrivals = set(self.of(after).unseen) - set(self.of(before).unseen)
        return self.but(unseen=tuple(sorted(arrivals.union(self.unseen).intersection(after.tokens))))

    def pooled_with(self, other: Self, state: "Placement") -> Self:
        # They stay mistaken about a door only if both are. `^` keeps the lines that are in only one of two sets.
        swung = set(state.swung)
        mistaken = (swung ^ set(self.swung_as_seen)) & (swung ^ set(other.swung_as_seen))
        return self.but(
            explored=self.explored | other.explored,
            swung_as_seen=tuple(sorted(swung ^ mistaken)),
            review=self.review or other.review,
            held=self.held or other.held,
            unseen=tuple(key for key in self.unseen if key in other.unseen),
        )


class Placement(MapState):
    """A placement holds what play has done on a board: its tokens, its doors, and what the party remembers."""

    knowledge_type = PlacementMemory

    id: Key
    encounter: Key | None = None
    """This is the encounter that a quick map was laid for. A lasting map has none."""
    board: Key
    edition: Key
    """This is the edition of the board that the placement was made on."""
    closed: bool = False
    """This is true once its encounter is closed."""
    tokens: dict[Key, Token] = {}
    """The keys are the ids of characters."""
    swung: tuple[StoredLine, ...] = ()
    """These doors are open where the board has them shut, or shut where it has them open."""
    explored: StoredCells = 0
    """The party saw these cells earlier. What it sees from where it stands now is not stored."""
    swung_as_seen: tuple[StoredLine, ...] = ()
    """These doors were swung when the party last saw them."""
    review: Review | None = None
    held: bool = False
    """The GM holds every player's token still."""
    apart: dict[Key, PlacementMemory] = {}

    def __hash__(self) -> int:
        # A placement is a cache key, and its dictionary of tokens cannot be hashed.
        return hash(self.fingerprint)

    def with_token(self, character_id: str, token: Token) -> "Placement":
        """Returns a copy in which a character has this token."""
        return self.but(tokens=self.tokens | {character_id: token})

    def without_door(self, door_line: StoredLine) -> "Placement":
        """Returns a copy that has no record of a door having been swung."""
        swung = tuple(line for line in self.swung if line != door_line)
        swung_as_seen = tuple(line for line in self.swung_as_seen if line != door_line)
        return self.but(swung=swung, swung_as_seen=swung_as_seen)

    def for_board(self, board: Board) -> "Placement":
        """Returns this placement if it was made on the board's present edition, and otherwise an empty one."""
        if self.edition == board.edition:
            return self
        return Placement(id=self.id, encounter=self.encounter, board=self.board, edition=board.edition)
