import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from core.storage import quotas
from rules.registry import GAMES
from tests.cast import Cast


def queries(act):
    with CaptureQueriesContext(connection) as captured:
        act()
    return len(captured)


def query_counts(combatants):
    cast = Cast()
    hero = cast.hero(cast.mei)
    cast.prepare(hero)
    cast.step("set_initiative", character=hero, total=99)
    foes = cast.step("add_foes", foe="hound", count=combatants - 1)["characters"]
    cast.step("queue_stance", characters=[hero, *foes], stance="steady")
    cast.gm.page(""), cast.mei.page("")
    return {
        "start": queries(lambda: cast.step("start")),
        "gm's table": queries(lambda: cast.gm.page(f"{cast.campaign}table/")),
        "player's table": queries(lambda: cast.mei.page(f"{cast.campaign}table/")),
        "characters": queries(lambda: cast.gm.page(f"{cast.campaign}characters/")),
        "api": queries(lambda: cast.gm.get(cast.fight)),
        "attack": queries(lambda: cast.step("attack", character=hero, target=foes[0], faces=[1, 1, 1])),
        "damage all": queries(lambda: cast.gm.do(f"{cast.campaign}characters/", "damage", amount=1, characters=foes)),
        "undo": queries(cast.undo),
    }


def test_query_counts_stay_flat_from_4_to_40_combatants(db, monkeypatch):
    # A large write takes one more query, which counts it against the quota. Here every write is large.
    monkeypatch.setattr(quotas, "LARGE_WRITE", -1)
    assert query_counts(4) == query_counts(40)


def test_the_table_follows_a_players_own_fight_and_never_a_secret_one(cast):
    hero = cast.hero(cast.mei)
    cast.start(hero)
    own = cast.fight
    cast.start(cast.hero(cast.jun))
    other = cast.fight
    cast.prepare(secret=True)
    assert f"/{own}do/" in cast.mei.page(f"{cast.campaign}table/")
    assert f"/{other}do/" in cast.gm.page(f"{cast.campaign}table/")


def test_presenting_a_secret_encounter_reveals_those_who_are_not_hidden_in_it(cast):
    seen, lurker = cast.foe(), cast.foe()
    cast.prepare(seen, lurker, hidden=[lurker], secret=True)
    cast.step("present")
    assert cast.mei.get(cast.fight)["order"] == [seen]
    assert [each["id"] for each in cast.mei.get(f"{cast.campaign}characters/")["results"]] == [seen]


@pytest.mark.parametrize("system", [key for key, game in GAMES.items() if game.tracker])
def test_a_demo_opens_on_a_player_characters_turn(cast, system):
    demo = cast.gm.post("campaigns/", system=system, demo=True)["id"]
    encounters = cast.gm.get(f"campaigns/{demo}/encounters/")["results"]
    (summary,) = [each for each in encounters if each["phase"] != "preparation"]
    fight = cast.gm.get(f"encounters/{summary['id']}/")
    assert cast.gm.get(f"characters/{fight['active']}/")["unclaimed"]
    assert "Roll the attack" in cast.gm.page(f"campaigns/{demo}/table/")


def test_a_waiting_player_is_offered_a_reaction_of_their_own(cast):
    cast.start(cast.foe(), cast.hero(cast.mei))
    assert "A reaction by 阿明" in cast.mei.page(f"{cast.campaign}table/")


@pytest.mark.parametrize("system", ["alpha", "infinity"])
def test_with_no_foe_standing_the_next_step_is_to_end_the_fight_and_no_ally_is_one_tap_away(db, system):
    cast = Cast(system)
    hero, friend, foe = cast.hero(cast.mei), cast.hero(cast.jun), cast.foe()
    cast.prepare(foe)
    for each in (hero, friend):
        cast.step("join", character=each, side="party")
    cast.step("set_initiative", character=hero, total=99)
    cast.step("start")
    cast.declare_all()

    def signs():
        gm, mei = (each.page(f"{cast.campaign}table/") for each in (cast.gm, cast.mei))
        return cast.gm.get(cast.fight)["decided"], "Nobody is left" in gm, "Attack all the same" in mei

    assert signs() == (False, False, False)
    cast.step("mark_out", character=foe)
    assert signs() == (True, True, True)


def test_queueing_the_same_stance_again_adds_nothing_to_the_log(cast):
    hero = cast.hero()
    cast.prepare(hero)
    cast.step("queue_stance", character=hero, stance="guard")
    said = cast.said()
    cast.step("queue_stance", character=hero, stance="guard")
    assert cast.said() == said


def test_a_log_of_the_largest_rolls_is_folded(cast):
    for _ in range(30):
        cast.mei.post(f"{cast.campaign}rolls/", expression="1000d1000")
    page = cast.mei.page(f"{cast.campaign}table/")
    assert (len(page) < 100_000, page.count("and 960 more")) == (True, 30)


@pytest.mark.parametrize("secret", [False, True])
def test_preparation_is_in_the_log_and_not_in_the_story(db, secret):
    cast = Cast()
    cast.gm.post(f"{cast.campaign}scenes/", title="灰燼鎮")
    cast.gm.do(f"{cast.campaign}route/", "add_place", name="水塔", x=10, y=10)
    cast.gm.patch(f"{cast.campaign}ruleset/", daylight={"dawn": 5})
    foe = cast.foe()
    cast.prepare(cast.hero(cast.mei), foe, hidden=[foe], secret=secret)
    cast.step("add_foes", foe="hound", count=2)
    assert {entry["channel"] for entry in cast.log()} == {"game"}

    cast.step("start")
    assert [entry["channel"] for entry in cast.log()].count("main") == 1


def test_the_route_is_listed_once_it_has_a_place(db):
    cast = Cast()
    assert "Unfold it" not in cast.gm.page(f"{cast.campaign}table/")
    cast.gm.do(f"{cast.campaign}route/", "add_place", name="水塔", x=10, y=10)
    assert "Unfold it" in cast.gm.page(f"{cast.campaign}table/")


def test_a_fight_on_another_map_leaves_a_player_who_is_not_in_it_exploring(cast):
    mine, theirs = cast.hero(cast.mei), cast.hero(cast.jun)
    hall, cellar = (cast.gm.post(f"{cast.campaign}maps/", name=name)["id"] for name in ("Hall", "Cellar"))
    cast.gm.do(f"maps/{hall}/", "put", character=mine, cell=[0, 0])
    cast.gm.do(f"maps/{hall}/", "put", character=theirs, cell=[0, 1])
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=hall)
    stairs = cast.gm.do(f"maps/{hall}/", "add_pin", cell=[1, 0], title="Down", leads_to={"map": cellar, "cell": [3, 3]})
    cast.mei.do(f"maps/{hall}/", "take_way_out", character=mine, pin=stairs["pin"])
    fight = cast.gm.do(f"maps/{hall}/", "place_foes", foe="rat", cell=[4, 4])["encounter"]
    cast.gm.do(f"encounters/{fight}/", "start")

    table = f"{cast.campaign}table/"
    assert f'data-exploring="{cellar}"' in cast.mei.page(table)
    assert f"/encounters/{fight}/do/" in cast.gm.page(table)
    assert f'data-map="{hall}"' in cast.jun.page(table)
    assert f'data-map="{hall}"' in cast.mei.page(f"encounters/{fight}/")
    cast.mei.do(f"maps/{cellar}/", "move", character=mine, to=[5, 5])
