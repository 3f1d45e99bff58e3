"""One character's time on the clock.

Every minute is alike: ten rounds of harm, fast healing and thawing, and then a minute of natural recovery. Minutes are
taken together only up to the next thing that could change the ones after it: a save, a long rest or an effect's end.
So an hour comes to the same whether it is passed whole or in parts.
"""

from collections import Counter
from typing import Any

from rules.core.events import Event
from rules.core.text import phrase
from rules.core.time import effect_timing
from rules.core.time.clock import HOUR, span
from rules.core.time.rests import minutes_to_waking
from rules.games.infinity import conditions, derived, health, timed_effects
from rules.games.infinity.chapters import genes
from rules.games.infinity.recovery import energy_recovery, natural_recovery
from rules.games.infinity.recovery.condition_recovery import Easing
from rules.games.infinity.sheet import Progress
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.traits import WORDS
from rules.games.infinity.wounds import LIGHTEST_FIRST, Track, Wound

LONG_REST = 8 * HOUR


def _is_summed_up(event: Event) -> bool:
    return event.code == "rested" or event.code.startswith("now_")


def _merge_repeats(events: list[Event]) -> list[Event]:
    """Returns the events with one line for each condition that has eased, and one for each pool that has refilled."""
    others = []
    conditions_eased: dict[str, Event] = {}
    pools_refilled: dict[str, Event] = {}
    for event in events:
        name = str(event.values.get("name"))
        if event.code in ("eased", "relieved"):
            conditions_eased[name] = event
        elif event.code == "energy":
            first = pools_refilled.get(name, event)
            pools_refilled[name] = event.but(values=event.values | {"before": first.values["before"]})
        else:
            others.append(event)
    return [*others, *conditions_eased.values(), *pools_refilled.values()]


class Recovery:
    """Passes time for one character, and sums it up in a few lines of the log."""

    def __init__(self, play: InfinityPlay, character: str, rested: int | None) -> None:
        """`rested` is how long they have been resting already, or None if they do not rest."""
        self.play = play
        self.character = character
        self.before = play[character]
        self.rested = rested
        self.mends = not self.before.sheet.object and (rested is not None or not self.before.npc)
        self.rounds = timed_effects.Rounds(play, character)
        self.easing = Easing(play, character)
        self.long_rests = 0
        self.died_at: int | None = None
        self.mended: Counter[Wound] = Counter()
        self.track_before_mending: Track | None = None
        self.track_after_mending: Track | None = None

    def live(self, minutes: int) -> None:
        first_event = len(self.play.events)
        self._calm_down()
        self._note_a_death(passed=0)
        left = minutes
        while left:
            if self.rounds.are_idle():
                step = self._idle_minutes(left)
                effect_timing.pass_minutes(self.play, self.character, step)
            else:
                step = 1
                self.rounds.play_a_minute()
            self.easing.thaw(step)
            self._recover(step)
            left -= step
            self._note_a_death(passed=minutes - left)
        self._report(first_event, minutes)

    def _calm_down(self) -> None:
        if not self.before.encounter:
            genes.calm_down(self.play, self.character)

    def _note_a_death(self, passed: int) -> None:
        if self.died_at is None and derived.is_gone(self.play[self.character]):
            self.died_at = self.play.clock.minutes + passed

    def _idle_minutes(self, most: int) -> int:
        """Returns how many minutes can be taken together. An effect's last minute is always taken alone."""
        current = self.play[self.character]
        limits = [most]
        if to_next_end := effect_timing.minutes_to_next_end(current):
            limits.append(max(1, to_next_end - 1))
        if self.rested is not None:
            limits.append(minutes_to_waking(self.rested, LONG_REST))
        if self.mends and not timed_effects.in_peril(current):
            if self.rested is not None and (to_next_save := self.easing.minutes_to_next_save()):
                limits.append(to_next_save)
            if conditions.harming(current):
                # A mended point may upset the balance between harm and healing.
                limits += self._minutes_to_mending()
        return min(limits)

    def _minutes_to_mending(self) -> list[int]:
        current = self.play[self.character]
        waits = []
        for wound in LIGHTEST_FIRST:
            if not derived.track(current).of(wound) or (wound == "B" and self.rested is None):
                continue
            wait = (
                natural_recovery.needs(current, wound).minutes - current.sheet.progress.get(wound, Progress()).minutes
            )
            if wait > 0:
                waits.append(wait)
        return waits

    def _recover(self, minutes: int) -> None:
        """Gives what these minutes have earned. The dying and the dead earn nothing."""
        rested_before = self.rested
        if self.rested is not None:
            self.rested += minutes
        if timed_effects.in_peril(self.play[self.character]):
            return
        energy_recovery.pass_time(self.play, self.character, minutes, resting=rested_before is not None)
        if not self.mends:
            return

        track = derived.track(self.play[self.character])
        natural_recovery.mend(self.play, self.character, minutes, 0, None, waking=rested_before is None)
        if rested_before is not None:
            self._rest(rested_before, minutes)
        self._count_mended(track)

    def _rest(self, rested_before: int, minutes: int) -> None:
        play, character = self.play, self.character
        if care := play[character].care:
            play.put(play[character].but(care=care.but(rested=care.rested + minutes)))
        self.easing.rest(minutes)
        if minutes == minutes_to_waking(rested_before, LONG_REST):
            natural_recovery.rest(play, character, 0, 1)
            self.long_rests += 1

    def _count_mended(self, before: Track) -> None:
        after = derived.track(self.play[self.character])
        if after == before:
            return
        for wound in LIGHTEST_FIRST:
            self.mended[wound] += max(0, before.of(wound) - after.of(wound))
        self.track_before_mending = self.track_before_mending or before
        self.track_after_mending = after

    def _report(self, first_event: int, minutes: int) -> None:
        """Replaces the lines that each step has written of the track with one for each cause."""
        play, after = self.play, self.play[self.character]
        others = [event for event in play.events[first_event:] if not _is_summed_up(event)]
        del play.events[first_event:]

        self.rounds.report()
        rests = self.rested is not None and self.mends and not timed_effects.in_peril(after)
        if rests or self.mended.total():
            self._report_mending(minutes)
        play.events += _merge_repeats(others)
        if derived.status(after) != derived.status(self.before):
            # Supplies are counted up to the minute of a death.
            when: dict[str, Any] = {} if self.died_at is None else {"died_at": self.died_at}
            play.emit(f"now_{derived.status(after)}", character=after, **when)

    def _report_mending(self, minutes: int) -> None:
        current = self.play[self.character]
        before = self.track_before_mending or derived.track(current)
        after = self.track_after_mending or before
        steps = []
        track = before
        for wound in LIGHTEST_FIRST:
            if not before.of(wound) or (wound == "B" and self.rested is None):
                continue
            track = track.turn(self.mended[wound], (wound, "P"))
            need = natural_recovery.needs(current, wound)
            label = phrase(WORDS["step_mends"], count=self.mended[wound], wound=wound, **dict(need))
            steps.append(health.step(label, track))
        if steps:
            steps.insert(0, health.step(WORDS["before"], before))
        details = {"before": str(before), "after": str(after), "steps": steps}
        self.play.emit(
            "rested", character=current, minutes=minutes, span=span(minutes), rests=self.long_rests, details=details
        )
