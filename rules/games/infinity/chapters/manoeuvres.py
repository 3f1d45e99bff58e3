"""Called shots, bursts, contests of strength and wit, and the surprise round."""

from typing import Literal, NamedTuple

from rules.core.effects import Term
from rules.core.text import Name
from rules.games.infinity import derived, holds, pools
from rules.games.infinity.actions import entry
from rules.games.infinity.chapters import ailments, catastrophes
from rules.games.infinity.pools import Pool
from rules.games.infinity.sheet import Burst, InfinityCharacter, Weapon
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.traits import WORDS, Attribute

Mark = Literal["head", "eyes", "belly", "ribs"]
Contest = Literal["grapple", "break_free", "trip", "shove", "feint"]
Pairs = tuple[tuple[Attribute, str], ...]


class CalledShot(NamedTuple):
    dice: int
    condition: str
    damage_for_a_point: int
    resisted_by: tuple[Attribute, ...]
    """The target rolls the best of these, with Survival."""


CALLED_SHOTS: dict[Mark, CalledShot] = {
    "head": CalledShot(-3, "dizzy", 2, ("stamina",)),
    "eyes": CalledShot(-5, "dazzled", 1, ("stamina", "dexterity")),
    "belly": CalledShot(-2, "nausea", 2, ("stamina", "resolve")),
    "ribs": CalledShot(-3, "pain", 2, ("stamina",)),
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
MARGIN_FOR_A_METRE = 3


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
        points = ailments.after_resisting(play, target, shot.condition, points, shot.resisted_by)
        catastrophes.afflict(play, target, shot.condition, points)


def block_level(c: InfinityCharacter) -> int:
    """Returns the better of Brawl and Weaponry. Weaponry counts only for someone who has a melee weapon."""
    level = derived.skill(c, "brawl")
    if any(weapon.form == "melee" for weapon in c.sheet.weapons):
        return max(level, derived.skill(c, "weaponry"))
    return level


def _best(c: InfinityCharacter, pairs: Pairs) -> Pool:
    return max((pools.pool_for(c, *pair) for pair in pairs), key=lambda pool: pool.size - 3 * pool.lost)


def sides(play: InfinityPlay, kind: Contest, character: str, target: str) -> tuple[Pool, Pool]:
    """Returns the two pools, each as it follows from its own sheet alone."""
    own, theirs = CONTESTS[kind]
    return _best(play[character], own), _best(play[target], theirs)


def counts_size(kind: Contest) -> bool:
    return kind != "feint"


def sized(play: InfinityPlay, kind: Contest, character: str, target: str, own: Pool, theirs: Pool) -> tuple[Pool, Pool]:
    """In a grapple the smaller side loses the difference in size. In a trip or a shove, only the attacker can."""
    larger_by = play[target].sheet.size - play[character].sheet.size
    if counts_size(kind) and larger_by > 0:
        own = own.plus(Term(label=WORDS["size"], value=-larger_by))
    if kind in ("grapple", "break_free") and larger_by < 0:
        theirs = theirs.plus(Term(label=WORDS["size"], value=larger_by))
    return own, theirs


def win(play: InfinityPlay, kind: Contest, character: str, target: str, by: int, knock_down: bool = False) -> None:
    """The margin is for those who read both sheets, since with one's own roll it gives the other's."""
    code = f"won_{kind}"
    details = {"by": by}
    if kind == "grapple":
        play.change_combatant(target, held_by=character, grip=by)
    elif kind == "break_free":
        play.change_combatant(character, held_by=None, grip=0)
    elif kind == "feint":
        play.change_combatant(character, feinted=target, feint_ends=play.fight.round + 1)
    elif kind == "trip":
        play.change_combatant(target, prone=True)
    elif knock_down:
        code = "knocked_down"
        play.change_combatant(target, prone=True)
    else:
        details["metres"] = 1 + by // MARGIN_FOR_A_METRE
    play.emit(code, character=play[character], target=play[target], details=details)


def postures(play: InfinityPlay, character: str) -> list[Name]:
    me, found = entry(play, character), list[Name]()
    found += [WORDS[name] for name in ("blocking", "charged", "prone") if getattr(me, name)]
    if holds.holder_of(play, character):
        found.append(WORDS["grappled"])
    elif holds.grappling(play, character):
        found.append(WORDS["grapple"])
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
