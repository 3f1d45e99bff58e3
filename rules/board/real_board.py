"""This module puts a board and its tokens together as they really are: distances, walls, doors, light and sight."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from math import floor
from typing import NamedTuple

from rules.board import cells, footprints, objects, paths, segments
from rules.board.cells import Cell, Cells
from rules.board.paths import Direction
from rules.board.placement import Placement, Token, Trail
from rules.board.segments import Line, Point
from rules.board.state import Board, BoardRules, Door, Light
from rules.board.walls import Doors, Walls, cached_walls

ROUNDING_MARGIN = 1e-6
"""This stops a whole number from being rounded down when a division of floats falls just short of it."""


class Figure(NamedTuple):
    """This is what a character brings to every map: its token's size in cells, and its sight in the dark in metres."""

    id: str
    size: int
    dark_sight: float


class RealBoard:
    """This is a board with its tokens at one moment. It never changes, so each answer is worked out only once.

    `present` holds the characters whose tokens count, and `hidden` the ids of those of them who are hiding.
    """

    def __init__(
        self,
        board: Board,
        placement: Placement,
        trails: tuple[Trail, ...],
        rules: BoardRules,
        present: tuple[Figure, ...],
        hidden: tuple[str, ...],
    ) -> None:
        self.board = board
        self.placement = placement
        self.trails = {trail.character: trail for trail in trails if trail.edition == board.edition}
        self.rules = rules
        self.hidden = hidden
        self.figures = {figure.id: figure for figure in present}
        self.everywhere = cells.block(0, 0, board.width - 1, board.height - 1)

        self.tokens: dict[str, Cell] = {}
        """This is each token's place, which is its top left cell. One outside a board that has shrunk is left out."""
        for character_id in self.figures:
            token = self.token_now(character_id)
            if token is not None and self.is_on_board(token.cell):
                self.tokens[character_id] = token.cell

    def token_now(self, character_id: str) -> Token | None:
        """Returns a character's token at the end of its trail, or None if it has not been put on the board."""
        token = self.placement.tokens.get(character_id)
        trail = self.trails.get(character_id)
        if token is None or trail is None or trail.cell is None:
            return token
        return token.but(cell=trail.cell)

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

    # Walls, doors and light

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


@lru_cache(maxsize=16)
def _walls_of_board(board: Board) -> Walls:
    walls = tuple(segments.from_line(line) for line in board.walls)
    doors = tuple(segments.from_line(door.line) for door in board.doors)
    return cached_walls((board.width, board.height), walls, doors, segments.from_lines(board.windows))


@lru_cache(maxsize=16)
def _walls_without_outlines(board: Board) -> Walls:
    return _walls_of_board(objects.without_outlines(board))
