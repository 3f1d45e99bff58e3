"""Supplies, doses, prices, armour and the route's picture, through the API and the forms."""

import re
from html import unescape

import pytest

from tests.cast import Cast, at
from tests.pictures import picture


def equipped(cast):
    cast.route, cast.stash, cast.clock = (f"{cast.campaign}{part}/" for part in ("route", "stash", "clock"))
    cast.town = cast.gm.do(cast.route, "add_place", name="灰燼鎮", x=1, y=1)["place"]
    cast.tower = cast.gm.do(cast.route, "add_place", name="水塔", x=9, y=9, near=cast.town, hours=8)["place"]
    return cast


@pytest.fixture
def party(cast):
    return equipped(cast)


def held(party):
    return {row["values"]["name"]: row["values"]["count"] for row in party.gm.get(party.stash)["goods"]}


def ration(party, count):
    party.gm.do(party.stash, "stock", name="口糧", count=count)
    party.gm.do(party.route, "add_supply", name="口糧", amount=1, every=480, per="person")


def previewed(party, **fields):
    steps = party.gm.post(f"{party.clock}preview/", type="advance", **fields)["steps"]
    return [step["shows"] for step in steps]


@pytest.mark.parametrize("system", ["alpha", "infinity", "arcana"])
def test_days_on_the_clock_are_eaten_for_and_one_undo_gives_the_food_back(db, system):
    party = equipped(Cast(system))
    party.hero(party.mei)
    ration(party, 20)
    assert "20 → 11" in previewed(party, days=3)
    party.gm.do(party.clock, "advance", days=3)
    assert held(party) == {"口糧": 11}
    party.undo()
    assert held(party) == {"口糧": 20}


def test_a_party_that_is_fed_uses_nothing_and_owes_nothing(party):
    party.hero(party.mei)
    ration(party, 5)
    party.gm.do(party.clock, "advance", hours=31, fed=True)
    party.gm.do(party.route, "travel", to=party.tower, fed=True)
    party.gm.do(party.clock, "advance", hours=7)
    assert held(party) == {"口糧": 5}


def test_a_shortfall_stops_the_clock_unless_it_is_forced(party):
    party.hero(party.mei)
    ration(party, 2)
    assert "2 → 0, and 1 short" in previewed(party, days=1)
    assert party.gm.refused(f"{party.clock}commands/", type="advance", days=1) == (409, "shortfall")
    assert (held(party), party.gm.get(party.clock)["day"]) == ({"口糧": 2}, 1)
    party.gm.do(party.clock, "advance", days=1, force=True)
    assert held(party) == {}


def test_the_clock_burns_fuel_except_at_a_places_bonfire(party):
    party.gm.do(party.stash, "stock", name="煤", count=9)
    party.gm.do(party.route, "add_supply", name="煤", amount=1, every=60, per="party", fuel=True)
    party.gm.do(party.clock, "advance", hours=2)
    party.gm.do(party.route, "edit_place", place=party.town, bonfire="large_bonfire")
    party.gm.do(party.clock, "advance", hours=3)
    assert held(party) == {"煤": 7}


def hidden_hero(party):
    hero = party.hero(party.jun, "Shade")
    party.gm.do(at(hero), "expose", exposure="hidden")
    return hero


def test_a_hidden_character_eats_from_their_own_items_and_not_from_the_stash(party):
    party.hero(party.mei)
    shade = hidden_hero(party)
    party.gm.do(at(shade), "add_row", rows="items", values={"name": "口糧", "count": 3})
    ration(party, 9)
    people = (party.gm, party.jun, party.mei)
    plans = [person.post(f"{party.route}preview/", to=party.tower) for person in people]
    assert [plan["supplies"][0]["left"] for plan in plans] == [8, 8, 8]
    carried = [[step["shows"] for step in plan["steps"]].count("3 → 2") for plan in plans]
    assert carried == [1, 1, 0]

    party.gm.do(party.route, "travel", to=party.tower)
    assert held(party) == {"口糧": 8}
    assert "Shade's own 口糧 3 → 2" in party.said(party.jun)
    party.gm.do(party.clock, "advance", days=1, fed=True)
    assert "2 → 0, and 1 short" in previewed(party, days=1)
    party.gm.do(party.clock, "advance", days=1)
    assert held(party) == {"口糧": 5}
    assert "Shade's own 口糧 runs out, 1 short" in party.said(party.jun)
    assert "Shade's own" not in str(party.said(party.mei))
    party.undo()
    assert "2 → 0, and 1 short" in previewed(party, days=1)


def test_a_hidden_character_takes_no_dose_from_the_stash(party):
    shade = hidden_hero(party)
    party.gm.do(party.stash, "stock", name="黑血製劑", count=3)
    assert party.jun.refused(f"{at(shade)}commands/", type="dose") == (409, "no_dose_of_their_own")
    assert "3 → 2" not in previewed(party, hours=1, doses=[shade])
    party.gm.do(party.clock, "advance", hours=1, doses=[shade], force=True)
    assert held(party) == {"黑血製劑": 3}


def codes_read_by(party, person):
    return [event["code"] for entry in party.log(person) for event in entry["events"]]


def test_a_rest_that_is_forced_for_a_hidden_fighter_looks_like_any_other(party):
    shade = hidden_hero(party)
    party.start(shade, party.foe(), hidden=[shade])
    party.gm.do(party.clock, "advance", hours=8, rest=True, force=True)
    assert "overridden" in codes_read_by(party, party.jun)
    assert "overridden" not in codes_read_by(party, party.mei)


def test_an_override_that_everyone_can_see_is_logged_though_a_hidden_character_is_named(party):
    party.hero(party.mei)
    shade = hidden_hero(party)
    ration(party, 1)
    party.gm.do(party.clock, "advance", days=1, doses=[shade], force=True)
    assert "overridden" in codes_read_by(party, party.mei)


def test_a_check_that_is_asked_of_a_hidden_character_alone_is_not_announced(party):
    party.hero(party.mei)
    party.gm.do(party.campaign, "call_check", stat="INS", characters=[hidden_hero(party)])
    assert "check_called" in codes_read_by(party, party.jun)
    assert "check_called" not in codes_read_by(party, party.mei)


def test_the_plan_and_the_clocks_preview_count_the_doses(party):
    heroes = [party.hero(party.mei) for _ in range(3)]
    party.gm.do(at(heroes[0]), "add_row", rows="items", template="black_blood", values={"count": 5})
    party.gm.do(party.stash, "stock", name="黑血製劑", count=3)
    assert {"5 → 4", "3 → 1"} <= set(previewed(party, hours=1, doses=heroes))
    plan = party.gm.post(f"{party.route}preview/", to=party.tower, doses=heroes)
    assert [(row["held"], row["left"]) for row in plan["supplies"]] == [(3, 1)]
    party.gm.do(party.route, "travel", to=party.tower, doses=heroes)
    assert held(party) == {"黑血製劑": 1}


@pytest.mark.parametrize(
    ("fields", "time"), [({"hours": 1.5}, "19:30"), ({"hours": "０．２５"}, "18:15"), ({"days": "0.5"}, "06:00")]
)
def test_hours_and_days_take_fractions(party, fields, time):
    assert party.gm.do(party.clock, "advance", **fields)["time"] == time


@pytest.mark.parametrize("hours", ["nan", "inf", -0.5, 0.001, True])
def test_hours_that_are_no_length_of_time_are_refused(party, hours):
    assert party.gm.refused(f"{party.clock}commands/", type="advance", hours=hours)[0] == 400


def test_a_leg_and_a_nights_sleep_take_fractions_of_an_hour(party):
    [leg] = party.gm.get(party.route)["legs"]
    party.gm.do(party.route, "edit_leg", leg=leg["id"], hours="1.5", minutes=5)
    assert party.gm.get(party.route)["legs"][0]["minutes"] == 95

    hero = party.hero(party.mei)
    party.gm.do(at(hero), "damage", amount=10)
    assert "8.0" not in party.gm.page(f"{party.campaign}rules/")
    party.gm.patch(f"{party.campaign}ruleset/", survival={"sleep_hours": 7.5})
    party.gm.do(party.clock, "advance", hours=7.5, rest=True)
    assert party.hp(hero) == 12


def route_on_screen(party, person):
    """Returns what the table's page is sent when this person opens the route."""
    stream = re.search(r'data-socket="/([^"]+)"', person.page(f"{party.campaign}table/"))[1]
    return person.page(f"{unescape(stream)}&view=route&poll=1")


def test_players_get_the_routes_picture_only_once_the_route_has_been_unfolded(party):
    image = party.gm.upload(f"{party.campaign}images/", picture()).json()["id"]
    party.gm.do(party.route, "set_sheet", image=image)

    def reaches(person):
        return [bool(person.get(party.route)["picture"]), image in route_on_screen(party, person)]

    assert reaches(party.gm) == [True, True]
    assert "Players will see all of this picture" in route_on_screen(party, party.gm)
    assert reaches(party.mei) == reaches(party.spectator) == [False, False]
    party.gm.do(f"{party.campaign}stage/", "show_route")
    party.undo()
    assert reaches(party.mei) == [False, False]
    party.gm.do(f"{party.campaign}stage/", "show_route")
    party.gm.do(f"{party.campaign}stage/", "show")
    assert reaches(party.mei) == [True, True]


def test_a_second_picture_waits_for_an_unfolding_of_its_own(party):
    stage = f"{party.campaign}stage/"
    image = party.gm.upload(f"{party.campaign}images/", picture()).json()["id"]
    party.gm.do(stage, "show_route")
    party.gm.do(stage, "show")
    party.gm.do(party.route, "set_sheet", image=image)
    assert party.mei.get(party.route)["picture"] is None
    party.gm.do(stage, "show_route")
    assert image in party.mei.get(party.route)["picture"]


def test_a_trade_at_a_price_that_has_changed_is_refused(party):
    party.gm.do(party.stash, "fund", amount=100)
    goods = party.gm.do(party.route, "list_goods", place=party.town, name="煤", price=4)["goods"]
    party.mei.do(party.route, "buy_goods", goods=goods, price=4)
    [row] = party.gm.get(party.stash)["goods"]
    party.gm.do(party.route, "list_goods", place=party.town, name="煤", price=40)
    before = party.state()
    for trade in (
        {"type": "buy_goods", "goods": goods, "price": 4},
        {"type": "sell_goods", "row": row["id"], "price": 2},
    ):
        assert party.mei.refused(f"{party.route}commands/", **trade) == (409, "market_price_changed")
    assert party.state() == before


def test_every_direction_is_offered_in_a_plan(party):
    for number in range(4):
        stop = party.gm.do(party.route, "add_place", name=str(number), x=5, y=5, near=party.town, hours=5)["place"]
        party.gm.do(party.route, "add_leg", between=[stop, party.tower], hours=5)
    assert len(party.mei.post(f"{party.route}preview/", to=party.tower)["ways"]) == 5


def test_the_overview_names_everything_in_the_stash(party):
    for number in range(13):
        party.gm.do(party.stash, "stock", name=f"第{number}箱")
    assert "第12箱" in party.mei.page(party.campaign)


def worn(party, hero):
    return [piece["worn"] for piece in party.gm.get(at(hero))["sheet"]["armour"]]


@pytest.mark.parametrize(("system", "template"), [("alpha", "plate"), ("infinity", "vest")])
def test_spare_armour_is_carried_when_it_is_added_or_taken_from_the_stash(db, system, template):
    party = equipped(Cast(system))
    hero = party.hero(party.mei)
    for _ in range(3):
        giver = party.hero(party.jun)
        row = party.jun.do(at(giver), "add_row", rows="armour", template=template)["row"]
        party.jun.do(party.stash, "deposit", character=giver, row=row)
    for row in party.gm.get(party.stash)["goods"]:
        party.mei.do(party.stash, "withdraw", character=hero, row=row["id"])
    party.mei.do(at(hero), "add_row", rows="armour", template=template)
    party.mei.do(at(hero), "add_row", rows="armour", values={"name": "鍋蓋"})
    party.mei.do(at(hero), "add_row", rows="armour", values={"name": "頭盔", "worn": True})
    assert worn(party, hero) == [True, False, False, False, False, True]


def test_a_shield_is_not_spare_beside_armour(db):
    party = Cast("infinity")
    hero = party.hero(party.mei)
    for shield in (False, True, True):
        party.mei.do(at(hero), "add_row", rows="armour", values={"name": "鐵板", "shield": shield})
    assert worn(party, hero) == [True, True, False]


def test_the_stash_offers_undo_to_whoever_may_take_a_change_back(party):
    party.mei.do(party.stash, "fund", amount=5)
    undo = re.compile(rf"/undo/\" hx-vals=\"[^\"]*{party.revision}")
    offered = [bool(undo.search(person.page(party.stash))) for person in (party.gm, party.mei, party.jun)]
    assert offered == [True, True, False]
