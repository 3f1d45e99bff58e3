"""This module puts a board and its tokens together, and works out who sees what and what the party knows.

The party is the characters whom players run. They share one view: what any of them sees, all the players see.
"""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from math import floor

from rules.board import cells, paths, segments
from rules.board.cells import Cell, Cells
from rules.board.paths import Direction
from rules.board.segments import Line, Segment
from rules.board.state import Board, BoardRules, Door, Light, Placement, Token, Trail
from rules.board.walls import Doors, Walls, cached_walls, walls_beside

ROUNDING_MARGIN = 1e-6
"""This stops a whole number from being rounded down when a division of floats falls just short of it."""


class BoardState:
    """This is a board with its tokens at one moment. It never changes, so each answer is worked out only once.

    `present` holds the ids of the characters whose tokens count.
    `party` holds those of them whom players run, and `hidden` holds those of them who are hiding.
    """

    def __init__(
        self,
        board: Board,
        placement: Placement,
        trails: tuple[Trail, ...],
        rules: BoardRules,
        present: tuple[str, ...],
        party: tuple[str, ...],
        hidden: tuple[str, ...],
    ) -> None:
        self.board = board
        self.placement = placement
        self.trails = {trail.character: trail for trail in trails if trail.edition == board.edition}
        self.rules = rules
        self.party = party
        self.hidden = hidden
        self.everywhere = cells.block(0, 0, board.width - 1, board.height - 1)

        self.tokens: dict[str, Cell] = {}
        """This is where each character stands. A token that is outside a board which has shrunk is left out."""
        for character_id in present:
            token = self.token_now(character_id)
            if token is not None and self.is_on_board(token.cell):
                self.tokens[character_id] = token.cell

        stored = tuple(state.fingerprint for state in (board, placement, *trails))
        self.fingerprint = (stored, rules.fingerprint, present, party, hidden)
        """This stands for all the arguments above, from which everything else here follows."""

    def token_now(self, character_id: str) -> Token | None:
        """Returns a character's token at the end of its trail, or None if it has not been put on the board."""
        token = self.placement.tokens.get(character_id)
        trail = self.trails.get(character_id)
        if token is None or trail is None or trail.cell is None:
            return token
        return token.but(cell=trail.cell)

    @cached_property
    def explored(self) -> Cells:
        """Returns the cells that any of the party saw earlier."""
        explored = self.placement.explored
        for trail in self.trails.values():
            explored |= trail.explored
        return explored

    def placement_with_trails(self) -> Placement:
        """Returns a placement that needs no trails. It has every token where it is now, and all that was explored."""
        tokens = {}
        for character_id, token in self.placement.tokens.items():
            tokens[character_id] = self.token_now(character_id) or token
        return self.placement.but(tokens=tokens, explored=self.explored)

    # Measuring

    def is_on_board(self, cell: Cell) -> bool:
        """Returns whether a cell is within the board's width and height. Its coordinates must not be negative."""
        return cell[0] < self.board.width and cell[1] < self.board.height

    def to_metres(self, half_cells: int) -> float:
        """Returns a length in metres. A whole number is returned as an int, so that it is shown as 3 and not 3.0."""
        metres = round(half_cells * self.board.metres / paths.STRAIGHT, 4)
        if metres == int(metres):
            return int(metres)
        return metres

    def to_half_cells(self, metres: float) -> int:
        """Returns how many whole half cells fit into a length."""
        return floor(metres * paths.STRAIGHT / self.board.metres + ROUNDING_MARGIN)

    def distance(self, start: Cell, end: Cell) -> float:
        """Returns the distance between two cells in metres. Walls make no difference."""
        return self.to_metres(paths.distance(start, end, self.rules.diagonal))

    def around(self, centre: Cell, radius: float) -> Cells:
        """Returns the board's cells that are within so many metres of `centre`. Walls make no difference."""
        circle = paths.around(centre, self.to_half_cells(radius), self.rules.diagonal)
        return circle & self.everywhere

    # Walls, doors and light, as they really are

    @cached_property
    def walls(self) -> Walls:
        return _walls_of_board(self.board)

    def _open_doors(self, swung: Iterable[Line]) -> Doors:
        """Returns the doors that are open, if the `swung` ones are the opposite of how the GM set them up."""
        swung_lines = set(swung)
        open_doors = []
        for door in self.board.doors:
            is_open = not door.open if door.line in swung_lines else door.open
            if is_open:
                open_doors.append(segments.from_line(door.line))
        return frozenset(open_doors)

    @cached_property
    def opened(self) -> Doors:
        """Returns the doors that are open now."""
        return self._open_doors(self.placement.swung)

    def field_of_view(self, eye: Cell) -> Cells:
        """Returns the cells that no wall or shut door hides from `eye`."""
        return self.walls.field(eye, self.opened)

    def sees(self, eye: Cell, cell: Cell) -> bool:
        """Returns whether the line between two cells is free of walls and shut doors."""
        return cells.has(self.field_of_view(eye), cell)

    @cached_property
    def blocked(self) -> dict[Direction, Cells]:
        """Returns, for each of the eight directions, the cells that cannot be left that way."""
        return self.walls.blocked(self.opened)

    def are_neighbours(self, first: Cell, second: Cell) -> bool:
        """Returns whether two cells are the same, or are one step apart with no wall or shut door between them."""
        if first == second:
            return True
        direction = (second[0] - first[0], second[1] - first[1])
        return direction in paths.DIRECTIONS and not cells.has(self.blocked[direction], first)

    def beside(self, door: Door) -> frozenset[Cell]:
        """Returns the cells from which a door can be opened and shut."""
        return self.walls.cells_beside_door[segments.from_line(door.line)]

    def is_door_beside(self, door: Door, area: Cells) -> bool:
        """Returns whether any cell of an area is beside a door."""
        return any(cells.has(area, cell) for cell in self.beside(door))

    @cached_property
    def lights(self) -> tuple[Light, ...]:
        """Returns the lights that the GM has placed, and then those that tokens carry."""
        lights = [light for light in self.board.lights if self.is_on_board(light.cell)]
        for character_id, cell in self.tokens.items():
            token = self.placement.tokens[character_id]
            # Someone who is hiding keeps their lantern shuttered.
            if token.light and character_id not in self.hidden:
                lights.append(Light(cell=cell, radius=token.light))
        return tuple(lights)

    @cached_property
    def lit(self) -> Cells:
        """Returns the cells that are not in darkness."""
        if not self.board.dark:
            return self.everywhere
        lit = 0
        for light in self.lights:
            radius = self.to_half_cells(light.radius)
            lit |= self.walls.glow(light.cell, self.opened, radius, self.rules.diagonal)
        return lit

    # What the party sees and knows

    def seen_from(self, eyes: Iterable[Cell]) -> Cells:
        """Returns what the party would see from these cells. Without fog, walls hide nothing from the players.

        Fog that the GM has painted hides any cell, except one that the party is standing on.
        """
        visible = 0 if self.board.fog else self.everywhere
        stood_on = 0
        for eye in eyes:
            stood_on |= cells.single(eye)
            if self.board.fog:
                visible |= self.field_of_view(eye)
        return (visible & ~self.board.covered) | stood_on

    @cached_property
    def in_sight(self) -> Cells:
        """Returns the cells that the party sees now."""
        eyes = [self.tokens[member_id] for member_id in self.party if member_id in self.tokens]
        return self.seen_from(eyes)

    @cached_property
    def known(self) -> Cells:
        """Returns the cells that the party sees now or remembers. Painted fog hides what it remembers too."""
        seen_before = self.explored | self.board.revealed
        remembered = seen_before & ~self.board.covered & self.everywhere
        return remembered | self.in_sight

    def shows(self, character: str) -> bool:
        """Returns whether a character's token stands where the party can see it."""
        return character in self.tokens and cells.has(self.in_sight, self.tokens[character])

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

    @cached_property
    def believed_open(self) -> Doors:
        """Returns the doors that the party believes are open. It takes a door out of sight to be as it last saw it."""
        return self._open_doors(self.swung_after_seeing(self.in_sight))

    @cached_property
    def _disguised_doors(self) -> Doors:
        """Returns the secret doors that the party takes for wall, because it believes that they are not open."""
        secret_doors = frozenset(segments.from_line(door.line) for door in self.board.doors if door.secret)
        return secret_doors - self.believed_open

    @cached_property
    def known_doors(self) -> list[Door]:
        """Returns the doors that the party knows of."""
        doors = []
        for door in self.board.doors:
            if self.is_door_beside(door, self.known) and segments.from_line(door.line) not in self._disguised_doors:
                doors.append(door)
        return doors

    @cached_property
    def known_walls(self) -> tuple[Segment, ...]:
        """Returns the parts of the walls that the party knows of, with shut secret doors as more wall."""
        return walls_beside(self.walls, self._disguised_doors, self.known)

    def seems_clear(self, eye: Cell, cell: Cell) -> bool:
        """Returns whether the line between two cells is free of the walls and shut doors that the party knows of."""
        known_doors = {segments.from_line(door.line) for door in self.known_doors}
        shut_doors = known_doors - self.believed_open
        line_of_sight = segments.between(eye, cell)
        obstacles = (*self.known_walls, *shut_doors)
        return not any(segments.touch(line_of_sight, obstacle) for obstacle in obstacles)

    def placement_with_memory(self) -> Placement:
        """Returns the placement with the party's present view added to its memory."""
        explored = self.placement.explored
        if self.board.fog:
            explored |= self.in_sight
        return self.placement.but(explored=explored, swung_as_seen=self.swung_after_seeing(self.in_sight))


@lru_cache(maxsize=16)
def _walls_of_board(board: Board) -> Walls:
    walls = tuple(segments.from_line(line) for line in board.walls)
    doors = tuple(segments.from_line(door.line) for door in board.doors)
    return cached_walls((board.width, board.height), walls, doors)
