"""The sheet is for playing: a score or a weapon rolls at a tap, and all of a turn fits one screen."""

import pytest
from playwright.sync_api import expect

from tests.browser.acts import choose, closed, dialog, edit_sheet, logged, open_gauge, press, sheet_tab
from tests.browser.axe import serious_violations
from tests.cast import Cast, at

SABRE = {"name": "Sabre", "damage": "1d8+2"}


def test_a_pool_is_made_by_tapping_and_its_odds_follow_the_character(transactional_db, visit):
    cast = Cast("infinity")
    hero = cast.make({"attributes": {"perception": 3, "intelligence": 1}, "skills": {"investigation": 2}}, cast.mei)
    page = visit(at(hero), cast.mei, phone=True)
    odds = page.locator(".roller .odds")
    investigation = page.get_by_role("radio", name="Investigation")

    investigation.click()
    expect(odds).to_contain_text("3 DP")
    choose(page, "Perception")
    expect(odds).to_contain_text("5 DP")
    cast.gm.patch(at(hero), sheet={"attributes": {"perception": 4}})
    expect(odds).to_contain_text("6 DP")
    investigation.click()
    expect(odds).to_contain_text("4 DP")

    page.get_by_label("Spend 1 willpower").check()
    expect(odds).to_contain_text("7 DP")
    press(page, "More options")
    expect(dialog(page).locator(".odds")).to_contain_text("7 DP")
    page.keyboard.press("Escape")
    press(page.locator(".roller"), "Roll")
    expect(page.locator("#toast")).to_contain_text("Perception")
    expect(page.locator(".roller").get_by_label("Spend 1 willpower")).not_to_be_checked()
    assert cast.gm.get(at(hero))["sheet"]["willpower_spent"] == 1
    press(page.locator(".roller"), "Close")
    expect(page.locator(".roller")).to_be_hidden()


def test_a_weapon_is_a_check_outside_a_fight_and_an_attack_in_one(live_cast, visit):
    hero = live_cast.hero(live_cast.mei)
    live_cast.gm.patch(at(hero), sheet={"weapons": [SABRE]})
    page = visit(at(hero), live_cast.mei)
    press(page, "Attack Sabre +5")
    expect(dialog(page).locator(".odds strong")).to_have_text("57.5%")
    press(dialog(page), "Roll the damage")
    logged(page, "1d8+2")
    closed(page)

    brute = live_cast.foe("Brute")
    lurker = live_cast.foe("Lurker")
    live_cast.start(hero, brute, lurker)
    live_cast.gm.do(live_cast.fight, "hide", character=lurker)
    live_cast.gm.do(live_cast.fight, "queue_stance", characters=[hero, brute, lurker], stance="steady")
    expect(page.locator("#live-call")).to_contain_text("Your turn")
    press(page, "Attack Sabre")
    expect(dialog(page).get_by_role("radio")).to_have_count(1)
    press(dialog(page), "Roll the attack")
    expect(page.locator("#toast")).to_contain_text("Brute")


def test_a_gauge_steps_in_place_and_the_tab_and_the_mode_outlast_updates(live_cast, visit):
    hero = live_cast.hero(live_cast.mei)
    page = visit(at(hero), live_cast.mei, phone=True)
    expect(page.locator("[data-key=weapons]")).to_be_hidden()
    sheet_tab(page, "Gear")
    edit_sheet(page)
    open_gauge(page, "hp")
    press(page.locator(".gauge.hp"), "−1")
    logged(page, "takes 1 damage")
    expect(page.get_by_role("button", name="Add Items")).to_be_visible()
    page.reload()
    expect(page.get_by_label("Money")).to_be_visible()


@pytest.mark.parametrize("system", ["alpha", "infinity", "arcana"])
def test_a_demo_sheet_fits_a_laptop_and_is_accessible_in_both_modes(transactional_db, visit, system):
    cast = Cast(system)
    campaign = cast.gm.post("campaigns/", system=system, demo=True)["id"]
    hero = cast.gm.get(f"campaigns/{campaign}/characters/")["results"][0]["id"]
    page = visit(at(hero), cast.gm)
    page.set_viewport_size({"width": 1440, "height": 900})
    for part in (".sheet-side", ".rolling, .trait-cards", ".sheet-lists"):
        box = page.locator(part).first.bounding_box()
        assert box["y"] + box["height"] <= 900, part
    assert serious_violations(page) == []
    edit_sheet(page)
    assert serious_violations(page) == []


def test_a_hand_is_on_the_sheet_face_up_for_its_player_alone(transactional_db, visit):
    cast = Cast("arcana")
    hero = cast.hero(cast.mei)
    own, other = (visit(at(hero), person, phone=True) for person in (cast.mei, cast.jun))
    expect(own.locator(".felt")).to_contain_text("No cards yet")
    cast.gm.do(f"{cast.campaign}cards/", "deal", character=hero, main=["swords-9", "cups-2"], reserve=["coins-6"])
    expect(own.locator(".felt .card:not(.back)")).to_have_count(3)
    expect(other.locator(".felt .card.back")).to_have_count(3)
