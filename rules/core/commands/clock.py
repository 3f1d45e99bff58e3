"""Letting campaign time pass."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field
from pydantic_core import PydanticCustomError

from rules.characters import Character
from rules.core.base import MILLION, Typed, half_width
from rules.core.commands.base import Command
from rules.core.figures import Step, Working
from rules.core.play import AnyPlay, C, Play
from rules.core.text import COMMON_WORDS, Name, phrase, say
from rules.core.time import effect_timing
from rules.core.time.clock import DAY, HOUR, Clock, in_minutes, span
from rules.core.time.rests import Rest, minutes_rested
from rules.errors import InvalidError
from rules.travel import supplies
from rules.travel.supplies import Drawn, Use

MOST_DAYS = 90


def note(play: Play, character: str, what: Name, shows: Name) -> Step:
    """A line of the preview."""
    label = phrase(COMMON_WORDS["of_character"], character=play[character].name, what=what)
    return Step(label=label, shows=say(shows, play.by.language))


def endings(play: Play) -> list[Step]:
    """A line of the preview for each effect that has run out."""
    ended = (event.values for event in play.events if event.code == "effect_expired")
    return [note(play, each["character"]["id"], each["effect"], COMMON_WORDS["ends"]) for each in ended]


def _stock_left(play: Play, use: Use) -> Step:
    """Returns the preview's line for something that is taken from the stash."""
    if use.left >= 0:
        return Step(label=use.name, shows=f"{use.held} → {use.left}")
    shows = phrase(COMMON_WORDS["falls_short"], held=use.held, short=-use.left)
    return Step(label=use.name, shows=say(shows, play.by.language))


def in_play(play: Play[C, Any, Any]) -> list[C]:
    """Those for whom time passes."""
    return [each for each in play.characters.values() if not each.archived]


def move_the_clock(play: Play, minutes: int) -> None:
    if minutes >= play.clock.until(play.ruleset.daylight.dawn):
        for each in in_play(play):
            play.put(each.but(sheet=each.sheet.at_dawn()))
    play.clock = Clock(minutes=play.clock.minutes + minutes)


def pass_time(play: Play, minutes: int) -> None:
    move_the_clock(play, minutes)
    for each in in_play(play):
        effect_timing.pass_minutes(play, each.id, minutes)


def rest_so_far(play: Play, character: str) -> int:
    """Returns the minutes for which a character has been resting without a break."""
    return minutes_rested(play[character].rest, play.clock)


def keep_resting(play: Play, character: str, rested: int, minutes: int) -> list[Step]:
    """Notes that a rest of `rested` minutes has gone on, before the clock is moved. The preview says that it has."""
    rest = Rest(minutes=rested + minutes, until=play.clock.minutes + minutes)
    play.put(play[character].but(rest=rest))
    if not rested:
        return []
    return [note(play, character, COMMON_WORDS["unbroken_rest"], span(rest.minutes))]


def check_free_to_rest(play: Play, resting: Iterable[Character]) -> None:
    for each in resting:
        play.limit(not each.encounter, "busy_fighting", character=each.name)


class Advance(Command):
    """Ends timed effects, uses up supplies, and runs the game's rules of time. A game extends it with its own."""

    address = "clock"
    gm_only = True
    needs_everyone = True
    needs_collections = ("charts",)
    type: Literal["advance"] = "advance"
    minutes: Annotated[int, Field(ge=0, le=MOST_DAYS * DAY), Typed] = 0
    hours: Annotated[float, Field(ge=0, le=MOST_DAYS * 24), Typed] = 0
    days: Annotated[float, Field(ge=0, le=MOST_DAYS), Typed] = 0
    until: Literal["dawn", "dusk"] | None = Field(None, description="Instead of a span.")
    fed: bool = Field(False, description="The party is provided for, so this time uses none of its supplies.")

    def length(self, play: Play) -> int:
        given = in_minutes(self.minutes, self.hours, self.days)
        if bool(given) == bool(self.until) or given > MOST_DAYS * DAY:
            raise InvalidError("span_or_until", field="minutes", most=MOST_DAYS)
        return given or play.clock.until(getattr(play.ruleset.daylight, str(self.until)))

    def drawn_first(self, play: AnyPlay) -> list[Drawn]:
        """Returns what the game's own fields will take from the stash before any time passes."""
        return []

    def _uses(self, play: Play, minutes: int) -> list[Use]:
        return supplies.uses(play, supplies.while_staying(play, minutes), self.fed, self.drawn_first(play))

    def live_through(self, play: AnyPlay, minutes: int) -> list[Step]:
        """Passes the time, and returns what can be said of it before any dice are rolled."""
        pass_time(play, minutes)
        return []

    def run(self, play: Play) -> None:
        minutes = self.length(play)
        then = Clock(minutes=play.clock.minutes + minutes)
        play.emit("time_passed", span=span(minutes), day=then.day, time=then.time)
        uses = self._uses(play, minutes)
        for shortfall in supplies.shortfalls(uses):
            play.limit(False, shortfall.code, **shortfall.values)
        began = play.clock
        self.live_through(play, minutes)
        supplies.use_up(play, uses, began)
        play.result |= {"day": then.day, "time": then.time}

    def preview(self, play: Play) -> Working:
        # The GM is shown what would come of it even where it has to be forced.
        play.forced = True
        minutes = self.length(play)
        uses = self._uses(play, minutes)
        steps = self.live_through(play, minutes) + endings(play)
        steps += [_stock_left(play, use) for use in uses if use.left != use.held]
        caption = phrase(COMMON_WORDS["after_span"], span=span(minutes), day=play.clock.day)
        return Working(steps=tuple(steps), result=play.clock.time, caption=caption)


def _time_of_day(typed: str) -> str:
    if not re.fullmatch(r"([01]?[0-9]|2[0-3]):[0-5][0-9]", half_width(typed)):
        raise PydanticCustomError("bad_time", "not a time of day")
    return half_width(typed)


class SetClock(Command):
    """Corrects the clock. No effect ends and no rule runs."""

    address = "clock"
    gm_only = True
    type: Literal["set_clock"] = "set_clock"
    day: Annotated[int, Field(ge=1, le=MILLION), Typed]
    time: Annotated[str, AfterValidator(_time_of_day)] = Field(examples=["06:30"])

    def run(self, play: Play) -> None:
        hour, minute = map(int, self.time.split(":"))
        play.clock = Clock(minutes=(self.day - 1) * DAY + hour * HOUR + minute)
        play.emit("clock_set", day=play.clock.day, time=play.clock.time)


COMMANDS = (Advance, SetClock)
