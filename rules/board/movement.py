"""A move is planned by what the mover knows of the board, and is then walked on the board as it really is.

A game calls `plan_route`, then `walkable_part`, then takes the cost from the mover, and last calls `walk`.
"""

from dataclasses import dataclass, replace
from itertools import pairwise
from math import inf
from typing import Any

from pydantic import Field

from rules.board import cells, footprints, memory, paths, sightings, traps
from rules.board.board_state import BoardState
from rules.board.cells import Cell, Cells
from rules.board.standing import is_standing, is_stranger, require_board_state, token_known_to
from rules.board.state import Pin
from rules.core.base import View
from rules.core.events import GM_ONLY
from rules.core.play import Play
from rules.core.text import Name
from rules.errors import InvalidError, RuleError
from rules.tracker import visibility

MOST_CELLS_WALKED = 10 * cells.LONGEST_SIDE
"""Under fog, sight is worked out from every cell that a token passes over, while the whole table waits.

This is ten times across the largest map, so only a maze that was built to hold up the server reaches it.
"""


class Way(View):
    """This is the preview of a move: its path, its length in metres, and how many metres the mover may go."""

    cells: tuple[Cell, ...] = Field(description="The path begins with the cell where the mover stands.")
    metres: float
    allowance: float
    warnings: tuple[Name, ...] = Field(
        description="These say what else the move would do, such as offer a reaction to a foe in view."
    )
    needs: dict[str, bool] = Field({}, description="The command must have these further fields to make this move.")


@dataclass(frozen=True)
class Route:
    """A route is the cells of a move. It begins with the cell where the mover stands."""

    cells: tuple[Cell, ...]
    lengths: tuple[float, ...]
    """These are the metres that have been walked on reaching each cell."""
    traps: tuple[Pin, ...] = ()
    """These traps end the route. Only `walkable_part` finds them, so a planned route has none."""
    allowance: float = inf
    """The mover stops after so many metres, if the ground turns out to be rougher than they knew."""

    @property
    def metres(self) -> float:
        """Returns the length of the whole route."""
        return self.lengths[-1]

    def as_free_way(self) -> Way:
        """Returns the preview of this route for a walk that costs nothing."""
        return Way(cells=self.cells, metres=self.metres, allowance=self.metres, warnings=())

    def first_steps(self, count: int) -> "Route":
        """Returns the route cut short after so many steps."""
        if count >= len(self.cells) - 1:
            return self
        return Route(self.cells[: count + 1], self.lengths[: count + 1])


@dataclass(frozen=True)
class Reach:
    """A reach holds the places to which one token can move."""

    board_state: BoardState
    search: paths.Search
    occupied: Cells
    """A move cannot end at these places, although it may pass through one where a friend stands."""

    def within(self, metres: float) -> Cells:
        """Returns the cells on which a move of at most this length can end."""
        reachable = self.search.within(self.board_state.to_half_cells(metres))
        return reachable & ~self.occupied

    def route_to(self, goal: Cell) -> Route | None:
        """Returns a shortest route to a cell, or None if the cell is occupied or out of reach."""
        if cells.has(self.occupied, goal):
            return None
        path = self.search.path_to(goal)
        if path is None:
            return None
        return Route(
            cells=tuple(waypoint.cell for waypoint in path),
            lengths=tuple(self.board_state.to_metres(waypoint.length) for waypoint in path),
        )


def _side_of(play: Play, character_id: str) -> str:
    """Returns a character's side in the fight. Outside one, there are only the party's side and the foes."""
    combatant = play.fight.find(character_id) if play.encounter_id else None
    if combatant is not None:
        return combatant.side
    is_peaceful = require_board_state(play).placement.tokens[character_id].peaceful
    return "foes" if is_stranger(play[character_id]) and not is_peaceful else "party"


def _bars_the_way(play: Play, mover_id: str, other_id: str) -> bool:
    """Returns whether the mover cannot pass through someone else. Only an opponent who can act bars the way."""
    return _side_of(play, other_id) != _side_of(play, mover_id) and is_standing(play, other_id)


def _knows_of(play: Play, board_state: BoardState, mover_id: str, other_id: str) -> bool:
    """Returns whether the mover's player sees another combatant's token."""
    if not board_state.shows(other_id):
        return False
    # This is None for a character whom everyone knows of.
    known_to = token_known_to(play, board_state, other_id)
    return known_to is None or play[mover_id].owner in known_to


def reach(play: Play, board_state: BoardState, mover_id: str, metres: float, knows_all: bool = False) -> Reach:
    """Returns where a token can move within so many metres.

    One of the party goes by what the party knows, even when the GM moves them, unless `knows_all` is true.
    Anyone else goes by the board as it really is.
    """
    if mover_id not in board_state.party:
        knows_all = True
    board_state = board_state.with_sight_of([mover_id])

    start = board_state.tokens[mover_id]
    size = board_state.size_of(mover_id)
    occupied = 0
    barred = 0
    for other_id in board_state.tokens:
        if other_id == mover_id:
            continue
        if knows_all or _knows_of(play, board_state, mover_id, other_id):
            occupied |= board_state.area_of(other_id)
            if _bars_the_way(play, mover_id, other_id):
                barred |= board_state.area_of(other_id)

    terrain = board_state if knows_all else board_state.believed
    blocked = terrain.blocked_for(size)
    known = board_state.everywhere if knows_all else board_state.known
    # A token that the GM has put on top of a foe must be able to step off it.
    barred &= ~board_state.area_of(mover_id)
    search = paths.Search(
        start=start,
        furthest=board_state.to_half_cells(metres),
        blocked=footprints.blocked_steps(blocked, size),
        passable=footprints.places_with_room(known & ~barred, blocked, size),
        rough=footprints.places_touching(terrain.board.rough, size),
        diagonal=board_state.rules.diagonal,
        rough_cost=board_state.rules.rough_cost,
    )
    return Reach(board_state, search, footprints.places_touching(occupied, size) | cells.single(start))


def check_on_board(board_state: BoardState, cell: Cell, field: str) -> None:
    """Raises `off_the_board`, for the named field of the command, if a cell is not on the board."""
    if not board_state.is_on_board(cell):
        board = board_state.board
        raise InvalidError("off_the_board", field=field, width=board.width, height=board.height)


def is_too_long(board_state: BoardState, mover_id: str, route: Route) -> bool:
    """Returns whether a route passes over more cells than one move may. Without fog, there is no such limit."""
    passed_over = footprints.covered_from(cells.of(route.cells), board_state.size_of(mover_id))
    return board_state.board.fog and (passed_over & ~board_state.area_of(mover_id)).bit_count() > MOST_CELLS_WALKED


def check_length(board_state: BoardState, mover_id: str, route: Route) -> None:
    """Raises `walk_too_long` if a route passes over more cells than one move may."""
    if is_too_long(board_state, mover_id, route):
        raise RuleError("walk_too_long", most=MOST_CELLS_WALKED)


def plan_route(play: Play, mover_id: str, goal: Cell, allowance: float) -> Route:
    """Returns the shortest route that the mover knows of to a cell, within an allowance in metres.

    Raises `no_way` alike for a cell that is too far, unseen or walled off, so that a player cannot tell them apart.
    The GM may force the move. It then takes any route that exists, and raises `no_way_at_all` if none does.
    """
    board_state = require_board_state(play)
    check_on_board(board_state, goal, "to")
    if mover_id not in board_state.tokens:
        raise RuleError("not_on_board")
    route = reach(play, board_state, mover_id, allowance).route_to(goal)
    if route is not None:
        check_length(board_state, mover_id, route)
        return replace(route, allowance=allowance)

    # This raises the error unless the GM is forcing the move.
    play.refuse_unless_forced("no_way", metres=f"{allowance:g}")
    longest_move = board_state.to_metres(paths.LONGEST)
    route = reach(play, board_state, mover_id, longest_move, knows_all=True).route_to(goal)
    if route is None:
        raise RuleError("no_way_at_all")
    check_length(board_state, mover_id, route)
    return route


def _at_real_cost(board_state: BoardState, mover_id: str, planned: Route) -> Route:
    """Returns a planned route measured on the ground as it really is, and cut short where its allowance runs out."""
    rough = footprints.places_touching(board_state.board.rough, board_state.size_of(mover_id))
    half_cells = 0
    lengths: list[float] = [0]
    for place, next_place in pairwise(planned.cells):
        cost = board_state.rules.rough_cost if cells.has(rough, next_place) else 1
        half_cells += paths.distance(place, next_place, board_state.rules.diagonal) * cost
        if planned.allowance != inf and half_cells > board_state.to_half_cells(planned.allowance):
            break
        lengths.append(board_state.to_metres(half_cells))
    return Route(planned.cells[: len(lengths)], tuple(lengths))


def walkable_part(play: Play, mover_id: str, route: Route) -> Route:
    """Returns as much of a planned route as can really be walked.

    The move stops short of a door that was shut out of the party's sight, or of a foe that nobody knew of.
    It stops on entering the cell of a trap, and where rough ground that nobody knew of has used up the allowance.
    """
    board_state = require_board_state(play)
    route = _at_real_cost(board_state, mover_id, route)
    barred = 0
    for other_id in board_state.tokens:
        if other_id != mover_id and _bars_the_way(play, mover_id, other_id):
            barred |= board_state.area_of(other_id)
    barred &= ~board_state.area_of(mover_id)
    size = board_state.size_of(mover_id)
    passable = footprints.places_with_room(board_state.everywhere & ~barred, board_state.blocked_for(size), size)
    blocked = footprints.blocked_steps(board_state.blocked_for(size), size)

    steps = 0
    sprung: tuple[Pin, ...] = ()
    for place, next_place in pairwise(route.cells):
        direction = (next_place[0] - place[0], next_place[1] - place[1])
        if cells.has(blocked[direction], place) or not cells.has(passable, next_place):
            break
        steps += 1
        entered = footprints.area(next_place, size) & ~footprints.area(place, size)
        sprung = traps.armed_within(board_state, mover_id, entered)
        if sprung:
            break
    # A move may pass through a friend, but it cannot end on anyone.
    occupied = board_state.area_of_all_but(mover_id)
    while steps > 0 and board_state.is_in(mover_id, occupied, at=route.cells[steps]):
        steps -= 1
    return replace(route.first_steps(steps), traps=sprung)


def revealing_flag(play: Play) -> dict[str, Any]:
    """Returns the values that mark an event as having shown something new. The log then offers its player no undo."""
    if play.revealing:
        return {"revealing": True}
    return {}


def walk(play: Play, mover_id: str, walked: Route, planned: Route) -> None:
    """Moves a token along the `walked` part of a `planned` route, and logs the move.

    The party remembers all that one of them sees on the way, and any foe that they glimpse is revealed.
    """
    visibility.notice_passing(play, mover_id, walked.cells)
    before = require_board_state(play)
    is_of_party = mover_id in before.party

    seen = 0
    if memory.is_watched(play):
        seen = before.seen_along(mover_id, walked.cells)
    glimpsed_foes = visibility.unseen_within(play, seen)

    destination = walked.cells[-1]
    memory.extend_trail(play, before, mover_id, destination, seen)
    memory.remember_scouting(play, before, mover_id, walked.cells)
    memory.remember_doors(play, before, seen)
    memory.note_glimpses(play, before, seen)

    # A player cannot undo a move that has taught them something.
    if is_of_party:
        after = require_board_state(play)
        sees_more = party_sees_more(before.with_sight_of([mover_id]), after.with_sight_of([mover_id]))
        if walked.traps or walked.lengths != planned.lengths or glimpsed_foes or sees_more:
            play.revealing = True

    _report_move(play, before, mover_id, walked)
    traps.spring(play, mover_id, walked.traps)
    if walked.cells != planned.cells and not walked.traps:
        _report_stopping_short(play, before, mover_id, planned.cells[len(walked.cells) :])
    for foe_id in glimpsed_foes:
        visibility.reveal(play, foe_id)
    sightings.notice_within(play, require_board_state(play), seen)
    play.result["metres"] = walked.metres
    play.result["cell"] = destination


def party_sees_more(before: BoardState, after: BoardState) -> bool:
    """Returns whether a token has come into the party's sight, or the party knows more cells."""
    for character_id in after.tokens:
        if character_id not in after.hidden and after.shows(character_id) and not before.shows(character_id):
            return True
    return bool(after.known & ~before.known)


def hide_overrides(play: Play) -> None:
    """Keeps from the players any note that the GM has overridden a limit, since it would give an unseen token away."""
    for position, event in enumerate(play.events):
        if event.code == "overridden":
            play.events[position] = event.but(readers=GM_ONLY)


def _report_move(play: Play, before: BoardState, mover_id: str, walked: Route) -> None:
    """Logs a move. Players learn its length only if the mover is one of the party, or they saw all of it."""
    mover = play[mover_id]
    cells_seen = [mover_id in before.party or before.would_show(mover_id, place) for place in walked.cells]
    readers = token_known_to(play, before, mover_id)
    if all(cells_seen):
        play.emit("walked", character=mover, metres=walked.metres, only=readers, **revealing_flag(play))
        return

    hide_overrides(play)
    play.emit("walked", character=mover, metres=walked.metres, only=GM_ONLY, **revealing_flag(play))
    if any(cells_seen):
        play.emit("moved", character=mover, only=readers)


def _report_stopping_short(play: Play, before: BoardState, mover_id: str, not_reached: tuple[Cell, ...]) -> None:
    """Tells the mover's player that something was in the way. Only the GM is told who stood there unseen."""
    mover = play[mover_id]
    play.emit("stopped_short", character=mover, only=mover.keepers)
    ahead = footprints.covered_from(cells.of(not_reached), before.size_of(mover_id))
    for other_id in before.tokens:
        if other_id != mover_id and before.is_in(other_id, ahead) and not _knows_of(play, before, mover_id, other_id):
            play.emit("ran_into", character=mover, other=play[other_id], only=GM_ONLY)
