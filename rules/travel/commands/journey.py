"""Making a journey."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal

from pydantic import Field

from rules.core.base import Key
from rules.core.commands.clock import Advance, check_free_to_rest, expired_effect_steps
from rules.core.events import GM_ONLY
from rules.core.figures import Step
from rules.core.goods import stash_goods
from rules.core.mentions import mentions
from rules.core.play import AnyPlay, Play
from rules.core.text import phrase, say
from rules.core.time.clock import DAY, show_clock, span
from rules.dice.notation import parse
from rules.dice.rolling import roll
from rules.errors import RuleError
from rules.travel import plans, supplies
from rules.travel.commands.chart import RouteCommand
from rules.travel.plans import Plan, Remainder
from rules.travel.roads import Roads, Way
from rules.travel.state import LONGEST, Underway, caravan_of, chart_of, tables_of
from rules.travel.stretches import Stretch, cut_short, laid_out, table_rolls
from rules.travel.supplies import Spell, Use


def _obstacles(play: Play, stretches: list[Stretch], uses: list[Use]) -> Iterator[RuleError]:
    yield from supplies.shortfalls(uses)
    vehicle = caravan_of(play).vehicle
    if vehicle and any(each.hop for each in stretches):
        if not vehicle.health:
            yield RuleError("vehicle_wrecked", name=vehicle.name)
        if vehicle.hold is not None and (load := stash_goods.count_all(play.stash)) > vehicle.hold:
            yield RuleError("overloaded", name=vehicle.name, load=load, hold=vehicle.hold)


def _meet_the_tables(play: Play, stretches: list[Stretch]) -> tuple[list[Stretch], str | None]:
    """As far as the party gets, and what has stopped it."""
    tables = tables_of(play)
    for stretch, minute, page in table_rolls(stretches, play.ruleset.daylight):
        if table := tables.get(page):
            (result,) = roll(parse(table.dice), play.dice, {})
            row = next((each for each in table.rows if each.holds(result.total)), None)
            said: dict[str, Any] = {"name": f"{stretch.after(minute).time} {table.name}", "text": row and row.text}
            play.emit("table_rolled", formula=table.dice, dice=result.dice, total=result.total, only=GM_ONLY, **said)
            if row and row.leads_to:
                return cut_short(stretches, stretch, minute), row.leads_to
    return stretches, None


class Travel(RouteCommand):
    """Passes a journey's time on the clock, and uses up its supplies. Anyone may preview it."""

    needs_everyone = True
    type: Literal["travel"] = "travel"
    to: Key
    via: Key | None = Field(None, description="The first place on the way. Otherwise, the quickest way is taken.")
    camps: tuple[Key, ...] = Field((), max_length=100, description="Waits for dusk at these, as far as they come up.")
    fed: bool = Field(False, description="The party is provided for, so the journey uses none of its supplies.")

    def advance(self, play: AnyPlay, spell: Spell, first: bool, may_rest: bool) -> Advance:
        """A game gives its own, with the fields that were sent."""
        return Advance()

    def _way(self, roads: Roads) -> tuple[list[Way], Way]:
        goal = roads.places.get(self.to)
        if goal is None:
            raise RuleError("place_unknown")
        if roads.last is None:
            raise RuleError("party_is_nowhere")
        if goal is roads.here:
            return [], []
        ways = roads.ways(goal.id)
        if not ways:
            raise RuleError("no_road", name=goal.name, start=roads.last.name)
        return ways, next((way for way in ways if way[0].end.id == self.via), ways[0])

    def _stretches(self, play: Play, roads: Roads, way: Way) -> list[Stretch]:
        stretches = laid_out(roads.here, way, self.camps, play.clock, play.ruleset.daylight)
        if sum(each.minutes for each in stretches) > LONGEST:
            raise RuleError("journey_too_long", most=LONGEST // DAY)
        return stretches

    def _uses(self, play: Play, stretches: list[Stretch]) -> list[Use]:
        spells = supplies.spells(play, stretches, self.fed)
        drawn = self.advance(play, spells[0], first=True, may_rest=False).drawn_first(play) if spells else []
        return supplies.uses(play, supplies.on_the_way(play, stretches), self.fed, drawn)

    def _live_through(self, play: Play, spells: list[Spell]) -> list[Step]:
        """A party that makes camp rests only there."""
        steps = []
        camping = any(spell.in_camp for spell in spells)
        for spell in spells:
            advance = self.advance(play, spell, first=spell is spells[0], may_rest=spell.in_camp or not camping)
            steps += advance.live_through(play, spell.minutes)
        return steps

    def _arrive(self, play: Play, stretches: list[Stretch], met: str | None) -> None:
        last, caravan = stretches[-1], caravan_of(play)
        for camp in (each for each in stretches if each.hop is None):
            play.emit("camped", name=camp.place.name, day=camp.ends.day, time=camp.ends.time)
        if last.hop is None:
            return
        when: dict[str, Any] = {
            "span": span(last.ends.minutes - play.clock.minutes),
            "day": last.ends.day,
            "time": last.ends.time,
        }
        if met:
            reached = replace(last.hop, gone=last.hop.gone + last.minutes)
            returning = len(stretches) == 1 and last.place.id == caravan.at
            hop = reached.turned_back() if returning else reached
            stop = Underway(toward=hop.end.id, gone=hop.gone, of=hop.length, returning=returning)
            play.others["route"] = caravan.but(at=hop.start.id, underway=stop, bound=self.to, met=met)
            play.emit("halted", name=last.place.name, **when)
        else:
            waiting = next(iter((*last.place.scenes, *last.place.encounters)), None)
            play.others["route"] = caravan.but(at=last.place.id, underway=None, bound=None, met=waiting)
            play.emit("arrived", name=last.place.name, **when)

    def admit(self, play: Play) -> None:
        """For a preview. Setting off is checked as any command is."""
        for character in mentions(self):
            play.check_known(character)

    def perform(self, play: Play) -> None:
        super().admit(play)
        self.run(play)

    def run(self, play: Play) -> None:
        roads = Roads(chart_of(play), caravan_of(play))
        whole = self._stretches(play, roads, self._way(roads)[1])
        if not whole:
            raise RuleError("already_there", name=roads.places[self.to].name)
        check_free_to_rest(play, play.party)
        for obstacle in _obstacles(play, whole, self._uses(play, whole)):
            play.limit(False, obstacle.code, **obstacle.values)
        first = len(play.events)
        stretches, met = _meet_the_tables(play, whole)
        rolls, play.events[first:] = play.events[first:], []
        spells = supplies.spells(play, stretches, self.fed)
        uses = self._uses(play, stretches)
        # The journey's own line leads the entry.
        self._arrive(play, stretches, met)
        play.events += rolls
        began = play.clock
        self._live_through(play, spells)
        supplies.use_up(play, uses, began)
        minutes = sum(each.minutes for each in stretches)
        play.result |= {"minutes": minutes, "day": play.clock.day, "time": play.clock.time, "met": caravan_of(play).met}

    def preview(self, play: Play) -> Plan:
        roads, daylight, start = Roads(chart_of(play), caravan_of(play)), play.ruleset.daylight, play.clock
        ways, way = self._way(roads)
        stretches = self._stretches(play, roads, way)
        spells = supplies.spells(play, stretches, self.fed)
        uses = self._uses(play, stretches)
        tables = tables_of(play)
        obstacles = list(_obstacles(play, stretches, uses))
        pages = [page for _, _, page in table_rolls(stretches, daylight) if play.by.gm and page in tables]
        play.forced = True
        play.characters = {each.id: each for each in play.party if play.by.reads(each)}
        check_free_to_rest(play, play.party)
        steps, bands = self._live_through(play, spells) + expired_effect_steps(play), plans.bands(stretches, daylight)
        reasons = [phrase(play.game.words.errors[each.code], **each.values) for each in obstacles + play.overridden]
        return Plan(
            to=self.to,
            minutes=play.clock.minutes - start.minutes,
            sets_off=show_clock(start, daylight),
            arrives=show_clock(play.clock, daylight),
            way=tuple(plans.waypoints(roads, stretches)),
            bands=bands,
            sunrise=plans.sunrise(stretches, daylight),
            minutes_in_the_sun=sum(each.minutes for each in bands if each.daylight and not each.in_camp),
            steps=tuple(steps),
            supplies=tuple(
                Remainder(name=say(use.name, play.by.language), held=use.held, left=use.left) for use in uses
            ),
            camps=tuple(plans.camp_offers(roads, way, stretches, self.camps, daylight)),
            ways=tuple(plans.way_offers(ways, way)),
            tables=tuple(tables[page].name for page in pages),
            obstacles=tuple(dict.fromkeys(reasons)),
        )


COMMANDS = (Travel,)
