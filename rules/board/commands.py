"""This module lists every command that a client may send about a board."""

from rules.board import editing
from rules.board.alignment import AlignBoard
from rules.board.doors import WorkDoor
from rules.board.memory import Forget
from rules.board.token_commands import CarryLight, Put, PutSide

COMMANDS = (*editing.COMMANDS, Put, PutSide, CarryLight, WorkDoor, Forget, AlignBoard)
