"""A character's wound track, and whether it leaves them standing, unconscious or dead."""

from typing import Literal

from rules.core.effects import Term
from rules.games.infinity.derived import formulas, impairments
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.wounds import Track, resized
from rules.games.infinity.words import WORDS

Status = Literal["ok", "reeling", "unconscious", "dying", "stable", "dead", "destroyed"]
INTACT_POINTS_FOR_NO_PENALTY = 3


def track_of(character: InfinityCharacter) -> Track:
    """Returns the wound track: the stored wounds, with intact points up to the maximum health."""
    wounds = character.sheet.wounds
    maximum = formulas.formula_value(character, "health_max")
    return resized(Track(0, wounds.B, wounds.L, wounds.A), maximum)


def status_of(character: InfinityCharacter) -> Status:
    """Returns what their wounds have done to them. Once no point is intact, the worst wound decides it."""
    sheet = character.sheet
    track = track_of(character)
    if sheet.object:
        if track.P and not sheet.dead:
            return "ok"
        return "destroyed"

    if sheet.dead:
        return "dead"
    if track.P:
        return "ok"
    if track.A:
        return "stable" if sheet.stable else "dying"
    if track.L or sheet.unconscious:
        return "unconscious"
    return "reeling"


def is_dead_or_destroyed(character: InfinityCharacter) -> bool:
    return status_of(character) in ("dead", "destroyed")


def is_conscious(character: InfinityCharacter) -> bool:
    """Returns whether they are on their feet. Willpower can keep the wounded up, but not those who sleep or swoon."""
    is_standing = status_of(character) in ("ok", "reeling")
    if not is_standing and character.awake:
        is_standing = not is_dead_or_destroyed(character)
    return is_standing and not impairments.find_severe_form(character, impairments.UNCONSCIOUS_FORMS)


def wound_penalty(character: InfinityCharacter) -> int:
    """Returns what wounds take off every pool and off defence, which is 3 less the intact points.

    The unhurt have no penalty, however little health they have.
    """
    track = track_of(character)
    is_unhurt = track.size == track.P
    if is_unhurt or character.sheet.object or character.sheet.no_wound_penalty:
        return 0
    return max(0, INTACT_POINTS_FOR_NO_PENALTY - track.P)


def wound_penalty_term(character: InfinityCharacter) -> Term:
    """Returns the wound penalty as a labelled, negative number."""
    return Term(label=WORDS["wound_penalty"], value=-wound_penalty(character))
