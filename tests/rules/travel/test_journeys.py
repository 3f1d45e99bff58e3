from random import Random

import pytest

from rules.travel.roads import Roads, minutes_of
from rules.travel.state import Caravan, Chart, Leg, Place
from tests.rules.table import JUN, MEI, refused
from tests.rules.travel.conftest import Expedition


def test_the_quickest_way_is_taken_unless_another_is_named(trip):
    plan = trip.preview("travel", to=trip.tower)
    assert (plan.minutes, [(each.name, each.chosen) for each in plan.ways]) == (240, [("斷橋", True), ("水塔", False)])
    assert trip.do("travel", to=trip.tower, via=trip.tower)["minutes"] == 300
    assert (trip.caravan.at, trip.world.clock.time) == (trip.tower, "23:00")


@pytest.mark.parametrize("seed", range(20))
def test_no_way_is_quicker_by_a_plain_search(seed):
    random = Random(seed)
    places = [Place(id=f"p{n}", name="x", x=0, y=0, secret=n > 9) for n in range(12)]
    pairs = {tuple(sorted(random.sample([each.id for each in places], 2))) for _ in range(18)}
    legs = [Leg(id="".join(pair), between=pair, minutes=random.randint(1, 99)) for pair in sorted(pairs)]
    roads, best = Roads(Chart(places=places, legs=legs), Caravan(at="p0")), {"p0": 0}
    for _ in places:
        for leg in legs:
            for one, other in (leg.between, leg.between[::-1]):
                if one in best and int(other[1:]) <= 9:
                    best[other] = min(best.get(other, 10**9), best[one] + leg.minutes)
    found = {key: minutes_of(ways[0]) for key in roads.places if key != "p0" and (ways := roads.ways(key))}
    assert found | {"p0": 0} == best


def test_what_cannot_be_reached_is_refused_with_the_reason(trip):
    island, lair = trip.place("孤島"), trip.place("巢穴", secret=True)
    trip.leg(trip.town, lair, 5)
    trip.leg(trip.town, island, 5, secret=True)
    for to, code in ((island, "no_road"), (lair, "place_unknown"), (trip.town, "already_there")):
        with refused(code):
            trip.do("travel", to=to)
    with refused("gm_only"):
        trip.do("travel", by=MEI, to=trip.bridge)


def test_nobody_sets_off_from_a_fight(trip):
    trip.start(trip.mei, trip.hero(npc=True))
    with refused("busy_fighting"):
        trip.do("travel", to=trip.bridge)


def test_the_plan_says_where_the_sun_rises_and_offers_the_last_camp_before_it(trip):
    trip.do("set_clock", day=1, time="03:00")
    plan = trip.preview("travel", by=MEI, to=trip.tower)
    assert (plan.sunrise.name, plan.sunrise.time, plan.minutes_in_the_sun) == ("水塔", "06:00", 60)
    assert [each.name for each in plan.camps] == ["灰燼鎮", "斷橋"]
    camped = trip.preview("travel", by=MEI, to=trip.tower, camps=[trip.bridge])
    assert (camped.sunrise, camped.arrives.time) == (None, "20:30")


def test_a_places_bonfire_shelters_a_camp_and_saves_its_fuel(trip):
    trip.do("set_clock", day=1, time="06:00")
    trip.do("edit_place", place=trip.town, bonfire="large_bonfire")
    trip.supply("煤", 9, fuel=True)
    trip.supply("水", 20)
    trip.do("travel", to=trip.tower, camps=[trip.town])
    assert (trip.checks(), trip.held("煤"), trip.held("水")) == ([], 5, 4)


def test_the_vehicles_bonfire_burns_as_long_as_its_fuel(trip):
    trip.do("set_clock", day=1, time="08:00")
    trip.do("set_vehicle", vehicle={"name": "車", "bonfire": True})
    trip.supply("煤", 3, fuel=True)
    with refused("shortfall"):
        trip.do("travel", to=trip.tower)
    trip.do("travel", to=trip.tower, force=True)
    words = trip.game.words
    assert (trip.checks(), trip.held("煤")) == ([(words["small_bonfire"].en, 3), (words["bare"].en, 1)], 0)


def test_a_suit_shelters_whoever_wears_it(trip):
    trip.do("set_clock", day=1, time="08:00")
    trip.do("add_row", trip.mei, rows="armour", template="suit")
    trip.do("travel", to=trip.bridge)
    assert trip.checks() == [(trip.game.words["suit"].en, 1)]


@pytest.mark.parametrize(("vehicle", "code"), [({"health": 0}, "vehicle_wrecked"), ({"hold": 4}, "overloaded")])
def test_a_vehicle_must_be_whole_and_hold_the_stash(trip, vehicle, code):
    trip.do("stock", name="石頭", count=5)
    trip.do("set_vehicle", vehicle={"name": "車", "speed": 200, **vehicle})
    with refused(code):
        trip.do("travel", to=trip.tower)
    assert trip.do("travel", to=trip.tower, force=True)["minutes"] == 120


def test_a_table_stops_the_party_part_way_and_is_not_rolled_again_there(trip):
    trip.do("edit_leg", leg=trip.second, by_night="wilds")
    trip.lend("wilds", "ambush")
    assert trip.do("travel", to=trip.tower) == {"minutes": 165, "day": 1, "time": "20:45", "met": "ambush"}
    assert trip.sentences(MEI) == ["After 2 h 45 min, the party halts on the road to 水塔: day 1, 20:45"]
    assert trip.preview("travel", to=trip.town).minutes == 165
    assert trip.do("travel", to=trip.tower)["minutes"] == 75
    assert (trip.caravan.at, trip.caravan.underway, trip.codes) == (trip.tower, None, ["arrived"])


def test_the_table_is_that_of_the_hour_and_only_the_gm_is_told_of_it(trip):
    trip.do("edit_leg", leg=trip.first, by_day="wilds", rolls=3)
    trip.lend("wilds", None)
    trip.do("set_clock", day=1, time="05:30")
    assert trip.preview("travel", to=trip.bridge).tables == ("wilds", "wilds")
    assert trip.preview("travel", by=MEI, to=trip.bridge).tables == ()


def test_the_leg_that_the_party_has_halted_on_cannot_be_removed_or_hidden(trip):
    trip.do("edit_leg", leg=trip.second, by_night="wilds")
    trip.lend("wilds", "ambush")
    trip.do("travel", to=trip.tower)
    for command, fields in (
        ("remove_leg", {"leg": trip.second}),
        ("edit_leg", {"leg": trip.second, "secret": True}),
        ("remove_place", {"place": trip.tower}),
        ("edit_place", {"place": trip.bridge, "secret": True}),
    ):
        with refused("party_is_on_the_leg"):
            trip.do(command, **fields)
    trip.do("remove_leg", leg=trip.first)
    assert trip.do("travel", to=trip.tower)["minutes"] == 75


def test_a_party_that_is_halted_on_its_way_back_has_not_been_to_the_far_end(trip):
    trip.do("edit_leg", leg=trip.second, by_night="wilds", rolls=3)
    trip.lend("wilds", "ambush")
    assert [trip.do("travel", to=goal)["minutes"] for goal in (trip.tower, trip.tower, trip.bridge)] == [115, 50, 50]
    assert [trip.preview("travel", to=goal).minutes for goal in (trip.bridge, trip.tower)] == [25, 125]
    assert trip.do("travel", to=trip.tower)["minutes"] == 50
    trip.do("travel", to=trip.bridge)
    assert (trip.caravan.at, trip.caravan.underway.toward) == (trip.bridge, trip.tower)


def test_a_players_plan_holds_no_closed_sheet(trip):
    jun = trip.make({"archetype": "scholar", "stats": trip[trip.mei].sheet.stats.model_dump()}, JUN, name="阿俊")
    trip.do("expose", jun, exposure="seen")
    trip.do("set_clock", day=1, time="08:00")
    steps = {by: len(trip.preview("travel", by=by, to=trip.tower).steps) for by in (MEI, JUN)}
    assert steps == {MEI: 1, JUN: 2}


def outfitted(system, seed):
    random, trip = Random(seed), Expedition(system, seed=seed)
    for _ in range(random.randint(1, 3)):
        trip.hero() if system == "alpha" else trip.make({})
    trip.do("set_clock", day=1, time=f"{random.randrange(24)}:{random.randrange(60):02}")
    trip.do("set_vehicle", vehicle={"name": "車", "speed": random.randint(20, 130), "bonfire": True})
    for name, per in (("煤", "party"), ("口糧", "person")):
        trip.supply(name, random.randrange(25), random.randint(1, 3), random.randint(20, 200), per, fuel=name == "煤")
    return trip, [trip.bridge] * random.randrange(2)


@pytest.mark.parametrize("system", ["alpha", "infinity", "arcana"])
@pytest.mark.parametrize("seed", range(12))
def test_a_journey_in_two_parts_costs_what_it_does_in_one(system, seed):
    def cost(*stops):
        trip, camps = outfitted(system, seed)
        hours = {}
        for stop in stops:
            trip.do("travel", to=getattr(trip, stop), camps=camps, force=True)
            for shelter, count in trip.checks():
                hours[shelter] = hours.get(shelter, 0) + count
        return trip.world.clock, trip.held("煤"), trip.held("口糧"), trip.caravan, hours

    assert cost("bridge", "tower") == cost("tower")


@pytest.mark.parametrize("seed", range(25))
def test_what_the_plan_calls_certain_is_what_happens(seed):
    trip, camps = outfitted("alpha", seed)
    plan = trip.preview("travel", by=MEI, to=trip.tower, camps=camps)
    result = trip.do("travel", to=trip.tower, camps=camps, force=True)
    assert (plan.minutes, plan.arrives.day, plan.arrives.time) == (result["minutes"], result["day"], result["time"])
    assert [max(0, each.left) for each in plan.supplies] == [trip.held("煤"), trip.held("口糧")]
    assert bool(plan.obstacles) == ("overridden" in trip.codes)
    foretold = [int(step.shows.split()[0]) for step in plan.steps if "%" in step.shows]
    assert foretold == [count for _, count in trip.checks()]


def test_where_doses_are_counted_one_comes_from_the_sheet_and_then_the_stash():
    trip = Expedition(survival={"doses_are_counted": True})
    hero = trip.hero(MEI)
    trip.do("add_row", hero, rows="items", template="black_blood")
    trip.do("stock", name="黑血制剂")
    trip.do("dose", hero, MEI)
    assert trip.held("黑血製劑") == 1
    trip.do("travel", to=trip.bridge, doses=[hero])
    with refused("no_dose"):
        trip.do("dose", hero, MEI)


@pytest.mark.parametrize(("hours", "nights"), [(7, 0), (10, 1), (20, 1), (33, 2)])
def test_a_rest_goes_on_when_the_bonfire_goes_out(trip, hours, nights):
    trip.do("set_vehicle", vehicle={"name": "車", "bonfire": True})
    trip.supply("煤", 5, fuel=True)
    far = trip.place("遠方", near=trip.town, hours=hours)
    trip.do("travel", to=far, rest=True, force=True)
    assert sum(event.values["nights"] for event in trip.events if event.code == "slept") == nights


def test_the_plan_says_what_would_end_and_what_would_be_refused(trip):
    trip.do("add_effect", trip.mei, name="微醺", until={"minutes": 30})
    trip.start(trip.mei)
    plan = trip.preview("travel", to=trip.bridge)
    assert [each.label.en for each in plan.steps if each.shows == "ends"] == [f"{trip[trip.mei].name} · 微醺"]
    assert len(plan.obstacles) == 1


def test_a_new_vehicle_is_whole(trip):
    trip.do("set_vehicle", vehicle={"name": "車", "health": 30})
    assert (trip.caravan.vehicle.health, trip.caravan.vehicle.most_health) == (30, 30)
