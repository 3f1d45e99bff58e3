"""Burning, bleeding and fast healing while the clock runs, where no tracker counts their rounds."""

from rules import timing
from rules.clock import ROUNDS_A_MINUTE
from rules.forecast.quiet import QuietPlay
from rules.infinity import conditions, derived, health, wounds
from rules.infinity.sheet import InfinityCharacter
from rules.infinity.state import InfinityPlay

MOST_ROUNDS = 100
"""Of one advance, no more rounds of harm than these are played one by one, since other tables wait for it."""


def in_peril(character: InfinityCharacter) -> bool:
    return derived.status(character) in ("dying", "dead")


def _ratings(character: InfinityCharacter, minutes: int) -> list[tuple[int, int]]:
    """Each source of fast healing, with the number of rounds that it lasts."""
    sources = []
    for held in character.sheet.holdings:
        ratings = (held.fast_healing, held.regeneration) if held.worn and held.count else ()
        sources += [(rating, minutes * ROUNDS_A_MINUTE) for rating in ratings if rating]
    for effect in character.effects:
        for rating in filter(None, (effect.fast_healing, effect.regeneration)):
            sources.append((rating, timing.rounds_at_work(character, effect, minutes)))
    return sources


def _heal(play: InfinityPlay, character: str, sources: list[tuple[int, int]], start: int, end: int) -> None:
    """From the round `start` up to the round `end`, with each source dropping out as it runs out."""
    current = play[character]
    if not sources or derived.is_gone(current):
        return
    track = before = derived.track(current)
    for stop in sorted({min(end, rounds) for _, rounds in sources if rounds > start}):
        ratings = [rating for rating, rounds in sources if rounds >= stop]
        track = wounds.fast_healed_for(track, ratings, stop - start, health.healing_order(current))
        start = stop
    if track != before:
        health.change(play, character, track, "fast_healed")


def _suffer(play: InfinityPlay, character: str, sources: list[tuple[int, int]], rounds: int) -> int:
    """Plays rounds until the harm is over or someone must step in, and returns how many."""
    played = 0
    for _ in range(MOST_ROUNDS):
        before = play[character]
        conditions.clot(play, character)
        health.suffer_conditions(play, character)
        _heal(play, character, sources, played, played + 1)
        after = play[character]
        if after.sheet == before.sheet and not conditions.may_clot(after):
            # Harm and healing cancel out, and will until a source runs out.
            played = min((last for _, last in sources if last > played), default=rounds)
        else:
            played += 1
        if played == rounds or in_peril(after) or derived.is_gone(after) or not conditions.harming(after):
            break
    return played


def play_rounds(play: InfinityPlay, character: str, minutes: int) -> None:
    """The rounds of harm are played without a log, which then gets one line for them all."""
    before, rounds, played = play[character], minutes * ROUNDS_A_MINUTE, 0
    if before.encounter or derived.is_gone(before):
        return
    sources = _ratings(before, minutes)
    if conditions.harming(before) and (sources or not in_peril(before)):
        quiet: InfinityPlay = QuietPlay(play.game, play.world, play.ruleset, play.server_dice, play.by)
        played = _suffer(quiet, character, sources, rounds)
        after = play.put(quiet[character])
        details = {"before": str(derived.track(before)), "after": str(derived.track(after)), "rounds": played}
        play.emit("suffered", character=after, details=details)
        for condition in conditions.harming(before):
            if condition.kind and not conditions.worst(after, condition.kind):
                play.emit("relieved", character=after, name=condition.name)
        health.settle(play, before, character)
    _heal(play, character, sources, played, rounds)
