from playwright.sync_api import expect

from tests.browser.pointing import centre


def test_the_gm_pins_a_room_and_some_stairs_and_a_player_takes_them_on_a_phone(live_cast, visit):
    cast = live_cast
    mine, theirs = cast.hero(cast.mei), cast.hero(cast.jun)
    hall, cellar = (cast.gm.post(f"{cast.campaign}maps/", name=name)["id"] for name in ("Hall", "Cellar"))
    for map_id in (hall, cellar):
        cast.gm.do(f"maps/{map_id}/", "edit_board", width=8, height=8)
    cast.gm.do(f"maps/{hall}/", "put", character=mine, cell=[3, 3])
    cast.gm.do(f"maps/{hall}/", "put", character=theirs, cell=[2, 2])
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=hall)
    gm = visit(f"{cast.campaign}table/", cast.gm)
    bar = gm.locator("#picked")

    def choose_the_pin_tool():
        gm.locator("#board [name=setting]").check(force=True)
        gm.locator("#board label[data-key=pin]").click()
        expect(bar).to_contain_text("Pick a cell for a room number")

    def pick(cell):
        # The map is fitted to its pane in the frame after the bar below it has changed.
        gm.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        gm.mouse.click(*centre(gm, cell))

    def add(cell, title, button):
        pick(cell)
        bar.get_by_label("Title").fill(title)
        bar.get_by_role("button", name=button).click()
        expect(gm.locator("#map .pin", has_text=title)).to_be_visible()
        expect(bar).to_contain_text("Pick a cell for a room number")

    choose_the_pin_tool()
    add((4, 4), "1 Gate", "Add the pin")
    add((4, 3), "Stairs", "Way out")
    pick((4, 3))
    bar.get_by_role("button", name="Cellar").click()
    expect(gm.locator(f'[data-map="{cellar}"]')).to_be_attached()
    choose_the_pin_tool()
    pick((2, 3))
    bar.get_by_role("button", name="Leads here and back").click()
    expect(gm.locator("#map .pin.way_out")).to_be_visible()
    expect(bar).to_contain_text("Pick a cell for a room number")
    gm.get_by_role("button", name="Look at Hall").click()
    expect(gm.locator("#map .pin.room")).to_be_visible()

    choose_the_pin_tool()
    pick((4, 4))
    bar.get_by_role("button", name="Edit").click()
    gm.get_by_label("Or write a new page").fill("Rust flakes from the bars.")
    gm.locator("#dialog").get_by_role("button", name="Save").click()
    expect(gm.locator("#dialog")).to_be_hidden()
    gm.locator("#board label[data-key=play]").click()
    pick((4, 4))
    expect(gm.locator("#live-notes article")).to_contain_text("Rust flakes")

    mei = visit(f"{cast.campaign}table/", cast.mei, phone=True)
    mei.locator(".tabs").get_by_role("button", name="Board").tap()
    mei.get_by_role("button", name="Go through: Stairs").tap()
    expect(mei.locator(f'[data-map="{cellar}"]')).to_be_attached()
    expect(mei.locator("#map .token")).to_have_attribute("x", "2")
    expect(gm.locator("#live-ways")).to_contain_text("Look at Cellar")
    cast.gm.do(f"maps/{hall}/", "send_party", pin=cast.gm.get(f"maps/{hall}/board/")["pins"][1]["id"])
    expect(gm.locator(f'[data-map="{cellar}"]')).to_be_attached()
