"""A page that is being used while the table moves on."""

import gzip

import pytest
from playwright.sync_api import expect

from tests.browser.acts import booked, choose, compose, edit_sheet, logged, press, unfold
from tests.cast import at
from tests.waiting import eventually


@pytest.fixture
def fighters(live_cast):
    cast = live_cast
    fighters = [cast.hero(cast.mei, "甲"), cast.hero(cast.jun, "乙"), cast.foe("丙"), cast.foe("丁")]
    cast.start(*fighters)
    return fighters


@pytest.mark.parametrize("field", ["chat", "notes", "action", "name"])
def test_text_caret_and_composition_survive_what_others_do(live_cast, fighters, visit, field):
    page = visit(f"{live_cast.campaign}table/" if field == "action" else at(fighters[0]), live_cast.mei)
    if field == "action":
        unfold(page, "Another action")
    if field == "name":
        edit_sheet(page)
    box = page.get_by_label(
        {"chat": "Chat or dice", "notes": "Private notes", "action": "What you do", "name": "Character's name"}[field]
    )
    box.fill("前後")
    page.keyboard.press("ArrowLeft")
    session = compose(page, "ㄏㄟ")
    live_cast.gm.do(at(fighters[0]), "damage", amount=3)
    live_cast.gm.patch(at(fighters[0]), background="changed", sheet={"stats": {"PHY": 3}})
    live_cast.step("act", character=fighters[0], kind="main")
    logged(page, "takes a main action")
    session.send("Input.insertText", {"text": "黑"})
    page.keyboard.type("x")
    expect(box).to_be_focused()
    expect(box).to_have_value("前黑x後")


@pytest.mark.parametrize("how", [{"isComposing": True}, {"keyCode": 229}], ids=["chrome", "safari"])
def test_enter_that_confirms_a_composition_sends_nothing(live_cast, visit, how):
    page = visit(live_cast.campaign, live_cast.mei)
    box = page.get_by_label("Chat or dice")
    box.fill("你")
    session = compose(page, "好") if "isComposing" in how else page.context.new_cdp_session(page)
    code = how.get("keyCode", 13)
    session.send(
        "Input.dispatchKeyEvent", {"type": "keyDown", "key": "Enter", "text": "\r", "windowsVirtualKeyCode": code}
    )
    session.send("Input.insertText", {"text": "好"})
    page.keyboard.press("Enter")
    logged(page, "你好")
    expect(box).to_have_value("")
    assert live_cast.said() == ["你好"]


def test_a_choice_and_an_open_fold_survive_an_update_and_the_odds_follow(live_cast, fighters, visit):
    page = visit(f"{live_cast.campaign}table/", live_cast.gm)
    choose(page, "丁")
    unfold(page.locator(".attack"), "Real dice")
    live_cast.gm.do(at(fighters[3]), "add_effect", name="asleep", modifiers={"incoming_attack": 20})
    expect(page.locator(".odds strong")).to_have_text("100%")
    expect(page.get_by_role("radio", name="丁")).to_be_checked()
    expect(page.locator(".attack [name=faces]")).to_be_visible()


def test_three_turns_offline_show_a_banner_and_then_the_same_page_as_a_fresh_load(live_cast, fighters, visit):
    page = visit(f"{live_cast.campaign}table/", live_cast.mei, phone=True)
    page.context.set_offline(True)
    expect(page.locator("#offline")).to_be_visible()
    for fighter in fighters[:3]:
        live_cast.step("end_turn", character=fighter)
    page.context.set_offline(False)
    expect(page.locator("#offline")).to_be_hidden()
    booked(page, "丁's turn")
    fresh = visit(f"{live_cast.campaign}table/", live_cast.mei, phone=True)
    booked(fresh, "丁's turn")
    for pane in ("panel", "roster", "log"):
        for each in (page, fresh):
            each.locator(f"[data-shows={pane}]").click()
        eventually(lambda: page.inner_text("main").split() == fresh.inner_text("main").split())


def test_a_double_click_acts_once_however_quick_the_server(live_cast, fighters, visit):
    page = visit(f"{live_cast.campaign}table/", live_cast.gm)
    page.get_by_role("button", name="End the turn").hover()
    page.mouse.down(), page.mouse.up()
    booked(page, "乙's turn")
    page.mouse.down(click_count=2), page.mouse.up(click_count=2)
    page.get_by_label("Chat or dice").fill("done")
    page.keyboard.press("Enter")
    logged(page, "done")
    assert live_cast.gm.get(live_cast.fight)["active"] == fighters[1]


def test_the_gm_can_pass_a_limit_from_its_refusal(live_cast, fighters, visit):
    page = visit(f"{live_cast.campaign}table/", live_cast.gm)
    press(page.locator("#roster"), "丙")
    unfold(page, "Attack out of turn")
    press(page.locator("dialog"), "Roll the attack")
    press(page, "Do it anyway")
    logged(page, "The GM overrides the rules")


def test_a_table_with_a_board_loads_at_most_75_kb_of_script_and_style_under_a_strict_csp(live_cast, fighters, visit):
    live_cast.step("set_board", width=8, height=8)
    page, loaded = visit("healthz", live_cast.mei), []
    page.on("response", lambda reply: reply.request.resource_type in ("script", "stylesheet") and loaded.append(reply))
    policy = page.goto(f"/{live_cast.campaign}table/").headers["content-security-policy"]
    page.wait_for_selector("body[data-connection=live] #map[viewBox]")
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy
    assert page.locator("script:not([src]), style, [style]").count() == 0
    assert 20_000 < sum(len(gzip.compress(reply.body())) for reply in loaded) <= 75_000
