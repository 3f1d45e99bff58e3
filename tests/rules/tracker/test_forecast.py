from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from rules.tracker import order
from rules.tracker.forecast.plan import Plan
from rules.tracker.forecast.tally import wilson_interval
from tests.rules.table import Table, refused


def plan(table):
    return Plan.of(table.play(), {})


def test_a_duel_agrees_with_its_exactly_computed_chance():
    """Fists (1d3) and no locations, so that the fight is a small Markov chain. A always goes first."""
    table = Table()
    a, b = table.hero(PHY=15, AGI=12, VIT=1), table.hero(PHY=18, AGI=12, VIT=2)
    table.do("add_effect", a, name="first", modifiers={"initiative": 50})
    table.prepare(a, b, sides=["a", "b"])
    hit_a, hit_b = Fraction(4598, 8000), Fraction(5184, 8000)

    @cache
    def a_wins(mine, theirs):
        blows = [[(0, 1 - hit), *((damage, hit / 3) for damage in (1, 2, 3))] for hit in (hit_a, hit_b)]
        outcomes = [
            p * q * (1 if dealt >= theirs else 0 if taken >= mine else a_wins(mine - taken, theirs - dealt))
            for (dealt, p), (taken, q) in product(*blows)
            if dealt or taken
        ]
        return sum(outcomes) / (1 - (1 - hit_a) * (1 - hit_b))

    duel = Plan.of(table.play(), {"locations": dict.fromkeys(["head", "arms", "legs"])})
    forecast = duel.forecast(duel.play_out(1, 0, 10_000), 1)
    assert forecast.wins["a"] == pytest.approx(float(a_wins(6, 7)), abs=0.015)
    assert forecast.characters[0].down == forecast.wins["b"]


@pytest.mark.parametrize(("formula", "winner"), [("VIT*VIT", "a"), ("(21-VIT)*3", "b")])
def test_it_plays_by_the_campaigns_formula_for_hp(formula, winner):
    table = Table()
    table.prepare(table.hero(VIT=20), table.hero(VIT=3), sides=["a", "b"])
    duel = Plan.of(table.play(), {"formulas": {"HP": formula}})
    assert duel.forecast(duel.play_out(1, 0, 30), 1).wins[winner] > 0.8


def by_the_engine(table, weapons):
    """The same tactic through the real commands."""
    table.do("start")
    while len(sides := {each.side for each in table.play().fight.combatants if order.can_act(table.play(), each)}) > 1:
        fight = table.play().fight
        if fight.phase == "stance":
            table.declare()
        elif fight.phase == "round_end":
            table.do("next_round")
        else:
            side = fight.find(fight.active).side
            enemies = [
                each.character for each in fight.combatants if each.side != side and order.can_act(table.play(), each)
            ]
            table.do("attack", fight.active, target=table.random.choice(enemies), weapon=weapons[fight.active])
            if table.play().fight.active == fight.active:
                table.do("end_turn", fight.active)
    return next(iter(sides), None), table.play().fight.round


@pytest.mark.parametrize(
    ("system", "one", "many"), [("alpha", "porter", "scavenger"), ("infinity", "guard", "shambler")]
)
def test_it_agrees_with_the_same_fight_played_through_the_engine(system, one, many):
    table = Table(system)
    table.prepare()
    (champion,) = table.do("add_foes", foe=one, side="one")["characters"]
    for each in table.do("add_foes", foe=many, side="many", count=2)["characters"]:
        table.do(
            "edit",
            each,
            sheet={"weapons": []}
            if system == "alpha"
            else {"weapons": [{"name": "x", "form": "unarmed", "rider": {"condition": "bleeding", "points": 1}}]},
        )
        if system == "alpha":
            table.do("add_row", each, rows="weapons", template="saw")
    weapons = {key: each.sheet.weapons[0].id for key, each in table.world.characters.items()}
    counts, start, played = plan(table).play_out(1, 0, 4000), table.world, []
    for _ in range(250):
        table.world = start
        played.append(by_the_engine(table, weapons))
    share = counts.wins["one"] / 4000
    assert 0.1 < share < 0.9
    assert sum(winner == "one" for winner, _ in played) / 250 == pytest.approx(share, abs=0.08)
    mean = sum(length * count for length, count in counts.rounds.items()) / 4000
    assert sum(length for _, length in played) / 250 == pytest.approx(mean, rel=0.07)
    assert counts.down[champion] >= 4000 - counts.wins["one"]


def test_those_who_cannot_hurt_each_other_draw_and_one_side_is_no_fight():
    table = Table("infinity")
    table.prepare()
    table.do("add_foes", foe="door", side="a")
    with refused("one_sided"):
        plan(table)
    table.do("add_foes", foe="door", side="b")
    forecast = plan(table).forecast(plan(table).play_out(1, 0, 3), 1)
    assert (forecast.draws, forecast.rounds) == (1, {50: 1})


def test_the_interval_is_wilsons():
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=0.0001)


def test_an_interval_reaches_exactly_as_far_as_a_result_of_all_or_none():
    for trials in range(1, 300):
        assert wilson_interval(0, trials)[0] == 0
        assert wilson_interval(trials, trials)[1] == 1
