"""This module fires effects while the clock runs, for characters whose rounds no fight is counting."""

from rules.core.base import MILLION
from rules.core.commands.clock import character_step
from rules.core.figures import Step
from rules.core.text import phrase
from rules.core.time import effect_timing
from rules.core.time.clock import ROUNDS_A_MINUTE
from rules.dice.repeating import dice_in
from rules.games.alpha import derived, health
from rules.games.alpha.effects import AlphaEffect, Fire
from rules.games.alpha.ruleset import WORDS
from rules.games.alpha.sheet import AlphaCharacter
from rules.games.alpha.state import AlphaPlay
from rules.games.alpha.survival.drift import Drift, Push


def _times_fired(holder: AlphaCharacter, effect: AlphaEffect, minutes: int) -> int:
    """Returns how often an effect fires in the next so many minutes."""
    if effect.fire is None:
        return 0
    if effect.fire.when != "expiry":
        return effect_timing.rounds_at_work(holder, effect, minutes)
    rounds_left = effect_timing.rounds_left(holder, effect)
    if rounds_left and rounds_left <= minutes * ROUNDS_A_MINUTE:
        return 1
    return 0


def fired_each_round(holder: AlphaCharacter) -> list[Fire]:
    """Returns what fires in each round of the clock. In a fight nothing does, since the tracker runs its rounds."""
    if holder.encounter:
        return []
    return [effect.fire for effect in holder.effects if effect.fire and effect.fire.when != "expiry"]


def rolls_for_hp(holder: AlphaCharacter, minutes: int) -> bool:
    """Returns whether any dice will be rolled for damage or healing, so that the HP afterwards cannot be foretold."""
    for effect in holder.effects:
        if effect.fire is None or not _times_fired(holder, effect, minutes):
            continue
        for formula in (effect.fire.damage, effect.fire.heal):
            if formula and dice_in(formula):
                return True
    return False


def preview_steps(play: AlphaPlay, holder: AlphaCharacter, minutes: int) -> list[Step]:
    """Returns the lines of the preview that say what will fire. They name the dice, and do not roll them."""
    steps = []
    for effect in holder.effects:
        times = _times_fired(holder, effect, minutes)
        if effect.fire is None or not times:
            continue
        for kind, formula in effect.fire.formulas().items():
            outlook = phrase(WORDS[f"will_{kind}"], formula=formula.upper(), count=times)
            steps.append(character_step(play, holder.id, effect.name, outlook))
    return steps


def announce(play: AlphaPlay, holder: AlphaCharacter, minutes: int) -> None:
    """Gives the log one line for each effect that will fire round by round."""
    for effect in holder.effects:
        if effect.fire is None or effect.fire.when == "expiry":
            continue
        times = _times_fired(holder, effect, minutes)
        if times:
            readers = None if effect.public else holder.open_to
            play.emit("fired_by_the_clock", character=holder, effect=effect.name, count=times, only=readers)


def play_rounds(play: AlphaPlay, character_id: str, rounds: int, drift: Drift) -> None:
    """Fires a character's effects for some rounds in which none of them ends. The caller reports any stress."""
    holder = play[character_id]
    hp_pushes = []
    stress_pushes = []
    for fire in fired_each_round(holder):
        if fire.damage:
            hp_pushes.append(Push(fire.damage, "down"))
        if fire.heal:
            hp_pushes.append(Push(fire.heal, "up"))
        if fire.stress:
            stress_pushes.append(Push(fire.stress, "either"))

    if stress_pushes:
        stress = drift.after(holder.sheet.stress, MILLION, stress_pushes, rounds, holder.name)
        play.change_sheet(character_id, stress=stress)
    if hp_pushes:
        _push_hp(play, holder, hp_pushes, rounds, drift)


def _push_hp(play: AlphaPlay, holder: AlphaCharacter, pushes: list[Push], rounds: int, drift: Drift) -> None:
    """Deals or heals, in one step, what some rounds of damage and healing come to."""
    if any(push.direction == "up" for push in pushes):
        # Any healing forgets the damage beyond the maximum, even if the rounds come to no change in HP.
        play.change_sheet(holder.id, damage=derived.healable_damage(holder, play.ruleset))
    most_hp = max(0, derived.value(holder, play.ruleset, "HP"))
    hp_before = derived.hp(holder, play.ruleset)
    hp_after = drift.after(hp_before, most_hp, pushes, rounds, holder.name)
    if hp_after < hp_before:
        health.damage(play, holder.id, hp_before - hp_after)
    elif hp_after > hp_before:
        health.heal(play, holder.id, hp_after - hp_before)
