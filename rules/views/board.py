"""A board as one viewer may see it. Players, spectators and the shared screen all have the party's view.

In this module, `whole` asks for the GM's view of the whole board. Without it, even the GM gets the party's view.
"""

from collections.abc import Container, Sequence

from pydantic import Field

from rules.board import cells, openings, segments
from rules.board.board_state import BoardState
from rules.board.cells import Cell, Cells, Run
from rules.board.segments import Line
from rules.board.state import Door, Light
from rules.core.base import View
from rules.views.pins import PinView, show_pins
from rules.views.visible_map import VisibleMap


class DoorView(View):
    """A door. Players are told whether it was open when the party last saw it."""

    line: Line
    open: bool
    locked: bool | None = Field(None, description="This and `secret` are null for everyone but the GM.")
    secret: bool | None = None


class BoardView(View):
    """A board as one viewer may see it. A set of cells is a list of runs: a row with its first and last column."""

    width: int
    height: int
    metres: float
    fog: bool
    dark: bool
    darkness_hides: bool
    picture: bool
    held: bool = Field(description="The GM holds every player's token still.")
    tokens: dict[str, Cell] = Field(description="A large token's place is its top left cell.")
    sizes: dict[str, int] = Field(description="Each of the tokens that is large covers this many cells a side.")
    dark_sight: dict[str, float] = Field(description="Those whose sheets the caller reads see so far without light.")
    walls: tuple[Line, ...]
    windows: tuple[Line, ...]
    doors: tuple[DoorView, ...]
    lights: tuple[Light, ...]
    pins: tuple[PinView, ...]
    cover: tuple[Run, ...]
    rough: tuple[Run, ...]
    in_sight: tuple[Run, ...] = Field(description="The party sees these cells now.")
    known: tuple[Run, ...] = Field(description="The party sees these cells now, or has seen them before.")
    lit: tuple[Run, ...]
    reach: tuple[Run, ...] = Field(description="On its turn, the caller's character can move to these cells.")


def _doors_of(board_state: BoardState, whole: bool) -> Sequence[Door]:
    return board_state.board.doors if whole else board_state.known_doors


def _show_door(board_state: BoardState, door: Door, whole: bool) -> DoorView:
    segment = segments.from_line(door.line)
    if whole:
        return DoorView(line=door.line, open=segment in board_state.opened, locked=door.locked, secret=door.secret)
    return DoorView(line=board_state.seen_part(door), open=segment in board_state.believed_open)


class Survey:
    """Everything on a board but its tokens: the `whole` of it, or else as much as the party knows."""

    def __init__(self, board_state: BoardState, whole: bool) -> None:
        self.board_state = board_state
        self.whole = whole
        if whole:
            board = board_state.board
            known = board_state.everywhere
            self.in_sight = board_state.everywhere
        else:
            board = board_state.believed.board
            known = board_state.known
            self.in_sight = board_state.in_sight
        # A set of cells is a bit mask, so `&` keeps the cells that are in both.
        self.cover = board.cover & known
        self.rough = board.rough & known

    @property
    def lit(self) -> Cells:
        return self.board_state.lit & self.in_sight

    @property
    def walls(self) -> tuple[Line, ...]:
        if self.whole:
            return self.board_state.board.walls
        return tuple(segments.to_line(wall) for wall in self.board_state.known_walls)

    @property
    def windows(self) -> tuple[Line, ...]:
        if self.whole:
            return self.board_state.board.windows
        return segments.to_lines(self.board_state.known_windows)

    @property
    def doors(self) -> tuple[DoorView, ...]:
        """Returns the doors. The party gets those that it knows, as it believes them to stand, and not their locks."""
        return tuple(_show_door(self.board_state, door, self.whole) for door in _doors_of(self.board_state, self.whole))

    @property
    def lights(self) -> tuple[Light, ...]:
        return tuple(
            light
            for light in self.board_state.lights
            if self.whole or self.board_state.is_light_in(light, self.in_sight)
        )


def _is_same_door(one: DoorView, other: DoorView) -> bool:
    is_alike = (one.open, one.locked, one.secret) == (other.open, other.locked, other.secret)
    return is_alike and openings.are_two_faces(segments.from_line(one.line), segments.from_line(other.line))


def doors_beside(board_state: BoardState, area: Cells, whole: bool) -> list[DoorView]:
    """Returns the doors next to any cell of an area, as far as the view includes them. A double wall's is one."""
    terrain = board_state if whole else board_state.believed
    views: list[DoorView] = []
    for door in _doors_of(board_state, whole):
        if terrain.is_door_beside(door, area):
            view = _show_door(board_state, door, whole)
            if not any(_is_same_door(view, listed) for listed in views):
                views.append(view)
    return views


def windows_at(board_state: BoardState, cell: Cell) -> list[Line]:
    """Returns the windows that run through a cell or along one of its sides. This is for the GM alone."""
    x, y = cell
    square = segments.from_line((x, y, x + 1, y + 1))
    return [line for line in board_state.board.windows if segments.span_in_box(segments.from_line(line), square)]


def show_board(visible_map: VisibleMap, readable_pages: Container[str] = ()) -> BoardView:
    """Returns the board as the API gives it: the whole of it to the GM, and the party's view to anyone else."""
    board_state = visible_map.board_state
    board = board_state.board
    whole = visible_map.viewer.gm
    survey = Survey(board_state, whole)
    reachable_cells = 0
    if visible_map.encounter and visible_map.encounter.active:
        _, reachable_cells = visible_map.reach()

    tokens = visible_map.tokens(whole)
    sizes = {}
    dark_sight = {}
    for character_id in tokens:
        character = visible_map.play[character_id]
        if character.token_size > 1:
            sizes[character_id] = character.token_size
        if character.dark_sight and visible_map.viewer.reads(character):
            dark_sight[character_id] = character.dark_sight
    return BoardView(
        width=board.width,
        height=board.height,
        metres=board.metres,
        fog=board.fog,
        dark=board.dark,
        darkness_hides=board.darkness_hides,
        picture=board.picture is not None,
        held=board_state.placement.held,
        tokens=tokens,
        sizes=sizes,
        dark_sight=dark_sight,
        walls=survey.walls,
        windows=survey.windows,
        doors=survey.doors,
        lights=survey.lights,
        pins=show_pins(board_state, whole, readable_pages),
        cover=tuple(cells.runs(survey.cover)),
        rough=tuple(cells.runs(survey.rough)),
        in_sight=tuple(cells.runs(board_state.in_sight)),
        known=tuple(cells.runs(board_state.known)),
        lit=tuple(cells.runs(survey.lit)),
        reach=tuple(cells.runs(reachable_cells)),
    )
