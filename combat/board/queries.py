"""This module looks up an encounter's board for a request."""

from campaigns import queries
from core.seats import Seat
from rules.board.board_state import BoardState
from rules.errors import MissingError
from rules.views.visible_encounter import VisibleEncounter


def board_of(seat: Seat, encounter_id: str) -> tuple[VisibleEncounter, BoardState]:
    """Returns an encounter as the seat's viewer sees it, and its board with all that is on it, seen or not.

    Raises MissingError if the encounter has no board, or is secret from the viewer.
    """
    encounter = queries.visible_encounter(seat.snapshot, encounter_id, seat.viewer)
    if encounter.board_state is None:
        raise MissingError
    return encounter, encounter.board_state
