"""This module lists every command that a client may send about a map."""

from rules.board import (
    drawing_commands,
    editing,
    exploring,
    figure_commands,
    map_commands,
    pin_commands,
    ways_out,
    windows,
)
from rules.board.alignment import AlignBoard
from rules.board.doors import WorkDoor
from rules.board.forgetting import Forget
from rules.board.hiding import HideToken
from rules.board.token_commands import CarryLight, Put, PutParty, PutSide

COMMANDS = (
    *map_commands.COMMANDS,
    *editing.COMMANDS,
    *drawing_commands.COMMANDS,
    *windows.COMMANDS,
    *exploring.COMMANDS,
    *figure_commands.COMMANDS,
    *pin_commands.COMMANDS,
    *ways_out.COMMANDS,
    Put,
    PutSide,
    PutParty,
    HideToken,
    CarryLight,
    WorkDoor,
    Forget,
    AlignBoard,
)
