"""A map is stored as three kinds of `Record`."""

from typing import ClassVar

from combat.board import loading
from core.models import Record
from core.storage.kinds import Kind, KindManager, collection_on
from rules.board import placement, state


def _images_of(board: state.Board) -> tuple[str, ...]:
    """Returns the ids of the images that a board uses."""
    if board.picture is None:
        return ()
    return board.picture.tiles


def _board_collection(board: state.Board) -> str:
    """Quick maps are listed apart, so that the GM's list of maps does not read the board of every past fight."""
    if board.name is None:
        return "boards"
    return "old_maps" if board.archived else "maps"


def _placement_collection(stored: placement.Placement) -> str:
    if stored.encounter is None:
        return collection_on(stored.board)
    return "put_away" if stored.closed else "placements"


class Board(Record):
    """This record holds what the GM has drawn on a map. Its id is the map's."""

    objects: ClassVar[KindManager] = KindManager(
        Kind(
            "board",
            state.Board,
            collection=_board_collection,
            path="maps",
            images=_images_of,
            companions=loading.maps_for,
        )
    )

    class Meta:
        proxy = True


class Placement(Record):
    """This record holds where a map's tokens were put, and what play has done to its doors."""

    objects: ClassVar[KindManager] = KindManager(
        Kind(
            "placement",
            placement.Placement,
            collection=_placement_collection,
            preloaded=("placements",),
            rewound_with=loading.rewound_with,
        )
    )

    class Meta:
        proxy = True


class Trail(Record):
    """This record holds where one character has walked on a map. So one move is undone without anyone else's."""

    objects: ClassVar[KindManager] = KindManager(
        Kind(
            "trail",
            placement.Trail,
            collection=lambda trail: collection_on(trail.board),
            rewound_with=loading.rewound_with,
        )
    )

    class Meta:
        proxy = True
