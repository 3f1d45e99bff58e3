"""HP, stress and corruption. The rules attach no outcome to their limits, so these only report reaching one."""

from rules.alpha import derived
from rules.alpha.effects import AlphaEffect
from rules.alpha.state import AlphaPlay
from rules.base import MILLION
from rules.dice.rolling import roll_formula
from rules.errors import RuleError
from rules.tracker.order import tally


def damage(play: AlphaPlay, character: str, amount: int) -> int:
    """Deals damage, which stops at 0 HP, and returns what was lost."""
    before = derived.hp(play[character])
    lost = min(amount, before)
    hurt = play.change_sheet(character, damage=play[character].sheet.damage + lost)
    play.emit("damaged", character=hurt, amount=amount, details={"before": before, "after": before - lost})
    if lost and lost == before:
        play.emit("at_zero", character=hurt)
    tally(play, character, taken=lost)
    return lost


def heal(play: AlphaPlay, character: str, amount: int) -> None:
    before = play[character]
    # A maximum that has fallen may be below the damage taken; healing still starts from 0 HP.
    taken = min(before.sheet.damage, max(0, derived.value(before, "HP"))) if amount else before.sheet.damage
    healed = play.change_sheet(character, damage=max(0, taken - amount))
    details = {"before": derived.hp(before), "after": derived.hp(healed)}
    play.emit("healed", character=healed, amount=amount, details=details)


def stress(play: AlphaPlay, character: str, amount: int) -> None:
    before = play[character].sheet.stress
    after = play.change_sheet(character, stress=min(MILLION, max(0, before + amount)))
    play.emit("stressed", character=after, before=before, after=after.sheet.stress, only=after.open_to)
    if before < derived.value(after, "ST") <= after.sheet.stress:
        play.emit("at_stress_limit", character=after, only=after.open_to)


def corrupt(play: AlphaPlay, character: str, amount: int) -> None:
    before = derived.corruption(play[character], play.ruleset)
    if before is None:
        raise RuleError("no_corruption", character=play[character].name)
    after = play.change_sheet(character, corruption=min(MILLION, max(-MILLION, before.current + amount)))
    play.emit("corrupted", character=after, before=before.current, after=after.sheet.corruption, only=after.open_to)
    if before.normal and abs(after.sheet.corruption) > before.tolerance:
        play.emit("abnormal", character=after, only=after.open_to)


def fire(play: AlphaPlay, character: str, effect: AlphaEffect) -> None:
    assert effect.fire
    readers = None if effect.public else play[character].open_to
    for formula, change in ((effect.fire.damage, damage), (effect.fire.heal, heal), (effect.fire.stress, stress)):
        if formula:
            rolled = roll_formula(formula, play.server_dice)
            play.emit("fired", character=play[character], effect=effect.name, dice=rolled.dice, only=readers)
            change(play, character, rolled.total if change is stress else max(0, rolled.total))
