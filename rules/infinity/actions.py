"""A turn's three actions, and the Stamina check that someone reeling makes before each."""

from rules.dice.source import Dice
from rules.infinity import derived, health
from rules.infinity.pools import pool_for
from rules.infinity.state import ACTIONS, Action, InfinityCombatant, InfinityPlay
from rules.infinity.traits import WORDS
from rules.tracker import order


def entry(play: InfinityPlay, character: str) -> InfinityCombatant:
    found: InfinityCombatant = order.combatant(play, character)
    return found


def payable_with(combatant: InfinityCombatant, kind: Action) -> Action | None:
    """The least action left that will do: each can be traded for the next."""
    return next((each for each in reversed(ACTIONS[: ACTIONS.index(kind) + 1]) if each not in combatant.spent), None)


def reel(play: InfinityPlay, character: str, dice: Dice) -> bool:
    before = play[character]
    pool = pool_for(before, "stamina", None)
    thrown = pool.roll(dice)
    play.emit("reeled", character=before, success=thrown.successes > 0, details=pool.working(thrown))
    if not thrown.successes:
        play.change_sheet(character, unconscious=True)
        health.settle(play, before, character)
    return thrown.successes > 0


def stays_up(play: InfinityPlay, character: str) -> bool:
    """False if they faint in the attempt, which costs them the action."""
    current = play[character]
    play.limit(derived.is_conscious(current), "not_conscious", character=current.name)
    if derived.status(current) != "reeling" or current.awake:
        return True
    if current.steadied:
        play.put(current.but(steadied=False))
        return True
    stays = reel(play, character, play.server_dice)
    if not stays:
        play.dice.ignore_rest()
        play.result["fainted"] = True
    return stays


def spend(play: InfinityPlay, character: str, kind: Action) -> bool:
    order.check_turn(play, character)
    combatant = entry(play, character)
    paid = payable_with(combatant, kind)
    play.limit(paid, "no_action", character=play[character].name, kind=WORDS[kind])
    play.change_combatant(character, spent=(*combatant.spent, paid or kind))
    return stays_up(play, character)
