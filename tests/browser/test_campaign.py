from playwright.sync_api import expect

from tests.browser.acts import answered, booked, choose, closed, dialog, logged, press, unfold, use_tool
from tests.pictures import picture


def test_from_the_editor_through_a_forecast_and_a_fight_to_dawn_and_the_replay(live_cast, visit, tmp_path):
    cast = live_cast
    cast.hero(cast.mei, AGI=99)
    gm = visit(f"{cast.campaign}log/", cast.gm)
    press(gm, "Begin a game night")
    expect(gm.locator(".entry").last).to_contain_text("Night 1")

    gm.goto(f"/{cast.campaign}library/stances/")
    press(gm, "Add one")
    dialog(gm).get_by_label("Name").fill("Berserk")
    dialog(gm).get_by_label("Attack", exact=True).fill("30")
    press(gm, "Save")
    expect(gm.locator("main li", has_text="Berserk")).to_contain_text("Attack +30")
    gm.get_by_role("link", name="Foes").click()
    press(gm.locator("main li", has_text="Pipe rat"), "Edit")
    press(gm, "Copy this entry")
    expect(dialog(gm).get_by_role("button", name="Remove")).to_have_count(0)
    dialog(gm).get_by_label("Name").first.fill("Rat king")
    dialog(gm).locator("[name$='stats.VIT']").fill("lots")
    press(gm, "Save")
    expect(dialog(gm).locator(".error")).to_have_text("Enter a whole number.")
    dialog(gm).locator("[name$='stats.VIT']").fill("9")
    press(gm, "Save")
    expect(gm.locator("main li", has_text="Rat king")).to_be_visible()

    cast.prepare(cast.gm.get(f"{cast.campaign}characters/")["results"][0]["id"])
    gm.goto(f"/{cast.campaign}table/")
    press(gm, "Add foes or characters")
    choose(dialog(gm), "Rat king")
    press(gm, "Add the foes")
    closed(gm)
    use_tool(gm, "Forecast")
    dialog(gm).get_by_label("Seed").fill("5")
    press(gm, "Play it out")
    # A forecast gives way to every other process, and so is slow beside other tests.
    expect(dialog(gm)).to_contain_text("1000 fights, with the seed 5.", timeout=120_000)
    press(dialog(gm), "Close")

    mei = visit(f"{cast.campaign}table/", cast.mei, phone=True)
    with answered(gm):
        press(gm, "Start the fight")
    choose(mei, "Berserk")
    with answered(mei):
        press(mei, "Declare")
    booked(gm, "Berserk")
    cast.declare_all()
    press(mei, "Roll the attack")
    logged(gm, "Hit")
    press(gm, "End the fight")
    press(gm, "Day 1")
    choose(dialog(gm), "Until dawn")
    dialog(gm).get_by_label("The party sleeps").check()
    expect(dialog(gm).locator("[data-preview]")).to_contain_text("Nights of rest: 1")
    press(dialog(gm), "Let time pass")
    expect(mei.locator("#live-clock")).to_contain_text("Day 2, 06:00")

    gm.get_by_role("link", name="Replay").click()
    with gm.expect_download() as saved:
        press(gm, "Export the replay")
    saved.value.save_as(tmp_path / "replay.html")
    gm.goto((tmp_path / "replay.html").as_uri())
    for words in ("Night 1", "attacks Rat king 1", "day 2, 06:00"):
        expect(gm.locator("main")).to_contain_text(words)


def test_a_handout_with_an_image_reaches_a_phone_without_its_secret(live_cast, visit):
    mei = visit(f"{live_cast.campaign}stash/", live_cast.mei, phone=True)
    gm = visit(f"{live_cast.campaign}journal/new/", live_cast.gm)
    gm.get_by_label("Title").fill("The letter")
    gm.get_by_label("Who reads it").select_option("table")
    gm.locator("[type=file]").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": picture()})
    expect(gm.locator("textarea")).not_to_have_value("")
    press(gm, "GM's passage")
    gm.keyboard.type("A forgery.")
    press(gm, "Save")
    expect(gm.locator(".secret")).to_contain_text("A forgery.")
    press(gm, "Show to the table")
    expect(mei.locator(".handout img")).to_be_visible()
    assert "forgery" not in mei.content()
    unfold(mei, "The letter")
    expect(mei.locator(".handout img")).to_be_hidden()
    press(gm, "Take it off every screen")
    expect(mei.locator(".handout")).to_have_count(0)
