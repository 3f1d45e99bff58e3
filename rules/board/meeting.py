"""This module keeps two groups' memories of a map apart when they meet and do not share what happened.

The party then remembers only what both had seen. Each character keeps the rest of their own group's, for their player.
"""

from collections.abc import Sequence

from rules.board import maps, memory
from rules.board.cells import Cells
from rules.board.standing import board_state_for
from rules.board.state import EVERYWHERE
from rules.core.play import Play


def _explored_by(group_play: Play, map_id: str) -> Cells:
    stored = maps.find_map(group_play, map_id)
    return board_state_for(group_play, stored).explored if stored else 0


def _remember_only(play: Play, stored: maps.StoredMap, cells: Cells) -> None:
    board = stored.board
    play.others[stored.placement.id] = stored.placement.but(explored=cells)
    if board.recollection and board.recollection.explored:
        play.others[board.id] = board.but(recollection=board.recollection.but(explored=0))
    for trail in stored.trails:
        play.others[trail.id] = trail.but(explored=0)


def keep_memories_private(play: Play, group_plays: Sequence[Play]) -> None:
    """Takes apart the memories that have been pooled in a play. `group_plays` have each group's from before."""
    for placement in maps.placements_in(play):
        stored = maps.find_map(play, placement.board)
        memories = [_explored_by(group_play, placement.board) for group_play in group_plays]
        if stored is None or len(set(memories)) == 1:
            continue
        common = EVERYWHERE
        for explored in memories:
            common &= explored
        _remember_only(play, stored, common)

        emptied = maps.find_map(play, placement.board)
        assert emptied
        board_state = board_state_for(play, emptied)
        for group_play, explored in zip(group_plays, memories, strict=True):
            for character in group_play.characters.values():
                if explored != common and group_play.groups.of_character(character) == group_play.group:
                    memory.remember_alone(play, board_state, character.id, explored & ~common)
