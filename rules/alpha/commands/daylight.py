"""Day and night: exposure by shelter, black blood and rest."""

from dataclasses import dataclass
from typing import Any, Literal

from pydantic import Field

from rules.alpha import checks, derived, health
from rules.alpha.ruleset import WORDS, Exposure
from rules.alpha.state import AlphaPlay
from rules.base import MILLION, Key
from rules.clock import DAY, HOUR
from rules.commands.base import CharacterCommand, Rolls
from rules.commands.clock import Advance, note, pass_time
from rules.dice.rolling import roll_formula
from rules.effects import Term
from rules.errors import RuleError
from rules.exchange.labels import spellings
from rules.mentions import CharacterId
from rules.showing import Step
from rules.text import phrase, signed

Shelter = Literal["bare", "suit", "small_bonfire", "large_bonfire"]


def _check(play: AlphaPlay, character: str, exposure: Exposure) -> checks.Check:
    check = checks.prepare(play[character], "MND", "MND")
    return check.plus(Term(label=WORDS["difficulty"], value=-exposure.difficulty)) if check.stat else check


def dose(play: AlphaPlay, character: str) -> None:
    """Uses one from the sheet, if it has any."""
    if not derived.is_old_human(play[character], play.ruleset):
        raise RuleError("no_corruption", character=play[character].name)
    stocked, items = play.ruleset.items.get("black_blood"), play[character].sheet.items
    names = set(spellings(stocked.name)) if stocked else set()
    used = next((each for each in items if each.count and names.intersection(spellings(each.name))), None)
    play.change_sheet(
        character, items=tuple(each.but(count=each.count - 1) if each is used else each for each in items)
    )
    rolled = roll_formula(play.ruleset.survival.dose, play.dice)
    play.emit("dosed", character=play[character], dice=rolled.dice, only=play[character].open_to)
    health.corrupt(play, character, rolled.total)


@dataclass
class _Stay:
    """One character's hours, summed up so that a month is a few lines of the log."""

    play: AlphaPlay
    character: str
    shelter: Shelter
    checks: int = 0
    failures: int = 0
    stress: int = 0
    dawns: int = 0
    nights: int = 0
    relieved: int = 0

    def __post_init__(self) -> None:
        self.before = self.play[self.character]
        self.old_human = derived.is_old_human(self.before, self.play.ruleset)
        self.exposure: Exposure | None = (
            getattr(self.play.ruleset.survival, self.shelter, None) if self.old_human else None
        )
        self.chance = checks.odds(_check(self.play, self.character, self.exposure)).chance if self.exposure else None

    def _change(self, **changes: int) -> None:
        self.play.change_sheet(self.character, **{name: min(MILLION, value) for name, value in changes.items()})

    def to_next_check(self) -> int:
        return HOUR - self.play[self.character].sunlight if self.exposure else DAY

    def in_the_sun(self, minutes: int) -> None:
        play, current = self.play, self.play[self.character]
        if self.exposure is None:
            return
        play.put(current.but(sunlight=(current.sunlight + minutes) % HOUR))
        if current.sunlight + minutes >= HOUR:
            check = _check(play, self.character, self.exposure)
            self.checks += 1
            if not check.succeeds(check.roll(play.dice)[0]):
                taken = max(0, roll_formula(self.exposure.stress, play.dice).total)
                self.failures, self.stress = self.failures + 1, self.stress + taken
                self._change(stress=current.sheet.stress + taken)

    def dawn(self) -> None:
        current = self.play.put(self.play[self.character].but(sunlight=0))
        if self.old_human:
            self.dawns += 1
            self._change(corruption=max(-MILLION, current.sheet.corruption - self.play.ruleset.survival.dawn_loss))

    def night(self) -> None:
        current, least = self.play[self.character], self.play.ruleset.survival.least_rest
        self.nights += 1
        taken = min(current.sheet.damage, max(0, derived.value(current, "HP")))
        relieved = min(current.sheet.stress, max(least, derived.bonus(current, "MND")))
        self.relieved += relieved
        self._change(
            damage=max(0, taken - max(least, derived.bonus(current, "VIT"))), stress=current.sheet.stress - relieved
        )

    def report(self) -> list[Step]:
        play, before, after, steps = self.play, self.before, self.play[self.character], []
        if self.checks:
            counts: dict[str, Any] = {"checks": self.checks, "failures": self.failures, "stress": self.stress}
            play.emit("exposed_to_day", character=after, shelter=WORDS[self.shelter], only=after.open_to, **counts)
            shows = phrase(WORDS["checks_at"], count=self.checks, chance=f"{self.chance:.0%}")
            steps.append(note(play, after.id, WORDS[self.shelter], shows))
        if self.dawns:
            was, now = before.sheet.corruption, after.sheet.corruption
            play.emit("corrupted", character=after, before=was, after=now, only=after.open_to)
            steps.append(note(play, after.id, WORDS["COR"], signed(now - was)))
        if self.nights:
            healed = f"{derived.hp(before)} → {derived.hp(after)}"
            play.emit("slept", character=after, nights=self.nights, hp=healed, stress=self.relieved, only=after.open_to)
            steps.append(note(play, after.id, phrase(WORDS["nights_of_rest"], count=self.nights), healed))
        health.report_limits(play, before, after)
        return steps


class AlphaAdvance(Advance):
    """Passes time for the party: daylight by shelter, black blood at each dawn, and rest."""

    shelter: Shelter = "large_bonfire"
    shelters: dict[Key, Shelter] = Field({}, description="For those characters whose shelter differs.")
    doses: tuple[CharacterId, ...] = Field((), max_length=200, description="Who takes black blood first.")
    rest: bool = Field(False, description="The party sleeps once, and once more in each further day.")

    def live_through(self, play: AlphaPlay, minutes: int) -> list[Step]:
        steps = []
        for character in dict.fromkeys(self.doses):
            dose(play, character)
            steps.append(note(play, character, WORDS["black_blood"], f"+{play.ruleset.survival.dose.upper()}"))
        stays = [_Stay(play, each.id, self.shelters.get(each.id, self.shelter)) for each in play.party]
        daylight, end = play.ruleset.daylight, play.clock.minutes + minutes
        waking = play.clock.minutes + play.ruleset.survival.sleep_hours * HOUR
        while (now := play.clock).minutes < end:
            sunlit = stays if daylight.at(now) else []
            turns = (end - now.minutes, waking - now.minutes, now.until(daylight.dawn), now.until(daylight.dusk))
            stretch = min([*turns, *(stay.to_next_check() for stay in sunlit)])
            # An effect that runs out within the stretch is gone by the check at its end.
            pass_time(play, stretch)
            for stay in sunlit:
                stay.in_the_sun(stretch)
            for stay in stays if stretch == now.until(daylight.dawn) else ():
                stay.dawn()
            if play.clock.minutes == waking:
                waking += DAY
                for stay in stays if self.rest else ():
                    stay.night()
        return steps + [step for stay in stays for step in stay.report()]


class Dose(CharacterCommand, Rolls):
    """Takes a dose of black blood, from the sheet's items if there is one."""

    type: Literal["dose"] = "dose"

    def run(self, play: AlphaPlay) -> None:
        dose(play, self.character)


COMMANDS = (AlphaAdvance, Dose)
