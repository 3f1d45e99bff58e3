"""Time gives the same result whether it is passed whole or in parts."""

from itertools import pairwise
from random import Random
from typing import get_args

import pytest

from rules.dice.source import Dice
from rules.games.alpha.survival import drift
from rules.games.infinity.recovery import timed_effects
from rules.games.infinity.ruleset import Chapters
from rules.games.infinity.sheet.rows import Refill
from tests.cast import STATS
from tests.rules.table import Table, refused
from tests.rules.travel.conftest import Expedition


def duration(random):
    minutes = random.choice([1, 2, 7, 30, 200, 1500])
    return random.choice([None, {"minutes": minutes}, {"minutes": minutes}, {"round_end": random.randint(1, 400)}])


def alpha_party(trip, random):
    for npc in (False, False, True):
        stats = STATS | {"VIT": random.choice([8, 60, 900]), "MND": random.randint(2, 20)}
        sheet = {"archetype": "scholar", "stats": stats, "damage": random.randrange(13), "stress": random.randrange(40)}
        hero = trip.make(sheet, npc=npc)
        for _ in range(random.randrange(4)):
            kinds = random.sample(["damage", "heal", "stress"], random.randint(1, 2))
            fire = {kind: random.choice(["1", "2", "1d4", "1d4-3"]) for kind in kinds}
            fire["when"] = random.choice(["round_end", "place", "expiry"])
            adjust = random.choice([{}, {"VIT": -6}, {"MND": 9}])
            trip.do("add_effect", hero, name="毒", fire=fire, adjust=adjust, until=duration(random))
    return {"shelter": random.choice(["bare", "suit", "large_bonfire"])}


def energy_pool(random):
    return {
        "name": "內力",
        "first": "resolve",
        "second": "stamina",
        "bonus": 30,
        "spent": random.randrange(45),
        "refills": random.choice(get_args(Refill)),
        "refills_by": random.choice([None, 1, 4]),
    }


def infinity_party(trip, random, face):
    # Dice that never succeed would never stop any bleeding.
    kinds = [kind for kind in sorted(trip.ruleset.conditions) if kind != "bleeding" or face == 9]
    for npc in (False, False, True):
        sheet = {
            "size": random.choice([15, 40, 150]),
            "attributes": {"stamina": 3, "resolve": 3, "composure": 3},
            "wounds": {wound: random.randrange(5) for wound in "BLA"},
            "recovery_rate": random.choice([1, 1, 3, 50]),
            "willpower_spent": random.randrange(6),
            "attribute_damage": {"resolve": 2},
            "energies": [energy_pool(random) for _ in range(2)],
        }
        hero = trip.make(sheet, npc=npc)
        for _ in range(random.randrange(3)):
            boon = random.choice([{"fast_healing": 1}, {"regeneration": 4}, {"adjust": {"stamina": 4}}])
            trip.do("add_effect", hero, name="噴霧", until=duration(random), **boon)
        for kind in [random.choice(kinds), random.choice([kinds[0], "burning"])]:
            trip.do("afflict", hero, condition=kind, points=random.randint(1, 9))
        for kind in random.sample(["fear", "fatigue", "frozen", "dizzy"], 2):
            row = trip.ruleset.conditions[kind].model_dump() | {"points": random.choice([3, 12, 40, 400])}
            trip.do("add_row", hero, rows="conditions", values=row)
        if random.random() < 0.4:
            trip.do("add_row", hero, rows="conditions", values={"name": "詛咒", "harms": True})
    return {}


def set_out(system, seed, monkeypatch):
    """Returns a party in some state, and the fields that its time is passed with. Its dice always show one face."""
    random = Random(seed)
    face = random.choice([1, 3, 9])
    monkeypatch.setattr(Dice, "face", lambda dice, sides: min(face, sides))
    monkeypatch.setattr(Dice, "roll_many", lambda dice, count, sides: [min(face, sides)] * count)
    if system == "alpha":
        trip = Expedition(system, seed=seed)
        fields = alpha_party(trip, random)
    else:
        chapters = dict.fromkeys(Chapters.model_fields, True)
        trip = Expedition(system, seed=seed, chapters=chapters, one_kind_at_a_time=random.random() < 0.3)
        fields = infinity_party(trip, random, face)
    trip.do("set_clock", day=1, time=f"{random.randrange(24)}:{random.randrange(60):02}")
    trip.do("set_vehicle", vehicle={"name": "車", "bonfire": True})
    trip.supply("煤", random.randrange(40), every=random.randint(20, 200), fuel=True)
    trip.supply("口糧", 500, every=random.randint(200, 600), per="person")
    return trip, fields | {"rest": random.random() < 0.7, "force": True}


def parts(seed):
    random = Random(seed)
    total = random.choice([30, 500, 2000, 6000])
    early = random.randint(1, 20)
    cuts = sorted({0, early, *random.sample(range(1, total), 4), total})
    return [end - start for start, end in pairwise(cuts)]


def outcome(trip):
    return trip.world.characters, trip.world.clock, trip.world.stash, trip.caravan


@pytest.mark.parametrize("system", ["alpha", "infinity"])
@pytest.mark.parametrize("seed", range(25))
def test_the_clock_gives_the_same_result_in_parts(system, seed, monkeypatch):
    trip, fields = set_out(system, seed, monkeypatch)
    start = trip.world
    trip.do("advance", minutes=sum(parts(seed)), **fields)
    whole = outcome(trip)

    trip.world = start
    for minutes in parts(seed):
        trip.do("advance", minutes=minutes, **fields)
    assert outcome(trip) == whole


@pytest.mark.parametrize("system", ["alpha", "infinity"])
@pytest.mark.parametrize("seed", range(25, 40))
def test_a_journey_gives_the_same_result_with_a_stop_at_each_place(system, seed, monkeypatch):
    trip, fields = set_out(system, seed, monkeypatch)
    fields.pop("shelter", None)
    stops = [trip.town]
    for minutes in parts(seed):
        stops.append(trip.place("驛站", near=stops[-1], minutes=minutes))
    start = trip.world
    trip.do("travel", to=stops[-1], **fields)
    whole = outcome(trip)

    trip.world = start
    for stop in stops[1:]:
        trip.do("travel", to=stop, **fields)
    assert outcome(trip) == whole


def test_a_poison_fires_in_every_round_of_half_an_hour():
    table = Table()
    hero = table.hero(VIT=900)
    table.do("add_effect", hero, name="毒", fire={"damage": "1"}, until={"minutes": 30})
    assert table.preview("advance", minutes=30).steps[0].shows == "damage 1 × 300"
    table.do("advance", minutes=30)
    assert table[hero].sheet.damage == 300


@pytest.mark.parametrize("seed", range(30))
def test_many_rounds_at_once_leave_a_gauge_where_single_rounds_do(seed):
    random = Random(seed)
    top, rounds = random.randint(1, 40), random.randint(1, 60)
    start = random.randint(0, top)
    changes = [random.randint(-9, 9) for _ in range(3)]
    expected = start
    for change in changes * rounds:
        expected = max(0, min(top, expected + change))
    for dice in ("", "1d1-1+"):
        pushes = [drift.Push(f"{dice}{change + 9}-9", "either") for change in changes]
        assert drift.Drift(Dice(random)).after(start, top, pushes, rounds, "x") == expected


def test_a_curse_harms_for_more_than_a_hundred_rounds():
    table = Table("infinity")
    hero = table.make({"health_max": 900})
    table.do("add_row", hero, rows="conditions", values={"name": "詛咒", "harms": True})
    table.do("advance", minutes=30)
    assert table[hero].sheet.wounds.L == 300


def test_someone_who_dies_eats_until_then():
    trip = Expedition("infinity")
    doomed = trip.make({})
    trip.do("add_effect", doomed, name="續命", prevents_death=True, until={"minutes": 150})
    trip.do("set_track", doomed, track="6A")
    trip.supply("口糧", 20, per="person")
    trip.do("advance", hours=10, force=True)
    assert (trip[doomed].sheet.dead, trip.held("口糧")) == (True, 18)


def test_more_rounds_than_can_be_played_are_refused_and_not_skipped(monkeypatch):
    monkeypatch.setattr(timed_effects, "MOST_ROUNDS", 50)
    monkeypatch.setattr(drift, "MOST_ROLLS", 50)
    alpha, infinity = Table(), Table("infinity")
    alpha.do("add_effect", alpha.hero(), name="低語", fire={"stress": "1d4"})
    infinity.do("add_row", infinity.make({"health_max": 900}), rows="conditions", values={"name": "x", "harms": True})
    for table in (alpha, infinity):
        table.do("advance", minutes=5)
        with refused("too_many_rounds"):
            table.do("advance", minutes=6, force=True)


def test_two_halves_of_a_night_are_one_night_and_the_preview_says_so():
    table = Table()
    hero = table.hero()
    table.do("edit", hero, sheet={"damage": 10})
    table.do("advance", hours=4, rest=True)
    assert [step.shows for step in table.preview("advance", hours=4, rest=True).steps] == ["8 → 12", "8 h"]
    table.do("advance", hours=4, rest=True)
    assert table[hero].sheet.damage == 6


@pytest.mark.parametrize("between", ["waking", "a correction", "a fight"])
def test_a_broken_rest_begins_again(between):
    table = Table("infinity")
    hero = table.make({"attributes": {"resolve": 3}, "willpower_spent": 3})
    table.do("advance", hours=8, rest=True)
    if between == "waking":
        table.do("advance", minutes=1)
    elif between == "a correction":
        table.do("set_clock", day=2, time="22:00")
    else:
        table.start(hero)
        table.do("finish")
    table.do("advance", hours=8, rest=True, force=True)
    assert table[hero].sheet.willpower_spent == 1
