"""The stash's page, a market's prices, and the ticks of a journey and of the clock."""

import re

from playwright.sync_api import expect

from tests.browser.acts import answered, dialog, press, unfold
from tests.cast import at


def two_places(cast):
    route = f"{cast.campaign}route/"
    town = cast.gm.do(route, "add_place", name="Town", x=200, y=500)["place"]
    cast.gm.do(route, "add_place", name="Tower", x=800, y=500, near=town, hours=1)
    return route, town


def test_a_tick_for_a_dose_holds_for_one_journey(live_cast, visit):
    cast = live_cast
    cast.hero(cast.mei)
    two_places(cast)
    cast.gm.do(f"{cast.campaign}stash/", "stock", name="黑血製劑", count=5)
    cast.gm.do(f"{cast.campaign}stage/", "show_route")
    gm = visit(f"{cast.campaign}table/", cast.gm)
    journey = gm.locator("#journey")
    unfold(journey, "black blood")
    journey.get_by_label("Takes a dose first").check()
    for goal in ("Tower", "Town"):
        journey.get_by_label("Destination").select_option(label=goal)
        with answered(gm):
            press(journey, "Set off")
        expect(journey).to_contain_text(f"The party is at {goal}")
    assert cast.gm.get(f"{cast.campaign}stash/")["goods"][0]["values"]["count"] == 4


def test_the_clock_takes_half_hours_and_a_tick_for_being_fed(live_cast, visit):
    cast = live_cast
    route, _ = two_places(cast)
    cast.gm.do(f"{cast.campaign}stash/", "stock", name="Water", count=5)
    cast.gm.do(route, "add_supply", name="Water", amount=1, every=30, per="party")
    gm = visit(f"{cast.campaign}table/", cast.gm)
    gm.locator("#live-clock button").click()
    dialog(gm).get_by_label("Hours").fill("1.5")
    expect(dialog(gm)).to_contain_text("5 → 2")
    dialog(gm).get_by_label("Fed here").check()
    press(dialog(gm), "Let time pass")
    expect(gm.locator("#live-clock")).to_contain_text("19:30")
    assert cast.gm.get(f"{cast.campaign}stash/")["goods"][0]["values"]["count"] == 5


def test_a_market_that_has_not_heard_of_a_new_price_does_not_charge_it(live_cast, visit):
    cast = live_cast
    route, town = two_places(cast)
    cast.gm.do(f"{cast.campaign}stash/", "fund", amount=100)
    cast.gm.do(route, "list_goods", place=town, name="Coal", price=4)
    mei = visit(f"{route}places/{town}/market/", cast.mei, phone=True)
    held = []
    mei.route("**/route/do/", lambda request: held.append(request), times=1)
    with mei.expect_request("**/route/do/"):
        press(mei, "Buy it")
    cast.gm.do(route, "list_goods", place=town, name="Coal", price=40)
    expect(mei.locator("[data-key=sells]")).to_contain_text("40")
    held[0].continue_()
    expect(mei.get_by_role("alert").filter(has_text="has changed from 4 to 40")).to_be_visible()
    press(mei, "Buy it")
    expect(mei.locator("[data-key=head]")).to_contain_text("Money 60")


def test_one_amount_is_taken_added_or_paid(live_cast, visit):
    cast = live_cast
    hero = cast.hero(cast.mei)
    cast.gm.do(f"{cast.campaign}stash/", "fund", amount=50)
    mei = visit(f"{cast.campaign}stash/", cast.mei, phone=True)
    money = mei.locator("[data-key=stash] [data-key=money]")
    expect(money.get_by_role("textbox")).to_have_count(1)
    for button, left in (("Take", "40"), ("Pay from the stash", "30"), ("Add to the stash", "40")):
        money.get_by_label("Sum").fill("10")
        money.get_by_label("Sum").press("Enter")
        press(money, button)
        expect(money.locator(".notation")).to_have_text(left)
        expect(money.get_by_label("Sum")).to_have_value("")
    assert cast.gm.get(at(hero))["sheet"]["money"] == 10


def test_what_is_thrown_away_can_be_brought_back_from_the_same_page(live_cast, visit):
    cast = live_cast
    hero = cast.hero(cast.mei)
    row = cast.mei.do(at(hero), "add_row", rows="armour", template="plate")["row"]
    cast.mei.do(f"{cast.campaign}stash/", "deposit", character=hero, row=row)
    mei = visit(f"{cast.campaign}stash/", cast.mei, phone=True)
    shared = mei.locator("[data-key=stash]")
    for place in ("#toast", "#live-changes"):
        press(shared, "Throw away")
        expect(shared).not_to_contain_text("cuirass")
        expect(mei.locator("#live-changes li").first).to_contain_text(re.compile("Undo.*cuirass", re.S))
        press(mei.locator(place), "Undo")
        expect(shared).to_contain_text("cuirass")
