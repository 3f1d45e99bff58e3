from campaigns import queries
from core.seats import Seat
from rules.board.board_state import BoardState
from rules.errors import MissingError
from rules.views.encounters import VisibleEncounter


def board_of(seat: Seat, encounter: str) -> tuple[VisibleEncounter, BoardState]:
    sight = queries.sight(seat.snapshot, encounter, seat.viewer)
    if sight.ground is None:
        raise MissingError
    return sight, sight.ground
