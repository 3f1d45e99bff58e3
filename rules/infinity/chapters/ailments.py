"""Conditions that cost dice, turn severe, and are resisted.

A row on a sheet carries what it does, so that every total follows from the character alone.
"""

from rules.infinity import conditions, derived, pools
from rules.infinity.rolling import roll_against
from rules.infinity.sheet import Condition, Severe
from rules.infinity.state import Action, InfinityPlay
from rules.infinity.traits import WORDS
from rules.ruleset import pick

SHORT_REST = 15
BARRED_BY: dict[Action, tuple[Severe, ...]] = {"standard": (*derived.HELD, "retching"), "move": derived.HELD}


def as_ruled(play: InfinityPlay, row: Condition) -> Condition:
    return row if play.ruleset.chapters.ailments else row.but(resisted_by=(), penalises=(), severe=None)


def follow_the_switch(play: InfinityPlay, character: str) -> None:
    if rows := play[character].sheet.conditions:
        play.change_sheet(character, conditions=tuple(as_ruled(play, row) for row in rows))


def after_resisting(play: InfinityPlay, character: str, kind: str, points: int) -> int:
    """The points of a new affliction that its victim does not shake off."""
    template = as_ruled(play, pick(play.ruleset.conditions, kind, "condition"))
    if points <= 0 or not template.resisted_by:
        return points
    return max(0, points - roll_against(play, character, pools.resisting(play[character], template)))


def check_able(play: InfinityPlay, character: str, kind: Action) -> None:
    """A swift action is never barred: it may be a thought."""
    if form := derived.severely(play[character], BARRED_BY.get(kind, ())):
        play.limit(False, "too_ill", character=play[character].name, state=WORDS[form])


def rest(play: InfinityPlay, character: str, minutes: int, long_rests: int) -> None:
    """A rest gives a new save against each. A long one also takes the lower key attribute off the worst."""
    for row in play[character].sheet.conditions if minutes >= SHORT_REST else ():
        if row.resisted_by and not row.persists:
            successes = roll_against(play, character, pools.resisting(play[character], row))
            conditions.take_off(play, character, [row], successes)
    for _ in range(long_rests):
        rows = [row for row in play[character].sheet.conditions if row.resisted_by and not row.persists]
        if not rows:
            return
        worst = max(rows, key=lambda row: row.points)
        lower = min(derived.resistance(play[character], key).value for key in worst.resisted_by)
        conditions.take_off(play, character, [worst], max(1, lower))
