from campaigns import shown
from campaigns.membership.seats import Seat
from rules.board.ground import Ground
from rules.errors import MissingError
from rules.shown.encounters import Sight


def board_of(seat: Seat, encounter: str) -> tuple[Sight, Ground]:
    sight = shown.sight(seat.snapshot, encounter, seat.viewer)
    if sight.ground is None:
        raise MissingError
    return sight, sight.ground
