"""All that a client may send about a board."""

from rules.board import drawing
from rules.board.aligning import AlignBoard
from rules.board.doors import WorkDoor
from rules.board.memory import Forget
from rules.board.placing import CarryLight, Put, PutSide

COMMANDS = (*drawing.COMMANDS, Put, PutSide, CarryLight, WorkDoor, Forget, AlignBoard)
