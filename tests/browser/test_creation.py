"""Making a character on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.acts import press
from tests.browser.axe import serious_violations
from tests.cast import Cast


@pytest.mark.parametrize("system", ["alpha", "infinity", "arcana"])
def test_one_tap_makes_a_character_whose_every_step_can_be_looked_over(transactional_db, visit, system):
    cast = Cast(system)
    page = visit(f"{cast.campaign}characters/new/", cast.mei, phone=True, locale="zh-TW")
    press(page, "幫我做一個")
    name = page.get_by_label("角色名字").input_value()
    assert not name.isascii()

    for step in page.locator(".creation-steps button").all():
        step.click()
        expect(step).to_have_attribute("aria-current", "step")
        expect(page.locator(".creation-step")).to_be_focused()
        expect(page.locator(".creation-values")).to_be_in_viewport()
        assert [(violation["id"], violation["nodes"][0]["html"]) for violation in serious_violations(page)] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

    page.get_by_role("button", name="完成", exact=True).click()
    page.wait_for_url(lambda url: "/new/" not in url)
    (made,) = cast.mei.get(f"{cast.campaign}characters/")["results"]
    assert made["name"] == name


def test_arrow_keys_spend_points_and_going_over_warns(transactional_db, visit):
    cast = Cast("infinity")
    page = visit(f"{cast.campaign}characters/new/", cast.mei, phone=True)
    status = page.locator(".creation-preview").get_by_role("status")
    page.get_by_role("radiogroup", name="Strength").get_by_label("1").focus()
    for points_left in (8, 7, 6, 4):
        page.keyboard.press("ArrowRight")
        expect(status).to_contain_text(f"Points left: {points_left}")
    page.get_by_role("radiogroup", name="Stamina").get_by_label("3").check()
    expect(status).to_contain_text("1 over the budget")
