"""Works out what one viewer can do on a map that is being explored."""

from rules.board import following, walking
from rules.core.base import View
from rules.views.board import DoorView, doors_beside
from rules.views.visible_map import VisibleMap


class Walker(View):
    """This is one of a player's own tokens. `doors` are those beside it, and `followers` are names."""

    id: str
    name: str
    standing: bool
    lantern: bool
    follows: bool
    followers: tuple[str, ...]
    doors: tuple[DoorView, ...]


def is_explored(visible_map: VisibleMap) -> bool:
    """Returns whether the party may walk about this map, apart from any hold."""
    board_state = visible_map.board_state
    is_lasting = board_state.placement.encounter is None
    return is_lasting and walking.is_open_to_explore(visible_map.play, board_state.board.id)


def own_token_ids(visible_map: VisibleMap) -> list[str]:
    """Returns the ids of the tokens that a player plays, with those who can walk first."""
    play = visible_map.play
    own = [key for key in visible_map.tokens(whole=False) if visible_map.viewer.controls(play[key])]
    return sorted(own, key=lambda character_id: not walking.can_walk(play, character_id))


def follower_names(visible_map: VisibleMap, leader_id: str) -> tuple[str, ...]:
    """Returns the names of those who would follow this token if the viewer led with it, in alphabetical order."""
    followers = following.followers_of(visible_map.play, visible_map.board_state, leader_id)
    return tuple(sorted(visible_map.play[follower_id].name for follower_id in followers))


def show_walker(visible_map: VisibleMap, character_id: str) -> Walker:
    """Returns one of the viewer's own tokens."""
    board_state = visible_map.board_state
    token = board_state.placement.tokens[character_id]
    return Walker(
        id=character_id,
        name=visible_map.play[character_id].name,
        standing=walking.can_walk(visible_map.play, character_id),
        lantern=token.light > 0,
        follows=token.follows,
        followers=follower_names(visible_map, character_id),
        doors=tuple(doors_beside(board_state, board_state.area_of(character_id), whole=False)),
    )
