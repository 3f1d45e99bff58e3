from playwright.sync_api import expect

from tests.browser.pointing import centre, drag
from tests.browser.test_board import stands, token
from tests.combat.board.maps import lay


def test_the_gm_makes_a_token_large_and_drags_it_by_any_cell(live_cast, visit):
    _, foe = lay(live_cast, theirs=(6, 1))
    gm = visit(live_cast.fight, live_cast.gm)
    stands(gm, foe, (6, 1))
    gm.mouse.click(*centre(gm, (6, 1)))
    gm.get_by_text("Size and sight").click()
    gm.get_by_label("Token size").fill("3")
    gm.locator("#picked").get_by_role("button", name="Save").first.click()
    expect(token(gm, foe)).to_have_attribute("width", "3")
    expect(gm.get_by_text("Size and sight")).to_have_count(0)

    drag(gm, (8.5, 3.5), (10.5, 2.5))
    stands(gm, foe, (9, 1))
