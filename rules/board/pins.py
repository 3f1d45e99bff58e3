"""This module says which pins the party knows of, and which traps have been sprung.

A pin is part of what the GM drew. That a trap is sprung is play, so it is kept in the trail of whoever sprang it.
"""

from rules.board import cells
from rules.board.board_state import BoardState
from rules.board.standing import own_view
from rules.board.state import Pin
from rules.core.play import Play
from rules.errors import InvalidError


def is_sprung(board_state: BoardState, pin: Pin) -> bool:
    """Returns whether a pin is a trap that someone has sprung."""
    return pin.trap and any(pin.id in trail.sprung for trail in board_state.trails.values())


def seems_sprung(board_state: BoardState, pin: Pin) -> bool:
    """Returns whether the party knows that a trap is sprung. It must see one that another group has sprung."""
    return is_sprung(board_state, pin) and not any(pin.id in trail.unnoticed for trail in board_state.trails.values())


def is_known(board_state: BoardState, pin: Pin) -> bool:
    """Returns whether the party has seen a pin's cell, and the pin is no secret. A sprung trap is none."""
    if pin.secret and not seems_sprung(board_state, pin):
        return False
    return cells.has(board_state.known, pin.cell)


def visible_pins(board_state: BoardState, whole: bool) -> list[Pin]:
    """Returns the pins of the GM's `whole` view, or else the party's. Any outside a shrunken board are left out."""
    if whole:
        return [pin for pin in board_state.board.pins if board_state.is_on_board(pin.cell)]
    known_pins = [pin for pin in board_state.board.pins if is_known(board_state, pin)]
    # Their order must not tell which of them the GM has changed.
    return sorted(known_pins, key=lambda pin: (pin.cell[1], pin.cell[0], pin.title))


def find_pin(play: Play, board_state: BoardState, pin_id: str) -> Pin:
    """Returns a pin. Raises `no_such_pin` alike if there is none, or the sender does not know of it."""
    pins = board_state.board.pins if play.by.gm else visible_pins(own_view(play, board_state), whole=False)
    for pin in pins:
        if pin.id == pin_id:
            return pin
    raise InvalidError("no_such_pin", field="pin")
