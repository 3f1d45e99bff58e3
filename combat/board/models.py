from collections.abc import Mapping
from typing import ClassVar

from core.models import Record
from core.storage.kinds import Declared, Kind
from core.storage.snapshot import Snapshot
from rules.board import state
from rules.core.base import Frozen
from rules.tracker.state import Encounter


def _boards_of(snapshot: Snapshot, fights: Mapping[str, Encounter]) -> dict[str, Frozen]:
    """Placements are small and are read with every request, so an encounter without a board costs no query."""
    any_closed = any(fight.phase == "closed" for fight in fights.values())
    shelved = snapshot.collection("placements") + (snapshot.collection("put_away") if any_closed else [])
    placements = {placement.id: placement for placement in shelved if placement.encounter in fights}
    return {**placements, **snapshot.load((placement.board for placement in placements.values()), state.Board)}


class Board(Record):
    objects: ClassVar[Declared] = Declared(
        Kind(
            "board",
            state.Board,
            collection=lambda board: "boards",
            images=lambda board: board.picture.tiles if board.picture else (),
            with_fights=_boards_of,
        )
    )

    class Meta:
        proxy = True


class Placement(Record):
    objects: ClassVar[Declared] = Declared(
        Kind(
            "placement",
            state.Placement,
            collection=lambda placement: "put_away" if placement.closed else "placements",
            near=("placements",),
            fight=lambda placement: placement.encounter,
        )
    )

    class Meta:
        proxy = True
