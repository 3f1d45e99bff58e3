"""What the viewer may do in a 無限恐怖 fight right now."""

from rules.base import View
from rules.creation import Option, options
from rules.dice.odds import Odds
from rules.infinity import conditions, derived
from rules.infinity.actions import entry, is_flat_footed, payable_with
from rules.infinity.attack import MOST_AIM, Strike, weapons_of
from rules.infinity.sheet import InfinityCharacter, Weapon
from rules.infinity.spending import pool_of
from rules.infinity.state import ACTIONS, InfinityPlay
from rules.infinity.traits import WORDS
from rules.shown.encounters import Named, TargetOption, nearest_first, target_option
from rules.text import Name, phrase
from rules.tracker import order


class WeaponOption(View):
    id: str
    name: Name
    facts: tuple[Name, ...]
    ready: bool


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
    speed: int
    metres_left: float = 0
    zone: str | None
    targets: tuple[TargetOption, ...]
    weapons: tuple[WeaponOption, ...]
    weapon: str
    melee_weapons: tuple[str, ...]
    chances: dict[str, dict[str, float]]
    """Of a hit, by target and then by weapon, for the targets whose sheets the viewer reads."""
    closed_targets: bool
    odds: Odds | None
    patients: tuple[Named, ...]
    burning: bool
    specialties: tuple[Option, ...]
    powers: tuple[Option, ...]


class Defending(View):
    id: str
    name: str
    successes: int
    parry: int | None
    resolute: bool
    may_react: bool


class Panel(View):
    acting: Acting | None
    defending: tuple[Defending, ...]


def _weapon(character: InfinityCharacter, key: str, weapon: Weapon) -> WeaponOption:
    facts: list[Name] = [f"{weapon.damage}{weapon.wound}"]
    if weapon.ranged and weapon.range:
        facts.append(phrase(WORDS["range_of"], metres=weapon.range))
    pool, ready = pool_of(character, weapon), True
    if weapon.cost:
        facts.append(phrase(WORDS["costs"], cost=weapon.cost, name=pool.name) if pool else WORDS["no_pool"])
        ready = pool is not None and derived.energy(character, pool).current >= weapon.cost
    return WeaponOption(id=key, name=weapon.name, facts=tuple(facts), ready=ready)


def _chances(play: InfinityPlay, attacker: str, targets: list[str]) -> dict[str, dict[str, float]]:
    weapons, chances = weapons_of(play[attacker], play.ruleset), {}
    for target in targets:
        if play.by.reads(play[target]):
            strikes = {key: Strike(play, attacker, target, weapon) for key, weapon in weapons.items()}
            chances[target] = {key: strike.chance() for key, strike in strikes.items() if not strike.obstacle()}
    return chances


def _patients(play: InfinityPlay, healer: str, others: list[str]) -> list[InfinityCharacter]:
    dying = [key for key in others if derived.status(play[key]) == "dying"]
    bleeding = [key for key in (healer, *others) if conditions.worst(play[key], conditions.BLEEDING)]
    friends = [key for key in bleeding if entry(play, key).side == entry(play, healer).side]
    return [play[key] for key in dict.fromkeys(dying + friends)]


def _acting(play: InfinityPlay, key: str) -> Acting:
    me, character = entry(play, key), play[key]
    weapons = weapons_of(character, play.ruleset)
    armed = tuple(_weapon(character, each, weapon) for each, weapon in weapons.items())
    others = [each for each in order.seen(play) if each.character != key and not derived.is_gone(play[each.character])]
    others.sort(key=lambda each: (each.side == me.side, order.is_out(play, each), each.zone != me.zone))
    others = nearest_first(play, me, others)
    usable = [each.id for each in armed if each.ready] or ["unarmed"]
    reaching = (row for row in usable if not Strike(play, key, others[0].character, weapons[row]).obstacle())
    ready = next(reaching, usable[0]) if others else usable[0]
    odds = [Strike(play, key, each.character, weapons[ready]).odds() for each in others]
    keys = [other.character for other in others]
    return Acting(
        id=key,
        name=character.name,
        status=derived.status(character),
        conscious=derived.is_conscious(character),
        must_reel=derived.status(character) == "reeling" and not (character.steadied or character.awake),
        left={kind: kind not in me.spent for kind in ACTIONS},
        may={kind: payable_with(me, kind) is not None for kind in ACTIONS},
        may_aim=me.aim < MOST_AIM and any(weapon.ranged for weapon in weapons.values()),
        willpower=derived.willpower(character),
        speed=derived.value(character, "speed"),
        metres_left=me.metres_left,
        zone=me.zone,
        targets=tuple(target_option(play, me, each, chance) for each, chance in zip(others, odds, strict=True)),
        weapons=armed,
        weapon=ready,
        melee_weapons=tuple(row for row, weapon in weapons.items() if not weapon.ranged),
        chances=_chances(play, key, keys),
        closed_targets=any(not play.by.reads(play[other]) for other in keys),
        odds=odds[0] if odds else None,
        patients=tuple(Named(id=each.id, name=each.name) for each in _patients(play, key, keys)),
        burning=conditions.worst(character, conditions.BURNING) is not None,
        specialties=options({each.id or "": each for each in character.sheet.specialties}),
        powers=options({each.id or "": each for each in character.sheet.powers}),
    )


def _defending(play: InfinityPlay, key: str) -> Defending:
    me = entry(play, key)
    return Defending(
        id=key,
        name=play[key].name,
        successes=derived.defence_successes(play[key]),
        parry=me.parry,
        resolute=me.resolute,
        may_react=play.fight.phase == "turns" and not me.owes_swift and not is_flat_footed(play, key),
    )


def panel(play: InfinityPlay, character: str | None = None) -> Panel:
    if not play.fight.running:
        return Panel(acting=None, defending=())
    if character:
        return Panel(acting=_acting(play, character), defending=(_defending(play, character),))
    active = play.fight.active
    own = [each.character for each in order.present(play) if not play.by.gm and play.by.controls(play[each.character])]
    return Panel(
        acting=_acting(play, active) if active and play.by.controls(play[active]) else None,
        defending=tuple(_defending(play, key) for key in own if not derived.is_gone(play[key])),
    )
