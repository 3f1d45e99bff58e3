from playwright.sync_api import expect

from tests.browser.acts import choose, closed, dialog, logged, press
from tests.browser.pointing import centre, drag
from tests.combat.board.maps import lay


def test_the_gm_draws_a_window_breathes_fire_through_it_and_makes_it_a_door(live_cast, visit):
    _, foe = lay(live_cast)
    gm, mei = (visit(live_cast.fight, each) for each in (live_cast.gm, live_cast.mei))
    gm.get_by_label("Set up", exact=True).and_(gm.locator("input")).check()
    choose(gm, "Window")
    drag(gm, (5, 4), (5, 5))
    expect(mei.locator("#map .windows")).to_have_attribute("d", "M5 4 5 5")
    expect(mei.locator(f'#map .token[data-key="{foe}"]')).to_be_visible()
    expect(gm.locator("#map .windows")).to_have_attribute("d", "M5 4 5 5")
    expect(gm.locator("#picked button")).to_have_count(0)

    choose(gm, "Cone")
    drag(gm, (9.5, 4.5), (3.5, 4.5))
    expect(gm.locator("#picked")).to_contain_text("6 m 阿明")
    press(gm.locator("#picked"), "Damage")
    dialog(gm).get_by_label("Amount").fill("1d2+1")
    press(dialog(gm), "Apply")
    logged(mei, "1d2+1")
    closed(gm)

    choose(gm, "Move")
    gm.mouse.click(*centre(gm, (5, 4)))
    expect(gm.locator("#picked")).to_contain_text("Make it a door")
    press(gm.locator("#picked"), "Make it a door")
    expect(mei.locator("#map .door.shut")).to_have_attribute("d", "M5 4 5 5")
