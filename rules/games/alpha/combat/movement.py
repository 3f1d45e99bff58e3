"""This module handles a move on a board: how far it can go, what it costs, and which reactions it offers."""

from itertools import pairwise
from math import ceil, inf

from rules.board import movement, targeting
from rules.board.board_state import BoardState
from rules.board.cells import Cell
from rules.board.movement import Route, Way
from rules.board.standing import require_board_state, visible_cell_of
from rules.core.text import phrase
from rules.games.alpha import derived
from rules.games.alpha.combat import actions, reactions
from rules.games.alpha.combat.weapons import weapons_of
from rules.games.alpha.ruleset import WORDS
from rules.games.alpha.state import AlphaPlay, Offer, combatant_of
from rules.tracker import order, visibility

NO_RANGE = -1
"""This is the range of someone with nothing to shoot. It is less than any distance."""


def full_allowance(play: AlphaPlay, character_id: str) -> float:
    """Returns the metres that a character can still go: the rest of a move already begun, and every move left."""
    metres_left = combatant_of(play, character_id).metres_left
    moves_left = actions.actions_left(play, character_id, "move")
    return metres_left + moves_left * actions.speed(play, character_id)


def careful_allowance(play: AlphaPlay, character_id: str) -> float:
    """Returns the metres that a character could still go if each of their moves were at careful speed."""
    careful_speed = max(0, derived.value(play[character_id], play.ruleset, "cMOV"))
    metres_lost_per_move = max(0, actions.speed(play, character_id) - careful_speed)
    moves = actions.actions_left(play, character_id, "move")
    if combatant_of(play, character_id).metres_left:
        moves += 1
    return max(0, full_allowance(play, character_id) - metres_lost_per_move * moves)


def _pay_for_distance(play: AlphaPlay, character_id: str, metres: float) -> None:
    """Spends as many moves as a distance takes. What is left of the last one can be used later in the turn."""
    metres_paid_for = combatant_of(play, character_id).metres_left
    speed = actions.speed(play, character_id)
    moves_needed = 0
    if speed:
        metres_unpaid = max(0, metres - metres_paid_for)
        # Rounding first keeps an error of floating point from costing a whole move.
        moves_needed = ceil(round(metres_unpaid / speed, 6))

    # The GM can force a longer move than the character has moves for.
    moves_spent = min(moves_needed, actions.actions_left(play, character_id, "move"))
    for _ in range(moves_spent):
        actions.spend(play, character_id, "move")
        metres_paid_for += speed
    play.change_combatant(character_id, metres_left=max(0, round(metres_paid_for - metres, 4)))


def _longest_range(play: AlphaPlay, character_id: str) -> float:
    """Returns the range of the character's furthest-reaching loaded weapon."""
    longest: float = NO_RANGE
    for weapon in weapons_of(play[character_id], play.ruleset).values():
        if weapon.ranged and weapon.is_loaded:
            longest = max(longest, weapon.range or inf)
    return longest


def _is_fogged_for(board_state: BoardState, character_id: str, mover_id: str, cell: Cell) -> bool:
    """Returns whether fog hides a mover at some place from a character. It hides things only from the party."""
    return character_id in board_state.party and not board_state.would_show(mover_id, cell)


def _overwatch_cell(
    play: AlphaPlay, board_state: BoardState, watcher_id: str, mover_id: str, route: Route, guessing: bool
) -> Cell | None:
    """Returns the first cell after the start of a route at which a watcher could shoot, or None if there is none."""
    if guessing and not play.by.reads(play[watcher_id]):
        # The player does not know the watcher's weapons, and so is warned at any distance.
        weapon_range = inf
    else:
        weapon_range = _longest_range(play, watcher_id)

    for cell in route.cells[1:]:
        if board_state.distance_between(watcher_id, mover_id, cell) > weapon_range:
            continue
        if _is_fogged_for(board_state, watcher_id, mover_id, cell):
            continue
        if guessing:
            is_clear = targeting.seems_in_view(board_state, watcher_id, mover_id, cell)
        else:
            is_clear = targeting.cells_in_view(board_state, watcher_id, mover_id, cell) != 0
        if is_clear:
            return cell
    return None


def _parting_cell(board_state: BoardState, foe_id: str, mover_id: str, route: Route) -> Cell | None:
    """Returns the first cell from which a route steps out of a foe's reach, or None if it never does."""
    for cell, next_cell in pairwise(route.cells):
        if not board_state.are_adjacent(foe_id, mover_id, cell) or _is_fogged_for(board_state, foe_id, mover_id, cell):
            continue
        if not board_state.are_adjacent(foe_id, mover_id, next_cell):
            return cell
    return None


def _offers_along(play: AlphaPlay, mover_id: str, route: Route, guessing: bool) -> list[Offer]:
    """Returns the reactions that a route offers to the mover's foes.

    A player's preview is `guessing`: it goes only by the foes, the walls and the weapons that the player knows of.
    """
    board_state = require_board_state(play)
    offers = []
    for foe in reactions.foes_able_to_react(play, mover_id):
        foe_id = foe.character
        if foe_id not in board_state.tokens:
            continue
        if guessing and not visible_cell_of(play, board_state, foe_id):
            continue
        if reactions.is_on_overwatch(play, foe):
            cell = _overwatch_cell(play, board_state, foe_id, mover_id, route, guessing)
            if cell is not None:
                offers.append(Offer(kind="overwatch", character=foe_id, target=mover_id, cell=cell))
        if not actions.moves_carefully(play, mover_id):
            cell = _parting_cell(board_state, foe_id, mover_id, route)
            if cell is not None:
                offers.append(Offer(kind="opportunity", character=foe_id, target=mover_id, cell=cell))
    return offers


def _plan_route(play: AlphaPlay, character_id: str, goal: Cell) -> Route:
    """Returns the route to a cell. Refuses if it is not the character's turn, or if they cannot get there."""
    order.check_turn(play, character_id)
    return movement.plan_route(play, character_id, goal, full_allowance(play, character_id))


def preview_move(play: AlphaPlay, character_id: str, goal: Cell) -> Way:
    """Returns the route that a move would take, with a warning for each reaction that it would offer."""
    route = _plan_route(play, character_id, goal)
    warnings = []
    for offer in _offers_along(play, character_id, route, guessing=not play.by.gm):
        warnings.append(phrase(WORDS[f"would_offer_{offer.kind}"], name=play[offer.character].name))
    allowance = full_allowance(play, character_id)
    return Way(cells=route.cells, metres=route.metres, allowance=allowance, warnings=tuple(warnings))


def move_to_cell(play: AlphaPlay, character_id: str, goal: Cell) -> None:
    """Moves a character towards a cell, as far as the way turns out to be open, and offers the reactions to that."""
    planned = _plan_route(play, character_id, goal)
    walked = movement.walkable_part(play, character_id, planned)
    _pay_for_distance(play, character_id, walked.metres)
    # This comes first, because a watcher is offered a shot only at a foe who is known by then.
    visibility.notice_passing(play, character_id, walked.cells)
    reactions.add_offers(play, _offers_along(play, character_id, walked, guessing=False))
    movement.walk(play, character_id, walked, planned)
