"""What the viewer may do in an Alpha fight right now."""

from functools import lru_cache

from rules.core.base import View
from rules.core.effects import total
from rules.core.text import Name, phrase, signed
from rules.dice.odds import Odds
from rules.games.alpha import actions, checks
from rules.games.alpha.attack import Strike, obstacle, situation, weapons_of
from rules.games.alpha.derived import value
from rules.games.alpha.ruleset import WORDS, Stance
from rules.games.alpha.sheet import Weapon
from rules.games.alpha.state import AlphaCombatant, AlphaPlay, Declaration, Offer
from rules.tracker import order
from rules.views.targets import TargetOption, nearest_first, target_at


class LocationOption(View):
    id: str
    name: Name
    threshold: int


class StanceOption(View):
    id: str
    name: Name
    does: tuple[Name, ...]
    careful_only: bool
    fixed_locations: bool
    overwatch: bool = False
    thresholds: tuple[LocationOption, ...] = ()
    """Only where the stance moves them."""


class Declarer(View):
    id: str
    name: str
    due: bool
    suggested: Declaration
    movement: str
    locations: tuple[str, ...]
    """The suggested order, with a place for every location."""
    last: Name | None
    queued: Name | None
    MOV: int
    cMOV: int
    can_shoot: bool = True


class Declaring(View):
    now: bool
    """False outside the stance step, when a stance can only be queued for the next round."""
    declarers: tuple[Declarer, ...]
    foes: tuple[str, ...]
    """For the GM: all who can be given one queued stance together."""
    stances: tuple[StanceOption, ...]


class WeaponOption(View):
    id: str
    name: Name
    damage: str
    shots: int | None
    shots_left: int | None
    reload: str
    may_reload: bool
    range: int | None = None


class Acting(View):
    id: str
    name: str
    main: int
    minor: int
    move: int
    speed: int
    metres_left: float = 0
    engaged: bool
    zone: str | None
    targets: tuple[TargetOption, ...]
    weapons: tuple[WeaponOption, ...]
    weapon: str
    """The one to start from."""
    odds: Odds | None
    chances: dict[str, dict[str, float]] = {}
    """By target, then by weapon. A target whose sheet is closed is left out."""

    @property
    def may_attack(self) -> bool:
        return self.main > 0


class OfferView(View):
    kind: str
    title: Name
    character: str
    target: str
    weapons: tuple[WeaponOption, ...]


class Panel(View):
    declaring: Declaring | None
    acting: Acting | None
    offers: tuple[OfferView, ...]
    declared: tuple[Name, ...] = ()
    locations: tuple[LocationOption, ...]


def _does(stance: Stance) -> tuple[Name, ...]:
    numbers = ("attack", "incoming_attack", "thresholds", "main_actions", "moves")
    changes = [(WORDS[name], getattr(stance, name)) for name in numbers]
    flags = [
        WORDS[f"stance_{name}"] for name in ("careful_only", "fixed_locations", "overwatch") if getattr(stance, name)
    ]
    does = (*(phrase(WORDS["adjusts"], name=name, by=signed(by)) for name, by in changes if by), *flags)
    return does or (WORDS["no_change"],)


def _locations(play: AlphaPlay, moved_by: int = 0) -> tuple[LocationOption, ...]:
    known = play.ruleset.locations.items()
    return tuple(LocationOption(id=key, name=each.name, threshold=each.threshold + moved_by) for key, each in known)


def _declarer(play: AlphaPlay, each: AlphaCombatant, due: bool) -> Declarer:
    character, stances = play[each.character], play.ruleset.stances
    last = each.declared or each.last
    last = last if last and last.stance in stances else None
    plain = Declaration(stance=next(iter(stances)), movement="full", locations=tuple(play.ruleset.locations))
    suggested = each.queued or last or plain
    # Careful movement that a stance imposed is no preference to carry over to another.
    imposed = actions.stance_in(play.ruleset, suggested).careful_only
    places = len(play.ruleset.locations)
    return Declarer(
        id=character.id,
        name=character.name,
        due=due,
        suggested=suggested,
        movement="full" if imposed else suggested.movement or "full",
        locations=(*(suggested.locations or ()), *["torso"] * places)[:places],
        last=stances[last.stance].name if last else None,
        queued=actions.stance_in(play.ruleset, each.queued).name if each.queued else None,
        MOV=max(0, value(character, "MOV")),
        cMOV=max(0, value(character, "cMOV")),
        can_shoot=actions.can_shoot(play, character.id),
    )


def _declaring(play: AlphaPlay) -> Declaring | None:
    now = play.fight.phase == "stance"
    standing = [each.character for each in order.present(play) if order.can_act(play, each)]
    awaited = actions.to_declare(play) if now else standing
    mine = [character for character in awaited if play.by.controls(play[character])]
    if not mine or play.fight.phase in ("wrap_up", "closed"):
        return None
    # The GM is shown one form, for whoever is due; anyone else is reached through their row.
    shown = mine[: int(now)] if play.by.gm else mine
    return Declaring(
        now=now,
        declarers=tuple(_declarer(play, actions.entry(play, c), now and c == awaited[0]) for c in shown),
        foes=tuple(character for character in mine if play.by.gm and play[character].npc),
        stances=_stances(play),
    )


@lru_cache(maxsize=256)
def _stance_option(key: str, stance: Stance, thresholds: tuple[LocationOption, ...]) -> StanceOption:
    return StanceOption(
        id=key,
        name=stance.name,
        does=_does(stance),
        careful_only=stance.careful_only,
        fixed_locations=stance.fixed_locations,
        overwatch=stance.overwatch,
        thresholds=thresholds,
    )


def _stances(play: AlphaPlay) -> tuple[StanceOption, ...]:
    return tuple(
        _stance_option(key, stance, _locations(play, stance.thresholds) if stance.thresholds else ())
        for key, stance in play.ruleset.stances.items()
    )


def _weapon(key: str, weapon: Weapon, may_reload: bool = False) -> WeaponOption:
    return WeaponOption(
        id=key,
        name=weapon.name,
        damage=weapon.damage.upper(),
        shots=weapon.shots,
        shots_left=weapon.shots_left,
        reload=weapon.reload,
        may_reload=may_reload and bool(weapon.shots and weapon.fired),
        range=weapon.range if weapon.ranged else None,
    )


def _chances(play: AlphaPlay, attacker: str, targets: list[AlphaCombatant]) -> dict[str, dict[str, float]]:
    """By target, then by weapon. The attacker's side is the same for every target, and a target's for every weapon."""
    weapons = weapons_of(play[attacker], play.ruleset)
    readable = [each.character for each in targets if play.by.reads(play[each.character])]
    own_sides = {key: Strike(play, attacker, attacker, weapon).own_side() for key, weapon in weapons.items()}
    chances = {}
    for target in readable:
        strike = Strike(play, attacker, target, play.ruleset.unarmed)
        exposure, aim = total(strike.exposure()), strike.aim
        chances[target] = {
            key: checks.chance(own, exposure + (total(situation(aim, weapons[key], play.ruleset)) if aim else 0))
            for key, own in own_sides.items()
            if not (aim and obstacle(aim, weapons[key]))
        }
    return chances


def _acting(play: AlphaPlay, character: str) -> Acting:
    me, weapons = actions.entry(play, character), weapons_of(play[character], play.ruleset)
    engaged = actions.engaged_with(play, character)
    others = [each for each in order.seen(play) if each.character != character and order.can_act(play, each)]
    others.sort(key=lambda each: (each.side == me.side, each.zone != me.zone, each.character not in engaged))
    others = nearest_first(play, me, others)
    loaded = [key for key, weapon in weapons.items() if weapon.shots_left != 0]
    reaching = (key for key in loaded if not Strike(play, character, others[0].character, weapons[key]).obstacle())
    ready = next(reaching, loaded[0]) if others else loaded[0]
    chances = _chances(play, character, others)
    left = {kind: actions.actions_left(play, character, kind) for kind in actions.GRANTS}
    return Acting(
        id=character,
        name=play[character].name,
        **left,
        speed=actions.speed(play, character),
        metres_left=me.metres_left,
        engaged=any(each.character in engaged for each in others),
        zone=me.zone,
        targets=tuple(target_at(play, me, each, chances.get(each.character, {}).get(ready)) for each in others),
        weapons=tuple(_weapon(key, weapon, left[weapon.reload] > 0) for key, weapon in weapons.items()),
        weapon=ready,
        odds=Strike(play, character, others[0].character, weapons[ready]).odds() if others else None,
        chances=chances,
    )


def _offer(play: AlphaPlay, offer: Offer) -> OfferView:
    weapons = weapons_of(play[offer.character], play.ruleset).items()
    names = {"character": play[offer.character].name, "target": play[offer.target].name}
    return OfferView(
        kind=offer.kind,
        title=phrase(WORDS[f"{offer.kind}_offer"], **names),
        character=offer.character,
        target=offer.target,
        weapons=tuple(
            _weapon(key, weapon) for key, weapon in weapons if offer.takes(weapon) and weapon.shots_left != 0
        ),
    )


def _declared(play: AlphaPlay, each: AlphaCombatant) -> Name:
    stance = actions.stance_in(play.ruleset, each.declared)
    return phrase(WORDS["in_stance"], name=play[each.character].name, stance=stance.name)


def panel(play: AlphaPlay, character: str | None = None) -> Panel:
    """With a `character`, the GM's panel for acting or declaring for it out of turn."""
    if character:
        now = play.fight.phase == "stance" and actions.entry(play, character).declared is None
        declarers = (_declarer(play, actions.entry(play, character), due=now),)
        declaring = Declaring(now=now, declarers=declarers, foes=(), stances=_stances(play))
        acting = _acting(play, character) if play.fight.running else None
        return Panel(declaring=declaring, acting=acting, offers=(), locations=_locations(play))
    active = play.fight.active
    offers = (_offer(play, each) for each in actions.open_offers(play) if play.by.controls(play[each.character]))
    return Panel(
        declaring=_declaring(play),
        acting=_acting(play, active) if active and play.by.controls(play[active]) else None,
        offers=tuple(offer for offer in offers if offer.weapons),
        declared=tuple(
            _declared(play, each) for each in order.seen(play) if each.declared and play.fight.phase == "stance"
        ),
        locations=_locations(play),
    )
