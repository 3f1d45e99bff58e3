"""Alpha's moves on a board: how far, what they cost, and the reactions that they offer."""

from collections.abc import Callable
from itertools import pairwise
from math import ceil, inf

from rules.board import cells, movement
from rules.board.board_state import BoardState, require_board_state, visible_cell_of
from rules.board.cells import Cell
from rules.board.movement import Route, Way
from rules.core.text import phrase
from rules.games.alpha import actions
from rules.games.alpha.attack import weapons_of
from rules.games.alpha.derived import value
from rules.games.alpha.ruleset import WORDS
from rules.games.alpha.state import AlphaPlay, Offer
from rules.tracker import order, visibility


def paces(play: AlphaPlay, character: str) -> tuple[float, float]:
    """At careful speed, and at the speed that was declared."""
    begun, moves = actions.entry(play, character).metres_left, actions.actions_left(play, character, "move")
    speed = actions.speed(play, character)
    most, slower = begun + moves * speed, max(0, speed - max(0, value(play[character], "cMOV")))
    return max(0, most - slower * (moves + bool(begun))), most


def _pay(play: AlphaPlay, character: str, metres: float) -> None:
    """What is left of a move is kept for its next part."""
    begun, speed = actions.entry(play, character).metres_left, actions.speed(play, character)
    moves = ceil(round(max(0, metres - begun) / speed, 6)) if speed else 0
    for _ in range(min(moves, actions.actions_left(play, character, "move"))):
        actions.spend(play, character, "move")
        begun += speed
    play.change_combatant(character, metres_left=max(0, round(begun - metres, 4)))


def _watched_range(play: AlphaPlay, watcher: str) -> float:
    loaded = [each for each in weapons_of(play[watcher], play.ruleset).values() if each.ranged and each.shots_left != 0]
    return max((weapon.range or inf for weapon in loaded), default=-1)


def _first_watched(
    ground: BoardState, watcher: str, route: Route, furthest: float, sees: Callable[[Cell, Cell], bool]
) -> Cell | None:
    post = ground.tokens[watcher]
    for cell in route.cells[1:]:
        unfogged = watcher not in ground.party or cells.has(ground.in_sight, cell)
        if ground.distance(post, cell) <= furthest and unfogged and sees(post, cell):
            return cell
    return None


def _parting_cell(ground: BoardState, foe: str, route: Route) -> Cell | None:
    post = ground.tokens[foe]
    for cell, following in pairwise(route.cells):
        unfogged = foe not in ground.party or cells.has(ground.in_sight, cell)
        if unfogged and ground.are_neighbours(post, cell) and not ground.are_neighbours(post, following):
            return cell
    return None


def reactions(play: AlphaPlay, mover: str, route: Route, guessing: bool = False) -> list[Offer]:
    """A player who is `guessing` goes by the foes, the walls and the weapons that they know of."""
    ground, offers = require_board_state(play), []
    for each in actions.opponents(play, mover):
        foe = each.character
        if foe not in ground.tokens or (guessing and not visible_cell_of(play, ground, foe)):
            continue
        if actions.is_watching(play, each):
            furthest = inf if guessing and not play.by.reads(play[foe]) else _watched_range(play, foe)
            if cell := _first_watched(ground, foe, route, furthest, ground.seems_clear if guessing else ground.sees):
                offers.append(Offer(kind="overwatch", character=foe, target=mover, cell=cell))
        if not actions.is_careful(play, mover) and (cell := _parting_cell(ground, foe, route)):
            offers.append(Offer(kind="opportunity", character=foe, target=mover, cell=cell))
    return offers


def _plan(play: AlphaPlay, character: str, goal: Cell) -> Route:
    order.check_turn(play, character)
    return movement.plan_route(play, character, goal, paces(play, character)[1])


def way(play: AlphaPlay, character: str, goal: Cell) -> Way:
    route = _plan(play, character, goal)
    offers = reactions(play, character, route, guessing=not play.by.gm)
    warnings = tuple(phrase(WORDS[f"would_offer_{each.kind}"], name=play[each.character].name) for each in offers)
    return Way(cells=route.cells, metres=route.metres, allowance=paces(play, character)[1], warnings=warnings)


def march(play: AlphaPlay, character: str, goal: Cell) -> None:
    planned = _plan(play, character, goal)
    went = movement.walkable_part(play, character, planned)
    _pay(play, character, went.metres)
    # A watcher is offered a shot only at a foe that is known by then.
    visibility.notice_passing(play, character, went.cells)
    actions.add_offers(play, reactions(play, character, went))
    movement.walk(play, character, went, planned)
