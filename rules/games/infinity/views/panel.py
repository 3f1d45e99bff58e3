"""The panel shows what the viewer may do in a 無限恐怖 fight right now."""

from collections.abc import Hashable

from rules.core.base import View
from rules.core.creation import Option, options
from rules.core.text import Name, phrase
from rules.dice.odds import Odds
from rules.games.infinity.chapters import ailments, genes, manoeuvres
from rules.games.infinity.checks import pools
from rules.games.infinity.checks.dice_pool import Pool
from rules.games.infinity.combat import actions, attack, holds, weapon_stats
from rules.games.infinity.combat.attack import MOST_AIM, Strike
from rules.games.infinity.derived import impairments, sheet_defence, totals, vitals
from rules.games.infinity.economy import costs
from rules.games.infinity.injuries import conditions
from rules.games.infinity.sheet import condition_kinds
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.rows import Weapon
from rules.games.infinity.state import ACTIONS, InfinityCombatant, InfinityPlay
from rules.games.infinity.views.powers import PowerOption, power_options
from rules.games.infinity.words import WORDS
from rules.tracker import order
from rules.views.encounters import Named
from rules.views.targets import TargetOption, nearest_first, target_option


class WeaponOption(View):
    """An option describes one weapon. It is `ready` if it has the energy and the ammunition for an attack."""

    id: str
    name: Name
    facts: tuple[Name, ...]
    ready: bool
    bursts: tuple[str, ...] = ()
    reloads: bool = False


class TargetPicker(View):
    """Powers that choose their targets in the same way share one list to choose from."""

    powers: tuple[str, ...]
    hostile: bool
    several: bool
    friends: tuple[Named, ...]
    """This lists everyone, with the user and their side first."""


class Tactics(View):
    """This holds what the panel needs in order to offer manoeuvres."""

    may_block: bool
    prone: bool
    held_by: Named | None
    holding: bool


class TurnOptions(View):
    """This holds what a character can do on their turn."""

    id: str
    name: str
    status: str
    conscious: bool
    must_reel: bool
    """The character has to pass a Stamina check before their next action."""
    left: dict[str, bool]
    """This says of each action whether the character still has it."""
    may: dict[str, bool]
    """This says of each action whether the character can take it, if need be by trading a greater one for it."""
    may_aim: bool
    willpower: int
    willpower_dice: int
    may_exert: bool
    """A fatigued character can neither charge nor attack all-out."""
    speed: int
    metres_left: float = 0
    zone: str | None
    targets: tuple[TargetOption, ...]
    weapons: tuple[WeaponOption, ...]
    weapon: str
    """This is the id of the weapon that is selected at first."""
    melee_weapons: tuple[str, ...]
    fast_guns: tuple[str, ...]
    """These guns have high speed to lose at point-blank range."""
    chances: dict[str, dict[str, float]]
    """This gives the chance of a hit by target and then by weapon, for the targets whose sheets the viewer reads."""
    closed_targets: bool
    """The viewer may not read the sheet of at least one target."""
    odds: Odds | None
    patients: tuple[Named, ...]
    burning: bool
    specialties: tuple[Option, ...]
    powers: tuple[PowerOption, ...]
    aims: tuple[TargetPicker, ...] = ()
    tactics: Tactics | None = None
    """This is None if the chapter on manoeuvres is off."""
    may_open_lock: bool = False
    lock_is_open: bool = False
    may_shift_lock: bool = False

    @property
    def may_attack(self) -> bool:
        return self.conscious and self.may["standard"]


class DefenceOptions(View):
    """This holds how a character means to meet attacks, and what they can do out of turn."""

    id: str
    name: str
    successes: int
    parry: int | None
    """The character declares this many defence successes against each attack. None means all that are left."""
    resolute: bool
    """The character will spend a willpower against the next attack."""
    willpower_defence: int
    may_react: bool
    may_drop: bool = False
    reactions: tuple[PowerOption, ...] = ()


class Panel(View):
    """The panel has the viewer's turn and their defences. Before the fight, the GM can plan a surprise on it."""

    acting: TurnOptions | None
    defending: tuple[DefenceOptions, ...]
    may_surprise: bool = False
    instigator: str | None = None


def _named(play: InfinityPlay, character_id: str) -> Named:
    return Named(id=character_id, name=play[character_id].name)


def _weapon_option(play: InfinityPlay, character: InfinityCharacter, weapon_id: str, weapon: Weapon) -> WeaponOption:
    facts: list[Name] = [f"{weapon.damage}{weapon.wound}"]
    if weapon.ranged and weapon.range:
        facts.append(phrase(WORDS["range_of"], metres=weapon.range))

    can_pay = True
    if weapon.cost:
        pool = costs.paying_pool(character, weapon)
        if pool is None:
            facts.append(WORDS["no_pool"])
            can_pay = False
        else:
            facts.append(phrase(WORDS["costs"], cost=weapon.cost, name=pool.name))
            can_pay = totals.energy_meter(character, pool).current >= weapon.cost

    rounds_left = manoeuvres.rounds_left(play, weapon)
    if rounds_left is not None:
        facts.append(f"{rounds_left}/{weapon.magazine}")
    return WeaponOption(
        id=weapon_id,
        name=weapon.name,
        facts=tuple(facts),
        ready=can_pay and rounds_left != 0,
        bursts=weapon.bursts if play.ruleset.chapters.manoeuvres else (),
        reloads=rounds_left is not None and weapon.fired > 0,
    )


def _target_pickers(
    play: InfinityPlay, user_id: str, powers: tuple[PowerOption, ...], other_ids: list[str]
) -> tuple[TargetPicker, ...]:
    """Groups the powers that have targets by whether they are hostile, and by whether they can have several."""
    power_ids_by_style: dict[tuple[bool, bool], list[str]] = {}
    for power in powers:
        if power.most_targets:
            style = (power.hostile, power.most_targets > 1)
            power_ids_by_style.setdefault(style, []).append(power.id)
    if not power_ids_by_style:
        return ()

    own_side = actions.combatant_of(play, user_id).side
    everyone = [user_id, *other_ids]
    everyone.sort(key=lambda character_id: actions.combatant_of(play, character_id).side != own_side)
    friends = tuple(_named(play, character_id) for character_id in everyone)
    pickers = []
    for (hostile, several), power_ids in power_ids_by_style.items():
        pickers.append(TargetPicker(powers=tuple(power_ids), hostile=hostile, several=several, friends=friends))
    return tuple(pickers)


def _tactics(play: InfinityPlay, character_id: str) -> Tactics:
    combatant = actions.combatant_of(play, character_id)
    held_by = None
    is_holding = False
    for partner_id in holds.grapple_partners(play, character_id):
        if partner_id != combatant.held_by:
            is_holding = True
        elif play.by.among(play.known_to(partner_id)):
            # A holder who is hidden from the viewer goes unnamed.
            held_by = _named(play, partner_id)
    return Tactics(
        may_block=not combatant.blocking and manoeuvres.block_level(play[character_id]) > 0,
        prone=combatant.prone,
        held_by=held_by,
        holding=is_holding,
    )


def _chances_against_target(strikes: dict[str, Strike], bare_pools: dict[str, Pool]) -> dict[str, float]:
    """Returns the chance to hit one target with each weapon that can reach them. All three dicts are by weapon id."""
    # Defence is slow to work out, and weapons that are alike meet the same one.
    defence_by_style: dict[Hashable, int] = {}
    # The target declares the same defence successes against every weapon.
    parry = strikes["unarmed"].parry
    chances = {}
    for weapon_id, strike in strikes.items():
        if strike.obstacle():
            continue
        style = (strike.weapon.piercing, strike.high_speed(), strike.approach())
        if style not in defence_by_style:
            defence_by_style[style] = strike.defence()
        pool = strike.pool(bare_pools[weapon_id], defence_by_style[style])
        chance = attack.chance_to_hit(pool, parry)
        if chance is not None:
            chances[weapon_id] = chance
    return chances


def _hit_chances(
    play: InfinityPlay, attacker_id: str, weapons: dict[str, Weapon], target_ids: list[str]
) -> dict[str, dict[str, float]]:
    """Returns the chance of a hit by target and then by weapon. A target whose numbers are secret is left out."""
    # A bare pool is the part of an attack that is the same against any target, so each is worked out once.
    bare_pools: dict[str, Pool] = {}
    chances = {}
    for target_id in target_ids:
        if not Strike(play, attacker_id, target_id, weapons["unarmed"]).is_known():
            continue
        strikes = {weapon_id: Strike(play, attacker_id, target_id, weapon) for weapon_id, weapon in weapons.items()}
        if not bare_pools:
            bare_pools = {weapon_id: strike.bare_pool() for weapon_id, strike in strikes.items()}
        chances[target_id] = _chances_against_target(strikes, bare_pools)
    return chances


def _patients(play: InfinityPlay, healer_id: str, other_ids: list[str]) -> tuple[Named, ...]:
    """Returns those who could use first aid: anyone else who is dying, and then the bleeding on the healer's side."""
    patient_ids = [other_id for other_id in other_ids if vitals.status_of(play[other_id]) == "dying"]
    for character_id in (healer_id, *other_ids):
        if character_id in patient_ids or not conditions.worst(play[character_id], condition_kinds.BLEEDING):
            continue
        if actions.combatant_of(play, character_id).side == actions.combatant_of(play, healer_id).side:
            patient_ids.append(character_id)
    return tuple(_named(play, patient_id) for patient_id in patient_ids)


def _possible_targets(play: InfinityPlay, attacker: InfinityCombatant) -> list[InfinityCombatant]:
    """Returns the other living combatants whom the viewer can see, with the likeliest target first."""
    targets = []
    for other in order.seen(play):
        if other.character != attacker.character and not vitals.is_dead_or_destroyed(play[other.character]):
            targets.append(other)
    # Foes come before allies, then those still fighting before those who are out, and then the attacker's own zone.
    targets.sort(
        key=lambda other: (other.side == attacker.side, order.is_out(play, other), other.zone != attacker.zone)
    )
    return nearest_first(play, attacker, targets)


def _default_weapon_id(
    play: InfinityPlay,
    attacker_id: str,
    weapons: dict[str, Weapon],
    weapon_options: tuple[WeaponOption, ...],
    target_ids: list[str],
) -> str:
    """Returns the first ready weapon that reaches the first target, or else the first that is ready."""
    ready_ids = [option.id for option in weapon_options if option.ready]
    if not ready_ids:
        return "unarmed"
    if target_ids:
        for weapon_id in ready_ids:
            if not Strike(play, attacker_id, target_ids[0], weapons[weapon_id]).obstacle():
                return weapon_id
    return ready_ids[0]


def _turn_options(play: InfinityPlay, character_id: str) -> TurnOptions:
    character = play[character_id]
    combatant = actions.combatant_of(play, character_id)
    status = vitals.status_of(character)
    lost_actions = ailments.lost_actions(character)
    powers = power_options(character, play.ruleset)

    targets = _possible_targets(play, combatant)
    target_ids = [target.character for target in targets]
    weapons = weapon_stats.weapons_of(character, play.ruleset)
    weapon_options = tuple(_weapon_option(play, character, weapon_id, weapon) for weapon_id, weapon in weapons.items())
    default_weapon_id = _default_weapon_id(play, character_id, weapons, weapon_options, target_ids)

    target_options = []
    odds_against_first = None
    for target in targets:
        odds = Strike(play, character_id, target.character, weapons[default_weapon_id]).odds()
        target_options.append(target_option(play, combatant, target, odds))
        if odds_against_first is None:
            odds_against_first = odds

    melee_weapons = [weapon_id for weapon_id, weapon in weapons.items() if not weapon.ranged]
    fast_guns = [weapon_id for weapon_id, weapon in weapons.items() if weapon.form == "gun" and weapon.high_speed]
    return TurnOptions(
        id=character_id,
        name=character.name,
        status=impairments.find_severe_form(character, impairments.UNCONSCIOUS_FORMS) or status,
        conscious=vitals.is_conscious(character),
        must_reel=status == "reeling" and not character.steadied and not character.awake,
        left={action: action not in combatant.spent and action not in lost_actions for action in ACTIONS},
        may={action: actions.payable_with(combatant, action, lost_actions) is not None for action in ACTIONS},
        may_aim=combatant.aim < MOST_AIM and any(weapon.ranged for weapon in weapons.values()),
        willpower=totals.willpower_left(character),
        willpower_dice=pools.willpower_bonus(character).value,
        may_exert=not conditions.is_fatigued(character),
        speed=totals.value_of(character, "speed"),
        metres_left=combatant.metres_left,
        zone=combatant.zone,
        targets=tuple(target_options),
        weapons=weapon_options,
        weapon=default_weapon_id,
        melee_weapons=tuple(melee_weapons),
        fast_guns=tuple(fast_guns),
        chances=_hit_chances(play, character_id, weapons, target_ids),
        closed_targets=any(not play.by.reads(play[target_id]) for target_id in target_ids),
        odds=odds_against_first,
        patients=_patients(play, character_id, target_ids),
        burning=conditions.worst(character, condition_kinds.BURNING) is not None,
        specialties=options({specialty.id or "": specialty for specialty in character.sheet.specialties}),
        powers=powers,
        aims=_target_pickers(play, character_id, powers, target_ids),
        tactics=_tactics(play, character_id) if play.ruleset.chapters.manoeuvres else None,
        may_open_lock=play.ruleset.chapters.genes and not character.npc and genes.may_open(character),
        lock_is_open=character.lock is not None,
        may_shift_lock=genes.may_shift(character),
    )


def _defence_options(play: InfinityPlay, character_id: str) -> DefenceOptions:
    character = play[character_id]
    combatant = actions.combatant_of(play, character_id)
    # A reflex action spends the next turn's swift action, so it cannot be taken while that is owed.
    has_reflex_action = play.fight.phase == "turns" and not combatant.owes_swift
    reactions = [power for power in power_options(character, play.ruleset) if power.action == "reflex_action"]
    return DefenceOptions(
        id=character_id,
        name=character.name,
        successes=sheet_defence.defence_successes(character),
        parry=combatant.parry,
        resolute=combatant.resolute,
        willpower_defence=pools.willpower_bonus(character).value,
        may_react=has_reflex_action and not actions.is_flat_footed(play, character_id),
        may_drop=play.ruleset.chapters.manoeuvres and not combatant.prone,
        reactions=tuple(reactions),
    )


def _own_defences(play: InfinityPlay) -> tuple[DefenceOptions, ...]:
    """Returns the defences of a player's living characters. The GM controls everyone, and is shown none unasked."""
    if play.by.gm:
        return ()
    defences = []
    for combatant in order.present(play):
        character = play[combatant.character]
        if play.by.controls(character) and not vitals.is_dead_or_destroyed(character):
            defences.append(_defence_options(play, character.id))
    return tuple(defences)


def _idle_panel(play: InfinityPlay) -> Panel:
    """Returns the panel of a fight that is not running. All that it can offer is the GM's plan for a surprise round."""
    may_surprise = play.by.gm and play.ruleset.chapters.manoeuvres and play.fight.phase == "preparation"
    instigator_name = None
    if may_surprise and play.fight.instigator:
        instigator_name = play[play.fight.instigator].name
    return Panel(acting=None, defending=(), may_surprise=may_surprise, instigator=instigator_name)


def panel(play: InfinityPlay, character_id: str | None = None) -> Panel:
    """Builds the viewer's panel. Given a character, it builds that character's, whoever's turn it is."""
    if not play.fight.running:
        return _idle_panel(play)
    if character_id:
        return Panel(acting=_turn_options(play, character_id), defending=(_defence_options(play, character_id),))

    acting = None
    active_id = play.fight.active
    if active_id and play.by.controls(play[active_id]):
        acting = _turn_options(play, active_id)
    return Panel(acting=acting, defending=_own_defences(play))
