"""無限恐怖's moves on a board. The standard action is traded for a second move only when the player says so."""

from rules.board import movement
from rules.board.cells import Cell
from rules.board.movement import Route, Way
from rules.games.infinity import actions, derived, holds
from rules.games.infinity.chapters import ailments
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.traits import WORDS
from rules.tracker import order


def _speed(play: InfinityPlay, character: str) -> int:
    speed = 0 if holds.grappling(play, character) else derived.value(play[character], "speed")
    return speed // 2 if actions.entry(play, character).prone else speed


def paces(play: InfinityPlay, character: str) -> tuple[float, float]:
    """With the move action, and with the standard action too."""
    combatant, speed = actions.entry(play, character), _speed(play, character)
    if not derived.is_conscious(play[character]):
        return 0, 0
    gone = (*combatant.spent, *ailments.lost_actions(play[character]))
    easy = combatant.metres_left + (0 if "move" in gone else speed)
    return easy, easy + (0 if "standard" in gone else speed)


def _plan(play: InfinityPlay, character: str, goal: Cell, trade: bool) -> Route:
    order.check_turn(play, character)
    easy, most = paces(play, character)
    return movement.plan(play, character, goal, most if trade else easy)


def way(play: InfinityPlay, character: str, goal: Cell) -> Way:
    route, (easy, most) = _plan(play, character, goal, trade=True), paces(play, character)
    if route.metres <= easy:
        return Way(cells=route.cells, metres=route.metres, allowance=easy, warnings=())
    warnings = (WORDS["takes_the_standard"],)
    return Way(cells=route.cells, metres=route.metres, allowance=most, warnings=warnings, needs={"trade": True})


def march(play: InfinityPlay, character: str, goal: Cell, trade: bool) -> None:
    planned = _plan(play, character, goal, trade)
    went, paid = movement.as_far_as_it_goes(play, character, planned), actions.entry(play, character).metres_left
    for action in ("move", "standard") if trade else ("move",):
        if paid < went.metres and action not in actions.entry(play, character).spent:
            if not actions.spend(play, character, "move"):
                return
            paid += _speed(play, character)
    play.change_combatant(character, metres_left=max(0, round(paid - went.metres, 4)), aim=0)
    movement.walk(play, character, went, planned)
