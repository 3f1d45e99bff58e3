"""What the viewer may do in a 無限恐怖 fight right now."""

from collections.abc import Hashable

from rules.core.base import View
from rules.core.creation import Option, options
from rules.core.text import Name, phrase
from rules.dice.odds import Odds
from rules.games.infinity import conditions, derived, holds, pools
from rules.games.infinity.actions import entry, is_flat_footed, payable_with
from rules.games.infinity.attack import MOST_AIM, Strike, chance_to_hit, weapons_of
from rules.games.infinity.chapters import ailments, genes, manoeuvres
from rules.games.infinity.costs import pool_of
from rules.games.infinity.pools import Pool
from rules.games.infinity.sheet import InfinityCharacter, Weapon
from rules.games.infinity.state import ACTIONS, InfinityPlay
from rules.games.infinity.traits import WORDS
from rules.games.infinity.views.powers import PowerOption, power_options
from rules.tracker import order
from rules.views.encounters import Named, TargetOption, nearest_first, target_option


class WeaponOption(View):
    id: str
    name: Name
    facts: tuple[Name, ...]
    ready: bool
    bursts: tuple[str, ...] = ()
    reloads: bool = False


class Aiming(View):
    """The powers that pick their targets alike."""

    powers: tuple[str, ...]
    hostile: bool
    several: bool
    friends: tuple[Named, ...]
    """Everyone, with the user and their side first."""


class Tactics(View):
    may_block: bool
    prone: bool
    held_by: Named | None
    holding: bool


class Acting(View):
    id: str
    name: str
    status: str
    conscious: bool
    must_reel: bool
    left: dict[str, bool]
    may: dict[str, bool]
    """Counting the actions that can be traded down."""
    may_aim: bool
    willpower: int
    willpower_dice: int
    may_exert: bool
    """The fatigued can neither charge nor attack all-out."""
    speed: int
    metres_left: float = 0
    zone: str | None
    targets: tuple[TargetOption, ...]
    weapons: tuple[WeaponOption, ...]
    weapon: str
    melee_weapons: tuple[str, ...]
    fast_guns: tuple[str, ...]
    """The guns that have high speed to lose at point-blank range."""
    chances: dict[str, dict[str, float]]
    """Of a hit, by target and then by weapon, for the targets whose sheets the viewer reads."""
    closed_targets: bool
    odds: Odds | None
    patients: tuple[Named, ...]
    burning: bool
    specialties: tuple[Option, ...]
    powers: tuple[PowerOption, ...]
    aims: tuple[Aiming, ...] = ()
    tactics: Tactics | None = None
    """Null where the chapter on manoeuvres is off."""
    may_open_lock: bool = False
    lock_is_open: bool = False
    may_shift_lock: bool = False

    @property
    def may_attack(self) -> bool:
        return self.conscious and self.may["standard"]


class Defending(View):
    id: str
    name: str
    successes: int
    parry: int | None
    resolute: bool
    willpower_defence: int
    may_react: bool
    may_drop: bool = False
    reactions: tuple[PowerOption, ...] = ()


class Panel(View):
    acting: Acting | None
    defending: tuple[Defending, ...]
    may_surprise: bool = False
    instigator: str | None = None


def _weapon(play: InfinityPlay, character: InfinityCharacter, key: str, weapon: Weapon) -> WeaponOption:
    facts: list[Name] = [f"{weapon.damage}{weapon.wound}"]
    if weapon.ranged and weapon.range:
        facts.append(phrase(WORDS["range_of"], metres=weapon.range))
    pool, ready = pool_of(character, weapon), True
    if weapon.cost:
        facts.append(phrase(WORDS["costs"], cost=weapon.cost, name=pool.name) if pool else WORDS["no_pool"])
        ready = pool is not None and derived.energy(character, pool).current >= weapon.cost
    left = manoeuvres.rounds_left(play, weapon)
    if left is not None:
        facts.append(f"{left}/{weapon.magazine}")
    return WeaponOption(
        id=key,
        name=weapon.name,
        facts=tuple(facts),
        ready=ready and left != 0,
        bursts=weapon.bursts if play.ruleset.chapters.manoeuvres else (),
        reloads=left is not None and weapon.fired > 0,
    )


def _aims(play: InfinityPlay, key: str, powers: tuple[PowerOption, ...], others: list[str]) -> tuple[Aiming, ...]:
    alike: dict[tuple[bool, bool], list[str]] = {}
    for power in powers:
        if power.most_targets:
            alike.setdefault((power.hostile, power.most_targets > 1), []).append(power.id)
    everyone = sorted([key, *others], key=lambda each: entry(play, each).side != entry(play, key).side) if alike else []
    friends = tuple(Named(id=each, name=play[each].name) for each in everyone)
    return tuple(
        Aiming(powers=tuple(ids), hostile=hostile, several=several, friends=friends)
        for (hostile, several), ids in alike.items()
    )


def _tactics(play: InfinityPlay, key: str) -> Tactics:
    me, partners = entry(play, key), holds.grappling(play, key)
    holder = next((each for each in partners if each == me.held_by and play.by.among(play.known_to(each))), None)
    return Tactics(
        may_block=not me.blocking and manoeuvres.block_level(play[key]) > 0,
        prone=me.prone,
        held_by=Named(id=holder, name=play[holder].name) if holder else None,
        holding=any(each != me.held_by for each in partners),
    )


def _chances_against(strikes: dict[str, Strike], bare: dict[str, Pool]) -> dict[str, float]:
    """Returns the chance of each weapon against one target. Weapons that are alike meet the same defence."""
    defences: dict[Hashable, int] = {}
    parry = strikes["unarmed"].parry
    chances = {}
    for key, strike in strikes.items():
        if strike.obstacle():
            continue
        manner = (strike.weapon.piercing, strike.high_speed(), strike.approach())
        if manner not in defences:
            defences[manner] = strike.defence()
        chance = chance_to_hit(strike.pool(bare[key], defences[manner]), parry)
        if chance is not None:
            chances[key] = chance
    return chances


def _chances(play: InfinityPlay, attacker: str, targets: list[str]) -> dict[str, dict[str, float]]:
    weapons = weapons_of(play[attacker], play.ruleset)
    bare: dict[str, Pool] = {}
    chances = {}
    for target in targets:
        if not Strike(play, attacker, target, weapons["unarmed"]).is_known():
            continue
        strikes = {key: Strike(play, attacker, target, weapon) for key, weapon in weapons.items()}
        if not bare:
            bare = {key: strike.bare_pool() for key, strike in strikes.items()}
        chances[target] = _chances_against(strikes, bare)
    return chances


def _patients(play: InfinityPlay, healer: str, others: list[str]) -> list[InfinityCharacter]:
    dying = [key for key in others if derived.status(play[key]) == "dying"]
    bleeding = [key for key in (healer, *others) if conditions.worst(play[key], conditions.BLEEDING)]
    friends = [key for key in bleeding if entry(play, key).side == entry(play, healer).side]
    return [play[key] for key in dict.fromkeys(dying + friends)]


def _acting(play: InfinityPlay, key: str) -> Acting:
    me, character = entry(play, key), play[key]
    weapons = weapons_of(character, play.ruleset)
    armed = tuple(_weapon(play, character, each, weapon) for each, weapon in weapons.items())
    others = [each for each in order.seen(play) if each.character != key and not derived.is_gone(play[each.character])]
    others.sort(key=lambda each: (each.side == me.side, order.is_out(play, each), each.zone != me.zone))
    others = nearest_first(play, me, others)
    usable = [each.id for each in armed if each.ready] or ["unarmed"]
    reaching = (row for row in usable if not Strike(play, key, others[0].character, weapons[row]).obstacle())
    ready = next(reaching, usable[0]) if others else usable[0]
    odds = [Strike(play, key, each.character, weapons[ready]).odds() for each in others]
    lost = ailments.lost_actions(character)
    keys, powers = [other.character for other in others], power_options(character, play.ruleset)
    return Acting(
        id=key,
        name=character.name,
        status=derived.severely(character, derived.SENSELESS) or derived.status(character),
        conscious=derived.is_conscious(character),
        must_reel=derived.status(character) == "reeling" and not (character.steadied or character.awake),
        left={kind: kind not in me.spent and kind not in lost for kind in ACTIONS},
        may={kind: payable_with(me, kind, lost) is not None for kind in ACTIONS},
        may_aim=me.aim < MOST_AIM and any(weapon.ranged for weapon in weapons.values()),
        willpower=derived.willpower(character),
        willpower_dice=pools.willpower(character).value,
        may_exert=not conditions.is_fatigued(character),
        speed=derived.value(character, "speed"),
        metres_left=me.metres_left,
        zone=me.zone,
        targets=tuple(target_option(play, me, each, chance) for each, chance in zip(others, odds, strict=True)),
        weapons=armed,
        weapon=ready,
        melee_weapons=tuple(row for row, weapon in weapons.items() if not weapon.ranged),
        fast_guns=tuple(row for row, weapon in weapons.items() if weapon.form == "gun" and weapon.high_speed),
        chances=_chances(play, key, keys),
        closed_targets=any(not play.by.reads(play[other]) for other in keys),
        odds=odds[0] if odds else None,
        patients=tuple(Named(id=each.id, name=each.name) for each in _patients(play, key, keys)),
        burning=conditions.worst(character, conditions.BURNING) is not None,
        specialties=options({each.id or "": each for each in character.sheet.specialties}),
        powers=powers,
        aims=_aims(play, key, powers, keys),
        tactics=_tactics(play, key) if play.ruleset.chapters.manoeuvres else None,
        may_open_lock=play.ruleset.chapters.genes and not character.npc and genes.may_open(character),
        lock_is_open=character.lock is not None,
        may_shift_lock=genes.may_shift(character),
    )


def _defending(play: InfinityPlay, key: str) -> Defending:
    me = entry(play, key)
    return Defending(
        id=key,
        name=play[key].name,
        successes=derived.defence_successes(play[key]),
        parry=me.parry,
        resolute=me.resolute,
        willpower_defence=pools.willpower(play[key]).value,
        may_react=play.fight.phase == "turns" and not me.owes_swift and not is_flat_footed(play, key),
        may_drop=play.ruleset.chapters.manoeuvres and not me.prone,
        reactions=tuple(each for each in power_options(play[key], play.ruleset) if each.action == "reflex_action"),
    )


def panel(play: InfinityPlay, character: str | None = None) -> Panel:
    if not play.fight.running:
        may_surprise = play.by.gm and play.ruleset.chapters.manoeuvres and play.fight.phase == "preparation"
        instigator = play[play.fight.instigator].name if may_surprise and play.fight.instigator else None
        return Panel(acting=None, defending=(), may_surprise=may_surprise, instigator=instigator)
    if character:
        return Panel(acting=_acting(play, character), defending=(_defending(play, character),))
    active = play.fight.active
    own = [each.character for each in order.present(play) if not play.by.gm and play.by.controls(play[each.character])]
    return Panel(
        acting=_acting(play, active) if active and play.by.controls(play[active]) else None,
        defending=tuple(_defending(play, key) for key in own if not derived.is_gone(play[key])),
    )
