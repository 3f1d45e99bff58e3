"""The third tier of a condition, which begins past twice its higher key attribute.

What a power or a weapon inflicts never reaches this tier, so those call `health.afflict` themselves.
"""

from rules.core.text import Text
from rules.games.infinity import conditions, derived, health
from rules.games.infinity.conditions import FATIGUE, PAIN
from rules.games.infinity.sheet import Condition, InfinityCharacter
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.traits import WORDS, Attribute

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
"""The term for what becomes of the victim, by the kind of condition. The other kinds stop at their severe form."""
LOST_TO_PAIN: tuple[Attribute, ...] = ("stamina", "resolve", "composure")
DAMAGED_BY_FATIGUE: tuple[Attribute, ...] = ("strength", "dexterity", "stamina")


def consequence(row: Condition) -> Text | None:
    """Returns what the condition's catastrophe is, if it has one."""
    if row.kind in CONSEQUENCES and row.resisted_by:
        return WORDS[CONSEQUENCES[row.kind]]
    return None


def threshold(character: InfinityCharacter, row: Condition) -> int:
    """Returns the most points that the character can have without a catastrophe."""
    return 2 * derived.severe_past(character, row)


def _shares(points: int, attributes: tuple[Attribute, ...]) -> dict[Attribute, int]:
    """Spreads points evenly. The earlier attributes take what is left over."""
    share, left_over = divmod(points, len(attributes))
    shares = dict.fromkeys(attributes, share)
    for attribute in attributes[:left_over]:
        shares[attribute] += 1
    return shares


def _lose_attributes(play: InfinityPlay, character: str, excess: int) -> None:
    """Unlike attribute damage, this lowers the scores themselves, and no rest brings them back."""
    before = play[character]
    for attribute, share in _shares(excess, LOST_TO_PAIN).items():
        attributes = play[character].sheet.attributes
        was = getattr(attributes, attribute)
        now = max(0, was - max(1, share))
        victim = play.change_sheet(character, attributes=attributes.but(**{attribute: now}))
        play.emit("edited", character=victim, name=WORDS[attribute], before=was, after=now, only=victim.open_to)
    health.reconcile(play, before, character)


def _damage_attributes(play: InfinityPlay, character: str, excess: int) -> None:
    for attribute, share in _shares(excess, DAMAGED_BY_FATIGUE).items():
        if share:
            health.damage_attribute(play, character, attribute, share)


def afflict(play: InfinityPlay, character: str, kind: str, points: int) -> None:
    """Gives a condition as `health.afflict` does, and brings its catastrophe if the points go that far."""
    old = conditions.worst(play[character], kind)
    health.afflict(play, character, kind, points)
    row = conditions.worst(play[character], kind)
    if row is None or row.catastrophic or consequence(row) is None or derived.is_gone(play[character]):
        return
    # Points that were there before have done their harm already.
    excess = row.points - max(threshold(play[character], row), old.points if old else 0)
    if excess <= 0:
        return
    play.emit("devastated", character=play[character], name=row.name, consequence=consequence(row))
    if kind == PAIN:
        _lose_attributes(play, character, excess)
    elif kind == FATIGUE:
        _damage_attributes(play, character, excess)
    else:
        conditions.replace(play, character, row.but(catastrophic=True))
