"""A board as one viewer may see it. Players, spectators and the shared screen all have the party's view."""

from pydantic import Field

from rules.board import cells, movement, segments
from rules.board.board_state import BoardState
from rules.board.cells import Cell, Cells, Run
from rules.board.segments import Line
from rules.board.state import Light
from rules.core.base import View
from rules.views.encounters import VisibleEncounter


class DoorView(View):
    line: Line
    open: bool
    locked: bool | None = Field(None, description="For the GM alone, as is `secret`.")
    secret: bool | None = None


class BoardView(View):
    """A set of cells is a list of runs, each a row with its first and last column."""

    width: int
    height: int
    metres: float
    fog: bool
    dark: bool
    picture: bool
    tokens: dict[str, Cell]
    walls: tuple[Line, ...]
    doors: tuple[DoorView, ...]
    lights: tuple[Light, ...]
    cover: tuple[Run, ...]
    rough: tuple[Run, ...]
    in_sight: tuple[Run, ...] = Field(description="Of the party, now.")
    known: tuple[Run, ...] = Field(description="Those, and all that it has seen before.")
    lit: tuple[Run, ...]
    reach: tuple[Run, ...] = Field(description="Where the caller's character can move to, on its turn.")


class Survey:
    """Everything on a board but its tokens: for the GM `whole`, or else as far as the party knows it."""

    def __init__(self, ground: BoardState, whole: bool) -> None:
        self.ground, self.whole = ground, whole
        known = ground.everywhere if whole else ground.known
        self.in_sight = ground.everywhere if whole else ground.in_sight
        self.cover, self.rough = ground.board.cover & known, ground.board.rough & known

    @property
    def lit(self) -> Cells:
        return self.ground.lit & self.in_sight

    @property
    def walls(self) -> tuple[Line, ...]:
        return self.ground.board.walls if self.whole else tuple(map(segments.to_line, self.ground.known_walls))

    @property
    def doors(self) -> tuple[DoorView, ...]:
        ground, found = self.ground, []
        for door in ground.board.doors if self.whole else ground.known_doors:
            is_open = segments.from_line(door.line) in (ground.opened if self.whole else ground.believed_open)
            private = {"locked": door.locked, "secret": door.secret} if self.whole else {}
            found.append(DoorView(line=door.line, open=is_open, **private))
        return tuple(found)

    @property
    def lights(self) -> tuple[Light, ...]:
        return tuple(light for light in self.ground.lights if cells.has(self.in_sight, light.cell))


def doors_beside(ground: BoardState, cell: Cell, whole: bool) -> list[DoorView]:
    near = {door.line for door in ground.board.doors if cell in ground.beside(door)}
    return [door for door in Survey(ground, whole).doors if door.line in near] if near else []


def names(sight: VisibleEncounter, whole: bool) -> dict[str, str]:
    """Returns the combatants' names by id. Unless the view is `whole`, even the GM gets only those that players do."""
    if whole or not sight.viewer.gm:
        return sight.names
    return {key: name for key, name in sight.names.items() if sight.play.known_to(key) is None}


def tokens(sight: VisibleEncounter, ground: BoardState, whole: bool) -> dict[str, Cell]:
    """Returns where the tokens stand: all of them in the GM's `whole` view, or else those that the party sees."""
    found = {}
    for key in names(sight, whole):
        if key in ground.tokens and (whole or ground.shows(key)):
            found[key] = ground.tokens[key]
    return found


def awaited(sight: VisibleEncounter, whole: bool) -> str | None:
    """Returns whom the table is waiting for. Unless the view is `whole`, even the GM learns only what players do."""
    if sight.current is None:
        return None
    key = sight.current.character
    if whole or not sight.viewer.gm:
        return key
    # Players are never told which foe is declaring, because that would give its foresight away.
    if key == sight.due and sight.play[key].npc:
        return None
    return key if key in names(sight, whole) else None


def mover(sight: VisibleEncounter, ground: BoardState) -> str | None:
    """Whoever is to act or to declare, if the viewer may move them."""
    key = sight.current.character if sight.current else None
    return key if key and key in ground.tokens and sight.viewer.controls(sight.play[key]) else None


def reach(sight: VisibleEncounter, ground: BoardState) -> tuple[Cells, Cells]:
    """Where the mover can go at the game's easier pace, and at all."""
    key = mover(sight, ground)
    if key is None:
        return 0, 0
    easy, most = sight.tracker.movement.paces(sight.play, key)
    found = movement.reach(sight.play, ground, key, most)
    return found.within(easy), found.within(most)


def show_board(sight: VisibleEncounter, ground: BoardState) -> BoardView:
    board, survey = ground.board, Survey(ground, sight.viewer.gm)
    return BoardView(
        width=board.width,
        height=board.height,
        metres=board.metres,
        fog=board.fog,
        dark=board.dark,
        picture=board.picture is not None,
        tokens=tokens(sight, ground, sight.viewer.gm),
        walls=survey.walls,
        doors=survey.doors,
        lights=survey.lights,
        cover=tuple(cells.runs(survey.cover)),
        rough=tuple(cells.runs(survey.rough)),
        in_sight=tuple(cells.runs(ground.in_sight)),
        known=tuple(cells.runs(ground.known)),
        lit=tuple(cells.runs(survey.lit)),
        reach=tuple(cells.runs(reach(sight, ground)[1] if sight.active else 0)),
    )
