"""Moving on a board. The standard action is traded for a second move only when the player says so."""

from typing import NamedTuple

from rules.board import movement
from rules.board.cells import Cell
from rules.board.movement import Route, Way
from rules.games.infinity.chapters import ailments
from rules.games.infinity.combat import actions, holds
from rules.games.infinity.derived import totals, vitals
from rules.games.infinity.state import Action, InfinityPlay
from rules.games.infinity.words import WORDS
from rules.tracker import order


class Paces(NamedTuple):
    """How many metres a character can still move this turn."""

    with_move_action: float
    with_both_actions: float


def _speed(play: InfinityPlay, character_id: str) -> int:
    """Returns the metres that one action moves them. The prone go half as far, and nobody in a grapple can move."""
    if holds.grapple_partners(play, character_id):
        return 0
    speed = totals.value_of(play[character_id], "speed")
    if actions.combatant_of(play, character_id).prone:
        return speed // 2
    return speed


def paces(play: InfinityPlay, character_id: str) -> Paces:
    """Returns how far they can move with their move action, and with their standard action as well."""
    character = play[character_id]
    combatant = actions.combatant_of(play, character_id)
    if not vitals.is_conscious(character):
        return Paces(0, 0)

    speed = _speed(play, character_id)
    unavailable = (*combatant.spent, *ailments.lost_actions(character))
    with_move_action = combatant.metres_left
    if "move" not in unavailable:
        with_move_action += speed
    with_both_actions = with_move_action
    if "standard" not in unavailable:
        with_both_actions += speed
    return Paces(with_move_action, with_both_actions)


def _plan_route(play: InfinityPlay, character_id: str, goal: Cell, trade: bool) -> Route:
    """Returns the route to a cell. Refuses if it is not their turn, or if they cannot get there."""
    order.check_turn(play, character_id)
    metres = paces(play, character_id)
    if trade:
        return movement.plan_route(play, character_id, goal, metres.with_both_actions)
    return movement.plan_route(play, character_id, goal, metres.with_move_action)


def preview_move(play: InfinityPlay, character_id: str, goal: Cell) -> Way:
    """Returns the way to a cell, with a warning if going there would take the standard action too."""
    route = _plan_route(play, character_id, goal, trade=True)
    metres = paces(play, character_id)
    if route.metres <= metres.with_move_action:
        return Way(cells=route.cells, metres=route.metres, allowance=metres.with_move_action, warnings=())
    return Way(
        cells=route.cells,
        metres=route.metres,
        allowance=metres.with_both_actions,
        warnings=(WORDS["takes_the_standard"],),
        needs={"trade": True},
    )


def move_to(play: InfinityPlay, character_id: str, goal: Cell, trade: bool) -> None:
    """Moves a character toward a cell, and spends the actions that this takes. One who faints does not move.

    With `trade`, the standard action may be spent as a second move.
    """
    planned = _plan_route(play, character_id, goal, trade)
    # Something that they did not know of may stop them short, and they pay only for the part that they walk.
    walked = movement.walkable_part(play, character_id, planned)

    usable_actions: list[Action] = ["move"]
    if trade:
        usable_actions.append("standard")
    metres_paid_for = actions.combatant_of(play, character_id).metres_left
    for action in usable_actions:
        if metres_paid_for >= walked.metres or action in actions.combatant_of(play, character_id).spent:
            continue
        # Once the move action is gone, `spend` pays for a move with the standard action.
        if not actions.spend(play, character_id, "move"):
            return
        metres_paid_for += _speed(play, character_id)

    metres_left = max(0, round(metres_paid_for - walked.metres, 4))
    play.change_combatant(character_id, metres_left=metres_left, aim=0)
    movement.walk(play, character_id, walked, planned)
