"""A board and its placement are stored as two kinds of `Record`."""

from collections.abc import Mapping
from typing import ClassVar

from core.models import Record
from core.storage.kinds import Kind, KindManager
from core.storage.snapshot import Snapshot
from rules.board import state
from rules.core.base import Frozen
from rules.tracker.state import Encounter


def _boards_of(snapshot: Snapshot, encounters: Mapping[str, Encounter]) -> dict[str, Frozen]:
    """Returns the placements and the boards of these encounters, by their ids.

    Placements are small, and the open ones are loaded with every request. So an open encounter without a board costs
    no query.
    """
    placements = list(snapshot.collection("placements"))
    if any(encounter.phase == "closed" for encounter in encounters.values()):
        placements += snapshot.collection("put_away")

    states: dict[str, Frozen] = {}
    board_ids = []
    for placement in placements:
        if placement.encounter in encounters:
            states[placement.id] = placement
            board_ids.append(placement.board)
    states.update(snapshot.load(board_ids, state.Board))
    return states


def _images_of(board: state.Board) -> tuple[str, ...]:
    """Returns the ids of the images that a board uses."""
    if board.picture is None:
        return ()
    return board.picture.tiles


class Board(Record):
    """This record holds what the GM has drawn on a board."""

    objects: ClassVar[KindManager] = KindManager(
        Kind(
            "board",
            state.Board,
            collection=lambda board: "boards",
            images=_images_of,
            with_fights=_boards_of,
        )
    )

    class Meta:
        proxy = True


class Placement(Record):
    """This record holds what play has done on a board. It is rewound together with its encounter."""

    objects: ClassVar[KindManager] = KindManager(
        Kind(
            "placement",
            state.Placement,
            collection=lambda placement: "put_away" if placement.closed else "placements",
            preloaded=("placements",),
            fight=lambda placement: placement.encounter,
        )
    )

    class Meta:
        proxy = True
