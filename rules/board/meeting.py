"""This module keeps two groups' memories of a map apart when they meet and do not share what happened.

The party then remembers only what both had seen. Each character keeps the rest of their own group's, for their player.
"""

from collections.abc import Iterable, Sequence

from rules.board import cells, maps, memory
from rules.board.board_state import BoardState
from rules.board.cells import Cells
from rules.board.placement import PlacementMemory
from rules.board.standing import board_state_for
from rules.board.state import BoardMemory
from rules.board.stored import EVERYWHERE
from rules.core.play import Play


def _view_of(play: Play, map_id: str) -> BoardState:
    """Returns a map as the play's group knows it."""
    stored = maps.find_map(play, map_id)
    assert stored
    return board_state_for(play, stored)


def _map_ids_in(play: Play) -> list[str]:
    return [placement.board for placement in maps.placements_in(play) if maps.find_map(play, placement.board)]


def _is_on_show(play: Play, map_id: str) -> bool:
    stored = maps.find_map(play, map_id)
    return stored is not None and not stored.placement.closed and maps.is_shown(play, stored)


def _remembered(view: BoardState) -> Cells:
    return view.explored | view.board.revealed


def _intersection(areas: Iterable[Cells]) -> Cells:
    common = EVERYWHERE
    for area in areas:
        common &= area
    return common


def _knows_the_same(one: BoardState, other: BoardState) -> bool:
    same_board = BoardMemory.of(one.board) == BoardMemory.of(other.board)
    same_placement = PlacementMemory.of(one.placement) == PlacementMemory.of(other.placement)
    return same_board and same_placement and one.trails == other.trails


def _forget_board(play: Play, pooled: BoardState, views: Sequence[BoardState], on_show: Cells) -> None:
    """Brings back the fog that was wiped for only some, except from the cells that all now have `on_show`."""
    board = pooled.board
    uncovered = _intersection(~view.board.covered for view in views) | on_show
    if board.fog:
        # Here a cell that is not covered still has to be seen, so those who are there can go on seeing as they did.
        uncovered |= ~views[0].board.covered
    recollection = board.recollection
    if recollection:
        recollection = recollection.but(explored=0)
    revealed = _intersection(view.board.revealed for view in views)
    play.others[board.id] = board.but(covered=EVERYWHERE & ~uncovered, revealed=revealed, recollection=recollection)


def _forget_placement(play: Play, pooled: BoardState, views: Sequence[BoardState], on_show: Cells) -> None:
    """Leaves the party with the cells that all had seen, and the tokens and doors as the last to know had them."""
    placement = pooled.placement
    known_to_all = _intersection(view.known for view in views)
    # Only those who know where a door is are shown it, so one that some have never seen can stay as it was last seen.
    doors_known_to_all = {door.line for door in pooled.board.doors if pooled.is_door_beside(door, known_to_all)}

    swung = set(placement.swung)
    mistaken = swung.symmetric_difference(placement.swung_as_seen)
    unseen_ids: set[str] = set()
    for view in views:
        mistaken |= swung.symmetric_difference(view.placement.swung_as_seen) & doors_known_to_all
        unseen_ids.update(PlacementMemory.of(view.placement).unseen)
    host = views[0]
    for character_id, token in host.placement.tokens.items():
        if not token.unseen and host.is_in(character_id, on_show):
            unseen_ids.discard(character_id)

    is_reviewed_by_all = all(view.placement.review == placement.review for view in views)
    play.others[placement.id] = placement.but(
        explored=_intersection(_remembered(view) for view in views),
        tokens={key: token.but(unseen=key in unseen_ids) for key, token in placement.tokens.items()},
        swung_as_seen=tuple(sorted(swung.symmetric_difference(mistaken))),
        review=placement.review if is_reviewed_by_all else None,
        held=host.placement.held,
    )


def _forget_trails(play: Play, pooled: BoardState, views: Sequence[BoardState]) -> None:
    """Takes from the party what it has learned from each character's walks, unless all had learned it."""
    known_to_all = _intersection(view.known for view in views)
    pins_known_to_all = {pin.id for pin in pooled.board.pins if cells.of([pin.cell]) & known_to_all}
    for character_id, trail in pooled.trails.items():
        as_known = [view.trails[character_id] for view in views]
        unnoticed = set(trail.unnoticed)
        for known in as_known:
            unnoticed |= pins_known_to_all.intersection(known.unnoticed)
        scouted = _intersection(known.scouted for known in as_known)
        is_reviewed_by_all = all(known.review == trail.review for known in as_known)
        play.others[trail.id] = trail.but(
            explored=0,
            scouted=scouted,
            unshared=trail.unshared | (trail.scouted & ~scouted & ~pooled.board.covered),
            unnoticed=tuple(sorted(unnoticed)),
            review=trail.review if is_reviewed_by_all else None,
        )


def forget_what_not_all_know(play: Play, group_plays: Sequence[Play]) -> None:
    """Takes apart the memories that have been pooled in a play.

    `group_plays` have each group's from before. The first is that of the group which the others come to.
    """
    host = group_plays[0]
    for map_id in _map_ids_in(play):
        views = [_view_of(group_play, map_id) for group_play in group_plays]
        if all(_knows_the_same(view, views[0]) for view in views):
            continue
        pooled = _view_of(play, map_id)
        on_show = 0
        if _is_on_show(host, map_id):
            on_show = views[0].in_sight & ~views[0].board.covered
        _forget_board(play, pooled, views, on_show)
        _forget_placement(play, pooled, views, on_show)
        _forget_trails(play, pooled, views)


def cells_lost(play: Play, earlier_play: Play) -> dict[str, Cells]:
    """Returns the cells that an earlier group had seen and the play's group has not, by the ids of their maps."""
    by_map = {}
    for map_id in _map_ids_in(play):
        earlier_view = _view_of(earlier_play, map_id)
        view = _view_of(play, map_id)
        lost = _remembered(earlier_view) & ~earlier_view.board.covered
        lost &= ~_remembered(view) | view.board.covered
        if lost:
            by_map[map_id] = lost
    return by_map


def keep_own_memories(play: Play, earlier_play: Play, spectator_ids: Sequence[str]) -> None:
    """Lets those who have come from an earlier group keep what it had seen, and their present one has not.

    `spectator_ids` are its spectators, and its players who have no character to remember by.
    """
    earlier_ids = {character.id for character in earlier_play.party_here}
    character_ids = [character.id for character in play.party_here if character.id in earlier_ids]
    for map_id, lost in cells_lost(play, earlier_play).items():
        view = _view_of(play, map_id)
        for keeper_id in (*character_ids, *spectator_ids):
            memory.remember_alone(play, view, keeper_id, lost)


def tell_of(play: Play, map_id: str, area: Cells) -> None:
    """Gives the party those cells of an area that anyone still remembers alone. The GM may have covered some since."""
    if maps.find_map(play, map_id) is None:
        return
    view = _view_of(play, map_id)
    told = 0
    for trail in view.trails.values():
        told |= trail.unshared & area
    play.others[view.placement.id] = view.placement.but(explored=view.placement.explored | told)
    play.others[map_id] = view.board.but(covered=view.board.covered & ~told)
