"""A move is planned by what the mover knows of the board, and then walked on the board as it is."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from pydantic import Field

from rules.board import cells, paths
from rules.board.board_state import BoardState, require_board_state
from rules.board.cells import Cell, Cells
from rules.core.base import View
from rules.core.events import GM_ONLY
from rules.core.play import Play
from rules.core.text import Name
from rules.errors import InvalidError, RuleError
from rules.tracker import order, visibility


class Way(View):
    """A move before it is made."""

    cells: tuple[Cell, ...] = Field(description="From where the mover stands.")
    metres: float
    allowance: float
    warnings: tuple[Name, ...] = Field(description="Such as the reactions that it would offer to foes in view.")
    needs: dict[str, bool] = Field({}, description="Further fields that the command must have.")


@dataclass(frozen=True)
class Route:
    cells: tuple[Cell, ...]
    lengths: tuple[float, ...]
    """In metres, up to each cell."""

    @property
    def metres(self) -> float:
        return self.lengths[-1]

    def up_to(self, place: int) -> "Route":
        return Route(self.cells[: place + 1], self.lengths[: place + 1])


@dataclass(frozen=True)
class Reach:
    ground: BoardState
    search: paths.Search
    taken: Cells

    def within(self, metres: float) -> Cells:
        return self.search.within(self.ground.halves(metres)) & ~self.taken

    def route_to(self, goal: Cell) -> Route | None:
        path = None if cells.has(self.taken, goal) else self.search.path_to(goal)
        if path is None:
            return None
        return Route(tuple(cell for cell, _ in path), tuple(self.ground.metres(length) for _, length in path))


def _bars_the_way(play: Play, mover: str, other: str) -> bool:
    standing = order.combatant(play, other)
    return standing.side != order.combatant(play, mover).side and order.can_act(play, standing)


def _knows_of(play: Play, ground: BoardState, mover: str, other: str) -> bool:
    readers = play.known_to(other)
    return ground.shows(other) and (readers is None or play[mover].owner in readers)


def reach(play: Play, ground: BoardState, mover: str, metres: float, knows_all: bool = False) -> Reach:
    """One of the party goes by what the party knows, whoever moves them. Anyone else goes by what the GM does."""
    knows_all = knows_all or mover not in ground.party
    others = {
        key: cell
        for key, cell in ground.tokens.items()
        if key != mover and (knows_all or _knows_of(play, ground, mover, key))
    }
    barred = cells.of(cell for key, cell in others.items() if _bars_the_way(play, mover, key))
    as_it_is = knows_all or ground.believed_open == ground.opened
    search = paths.Search(
        start=ground.tokens[mover],
        furthest=ground.halves(metres),
        blocked=ground.blocked if as_it_is else ground.walls.blocked(ground.believed_open),
        passable=(ground.everywhere if knows_all else ground.known) & ~barred,
        rough=ground.board.rough,
        diagonal=ground.rules.diagonal,
        rough_cost=ground.rules.rough_cost,
    )
    return Reach(ground, search, cells.of([ground.tokens[mover], *others.values()]))


def check_on_board(ground: BoardState, cell: Cell, field: str) -> None:
    if not ground.holds(cell):
        raise InvalidError("off_the_board", field=field, width=ground.board.width, height=ground.board.height)


def plan(play: Play, mover: str, goal: Cell, allowance: float) -> Route:
    """Too far, unseen and walled off are refused alike, or a player could tell them apart."""
    ground = require_board_state(play)
    check_on_board(ground, goal, "to")
    if mover not in ground.tokens:
        raise RuleError("not_on_board")
    route = reach(play, ground, mover, allowance).route_to(goal)
    play.limit(route, "no_way", metres=f"{allowance:g}")
    route = route or reach(play, ground, mover, ground.metres(paths.LONGEST), knows_all=True).route_to(goal)
    if route is None:
        raise RuleError("no_way_at_all")
    return route


def as_far_as_it_goes(play: Play, mover: str, route: Route) -> Route:
    """It stops short of a door that has been shut unseen or of a foe that nobody knew of, and ends on nobody."""
    ground = require_board_state(play)
    others = {key: cell for key, cell in ground.tokens.items() if key != mover}
    barred = {cell for key, cell in others.items() if _bars_the_way(play, mover, key)}
    place = 0
    for cell, following in pairwise(route.cells):
        if following in barred or not ground.are_neighbours(cell, following):
            break
        place += 1
    while place and route.cells[place] in others.values():
        place -= 1
    return route.up_to(place)


def if_revealing(play: Play) -> dict[str, Any]:
    """For an event's values: the log then offers its player no undo."""
    return {"revealing": True} if play.revealing else {}


def _report(play: Play, before: BoardState, mover: str, went: Route, planned: Route) -> None:
    character, seen = play[mover], [cells.has(before.in_sight, cell) for cell in went.cells]
    in_the_open = mover in before.party or all(seen)
    readers = None if in_the_open else GM_ONLY
    if not in_the_open:
        play.events[:] = [each.but(readers=readers) if each.code == "overridden" else each for each in play.events]
    play.emit("walked", character=character, metres=went.metres, only=readers, **if_revealing(play))
    if not in_the_open and any(seen):
        play.emit("moved", character=character)
    if went != planned:
        play.emit("stopped_short", character=character, only=character.keepers)
        for key, cell in before.tokens.items():
            if cell in planned.cells[len(went.cells) :] and not _knows_of(play, before, mover, key):
                play.emit("ran_into", character=character, other=play[key], only=GM_ONLY)


def walk(play: Play, mover: str, went: Route, planned: Route) -> None:
    visibility.notice_passing(play, mover, went.cells)
    before = require_board_state(play)
    lookouts = went.cells[1:] if mover in before.party else ()
    glimpsed = visibility.unseen_within(play, before.seen_from(lookouts)) if lookouts else []
    placement = before.remembering(lookouts)
    token = placement.tokens[mover].but(cell=went.cells[-1])
    play.others[placement.id] = placement.but(tokens=placement.tokens | {mover: token})
    after = require_board_state(play)
    met = any(after.shows(key) and not before.shows(key) for key in after.tokens if key not in after.hidden)
    play.revealing |= mover in before.party and (went != planned or met or after.known != before.known)
    play.revealing |= bool(glimpsed)
    _report(play, before, mover, went, planned)
    for foe in glimpsed:
        visibility.reveal(play, foe)
    play.result |= {"metres": went.metres, "cell": went.cells[-1]}
