"""The table is calm: a turn fits a phone, nothing is cut or covered, and what is seldom used is out of the way."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.browser.acts import choose, closed, dialog, logged, press, use_tool
from tests.browser.axe import serious_violations
from tests.cast import Cast, at
from tests.combat.board.maps import lay

PHONES = [(390, 844, "en"), (390, 844, "zh-TW"), (360, 740, "zh-TW")]
IS_UNCOVERED = """(element) => {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const middle = (left + right) / 2;
  return [top + 2, bottom - 2].every((y) => element.contains(document.elementFromPoint(middle, y)));
}"""
OVERFLOWING = """(elements) => elements
  .filter((each) => each.scrollWidth > each.clientWidth + 1 || each.scrollHeight > each.clientHeight + 1)
  .map((each) => each.innerText)"""


def open_demo(system):
    """Returns a cast whose campaign is the game's demo, and the character that Mei plays in it."""
    cast = Cast(system)
    cast.campaign = f"campaigns/{cast.gm.post('campaigns/', system=system, demo=True)['id']}/"
    cast.mei.post(f"invites/{cast.gm.post(f'{cast.campaign}invites/')['code']}/accept/")
    if system == "arcana":
        hero = cast.gm.get(f"{cast.campaign}cards/")["contest"]["active"]["character"]
    else:
        cast.fight = f"encounters/{cast.gm.get(f'{cast.campaign}encounters/')['results'][0]['id']}/"
        hero = cast.gm.get(cast.fight)["active"]
    cast.mei.do(at(hero), "claim")
    return cast, hero


def phones(visit, cast):
    for width, height, locale in PHONES:
        phone = visit(f"{cast.campaign}table/", cast.mei, phone=True, locale=locale)
        phone.set_viewport_size({"width": width, "height": height})
        yield phone


def check_fits(phone, controls):
    """The page does not scroll, nothing covers a control, and the newest line stands above them."""
    assert phone.evaluate("document.documentElement.scrollHeight - innerHeight") <= 0
    assert phone.locator(controls).count() > 2
    for control in phone.locator(controls).all():
        assert control.evaluate(IS_UNCOVERED), control.inner_text()
    newest = phone.locator("#live-log > .entry:visible").last
    expect(newest).to_contain_text("The lamp goes out.")
    expect(newest).to_be_in_viewport(ratio=0.95)
    assert newest.bounding_box()["y"] < phone.locator("#actions").bounding_box()["y"]


def narrate(cast):
    cast.gm.do(cast.campaign, "say", text="The lamp goes out.")


@pytest.mark.parametrize("system", ["alpha", "infinity"])
def test_a_turn_fits_a_phone_below_what_has_just_happened(transactional_db, visit, system):
    cast, _ = open_demo(system)
    narrate(cast)
    for phone in phones(visit, cast):
        check_fits(phone, ".attack > fieldset .option, .attack > .primary, .turn-bar > *")
        assert phone.locator(".own .gauge > span").evaluate_all(OVERFLOWING) == []

    expect(phone.locator(".extra")).to_be_hidden()
    phone.locator(".more-switch").tap()
    expect(phone.locator(".extra")).to_be_visible()


def test_a_declaration_fits_a_phone(transactional_db, visit):
    cast, hero = open_demo("alpha")
    while active := cast.gm.get(cast.fight)["active"]:
        cast.step("end_turn", character=active)
    cast.step("next_round")
    while (due := cast.gm.get(cast.fight)["to_declare"][0]) != hero:
        cast.step("declare", character=due, stance="steady")
    narrate(cast)
    for phone in phones(visit, cast):
        check_fits(phone, ".declare > fieldset .option, .declare > .primary, [data-key^=again]")


def test_playing_cards_fits_a_phone(transactional_db, visit):
    cast, _ = open_demo("arcana")
    narrate(cast)
    for phone in phones(visit, cast):
        check_fits(phone, ".play .pick, .play > button:visible")


def test_powers_do_not_overprint_one_another(transactional_db, visit):
    cast = Cast("infinity")
    powers = [{"name": f"The lantern that takes the soul, rank {rank}", "action": "standard"} for rank in range(6)]
    cast.start(cast.make({"powers": powers}, cast.mei), cast.foe())
    phone = visit(f"{cast.campaign}table/", cast.mei, phone=True)
    choose(phone, "Powers")
    options = phone.locator(".powers > .options > .option")
    expect(options).to_have_count(6)
    assert options.evaluate_all(OVERFLOWING) == []


def test_at_1280_px_no_tool_weapon_or_speaker_is_cut_off_or_covered(live_cast, visit):
    lay(live_cast)
    gm = visit(f"{live_cast.campaign}table/", live_cast.gm)
    gm.set_viewport_size({"width": 1280, "height": 640})
    gm.get_by_label("Set up").first.check()
    assert gm.locator("#board .choices, #roster .gauge > span").evaluate_all(OVERFLOWING) == []
    for weapon in gm.locator(".weapons > .option").all():
        weapon.evaluate("weapon => weapon.scrollIntoView({ block: 'end' })")
        assert weapon.evaluate(IS_UNCOVERED)

    for name in ("The stationmaster", "The telegraph clerk"):
        press(gm, "Speak as someone else")
        dialog(gm).get_by_label("A name with no sheet").fill(name)
        press(gm, "Use this name")
    gm.locator(".speakers").evaluate("row => row.scrollLeft = 0")
    chips = [chip.bounding_box() for chip in gm.locator(".speakers .chip").all()]
    for left, right in pairwise(chips):
        assert left["x"] + left["width"] <= right["x"]


def test_the_tools_are_in_one_menu_whose_keys_work_while_it_is_closed(live_cast, visit):
    live_cast.start(live_cast.hero(), live_cast.foe())
    gm = visit(f"{live_cast.campaign}table/", live_cast.gm)
    expect(gm.locator("#live-roster").get_by_role("button")).to_have_count(0)
    for key, title in (("d", "Damage"), ("e", "effect")):
        gm.keyboard.press(key)
        expect(dialog(gm)).to_contain_text(title, ignore_case=True)
        gm.keyboard.press("Escape")
        closed(gm)

    use_tool(gm, "Ask for a check")
    dialog(gm)
    gm.keyboard.press("Escape")
    expect(gm.locator(".toolbox > summary")).to_be_focused()
    expect(gm.locator(".toolbox > div")).to_be_hidden()


def test_a_row_is_two_lines_and_a_tap_spells_its_icons_out(transactional_db, visit):
    cast = Cast("infinity")
    hero = cast.hero(cast.mei)
    cast.start(cast.foe(), hero)
    cast.gm.do(at(hero), "afflict", condition="dazzled", points=2)
    phone = visit(f"{cast.campaign}table/", cast.mei, phone=True)
    press(phone.locator(".tabs"), "Fight")
    row = phone.locator(".combatant", has_text="阿明")
    assert row.bounding_box()["height"] < 68
    condition = row.get_by_role("button", name="Dazzled 2")
    expect(condition).to_have_attribute("data-term", "conditions.dazzled")
    assert not condition.evaluate(IS_UNCOVERED)
    row.locator(".states").tap()
    assert condition.evaluate(IS_UNCOVERED)
    assert serious_violations(phone) == []


def test_the_side_panes_fold_away_and_the_browser_remembers(live_cast, visit):
    gm = visit(f"{live_cast.campaign}table/", live_cast.gm)
    for side in ("left", "right"):
        press(gm, f"Show or hide the {side} pane")
    gm.reload()
    expect(gm.locator("#roster")).to_be_hidden()
    expect(gm.locator("#actions")).to_be_hidden()
    assert gm.locator("#conversation").bounding_box()["width"] > 1350

    # A fight has folds of its own.
    lay(live_cast)
    expect(gm.locator("#board")).to_be_visible()
    expect(gm.locator("#actions")).to_be_visible()
    for side in ("left", "right"):
        press(gm, f"Show or hide the {side} pane")
    assert gm.locator("#board").bounding_box()["width"] > 1350
    press(gm, "Show or hide the left pane")
    expect(gm.locator("#roster")).to_be_visible()


def test_n_ends_a_fight_that_is_decided(live_cast, visit):
    hero, foe = live_cast.hero(), live_cast.foe()
    live_cast.start(hero, foe)
    gm = visit(f"{live_cast.campaign}table/", live_cast.gm)
    live_cast.gm.do(at(foe), "damage", amount=99)
    logged(gm, "99 damage")
    gm.keyboard.press("n")
    expect(gm.locator(".phases [aria-current]")).to_have_text("Wrap-up")
