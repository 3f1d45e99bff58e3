"""This module turns an encounter's quick map into a lasting one, which belongs to the campaign."""

from rules.board.maps import StoredMap
from rules.board.standing import board_state_for, is_stranger
from rules.board.state import Board
from rules.core.play import Play
from rules.errors import RuleError

MOST_MAPS = 100


def check_map_limit(play: Play) -> None:
    """Raises RuleError if the campaign now has too many maps. Archived and quick ones do not count."""
    map_count = 0
    for state in play.others.values():
        if isinstance(state, Board) and state.name and not state.archived:
            map_count += 1
    if map_count > MOST_MAPS:
        raise RuleError("too_many_maps", most=MOST_MAPS)


def make_lasting(play: Play, stored: StoredMap) -> None:
    """Gives a quick map to the campaign, under its encounter's name. The encounter goes on standing on it."""
    if stored.placement.encounter is None:
        return
    encounter = play.encounters[stored.placement.encounter]
    board_state = board_state_for(play, stored)

    # A quick map may still hold the tokens of those who have left its encounter. They are not kept.
    tokens = {}
    for character_id in board_state.tokens:
        character = play[character_id]
        combatant = encounter.place_of(character_id)
        # While the party is split, each group has to see it for itself.
        is_unseen = is_stranger(character) and (encounter.secret or combatant.unseen or bool(play.groups.groups))
        token = board_state.placement.tokens[character_id]
        tokens[character_id] = token.but(unseen=is_unseen, fallen=character.archived)

    board = stored.board
    placement = board_state.placement
    play.others[board.id] = board.but(name=encounter.name)
    play.others[placement.id] = placement.but(encounter=None, closed=False, tokens=tokens)
    play.encounters[encounter.id] = encounter.but(map=board.id)
    check_map_limit(play)
