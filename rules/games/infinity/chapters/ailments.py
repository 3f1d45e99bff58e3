"""Conditions that cost dice, turn severe, and are resisted.

A row on a sheet carries what it does, so that every total follows from the character alone.
"""

from rules.core.ruleset import pick
from rules.core.time.clock import HOUR
from rules.dice.source import Dice
from rules.games.infinity import conditions, derived, pools
from rules.games.infinity.pool_rolls import roll_against
from rules.games.infinity.pools import Pool
from rules.games.infinity.sheet import Condition, InfinityCharacter
from rules.games.infinity.state import ACTIONS, Action, InfinityPlay
from rules.games.infinity.traits import Attribute

SHORT_REST = 15
LONG_REST = 8 * HOUR
LOGGED_SAVES = 4
"""A rest's first saves against a condition get a line each. The log has only the outcome of any more."""


def as_ruled(play: InfinityPlay, row: Condition) -> Condition:
    return row if play.ruleset.chapters.ailments else row.but(resisted_by=(), penalises=(), severe=None)


def follow_the_switch(play: InfinityPlay, character: str) -> None:
    if rows := play[character].sheet.conditions:
        play.change_sheet(character, conditions=tuple(as_ruled(play, row) for row in rows))


def resisting(play: InfinityPlay, character: str, kind: str, best_of: tuple[Attribute, ...] = ()) -> Pool | None:
    """Returns what the victim rolls against a new affliction, or None if there is no roll."""
    template = as_ruled(play, pick(play.ruleset.conditions, kind, "condition"))
    if not template.resisted_by or conditions.is_icebound_against(play[character], kind):
        return None
    return pools.resisting(play[character], template, best_of)


def after_resisting(
    play: InfinityPlay, character: str, kind: str, points: int, best_of: tuple[Attribute, ...] = ()
) -> int:
    """The points of a new affliction that its victim does not shake off."""
    pool = resisting(play, character, kind, best_of)
    if points <= 0 or pool is None:
        return points
    return max(0, points - roll_against(play, character, pool))


def lost_actions(character: InfinityCharacter) -> tuple[Action, ...]:
    """Returns the actions of a turn that conditions take away. The held keep the swift one: it may be a thought."""
    if not character.sheet.conditions:
        return ()
    held = derived.severely(character, derived.HELD)
    retching = derived.severely(character, ("retching",))
    if derived.is_convulsing(character) or (held and retching):
        return ACTIONS
    if held:
        return ("standard", "move")
    if retching:
        return ("standard", "swift")
    return ()


def eased_by_rest(character: InfinityCharacter) -> list[Condition]:
    return [row for row in character.sheet.conditions if row.resisted_by and not (row.persists or row.catastrophic)]


def _in_order_of_care(character: InfinityCharacter, first: str | None) -> list[Condition]:
    """The chosen row comes first, and then the worst."""
    return sorted(eased_by_rest(character), key=lambda row: (row.id != first, -row.points))


def _save_against(play: InfinityPlay, character: str, row: Condition, saves: int) -> int:
    """Rolls against one condition until it or the saves are gone, and returns how many saves that took."""
    pool = pools.resisting(play[character], row)
    unlogged = Dice(play.server_dice.random)
    successes = 0
    made = 0
    while made < saves and successes < row.points:
        if made < LOGGED_SAVES:
            successes += roll_against(play, character, pool)
        else:
            successes += pool.count_with_bonus(unlogged)
        made += 1
    conditions.take_off(play, character, [row], successes)
    return made


def rest(play: InfinityPlay, character: str, minutes: int, long_rests: int, first: str | None = None) -> None:
    """A long rest takes the lower key attribute off one condition. Each other quarter hour is one save against one."""
    for _ in range(long_rests):
        rows = _in_order_of_care(play[character], first)
        if not rows:
            break
        lower = min(derived.resistance(play[character], key).value for key in rows[0].resisted_by)
        conditions.take_off(play, character, [rows[0]], max(1, lower))

    awake = play[character].minutes_to_a_save + max(0, minutes - long_rests * LONG_REST)
    saves, spare_minutes = divmod(awake, SHORT_REST)
    for row in _in_order_of_care(play[character], first):
        if saves:
            saves -= _save_against(play, character, row, saves)
    if not eased_by_rest(play[character]):
        spare_minutes = 0
    play.put(play[character].but(minutes_to_a_save=spare_minutes))
