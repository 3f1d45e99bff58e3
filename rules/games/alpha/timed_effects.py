"""Effects that fire while the clock runs, where no tracker counts their rounds."""

from rules.core.base import MILLION
from rules.core.commands.clock import character_step
from rules.core.figures import Step
from rules.core.text import phrase
from rules.core.time import effect_timing
from rules.core.time.clock import ROUNDS_A_MINUTE
from rules.dice.repeating import dice_in
from rules.games.alpha import derived, health
from rules.games.alpha.drift import Drift, Push
from rules.games.alpha.effects import AlphaEffect, Fire
from rules.games.alpha.ruleset import WORDS
from rules.games.alpha.sheet import AlphaCharacter
from rules.games.alpha.state import AlphaPlay


def times_fired(holder: AlphaCharacter, effect: AlphaEffect, minutes: int) -> int:
    """Returns how often an effect fires in these minutes."""
    if effect.fire is None:
        return 0
    if effect.fire.when != "expiry":
        return effect_timing.rounds_at_work(holder, effect, minutes)
    left = effect_timing.rounds_left(holder, effect)
    return 1 if left and left <= minutes * ROUNDS_A_MINUTE else 0


def fired_each_round(holder: AlphaCharacter) -> list[Fire]:
    """Returns what fires in each round of the clock. A fight's rounds are the tracker's to run."""
    if holder.encounter:
        return []
    return [effect.fire for effect in holder.effects if effect.fire and effect.fire.when != "expiry"]


def rolls_for_hp(holder: AlphaCharacter, minutes: int) -> bool:
    """Whether nobody can say in advance what HP these minutes will leave."""
    for effect in holder.effects:
        if effect.fire and times_fired(holder, effect, minutes):
            formulas = (effect.fire.damage, effect.fire.heal)
            if any(formula and dice_in(formula) for formula in formulas):
                return True
    return False


def foretell(play: AlphaPlay, holder: AlphaCharacter, minutes: int) -> list[Step]:
    """Lines of the preview, which name the dice instead of rolling them."""
    steps = []
    for effect in holder.effects:
        times = times_fired(holder, effect, minutes)
        for kind in ("damage", "heal", "stress"):
            if times and (formula := getattr(effect.fire, kind)):
                shows = phrase(WORDS[f"will_{kind}"], formula=formula.upper(), count=times)
                steps.append(character_step(play, holder.id, effect.name, shows))
    return steps


def announce(play: AlphaPlay, holder: AlphaCharacter, minutes: int) -> None:
    """Gives the log one line for each effect that will fire round by round."""
    for effect in holder.effects:
        if effect.fire and effect.fire.when != "expiry" and (times := times_fired(holder, effect, minutes)):
            readers = None if effect.public else holder.open_to
            play.emit("fired_by_the_clock", character=holder, effect=effect.name, count=times, only=readers)


def play_rounds(play: AlphaPlay, character: str, rounds: int, drift: Drift) -> None:
    """Fires a character's effects for some rounds in which none ends. The caller reports any change of stress."""
    holder = play[character]
    on_hp: list[Push] = []
    on_stress: list[Push] = []
    for fire in fired_each_round(holder):
        if fire.damage:
            on_hp.append(Push(fire.damage, "down"))
        if fire.heal:
            on_hp.append(Push(fire.heal, "up"))
        if fire.stress:
            on_stress.append(Push(fire.stress, "either"))

    if on_stress:
        play.change_sheet(character, stress=drift.after(holder.sheet.stress, MILLION, on_stress, rounds, holder.name))
    if not on_hp:
        return
    most = max(0, derived.value(holder, "HP"))
    if any(push.direction == "up" for push in on_hp):
        # A maximum that has fallen may be below the damage taken. Healing still starts from 0 HP.
        play.change_sheet(character, damage=min(holder.sheet.damage, most))
    before = derived.hp(holder)
    after = drift.after(before, most, on_hp, rounds, holder.name)
    if after < before:
        health.damage(play, character, before - after)
    elif after > before:
        health.heal(play, character, after - before)
