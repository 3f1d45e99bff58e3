"""An evening in a dungeon, from its first door to its stairs, with the GM on a laptop and two players on phones."""

from playwright.sync_api import expect

from tests.browser.acts import answered, closed, dialog, logged, press
from tests.browser.pointing import centre, on_screen, tap
from tests.browser.test_board import stands
from tests.browser.test_exploring import show_map
from tests.cast import at

THREE_ROOMS = {
    "width": 24,
    "height": 5,
    "walls": [[4, 0, 4, 5], [8, 0, 8, 5]],
    "doors": [{"line": [4, 2, 4, 3]}, {"line": [8, 2, 8, 3]}],
}


def confirm(phone, name):
    """Taps a button of the pick, and waits until the pick is over."""
    phone.locator("#picked").get_by_role("button", name=name).tap()
    expect(phone.locator("#picked")).to_be_empty()


def test_two_phones_cross_three_rooms_spring_a_trap_fight_loot_and_take_the_stairs(live_cast, visit):
    cast = live_cast
    hero, ally = cast.hero(cast.mei), cast.hero(cast.jun, name="Lin")
    path = show_map(cast, {hero: (2, 2), ally: (1, 1)}, **THREE_ROOMS)
    crypt = cast.gm.post(f"{cast.campaign}maps/", name="Crypt")["id"]
    cast.gm.do(path, "add_pin", cell=[5, 2], title="Pitfall", trap=True)
    cast.gm.do(path, "add_pin", cell=[10, 2], title="Stairs", leads_to={"map": crypt, "cell": [3, 3]})
    room = cast.gm.do(path, "add_pin", cell=[7, 2], title="2 Guardroom")["pin"]
    cast.gm.submit(f"{path}board/pin/", {"pin": room, "title": "2 Guardroom", "body": "Rust flakes from the bars."})
    nest = cast.gm.do(path, "place_foes", foe="rat", cell=[17, 2], name="Nest")
    (rat,) = nest["characters"]
    cast.fight = f"encounters/{nest['encounter']}/"
    gm = visit(f"{cast.campaign}table/", cast.gm)
    mei, jun = (visit(f"{cast.campaign}table/", each, phone=True) for each in (cast.mei, cast.jun))

    # Both have picked before either goes.
    mei.touchscreen.tap(*on_screen(mei, 3.9, 2.5))
    tap(jun, (2, 3))
    confirm(mei, "Open the door")
    confirm(jun, "Move here")
    stands(mei, ally, (2, 3))
    stands(mei, hero, (3, 2))

    tap(mei, (6, 2))
    confirm(mei, "Move here")
    stands(mei, hero, (5, 2))
    logged(gm, "Pitfall")

    press(jun, "Follow the leader")
    expect(mei.locator("#live-turn")).to_contain_text("Lin")
    mei.touchscreen.tap(*on_screen(mei, 7.9, 2.5))
    confirm(mei, "Follow me")
    stands(mei, hero, (7, 2))
    # The foe is further off than a phone shows at first.
    expect(mei.locator("#map .token.foe")).to_be_in_viewport(ratio=1)
    expect(mei.locator("#map .token.walker")).to_be_in_viewport(ratio=1)

    press(gm.locator(".strip"), "Start the fight: Nest")
    expect(gm.locator("#live-order .combatant")).to_have_count(3)
    gm.mouse.click(*centre(gm, (7, 2)))
    expect(gm.locator("#live-notes article")).to_contain_text("Rust flakes")
    cast.step("put", character=rat, cell=[8, 2])
    cast.declare_all()
    while (active := cast.gm.get(cast.fight)["active"]) != hero:
        cast.step("end_turn", character=active)
    stands(mei, rat, (8, 2))
    expect(mei.locator("#live-panel")).to_contain_text("Roll the attack")
    tap(mei, (8, 2))
    mei.locator("#picked").get_by_role("button", name="Attack").tap()
    # This button comes up under the finger, and a tap so soon would count as half of a double one.
    with answered(mei):
        press(mei, "Roll the attack")
    logged(jun, "attacks")
    # The dice may have missed.
    cast.gm.do(at(rat), "damage", amount=6)
    expect(jun.locator("#map .token.foe.out")).to_be_attached()
    press(gm.locator(".strip"), "End the fight")
    press(gm.locator("#actions"), "Loot")
    dialog(gm).get_by_role("checkbox").first.check()
    dialog(gm).locator(".primary").click()
    closed(gm)
    logged(jun, "stash")
    press(gm.locator(".strip"), "Close the encounter")

    expect(mei.locator("main[data-exploring][data-pane=board] #map .token.walker")).to_be_visible()
    expect(mei.locator("#live-turn")).to_contain_text("Lin")
    # The view settles in the frame after the map has come back.
    mei.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    tap(mei, (10, 2))
    confirm(mei, "Follow me")
    press(mei, "Go through: Stairs")
    for page in (mei, jun, gm):
        expect(page.locator(f'[data-map="{crypt}"]')).to_be_attached()
        expect(page.locator("#map .token")).to_have_count(2)
