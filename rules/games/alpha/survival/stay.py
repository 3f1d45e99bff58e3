"""This module takes one character through an advance of the clock.

Each full hour of daylight calls for an MND check from an Old Human, and a failure brings stress. Each dawn takes some
corruption off. Each night's sleep heals the VIT bonus in HP, and the MND bonus in stress. Effects fire all the while.
"""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Literal

from rules.core.base import MILLION
from rules.core.commands.clock import character_step
from rules.core.figures import Step
from rules.core.text import Name, phrase, signed
from rules.core.time import effect_timing
from rules.dice.repeating import roll_repeatedly
from rules.games.alpha import derived, health
from rules.games.alpha.checks.odds import chance_of
from rules.games.alpha.checks.prepared import PreparedCheck, difficulty_term, prepare
from rules.games.alpha.ruleset import WORDS, AlphaRuleset, Exposure, Survival
from rules.games.alpha.sheet import AlphaCharacter
from rules.games.alpha.state import AlphaPlay
from rules.games.alpha.survival import timed_effects
from rules.games.alpha.survival.drift import Drift
from rules.games.alpha.survival.timeline import Happening, Timeline, timeline_of

Shelter = Literal["bare", "suit", "small_bonfire", "large_bonfire"]


def _exposure_in(shelter: Shelter, survival: Survival) -> Exposure | None:
    """Returns what an hour of daylight does in a shelter. Returns None for a large Bonfire, which shuts it out."""
    exposures = {"bare": survival.bare, "suit": survival.suit, "small_bonfire": survival.small_bonfire}
    return exposures.get(shelter)


def _daylight_check(character: AlphaCharacter, ruleset: AlphaRuleset, exposure: Exposure) -> PreparedCheck:
    return prepare(character, ruleset, "MND", "MND").against(difficulty_term(exposure.difficulty))


class Stay:
    """A stay is one character's time in one shelter. It keeps totals, so that a month is a few lines of the log."""

    def __init__(self, play: AlphaPlay, character_id: str, shelter: Shelter, drift: Drift) -> None:
        self.play = play
        self.character_id = character_id
        self.shelter = shelter
        self.drift = drift
        self.at_start = play[character_id]
        self.is_old_human = derived.is_old_human(self.at_start, play.ruleset)
        self.exposure = _exposure_in(shelter, play.ruleset.survival) if self.is_old_human else None

        self.minutes_passed = 0
        self.changes: list[tuple[AlphaCharacter, AlphaCharacter]] = []
        """These pairs are the character before and after each change, in which a limit may have been crossed."""
        self.stress_from_effects = 0
        self.checks = 0
        self.failures = 0
        self.stress_from_daylight = 0
        self.dawns = 0
        self.nights = 0
        self.stress_relieved = 0
        self.hp_at_bedtime = 0
        self.hp_on_waking = 0
        self.most_healed = 0

    @property
    def character(self) -> AlphaCharacter:
        """Returns the character as they are now."""
        return self.play[self.character_id]

    # Passing the time

    def live(self, length: int, first_waking: int | None) -> None:
        """Passes `length` minutes. A sleeper first wakes after `first_waking` minutes, and then once a day."""
        timed_effects.announce(self.play, self.at_start, length)
        # Daylight, dawn and sleep are kept only for player characters. An NPC's effects still run.
        if not self.at_start.npc:
            is_exposed = self.exposure is not None
            daylight = self.play.ruleset.daylight
            timeline = timeline_of(self.play.clock, length, daylight, first_waking, is_exposed, self.at_start.sunlight)
            self._follow(timeline)
        self._run_effects_until(length)

    def _follow(self, timeline: Timeline) -> None:
        """Goes through a timeline in batches, so that the sheet is not read and written for every hour."""
        start = 0
        while start < len(timeline.minutes):
            self._run_effects_until(timeline.minutes[start])
            end = self._end_of_batch(timeline, start)
            if timed_effects.fired_each_round(self.character):
                self._run_effects_until(timeline.minutes[end - 1])
            self._apply(timeline.happenings[start:end])
            start = end
        self.play.put(self.character.but(sunlight=timeline.sunlight))

    def _end_of_batch(self, timeline: Timeline, start: int) -> int:
        """Returns the index after the last happening that can be applied together with the one at `start`."""
        end = len(timeline.minutes)
        # An effect that ends may change the character's stats, and so the checks after it.
        minutes_to_next_end = effect_timing.minutes_to_next_end(self.character)
        if minutes_to_next_end:
            end = bisect_left(timeline.minutes, self.minutes_passed + minutes_to_next_end)

        fires = timed_effects.fired_each_round(self.character)
        if any(fire.stress for fire in fires):
            # Stress stops at 0, so the order of its changes matters.
            return start + 1
        if fires and "waking" in timeline.happenings[start:end]:
            # A night heals only the damage that has been dealt by then.
            return timeline.happenings.index("waking", start) + 1
        return end

    def _run_effects_until(self, minute: int) -> None:
        """Fires the character's effects and counts them down, up to this minute of the stay."""
        for rounds in effect_timing.steady_rounds(self.play, self.character_id, minute - self.minutes_passed):
            before = self.character
            timed_effects.play_rounds(self.play, self.character_id, rounds, self.drift)
            after = self.character
            if after.sheet.stress != before.sheet.stress:
                self.stress_from_effects += after.sheet.stress - before.sheet.stress
                self.changes.append((before, after))
        self.minutes_passed = minute

    def _apply(self, happenings: Sequence[Happening]) -> None:
        """Applies a batch of checks, dawns and wakings to the sheet."""
        before = self.character
        stress = self._stress_after(happenings)
        dawns = happenings.count("dawn") if self.is_old_human else 0
        self.dawns += dawns
        corruption = before.sheet.corruption - dawns * self.play.ruleset.survival.dawn_loss
        after = self.play.change_sheet(
            self.character_id, stress=min(MILLION, stress), corruption=max(-MILLION, corruption)
        )
        self.changes.append((before, after))

        nights = happenings.count("waking")
        if nights:
            self._heal(nights)

    def _stress_after(self, happenings: Sequence[Happening]) -> int:
        """Rolls the checks among these happenings. Returns the stress after them, and after the nights between."""
        stress_by_check = iter(self._roll_checks(happenings.count("check")))
        relief_per_night = max(self.play.ruleset.survival.least_rest, derived.bonus(self.character, "MND"))
        stress = self.character.sheet.stress
        for happening in happenings:
            if happening == "check":
                stress += next(stress_by_check)
            elif happening == "waking":
                relief = min(stress, relief_per_night)
                self.stress_relieved += relief
                stress -= relief
        return stress

    def _roll_checks(self, count: int) -> list[int]:
        """Rolls so many hours in the sun. Returns the stress that each brings, which is 0 for a success."""
        if count == 0 or self.exposure is None:
            return []
        dice = self.play.dice
        check = _daylight_check(self.character, self.play.ruleset, self.exposure)
        # A long advance has thousands of checks. So each die is rolled for all of them at once, and each face is
        # judged only once.
        failing_faces = {face for face in range(1, check.sides + 1) if not check.succeeds(face)}
        faces_by_die = [dice.roll_many(count, check.sides) for _ in range(check.throw.count)]
        kept_index = check.throw.rank - 1
        failed_hours = []
        for hour, faces in enumerate(zip(*faces_by_die, strict=True)):
            if sorted(faces)[kept_index] in failing_faces:
                failed_hours.append(hour)

        stress_by_hour = [0] * count
        stress_rolls = roll_repeatedly(self.exposure.stress, len(failed_hours), dice)
        for hour, rolled in zip(failed_hours, stress_rolls, strict=True):
            stress_by_hour[hour] = max(0, rolled)

        self.checks += count
        self.failures += len(failed_hours)
        self.stress_from_daylight += sum(stress_by_hour)
        return stress_by_hour

    def _heal(self, nights: int) -> None:
        """Gives back the HP of so many nights' sleep."""
        sleeper = self.character
        if self.nights == 0:
            self.hp_at_bedtime = derived.hp(sleeper, self.play.ruleset)
        healing_per_night = max(self.play.ruleset.survival.least_rest, derived.bonus(sleeper, "VIT"))
        healing = nights * healing_per_night
        damage_left = max(0, derived.healable_damage(sleeper, self.play.ruleset) - healing)
        rested = self.play.change_sheet(self.character_id, damage=damage_left)
        self.hp_on_waking = derived.hp(rested, self.play.ruleset)
        self.nights += nights
        self.most_healed += healing

    # Reporting it

    def report(self) -> list[Step]:
        """Writes the totals to the log. Returns the lines for a preview, which give away no roll."""
        character = self.character
        steps = timed_effects.preview_steps(self.play, self.at_start, self.minutes_passed)
        if self.stress_from_effects:
            stress = signed(self.stress_from_effects)
            self.play.emit("strained_by_effects", character=character, stress=stress, only=character.open_to)
        if self.checks:
            steps.append(self._report_daylight())
        if self.dawns:
            steps.append(self._report_dawns())
        if self.nights:
            steps.append(self._report_sleep())
        for before, after in self.changes:
            health.report_limits(self.play, before, after)
        return steps

    def _report_daylight(self) -> Step:
        assert self.exposure, "only the exposed make checks"
        self.play.emit(
            "exposed_to_day",
            character=self.character,
            shelter=WORDS[self.shelter],
            checks=self.checks,
            failures=self.failures,
            stress=self.stress_from_daylight,
            only=self.character.open_to,
        )
        chance = chance_of(_daylight_check(self.at_start, self.play.ruleset, self.exposure))
        outlook = phrase(WORDS["checks_at"], count=self.checks, chance=f"{chance:.0%}")
        return character_step(self.play, self.character_id, WORDS[self.shelter], outlook)

    def _report_dawns(self) -> Step:
        before = self.at_start.sheet.corruption
        after = self.character.sheet.corruption
        self.play.emit("corrupted", character=self.character, before=before, after=after, only=self.character.open_to)
        return character_step(self.play, self.character_id, WORDS["COR"], signed(after - before))

    def _report_sleep(self) -> Step:
        hp_change = f"{self.hp_at_bedtime} → {self.hp_on_waking}"
        self.play.emit(
            "slept",
            character=self.character,
            nights=self.nights,
            hp=hp_change,
            stress=self.stress_relieved,
            only=self.character.open_to,
        )
        outlook: Name = hp_change
        if timed_effects.rolls_for_hp(self.at_start, self.minutes_passed):
            outlook = phrase(WORDS["heals_up_to"], most=self.most_healed)
        return character_step(self.play, self.character_id, phrase(WORDS["nights_of_rest"], count=self.nights), outlook)
