"""Players explore a map on their phones, while the GM watches on a laptop."""

import pytest
from playwright.sync_api import expect

from tests.browser.acts import choose, press
from tests.browser.axe import serious_violations
from tests.browser.pointing import centre, on_screen, slide, tap
from tests.browser.test_board import stands
from tests.combat.board.maps import ROOM

BREAK_THE_NEXT_PICK = """() => {
  const { text } = Response.prototype;
  Response.prototype.text = function () {
    if (!this.url.includes("/pick/")) return text.call(this);
    Response.prototype.text = text;
    document.documentElement.setAttribute("data-broken-off", "");
    return Promise.reject(new TypeError("The reply broke off."));
  };
}"""


def show_map(cast, tokens, **plan):
    """Returns the path of a map that is shown, with these tokens on it."""
    map_id = cast.gm.post(f"{cast.campaign}maps/", name="Cellar")["id"]
    path = f"maps/{map_id}/"
    cast.gm.do(path, "set_board", **ROOM | plan)
    for character, cell in tokens.items():
        cast.gm.do(path, "put", character=character, cell=cell)
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=map_id)
    return path


def test_two_phones_walk_follow_open_a_door_and_are_stopped_and_held(live_cast, visit):
    hero, ally, foe = live_cast.hero(live_cast.mei), live_cast.hero(live_cast.jun), live_cast.foe()
    mei, jun = (visit(f"{live_cast.campaign}table/", each, phone=True) for each in (live_cast.mei, live_cast.jun))
    gm = visit(f"{live_cast.campaign}table/", live_cast.gm)
    show_map(live_cast, {hero: (2, 4), ally: (1, 4), foe: (8, 0)}, width=10, walls=[[5, 0, 5, 8], [7, 0, 7, 4]])
    live_cast.gm.do(live_cast.campaign, "say", text="The lamp goes out.")
    expect(mei.locator("#live-log > .entry:visible")).to_contain_text(["The lamp goes out."])

    # Another's update leaves a pick and the view as they are.
    mei.touchscreen.tap(*on_screen(mei, 4.9, 4.5))
    expect(mei.locator("#picked .primary")).to_have_text("Open the door")
    before = centre(mei, (0, 0))
    press(jun, "Follow the leader")
    expect(mei.get_by_role("button", name="Follow me")).to_be_visible()
    assert centre(mei, (0, 0)) == pytest.approx(before)
    assert serious_violations(mei) == []
    mei.get_by_role("button", name="Follow me").tap()
    stands(gm, hero, (4, 4))
    stands(gm, ally, (3, 4))
    expect(mei.get_by_role("button", name="Shut the door")).to_be_visible()

    tap(mei, (8, 4))
    mei.get_by_role("button", name="Move here").tap()
    expect(mei.locator("#toast")).to_contain_text("a foe is in sight")
    stands(jun, hero, (7, 4))

    tap(jun, (2, 2))
    expect(jun.get_by_role("button", name="Move here")).to_be_visible()
    press(gm, "Hold everyone")
    expect(jun.locator("#live-turn [role=status]")).to_have_text("The GM is holding everyone still.")
    expect(jun.get_by_role("button", name="Move here")).to_have_count(0)
    press(gm, "Let them go on")
    jun.get_by_role("button", name="Move here").tap()
    stands(gm, ally, (2, 2))


def test_by_keyboard_a_player_walks_their_second_token_and_the_view_keeps_it_clear_of_the_panes(live_cast, visit):
    first, second = live_cast.hero(live_cast.mei), live_cast.hero(live_cast.mei, name="Lin")
    path = show_map(live_cast, {first: (1, 1), second: (1, 3)}, width=90, walls=[], doors=[])
    mei = visit(f"{live_cast.campaign}table/", live_cast.mei)
    centre(mei, (0, 0))
    assert mei.locator("#map").bounding_box() == mei.locator("main").bounding_box()
    assert serious_violations(mei) == []
    choose(mei.locator("#live-turn"), "Lin")
    mei.locator("#map").focus()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        mei.keyboard.press(key)
    stands(mei, second, (3, 3))
    expect(mei.locator("#picked")).to_be_empty()

    live_cast.mei.do(path, "move", character=second, to=[80, 3])
    stands(mei, second, (80, 3))
    clearing = mei.locator("#clearing").bounding_box()
    assert centre(mei, (80, 3))[0] == pytest.approx(clearing["x"] + clearing["width"] / 2, abs=2)


def test_a_tap_picks_though_the_thumb_rolls_or_an_earlier_finger_or_reply_was_lost(live_cast, visit):
    show_map(live_cast, {live_cast.hero(live_cast.mei): (1, 1)})
    mei = visit(f"{live_cast.campaign}table/", live_cast.mei, phone=True)

    def is_picked():
        mei.locator("#picked").get_by_role("button", name="Cancel").tap()
        expect(mei.locator("#picked")).to_be_empty()

    slide(mei, (centre(mei, (2, 4)), (0, 10)))
    is_picked()

    mei.evaluate("addEventListener('pointerup', (event) => event.stopPropagation(), { capture: true, once: true })")
    tap(mei, (3, 3))
    tap(mei, (2, 2))
    is_picked()

    mei.evaluate(BREAK_THE_NEXT_PICK)
    tap(mei, (3, 3))
    expect(mei.locator("html")).to_have_attribute("data-broken-off", "")
    tap(mei, (2, 2))
    is_picked()
