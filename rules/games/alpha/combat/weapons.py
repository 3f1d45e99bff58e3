"""This module says which weapons a character has, what a hit with one does, and how a board affects it."""

from rules.board.targeting import Aim
from rules.core.effects import Term
from rules.errors import RuleError
from rules.games.alpha.effects import AlphaEffectBody
from rules.games.alpha.ruleset import WORDS, AlphaRuleset, Location
from rules.games.alpha.sheet import AlphaCharacter, Weapon
from rules.games.alpha.state import AlphaPlay


def weapons_of(character: AlphaCharacter, ruleset: AlphaRuleset) -> dict[str, Weapon]:
    """Returns the weapons on the sheet by their id, and then the bare hands that everyone has as "unarmed"."""
    weapons = {weapon.id or "": weapon for weapon in character.sheet.weapons}
    weapons["unarmed"] = ruleset.unarmed
    return weapons


def can_shoot(character: AlphaCharacter, ruleset: AlphaRuleset) -> bool:
    """Returns whether the character has a ranged weapon that is loaded."""
    weapons = (*character.sheet.weapons, ruleset.unarmed)
    return any(weapon.ranged and weapon.is_loaded for weapon in weapons)


def set_shots_fired(play: AlphaPlay, character_id: str, weapon: Weapon, fired: int) -> None:
    """Records on the sheet how many shots a weapon has fired since it was reloaded."""
    weapons = []
    for row in play[character_id].sheet.weapons:
        if row.id == weapon.id:
            row = row.but(fired=fired)
        weapons.append(row)
    play.change_sheet(character_id, weapons=tuple(weapons))


def damage_of_hit(rolled: int, location: Location, protection: int) -> int:
    """Returns the weapon's roll, multiplied for the location, less the target's armour."""
    return max(0, rolled * location.multiplier - protection)


def effects_of_hit(weapon: Weapon, location: Location, natural: int) -> list[AlphaEffectBody]:
    """Returns the effects that a hit puts on its target: the location's, and the weapon's if it is triggered."""
    effects = []
    if location.effect:
        effects.append(location.effect)
    if weapon.trigger and natural >= weapon.trigger.at:
        effects.append(weapon.trigger.effect)
    return effects


def board_obstacle(aim: Aim | None, weapon: Weapon) -> RuleError | None:
    """Returns the error that says why a weapon cannot attack, or None if it can. With no board, there is no aim."""
    if aim is None:
        return None
    if aim.clear and weapon.ranged and weapon.range:
        furthest = 2 * weapon.range
        if aim.metres > furthest:
            return RuleError("past_twice_the_range", weapon=weapon.name, most=furthest)
    return aim.obstacle(weapon.ranged)


def board_terms(aim: Aim | None, weapon: Weapon, ruleset: AlphaRuleset) -> list[Term]:
    """Returns the modifiers to an attack for long range, cover and darkness. With no board, there are none."""
    if aim is None:
        return []
    terms = []
    if weapon.ranged and weapon.range is not None and aim.metres > weapon.range:
        terms.append(Term(label=WORDS["long_range"], value=ruleset.board.long_range))
    if aim.cover:
        terms.append(Term(label=WORDS["in_cover"], value=ruleset.board.in_cover))
    if aim.dark:
        terms.append(Term(label=WORDS["in_the_dark"], value=ruleset.board.in_the_dark))
    return terms
