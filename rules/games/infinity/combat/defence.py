"""Defence as it stands in a fight. An attack loses this many dice, and the roster shows the number."""

from dataclasses import dataclass

from rules.games.infinity.checks import pools
from rules.games.infinity.combat import holds
from rules.games.infinity.combat.actions import combatant_of, is_flat_footed
from rules.games.infinity.derived import impairments, sheet_defence, totals
from rules.games.infinity.derived.sheet_defence import AGILE_TYPES
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.state import InfinityPlay

ARMOUR_TYPES = ("shield", "armour", "natural")
ALL_OUT_PENALTY = 2
PRONE_MODIFIER = 4
"""Lying down adds this much defence against ranged attacks, and takes off as much against melee attacks."""


@dataclass(frozen=True)
class Approach:
    """The facts about an attack that change the defence which it meets."""

    attacker: str | None = None
    ranged: bool = False
    touch: bool = False
    """The attack ignores armour, shields and natural defence."""
    telegraphed: int = 0
    """A called shot gives this much dodge to a target who sees it coming."""


NO_PARTICULAR_ATTACK = Approach()


@dataclass
class Layers:
    """A defence, added up by what can cut it."""

    base: int = 0
    """This part of `agile` is base defence."""
    agile: int = 0
    """This is base, dodge and block defence. High speed and repeated attacks cut it."""
    armour: int = 0
    """This is armour, shields and natural defence. Armour piercing cuts it."""
    others: int = 0
    """Nothing cuts this."""


def will_spend_willpower(play: InfinityPlay, character_id: str) -> bool:
    """Returns whether they have asked to spend willpower against the next attack, and are able to."""
    if not combatant_of(play, character_id).resolute or is_flat_footed(play, character_id):
        return False
    return totals.willpower_left(play[character_id]) > 0


def successes_left(play: InfinityPlay, character_id: str) -> int:
    """Returns how many defence successes they can still use before their next turn. The flat-footed have none."""
    if is_flat_footed(play, character_id):
        return 0
    used = combatant_of(play, character_id).parried
    return max(0, sheet_defence.defence_successes(play[character_id]) - used)


def successes_from_willpower(play: InfinityPlay, character_id: str) -> int:
    """Returns the defence successes that an open gene lock adds to the willpower spent against the next attack."""
    if not will_spend_willpower(play, character_id):
        return 0
    return pools.willpower_successes(play[character_id])


def _cut(points: int, by: int) -> int:
    """Returns the points after a cut. A cut stops at 0, and leaves points that are already negative as they are."""
    floor = min(0, points)
    return max(floor, points - by)


def _sheet_layers(character: InfinityCharacter) -> Layers:
    """Returns the defence that the sheet gives, before conditions."""
    layers = Layers()
    for bonus in sheet_defence.bonuses_before_conditions(character):
        if bonus.type == "base":
            layers.base += bonus.term.value
        if bonus.type in AGILE_TYPES:
            layers.agile += bonus.term.value
        elif bonus.type in ARMOUR_TYPES:
            layers.armour += bonus.term.value
        else:
            layers.others += bonus.term.value
    layers.base = max(0, layers.base)
    return layers


def _loses_base_defence(play: InfinityPlay, character_id: str, approach: Approach) -> bool:
    """Returns whether they are grappling with someone other than the attacker, or were fooled by a melee feint."""
    partner_ids = holds.grapple_partners(play, character_id)
    if partner_ids and approach.attacker not in partner_ids:
        return True
    if approach.attacker is None or approach.ranged:
        return False
    attacker = combatant_of(play, approach.attacker)
    return attacker.feinted == character_id and play.fight.round <= attacker.feint_ends


def _block_bonus(play: InfinityPlay, character_id: str, approach: Approach) -> int:
    """Returns what a block adds. Being held weakens it.

    The roster's number has no attacker and leaves the hold out, since it would tell how well the holder rolled.
    """
    combatant = combatant_of(play, character_id)
    if combatant.blocking and approach.attacker and holds.holder_of(play, character_id):
        return max(0, combatant.blocking - combatant.grip)
    return combatant.blocking


def _apply_stance(layers: Layers, play: InfinityPlay, character_id: str, approach: Approach) -> None:
    """Changes the layers for a grapple, a feint, a called shot, full defence, a block, and lying low under fire."""
    combatant = combatant_of(play, character_id)
    if _loses_base_defence(play, character_id, approach):
        layers.agile = _cut(layers.agile, layers.base)
        layers.base = 0
    elif not impairments.is_convulsing(play[character_id]):
        layers.agile += approach.telegraphed
        if combatant.posture == "full_defence":
            # Full defence counts base defence twice.
            layers.agile += layers.base

    layers.agile += _block_bonus(play, character_id, approach)
    if combatant.prone and approach.ranged:
        layers.agile += PRONE_MODIFIER


def _apply_conditions(layers: Layers, character: InfinityCharacter) -> None:
    for penalty in impairments.defence_penalties(character, layers.agile, layers.base):
        if penalty.type in AGILE_TYPES:
            layers.agile += penalty.term.value
        else:
            layers.others += penalty.term.value


def _apply_exposure(layers: Layers, play: InfinityPlay, character_id: str, approach: Approach) -> None:
    """Lowers the layers for being flat-footed, lying down in melee, charging and attacking all out."""
    combatant = combatant_of(play, character_id)
    if is_flat_footed(play, character_id):
        layers.agile = min(0, layers.agile)
    if combatant.prone and approach.attacker and not approach.ranged:
        # Lying down costs base defence first, which high speed then cannot cut again.
        from_base = min(PRONE_MODIFIER, layers.base, max(0, layers.agile))
        layers.agile -= from_base
        layers.others -= PRONE_MODIFIER - from_base

    layers.others -= combatant.charged
    if combatant.posture == "all_out":
        layers.others -= ALL_OUT_PENALTY


def _lost_to_earlier_attacks(play: InfinityPlay, character_id: str) -> int:
    """Returns 1 for each attack that they have suffered this round, or 2 if they are deaf."""
    attacks = combatant_of(play, character_id).attacks_suffered
    if impairments.find_severe_form(play[character_id], ("deaf",)):
        return 2 * attacks
    return attacks


def against(
    play: InfinityPlay,
    character_id: str,
    piercing: int = 0,
    high_speed: int = 0,
    willpower: bool = True,
    approach: Approach = NO_PARTICULAR_ATTACK,
) -> int:
    """Returns the defence that an attack with this armour piercing and high speed would meet.

    If `willpower` is False, any willpower that the defender holds ready is left out.
    """
    defender = play[character_id]
    layers = _sheet_layers(defender)
    _apply_stance(layers, play, character_id, approach)
    _apply_conditions(layers, defender)
    _apply_exposure(layers, play, character_id, approach)
    if willpower and will_spend_willpower(play, character_id):
        layers.others += pools.willpower_bonus(defender).value

    agile = _cut(layers.agile, high_speed + _lost_to_earlier_attacks(play, character_id))
    if approach.touch:
        armour = min(0, layers.armour)
    else:
        armour = _cut(layers.armour, piercing)
    return max(0, agile + armour + layers.others)


def spare_for_a_charge(play: InfinityPlay, character_id: str) -> int:
    """Returns how much defence a charge can give up. Full defence does not count, since the charge ends it."""
    on_the_sheet = totals.value_of(play[character_id], "defence")
    in_the_fight = against(play, character_id, willpower=False)
    return min(on_the_sheet, in_the_fight)
