"""This module springs traps. Nothing here has a part in planning a move, so no path or refusal can tell of one."""

from collections.abc import Sequence

from rules.board import cells, pins
from rules.board.board_state import BoardState
from rules.board.cells import Cells
from rules.board.standing import require_board_state, token_known_to
from rules.board.state import Pin
from rules.core.play import Play


def armed_within(board_state: BoardState, mover_id: str, entered: Cells) -> tuple[Pin, ...]:
    """Returns the traps that a token would spring by entering these cells. Only the party springs any."""
    if mover_id not in board_state.party:
        return ()
    traps = [pin for pin in board_state.board.pins if pin.trap and cells.has(entered, pin.cell)]
    return tuple(trap for trap in traps if not pins.is_sprung(board_state, trap))


def spring(play: Play, mover_id: str, traps: Sequence[Pin]) -> None:
    """Notes in a character's trail that they have sprung these traps, and tells the table."""
    for trap in traps:
        board_state = require_board_state(play)
        trail = board_state.trails[mover_id]
        play.others[trail.id] = trail.but(sprung=(*trail.sprung, trap.id))
        readers = token_known_to(play, board_state, mover_id)
        play.emit("trap_sprung", character=play[mover_id], title=trap.title, only=readers)
        play.revealing = True
        play.result["stopped"] = "trap"


def notice_sprung(play: Play, board_state: BoardState, area: Cells) -> None:
    """Lets the party know of the traps in an area that another group has sprung."""
    pin_ids = {pin.id for pin in board_state.board.pins if cells.has(area, pin.cell)}
    for trail in board_state.trails.values():
        if pin_ids.intersection(trail.unnoticed):
            others = tuple(pin_id for pin_id in trail.unnoticed if pin_id not in pin_ids)
            play.others[trail.id] = trail.but(unnoticed=others)


def rearm(play: Play, board_state: BoardState, pin_id: str) -> None:
    """Takes a trap out of the trail of whoever sprang it."""
    for trail in board_state.trails.values():
        if pin_id in trail.sprung:
            others = tuple(sprung_id for sprung_id in trail.sprung if sprung_id != pin_id)
            unnoticed = tuple(sprung_id for sprung_id in trail.unnoticed if sprung_id != pin_id)
            play.others[trail.id] = trail.but(sprung=others, unnoticed=unnoticed)
