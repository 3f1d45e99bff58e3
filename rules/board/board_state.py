"""This module works out what the party sees of a board, what it remembers, and what it believes is there.

The party is the characters whom players run. They share one view: what any of them sees, all the players see.
"""

from collections.abc import Iterable
from functools import cached_property, lru_cache

from rules.board import cells, drawings, segments
from rules.board.cells import Cell, Cells
from rules.board.placement import Placement, Trail
from rules.board.real_board import Figure, RealBoard
from rules.board.segments import Line, Segment
from rules.board.state import Board, BoardRules, Door, Recollection
from rules.board.walls import Doors, Walls, walls_beside, windows_beside


class BoardState(RealBoard):
    """This is a real board, with what the party sees and knows of it.

    `party` holds the ids of the characters whom players run.
    One of the party who is hiding sees for nobody, unless they are among the `scouts` of a view for their own player.
    """

    def __init__(
        self,
        board: Board,
        placement: Placement,
        trails: tuple[Trail, ...],
        rules: BoardRules,
        present: tuple[Figure, ...],
        party: tuple[str, ...],
        hidden: tuple[str, ...],
        scouts: tuple[str, ...] = (),
    ) -> None:
        super().__init__(board, placement, trails, rules, present, hidden)
        self.party = party
        self.scouts = scouts
        self.watchers = tuple(member_id for member_id in party if member_id not in hidden or member_id in scouts)
        """These members share what they see."""
        stored = tuple(state.fingerprint for state in (board, placement, *trails))
        self.fingerprint = (stored, rules.fingerprint, present, party, hidden, scouts)
        """This stands for all the arguments above, from which everything else here follows."""

    @cached_property
    def explored(self) -> Cells:
        """Returns the cells that any of the party saw earlier."""
        explored = self.placement.explored | self.scouted
        if self.recollection:
            explored |= self.recollection.explored
        for trail in self.trails.values():
            explored |= trail.explored
            if trail.character in self.scouts:
                explored |= trail.unshared
        return explored

    @cached_property
    def scouted(self) -> Cells:
        """Returns the cells that those who now share their sight saw while they were hiding."""
        scouted = 0
        for trail in self.trails.values():
            if trail.character in self.watchers:
                scouted |= trail.scouted
        return scouted

    def _knows_more(self, character_id: str) -> bool:
        trail = self.trails.get(character_id)
        has_own_memory = trail is not None and trail.unshared != 0
        return character_id in self.party and (character_id in self.hidden or has_own_memory)

    def with_sight_of(self, character_ids: Iterable[str], user_id: str | None = None) -> "BoardState":
        """Returns the board for a user who also has what these members see or remember, and keep to themselves."""
        scouts = tuple(member_id for member_id in character_ids if self._knows_more(member_id))
        if user_id and user_id in self.trails:
            scouts += (user_id,)
        if not scouts:
            return self
        trails = tuple(self.trails.values())
        present = tuple(self.figures.values())
        return cached_board_state(
            self.board, self.placement, trails, self.rules, present, self.party, self.hidden, scouts
        )

    def placement_with_trails(self) -> Placement:
        """Returns a placement that needs no trails. It has every token where it is now, and all that was explored."""
        tokens = {}
        for character_id, token in self.placement.tokens.items():
            tokens[character_id] = self.token_now(character_id) or token
        return self.placement.but(tokens=tokens, explored=self.explored)

    def _seen_by_member(self, member_id: str, lit: Cells, at: Cell | None = None) -> Cells:
        """Returns what the party sees through one of its members. Without fog, walls hide nothing from the players.

        Fog that the GM has painted hides any cell, except one that the party is standing on.
        """
        visible = self.view_of(member_id, lit, at) if self.board.fog else self.everywhere
        return (visible & ~self.board.covered) | self.area_of(member_id, at)

    @cached_property
    def _members_on_board(self) -> list[str]:
        return [member_id for member_id in self.watchers if member_id in self.tokens]

    @cached_property
    def in_sight(self) -> Cells:
        """Returns the cells that the party sees now."""
        # Where darkness hides nothing, the lights need not be worked out.
        lit = self.lit if self.board.darkness_hides else 0
        seen = 0 if self.board.fog else self.everywhere & ~self.board.covered
        for member_id in self._members_on_board:
            seen |= self._seen_by_member(member_id, lit)
        return seen

    def seen_along(self, walker_id: str, places: Iterable[Cell]) -> Cells:
        """Returns what a walk through these places shows the party.

        That is what the walker sees, if they are of the party, and what the others see by the light that they carry.
        """
        darkness_hides = self.board.darkness_hides
        lit_anyway = self.lit_without(walker_id) if darkness_hides else 0
        seen = 0
        glow_on_the_way = 0
        for place in places:
            glow = self.lantern_glow(walker_id, place) if darkness_hides else 0
            glow_on_the_way |= glow
            if walker_id in self.watchers:
                seen |= self._seen_by_member(walker_id, lit_anyway | glow, place)

        if glow_on_the_way:
            for member_id in self._members_on_board:
                if member_id != walker_id:
                    seen |= self._seen_by_member(member_id, glow_on_the_way) & glow_on_the_way
        return seen

    def would_show(self, character_id: str, at: Cell) -> bool:
        """Returns whether the party would see a character at another place, with any light they carry."""
        return self.is_in(character_id, self.in_sight | self.seen_along(character_id, [at]), at)

    @cached_property
    def known(self) -> Cells:
        """Returns the cells that the party sees now or remembers. Painted fog hides what it remembers too."""
        seen_before = self.explored | self.board.revealed
        remembered = seen_before & ~self.board.covered
        for character_id in self.scouts:
            # The fog may have been wiped for their group alone. Painting it again takes the cells from their trail.
            if character_id in self.trails:
                remembered |= self.trails[character_id].unshared
        return (remembered & self.everywhere) | self.in_sight

    def shows(self, character: str) -> bool:
        """Returns whether the party can see any cell of a character's token."""
        return self.is_in(character, self.in_sight)

    def swung_after_seeing(self, area: Cells) -> tuple[Line, ...]:
        """Returns the doors that the party believes are swung, once it has looked at the doors beside an area."""
        really_swung = set(self.placement.swung)
        believed_swung = set(self.placement.swung_as_seen)
        # `^` keeps the lines that are in only one of two sets.
        mistaken = really_swung ^ believed_swung
        corrected = set()
        for door in self.board.doors:
            if door.line in mistaken and self.is_door_beside(door, area):
                corrected.add(door.line)
        return tuple(sorted(believed_swung ^ corrected))

    @property
    def recollection(self) -> Recollection | None:
        """Returns what the party recalls from before the GM last changed this edition of the board, if anything."""
        recollection = self.board.recollection
        return recollection if recollection and recollection.edition == self.board.edition else None

    @cached_property
    def stale(self) -> Cells:
        """Returns the cells that the party is not stored as having seen since the GM last changed the board."""
        if self.recollection is None:
            return 0
        stale = self.recollection.stale
        for review in (self.placement.review, *(trail.review for trail in self.trails.values())):
            if review and review.recollection == self.recollection.id:
                stale &= ~review.cells
        return stale

    @cached_property
    def ever_seen(self) -> Cells:
        """Returns the cells that anyone of the party is stored as having seen, even while they were hiding."""
        seen = self.explored
        for trail in self.trails.values():
            seen |= trail.scouted | trail.unshared
        return seen

    def believed_board(self, view: Cells) -> Board:
        """Returns the board as the party believes it to be with these cells in view, and its doors as they stand."""
        open_doors = self._open_doors(self.swung_after_seeing(view))
        doors = tuple(door.but(open=segments.from_line(door.line) in open_doors) for door in self.board.doors)
        board = self.board.but(doors=doors)
        stale = self.stale & ~view
        if self.recollection is None or not stale:
            return board
        fresh = (self.ever_seen | self.board.revealed | view) & ~stale
        return drawings.believed(board, self.recollection, fresh, stale, lambda door: self.is_door_beside(door, fresh))

    @cached_property
    def believed(self) -> "BoardState":
        """Returns the walls, doors and ground that the party believes in. Only ask it about those.

        It takes all that is out of sight to be as it last saw it.
        """
        is_right_about_doors = set(self.swung_after_seeing(self.in_sight)) == set(self.placement.swung)
        if is_right_about_doors and not self.stale & ~self.in_sight:
            return self
        placement = self.placement.but(swung=())
        return BoardState(self.believed_board(self.in_sight), placement, (), self.rules, (), (), ())

    @property
    def believed_open(self) -> Doors:
        """Returns the doors that the party believes are open."""
        return self.believed.opened

    @cached_property
    def _disguised_doors(self) -> Doors:
        """Returns the secret doors that the party takes for wall, because it believes that they are not open."""
        secret_doors = frozenset(segments.from_line(door.line) for door in self.believed.board.doors if door.secret)
        return secret_doors - self.believed_open

    @cached_property
    def known_doors(self) -> list[Door]:
        """Returns the doors that the party knows of. Each is whole, so players are shown only its `seen_part`."""
        doors = []
        for door in self.believed.board.doors:
            is_disguised = segments.from_line(door.line) in self._disguised_doors
            if self.believed.is_door_beside(door, self.known) and not is_disguised:
                doors.append(door)
        return doors

    def seen_part(self, door: Door) -> Line:
        """Returns as much of a known door's line as the party has seen."""
        return drawings.seen_part(door.line, self.known)

    @cached_property
    def known_walls(self) -> tuple[Segment, ...]:
        """Returns the parts of the walls that the party knows of, with shut secret doors as more wall."""
        return walls_beside(self.believed.walls, self._disguised_doors, self.known)

    @cached_property
    def known_windows(self) -> tuple[Segment, ...]:
        """Returns the parts of the windows that the party knows of."""
        return windows_beside(self.believed.walls, self.known)

    @cached_property
    def _known_layout(self) -> tuple[Walls, Doors]:
        """Returns only the walls and doors that the party knows of, and those of the doors that it believes open."""
        doors = []
        open_doors = []
        for door in self.known_doors:
            seen_part = segments.from_line(self.seen_part(door))
            doors.append(seen_part)
            if segments.from_line(door.line) in self.believed_open:
                open_doors.append(seen_part)
        return Walls(self.walls.size, self.known_walls, tuple(doors)), frozenset(open_doors)

    def seeming_field_of_view(self, eye: Cell) -> Cells:
        """Returns the cells that no wall or shut door that the party knows of hides from `eye`."""
        walls, open_doors = self._known_layout
        return walls.field(eye, open_doors)

    def seems_clear(self, eye: Cell, cell: Cell) -> bool:
        """Returns whether the line between two cells is free of the walls and shut doors that the party knows of."""
        return cells.has(self.seeming_field_of_view(eye), cell)


cached_board_state = lru_cache(maxsize=32)(BoardState)
"""Every viewer of the same position gets the same `BoardState`, and with it all that it has worked out."""
