"""The command that makes a journey, and its preview."""

from dataclasses import replace
from typing import Literal, NamedTuple

from pydantic import Field

from rules.core.base import Key
from rules.core.commands.clock import Advance, check_free_to_rest, expired_effect_steps, own_supply_steps
from rules.core.events import GM_ONLY
from rules.core.figures import Step
from rules.core.goods import stash_goods
from rules.core.mentions import mentions
from rules.core.play import AnyPlay, Play
from rules.core.text import Text, phrase, say
from rules.core.time.clock import DAY, Clock, show_clock, span
from rules.dice.notation import parse
from rules.dice.rolling import roll
from rules.errors import RuleError
from rules.travel import plans, supplies
from rules.travel.commands.base import RouteCommand
from rules.travel.plans import Plan, Remainder
from rules.travel.roads import Roads, Way
from rules.travel.shelter import Period, split_by_shelter
from rules.travel.state import (
    LONGEST_JOURNEY,
    Place,
    RoadRow,
    RoadTable,
    Underway,
    caravan_of,
    change_caravan,
    chart_of,
    road_tables_of,
)
from rules.travel.stretches import Stretch, cut_short, schedule, table_rolls, total_minutes
from rules.travel.supplies import SupplyUse, Withdrawal


class _Progress(NamedTuple):
    """This says how far the party gets."""

    stretches: list[Stretch]
    halted_by: str | None
    """This is the id of the scene or encounter that halts the party. It is None if the party reaches its goal."""


def _obstacles(play: Play, stretches: list[Stretch], uses: list[SupplyUse]) -> list[RuleError]:
    """Returns the refusals that the GM would have to force: too few supplies, or a wrecked or overloaded vehicle."""
    obstacles = supplies.shortfalls(uses)
    vehicle = caravan_of(play).vehicle
    stays_in_camp = all(stretch.in_camp for stretch in stretches)
    if vehicle is None or stays_in_camp:
        return obstacles
    if not vehicle.health:
        obstacles.append(RuleError("vehicle_wrecked", name=vehicle.name))
    load = stash_goods.count_all(play.party_stash)
    if vehicle.hold is not None and load > vehicle.hold:
        obstacles.append(RuleError("overloaded", name=vehicle.name, load=load, hold=vehicle.hold))
    return obstacles


def _row_for(table: RoadTable, total: int) -> RoadRow | None:
    for row in table.rows:
        if row.holds(total):
            return row
    return None


def _roll_table(play: Play, table: RoadTable, clock: Clock) -> RoadRow | None:
    """Rolls a table for the GM alone. Returns the row that came up, or None if no row has that total."""
    (result,) = roll(parse(table.dice), play.dice, {})
    row = _row_for(table, result.total)
    play.emit(
        "table_rolled",
        formula=table.dice,
        dice=result.dice,
        total=result.total,
        name=f"{clock.time} {table.name}",
        text=row.text if row else None,
        only=GM_ONLY,
    )
    return row


def _roll_road_tables(play: Play, stretches: list[Stretch]) -> _Progress:
    """Rolls the tables along the way, until a row that leads to a scene or an encounter halts the party."""
    tables = road_tables_of(play)
    for stretch, minute, page_id in table_rolls(stretches, play.ruleset.daylight):
        if page_id not in tables:
            continue
        row = _roll_table(play, tables[page_id], stretch.clock_at(minute))
        if row and row.leads_to:
            return _Progress(cut_short(stretches, stretch, minute), halted_by=row.leads_to)
    return _Progress(stretches, halted_by=None)


def _halt_on_leg(play: Play, progress: _Progress, goal_id: str) -> None:
    """Leaves the party on the leg of its last stretch, from where it can go on or turn back."""
    stretch = progress.stretches[-1]
    assert stretch.hop
    hop = replace(stretch.hop, minutes_gone=stretch.hop.minutes_gone + stretch.minutes)
    # A halt is measured from the place that the party last left, even if it is now heading back there.
    returning = len(progress.stretches) == 1 and stretch.place.id == caravan_of(play).at
    if returning:
        hop = hop.turned_back()
    underway = Underway(toward=hop.end.id, gone=hop.minutes_gone, of=hop.total_minutes, returning=returning)
    change_caravan(play, at=hop.start.id, underway=underway, bound=goal_id, met=progress.halted_by)


def _arrive_at(play: Play, place: Place) -> None:
    """Puts the party at a place. It meets the place's first scene, or else its first encounter."""
    linked_ids = place.scenes + place.encounters
    met_id = linked_ids[0] if linked_ids else None
    change_caravan(play, at=place.id, underway=None, bound=None, met=met_id)


def _move_party(play: Play, progress: _Progress, goal_id: str) -> None:
    """Moves the party as far as it gets, and logs its camps and where it ends up. The clock is not moved."""
    for stretch in progress.stretches:
        if stretch.in_camp:
            play.emit("camped", name=stretch.place.name, day=stretch.ends.day, time=stretch.ends.time)

    last_stretch = progress.stretches[-1]
    if last_stretch.in_camp:
        # The party has only waited where it was.
        return
    if progress.halted_by:
        _halt_on_leg(play, progress, goal_id)
        event_code = "halted"
    else:
        _arrive_at(play, last_stretch.place)
        event_code = "arrived"
    ends = last_stretch.ends
    duration = span(ends.minutes - play.clock.minutes)
    play.emit(event_code, name=last_stretch.place.name, span=duration, day=ends.day, time=ends.time)


def _table_names(play: Play, stretches: list[Stretch]) -> tuple[str, ...]:
    """Returns the name of the table for each roll along the way. Players are told of none."""
    if not play.by.gm:
        return ()
    tables = road_tables_of(play)
    names = []
    for table_roll in table_rolls(stretches, play.ruleset.daylight):
        if table_roll.page_id in tables:
            names.append(tables[table_roll.page_id].name)
    return tuple(names)


def _remainders(play: Play, uses: list[SupplyUse]) -> tuple[Remainder, ...]:
    return tuple(Remainder(name=say(use.name, play.by.language), held=use.held, left=use.left) for use in uses)


def _refusal_texts(play: Play, refusals: list[RuleError]) -> tuple[Text, ...]:
    """Returns the sentence for each refusal, without repeats."""
    texts = [phrase(play.game.words.errors[refusal.code], **refusal.values) for refusal in refusals]
    return tuple(dict.fromkeys(texts))


class Travel(RouteCommand):
    """Passes a journey's time on the clock, and uses up its supplies. Anyone may preview it."""

    needs_everyone = True
    type: Literal["travel"] = "travel"
    to: Key
    via: Key | None = Field(
        None, description="The party goes to this place first. By default it takes the quickest way."
    )
    camps: tuple[Key, ...] = Field(
        (), max_length=100, description="The party waits for dusk at those of these places that are on its way."
    )
    fed: bool = Field(False, description="The party is provided for, so the journey uses none of its supplies.")

    def advance(self, play: AnyPlay, period: Period, first: bool, may_rest: bool) -> Advance:
        """Returns the command that passes one period of the journey. A game overrides this to add its own rules."""
        return Advance()

    def _possible_ways(self, roads: Roads) -> list[Way]:
        """Returns the ways to the goal, quickest first, or none if the party is there already.

        Raises RuleError if the goal is unknown or out of reach, or the party is not on the map.
        """
        goal = roads.places.get(self.to)
        if goal is None:
            raise RuleError("place_unknown")
        if roads.last_place is None:
            raise RuleError("party_is_nowhere")
        if goal is roads.here:
            return []
        ways = roads.ways(goal.id)
        if not ways:
            raise RuleError("no_road", name=goal.name, start=roads.last_place.name)
        return ways

    def _choose_way(self, ways: list[Way]) -> Way:
        """Returns the way that leads to `via` first, or else the quickest. With no ways, the party stays put."""
        if not ways:
            return []
        for way in ways:
            if way[0].end.id == self.via:
                return way
        return ways[0]

    def _schedule(self, play: Play, roads: Roads, way: Way) -> list[Stretch]:
        """Returns the journey's stretches on the road and in camp. Raises RuleError if they take too long."""
        stretches = schedule(roads.here, way, self.camps, play.clock, play.ruleset.daylight)
        if total_minutes(stretches) > LONGEST_JOURNEY:
            raise RuleError("journey_too_long", most=LONGEST_JOURNEY // DAY)
        return stretches

    def _planned_uses(self, play: Play, stretches: list[Stretch]) -> list[SupplyUse]:
        """Returns what the journey takes from the stash, including what the game takes as the party sets off."""
        withdrawals: list[Withdrawal] = []
        periods = split_by_shelter(play, stretches, self.fed)
        if periods:
            first_advance = self.advance(play, periods[0], first=True, may_rest=False)
            withdrawals = first_advance.drawn_first(play)
        time = supplies.time_on_journey(play, stretches)
        return supplies.planned_uses(play, time, self.fed, withdrawals)

    def _pass_periods(self, play: Play, periods: list[Period]) -> list[Step]:
        """Passes each period on the clock by the game's rules of time, and returns the lines for a preview."""
        steps = []
        makes_camp = any(period.in_camp for period in periods)
        for index, period in enumerate(periods):
            # A party that makes camp rests only there.
            may_rest = period.in_camp or not makes_camp
            advance = self.advance(play, period, first=index == 0, may_rest=may_rest)
            steps += advance.live_through(play, period.minutes)
        return steps

    def admit(self, play: Play) -> None:
        """Lets anyone preview a journey, as long as they know of the characters whom it names."""
        for character_id in mentions(self):
            play.check_known(character_id)

    def perform(self, play: Play) -> None:
        """Makes the journey. Unlike a preview, this needs all the usual checks of who may send a command."""
        super().admit(play)
        self.run(play)

    def run(self, play: Play) -> None:
        roads = Roads(chart_of(play), caravan_of(play))
        way = self._choose_way(self._possible_ways(roads))
        whole_journey = self._schedule(play, roads, way)
        if not whole_journey:
            raise RuleError("already_there", name=roads.places[self.to].name)
        play.require_unless_forced(not play.groups.groups, "party_is_split", concerning=())
        check_free_to_rest(play, play.party)
        for obstacle in _obstacles(play, whole_journey, self._planned_uses(play, whole_journey)):
            play.refuse_unless_forced(obstacle.code, concerning=(), **obstacle.values)

        # The rolls decide how far the party gets, but the log should say that first. So their events are held back.
        event_count = len(play.events)
        progress = _roll_road_tables(play, whole_journey)
        roll_events = play.events[event_count:]
        del play.events[event_count:]

        periods = split_by_shelter(play, progress.stretches, self.fed)
        uses = self._planned_uses(play, progress.stretches)
        _move_party(play, progress, self.to)
        play.events.extend(roll_events)

        began = play.clock
        self._pass_periods(play, periods)
        supplies.use_up(play, uses, began)
        play.result |= {
            "minutes": total_minutes(progress.stretches),
            "day": play.clock.day,
            "time": play.clock.time,
            "met": caravan_of(play).met,
        }

    def _rehearse(self, play: Play, periods: list[Period]) -> list[Step]:
        """Passes the journey's time in a preview, and returns what it does to the characters.

        Only the characters whose sheets the viewer may read take part. The others are dropped from `play`.
        """
        # A forced play collects its refusals in `play.overridden`, and does not raise them.
        play.forced = True
        play.characters = {character.id: character for character in play.party if play.by.reads(character)}
        check_free_to_rest(play, play.party)
        steps = self._pass_periods(play, periods)
        return steps + expired_effect_steps(play)

    def preview(self, play: Play) -> Plan:
        """Returns the plan of the whole journey. No table is rolled."""
        daylight = play.ruleset.daylight
        began = play.clock
        roads = Roads(chart_of(play), caravan_of(play))
        ways = self._possible_ways(roads)
        way = self._choose_way(ways)
        stretches = self._schedule(play, roads, way)

        # These come before the rehearsal, which moves the clock and drops some of the party.
        periods = split_by_shelter(play, stretches, self.fed)
        uses = self._planned_uses(play, stretches)
        obstacles = _obstacles(play, stretches, uses)
        own_steps = own_supply_steps(play, uses)
        steps = self._rehearse(play, periods) + own_steps

        bands = plans.bands(stretches, daylight)
        return Plan(
            to=self.to,
            minutes=play.clock.minutes - began.minutes,
            sets_off=show_clock(began, daylight),
            arrives=show_clock(play.clock, daylight),
            way=plans.waypoints(roads, stretches),
            bands=bands,
            sunrise=plans.sunrise(stretches, daylight),
            minutes_in_the_sun=sum(band.minutes for band in bands if band.daylight and not band.in_camp),
            steps=tuple(steps),
            supplies=_remainders(play, uses),
            camps=plans.camp_offers(roads, way, stretches, self.camps, daylight),
            ways=plans.way_offers(ways, way),
            tables=_table_names(play, stretches),
            obstacles=_refusal_texts(play, obstacles + play.overridden),
        )


COMMANDS = (Travel,)
