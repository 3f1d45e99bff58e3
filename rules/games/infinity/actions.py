"""A turn's three actions, and the Stamina check that someone reeling makes before each."""

from rules.dice.source import Dice
from rules.errors import RuleError
from rules.games.infinity import derived, health
from rules.games.infinity.chapters import ailments
from rules.games.infinity.pools import pool_for
from rules.games.infinity.sheet import Timing
from rules.games.infinity.state import ACTIONS, Action, InfinityCombatant, InfinityPlay
from rules.games.infinity.traits import WORDS
from rules.tracker import order


def entry(play: InfinityPlay, character: str) -> InfinityCombatant:
    found: InfinityCombatant = order.combatant(play, character)
    return found


def payable_with(combatant: InfinityCombatant, kind: Action, lost: tuple[Action, ...] = ()) -> Action | None:
    """The least action left that will do: each can be traded for the next."""
    for action in reversed(ACTIONS[: ACTIONS.index(kind) + 1]):
        if action not in combatant.spent and action not in lost:
            return action
    return None


def _check_able(play: InfinityPlay, character: str, able: bool) -> None:
    if not able:
        form = derived.severely(play[character], (*derived.HELD, "retching"))
        play.limit(False, "too_ill", character=play[character].name, state=WORDS[str(form)])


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


def is_flat_footed(play: InfinityPlay, character: str) -> bool:
    """An object has no first turn to wait for."""
    if play[character].sheet.object:
        return False
    return entry(play, character).flat_footed or not derived.is_conscious(play[character])


def spend(play: InfinityPlay, character: str, kind: Action, keeps_aim: bool = False) -> bool:
    """Any standard action ends full defence. That or a move also loses an aim, unless it is to aim or to shoot."""
    order.check_turn(play, character)
    combatant = entry(play, character)
    paid = payable_with(combatant, kind)
    play.limit(paid, "no_action", character=play[character].name, kind=WORDS[kind])
    if lost := ailments.lost_actions(play[character]):
        still_payable = payable_with(combatant, kind, lost)
        _check_able(play, character, still_payable is not None)
        paid = still_payable or paid
    if play.fight.is_surprise:
        play.limit(not combatant.spent, "one_action_in_a_surprise")
    play.change_combatant(character, spent=(*combatant.spent, paid or kind))
    if kind == "standard" and combatant.posture == "full_defence":
        play.change_combatant(character, posture=None)
    if kind != "swift" and not keeps_aim:
        play.change_combatant(character, aim=0)
    return stays_up(play, character)


def spend_round(play: InfinityPlay, character: str) -> bool:
    moved = "move" in entry(play, character).spent
    play.limit(not moved, "no_action", character=play[character].name, kind=WORDS["move"])
    play.limit(not play.fight.is_surprise, "one_action_in_a_surprise")
    stays = spend(play, character, "standard")
    play.change_combatant(character, spent=(*entry(play, character).spent, "move"))
    return stays


def spend_reflex(play: InfinityPlay, character: str) -> bool:
    if not play.fight.running:
        raise RuleError("not_running")
    combatant, name = entry(play, character), play[character].name
    play.limit(not combatant.flat_footed, "caught_flat_footed", character=name)
    play.limit(not combatant.owes_swift, "no_action", character=name, kind=WORDS["reflex_action"])
    _check_able(play, character, "swift" not in ailments.lost_actions(play[character]))
    play.change_combatant(character, owes_swift=True)
    return stays_up(play, character)


def take(play: InfinityPlay, character: str, timing: Timing | None) -> bool:
    """For a command that also works outside a fight. Out of turn, the GM spends nobody's action."""
    fight = play.encounters.get(play[character].encounter or "")
    if fight is None or timing in (None, "free_action"):
        return stays_up(play, character)
    if timing != "reflex_action" and fight.active != character and play.by.gm:
        return stays_up(play, character)
    play.encounter_id = fight.id
    if timing == "reflex_action":
        return spend_reflex(play, character)
    return spend(play, character, timing) if timing in ACTIONS else spend_round(play, character)


def spend_from_sheet(play: InfinityPlay, character: str, whole_round: bool = False) -> bool:
    return take(play, character, "whole_round" if whole_round else "standard")
