"""These are the commands with which the GM sets a board up.

Drawing changes neither the encounter nor the tokens, so the turns that were played before it can still be undone.
"""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from rules.board import aftermath, cells, footprints, maps, openings, segments
from rules.board.base import GMBoardCommand
from rules.board.cells import Cells
from rules.board.fields import CellInput, LineInput, round_line
from rules.board.movement import check_on_board
from rules.board.placement import Placement
from rules.board.segments import Box, Line
from rules.board.standing import require_board_state
from rules.board.state import Board, Door, Light, Picture
from rules.board.stored import CellSize, Radius, SideLength
from rules.core.base import Frozen
from rules.core.commands.base import EncounterCommand
from rules.core.events import GM_ONLY
from rules.core.play import Play
from rules.core.text import COMMON_WORDS
from rules.errors import RuleError, TooLargeError
from rules.tracker import order

DARKNESS_HELP = "An unlit cell is seen only from next to it, or by sight in the dark. True turns on `dark` and `fog`."


def check_limits(board: Board) -> None:
    """Raises TooLargeError if a board has more walls, doors or light than it may."""
    limit = board.exceeded_limit()
    if limit is not None:
        raise TooLargeError(limit.code, most=f"{limit.most:,}")


def save_board(play: Play, board: Board, changed_term: str) -> None:
    """Checks a board's limits, stores it, and logs the change for the GM.

    `changed_term` is the key in `words.toml` of the word for what has changed.
    """
    check_limits(board)
    play.others[board.id] = board
    play.emit("board_changed", what=COMMON_WORDS[changed_term], only=GM_ONLY)


def _with_darkness(board: Board, hides: bool | None) -> Board:
    """Returns a board on which darkness hides or does not. With None, it goes on as before while it has what it needs.

    Darkness hides only on a dark board with fog, so turning it on turns those on too.
    """
    if hides:
        return board.but(darkness_hides=True, dark=True, fog=True)
    still_hides = hides is None and board.darkness_hides and board.dark and board.fog
    return board.but(darkness_hides=still_hides)


def _start_blank_board(play: Play, width: int, height: int) -> Board:
    """Stores an empty placement, and returns a blank board to go with it, which the caller saves.

    If a map is in play, the new states take over its ids and its name, and so replace it.
    Otherwise they make a quick map for the encounter in play.
    """
    stored = maps.map_in_play(play)
    edition = play.dice.new_id()
    if stored is None:
        board = Board(id=play.dice.new_id(), edition=edition, width=width, height=height)
        placement = Placement(id=play.dice.new_id(), encounter=play.fight.id, board=board.id, edition=edition)
    else:
        board = Board(id=stored.board.id, edition=edition, name=stored.board.name, width=width, height=height)
        board = board.but(archived=stored.board.archived, music=stored.board.music)
        placement = stored.placement.for_board(board)
    play.others[placement.id] = placement
    return board


def _distinct_doors(doors: tuple[Door, ...]) -> tuple[Door, ...]:
    """Returns the doors with their lines rounded. Where several have the same two ends, the last one counts."""
    by_ends = {}
    for door in doors:
        line = round_line(door.line)
        ends = frozenset((line[:2], line[2:]))
        by_ends[ends] = door.but(line=line)
    return tuple(by_ends.values())


def door_lines(board: Board) -> list[Line]:
    """Returns the lines of a board's doors."""
    return [door.line for door in board.doors]


def cut_gaps(walls: Iterable[Line], gaps: Iterable[Line]) -> tuple[Line, ...]:
    """Returns the walls without the parts that one of the gaps runs exactly along."""
    remaining = segments.with_gaps(segments.from_lines(walls), segments.from_lines(gaps))
    return segments.to_lines(remaining)


def _with_doors_fitted(board: Board, doors: Iterable[Door], reach: int) -> Board:
    """Returns a board with more doors. Each moves onto a wall or window within reach, and cuts its gap there."""
    walls = list(segments.from_lines(board.walls))
    windows = list(segments.from_lines(board.windows))
    fitted = []
    for door in doors:
        for fit in openings.fit_through(segments.from_line(door.line), walls + windows, reach):
            fitted.append(door.but(line=segments.to_line(fit.opening)))
            if fit.remains:
                walls = fit.cut(walls)
                windows = fit.cut(windows)
    lines = [door.line for door in fitted]
    return board.but(
        walls=cut_gaps(segments.to_lines(walls), lines),
        windows=cut_gaps(segments.to_lines(windows), lines),
        doors=_distinct_doors((*board.doors, *fitted)),
    )


def faces_of(board: Board, door: Door) -> list[Door]:
    """Returns a door, with its twin if it is in a double wall. The two are opened, locked and disguised together."""
    segment = segments.from_line(door.line)
    alike = [other for other in board.doors if (other.locked, other.secret) == (door.locked, door.secret)]
    return [other for other in alike if openings.are_two_faces(segment, segments.from_line(other.line))]


def add_door(play: Play, board: Board, door: Door) -> None:
    """Saves a board with one more door, which is fitted into the wall that it was drawn on."""
    board = _with_doors_fitted(board, [door], openings.DRAWN_REACH)
    save_board(play, board, "door")

    # An erased door may have stood open on the same line. The new one starts shut all the same.
    for face in faces_of(board, board.doors[-1]):
        placement = require_board_state(play).placement
        if face.line in placement.swung or face.line in placement.swung_as_seen:
            play.others[placement.id] = placement.without_door(face.line)


def door_on_line(board: Board, line: Line) -> Door | None:
    """Returns the door that is on a line, or None if there is none. It may have moved onto a wall when it was drawn."""
    drawn = segments.from_line(line)

    def offset(door: Door) -> float:
        return openings.distance_between_ends(drawn, segments.from_line(door.line))

    nearest = min(board.doors, key=offset, default=None)
    if nearest is None or offset(nearest) > openings.DRAWN_REACH:
        return None
    return nearest


class BoardPlan(Frozen):
    """A plan describes a whole map, as it is sent in a command or read from a file."""

    width: SideLength
    height: SideLength
    metres: CellSize = Field(1, description="This is the length of a cell's side.")
    walls: tuple[LineInput, ...] = ()
    windows: tuple[LineInput, ...] = Field((), description="These stop moves, and not sight, light or shots.")
    doors: Annotated[tuple[Door, ...], AfterValidator(_distinct_doors)] = ()
    lights: tuple[Light, ...] = ()
    fog: bool = Field(False, description="Players get only what the party has seen.")
    dark: bool = Field(False, description="A target that no light reaches is harder to hit.")
    darkness_hides: bool | None = Field(None, description=DARKNESS_HELP)

    def applied_to(self, board: Board) -> Board:
        """Returns a board with all that the plan describes replaced. Raises TooLargeError if it is over a limit."""
        board = board.but(
            width=self.width,
            height=self.height,
            metres=self.metres,
            walls=self.walls,
            windows=self.windows,
            doors=self.doors,
            lights=self.lights,
            fog=self.fog,
            dark=self.dark,
        )
        board = _with_darkness(board, self.darkness_hides)
        # The limits come first, because cutting gaps in an enormous plan would be slow.
        check_limits(board)
        board = board.but(walls=cut_gaps(self.walls, self.windows), doors=())
        return _with_doors_fitted(board, self.doors, openings.PLANNED_REACH)


class SetBoard(GMBoardCommand, BoardPlan):
    """Replaces these parts of a map, or lays a quick one for an encounter. Tokens stay where they are."""

    type: Literal["set_board"] = "set_board"

    def run(self, play: Play) -> None:
        stored = maps.map_in_play(play)
        if stored is not None and stored.board.in_use:
            board = stored.board
        else:
            board = _start_blank_board(play, self.width, self.height)
        save_board(play, self.applied_to(board), "the_board")

        # Every door is now open or shut as the plan says, whatever play had done to it.
        placement = require_board_state(play).placement
        if placement.swung:
            play.others[placement.id] = placement.but(swung=(), swung_as_seen=())


class LoadMap(GMBoardCommand, BoardPlan):
    """Replaces the board and its tokens with an uploaded map. The server makes this command, and no client sends it.

    The pins stay, since the GM wrote them and other maps may lead to them. The result says how many there are.
    """

    type: Literal["load_map"] = "load_map"
    picture: Picture | None
    outlines: tuple[Line, ...] = ()
    objects: Cells = 0

    def run(self, play: Play) -> None:
        stored = maps.map_in_play(play)
        pins = []
        for pin in stored.board.pins if stored else ():
            pins.append(pin.but(cell=footprints.kept_on_board(pin.cell, 1, self.width, self.height)))
        if pins:
            play.result["pins"] = len(pins)

        blank_board = _start_blank_board(play, self.width, self.height).but(pins=tuple(pins))
        board = self.applied_to(blank_board).but(picture=self.picture, outlines=self.outlines, objects=self.objects)
        save_board(play, board, "the_board")


class EditBoard(GMBoardCommand):
    """Changes the fields that are given, and leaves the others as they are."""

    type: Literal["edit_board"] = "edit_board"
    width: SideLength | None = None
    height: SideLength | None = None
    metres: CellSize | None = None
    fog: bool | None = None
    dark: bool | None = None
    darkness_hides: bool | None = Field(None, description=DARKNESS_HELP)

    def run(self, play: Play) -> None:
        board = require_board_state(play).board
        changes = self.model_dump(include={"width", "height", "metres", "fog", "dark"}, exclude_none=True)
        save_board(play, _with_darkness(board.but(**changes), self.darkness_hides), "the_board")


class RemoveBoard(EncounterCommand):
    """Has an encounter go on without a map. A quick map is removed, and a lasting one stays in the campaign."""

    gm_only = True
    type: Literal["remove_board"] = "remove_board"

    def run(self, play: Play) -> None:
        require_board_state(play)
        if play.fight.map:
            for combatant in order.present(play):
                aftermath.leave_map(play, combatant)
            play.change_fight(map=None)
            play.emit("board_changed", what=COMMON_WORDS["the_board"], only=GM_ONLY)
            return
        # The stored board is not deleted. The smallest possible board takes its place, marked as not in use.
        blank_board = _start_blank_board(play, width=1, height=1)
        save_board(play, blank_board.but(in_use=False), "the_board")


class DrawWall(GMBoardCommand):
    """Adds a wall. Where the wall runs along a door or a window, that stays."""

    type: Literal["draw_wall"] = "draw_wall"
    line: LineInput

    def run(self, play: Play) -> None:
        board = require_board_state(play).board
        new_walls = cut_gaps([self.line], [*door_lines(board), *board.windows])
        save_board(play, board.but(walls=(*board.walls, *new_walls)), "wall")


class DrawDoor(GMBoardCommand):
    """Adds a shut door. It moves onto a wall that it runs along, and cuts a gap. A door already there is changed."""

    type: Literal["draw_door"] = "draw_door"
    line: LineInput
    locked: bool | None = None
    secret: bool | None = None

    def run(self, play: Play) -> None:
        board = require_board_state(play).board
        changes = self.model_dump(include={"locked", "secret"}, exclude_none=True)
        old_door = door_on_line(board, self.line)
        if old_door is None:
            add_door(play, board, Door(line=self.line).but(**changes))
            return
        faces = faces_of(board, old_door)
        doors = tuple(door.but(**changes) if door in faces else door for door in board.doors)
        save_board(play, board.but(doors=doors), "door")


def _outside(lines: Iterable[Line], box: Box) -> tuple[Line, ...]:
    """Returns the parts of some lines that are outside a box."""
    return segments.to_lines(segments.cut_out(segments.from_lines(lines), box))


class Erase(GMBoardCommand):
    """Removes the parts of walls and windows in a box, and each door that is partly in it. The box may be a line."""

    type: Literal["erase"] = "erase"
    box: LineInput = Field(description="These are two opposite corners of the box.")

    def run(self, play: Play) -> None:
        board = require_board_state(play).board
        box = segments.from_line(self.box)

        doors = []
        for door in board.doors:
            if segments.span_in_box(segments.from_line(door.line), box) is None:
                doors.append(door)

        erased = board.but(walls=_outside(board.walls, box), windows=_outside(board.windows, box), doors=tuple(doors))
        if (erased.walls, erased.windows, erased.doors) == (board.walls, board.windows, board.doors):
            raise RuleError("nothing_to_erase")
        save_board(play, erased, "wall")


def _painted(layer: Cells, area: Cells, on: bool) -> Cells:
    """Returns a layer with an area added to it, or with the area removed if `on` is false."""
    if on:
        return layer | area
    return layer & ~area


def _cover_with_fog(play: Play, area: Cells) -> None:
    board_state = require_board_state(play)
    board = board_state.board
    play.others[board.id] = board.but(covered=board.covered | area, revealed=board.revealed & ~area)
    for trail in board_state.trails.values():
        if trail.unshared & area:
            play.others[trail.id] = trail.but(unshared=trail.unshared & ~area)


class Paint(GMBoardCommand):
    """Marks or clears a rectangle of cells.

    Cells that are marked as `fog` are hidden even while they are in sight. Cleared ones count as seen before.
    """

    type: Literal["paint"] = "paint"
    layer: Literal["cover", "rough", "fog"]
    cell: CellInput
    to: CellInput | None = Field(None, description="This is the corner opposite `cell`.")
    on: bool = True

    def run(self, play: Play) -> None:
        board_state = require_board_state(play)
        board = board_state.board
        area = cells.between(self.cell, self.to or self.cell) & board_state.everywhere
        if self.layer == "fog" and self.on:
            # Any one group may have had these cells wiped, so they are covered in each.
            for group_id in (None, *play.groups.ids):
                with play.in_group(group_id):
                    _cover_with_fog(play, area)
            board = require_board_state(play).board
        elif self.layer == "fog":
            board = board.but(covered=board.covered & ~area, revealed=board.revealed | area)
        elif self.layer == "cover":
            board = board.but(cover=_painted(board.cover, area, self.on))
        else:
            board = board.but(rough=_painted(board.rough, area, self.on))
        save_board(play, board, f"{self.layer}_cells")


class SetLight(GMBoardCommand):
    """Places a light on a cell, in place of any that is there. A radius of 0 removes the light."""

    type: Literal["set_light"] = "set_light"
    cell: CellInput
    radius: Radius

    def run(self, play: Play) -> None:
        board_state = require_board_state(play)
        check_on_board(board_state, self.cell, "cell")
        board = board_state.board
        lights = [light for light in board.lights if light.cell != self.cell]
        if self.radius:
            # A lamp from a map file stays on its own side of a wall when its radius is changed.
            point = next((light.point for light in board.lights if light.cell == self.cell), None)
            lights.append(Light(cell=self.cell, radius=self.radius, point=point))
        save_board(play, board.but(lights=tuple(lights)), "light")


COMMANDS = (SetBoard, EditBoard, RemoveBoard, DrawWall, DrawDoor, Erase, Paint, SetLight)
