"""This module moves the party behind a leader. Each follower walks by a way of their own, as if they moved alone."""

from rules.board import cells, footprints, movement, walking
from rules.board.board_state import BoardState
from rules.board.standing import require_board_state, token_known_to, visible_cell_of
from rules.core.play import Play


def followers_of(play: Play, board_state: BoardState, leader_id: str) -> list[str]:
    """Returns who would follow a leader, nearest first: those who have agreed to, and those whom the sender plays."""
    if leader_id not in board_state.party:
        return []
    followers = []
    for character_id in board_state.party:
        if character_id == leader_id or visible_cell_of(play, board_state, character_id) is None:
            continue
        has_agreed = board_state.placement.tokens[character_id].follows or play.by.controls(play[character_id])
        if has_agreed and walking.can_walk(play, character_id):
            followers.append(character_id)
    return sorted(followers, key=lambda follower_id: board_state.distance_between(follower_id, leader_id))


def _catch_up(play: Play, follower_id: str, leader_id: str) -> None:
    """Walks a follower towards the leader, as far as the last free place on the way."""
    board_state = require_board_state(play)
    reach = walking.whole_reach(play, follower_id)
    on_the_leader = footprints.places_touching(board_state.area_of(leader_id), board_state.size_of(follower_id))
    route = walking.route_to_nearest(reach, on_the_leader)
    # A refusal would take the leader's walk back, and yet tell of where it ended.
    if route is None or movement.is_too_long(board_state, follower_id, route):
        play.emit("left_behind", character=play[follower_id], only=token_known_to(play, board_state, follower_id))
        play.result["hindered"] = True
        return

    steps = len(route.cells) - 1
    while steps > 0 and cells.has(reach.occupied, route.cells[steps]):
        steps -= 1
    if steps > 0:
        walking.go(play, follower_id, route.first_steps(steps))


def bring_followers(play: Play, leader_id: str, followers: list[str]) -> None:
    """Walks the followers up to a leader who has just moved, and adds to the leader's result where each has ended."""
    leaders_result = play.result
    results = {}
    for follower_id in followers:
        play.result = {"metres": 0, "cell": require_board_state(play).tokens[follower_id], "stopped": None}
        _catch_up(play, follower_id, leader_id)
        results[follower_id] = play.result
    play.result = leaders_result | {"followers": results}
    if any(result["stopped"] or "hindered" in result for result in results.values()):
        play.result["hindered"] = True
