"""Spending a turn's standard, move and swift actions.

Someone who is reeling makes a Stamina check before each action. So every function that spends an action returns
False if the character fainted. The action is then lost, and the caller must not carry it out.
"""

from rules.dice.source import Dice
from rules.errors import RuleError
from rules.games.infinity.chapters import ailments
from rules.games.infinity.checks.pools import pool_for
from rules.games.infinity.derived import impairments, vitals
from rules.games.infinity.injuries import health
from rules.games.infinity.sheet.rows import Timing
from rules.games.infinity.state import ACTIONS, Action, InfinityCombatant, InfinityPlay
from rules.games.infinity.words import WORDS
from rules.tracker import order


def combatant_of(play: InfinityPlay, character_id: str) -> InfinityCombatant:
    """Returns the character's place in the fight, with the fields that this game adds to it."""
    combatant: InfinityCombatant = order.combatant(play, character_id)
    return combatant


def is_flat_footed(play: InfinityPlay, character_id: str) -> bool:
    """Returns whether they are unconscious or have had no turn yet. An object has no first turn to wait for."""
    character = play[character_id]
    if character.sheet.object:
        return False
    return combatant_of(play, character_id).flat_footed or not vitals.is_conscious(character)


def payable_with(combatant: InfinityCombatant, kind: Action, lost: tuple[Action, ...] = ()) -> Action | None:
    """Returns the smallest unspent action that can pay for one of this kind, or None if none can.

    A standard action can be traded for a move, and either for a swift action. Those in `lost` cannot be used.
    """
    # `ACTIONS` runs from the largest to the smallest.
    large_enough = ACTIONS[: ACTIONS.index(kind) + 1]
    for action in reversed(large_enough):
        if action not in combatant.spent and action not in lost:
            return action
    return None


def _refuse_as_too_ill(play: InfinityPlay, character_id: str) -> None:
    """Refuses an action that a condition has taken away, and names the condition. The GM can force it."""
    character = play[character_id]
    form = impairments.find_severe_form(character, (*impairments.IMMOBILE_FORMS, "retching"))
    play.refuse_unless_forced("too_ill", character=character.name, state=WORDS[str(form)])


def roll_not_to_faint(play: InfinityPlay, character_id: str, dice: Dice) -> bool:
    """Rolls the Stamina check of someone who is reeling, and returns whether they passed. If they fail, they faint."""
    before = play[character_id]
    pool = pool_for(before, "stamina", None)
    roll = pool.roll(dice)
    passed = roll.successes > 0
    play.emit("reeled", character=before, success=passed, details=pool.working(roll))
    if not passed:
        play.change_sheet(character_id, unconscious=True)
        health.update_status(play, before, character_id)
    return passed


def stays_conscious(play: InfinityPlay, character_id: str) -> bool:
    """Returns whether they get through an action without fainting. Refuses if they are unconscious already."""
    character = play[character_id]
    play.require_unless_forced(vitals.is_conscious(character), "not_conscious", character=character.name)
    if vitals.status_of(character) != "reeling" or character.awake:
        return True
    if character.steadied:
        # They passed the check in advance, and this action uses that up.
        play.put(character.but(steadied=False))
        return True
    if roll_not_to_faint(play, character_id, play.server_dice):
        return True

    # Any real dice that were entered for the action are not needed now.
    play.dice.ignore_rest()
    play.result["fainted"] = True
    return False


def _choose_action_to_spend(play: InfinityPlay, character_id: str, kind: Action) -> Action:
    """Returns the action that pays for one of this kind. Refuses if there is none, unless the GM forces it."""
    character = play[character_id]
    combatant = combatant_of(play, character_id)
    action = payable_with(combatant, kind)
    play.require_unless_forced(action, "no_action", character=character.name, kind=WORDS[kind])

    lost_actions = ailments.lost_actions(character)
    if lost_actions:
        usable_action = payable_with(combatant, kind, lost_actions)
        if usable_action:
            return usable_action
        _refuse_as_too_ill(play, character_id)
    return action or kind


def spend(play: InfinityPlay, character_id: str, kind: Action, keeps_aim: bool = False) -> bool:
    """Spends an action on the character's own turn. Returns False if they faint.

    A standard action ends full defence. A standard or a move action also loses their aim, unless it `keeps_aim`, as
    aiming and shooting do.
    """
    order.check_turn(play, character_id)
    combatant = combatant_of(play, character_id)
    action = _choose_action_to_spend(play, character_id, kind)
    if play.fight.is_surprise:
        play.require_unless_forced(not combatant.spent, "one_action_in_a_surprise")

    play.change_combatant(character_id, spent=(*combatant.spent, action))
    if kind == "standard" and combatant.posture == "full_defence":
        play.change_combatant(character_id, posture=None)
    if kind != "swift" and not keeps_aim:
        play.change_combatant(character_id, aim=0)
    return stays_conscious(play, character_id)


def spend_round(play: InfinityPlay, character_id: str) -> bool:
    """Spends both the standard and the move action. Returns False if they faint."""
    has_moved = "move" in combatant_of(play, character_id).spent
    play.require_unless_forced(not has_moved, "no_action", character=play[character_id].name, kind=WORDS["move"])
    play.require_unless_forced(not play.fight.is_surprise, "one_action_in_a_surprise")

    is_still_conscious = spend(play, character_id, "standard")
    spent = combatant_of(play, character_id).spent
    play.change_combatant(character_id, spent=(*spent, "move"))
    return is_still_conscious


def spend_reflex(play: InfinityPlay, character_id: str) -> bool:
    """Spends a reflex action, which uses up the swift action of their next turn. Returns False if they faint."""
    if not play.fight.running:
        raise RuleError("not_running")
    combatant = combatant_of(play, character_id)
    character = play[character_id]
    play.require_unless_forced(not combatant.flat_footed, "caught_flat_footed", character=character.name)
    play.require_unless_forced(
        not combatant.owes_swift, "no_action", character=character.name, kind=WORDS["reflex_action"]
    )
    if "swift" in ailments.lost_actions(character):
        _refuse_as_too_ill(play, character_id)

    play.change_combatant(character_id, owes_swift=True)
    return stays_conscious(play, character_id)


def spend_if_fighting(play: InfinityPlay, character_id: str, timing: Timing | None) -> bool:
    """Spends the action for a command that also works outside a fight, where it is free. Returns False if they faint.

    If the GM acts for someone out of their turn, only a reflex action is spent.
    """
    fight = play.encounters.get(play[character_id].encounter or "")
    if fight is None or timing in (None, "free_action"):
        return stays_conscious(play, character_id)
    gm_acts_out_of_turn = play.by.gm and fight.active != character_id
    if gm_acts_out_of_turn and timing != "reflex_action":
        return stays_conscious(play, character_id)

    # The command was sent from a sheet, so it has not been addressed to the fight yet.
    play.encounter_id = fight.id
    if timing == "reflex_action":
        return spend_reflex(play, character_id)
    if timing in ACTIONS:
        return spend(play, character_id, timing)
    return spend_round(play, character_id)


def spend_from_sheet(play: InfinityPlay, character_id: str, whole_round: bool = False) -> bool:
    """Spends a standard action or the whole round, if they are in a fight. Returns False if they faint."""
    if whole_round:
        return spend_if_fighting(play, character_id, "whole_round")
    return spend_if_fighting(play, character_id, "standard")
