from playwright.sync_api import expect

from tests.browser.acts import choose, closed, dialog, edit_sheet, logged, press, sheet_tab, start_demo, use_tool
from tests.browser.links import SlowLink
from tests.cast import at


def place(page, name):
    return page.locator("#chart .place", has_text=name).locator("circle:not(.halo)")


def test_the_demo_from_the_town_to_the_loot(live_cast, visit):
    cast = live_cast
    gm = visit("", cast.gm)
    start_demo(gm, "alpha")
    press(gm, "To the route")
    here = gm.locator("body").get_attribute("data-campaign").lstrip("/")
    cast.mei.post(f"invites/{cast.gm.post(f'{here}invites/')['code']}/accept/")
    cast.mei.do(at(cast.mei.get(f"{here}characters/")["results"][0]["id"]), "claim")

    mei = visit(f"{here}table/", cast.mei, phone=True)
    expect(mei.locator("#chart .place")).to_have_count(4)
    expect(gm.locator("#chart .place")).to_have_count(5)
    expect(mei.locator("#chart .leg text").first).to_be_visible()
    assert mei.locator("#chart .leg line").first.evaluate("line => line.getBBox().width") > 50
    place(mei, "The dead station").tap()
    choose(mei, "By Water tower")
    plan = mei.locator("#journey")
    expect(plan).to_contain_text("The sun catches the party at 06:00")
    expect(plan).to_contain_text("takes 9 Coal, and the stash has 7")
    expect(mei.locator("#way line")).to_have_count(2)
    plan.get_by_role("link", name="Market").tap()
    coal = mei.locator("[data-key=sells] li", has_text="Coal")
    coal.get_by_label("How many").fill("2")
    press(coal, "Buy")
    expect(coal).to_contain_text("× 9")
    mei.get_by_role("link", name="Back to the table").tap()

    choose(gm, "By Water tower")
    expect(gm.locator("#journey")).to_contain_text("9 → 0")
    press(gm, "Set off")
    for page in (mei, gm):
        logged(page, "reaches The dead station: day 2, 08:00")
    gm.locator(".undo").click()
    expect(mei.locator("#live-clock")).to_contain_text("23:00")
    expect(gm.locator("#journey")).to_contain_text("The party is at Cinder Town")

    place(gm, "The dead station").click()
    choose(gm, "By Water tower")
    camp = gm.get_by_label("Camp at Water tower")
    expect(camp).to_be_visible()
    # A plan that was asked for before the tick must not take the tick away.
    link = SlowLink(gm, "**/plan/")
    gm.locator("#plan").dispatch_event("refresh")
    camp.check()
    link.recover()
    expect(gm.locator("#journey")).to_contain_text("Day 2, 22:00")
    press(gm, "Set off")
    for page in (mei, gm):
        logged(page, "The party waits at Water tower")
    press(gm.locator(".strip"), "Put on")
    expect(mei.locator(".caption")).to_contain_text("The last platform")
    press(gm, "Start the fight")
    expect(gm.get_by_role("button", name="Roll the attack")).to_be_visible()
    for foe in cast.gm.get(f"{here}characters/")["results"]:
        if "hound" in foe["name"] or "lurker" in foe["name"]:
            cast.gm.do(at(foe["id"]), "damage", amount=99)
    press(gm.locator("#live-panel"), "End the fight")
    press(gm, "Loot")
    press(dialog(gm), "Into the stash")
    closed(gm)
    logged(mei, "Into the stash: Brass piston × 3")


def test_the_gm_draws_a_route_and_reveals_a_place(live_cast, visit):
    gm = visit(f"{live_cast.campaign}table/", live_cast.gm)
    mei = visit(f"{live_cast.campaign}table/", live_cast.mei, phone=True)
    expect(gm.locator("#live-scenes")).not_to_contain_text("Route")
    use_tool(gm, "Draw a route")
    expect(gm.get_by_label("Edit the chart")).to_be_checked()
    for name, x in (("灰燼鎮", 80), ("巢穴", 400)):
        gm.locator("#chart").click(position={"x": x, "y": 120})
        dialog(gm).get_by_label("Name").fill(name)
        if name == "巢穴":
            dialog(gm).get_by_label("A leg to").select_option(label="灰燼鎮")
            dialog(gm).get_by_label("Hours").fill("2")
            dialog(gm).get_by_label("does not know").check()
        press(gm, "Save")
        expect(place(gm, name)).to_be_visible()
    press(gm, "Unfold it")
    expect(gm.get_by_role("button", name="Unfold it")).to_have_count(0)
    expect(mei.locator("#chart .place")).to_have_count(1)
    before = mei.locator("#chart .place").get_attribute("y")
    place(gm, "灰燼鎮").drag_to(gm.locator("#chart"), target_position={"x": 200, "y": 250})
    expect(mei.locator("#chart .place")).not_to_have_attribute("y", before)
    place(gm, "巢穴").click()
    dialog(gm).get_by_label("does not know").uncheck()
    press(gm, "Save")
    logged(mei, "The party learns of 巢穴")
    place(mei, "巢穴").tap()
    expect(mei.locator("#journey .hours")).to_contain_text("Day 1, 20:00")


def test_a_player_records_a_new_ability_and_uses_it(live_cast, visit):
    live_cast.gm.patch(f"{live_cast.campaign}ruleset/", own_values={"hunger": {"name": "飽食", "starts_at": 8}})
    hero = live_cast.hero(live_cast.mei)
    mei = visit(at(hero), live_cast.mei, phone=True)
    expect(mei.locator("[data-key=own] .gauge")).to_contain_text("8/10")
    sheet_tab(mei, "Story")
    edit_sheet(mei)
    press(mei, "Record a change")
    dialog(mei).get_by_label("What changes").select_option("ability")
    dialog(mei).get_by_label("From the library").select_option("flight")
    dialog(mei).get_by_label("The reason").fill("長出了翅膀")
    press(mei, "Save")
    expect(mei.locator("[data-key=growth]")).to_contain_text("Gains Flight 長出了翅膀")
    sheet_tab(mei, "Play")
    press(mei.locator("[data-key=abilities]"), "Use")
    press(dialog(mei), "Use")
    expect(mei.locator("[data-key=abilities]")).to_contain_text("2/3")
