"""Effects that fire while the clock runs, where no tracker counts their rounds."""

from rules import timing
from rules.alpha import derived, health
from rules.alpha.effects import AlphaEffect
from rules.alpha.ruleset import WORDS
from rules.alpha.sheet import AlphaCharacter
from rules.alpha.state import AlphaPlay
from rules.clock import ROUNDS_A_MINUTE
from rules.commands.clock import note
from rules.dice.repeating import dice_in, roll_repeatedly
from rules.figures import Step
from rules.text import phrase

MOST_MINUTES = 10
"""Of one advance, only these are played round by round. By then HP has long since stopped at 0 or at its maximum."""


def rounds_fired(holder: AlphaCharacter, effect: AlphaEffect, minutes: int) -> range:
    """The rounds of these minutes, counted from 0, in which an effect fires."""
    if effect.fire is None:
        return range(0)
    if effect.fire.when != "expiry":
        return range(timing.rounds_at_work(holder, effect, min(minutes, MOST_MINUTES)))
    left = timing.rounds_left(holder, effect)
    return range(left - 1, left) if left and left <= minutes * ROUNDS_A_MINUTE else range(0)


def fires_each_round(holder: AlphaCharacter) -> bool:
    return not holder.encounter and any(each.fire and each.fire.when != "expiry" for each in holder.effects)


def rolls_for_hp(holder: AlphaCharacter, minutes: int) -> bool:
    """Whether nobody can say in advance what HP these minutes will leave."""
    for effect in holder.effects:
        if effect.fire and rounds_fired(holder, effect, minutes):
            formulas = (effect.fire.damage, effect.fire.heal)
            if any(formula and dice_in(formula) for formula in formulas):
                return True
    return False


def foretell(play: AlphaPlay, holder: AlphaCharacter, minutes: int) -> list[Step]:
    """Lines of the preview, which name the dice instead of rolling them."""
    steps = []
    for effect in holder.effects:
        times = len(rounds_fired(holder, effect, minutes))
        for kind in ("damage", "heal", "stress"):
            if times and (formula := getattr(effect.fire, kind)):
                shows = phrase(WORDS[f"will_{kind}"], formula=formula.upper(), count=times)
                steps.append(note(play, holder.id, effect.name, shows))
    return steps


def _totals(play: AlphaPlay, formula: str | None, times: int) -> list[int]:
    return roll_repeatedly(formula, times, play.server_dice) if formula else [0] * times


def play_rounds(play: AlphaPlay, character: str, minutes: int) -> None:
    """Passes up to `MOST_MINUTES`. The log gets a line for each effect, and one for what they came to together."""
    holder, firings = play[character], []
    for place, effect in enumerate(holder.effects):
        rounds = rounds_fired(holder, effect, minutes)
        if effect.fire and rounds:
            formulas = (effect.fire.damage, effect.fire.heal, effect.fire.stress)
            rolled = [_totals(play, formula, len(rounds)) for formula in formulas]
            firings += [(number, place, *totals) for number, *totals in zip(rounds, *rolled, strict=True)]
            readers = None if effect.public else holder.open_to
            play.emit("fired_by_the_clock", character=holder, effect=effect.name, count=len(rounds), only=readers)

    hp, most, stress = derived.hp(holder), max(0, derived.value(holder, "HP")), holder.sheet.stress
    for _, _, damage, healing, strain in sorted(firings):
        hp = max(0, hp - max(0, damage))
        hp = min(most, hp + max(0, healing))
        stress = max(0, stress + strain)
    if hp < derived.hp(holder):
        health.damage(play, character, derived.hp(holder) - hp)
    elif hp > derived.hp(holder):
        health.heal(play, character, hp - derived.hp(holder))
    if stress != holder.sheet.stress:
        health.stress(play, character, stress - holder.sheet.stress)
    timing.pass_minutes(play, character, minutes, firing=False)
