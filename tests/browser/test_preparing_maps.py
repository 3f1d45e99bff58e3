from playwright.sync_api import expect

from tests.browser.pointing import centre
from tests.combat.board.maps import map_file


def test_the_gm_prepares_a_map_in_private_shows_it_and_starts_the_fight_that_the_party_meets(live_cast, visit):
    cast = live_cast
    hero = cast.hero(cast.mei)
    gm = visit(f"{cast.campaign}table/", cast.gm)
    mei = visit(f"{cast.campaign}table/", cast.mei)
    dialog, strip = gm.locator("#dialog"), gm.locator(".strip")

    gm.get_by_role("button", name="New map").click()
    dialog.get_by_label("Name").fill("Water tower")
    file = {"name": "tower.dd2vtt", "mimeType": "application/json", "buffer": map_file()}
    dialog.locator("[type=file]").set_input_files(file)
    dialog.get_by_role("button", name="Make the map").click()
    expect(strip).to_contain_text("Players do not see this")

    gm.wait_for_selector("#map[viewBox]")
    gm.locator("#board label[data-key=place]").click()
    expect(gm.locator("#picked")).to_contain_text("Pick where they are to stand.")
    gm.mouse.click(*centre(gm, (7, 4)))
    expect(gm.get_by_role("button", name="Put the party here")).to_be_visible()
    gm.get_by_role("button", name="Foes or a character").click()
    dialog.get_by_label("How many").fill("2")
    dialog.get_by_label("They share one initiative").check()
    dialog.get_by_label("A name for a new encounter").fill("Nest")
    dialog.get_by_role("button", name="Add the foes").click()
    expect(dialog).to_be_hidden()
    expect(gm.locator("#map .token")).to_have_count(2)
    expect(gm.locator("#live-scenes .waits")).to_contain_text("Nest")

    strip.get_by_role("button", name="Show it to the players").click()
    expect(strip).to_contain_text("Pick the cell where the party arrives.")
    expect(gm.locator("#board [value=play]")).to_be_checked()
    gm.mouse.click(*centre(gm, (4, 4)))
    gm.get_by_role("button", name="Put the party here").click()
    expect(mei.locator("#map .token")).to_have_count(1)
    expect(mei.locator(".strip")).to_contain_text("Water tower")

    map_id = cast.gm.get(f"{cast.campaign}stage/")["map"]
    cast.mei.do(f"maps/{map_id}/", "door", character=hero, door=0)
    expect(mei.locator("#map .token")).to_have_count(3)
    assert "Nest" not in mei.content()
    strip.get_by_role("button", name="Start the fight: Nest").click()
    expect(mei.locator("#live-order .combatant")).to_have_count(3)
    strip.get_by_role("button", name="End the fight").click()
    strip.get_by_role("button", name="Close the encounter").click()
    expect(mei.locator(".strip")).to_contain_text("Water tower")
    expect(mei.locator("#map .token")).to_have_count(3)
