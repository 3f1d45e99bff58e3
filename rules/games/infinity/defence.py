"""Defence as it stands in a fight. Attacks subtract this number, and the roster shows it."""

from dataclasses import dataclass

from rules.games.infinity import derived, holds, pools
from rules.games.infinity.actions import entry, is_flat_footed
from rules.games.infinity.sheet import InfinityCharacter
from rules.games.infinity.state import InfinityPlay

AGILE = derived.AGILE
PIERCED = ("shield", "armour", "natural")
ALL_OUT = 2
PRONE = 4


def resists(play: InfinityPlay, character: str) -> bool:
    """Whether willpower will be spent against the next attack."""
    wants = entry(play, character).resolute
    return wants and not is_flat_footed(play, character) and derived.willpower(play[character]) > 0


def successes_left(play: InfinityPlay, character: str) -> int:
    if is_flat_footed(play, character):
        return 0
    return max(0, derived.defence_successes(play[character]) - entry(play, character).parried)


def successes_from_willpower(play: InfinityPlay, character: str) -> int:
    """Returns the defence successes that an open gene lock adds to the willpower spent against the next attack."""
    return pools.willpower_successes(play[character]) if resists(play, character) else 0


def _cut(points: int, by: int) -> int:
    """A cut stops at 0, and leaves a penalty as it is."""
    return max(min(0, points), points - by)


@dataclass(frozen=True)
class Approach:
    """How an attack comes, where that changes the defence that it meets."""

    attacker: str | None = None
    ranged: bool = False
    touch: bool = False
    """Past armour, shield and natural defence."""
    telegraphed: int = 0
    """The dodge that a called shot gives to a target who sees it coming."""


ANYHOW = Approach()


@dataclass
class Layers:
    """A sheet's defence before conditions, added up by what can cut it."""

    base: int = 0
    agile: int = 0
    """Base and dodge defence together."""
    armour: int = 0
    others: int = 0


def layers_of(character: InfinityCharacter) -> Layers:
    layers = Layers()
    for bonus in derived.unhampered_defence(character):
        if bonus.type == "base":
            layers.base += bonus.term.value
        if bonus.type in AGILE:
            layers.agile += bonus.term.value
        elif bonus.type in PIERCED:
            layers.armour += bonus.term.value
        else:
            layers.others += bonus.term.value
    return layers


def _loses_base(play: InfinityPlay, character: str, approach: Approach) -> bool:
    partners = holds.grappling(play, character)
    if partners and approach.attacker not in partners:
        return True
    if approach.attacker is None or approach.ranged:
        return False
    attacker = entry(play, approach.attacker)
    return attacker.feinted == character and play.fight.round <= attacker.feint_ends


def _block(play: InfinityPlay, character: str, approach: Approach) -> int:
    """A hold weakens a block. The roster's number leaves that out, since it would tell how well the holder rolled."""
    combatant = entry(play, character)
    if combatant.blocking and approach.attacker and holds.holder_of(play, character):
        return max(0, combatant.blocking - combatant.grip)
    return combatant.blocking


def against(
    play: InfinityPlay,
    character: str,
    piercing: int = 0,
    high_speed: int = 0,
    willpower: bool = True,
    approach: Approach = ANYHOW,
) -> int:
    combatant = entry(play, character)
    defender = play[character]
    layers = layers_of(defender)
    base = max(0, layers.base)
    agile = layers.agile
    others = layers.others

    if _loses_base(play, character, approach):
        agile = _cut(agile, base)
        base = 0
    elif not derived.is_convulsing(defender):
        agile += approach.telegraphed
        if combatant.posture == "full_defence":
            agile += base
    agile += _block(play, character, approach)
    if combatant.prone and approach.ranged:
        agile += PRONE

    for bonus in derived.hampering(defender, agile, base):
        if bonus.type in AGILE:
            agile += bonus.term.value
        else:
            others += bonus.term.value
    if is_flat_footed(play, character):
        agile = min(0, agile)
    if combatant.prone and approach.attacker and not approach.ranged:
        # Lying down costs base defence first, which high speed then cannot cut again.
        from_base = min(PRONE, base, max(0, agile))
        agile -= from_base
        others -= PRONE - from_base

    others -= combatant.charged
    if combatant.posture == "all_out":
        others -= ALL_OUT
    if willpower and resists(play, character):
        others += pools.willpower(defender).value
    wear = combatant.attacks_suffered
    if derived.severely(defender, ("deaf",)):
        wear *= 2
    armour = min(0, layers.armour) if approach.touch else _cut(layers.armour, piercing)
    return max(0, _cut(agile, high_speed + wear) + armour + others)


def spare_for_a_charge(play: InfinityPlay, character: str) -> int:
    """Returns how much defence a charge can give up. Full defence does not count, since the charge ends it."""
    return min(derived.value(play[character], "defence"), against(play, character, willpower=False))
