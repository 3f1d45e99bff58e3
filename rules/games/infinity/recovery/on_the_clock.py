"""What happens to one character when the GM advances the clock.

Every minute is alike: it has ten rounds of harm, fast healing and thawing, and then a minute of natural recovery.
Minutes are taken together only up to the next thing that could change the ones after it, which is a save, a long rest
or an effect's end. So an hour comes to the same whether it is passed whole or in parts.
"""

from collections import Counter

from rules.core.events import Event
from rules.core.time import effect_timing
from rules.core.time.clock import HOUR, span
from rules.core.time.rests import minutes_to_waking
from rules.games.infinity.chapters import genes
from rules.games.infinity.derived import vitals
from rules.games.infinity.injuries import conditions, health
from rules.games.infinity.recovery import energy_recovery, natural_recovery
from rules.games.infinity.recovery.condition_recovery import ConditionRecovery
from rules.games.infinity.recovery.timed_effects import RoundRunner, is_dying_or_dead
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.model import Progress
from rules.games.infinity.sheet.wounds import LIGHTEST_FIRST, Track, Wound
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.words import WORDS

LONG_REST = 8 * HOUR


def _is_replaced_by_summary(event: Event) -> bool:
    """Returns whether the event tells of mended wounds or a new status. Each is logged once, at the end."""
    return event.code == "rested" or event.code.startswith("now_")


def _merge_repeats(events: list[Event]) -> list[Event]:
    """Returns the events with only one for each condition that has eased, and one for each pool that has refilled."""
    other_events = []
    eased_conditions: dict[str, Event] = {}
    refilled_pools: dict[str, Event] = {}
    for event in events:
        name = str(event.values.get("name"))
        if event.code in ("eased", "relieved"):
            eased_conditions[name] = event
        elif event.code == "energy":
            # The merged event runs from the energy before the first refill to the energy after the last.
            earlier = refilled_pools.get(name, event)
            refilled_pools[name] = event.but(values=event.values | {"before": earlier.values["before"]})
        else:
            other_events.append(event)
    return [*other_events, *eased_conditions.values(), *refilled_pools.values()]


class Recovery:
    """Passes time for one character, and sums it up in a few lines of the log."""

    def __init__(self, play: InfinityPlay, character_id: str, rested: int | None) -> None:
        """`rested` is how many minutes they have been resting already, or None if they are not resting."""
        self.play = play
        self.character_id = character_id
        self.character_before = play[character_id]
        self.rested = rested
        self.is_resting = rested is not None
        # An object never mends, and an NPC mends only while resting.
        self.mends = not self.character.sheet.object and (self.is_resting or not self.character.npc)
        self.round_runner = RoundRunner(play, character_id)
        self.condition_recovery = ConditionRecovery(play, character_id)

        # These are gathered for the summary.
        self.long_rests = 0
        self.died_at: int | None = None
        self.mended: Counter[Wound] = Counter()
        self.track_before_mending: Track | None = None
        self.track_after_mending: Track | None = None

    @property
    def character(self) -> InfinityCharacter:
        """The character as they are now."""
        return self.play[self.character_id]

    def live(self, minutes: int) -> None:
        """Takes the character through this many minutes, and logs what came of them."""
        first_event = len(self.play.events)
        if not self.character_before.encounter:
            # An open gene lock closes when time passes outside a fight.
            genes.end_danger(self.play, self.character_id)
        self._note_a_death(minutes_passed=0)

        minutes_passed = 0
        while minutes_passed < minutes:
            if self.round_runner.is_idle():
                stretch = self._idle_stretch(minutes - minutes_passed)
                effect_timing.pass_minutes(self.play, self.character_id, stretch)
            else:
                stretch = 1
                self.round_runner.play_a_minute()
            self.condition_recovery.thaw(stretch)
            self._recover(stretch)
            minutes_passed += stretch
            self._note_a_death(minutes_passed)
        self._log_summary(first_event, minutes)

    def _note_a_death(self, minutes_passed: int) -> None:
        """Remembers the time on the clock at which the character was first found dead."""
        if self.died_at is None and vitals.is_dead_or_destroyed(self.character):
            self.died_at = self.play.clock.minutes + minutes_passed

    def _idle_stretch(self, minutes_left: int) -> int:
        """Returns how many of the minutes that are left can be taken together."""
        character = self.character
        limits = [minutes_left]
        minutes_to_effect_end = effect_timing.minutes_to_next_end(character)
        if minutes_to_effect_end:
            # An effect's last minute is always taken alone.
            limits.append(max(1, minutes_to_effect_end - 1))
        if self.rested is not None:
            limits.append(minutes_to_waking(self.rested, LONG_REST))

        if self.mends and not is_dying_or_dead(character):
            if self.is_resting:
                minutes_to_save = self.condition_recovery.minutes_to_next_save()
                if minutes_to_save:
                    limits.append(minutes_to_save)
            if conditions.harming(character):
                # A mended point may upset the balance between harm and healing.
                limits += self._minutes_until_wounds_mend()
        return min(limits)

    def _minutes_until_wounds_mend(self) -> list[int]:
        """Returns the minutes that the next wound of each kind still needs, for those that need any."""
        character = self.character
        waits = []
        for wound in natural_recovery.wounds_that_mend(vitals.track_of(character), self.is_resting):
            needed = natural_recovery.mending_time(character, wound)
            progress = character.sheet.progress.get(wound, Progress())
            if needed.minutes > progress.minutes:
                waits.append(needed.minutes - progress.minutes)
        return waits

    def _recover(self, minutes: int) -> None:
        """Gives the energy, mending and rest that these minutes have earned. The dying and the dead earn nothing."""
        rested_before = self.rested
        if self.rested is not None:
            self.rested += minutes
        if is_dying_or_dead(self.character):
            return
        energy_recovery.pass_time(self.play, self.character_id, minutes, resting=self.is_resting)
        if not self.mends:
            return

        track_before = vitals.track_of(self.character)
        natural_recovery.mend_wounds(self.play, self.character_id, minutes, rests=0, resting=self.is_resting)
        if rested_before is not None:
            self._rest(rested_before, minutes)
        self._count_mended(track_before)

    def _rest(self, rested_before: int, minutes: int) -> None:
        """Gives what only rest gives: saves against conditions, and a long rest if these minutes complete one."""
        natural_recovery.count_healers_rest(self.play, self.character_id, minutes)
        self.condition_recovery.rest(minutes)
        if minutes == minutes_to_waking(rested_before, LONG_REST):
            # The long rest's minutes have been counted already, as they passed.
            natural_recovery.rest(self.play, self.character_id, minutes=0, rests=1)
            self.long_rests += 1

    def _count_mended(self, before: Track) -> None:
        """Adds the wounds that have mended since the track was `before` to the summary."""
        after = vitals.track_of(self.character)
        if after == before:
            return
        for wound in LIGHTEST_FIRST:
            self.mended[wound] += max(0, before.of(wound) - after.of(wound))
        if self.track_before_mending is None:
            self.track_before_mending = before
        self.track_after_mending = after

    def _log_summary(self, first_event: int, minutes: int) -> None:
        """Replaces the events of all the stretches, from `first_event` on, with one event for each cause."""
        play = self.play
        kept_events = [event for event in play.events[first_event:] if not _is_replaced_by_summary(event)]
        del play.events[first_event:]

        self.round_runner.log_summary()
        has_rested = self.is_resting and self.mends and not is_dying_or_dead(self.character)
        if has_rested or self.mended.total():
            self._log_mending(minutes)
        play.events += _merge_repeats(kept_events)
        self._log_new_status()

    def _log_mending(self, minutes: int) -> None:
        """Logs the time that has passed, and the wounds that it mended."""
        character = self.character
        before = self.track_before_mending or vitals.track_of(character)
        after = self.track_after_mending or before

        steps = []
        track = before
        for wound in natural_recovery.wounds_that_mend(before, self.is_resting):
            count = self.mended[wound]
            track = track.turn(count, (wound, "P"))
            needed = natural_recovery.mending_time(character, wound)
            steps.append(natural_recovery.mending_step(wound, count, needed, track))
        if steps:
            steps.insert(0, health.make_step(WORDS["before"], before))

        details = {"before": str(before), "after": str(after), "steps": steps}
        self.play.emit(
            "rested", character=character, minutes=minutes, span=span(minutes), rests=self.long_rests, details=details
        )

    def _log_new_status(self) -> None:
        """Logs the character's status, if it has changed."""
        status = vitals.status_of(self.character)
        if status == vitals.status_of(self.character_before):
            return
        if self.died_at is None:
            self.play.emit(f"now_{status}", character=self.character)
        else:
            # On a journey, supplies are counted up to the minute of a death.
            self.play.emit(f"now_{status}", character=self.character, died_at=self.died_at)
