"""What a weapon does in a character's hands: what it is rolled with, its damage cap and its range."""

from rules.games.infinity.derived import scores
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.rows import Weapon, WeaponForm
from rules.games.infinity.sheet.traits import Attribute, legend_level, triangular_number

USUAL_TRAITS: dict[WeaponForm, tuple[Attribute, str]] = {
    "unarmed": ("strength", "brawl"),
    "melee": ("strength", "weaponry"),
    "thrown": ("dexterity", "athletics"),
    "bow": ("dexterity", "archery"),
    "gun": ("dexterity", "firearms"),
}
RANGE_STEPS: dict[WeaponForm, int] = {"gun": 5, "bow": 8}


def weapons_of(character: InfinityCharacter, ruleset: InfinityRuleset) -> dict[str, Weapon]:
    """Returns the character's weapons by their row ids, and last the attack `unarmed`, which everyone has."""
    weapons = {weapon.id or "": weapon for weapon in character.sheet.weapons}
    weapons["unarmed"] = ruleset.unarmed
    return weapons


def traits_of(weapon: Weapon) -> tuple[Attribute, str]:
    """Returns the attribute and the skill that an attack with this weapon is rolled with."""
    usual_attribute, usual_skill = USUAL_TRAITS[weapon.form]
    return weapon.attribute or usual_attribute, weapon.skill or usual_skill


def damage_cap(character: InfinityCharacter, weapon: Weapon) -> int:
    """Returns the most damage that one attack can deal: the weapon's damage, the skill, and the force behind it."""
    attribute, skill = traits_of(weapon)
    strength = scores.attribute_score(character, "strength")

    if weapon.form == "gun":
        force = weapon.damage
    elif weapon.form == "bow":
        force = weapon.damage + weapon.draw
    elif weapon.form == "unarmed" and attribute != "strength":
        force = 0
    else:
        force = strength
    if attribute == "strength":
        force += triangular_number(legend_level(strength))
    return weapon.damage + scores.skill_level(character, skill) + force


def missing_strength(character: InfinityCharacter, weapon: Weapon) -> int:
    """Returns how much Strength an archer lacks for their bow. It is 0 for any other weapon."""
    if weapon.form != "bow":
        return 0
    return max(0, weapon.draw - scores.attribute_score(character, "strength"))


def most_range_steps(character: InfinityCharacter, weapon: Weapon) -> int:
    """Returns how many range steps a ranged weapon reaches. A thrown one reaches as many as the thrower's Strength."""
    if weapon.form in RANGE_STEPS:
        steps = RANGE_STEPS[weapon.form]
    else:
        steps = scores.attribute_score(character, "strength")
    return max(1, steps - missing_strength(character, weapon))
