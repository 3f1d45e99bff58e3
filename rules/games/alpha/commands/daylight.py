"""Day and night: exposure by shelter, black blood and rest."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from pydantic import Field

from rules.characters import Item
from rules.core.base import MILLION, Key
from rules.core.commands.base import CharacterCommand, Rolls
from rules.core.commands.clock import (
    Advance,
    character_step,
    check_free_to_rest,
    keep_resting,
    move_the_clock,
    rest_so_far,
    unarchived_characters,
)
from rules.core.effects import Term
from rules.core.figures import Step
from rules.core.goods import stash_goods
from rules.core.import_export.labels import spellings
from rules.core.mentions import CharacterId
from rules.core.text import Name, phrase, signed
from rules.core.time import effect_timing
from rules.core.time.clock import DAY, HOUR, Clock, Daylight, in_minutes
from rules.core.time.rests import minutes_to_waking
from rules.dice.repeating import roll_repeatedly
from rules.dice.rolling import roll_formula
from rules.errors import RuleError
from rules.games.alpha import checks, derived, health, timed_effects
from rules.games.alpha.drift import Drift
from rules.games.alpha.ruleset import WORDS, Exposure
from rules.games.alpha.sheet import AlphaCharacter
from rules.games.alpha.state import AlphaPlay
from rules.travel.supplies import Drawn

Shelter = Literal["bare", "suit", "small_bonfire", "large_bonfire"]
Happening = Literal["check", "dawn", "waking"]


def _check(play: AlphaPlay, character: str, exposure: Exposure) -> checks.Check:
    check = checks.prepare(play[character], "MND", "MND")
    return check.plus(Term(label=WORDS["difficulty"], value=-exposure.difficulty)) if check.stat else check


def _dose_name(play: AlphaPlay) -> Name:
    stocked = play.ruleset.items.get("black_blood")
    return stocked.name if stocked else WORDS["black_blood"]


def _doses_carried(play: AlphaPlay, character: str) -> list[Item]:
    names = set(spellings(_dose_name(play)))
    return [item for item in play[character].sheet.items if item.count and names.intersection(spellings(item.name))]


def _use_a_dose(play: AlphaPlay, character: str) -> None:
    """From the sheet or, where doses are counted, the stash."""
    name = _dose_name(play)
    if carried := _doses_carried(play, character):
        used = carried[0]
        left = tuple(item.but(count=item.count - 1) if item is used else item for item in play[character].sheet.items)
        play.change_sheet(character, items=left)
    elif play.ruleset.survival.doses_are_counted:
        before = stash_goods.count_named(play.stash, name)
        play.limit(before, "no_dose", character=play[character].name, name=name)
        stash_goods.use_up(play, name, 1)
        if before:
            play.emit("supply_used", name=name, before=before, after=before - 1)


def dose(play: AlphaPlay, character: str) -> None:
    if not derived.is_old_human(play[character], play.ruleset):
        raise RuleError("no_corruption", character=play[character].name)
    _use_a_dose(play, character)
    rolled = roll_formula(play.ruleset.survival.dose, play.dice)
    play.emit("dosed", character=play[character], dice=rolled.dice, only=play[character].open_to)
    health.corrupt(play, character, rolled.total)


class _Timeline(NamedTuple):
    minutes: tuple[int, ...]
    """When each thing happens, counted from the start."""
    happenings: tuple[Happening, ...]
    sunlight: int
    """The part of an hour in the sun that is left over at the end."""


@lru_cache(maxsize=64)
def _timeline(
    start: Clock, length: int, daylight: Daylight, sleep: int | None, exposed: bool, sunlight: int
) -> _Timeline:
    """What a stretch of time holds. Most of a party share one, so it is worked out once."""
    minutes: list[int] = []
    happenings: list[Happening] = []
    passed, waking = 0, sleep or length + 1
    while passed < length:
        now = Clock(minutes=start.minutes + passed)
        dawn = passed + now.until(daylight.dawn)
        end = min(length, waking, dawn, passed + now.until(daylight.dusk))
        if exposed and daylight.at(now):
            for minute in range(passed + HOUR - sunlight, end + 1, HOUR):
                minutes.append(minute)
                happenings.append("check")
            sunlight = (sunlight + end - passed) % HOUR
        if end == dawn:
            minutes.append(end)
            happenings.append("dawn")
            sunlight = 0
        if end == waking:
            minutes.append(end)
            happenings.append("waking")
            waking += DAY
        passed = end
    return _Timeline(tuple(minutes), tuple(happenings), sunlight)


@dataclass
class _Stay:
    """One character's hours, summed up so that a month is a few lines of the log."""

    play: AlphaPlay
    character: str
    shelter: Shelter
    drift: Drift
    passed: int = 0
    strain: int = 0
    """The stress that effects have brought, round by round."""
    checks: int = 0
    failures: int = 0
    stress: int = 0
    dawns: int = 0
    nights: int = 0
    relieved: int = 0
    hp_at_bedtime: int = 0
    hp_on_waking: int = 0
    most_healed: int = 0

    def __post_init__(self) -> None:
        self.before = self.play[self.character]
        self.changes: list[tuple[AlphaCharacter, AlphaCharacter]] = []
        self.old_human = derived.is_old_human(self.before, self.play.ruleset)
        self.exposure: Exposure | None = (
            getattr(self.play.ruleset.survival, self.shelter, None) if self.old_human else None
        )
        self.chance = checks.odds(_check(self.play, self.character, self.exposure)).chance if self.exposure else None

    def live(self, length: int, sleep: int | None) -> None:
        """The sheet is read and written once for each run of happenings in which no effect ends."""
        play = self.play
        timed_effects.announce(play, self.before, length)
        if not self.before.npc:
            exposed = self.exposure is not None
            timeline = _timeline(play.clock, length, play.ruleset.daylight, sleep, exposed, self.before.sunlight)
            first = 0
            while first < len(timeline.minutes):
                self._pass_to(timeline.minutes[first])
                last = self._end_of_run(timeline, first)
                if timed_effects.fired_each_round(play[self.character]):
                    self._pass_to(timeline.minutes[last - 1])
                self._go_through(timeline.happenings[first:last])
                first = last
            play.put(play[self.character].but(sunlight=timeline.sunlight))
        self._pass_to(length)

    def _end_of_run(self, timeline: _Timeline, first: int) -> int:
        """Returns the place after the last happening that can be taken together with the `first`."""
        current = self.play[self.character]
        last = len(timeline.minutes)
        if steady := effect_timing.minutes_to_next_end(current):
            last = bisect_left(timeline.minutes, self.passed + steady)
        fires = timed_effects.fired_each_round(current)
        if any(fire.stress for fire in fires):
            return first + 1
        if fires and "waking" in timeline.happenings[first:last]:
            # A night heals only the damage that has been dealt by then.
            return timeline.happenings.index("waking", first) + 1
        return last

    def _pass_to(self, minute: int) -> None:
        play, character = self.play, self.character
        for rounds in effect_timing.steady_rounds(play, character, minute - self.passed):
            before = play[character]
            timed_effects.play_rounds(play, character, rounds, self.drift)
            if strain := play[character].sheet.stress - before.sheet.stress:
                self.strain += strain
                self.changes.append((before, play[character]))
        self.passed = minute

    def _roll_checks(self, count: int) -> list[int]:
        """The stress that each of so many hours in the sun brings."""
        if not (count and self.exposure):
            return []
        dice, check = self.play.dice, _check(self.play, self.character, self.exposure)
        failing = {face for face in range(1, check.sides + 1) if not check.succeeds(face)}
        columns = [dice.roll_many(count, check.sides) for _ in range(check.throw.count)]
        rank = check.throw.rank - 1
        failed = [faces[rank] in failing for faces in map(sorted, zip(*columns, strict=True))]
        rolled = iter(roll_repeatedly(self.exposure.stress, sum(failed), dice))
        taken = [max(0, next(rolled)) if failure else 0 for failure in failed]
        self.checks += count
        self.failures += sum(failed)
        self.stress += sum(taken)
        return taken

    def _go_through(self, happenings: Sequence[Happening]) -> None:
        play, survival, current = self.play, self.play.ruleset.survival, self.play[self.character]
        hours = iter(self._roll_checks(happenings.count("check")))
        stress, calm = current.sheet.stress, max(survival.least_rest, derived.bonus(current, "MND"))
        for happening in happenings:
            if happening == "check":
                stress += next(hours)
            elif happening == "waking":
                self.relieved += min(stress, calm)
                stress = max(0, stress - calm)
        dawns = happenings.count("dawn") if self.old_human else 0
        self.dawns += dawns
        corruption = max(-MILLION, current.sheet.corruption - dawns * survival.dawn_loss)
        after = play.change_sheet(self.character, stress=min(MILLION, stress), corruption=corruption)
        self.changes.append((current, after))
        if nights := happenings.count("waking"):
            self._heal(nights)

    def _heal(self, nights: int) -> None:
        current = self.play[self.character]
        if not self.nights:
            self.hp_at_bedtime = derived.hp(current)
        healed = nights * max(self.play.ruleset.survival.least_rest, derived.bonus(current, "VIT"))
        taken = min(current.sheet.damage, max(0, derived.value(current, "HP")))
        self.hp_on_waking = derived.hp(self.play.change_sheet(self.character, damage=max(0, taken - healed)))
        self.nights += nights
        self.most_healed += healed

    def report(self) -> list[Step]:
        play, before, after = self.play, self.before, self.play[self.character]
        steps = timed_effects.foretell(play, before, self.passed)
        if self.strain:
            play.emit("strained_by_effects", character=after, stress=signed(self.strain), only=after.open_to)
        if self.checks:
            counts: dict[str, Any] = {"checks": self.checks, "failures": self.failures, "stress": self.stress}
            play.emit("exposed_to_day", character=after, shelter=WORDS[self.shelter], only=after.open_to, **counts)
            shows = phrase(WORDS["checks_at"], count=self.checks, chance=f"{self.chance:.0%}")
            steps.append(character_step(play, after.id, WORDS[self.shelter], shows))
        if self.dawns:
            was, now = before.sheet.corruption, after.sheet.corruption
            play.emit("corrupted", character=after, before=was, after=now, only=after.open_to)
            steps.append(character_step(play, after.id, WORDS["COR"], signed(now - was)))
        if self.nights:
            healed = f"{self.hp_at_bedtime} → {self.hp_on_waking}"
            play.emit("slept", character=after, nights=self.nights, hp=healed, stress=self.relieved, only=after.open_to)
            unknown = timed_effects.rolls_for_hp(before, self.passed)
            outlook = phrase(WORDS["heals_up_to"], most=self.most_healed) if unknown else healed
            steps.append(character_step(play, after.id, phrase(WORDS["nights_of_rest"], count=self.nights), outlook))
        for was_so, is_so in self.changes:
            health.report_limits(play, was_so, is_so)
        return steps


class AlphaAdvance(Advance):
    """Passes time for the party: daylight by shelter, black blood at each dawn, and rest."""

    shelter: Shelter = "large_bonfire"
    shelters: dict[Key, Shelter] = Field({}, description="For those characters whose shelter differs.")
    doses: tuple[CharacterId, ...] = Field((), max_length=200, description="Who takes black blood first.")
    rest: bool = Field(False, description="The party sleeps once, and once more in each further day.")
    rested: int = Field(
        0, ge=0, le=MILLION, description="Counts the rest as having lasted at least so many minutes already."
    )

    def drawn_first(self, play: AlphaPlay) -> list[Drawn]:
        """Returns the doses that come from the stash. A player's plan counts only the sheets that they may read."""
        count = 0
        for character in set(self.doses):
            if play.by.reads(play[character]) and not _doses_carried(play, character):
                count += 1
        if count and play.ruleset.survival.doses_are_counted:
            return [Drawn(_dose_name(play), count)]
        return []

    def _take_doses(self, play: AlphaPlay) -> list[Step]:
        steps = []
        for character in dict.fromkeys(self.doses):
            carried = sum(item.count for item in _doses_carried(play, character))
            dose(play, character)
            steps.append(
                character_step(play, character, WORDS["black_blood"], f"+{play.ruleset.survival.dose.upper()}")
            )
            if carried:
                steps.append(character_step(play, character, _dose_name(play), f"{carried} → {carried - 1}"))
        return steps

    def live_through(self, play: AlphaPlay, minutes: int) -> list[Step]:
        if self.rest:
            check_free_to_rest(play, play.party)
        steps = self._take_doses(play)
        drift = Drift(play.server_dice)
        night = in_minutes(hours=play.ruleset.survival.sleep_hours)
        for character in unarchived_characters(play):
            sleeps = self.rest and not character.npc
            rested = max(self.rested, rest_so_far(play, character.id))
            stay = _Stay(play, character.id, self.shelters.get(character.id, self.shelter), drift)
            stay.live(minutes, minutes_to_waking(rested, night) if sleeps else None)
            steps += stay.report()
            if sleeps:
                steps += keep_resting(play, character.id, rested, minutes)
        move_the_clock(play, minutes)
        return steps


class Dose(CharacterCommand, Rolls):
    """Takes a dose of black blood, from the sheet's items or, where doses are counted, from the stash."""

    type: Literal["dose"] = "dose"

    def run(self, play: AlphaPlay) -> None:
        dose(play, self.character)


COMMANDS = (AlphaAdvance, Dose)
