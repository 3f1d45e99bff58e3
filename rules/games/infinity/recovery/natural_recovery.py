"""Natural recovery, with its kept progress and faster rates."""

from math import ceil
from typing import Any

from rules.core.text import phrase
from rules.core.time.clock import DAY, span
from rules.games.infinity import costs, danger, derived, health
from rules.games.infinity.chapters import ailments
from rules.games.infinity.recovery import energy_recovery
from rules.games.infinity.sheet import InfinityCharacter, Progress
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.traits import WORDS, Attribute
from rules.games.infinity.wounds import LIGHTEST_FIRST, Wound

NEEDS: dict[Wound, Progress] = {
    "B": Progress(minutes=15),
    "L": Progress(minutes=2 * DAY, rests=2),
    "A": Progress(minutes=7 * DAY, rests=7),
}


def needs(character: InfinityCharacter, wound: Wound) -> Progress:
    rate, usual = character.sheet.recovery_rate, NEEDS[wound]
    return Progress(minutes=ceil(usual.minutes / rate), rests=ceil(usual.rests / rate))


def mend(
    play: InfinityPlay, character: str, minutes: int, rests: int, only: Wound | None, waking: bool = False
) -> None:
    """Waking hours count toward the days that an L or an A needs, and do nothing for a B."""
    current = play[character]
    track, progress, steps = derived.track(current), dict(current.sheet.progress), []
    spent: dict[str, Any] = {"minutes": minutes, "span": span(minutes), "rests": rests}
    for wound in LIGHTEST_FIRST:
        if not track.of(wound) or only not in (None, wound) or (waking and wound == "B"):
            continue
        need, kept = needs(current, wound), progress.get(wound, Progress())
        time, sleeps = kept.minutes + minutes, kept.rests + rests
        mended = min(track.of(wound), time // need.minutes, sleeps // need.rests if need.rests else time)
        time, sleeps = time - mended * need.minutes, sleeps - mended * need.rests
        # Days without sleep, or sleep without days, count toward the next point only.
        progress[wound] = Progress(minutes=min(time, need.minutes), rests=min(sleeps, need.rests))
        track = track.turn(mended, (wound, "P"))
        steps.append(health.step(phrase(WORDS["step_mends"], count=mended, wound=wound, **dict(need)), track))
        if play.ruleset.one_kind_at_a_time:
            if track.of(wound):
                break
            minutes, rests = min(time, minutes), min(sleeps, rests)
    play.change_sheet(character, progress=progress)
    if not waking or track != derived.track(current):
        health.change(play, character, track, "rested", steps, **spent)


def sleep(play: InfinityPlay, character: str, rests: int, first: Attribute | None) -> None:
    """Each long rest gives back one willpower, and one point of one attribute."""
    before = play[character]
    damage, left = dict(before.sheet.attribute_damage), rests
    for name in sorted(damage, key=lambda name: name != first):
        healed = min(left, damage[name])
        damage[name], left = damage[name] - healed, left - healed
    spent = max(0, min(before.sheet.willpower_spent, derived.value(before, "willpower")) - rests)
    play.change_sheet(
        character, attribute_damage={name: lost for name, lost in damage.items() if lost}, willpower_spent=spent
    )
    health.reconcile(play, before, character)


def rest(
    play: InfinityPlay,
    character: str,
    minutes: int,
    rests: int,
    only: Wound | None = None,
    first: Attribute | None = None,
    condition: str | None = None,
) -> None:
    danger.withdraw_offer(play, character)
    mend(play, character, minutes, rests, only)
    sleep(play, character, rests, first)
    ailments.rest(play, character, minutes, rests, condition)
    energy_recovery.pass_time(play, character, minutes, resting=True)
    if rests:
        energy_recovery.refill(play, character, "each_long_rest", rests)
        costs.renew(play, character, "a_scene", "a_day")
    if care := play[character].care:
        play.put(play[character].but(care=care.but(rested=care.rested + minutes)))
