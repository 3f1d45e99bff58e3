"""The commands that move the campaign's clock, and the helpers with which a game adds its own rules of time."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field
from pydantic_core import PydanticCustomError

from rules.characters import Character
from rules.core.base import MILLION, Typed, half_width
from rules.core.commands.base import Command
from rules.core.figures import Step, Working
from rules.core.goods import carried_goods
from rules.core.play import AnyPlay, C, Play
from rules.core.text import COMMON_WORDS, Name, phrase, say
from rules.core.time import effect_timing
from rules.core.time.clock import DAY, HOUR, Clock, in_minutes, span
from rules.core.time.rests import Rest, minutes_rested
from rules.errors import InvalidError
from rules.travel import supplies
from rules.travel.supplies import SupplyUse, Withdrawal

MOST_DAYS = 90
"""The furthest that one command may advance the clock."""


def character_step(play: Play, character: str, what: Name, shows: Name) -> Step:
    """Returns a line of a preview about one character. It is labelled with their name and with `what`."""
    label = phrase(COMMON_WORDS["of_character"], character=play[character].name, what=what)
    return Step(label=label, shows=say(shows, play.by.language))


def expired_effect_steps(play: Play) -> list[Step]:
    """Returns a line of a preview for each effect that has run out during this play."""
    steps = []
    for event in play.events:
        if event.code == "effect_expired":
            character_id = event.values["character"]["id"]
            steps.append(character_step(play, character_id, event.values["effect"], COMMON_WORDS["ends"]))
    return steps


def _supply_step(play: Play, use: SupplyUse) -> Step:
    """Returns the line of a preview that says how much of a supply will be left, or how much is lacking."""
    if use.left >= 0:
        return Step(label=use.name, shows=f"{use.held} → {use.left}")
    shortage = phrase(COMMON_WORDS["falls_short"], held=use.held, short=-use.left)
    return Step(label=use.name, shows=say(shortage, play.by.language))


def own_supply_steps(play: Play, uses: list[SupplyUse]) -> list[Step]:
    """Returns the lines of a preview for what characters use of their own items, if the viewer reads their sheets."""
    steps = []
    for character in supplies.living_on_their_own(play):
        if not play.by.reads(character):
            continue
        for use in uses:
            if use.needed_by_each:
                held = carried_goods.count_named(character, use.name)
                step = _supply_step(play, SupplyUse(use.name, held, needed=use.needed_by_each))
                steps.append(character_step(play, character.id, use.name, step.shows or ""))
    return steps


def unarchived_characters(play: Play[C, Any, Any]) -> list[C]:
    """Returns the characters for whom time passes, which is all but the archived ones."""
    return [character for character in play.characters.values() if not character.archived]


def move_the_clock(play: Play, minutes: int) -> None:
    """Moves the clock forward, and renews what the sheets get back at dawn if one passes. No effect is counted down."""
    minutes_to_dawn = play.clock.until(play.ruleset.daylight.dawn)
    if minutes >= minutes_to_dawn:
        for character in unarchived_characters(play):
            play.put(character.but(sheet=character.sheet.at_dawn()))
    play.clock = Clock(minutes=play.clock.minutes + minutes)


def rest_so_far(play: Play, character: str) -> int:
    """Returns the minutes for which a character has been resting without a break."""
    return minutes_rested(play[character].rest, play.clock)


def keep_resting(play: Play, character: str, rested: int, minutes: int) -> list[Step]:
    """Records that a character who has rested for `rested` minutes rests for `minutes` more.

    Call it before the clock is moved. If this continues an earlier rest, it returns a line of a preview that says so.
    """
    rest = Rest(minutes=rested + minutes, until=play.clock.minutes + minutes)
    play.put(play[character].but(rest=rest))
    if not rested:
        return []
    return [character_step(play, character, COMMON_WORDS["unbroken_rest"], span(rest.minutes))]


def check_free_to_rest(play: Play, resting: Iterable[Character]) -> None:
    """Refuses a rest if one of the characters is in a fight, unless the GM forces it."""
    for character in resting:
        if character.encounter:
            play.refuse_unless_forced("busy_fighting", concerning=(character.id,), character=character.name)


class Advance(Command):
    """Lets time pass. This ends timed effects, uses up supplies, and runs the game's own rules of time.

    A game extends this command with its own fields.
    """

    address = "clock"
    gm_only = True
    needs_everyone = True
    needs_collections = ("charts",)
    type: Literal["advance"] = "advance"
    minutes: Annotated[int, Field(ge=0, le=MOST_DAYS * DAY), Typed] = 0
    hours: Annotated[float, Field(ge=0, le=MOST_DAYS * 24), Typed] = 0
    days: Annotated[float, Field(ge=0, le=MOST_DAYS), Typed] = 0
    until: Literal["dawn", "dusk"] | None = Field(
        None, description="Advances to the next dawn or dusk. Give either this or a length of time."
    )
    fed: bool = Field(False, description="The party is provided for, so this time uses none of its supplies.")

    def length(self, play: Play) -> int:
        """Returns how many minutes are to pass.

        Raises `InvalidError` unless the command gives exactly one of `until` and a length within the limit.
        """
        minutes = in_minutes(self.minutes, self.hours, self.days)
        if self.until is None and 0 < minutes <= MOST_DAYS * DAY:
            return minutes
        if self.until == "dawn" and minutes == 0:
            return play.clock.until(play.ruleset.daylight.dawn)
        if self.until == "dusk" and minutes == 0:
            return play.clock.until(play.ruleset.daylight.dusk)
        raise InvalidError("span_or_until", field="minutes", most=MOST_DAYS)

    def drawn_first(self, play: AnyPlay) -> list[Withdrawal]:
        """Returns the goods that a game's own fields take from the stash before any time passes."""
        return []

    def _supplies_needed(self, play: Play, minutes: int) -> list[SupplyUse]:
        """Returns how much of each supply the party would use if it stayed where it is for these minutes."""
        stay = supplies.time_in_place(play, minutes)
        return supplies.planned_uses(play, stay, self.fed, self.drawn_first(play))

    def live_through(self, play: AnyPlay, minutes: int) -> list[Step]:
        """Moves the clock and counts everyone's effects down. A game overrides this to add its own rules of time.

        Returns lines for the preview, which say only what is certain before any dice are rolled.
        """
        move_the_clock(play, minutes)
        for character in unarchived_characters(play):
            effect_timing.pass_minutes(play, character.id, minutes)
        return []

    def run(self, play: Play) -> None:
        minutes = self.length(play)
        start = play.clock
        end = Clock(minutes=start.minutes + minutes)
        # There is one clock for all the groups of a split party.
        with play.in_group(None):
            play.emit("time_passed", span=span(minutes), day=end.day, time=end.time)

        uses = self._supplies_needed(play, minutes)
        # Running short of a supply refuses the command, unless the GM forces it.
        for shortfall in supplies.shortfalls(uses):
            play.refuse_unless_forced(shortfall.code, concerning=(), **shortfall.values)

        self.live_through(play, minutes)
        supplies.use_up(play, uses, start)
        play.result |= {"day": end.day, "time": end.time}

    def preview(self, play: Play) -> Working:
        """Returns what the time would bring. It lets the time pass in a play that is thrown away afterwards."""
        # The GM is shown the outcome even if the command would have to be forced.
        play.forced = True
        minutes = self.length(play)
        uses = self._supplies_needed(play, minutes)

        own_steps = own_supply_steps(play, uses)
        steps = list(self.live_through(play, minutes))
        steps += expired_effect_steps(play)
        steps += own_steps
        for use in uses:
            if use.left != use.held:
                steps.append(_supply_step(play, use))
        caption = phrase(COMMON_WORDS["after_span"], span=span(minutes), day=play.clock.day)
        return Working(steps=tuple(steps), result=play.clock.time, caption=caption)


def _clean_time_of_day(typed: str) -> str:
    """Returns a time such as "6:30" or "18:05" in half-width characters. Raises a validation error for other text."""
    time = half_width(typed)
    if not re.fullmatch(r"([01]?[0-9]|2[0-3]):[0-5][0-9]", time):
        raise PydanticCustomError("bad_time", "not a time of day")
    return time


class SetClock(Command):
    """Corrects the clock. No time passes, so no effect ends and no rule runs."""

    address = "clock"
    gm_only = True
    type: Literal["set_clock"] = "set_clock"
    day: Annotated[int, Field(ge=1, le=MILLION), Typed]
    time: Annotated[str, AfterValidator(_clean_time_of_day)] = Field(examples=["06:30"])

    def run(self, play: Play) -> None:
        hour, minute = self.time.split(":")
        days_passed = self.day - 1
        play.clock = Clock(minutes=days_passed * DAY + int(hour) * HOUR + int(minute))
        with play.in_group(None):
            play.emit("clock_set", day=play.clock.day, time=play.clock.time)


COMMANDS = (Advance, SetClock)
