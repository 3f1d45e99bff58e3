"""This chapter makes conditions cost dice and turn severe, and lets their victims resist them.

A condition on a sheet records what it does, so every total can be worked out from the character alone.
"""

from rules.core.time.clock import HOUR
from rules.dice.source import Dice
from rules.games.infinity.checks import pool_rolls, pools
from rules.games.infinity.checks.dice_pool import Pool
from rules.games.infinity.derived import impairments
from rules.games.infinity.injuries import conditions
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.rows import Condition
from rules.games.infinity.sheet.traits import Attribute
from rules.games.infinity.state import ACTIONS, Action, InfinityPlay

# The lengths of the two rests, in minutes.
SHORT_REST = 15
LONG_REST = 8 * HOUR

LOGGED_SAVES = 4
"""This many of a rest's saves against a condition get a line in the log. Of the others, it shows only the outcome."""


def with_chapter_switch(play: InfinityPlay, condition: Condition) -> Condition:
    """Returns the condition as this campaign plays it. With the chapter off, it has no save, penalty or severe form."""
    if play.ruleset.chapters.ailments:
        return condition
    return condition.but(resisted_by=(), penalises=(), severe=None)


def apply_chapter_switch(play: InfinityPlay, character_id: str) -> None:
    """Takes the saves, penalties and severe forms off a character's conditions, if the chapter is off."""
    old_conditions = play[character_id].sheet.conditions
    if old_conditions:
        new_conditions = tuple(with_chapter_switch(play, condition) for condition in old_conditions)
        play.change_sheet(character_id, conditions=new_conditions)


def resistance_pool(
    play: InfinityPlay, character_id: str, kind: str, best_of: tuple[Attribute, ...] = ()
) -> Pool | None:
    """Returns the pool that a victim rolls against a new condition, or None if they get no roll.

    If `best_of` names any attributes, the best of them takes the place of the condition's own key attribute.
    """
    victim = play[character_id]
    condition = with_chapter_switch(play, play.ruleset.pick_condition(kind, "condition"))
    if not condition.resisted_by or conditions.is_icebound_against(victim, kind):
        return None
    return pools.resistance_pool(victim, condition, best_of)


def points_after_resisting(
    play: InfinityPlay, character_id: str, kind: str, points: int, best_of: tuple[Attribute, ...] = ()
) -> int:
    """Rolls for the victim of a new condition, and returns the points that are left. Each success takes one off."""
    pool = resistance_pool(play, character_id, kind, best_of)
    if points <= 0 or pool is None:
        return points
    successes = pool_rolls.roll_against(play, character_id, pool)
    return max(0, points - successes)


def lost_actions(character: InfinityCharacter) -> tuple[Action, ...]:
    """Returns the actions of a turn that severe conditions take away."""
    if not character.sheet.conditions:
        return ()
    held = impairments.find_severe_form(character, impairments.IMMOBILE_FORMS)
    retching = impairments.find_severe_form(character, ("retching",))
    if impairments.is_convulsing(character) or (held and retching):
        return ACTIONS
    if held:
        # The swift action stays, because it may be no more than a thought.
        return ("standard", "move")
    if retching:
        return ("standard", "swift")
    return ()


def eased_by_rest(character: InfinityCharacter) -> list[Condition]:
    """Returns the character's conditions that a rest can take points off."""
    eased = []
    for condition in character.sheet.conditions:
        if condition.resisted_by and not condition.persists and not condition.catastrophic:
            eased.append(condition)
    return eased


def _in_order_of_easing(character: InfinityCharacter, first_id: str | None) -> list[Condition]:
    """Returns the conditions that rest eases. The player's choice comes first, and then those with the most points."""
    return sorted(eased_by_rest(character), key=lambda condition: (condition.id != first_id, -condition.points))


def _save_against(play: InfinityPlay, character_id: str, condition: Condition, saves_allowed: int) -> int:
    """Rolls against one condition until it is gone or the saves run out. Returns how many saves were rolled."""
    pool = pools.resistance_pool(play[character_id], condition)
    unlogged_dice = Dice(play.server_dice.random)
    successes = 0
    saves_rolled = 0
    while saves_rolled < saves_allowed and successes < condition.points:
        if saves_rolled < LOGGED_SAVES:
            successes += pool_rolls.roll_against(play, character_id, pool)
        else:
            successes += pool.count_with_bonus(unlogged_dice)
        saves_rolled += 1
    conditions.reduce_rows(play, character_id, [condition], successes)
    return saves_rolled


def _take_long_rests(play: InfinityPlay, character_id: str, long_rests: int, first_id: str | None) -> None:
    """Eases one condition for each long rest, by the lower of its key attributes and by at least 1."""
    for _ in range(long_rests):
        character = play[character_id]
        to_ease = _in_order_of_easing(character, first_id)
        if not to_ease:
            break
        condition = to_ease[0]
        lower_score = min(impairments.resistance_term(character, key).value for key in condition.resisted_by)
        conditions.reduce_rows(play, character_id, [condition], max(1, lower_score))


def _take_short_rests(play: InfinityPlay, character_id: str, minutes: int, first_id: str | None) -> None:
    """Rolls one save against one condition for each quarter hour. Spare minutes count toward the next rest."""
    saves_left, spare_minutes = divmod(play[character_id].minutes_to_a_save + minutes, SHORT_REST)
    for condition in _in_order_of_easing(play[character_id], first_id):
        if saves_left:
            saves_left -= _save_against(play, character_id, condition, saves_left)

    # Minutes cannot be saved up for a condition that the character does not have yet.
    if not eased_by_rest(play[character_id]):
        spare_minutes = 0
    play.put(play[character_id].but(minutes_to_a_save=spare_minutes))


def rest(play: InfinityPlay, character_id: str, minutes: int, long_rests: int, first: str | None = None) -> None:
    """Eases a character's conditions over a rest of `minutes`, which includes the `long_rests`.

    `first` is the id of the condition that the player wants eased before the others.
    """
    _take_long_rests(play, character_id, long_rests, first)
    minutes_awake = max(0, minutes - long_rests * LONG_REST)
    _take_short_rests(play, character_id, minutes_awake, first)
