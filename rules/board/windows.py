"""These commands draw windows, and turn doors into windows and back. A window stops moves, and not sight or light."""

from typing import Literal

from pydantic import Field

from rules.board import openings, segments
from rules.board.base import GMBoardCommand
from rules.board.door_fitting import cut_gaps, door_lines, door_on_line, faces_of
from rules.board.drawing_commands import add_door
from rules.board.editing import save_board
from rules.board.fields import LineInput
from rules.board.standing import require_board_state
from rules.board.state import Board, Door
from rules.core.play import Play
from rules.errors import InvalidError, RuleError


class DrawWindow(GMBoardCommand):
    """Adds a window, or any wall that can be seen through. It replaces the wall or the door that it is drawn on."""

    type: Literal["draw_window"] = "draw_window"
    line: LineInput

    def run(self, play: Play) -> None:
        board = require_board_state(play).board
        if door_on_line(board, self.line):
            MakeWindows(line=self.line).run(play)
            return
        walls = list(segments.from_lines(board.walls))
        windows = list(segments.from_lines(board.windows))
        lines = []
        for fit in openings.fit_through(segments.from_line(self.line), walls + windows, openings.DRAWN_REACH):
            lines.append(segments.to_line(fit.opening))
            walls = fit.cut(walls)
            windows = fit.cut(windows)
        walls_left = cut_gaps(segments.to_lines(walls), lines)
        windows_left = cut_gaps(segments.to_lines(windows), lines)
        new_windows = cut_gaps(lines, door_lines(board))
        save_board(play, board.but(walls=walls_left, windows=windows_left + new_windows), "window")


class MakeWindows(GMBoardCommand):
    """Turns a door into a window. With no `line`, it turns every door that was drawn open or came open in a file."""

    type: Literal["make_windows"] = "make_windows"
    line: LineInput | None = Field(None, description="This is the line of the one door to turn.")

    def _chosen_doors(self, board: Board) -> list[Door]:
        if self.line is None:
            if not board.open_doors:
                raise RuleError("no_open_doors")
            return board.open_doors
        door = door_on_line(board, self.line)
        if door is None:
            raise InvalidError("no_such_door", field="line")
        return faces_of(board, door)

    def run(self, play: Play) -> None:
        board = require_board_state(play).board
        chosen = self._chosen_doors(board)
        doors = tuple(door for door in board.doors if door not in chosen)
        windows = board.windows + tuple(door.line for door in chosen)
        save_board(play, board.but(doors=doors, windows=windows), "window")
        play.result["windows"] = len(chosen)


class MakeDoor(GMBoardCommand):
    """Turns a window into a shut door."""

    type: Literal["make_door"] = "make_door"
    line: LineInput

    def run(self, play: Play) -> None:
        board = require_board_state(play).board
        x1, y1, x2, y2 = self.line
        windows = tuple(line for line in board.windows if line not in (self.line, (x2, y2, x1, y1)))
        if windows == board.windows:
            raise InvalidError("no_such_window", field="line")
        add_door(play, board.but(windows=windows), Door(line=self.line))


COMMANDS = (DrawWindow, MakeWindows, MakeDoor)
