"""A catastrophe is the third tier of a condition. It begins past twice the condition's higher key attribute.

What a power or a weapon inflicts is never catastrophic, so their code calls `health.afflict` directly.
"""

from rules.core.text import Text
from rules.games.infinity.derived import impairments, vitals
from rules.games.infinity.injuries import conditions, health
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.condition_kinds import FATIGUE, PAIN
from rules.games.infinity.sheet.rows import Condition
from rules.games.infinity.sheet.traits import Attribute
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.words import WORDS

CONSEQUENCES = {
    PAIN: "catastrophe_of_pain",
    FATIGUE: "catastrophe_of_fatigue",
    "nausea": "catastrophe_of_nausea",
    "ringing": "catastrophe_of_ringing",
    "dazzled": "catastrophe_of_dazzled",
    "charm": "catastrophe_of_charm",
    "fear": "catastrophe_of_emotion",
    "gloom": "catastrophe_of_emotion",
    "mania": "catastrophe_of_emotion",
}
"""These terms say what becomes of the victim, by the kind of condition. The other kinds stop at their severe form."""

LOST_TO_PAIN: tuple[Attribute, ...] = ("stamina", "resolve", "composure")
DAMAGED_BY_FATIGUE: tuple[Attribute, ...] = ("strength", "dexterity", "stamina")


def consequence(condition: Condition) -> Text | None:
    """Returns the description of a condition's catastrophe, or None if it cannot be catastrophic."""
    if condition.kind in CONSEQUENCES and condition.resisted_by:
        return WORDS[CONSEQUENCES[condition.kind]]
    return None


def threshold(character: InfinityCharacter, condition: Condition) -> int:
    """Returns the most points that the character can have without a catastrophe: twice the higher key attribute."""
    return 2 * impairments.severity_threshold(character, condition)


def _share_out(points: int, attributes: tuple[Attribute, ...]) -> dict[Attribute, int]:
    """Spreads points evenly over the attributes. The earlier ones take what is left over."""
    share, left_over = divmod(points, len(attributes))
    shares = dict.fromkeys(attributes, share)
    for attribute in attributes[:left_over]:
        shares[attribute] += 1
    return shares


def _lose_attributes_to_pain(play: InfinityPlay, character_id: str, excess: int) -> None:
    """Lowers three scores by their shares of the excess pain, and each by at least 1.

    Unlike attribute damage, this changes the scores themselves, so no rest brings them back.
    """
    before = play[character_id]
    for attribute, share in _share_out(excess, LOST_TO_PAIN).items():
        scores = play[character_id].sheet.attributes
        old_score = getattr(scores, attribute)
        new_score = max(0, old_score - max(1, share))
        victim = play.change_sheet(character_id, attributes=scores.but(**{attribute: new_score}))
        play.emit(
            "edited", character=victim, name=WORDS[attribute], before=old_score, after=new_score, only=victim.open_to
        )
    health.reconcile(play, before, character_id)


def _damage_attributes_by_fatigue(play: InfinityPlay, character_id: str, excess: int) -> None:
    """Shares the excess fatigue among the physical attributes, as attribute damage."""
    for attribute, share in _share_out(excess, DAMAGED_BY_FATIGUE).items():
        if share:
            health.damage_attribute(play, character_id, attribute, share)


def afflict(play: InfinityPlay, character_id: str, kind: str, points: int) -> None:
    """Gives a character points of a condition, and brings on its catastrophe if they go that far."""
    old_condition = conditions.worst(play[character_id], kind)
    old_points = old_condition.points if old_condition else 0
    health.afflict(play, character_id, kind, points)

    victim = play[character_id]
    condition = conditions.worst(victim, kind)
    if (
        condition is None
        or condition.catastrophic
        or consequence(condition) is None
        or vitals.is_dead_or_destroyed(victim)
    ):
        return
    # Points that were there before have done their harm already.
    excess = condition.points - max(threshold(victim, condition), old_points)
    if excess <= 0:
        return

    play.emit("devastated", character=victim, name=condition.name, consequence=consequence(condition))
    if kind == PAIN:
        _lose_attributes_to_pain(play, character_id, excess)
    elif kind == FATIGUE:
        _damage_attributes_by_fatigue(play, character_id, excess)
    else:
        conditions.replace_row(play, character_id, condition.but(catastrophic=True))
