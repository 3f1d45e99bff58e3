"""This module keeps what the party remembers of a map.

What the party sees now follows from where its tokens stand, so it is not stored.
It is added to the party's memory only when it goes out of view: by a move, in the walker's trail; by a change to the
drawing, in the board; and otherwise in the placement. So remembering blocks no undo that the command itself would not.
"""

from collections.abc import Iterable
from typing import NamedTuple

from rules.board import drawings, maps
from rules.board.board_state import BoardState
from rules.board.cells import Cell, Cells
from rules.board.placement import Review, Trail
from rules.board.standing import board_state_for, require_board_state
from rules.board.state import Recollection
from rules.core.play import Play


def is_watched(play: Play) -> bool:
    """Returns whether the players are shown the map in play. While the GM prepares one in secret, they see nothing."""
    stored = maps.map_in_play(play)
    # What the GM does for everyone, each group sees with its own eyes afterwards.
    return stored is not None and maps.is_shown(play, stored) and not play.is_for_every_group


def remember_doors(play: Play, board_state: BoardState, seen: Cells) -> None:
    """Corrects what the party believes of the doors beside the cells that it has seen."""
    placement = board_state.placement
    believed = board_state.swung_after_seeing(seen)
    # Most moves change no belief. They then leave the placement alone, and so block nobody's undo.
    if set(believed) != set(placement.swung_as_seen):
        play.others[placement.id] = placement.but(swung_as_seen=believed)


def note_glimpses(play: Play, board_state: BoardState, seen: Cells) -> None:
    """Notes whose tokens stand among the cells that the party has seen on its way."""
    for character_id in board_state.tokens:
        if character_id not in board_state.hidden and board_state.is_in(character_id, seen):
            play.glimpsed.add(character_id)


def _trail_of(play: Play, board_state: BoardState, character_id: str) -> Trail:
    """Returns a character's trail on the map, which is a new one if they have never walked there."""
    board = board_state.board
    trail = board_state.trails.get(character_id)
    if trail is not None:
        return trail

    stored = maps.find_map(play, board.id)
    assert stored
    # A trail from an earlier edition of the map gives up its record.
    old_ids = [old_trail.id for old_trail in stored.trails if old_trail.character == character_id]
    trail_id = old_ids[0] if old_ids else play.dice.new_id()
    return Trail(id=trail_id, board=board.id, edition=board.edition, character=character_id)


def extend_trail(play: Play, board_state: BoardState, character_id: str, destination: Cell, seen: Cells) -> None:
    """Records that a character has walked to a cell, and has seen these cells on the way."""
    trail = _trail_of(play, board_state, character_id)
    explored = trail.explored
    if board_state.board.fog:
        explored |= seen
    review = _with_review(board_state, trail.review, seen)
    play.others[trail.id] = trail.but(cell=destination, explored=explored, review=review)


def remember_scouting(play: Play, board_state: BoardState, character_id: str, places: Iterable[Cell]) -> None:
    """Adds what one of the party has seen on a walk to their trail, if they are hiding. The trail must be there."""
    own_view = board_state.with_sight_of([character_id])
    if own_view is board_state or not board_state.board.fog:
        return
    if not is_watched(play) and not maps.is_visited(play, board_state.board.id):
        return
    trail = require_board_state(play).trails[character_id]
    play.others[trail.id] = trail.but(scouted=trail.scouted | own_view.seen_along(character_id, places))


def remember_alone(play: Play, board_state: BoardState, character_id: str, seen: Cells) -> None:
    """Gives a character a memory of some cells that the rest of the party does not have."""
    trail = _trail_of(play, board_state, character_id)
    play.others[trail.id] = trail.but(unshared=trail.unshared | seen)


def _with_review(board_state: BoardState, review: Review | None, seen: Cells) -> Review | None:
    """Returns a trail's or a placement's review, with the stale cells among those that were seen."""
    recollection = board_state.recollection
    if recollection is None or not recollection.stale & seen:
        return review
    reviewed = recollection.stale & seen
    if review and review.recollection == recollection.id:
        reviewed |= review.cells
    return Review(recollection=recollection.id, cells=reviewed)


class Change(NamedTuple):
    """This is a map before and after a command, with the cells that the players had in view each time."""

    before: BoardState
    after: BoardState
    view_before: Cells
    view_after: Cells

    @property
    def lost_from_view(self) -> Cells:
        """Returns the cells that the party no longer sees. When the GM turns fog on, nothing counts as seen."""
        if not self.before.board.fog:
            return 0
        lost = self.view_before & ~self.view_after
        if self.before.watchers != self.after.watchers:
            lost |= self.before.scouted
        return lost


def _remember_on_board(play: Play, change: Change) -> None:
    """Stores in a board that the GM has changed what the party saw of it, and what it believed."""
    before, after = change.before, change.after
    unstored = change.lost_from_view & ~after.explored
    wiped = after.board.revealed & ~before.board.revealed
    was_reviewed = change.lost_from_view & after.stale
    if not (drawings.is_redrawn(before.board, after.board) or unstored or was_reviewed or wiped & after.stale):
        return

    # Fog that the GM wipes off a map which the players have yet to be shown has shown them nothing.
    seen = after.ever_seen | after.stale | unstored
    if change.view_before or after.ever_seen:
        seen |= before.board.revealed
    stale = seen & ~change.view_after & ~wiped
    explored = unstored | (after.recollection.explored if after.recollection else 0)
    recollection = None
    if stale or explored:
        believed = before.believed_board(change.view_before)
        drawing = {name: getattr(believed, name) for name in drawings.DRAWN_FIELDS}
        recollection = Recollection(
            id=play.dice.new_id(), edition=after.board.edition, stale=stale, explored=explored, **drawing
        )
    play.others[after.board.id] = after.board.but(recollection=recollection)


def _remember_in_placement(play: Play, change: Change) -> None:
    """Stores what has gone out of the party's view. A move has done that in its own trail, and leaves nothing."""
    after = change.after
    lost = change.lost_from_view
    if not lost:
        return
    placement = after.placement.but(explored=after.placement.explored | (lost & ~after.explored))
    if lost & after.stale:
        placement = placement.but(review=_with_review(after, placement.review, lost))
    believed = after.swung_after_seeing(lost & change.view_before)
    if set(believed) != set(placement.swung_as_seen):
        placement = placement.but(swung_as_seen=believed)
    if placement != after.placement:
        play.others[placement.id] = placement


def remember_view(play: Play) -> None:
    """Stores all that the party sees now, on every map that it is shown."""
    for placement in maps.placements_in(play):
        stored = maps.find_map(play, placement.board)
        if stored and maps.is_shown(play, stored):
            board_state = board_state_for(play, stored)
            _remember_in_placement(play, Change(board_state, board_state, board_state.in_sight, 0))


def remember_changes(play: Play, earlier_play: Play) -> None:
    """Keeps what the party saw of each map, however a command has changed the map or the view of it.

    This runs after every command. `earlier_play` has the world as it was before that command.
    """
    for placement in maps.placements_in(play):
        earlier = maps.find_map(earlier_play, placement.board)
        stored = maps.find_map(play, placement.board)
        if earlier is None or stored is None or earlier.board.edition != stored.board.edition:
            continue
        before = board_state_for(earlier_play, earlier)
        after = board_state_for(play, stored)
        was_shown = maps.is_shown(earlier_play, earlier)
        is_shown = maps.is_shown(play, stored)
        if before is after and was_shown == is_shown:
            continue

        # The players see no cell of a map that they are not shown.
        view_before = before.in_sight if was_shown else 0
        view_after = after.in_sight if is_shown else 0
        change = Change(before, after, view_before, view_after)
        if stored.board is earlier.board:
            _remember_in_placement(play, change)
        else:
            _remember_on_board(play, change)
