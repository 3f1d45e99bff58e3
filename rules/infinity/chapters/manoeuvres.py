"""Called shots, bursts, contests of strength and wit, and the surprise round."""

from typing import Literal, NamedTuple

from rules.effects import Term
from rules.infinity import defence, derived, health, pools
from rules.infinity.actions import entry
from rules.infinity.chapters import ailments
from rules.infinity.pools import Pool
from rules.infinity.sheet import Burst, InfinityCharacter, Weapon
from rules.infinity.state import InfinityPlay
from rules.infinity.traits import WORDS, Attribute
from rules.text import Name, phrase

Mark = Literal["head", "eyes", "belly", "ribs"]
Contest = Literal["grapple", "break_free", "trip", "shove", "feint"]
Pairs = tuple[tuple[Attribute, str], ...]


class CalledShot(NamedTuple):
    dice: int
    condition: str
    damage_for_a_point: int


CALLED_SHOTS: dict[Mark, CalledShot] = {
    "head": CalledShot(-3, "dizzy", 2),
    "eyes": CalledShot(-5, "dazzled", 1),
    "belly": CalledShot(-2, "nausea", 2),
    "ribs": CalledShot(-3, "pain", 2),
}
BURSTS: dict[Burst | None, tuple[int, int]] = {
    None: (0, 1),
    "short_burst": (1, 3),
    "long_burst": (2, 5),
    "full_auto": (3, 10),
}
"""The dice that it adds, and the rounds that it takes."""

_WRESTLING: Pairs = (("strength", "brawl"), ("dexterity", "athletics"))
_FOOTING: Pairs = (("strength", "athletics"), ("dexterity", "athletics"))
CONTESTS: dict[Contest, tuple[Pairs, Pairs]] = {
    "grapple": ((("strength", "brawl"),), _WRESTLING),
    "break_free": (_WRESTLING, (("strength", "brawl"),)),
    "trip": ((("strength", "brawl"),), _FOOTING),
    "shove": ((("strength", "brawl"),), _FOOTING),
    "feint": ((("intelligence", "subterfuge"),), (("perception", "empathy"),)),
}
"""What each side may roll. Both take their best."""


def check_on(play: InfinityPlay) -> None:
    play.limit(play.ruleset.chapters.manoeuvres, "chapter_off", name=WORDS.label("manoeuvres"))


def rounds_left(play: InfinityPlay, weapon: Weapon) -> int | None:
    counted = play.ruleset.chapters.manoeuvres and weapon.magazine
    return max(0, (weapon.magazine or 0) - weapon.fired) if counted else None


def set_fired(play: InfinityPlay, character: str, weapon: Weapon, fired: int) -> None:
    weapons = play[character].sheet.weapons
    play.change_sheet(
        character, weapons=tuple(each.but(fired=fired) if each.id == weapon.id else each for each in weapons)
    )


def land_called_shot(play: InfinityPlay, target: str, mark: Mark, damage: int) -> None:
    shot = CALLED_SHOTS[mark]
    points = damage // shot.damage_for_a_point
    if points and shot.condition in play.ruleset.conditions and not derived.is_gone(play[target]):
        health.afflict(play, target, shot.condition, ailments.after_resisting(play, target, shot.condition, points))


def _best(c: InfinityCharacter, pairs: Pairs) -> Pool:
    return max((pools.pool_for(c, *pair) for pair in pairs), key=lambda pool: pool.size - 3 * pool.lost)


def sides(play: InfinityPlay, kind: Contest, character: str, target: str) -> tuple[Pool, Pool]:
    """A larger body resists a trip or a shove with more dice. Taking them off the attacker would give its size away."""
    own, theirs = _best(play[character], CONTESTS[kind][0]), _best(play[target], CONTESTS[kind][1])
    larger = max(0, play[target].sheet.size - play[character].sheet.size) if kind in ("trip", "shove") else 0
    return own, theirs.plus(Term(label=WORDS["size"], value=larger))


def win(play: InfinityPlay, kind: Contest, character: str, target: str, by: int) -> None:
    if kind == "grapple":
        play.change_combatant(target, held_by=character, grip=by)
    elif kind == "break_free":
        play.change_combatant(character, held_by=None, grip=0)
    elif kind == "trip":
        play.change_combatant(target, prone=True)
    elif kind == "feint":
        play.change_combatant(character, feinted=target, feint_ends=play.fight.round + 1)
    play.emit(f"won_{kind}", character=play[character], target=play[target], by=by)


def postures(play: InfinityPlay, character: str) -> list[Name]:
    me, found = entry(play, character), list[Name]()
    found += [WORDS[name] for name in ("blocking", "charged", "prone") if getattr(me, name)]
    if partners := defence.grappling(play, character):
        held = me.held_by in partners
        found.append(phrase(WORDS["adjusts"], name=WORDS["grappled"], by=f"−{me.grip}") if held else WORDS["grapple"])
    return found


def spring_surprise(play: InfinityPlay) -> None:
    """The instigator goes first, and the places of the unaware are passed over."""
    fight = play.fight
    if not (fight.is_surprise and fight.instigator and fight.find(fight.instigator)):
        return
    for each in fight.combatants:
        if each.character == fight.instigator or each.character not in fight.aware:
            play.change_combatant(each.character, reached=True)
    play.change_fight(resuming=(fight.instigator,))
    play.emit("surprise_round")
