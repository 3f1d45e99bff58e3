"""This view shows what each of a character's weapons rolls, for the sheet."""

from rules.core.base import View
from rules.games.infinity.checks import pools
from rules.games.infinity.combat import weapon_stats
from rules.games.infinity.combat.attack import weapon_pool
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.rows import Weapon


class WeaponAttack(View):
    """This says what a weapon rolls, before any target is counted."""

    weapon: Weapon
    attribute: str
    skill: str
    dice: int
    modifier: int
    """A plain check of the attribute and the skill needs this modifier to have as many dice."""


def _weapon_attack(character: InfinityCharacter, weapon: Weapon) -> WeaponAttack:
    attribute, skill = weapon_stats.traits_of(weapon)
    dice = weapon_pool(character, weapon, prone=False).size
    plain_dice = pools.pool_for(character, attribute, skill).size
    return WeaponAttack(weapon=weapon, attribute=attribute, skill=skill, dice=max(0, dice), modifier=dice - plain_dice)


def weapon_attacks(character: InfinityCharacter) -> dict[str, WeaponAttack]:
    """Returns the attack of each weapon on the sheet, by the id of its row."""
    return {weapon.id or "": _weapon_attack(character, weapon) for weapon in character.sheet.weapons}
