"""This module builds the part of the fight panel in which a character takes their turn."""

from rules.board import targeting
from rules.board.standing import board_state_of
from rules.core.base import View
from rules.core.effects import total
from rules.core.remembered import remembered
from rules.core.text import Name
from rules.dice.odds import Odds
from rules.games.alpha.checks.odds import chance_of
from rules.games.alpha.combat import actions, attack, reactions
from rules.games.alpha.combat.weapons import board_obstacle, board_terms, weapons_of
from rules.games.alpha.sheet import Weapon
from rules.games.alpha.state import AlphaCombatant, AlphaPlay, combatant_of
from rules.tracker import order
from rules.views.targets import TargetOption, nearest_first, target_at


class WeaponOption(View):
    """This is a weapon that can be picked for an attack."""

    id: str
    name: Name
    damage: str
    shots: int | None
    shots_left: int | None
    reload: str
    may_reload: bool
    range: int | None = None


class Acting(View):
    """This is what a character can still do in their turn. `main`, `minor` and `move` count the actions left."""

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
    """The form starts with this weapon picked."""
    odds: Odds | None
    """These are the odds of that weapon against the first target."""
    chances: dict[str, dict[str, float]] = {}
    """These are the chances to hit, by target and then by weapon. A target whose sheet is closed is left out."""

    @property
    def may_attack(self) -> bool:
        return self.main > 0


@remembered
def weapon_option(weapon: Weapon, weapon_id: str, may_reload: bool) -> WeaponOption:
    return WeaponOption(
        id=weapon_id,
        name=weapon.name,
        damage=weapon.damage.upper(),
        shots=weapon.shots,
        shots_left=weapon.shots_left,
        reload=weapon.reload,
        may_reload=may_reload,
        range=weapon.range if weapon.ranged else None,
    )


def _targets_in_order(play: AlphaPlay, attacker: AlphaCombatant, engaged_ids: list[str]) -> list[AlphaCombatant]:
    """Returns everyone else who can act and whom the viewer can see, with the likeliest target first."""
    targets = []
    for combatant in order.seen(play):
        if combatant.character != attacker.character and order.can_act(play, combatant):
            targets.append(combatant)

    def unlikeliness(target: AlphaCombatant) -> tuple[bool, bool, bool]:
        is_ally = target.side == attacker.side
        is_in_another_zone = target.zone != attacker.zone
        is_not_engaged = target.character not in engaged_ids
        return is_ally, is_in_another_zone, is_not_engaged

    targets.sort(key=unlikeliness)
    return nearest_first(play, attacker, targets)


def _suggested_weapon(
    play: AlphaPlay, attacker_id: str, weapons: dict[str, Weapon], targets: list[AlphaCombatant]
) -> str:
    """Returns the id of the first loaded weapon that reaches the first target, or else of the first loaded one."""
    loaded_ids = [weapon_id for weapon_id, weapon in weapons.items() if weapon.is_loaded]
    if targets:
        aim = targeting.aim(play, attacker_id, targets[0].character)
        for weapon_id in loaded_ids:
            if board_obstacle(aim, weapons[weapon_id]) is None:
                return weapon_id
    return loaded_ids[0]


def _chances_to_hit(
    play: AlphaPlay, attacker_id: str, weapons: dict[str, Weapon], targets: list[AlphaCombatant]
) -> dict[str, dict[str, float]]:
    """Returns the chances by target and then by weapon. It leaves out closed sheets, and attacks that are blocked."""
    # The attacker's side is the same against every target, and a target's side is the same for every weapon.
    checks = {weapon_id: attack.attacker_check(play, attacker_id, weapon) for weapon_id, weapon in weapons.items()}
    chances = {}
    for target in targets:
        target_id = target.character
        if not play.by.reads(play[target_id]):
            continue
        target_modifier = total(attack.target_terms(play, target_id))
        aim = targeting.aim(play, attacker_id, target_id)
        chances_by_weapon = {}
        for weapon_id, weapon in weapons.items():
            if board_obstacle(aim, weapon) is None:
                board_modifier = total(board_terms(aim, weapon, play.ruleset))
                chances_by_weapon[weapon_id] = chance_of(checks[weapon_id], target_modifier + board_modifier)
        chances[target_id] = chances_by_weapon
    return chances


def acting_for(play: AlphaPlay, character_id: str, in_turn: bool) -> Acting:
    """Returns what a character can still do in this round, with the targets and the odds that the viewer may know.

    Someone who has spent the attack of their own turn is offered no targets, unless a board is there to label them.
    """
    attacker = combatant_of(play, character_id)
    actions_left = actions.all_actions_left(play, character_id)
    engaged_ids = reactions.engaged_with(play, character_id)
    targets = _targets_in_order(play, attacker, engaged_ids)
    is_engaged = any(target.character in engaged_ids for target in targets)
    if in_turn and not actions_left["main"] and board_state_of(play) is None:
        targets = []
    weapons = weapons_of(play[character_id], play.ruleset)
    suggested_id = _suggested_weapon(play, character_id, weapons, targets)
    chances = _chances_to_hit(play, character_id, weapons, targets)

    target_options = []
    for target in targets:
        chances_by_weapon = chances.get(target.character, {})
        target_options.append(target_at(play, attacker, target, chances_by_weapon.get(suggested_id)))

    weapon_options = []
    for weapon_id, weapon in weapons.items():
        may_reload = weapon.can_be_reloaded and actions_left[weapon.reload] > 0
        weapon_options.append(weapon_option(weapon, weapon_id, may_reload))

    odds = None
    if targets:
        odds = attack.Strike(play, character_id, targets[0].character, weapons[suggested_id]).odds()

    return Acting(
        id=character_id,
        name=play[character_id].name,
        main=actions_left["main"],
        minor=actions_left["minor"],
        move=actions_left["move"],
        speed=actions.speed(play, character_id),
        metres_left=attacker.metres_left,
        engaged=is_engaged,
        zone=attacker.zone,
        targets=tuple(target_options),
        weapons=tuple(weapon_options),
        weapon=suggested_id,
        odds=odds,
        chances=chances,
    )
