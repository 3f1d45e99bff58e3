"""A GM rewrites a formula and adds a skill, while a player watches their sheet."""

from playwright.sync_api import expect

from tests.browser.acts import choose, dialog, press, unfold
from tests.cast import at


def test_a_formula_and_a_skill_reach_the_players_sheet(live_cast, visit):
    cast = live_cast
    hero = cast.hero(cast.mei)
    ruleset = f"{cast.campaign}ruleset/"
    player = visit(at(hero), cast.mei, phone=True)
    health = player.locator(".sheet-gauge.hp summary")
    gm = visit(f"{cast.campaign}rules/", cast.gm)

    # This stands for a change in another tab, which the open form must not take back.
    cast.gm.patch(ruleset, formulas={"FRS": "7", "luck": "8"})
    unfold(gm, "Formulas")
    gm.fill("[name='formulas.HP']", "VIT*0+77")
    expect(gm.get_by_role("region", name="Before you save").first).to_contain_text("→ 77")
    with gm.expect_navigation():
        press(gm, "Save")
    expect(health).to_contain_text("77/77")
    formulas = cast.gm.get(ruleset)["formulas"]
    assert (formulas["FRS"], formulas["luck"]) == ("7", "8")

    press(gm.locator(".formulas"), "Reset")
    expect(dialog(gm)).to_contain_text("77 →")
    expect(gm.locator(".htmx-settling")).to_have_count(0)
    with gm.expect_navigation():
        press(dialog(gm), "Reset")
    expect(health).not_to_contain_text("77")

    with gm.expect_navigation():
        gm.get_by_role("link", name="Skills").click()
    press(gm, "Add one")
    dialog(gm).get_by_label("Name").fill("Lockpicking")
    expect(gm.locator(".htmx-settling")).to_have_count(0)
    with gm.expect_navigation():
        press(dialog(gm), "Save")
    [skill] = cast.gm.get(ruleset)["skills"]
    cast.gm.do(at(hero), "edit", sheet={"skills": {skill: 2}})
    choose(player, "Lockpicking")
    expect(player.get_by_role("figure").first).to_contain_text("Lockpicking")
