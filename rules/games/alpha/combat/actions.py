"""This module counts the actions that a round allows a combatant, and says how far one move takes them."""

from rules.core.effects import adjustment
from rules.games.alpha import derived
from rules.games.alpha.combat.stances import stance_in
from rules.games.alpha.ruleset import WORDS
from rules.games.alpha.state import ActionKind, AlphaPlay, combatant_of
from rules.tracker import order

ACTION_KINDS: tuple[ActionKind, ...] = ("main", "minor", "move")


def actions_left(play: AlphaPlay, character_id: str, kind: ActionKind) -> int:
    """Returns how many more actions of a kind the character may take in this round.

    Everyone has one of each kind. A stance or an effect can add more, or take it away.
    """
    combatant = combatant_of(play, character_id)
    stance = stance_in(play.ruleset, combatant.declared)
    effects = play[character_id].effects
    if kind == "main":
        extra = stance.main_actions + adjustment(effects, "main_actions")
    elif kind == "minor":
        extra = adjustment(effects, "minor_actions")
    else:
        extra = stance.moves + adjustment(effects, "moves")
    return max(0, 1 + extra - combatant.spent.count(kind))


def all_actions_left(play: AlphaPlay, character_id: str) -> dict[ActionKind, int]:
    return {kind: actions_left(play, character_id, kind) for kind in ACTION_KINDS}


def spend(play: AlphaPlay, character_id: str, kind: ActionKind) -> None:
    """Uses up one action. Refuses if it is not the character's turn, or if they have none of that kind left."""
    order.check_turn(play, character_id)
    has_one_left = actions_left(play, character_id, kind) > 0
    play.require_unless_forced(has_one_left, "no_action", character=play[character_id].name, kind=WORDS[kind])
    spent = combatant_of(play, character_id).spent
    play.change_combatant(character_id, spent=(*spent, kind))


def moves_carefully(play: AlphaPlay, character_id: str) -> bool:
    """Returns whether the character has declared careful movement for this round."""
    declared = combatant_of(play, character_id).declared
    return declared is not None and declared.movement == "careful"


def speed(play: AlphaPlay, character_id: str) -> int:
    """Returns how many metres one move covers, by the way of moving that the character declared."""
    declared = combatant_of(play, character_id).declared
    if declared and declared.speed is not None:
        return declared.speed
    if moves_carefully(play, character_id):
        return max(0, derived.value(play[character_id], play.ruleset, "cMOV"))
    return max(0, derived.value(play[character_id], play.ruleset, "MOV"))
