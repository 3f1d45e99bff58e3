"""What the GM has chosen beside the board reaches the server."""

import pytest
from playwright.sync_api import expect

from tests.browser.acts import closed, dialog, press
from tests.browser.pointing import centre
from tests.combat.board.maps import board, lay, map_file, points


@pytest.mark.parametrize(("typed", "dark", "metres"), [("2", True, 2), (None, False, 1.5)])
def test_an_uploaded_map_takes_the_metres_and_the_darkness_in_the_dialog(
    live_cast, visit, tmp_path, typed, dark, metres
):
    live_cast.prepare()
    (tmp_path / "cellar.dd2vtt").write_bytes(map_file())
    gm = visit(live_cast.fight, live_cast.gm)
    press(gm, "Add a board")
    if typed:
        dialog(gm).get_by_label("Metres to a cell").fill(typed)
    dialog(gm).get_by_label("Dark:").set_checked(dark)
    dialog(gm).locator("[type=file]").set_input_files(tmp_path / "cellar.dd2vtt")
    closed(gm)
    assert [board(live_cast)[field] for field in ("metres", "dark", "fog")] == [metres, dark, True]


def test_through_the_players_eyes_a_pick_names_no_foe_in_the_fog(live_cast, visit):
    _, foe = lay(live_cast)
    gm = visit(live_cast.fight, live_cast.gm)
    gm.mouse.click(*centre(gm, (9, 4)))
    expect(gm.locator("#picked")).to_contain_text("Brute")
    gm.get_by_text("Players' eyes").click()
    expect(gm.locator(f'#map .token[data-key="{foe}"]')).to_have_count(0)
    expect(gm.locator("#picked")).not_to_contain_text("Brute")
    gm.mouse.click(*centre(gm, (9, 4)))
    expect(gm.locator("#marks .pick")).to_have_attribute("x", "9")
    expect(gm.locator("#picked")).not_to_contain_text("Brute")


def test_an_open_pick_stops_offering_an_attack_once_the_action_is_spent(live_cast, visit):
    hero, _ = lay(live_cast, theirs=(2, 4))
    mei = visit(live_cast.fight, live_cast.mei)
    mei.mouse.click(*centre(mei, (2, 4)))
    expect(mei.locator("#picked")).to_contain_text("Attack…")
    live_cast.mei.do(live_cast.fight, "act", character=hero, kind="main", text="shouts")
    expect(mei.locator("#picked")).to_contain_text("No action is left for an attack.")
    expect(mei.locator("#picked [data-attack]")).to_have_count(0)


@pytest.mark.parametrize("is_new_map", [False, True])
def test_the_gm_is_shown_a_files_open_doors_and_turns_them_into_windows(live_cast, visit, tmp_path, is_new_map):
    window = {"bounds": points(5, 4, 5, 5), "closed": False}
    file = tmp_path / "inn.dd2vtt"
    file.write_bytes(map_file(portals=[window], image="inn.png"))
    if is_new_map:
        gm = visit(f"{live_cast.campaign}table/", live_cast.gm)
        gm.get_by_role("button", name="New map").click()
        dialog(gm).get_by_label("Name", exact=True).fill("Inn")
        dialog(gm).locator("[type=file]").set_input_files(file)
        dialog(gm).locator("form .primary").click()
    else:
        live_cast.prepare()
        gm = visit(live_cast.fight, live_cast.gm)
        press(gm, "Add a board")
        dialog(gm).locator("[type=file]").set_input_files(file)
    expect(dialog(gm).get_by_role("listitem")).to_contain_text(["does not hold its picture", "may be windows"])
    expect(dialog(gm).locator(".loaded-map .open")).to_have_attribute("d", "M5 4 5 5")
    dialog(gm).get_by_role("button", name="Turn the open doors into windows").click()
    closed(gm)
    expect(gm.locator("#map .windows")).to_have_attribute("d", "M5 4 5 5")
