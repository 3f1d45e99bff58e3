"""This chapter adds called shots, bursts, blocks, contests of strength and wit, and the surprise round."""

from typing import Literal, NamedTuple

from rules.core.effects import Term
from rules.core.text import Name
from rules.games.infinity.chapters import ailments, catastrophes
from rules.games.infinity.checks import pools
from rules.games.infinity.checks.dice_pool import Pool
from rules.games.infinity.combat import actions, holds
from rules.games.infinity.derived import scores, vitals
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.rows import Burst, Weapon
from rules.games.infinity.sheet.traits import Attribute
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.words import WORDS

BodyPart = Literal["head", "eyes", "belly", "ribs"]
ContestKind = Literal["grapple", "break_free", "trip", "shove", "feint"]


class CalledShot(NamedTuple):
    """An attack on one part of the body costs dice, and turns its damage into points of a condition."""

    dice_lost: int
    condition: str
    damage_per_point: int
    resisted_by: tuple[Attribute, ...]
    """The target rolls the best of these, with Survival."""


CALLED_SHOTS: dict[BodyPart, CalledShot] = {
    "head": CalledShot(dice_lost=3, condition="dizzy", damage_per_point=2, resisted_by=("stamina",)),
    "eyes": CalledShot(dice_lost=5, condition="dazzled", damage_per_point=1, resisted_by=("stamina", "dexterity")),
    "belly": CalledShot(dice_lost=2, condition="nausea", damage_per_point=2, resisted_by=("stamina", "resolve")),
    "ribs": CalledShot(dice_lost=3, condition="pain", damage_per_point=2, resisted_by=("stamina",)),
}


class FireMode(NamedTuple):
    """A way of firing adds dice to the attack, and takes rounds from the magazine."""

    dice: int
    rounds: int


FIRE_MODES: dict[Burst | None, FireMode] = {
    None: FireMode(dice=0, rounds=1),
    "short_burst": FireMode(dice=1, rounds=3),
    "long_burst": FireMode(dice=2, rounds=5),
    "full_auto": FireMode(dice=3, rounds=10),
}

AttributeAndSkill = tuple[Attribute, str]


class ContestRolls(NamedTuple):
    """This lists what each side of a contest may roll. Both take their best."""

    attacker: list[AttributeAndSkill]
    target: list[AttributeAndSkill]


class ContestPools(NamedTuple):
    """This holds the pool that each side of a contest rolls."""

    attacker: Pool
    target: Pool


_BRAWLING: list[AttributeAndSkill] = [("strength", "brawl")]
_ESCAPING: list[AttributeAndSkill] = [("strength", "brawl"), ("dexterity", "athletics")]
_KEEPING_FOOTING: list[AttributeAndSkill] = [("strength", "athletics"), ("dexterity", "athletics")]
CONTESTS: dict[ContestKind, ContestRolls] = {
    "grapple": ContestRolls(attacker=_BRAWLING, target=_ESCAPING),
    "break_free": ContestRolls(attacker=_ESCAPING, target=_BRAWLING),
    "trip": ContestRolls(attacker=_BRAWLING, target=_KEEPING_FOOTING),
    "shove": ContestRolls(attacker=_BRAWLING, target=_KEEPING_FOOTING),
    "feint": ContestRolls(attacker=[("intelligence", "subterfuge")], target=[("perception", "empathy")]),
}

DICE_PER_SUCCESS = 3
"""It takes about this many dice to roll one success."""

MARGIN_PER_METRE = 3
"""A shove pushes its target back one metre, and another for each this many successes that it won by."""


def check_chapter_is_on(play: InfinityPlay) -> None:
    """Refuses the command if the campaign has switched manoeuvres off, unless the GM forces it."""
    play.require_unless_forced(play.ruleset.chapters.manoeuvres, "chapter_off", name=WORDS.label("manoeuvres"))


def rounds_left(play: InfinityPlay, weapon: Weapon) -> int | None:
    """Returns the rounds in a weapon's magazine, or None if its ammunition is not counted."""
    if not play.ruleset.chapters.manoeuvres or not weapon.magazine:
        return None
    return max(0, weapon.magazine - weapon.fired)


def set_fired(play: InfinityPlay, character_id: str, weapon: Weapon, fired: int) -> None:
    """Records how many rounds have left a weapon's magazine. Setting it to 0 reloads the weapon."""
    weapons = list(play[character_id].sheet.weapons)
    for index, carried in enumerate(weapons):
        if carried.id == weapon.id:
            weapons[index] = carried.but(fired=fired)
    play.change_sheet(character_id, weapons=tuple(weapons))


def land_called_shot(play: InfinityPlay, target_id: str, body_part: BodyPart, damage: int) -> None:
    """Gives the target of a called shot its condition, less the points that they resist."""
    shot = CALLED_SHOTS[body_part]
    points = damage // shot.damage_per_point
    if not points or shot.condition not in play.ruleset.conditions or vitals.is_dead_or_destroyed(play[target_id]):
        return
    points = ailments.points_after_resisting(play, target_id, shot.condition, points, shot.resisted_by)
    catastrophes.afflict(play, target_id, shot.condition, points)


def block_level(character: InfinityCharacter) -> int:
    """Returns what a block adds to defence: Brawl, or Weaponry if it is better and they have a melee weapon."""
    brawl = scores.skill_level(character, "brawl")
    if any(weapon.form == "melee" for weapon in character.sheet.weapons):
        return max(brawl, scores.skill_level(character, "weaponry"))
    return brawl


def _best_pool(character: InfinityCharacter, choices: list[AttributeAndSkill]) -> Pool:
    """Returns the choice with the most dice, allowing for the successes that an untrained skill loses."""
    candidates = [pools.pool_for(character, attribute, skill) for attribute, skill in choices]
    return max(candidates, key=lambda pool: pool.size - DICE_PER_SUCCESS * pool.lost)


def contest_pools(kind: ContestKind, attacker: InfinityCharacter, target: InfinityCharacter) -> ContestPools:
    """Returns the two pools before sizes are compared, so that each follows from its own sheet alone."""
    rolls = CONTESTS[kind]
    return ContestPools(attacker=_best_pool(attacker, rolls.attacker), target=_best_pool(target, rolls.target))


def counts_size(kind: ContestKind) -> bool:
    """Says whether the difference in size changes the pools of this contest."""
    return kind != "feint"


def with_size_penalty(
    contest: ContestPools, kind: ContestKind, attacker: InfinityCharacter, target: InfinityCharacter
) -> ContestPools:
    """Returns the pools after the smaller side has lost the difference in size.

    In a grapple, either side can lose dice. In a trip or a shove, only the attacker can.
    """
    difference = abs(attacker.sheet.size - target.sheet.size)
    penalty = Term(label=WORDS["size"], value=-difference)
    if attacker.sheet.size < target.sheet.size and counts_size(kind):
        return ContestPools(attacker=contest.attacker.plus(penalty), target=contest.target)
    if target.sheet.size < attacker.sheet.size and kind in ("grapple", "break_free"):
        return ContestPools(attacker=contest.attacker, target=contest.target.plus(penalty))
    return contest


def win_contest(
    play: InfinityPlay, kind: ContestKind, attacker_id: str, target_id: str, margin: int, knock_down: bool
) -> None:
    """Carries out a contest that the attacker has won. With `knock_down`, a shove lays its target prone."""
    code = f"won_{kind}"
    # Details reach only those who read both sheets. With one's own roll, the margin would give the other's away.
    details = {"by": margin}
    if kind == "grapple":
        play.change_combatant(target_id, held_by=attacker_id, grip=margin)
    elif kind == "break_free":
        play.change_combatant(attacker_id, held_by=None, grip=0)
    elif kind == "feint":
        play.change_combatant(attacker_id, feinted=target_id, feint_ends=play.fight.round + 1)
    elif kind == "trip":
        play.change_combatant(target_id, prone=True)
    elif knock_down:
        code = "knocked_down"
        play.change_combatant(target_id, prone=True)
    else:
        # The log gives the distance, and the GM moves the token.
        details["metres"] = 1 + margin // MARGIN_PER_METRE
    play.emit(code, character=play[attacker_id], target=play[target_id], details=details)


def postures(play: InfinityPlay, character_id: str) -> list[Name]:
    """Returns the tags that manoeuvres have put on a combatant, such as "prone"."""
    combatant = actions.combatant_of(play, character_id)
    tags: list[Name] = []
    if combatant.blocking:
        tags.append(WORDS["blocking"])
    if combatant.charged:
        tags.append(WORDS["charged"])
    if combatant.prone:
        tags.append(WORDS["prone"])
    if holds.holder_of(play, character_id):
        tags.append(WORDS["grappled"])
    elif holds.grapple_partners(play, character_id):
        tags.append(WORDS["grapple"])
    return tags


def spring_surprise(play: InfinityPlay) -> None:
    """Sets up a surprise round, if this is one. The instigator goes first, and the unaware get no turn."""
    fight = play.fight
    if not (fight.is_surprise and fight.instigator and fight.find(fight.instigator)):
        return
    for combatant in fight.combatants:
        # The order passes over a place that is marked as reached. The instigator's turn comes ahead of their place.
        if combatant.character == fight.instigator or combatant.character not in fight.aware:
            play.change_combatant(combatant.character, reached=True)
    play.change_fight(resuming=(fight.instigator,))
    play.emit("surprise_round")
