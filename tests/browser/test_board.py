import gzip

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.acts import choose, closed, dialog, logged, press
from tests.browser.pointing import centre, drag, on_screen, slide, tap
from tests.browser.test_access import tab_to
from tests.combat.board.maps import board, encoded, lay, map_file
from tests.waiting import eventually


def token(page, character):
    return page.locator(f'#map .token[data-key="{character}"]')


def stands(page, character, cell):
    for axis, place in zip("xy", cell, strict=True):
        expect(token(page, character)).to_have_attribute(axis, str(place))


@pytest.fixture
def phone(visit, live_cast):
    def open_board():
        page = visit(f"{live_cast.campaign}table/", live_cast.mei, phone=True)
        page.set_viewport_size({"width": 390, "height": 760})
        page.locator(".tabs").get_by_role("button", name="Board").tap()
        return page

    return open_board


def test_by_touch_a_player_opens_a_door_passes_a_watcher_takes_its_shot_and_shoots_back(live_cast, visit, phone):
    hero, foe = lay(live_cast, foes_stance="overwatch")
    gm, mei = visit(live_cast.fight, live_cast.gm), phone()
    expect(token(mei, hero)).to_be_visible()
    expect(token(mei, foe)).to_have_count(0)
    mei.get_by_role("button", name="Open the door").tap()
    expect(token(mei, foe)).to_be_visible()

    tap(mei, (7, 4))
    expect(mei.locator("#picked")).to_contain_text("3 / 15 m")
    expect(mei.locator("#picked")).to_contain_text("Brute may take an overwatch shot")
    stands(gm, hero, (4, 4))
    mei.get_by_role("button", name="Move here").tap()
    stands(gm, hero, (7, 4))
    press(gm, "Attack with 銃")
    eventually(lambda: any("overwatch" in line.lower() and "阿明" in line for line in live_cast.said(live_cast.mei)))

    tap(mei, (9, 4))
    expect(mei.locator("#picked")).to_contain_text("Brute 2 m")
    mei.get_by_role("button", name="Attack…").tap()
    mei.get_by_role("button", name="Roll the attack").tap()
    logged(gm, "阿明 attacks Brute")


def test_and_the_same_by_keyboard(live_cast, visit):
    hero, foe = lay(live_cast, foes_stance="overwatch")
    gm, mei = (visit(live_cast.fight, each) for each in (live_cast.gm, live_cast.mei))
    tab_to(mei, "Open the door")
    expect(token(mei, foe)).to_be_visible()
    for _ in range(9):
        if mei.evaluate("document.activeElement.id") != "map":
            mei.keyboard.press("Shift+Tab")
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "Enter"):
        mei.keyboard.press(key)
    stands(gm, hero, (7, 4))
    tab_to(gm, "Attack with 銃")
    eventually(lambda: any("overwatch" in line.lower() and "阿明" in line for line in live_cast.said(live_cast.mei)))
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        mei.keyboard.press(key)
    expect(mei.get_by_role("button", name="Roll the attack")).to_be_focused()
    mei.keyboard.press("Enter")
    logged(gm, "阿明 attacks Brute")


def test_a_finger_that_pans_or_pinches_from_a_token_moves_the_view_and_not_the_token(live_cast, phone):
    lay(live_cast)
    mei, revision = phone(), live_cast.revision
    x, y = centre(mei, (4, 4))
    slide(mei, ((x, y), (-60, -30)))
    assert centre(mei, (4, 4)) == pytest.approx([x - 60, y - 30], abs=2)
    x, y = centre(mei, (4, 4))
    cell = centre(mei, (5, 4))[0] - x
    slide(mei, ((x, y), (-30, 0)), ((x + 60, y), (30, 0)))
    assert centre(mei, (5, 4))[0] - centre(mei, (4, 4))[0] == pytest.approx(2 * cell, abs=2)
    expect(mei.locator("#marks > *")).to_have_count(0)
    assert (live_cast.revision, mei.evaluate("visualViewport.scale")) == (revision, 1)


def test_far_out_the_mouse_drags_a_token_and_not_the_view(live_cast, visit):
    _, foe = lay(live_cast, width=100, height=100)
    gm = visit(live_cast.fight, live_cast.gm)
    centre(gm, (0, 0))
    press(gm, "Show the whole map")
    gm.mouse.move(*centre(gm, (50, 50)))
    for _ in range(6):
        gm.mouse.wheel(0, 100)
    eventually(lambda: centre(gm, (1, 0))[0] - centre(gm, (0, 0))[0] < 4)
    before = centre(gm, (0, 0))
    drag(gm, (10.2, 4.5), (40.5, 30.5))
    stands(gm, foe, (40, 30))
    assert centre(gm, (0, 0)) == pytest.approx(before, abs=1)


def test_picture_grid_and_tokens_stay_together_through_pan_zoom_and_a_new_grid(live_cast, visit):
    hero, _ = lay(live_cast, (3, 3), file=map_file())
    gm = visit(live_cast.fight, live_cast.gm)

    def place_in_picture():
        """Of the token's centre, in the first tile's pixels."""
        tile, face = gm.locator("#picture image").first.bounding_box(), token(gm, hero).locator(".halo").bounding_box()
        scale = 512 / tile["width"]
        return [(face[at] + face[side] / 2 - tile[at]) * scale for at, side in (("x", "width"), ("y", "height"))]

    centre(gm, (0, 0))
    assert place_in_picture() == pytest.approx([175, 175], abs=1)
    drag(gm, (8, 6), (7, 5))
    press(gm, "Zoom in")
    assert place_in_picture() == pytest.approx([175, 175], abs=1)
    gm.get_by_label("Set up").first.check()
    choose(gm, "Grid")
    gm.get_by_label("Cells across the picture").fill("24")
    gm.locator("#picked [name=x]").fill("0.5")
    press(gm.locator("#picked"), "Save")
    stands(gm, hero, (6, 7))
    assert place_in_picture() == pytest.approx([175, 187.5], abs=1)
    tile = gm.locator("#picture image").first.bounding_box()
    assert [tile["x"], tile["y"]] == pytest.approx(on_screen(gm, -0.5, 0), abs=1)


def test_the_gm_sets_a_board_up_from_a_picture_and_harms_a_circle(live_cast, visit, tmp_path):
    hero = live_cast.hero(live_cast.mei)
    live_cast.prepare(with_party=True)
    live_cast.step("add_foes", foe="porter", count=2)
    gm = visit(live_cast.fight, live_cast.gm)
    (tmp_path / "cellar.png").write_bytes(encoded(Image.new("RGB", (900, 600), "grey")))
    press(gm, "Add a board")
    dialog(gm).locator("[type=file]").set_input_files(tmp_path / "cellar.png")
    closed(gm)
    choose(gm, "Tokens")
    for cell, placed in (((3, 3), 1), ((20, 10), 3)):
        gm.mouse.click(*centre(gm, cell))
        gm.locator("#picked .primary").click()
        expect(gm.locator("#map .token")).to_have_count(placed)
    for tool, start, end, drawn in (
        ("Wall", (10, 0), (10, 20), ".walls:not([d=''])"),
        ("Door", (10, 5), (10, 6), ".door"),
        ("Rough", (1.5, 1.5), (2.5, 2.5), ".rough:not([d=''])"),
    ):
        choose(gm, tool)
        drag(gm, start, end)
        expect(gm.locator(f"#map {drawn}")).to_have_count(1)
    found = board(live_cast, live_cast.mei)
    assert (found["tokens"], found["walls"]) == ({hero: [3, 3]}, [[10, 0, 10, 5], [10, 6, 10, 20]])

    gm.get_by_label("Players' eyes").check()
    expect(gm.locator("#map .token")).to_have_count(1)
    gm.get_by_label("Players' eyes").uncheck()
    choose(gm, "Circle")
    drag(gm, (20.5, 10.5), (23.5, 10.5))
    press(gm.locator("#picked"), "Damage")
    expect(dialog(gm).locator("[name='characters[]']:checked")).to_have_count(2)


def test_a_board_that_is_taken_away_in_mid_pick_returns_the_phone_to_its_actions(live_cast, visit, phone):
    lay(live_cast)
    mei, jun = phone(), visit(live_cast.fight, live_cast.jun)
    choose(mei, "Ping")
    tap(mei, (2, 2))
    expect(jun.locator("#map .ping")).to_contain_text("mei")
    choose(mei, "Move")
    tap(mei, (2, 2))
    expect(mei.get_by_role("button", name="Move here")).to_be_visible()
    live_cast.step("remove_board")
    expect(mei.get_by_role("button", name="End the turn")).to_be_visible()
    expect(mei.get_by_role("button", name="Board", exact=True)).to_be_hidden()


def test_the_boards_script_and_styles_are_small_and_come_only_with_a_board(live_cast, visit):
    hero = live_cast.hero(live_cast.mei)
    live_cast.start(hero)
    mei = visit(live_cast.fight, live_cast.mei)

    def loaded():
        return set(mei.evaluate("performance.getEntriesByType('resource').map((each) => each.name)"))

    before = loaded()
    assert not [name for name in before if "board" in name]
    live_cast.step("set_board", width=9, height=9)
    centre(mei, (0, 0))
    added = [mei.request.get(name).body() for name in loaded() - before if "/static/" in name]
    assert 5_000 < sum(len(gzip.compress(each)) for each in added) <= 25_000
