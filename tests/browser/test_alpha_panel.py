"""The forms of an Alpha fight, as the table changes under them."""

import pytest
from playwright.sync_api import expect

from tests.browser.acts import choose, logged, press, unfold
from tests.cast import at


def test_each_targets_odds_follow_the_weapon(live_cast, visit):
    hero = live_cast.hero(PHY=18, DEX=12)
    for template in ("sabre", "knife"):
        live_cast.gm.do(at(hero), "add_row", rows="weapons", template=template)
    live_cast.start(hero, live_cast.foe("Brute", AGI=12), live_cast.foe("Rat", AGI=15))
    gm = visit(f"{live_cast.campaign}table/", live_cast.gm)
    odds = gm.locator(".attack .option:has([name=target]) b:visible")
    expect(odds).to_have_text(["64.8%", "57.5%"])
    choose(gm, "Boot knife")
    expect(odds).to_have_text(["50%", "42.5%"])
    live_cast.gm.do(at(hero), "damage", amount=1)
    logged(gm, "takes 1 damage")
    expect(odds).to_have_text(["50%", "42.5%"])


def test_when_the_chosen_target_falls_the_next_is_chosen(live_cast, visit):
    hero, brute, rat = live_cast.hero(live_cast.mei), live_cast.foe("Brute"), live_cast.foe("Rat")
    live_cast.start(hero, brute, rat)
    phone = visit(f"{live_cast.campaign}table/", live_cast.mei, phone=True)
    choose(phone, "Rat")
    live_cast.gm.do(at(rat), "damage", amount=99)
    expect(phone.get_by_role("radio", name="Brute")).to_be_checked()
    press(phone, "Roll the attack")
    expect(phone.locator("#toast")).to_contain_text("Brute")


@pytest.mark.parametrize("locale", ["en", "zh-TW"])
@pytest.mark.parametrize("phone", [False, True])
def test_end_the_fight_stays_put_through_a_delay_and_the_next_round(live_cast, visit, phone, locale):
    hero, foe = live_cast.hero(), live_cast.foe()
    live_cast.start(hero, foe)
    live_cast.step("end_turn", character=hero)
    gm = visit(f"{live_cast.campaign}table/", live_cast.gm, phone=phone, locale=locale)
    finish, delay = gm.locator(".strip [data-key=finish]"), gm.locator(".strip [data-key=delay]")
    place = finish.bounding_box()
    delay.click()
    expect(delay).to_be_disabled()
    assert finish.bounding_box() == pytest.approx(place, abs=8)
    live_cast.step("end_turn", character=foe)
    gm.locator(".strip [hx-vals*=next_round]").click()
    expect(gm.locator(".strip .awaited")).to_be_visible()
    assert finish.bounding_box() == pytest.approx(place, abs=8)


def test_the_stance_form_swaps_hit_locations_and_warns_of_overwatch_without_a_gun(live_cast, visit):
    live_cast.prepare(live_cast.hero(live_cast.mei, INS=3), live_cast.foe())
    live_cast.step("start")
    phone = visit(f"{live_cast.campaign}table/", live_cast.mei, phone=True)
    warning = phone.get_by_text("needs a loaded ranged weapon")
    expect(warning).to_be_hidden()
    choose(phone, "Overwatch")
    expect(warning).to_be_visible()
    unfold(phone, "Movement and hit locations")
    places = phone.locator(".ranking select")
    places.first.select_option("legs")
    assert [place.input_value() for place in places.all()] == ["legs", "arms", "head"]
    assert min(place.bounding_box()["width"] for place in places.all()) > 200
