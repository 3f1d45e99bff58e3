"""This module puts a board and its tokens together, and works out who sees what and what the party knows.

The party is the characters whom players run. They share one view: what any of them sees, all the players see.
"""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from math import floor
from typing import NamedTuple

from rules.board import cells, drawings, footprints, objects, paths, segments
from rules.board.cells import Cell, Cells
from rules.board.paths import Direction
from rules.board.segments import Line, Point, Segment
from rules.board.state import Board, BoardRules, Door, Light, Placement, Recollection, Token, Trail
from rules.board.walls import Doors, Walls, cached_walls, walls_beside, windows_beside

ROUNDING_MARGIN = 1e-6
"""This stops a whole number from being rounded down when a division of floats falls just short of it."""


class Figure(NamedTuple):
    """This is what a character brings to every map: its token's size in cells, and its sight in the dark in metres."""

    id: str
    size: int
    dark_sight: float


class BoardState:
    """This is a board with its tokens at one moment. It never changes, so each answer is worked out only once.

    `present` holds the characters whose tokens count.
    `party` holds the ids of those whom players run, and `hidden` holds those of them who are hiding.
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
        self.board = board
        self.placement = placement
        self.trails = {trail.character: trail for trail in trails if trail.edition == board.edition}
        self.rules = rules
        self.party = party
        self.hidden = hidden
        self.scouts = scouts
        self.watchers = tuple(member_id for member_id in party if member_id not in hidden or member_id in scouts)
        """These members share what they see."""
        self.figures = {figure.id: figure for figure in present}
        self.everywhere = cells.block(0, 0, board.width - 1, board.height - 1)

        self.tokens: dict[str, Cell] = {}
        """This is each token's place, which is its top left cell. One outside a board that has shrunk is left out."""
        for character_id in self.figures:
            token = self.token_now(character_id)
            if token is not None and self.is_on_board(token.cell):
                self.tokens[character_id] = token.cell

        stored = tuple(state.fingerprint for state in (board, placement, *trails))
        self.fingerprint = (stored, rules.fingerprint, present, party, hidden, scouts)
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

    def with_sight_of(self, character_ids: Iterable[str]) -> "BoardState":
        """Returns the board for a player who also has what these members see or remember, and keep to themselves."""
        scouts = tuple(member_id for member_id in character_ids if self._knows_more(member_id))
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

    # The cells of a token. In each method, `at` asks about another place than the one where it stands.

    def size_of(self, character_id: str) -> int:
        """Returns how many cells a side a character's token covers."""
        figure = self.figures.get(character_id)
        return figure.size if figure else 1

    def area_of(self, character_id: str, at: Cell | None = None) -> Cells:
        """Returns the set of cells that a token covers, which is empty if it is not on the board."""
        place = at or self.tokens.get(character_id)
        if place is None:
            return 0
        return footprints.area(place, self.size_of(character_id)) & self.everywhere

    def cells_of(self, character_id: str, at: Cell | None = None) -> list[Cell]:
        """Returns the cells that a token covers, as a list."""
        place = at or self.tokens.get(character_id)
        if place is None:
            return []
        size = self.size_of(character_id)
        columns = range(place[0], min(place[0] + size, self.board.width))
        rows = range(place[1], min(place[1] + size, self.board.height))
        return [(x, y) for y in rows for x in columns]

    def area_of_all_but(self, *character_ids: str) -> Cells:
        """Returns the cells that are covered by the tokens of everyone else."""
        area = 0
        for other_id in self.tokens:
            if other_id not in character_ids:
                area |= self.area_of(other_id)
        return area

    def is_in(self, character_id: str, area: Cells, at: Cell | None = None) -> bool:
        """Returns whether any cell of a token is in an area."""
        return bool(self.area_of(character_id, at) & area)

    def distance_between(self, character_id: str, other_id: str, at: Cell | None = None) -> float:
        """Returns the metres between the nearest cells of two tokens. `at` is the place of the other."""
        x, y = self.tokens[character_id]
        other_x, other_y = at or self.tokens[other_id]
        last = self.size_of(character_id) - 1
        other_last = self.size_of(other_id) - 1
        across = max(0, other_x - (x + last), x - (other_x + other_last))
        down = max(0, other_y - (y + last), y - (other_y + other_last))
        return self.distance((0, 0), (across, down))

    def are_adjacent(self, character_id: str, other_id: str, at: Cell | None = None) -> bool:
        """Returns whether two tokens have cells that are neighbours. `at` is the place of the other."""
        other_cells = self.cells_of(other_id, at)
        for cell in self.cells_of(character_id):
            if any(self.are_neighbours(cell, other_cell) for other_cell in other_cells):
                return True
        return False

    def is_beside_door(self, character_id: str, door: Door) -> bool:
        """Returns whether a token has a cell from which a door can be opened and shut."""
        return not self.beside(door).isdisjoint(self.cells_of(character_id))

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
        # The outline of an object that the eye is on hides as little as an open door.
        visible = self.walls.field(eye, self.opened | objects.outline_under(self.board, eye))
        if not self.board.objects:
            return visible
        past_outlines = _walls_without_outlines(self.board).field(eye, self.opened)
        return objects.with_bordering(self.board.objects, visible, past_outlines)

    def sees(self, eye: Cell, cell: Cell) -> bool:
        """Returns whether the line between two cells is free of walls and shut doors."""
        return cells.has(self.field_of_view(eye), cell)

    @cached_property
    def blocked(self) -> dict[Direction, Cells]:
        """Returns, for each of the eight directions, the cells that cannot be left that way."""
        return self.walls.blocked(self.opened)

    def blocked_for(self, size: int) -> dict[Direction, Cells]:
        """Returns the same for the cells of a token of this size, which fits only some doorways."""
        return self.walls.blocked(self.opened, size)

    def are_neighbours(self, first: Cell, second: Cell) -> bool:
        """Returns whether two cells are the same, or are one step apart with nothing to stop that step."""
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
        for character_id, radius in self.lanterns.items():
            lights.append(Light(cell=self.tokens[character_id], radius=radius))
        return tuple(lights)

    @cached_property
    def lanterns(self) -> dict[str, float]:
        """Returns the radius of each carried light that shines, by the id of the character who has it."""
        radii = {}
        for character_id in self.tokens:
            token = self.placement.tokens[character_id]
            # Someone who is hiding keeps their lantern shuttered.
            if token.light and character_id not in self.hidden:
                radii[character_id] = token.light
        return radii

    def _glow(self, cell: Cell, metres: float, point: Point | None = None) -> Cells:
        radius = self.to_half_cells(metres)
        lit = self.walls.glow(cell, self.opened, radius, self.rules.diagonal, point)
        if not self.board.objects:
            return lit
        past_outlines = _walls_without_outlines(self.board).glow(cell, self.opened, radius, self.rules.diagonal, point)
        # A lamp that hangs on an object's side shares a cell with it, and must not shine as if it stood on top.
        if cells.has(self.board.objects & lit, cell):
            passed_over = self.opened | objects.outline_under(self.board, cell)
            lit = self.walls.glow(cell, passed_over, radius, self.rules.diagonal, point)
        return objects.with_bordering(self.board.objects, lit, past_outlines)

    def is_light_in(self, light: Light, area: Cells) -> bool:
        """Returns whether a light stands in an area. If a wall splits its cell, it goes with its own side's nearest."""
        cell = self.walls.cell_of_lamp(segments.from_point(light.position)) if light.point else light.cell
        return cell is not None and cells.has(area, cell)

    def lantern_glow(self, character_id: str, at: Cell | None = None) -> Cells:
        """Returns the cells that a character's own light reaches. It shines from every cell of their token."""
        if character_id not in self.lanterns:
            return 0
        glow = 0
        for cell in self.cells_of(character_id, at):
            glow |= self._glow(cell, self.lanterns[character_id])
        return glow

    @cached_property
    def _lit_by_placed_lights(self) -> Cells:
        lit = 0
        for light in self.board.lights:
            if self.is_on_board(light.cell):
                lit |= self._glow(light.cell, light.radius, segments.from_point(light.position))
        return lit

    def lit_without(self, carrier_id: str | None) -> Cells:
        """Returns the cells that are lit by anything but one character's own light."""
        if not self.board.dark:
            return self.everywhere
        lit = self._lit_by_placed_lights
        for character_id in self.lanterns:
            if character_id != carrier_id:
                lit |= self.lantern_glow(character_id)
        return lit

    @cached_property
    def lit(self) -> Cells:
        """Returns the cells that are not in darkness."""
        return self.lit_without(None)

    def lit_with(self, carrier_id: str, at: Cell) -> Cells:
        """Returns the cells that would be lit if a character stood at another place, with any light that they carry."""
        if not self.board.dark or carrier_id not in self.lanterns:
            return self.lit
        return self.lit_without(carrier_id) | self.lantern_glow(carrier_id, at)

    def sight_without_light(self, character_id: str, at: Cell | None = None) -> Cells:
        """Returns the cells that darkness does not hide from a character. Walls make no difference."""
        if not self.board.darkness_hides:
            return self.everywhere
        place = at or self.tokens[character_id]
        figure = self.figures[character_id]
        near = footprints.with_neighbours(place, figure.size)
        if not figure.dark_sight:
            return near
        radius = self.to_half_cells(figure.dark_sight)
        if radius >= paths.distance((0, 0), (self.board.width, self.board.height), self.rules.diagonal):
            return self.everywhere
        return near | footprints.within_range(place, figure.size, radius, self.rules.diagonal)

    def view_of(self, character_id: str, lit: Cells, at: Cell | None = None) -> Cells:
        """Returns the cells that one character sees from any cell of their token, when these cells are `lit`."""
        field = 0
        for eye in self.cells_of(character_id, at):
            field |= self.field_of_view(eye)
        return field & (lit | self.sight_without_light(character_id, at))

    # What the party sees and knows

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


@lru_cache(maxsize=16)
def _walls_of_board(board: Board) -> Walls:
    walls = tuple(segments.from_line(line) for line in board.walls)
    doors = tuple(segments.from_line(door.line) for door in board.doors)
    return cached_walls((board.width, board.height), walls, doors, segments.from_lines(board.windows))


@lru_cache(maxsize=16)
def _walls_without_outlines(board: Board) -> Walls:
    return _walls_of_board(objects.without_outlines(board))
