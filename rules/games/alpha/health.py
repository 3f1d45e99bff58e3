"""HP, stress and corruption. The rules attach no outcome to their limits, so these only report reaching one."""

from rules.core.base import MILLION
from rules.dice.rolling import roll_formula
from rules.errors import RuleError
from rules.games.alpha import derived
from rules.games.alpha.effects import AlphaEffect
from rules.games.alpha.sheet import AlphaCharacter
from rules.games.alpha.state import AlphaPlay
from rules.tracker.order import tally


def announced_damage(target: AlphaCharacter, amount: int, lost: int) -> int:
    """What the table is told. Of a closed sheet that is the blow, since the loss would give its HP away."""
    return lost if target.open_to is None else amount


def damage(play: AlphaPlay, character: str, amount: int) -> int:
    """Deals damage, which stops at 0 HP, and returns what was lost."""
    before = derived.hp(play[character])
    lost = min(amount, before)
    hurt = play.change_sheet(character, damage=play[character].sheet.damage + lost)
    details = {"before": before, "after": before - lost}
    play.emit("damaged", character=hurt, amount=announced_damage(hurt, amount, lost), details=details)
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
    gained = details["after"] - details["before"]
    if healed.open_to is None:
        play.emit("healed", character=healed, amount=gained, details=details)
    else:
        play.emit("healed_unseen", character=healed, details={"amount": gained, **details})


def stress(play: AlphaPlay, character: str, amount: int) -> None:
    before = play[character]
    after = play.change_sheet(character, stress=min(MILLION, max(0, before.sheet.stress + amount)))
    play.emit("stressed", character=after, before=before.sheet.stress, after=after.sheet.stress, only=after.open_to)
    report_limits(play, before, after)


def corrupt(play: AlphaPlay, character: str, amount: int) -> None:
    before, was = play[character], play[character].sheet.corruption
    if not derived.is_old_human(before, play.ruleset):
        raise RuleError("no_corruption", character=before.name)
    after = play.change_sheet(character, corruption=min(MILLION, max(-MILLION, was + amount)))
    play.emit("corrupted", character=after, before=was, after=after.sheet.corruption, only=after.open_to)
    report_limits(play, before, after)


def report_limits(play: AlphaPlay, before: AlphaCharacter, after: AlphaCharacter) -> None:
    if before.sheet.stress < derived.value(after, "ST") <= after.sheet.stress:
        play.emit("at_stress_limit", character=after, only=after.open_to)
    if abs(before.sheet.corruption) <= derived.value(after, "COR") < abs(after.sheet.corruption):
        play.emit("abnormal", character=after, only=after.open_to)


def fire(play: AlphaPlay, character: str, effect: AlphaEffect) -> None:
    assert effect.fire
    readers = None if effect.public else play[character].open_to
    for formula, change in ((effect.fire.damage, damage), (effect.fire.heal, heal), (effect.fire.stress, stress)):
        if formula:
            rolled = roll_formula(formula, play.server_dice)
            play.emit("fired", character=play[character], effect=effect.name, dice=rolled.dice, only=readers)
            change(play, character, rolled.total if change is stress else max(0, rolled.total))
