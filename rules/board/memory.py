"""This module keeps what the party remembers of a map.

What the party sees now follows from where its tokens stand, so it is not stored.
It is added to the party's memory only when it is about to change.
"""

from rules.board import maps
from rules.board.board_state import BoardState
from rules.board.cells import Cell, Cells
from rules.board.standing import board_state_of
from rules.board.state import Placement, Trail
from rules.core.play import Play


def is_watched(play: Play) -> bool:
    """Returns whether the players are shown the map in play. While the GM prepares one in secret, they see nothing."""
    stored = maps.map_in_play(play)
    return stored is not None and maps.is_shown(play, stored)


def placement_before_change(play: Play, board_state: BoardState) -> Placement:
    """Returns the placement on which to put a token or swing a door, with the party's present view remembered."""
    if not is_watched(play):
        return board_state.placement
    return board_state.placement_with_memory()


def remember_view(play: Play, board_state: BoardState) -> None:
    """Stores the party's present view, because a light or someone's sight is about to change."""
    placement = placement_before_change(play, board_state)
    if placement != board_state.placement:
        play.others[placement.id] = placement


def remember_before_hiding(play: Play, character_id: str) -> None:
    """Stores the party's present view if it sees by the light of someone who is about to hide, and so to shutter it."""
    board_state = board_state_of(play)
    if board_state is not None and board_state.board.darkness_hides and character_id in board_state.lanterns:
        remember_view(play, board_state)


def remember_before_leaving(play: Play, character_id: str) -> None:
    """Stores the party's present view if one of it, or someone with a light, is about to leave a board with fog."""
    board_state = board_state_of(play)
    if board_state is None or not board_state.board.fog:
        return
    is_of_party = character_id in board_state.party and character_id in board_state.tokens
    if is_of_party or character_id in board_state.lanterns:
        remember_view(play, board_state)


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
    play.others[trail.id] = trail.but(cell=destination, explored=explored)
