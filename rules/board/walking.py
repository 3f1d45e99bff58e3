"""This module says who may walk about a map outside a fight, by which way, and what stops them."""

from rules.board import cells, footprints, long_paths, maps, movement, paths
from rules.board.board_state import BoardState
from rules.board.cells import Cell, Cells
from rules.board.movement import Reach, Route
from rules.board.standing import is_standing, is_stranger, own_view, require_board_state, token_known_to
from rules.board.state import Door
from rules.core.play import Play
from rules.errors import RuleError


def is_open_to_explore(play: Play, map_id: str) -> bool:
    """Returns whether no fight is running on a map, and it is on the stage or under a fight that has just ended."""
    encounters = maps.open_encounters_on(play, map_id)
    if maps.is_fought_on(play, map_id):
        return False
    is_being_looted = any(encounter.phase == "wrap_up" and not encounter.secret for encounter in encounters)
    return is_being_looted or maps.is_visited(play, map_id)


def can_walk(play: Play, character_id: str) -> bool:
    """Returns whether a character is on their feet. One who is down cannot walk, even if they have turns."""
    return is_standing(play, character_id) and play.game.sheet.can_walk(play[character_id], play.ruleset)


def check_may_explore(play: Play, board_state: BoardState, character_id: str | None = None) -> None:
    """Raises RuleError if a fight is running on the map, a player must keep still, or the character is down."""
    map_id = board_state.board.id
    play.require_unless_forced(not maps.is_fought_on(play, map_id), "fight_on_map")
    if not play.by.gm:
        play.require_unless_forced(is_open_to_explore(play, map_id), "not_exploring")
        play.require_unless_forced(not board_state.placement.held, "held_still")
    if character_id and not can_walk(play, character_id):
        play.refuse_unless_forced("cannot_walk", character=play[character_id].name)


def whole_reach(play: Play, walker_id: str, knows_all: bool = False) -> Reach:
    """Returns where a token can walk if distance does not matter. Raises `not_on_board` if there is no such token."""
    board_state = require_board_state(play)
    if walker_id not in board_state.tokens:
        raise RuleError("not_on_board")
    # The extra half cell makes up for any rounding on the way to metres and back.
    return movement.reach(play, board_state, walker_id, board_state.to_metres(paths.LONGEST + 1), knows_all)


def route_to_nearest(reach: Reach, goals: Cells) -> Route | None:
    """Returns a shortest route to the nearest of some places, even to one that is taken, or None if there is none."""
    path = long_paths.path_to_nearest(reach.search, goals)
    if path is None:
        return None
    lengths = tuple(reach.board_state.to_metres(waypoint.length) for waypoint in path)
    return Route(tuple(waypoint.cell for waypoint in path), lengths)


def _plan(play: Play, walker_id: str, goals: Cells) -> Route:
    """Returns the shortest known route to any free one of some places. The GM may force any route that exists.

    Raises `no_known_way` alike for a place that is unseen or walled off, so that a player cannot tell them apart.
    """
    reach = whole_reach(play, walker_id)
    route = route_to_nearest(reach, goals & ~reach.occupied)
    if route is None:
        play.refuse_unless_forced("no_known_way")
        reach = whole_reach(play, walker_id, knows_all=True)
        route = route_to_nearest(reach, goals & ~reach.occupied)
    if route is None:
        raise RuleError("no_way_at_all")
    movement.check_length(reach.board_state, walker_id, route)
    return route


def plan_to_cell(play: Play, walker_id: str, goal: Cell) -> Route:
    """Returns the shortest known route to a cell."""
    movement.check_on_board(require_board_state(play), goal, "to")
    return _plan(play, walker_id, cells.single(goal))


def plan_to_door(play: Play, walker_id: str, door: Door) -> Route:
    """Returns the shortest known route to a place beside a door. It has no steps for one who is there already."""
    board_state = require_board_state(play)
    # The door, or the walls round it, may have been changed out of the party's sight.
    terrain = board_state if play.by.gm and door in board_state.board.doors else own_view(play, board_state).believed
    beside = cells.of(terrain.beside(door))
    if board_state.is_in(walker_id, beside):
        return Route((board_state.tokens[walker_id],), (0,))
    return _plan(play, walker_id, footprints.places_touching(beside, board_state.size_of(walker_id)))


def _foes_out_of_sight(play: Play, board_state: BoardState) -> Cells:
    """Returns the cells of the foes who would stop a walk by coming into sight."""
    foes = 0
    for character_id in board_state.tokens:
        if not is_stranger(play[character_id]) or board_state.placement.tokens[character_id].peaceful:
            continue
        if character_id in board_state.hidden or board_state.shows(character_id):
            continue
        if is_standing(play, character_id):
            foes |= board_state.area_of(character_id)
    return foes


def _steps_to_stop_for_a_foe(play: Play, walker_id: str, route: Route) -> int | None:
    """Returns after how many steps one of the party stops because a foe has come into sight, or None if none does."""
    board_state = require_board_state(play)
    foes = _foes_out_of_sight(play, board_state.with_sight_of([walker_id]))
    if not foes or walker_id not in board_state.party:
        return None

    taken = board_state.area_of_all_but(walker_id)
    has_seen = False
    for steps, place in enumerate(route.cells):
        has_seen = has_seen or bool(board_state.seen_along(walker_id, [place]) & foes)
        # One who is just passing someone goes on to the first free place.
        if has_seen and not board_state.is_in(walker_id, taken, at=place):
            return steps
    return None


def go(play: Play, walker_id: str, planned: Route) -> None:
    """Walks a planned route as far as it can be walked. The play's result says where it ended, and what stopped it."""
    walked = movement.walkable_part(play, walker_id, planned)
    steps = _steps_to_stop_for_a_foe(play, walker_id, walked)
    if steps is not None:
        planned = walked = walked.first_steps(steps)
    movement.walk(play, walker_id, walked, planned)

    play.result["stopped"] = None
    if walked.traps:
        play.result["stopped"] = "trap"
    elif steps is not None:
        play.result["stopped"] = "foe"
        readers = token_known_to(play, require_board_state(play), walker_id)
        play.emit("stopped_by_foe", character=play[walker_id], only=readers)
    elif walked.cells != planned.cells:
        play.result["hindered"] = True
