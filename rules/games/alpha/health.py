"""This module changes HP, stress and corruption.

The rules do not say what happens at the limit of a gauge. So reaching one is only reported, and the rest is the GM's.
"""

from rules.core.base import MILLION
from rules.dice.rolling import roll_formula
from rules.errors import RuleError
from rules.games.alpha import derived
from rules.games.alpha.effects import AlphaEffect
from rules.games.alpha.sheet import AlphaCharacter
from rules.games.alpha.state import AlphaPlay
from rules.tracker.order import tally


def announced_damage(target: AlphaCharacter, amount: int, hp_lost: int) -> int:
    """Returns the damage that the table is told of.

    If the sheet is closed to some players, that is the whole blow, since the real loss could give its HP away.
    """
    everyone_reads_the_sheet = target.open_to is None
    return hp_lost if everyone_reads_the_sheet else amount


def damage(play: AlphaPlay, character_id: str, amount: int) -> int:
    """Deals damage, which stops at 0 HP. Returns the HP that was really lost."""
    character = play[character_id]
    hp_before = derived.hp(character, play.ruleset)
    hp_lost = min(amount, hp_before)
    hp_after = hp_before - hp_lost

    character = play.change_sheet(character_id, damage=character.sheet.damage + hp_lost)
    announced = announced_damage(character, amount, hp_lost)
    play.emit("damaged", character=character, amount=announced, details={"before": hp_before, "after": hp_after})
    if hp_lost and hp_after == 0:
        play.emit("at_zero", character=character)
    tally(play, character_id, taken=hp_lost)
    return hp_lost


def heal(play: AlphaPlay, character_id: str, amount: int) -> None:
    """Gives HP back, up to the maximum. Only those who may read the sheet are told how much."""
    character = play[character_id]
    hp_before = derived.hp(character, play.ruleset)
    damage_left = character.sheet.damage
    if amount:
        damage_left = max(0, derived.healable_damage(character, play.ruleset) - amount)

    character = play.change_sheet(character_id, damage=damage_left)
    hp_after = derived.hp(character, play.ruleset)
    hp_gained = hp_after - hp_before
    details = {"before": hp_before, "after": hp_after}
    if character.open_to is None:
        play.emit("healed", character=character, amount=hp_gained, details=details)
    else:
        play.emit("healed_unseen", character=character, details={"amount": hp_gained, **details})


def stress(play: AlphaPlay, character_id: str, amount: int) -> None:
    """Adds stress, or relieves it if the amount is negative. Stress never falls below 0."""
    before = play[character_id]
    new_stress = min(MILLION, max(0, before.sheet.stress + amount))
    after = play.change_sheet(character_id, stress=new_stress)
    play.emit("stressed", character=after, before=before.sheet.stress, after=new_stress, only=after.open_to)
    report_limits(play, before, after)


def check_has_corruption(play: AlphaPlay, character_id: str) -> None:
    """Raises RuleError unless the character is an Old Human."""
    character = play[character_id]
    if not derived.is_old_human(character, play.ruleset):
        raise RuleError("no_corruption", character=character.name)


def corrupt(play: AlphaPlay, character_id: str, amount: int) -> None:
    """Moves corruption either way. Raises RuleError unless the character is an Old Human."""
    check_has_corruption(play, character_id)
    before = play[character_id]
    new_corruption = min(MILLION, max(-MILLION, before.sheet.corruption + amount))
    after = play.change_sheet(character_id, corruption=new_corruption)
    play.emit("corrupted", character=after, before=before.sheet.corruption, after=new_corruption, only=after.open_to)
    report_limits(play, before, after)


def report_limits(play: AlphaPlay, before: AlphaCharacter, after: AlphaCharacter) -> None:
    """Tells the log if a change has brought a character to the stress limit, or made their corruption abnormal."""
    stress_limit = derived.value(after, play.ruleset, "ST")
    if before.sheet.stress < stress_limit <= after.sheet.stress:
        play.emit("at_stress_limit", character=after, only=after.open_to)
    tolerance = derived.value(after, play.ruleset, "COR")
    if abs(before.sheet.corruption) <= tolerance < abs(after.sheet.corruption):
        play.emit("abnormal", character=after, only=after.open_to)


def fire(play: AlphaPlay, character_id: str, effect: AlphaEffect) -> None:
    """Rolls an effect's damage, healing and stress, and applies them to its holder."""
    assert effect.fire
    readers = None if effect.public else play[character_id].open_to
    for kind, formula in effect.fire.formulas().items():
        rolled = roll_formula(formula, play.server_dice)
        play.emit("fired", character=play[character_id], effect=effect.name, dice=rolled.dice, only=readers)
        # A total below 0 relieves stress, but it does not turn damage into healing or healing into damage.
        if kind == "damage":
            damage(play, character_id, max(0, rolled.total))
        elif kind == "heal":
            heal(play, character_id, max(0, rolled.total))
        else:
            stress(play, character_id, rolled.total)
