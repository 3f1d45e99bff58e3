"""Double taps, and leaving in the middle of a sentence."""

from playwright.sync_api import expect

from tests.browser.acts import closed, dialog, logged, press, sheet_tab, use_tool
from tests.cast import Cast, at

TAP_TWICE = """async (button) => {
  const { x, y, width, height } = button.getBoundingClientRect();
  const tap = { bubbles: true, cancelable: true, detail: 1, clientX: x + width / 2, clientY: y + height / 2 };
  const clicks = [new MouseEvent("click", tap), new MouseEvent("click", tap)];
  const answered = new Promise((done) => document.addEventListener("sent", done));
  button.dispatchEvent(clicks[0]);
  await answered;
  return document.elementFromPoint(tap.clientX, tap.clientY).dispatchEvent(clicks[1]);
}"""


def test_a_second_tap_that_the_browser_does_not_count_ends_no_second_turn(live_cast, visit):
    cast = live_cast
    cast.start(cast.hero(cast.mei), cast.hero(cast.jun))
    gm = visit(f"{cast.campaign}table/", cast.gm, phone=True)
    gm.get_by_role("button", name="End the turn").first.scroll_into_view_if_needed()
    assert gm.get_by_role("button", name="End the turn").first.evaluate(TAP_TWICE) is False


def test_a_double_click_that_opens_a_dialog_leaves_it_open(live_cast, visit):
    gm = visit(f"{live_cast.campaign}table/", live_cast.gm)
    gm.locator("[data-hotkey=KeyT]").click()
    dialog(gm)
    gm.mouse.move(5, 400)
    gm.mouse.down(click_count=2)
    gm.mouse.up(click_count=2)
    dialog(gm)
    gm.mouse.click(5, 400)
    closed(gm)


def test_the_last_words_of_a_note_are_saved_after_a_reload_that_came_too_soon(live_cast, visit):
    hero = live_cast.hero(live_cast.mei)
    mei = visit(at(hero), live_cast.mei, phone=True)
    mei.route("**/notes/notes/", lambda request: request.abort())
    sheet_tab(mei, "Story")
    mei.get_by_label("Private notes").fill("the key is under the mat")
    mei.goto("/")
    mei.unroute("**/notes/notes/")
    mei.goto(f"/{at(hero)}")
    expect(mei.locator("#announce")).to_have_text("Saved.")
    assert live_cast.mei.get(at(hero))["notes"] == "the key is under the mat"
    assert mei.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('draft'))") == []


def test_escape_asks_before_it_throws_a_text_away(transactional_db, visit):
    team = Cast("infinity")
    gm = visit(f"{team.campaign}catalogue/", team.gm)
    press(gm, "Paste entries")
    dialog(gm).locator("textarea").fill("a whole page of entries")
    gm.once("dialog", lambda question: question.dismiss())
    gm.keyboard.press("Escape")
    expect(dialog(gm).locator("textarea")).to_have_value("a whole page of entries")
    gm.once("dialog", lambda question: question.accept())
    gm.mouse.click(5, 400)
    closed(gm)


def test_the_next_mission_is_not_secret_because_the_last_was(transactional_db, visit):
    team = Cast("infinity")
    team.gm.do(f"{team.campaign}film/", "begin_film", title="霧港")
    gm, mei = visit(f"{team.campaign}film/", team.gm), visit(team.campaign, team.mei, phone=True)
    adding = gm.locator("[data-key=new]")
    adding.get_by_label("Mission").fill("找到燈")
    adding.get_by_label("Reward").fill("200")
    adding.get_by_label("Secret").check()
    press(gm, "Add the mission")
    expect(adding.get_by_label("Secret")).not_to_be_checked()
    gm.get_by_text("Edit · Paid to").click()
    gm.get_by_label("Name", exact=True).fill("找到燈塔")
    gm.keyboard.press("Enter")
    expect(gm.get_by_label("找到燈塔")).to_be_visible()
    press(gm, "Let it be seen")
    logged(mei, "找到燈塔")


def test_a_player_who_was_left_out_of_a_fight_is_told_and_added_in_its_first_round(live_cast, visit):
    cast = live_cast
    cast.hero(cast.mei, "千代")
    cast.start(cast.hero(cast.jun, "阿岳"), cast.foe())
    gm, mei = visit(f"{cast.campaign}table/", cast.gm), visit(f"{cast.campaign}table/", cast.mei, phone=True)
    notice = mei.get_by_text("The GM has not put 千代 in this encounter.")
    expect(notice).to_be_visible()
    press(gm, "千代 is not in this encounter")
    expect(notice).to_have_count(0)


def test_a_form_with_no_box_ticked_asks_for_one(live_cast, visit):
    live_cast.start(live_cast.hero(live_cast.mei), live_cast.foe())
    gm = visit(f"{live_cast.campaign}table/", live_cast.gm)
    use_tool(gm, "Damage")
    dialog(gm).locator("[name=amount]").fill("3")
    dialog(gm).locator("button.primary").first.click()
    expect(dialog(gm).get_by_role("alert")).to_have_text("Tick at least one.")


def test_back_from_a_page_just_written_finds_no_half_of_it(live_cast, visit):
    mei = visit(f"{live_cast.campaign}journal/new/", live_cast.mei, phone=True)
    mei.get_by_label("Title").fill("Diary")
    mei.locator("textarea").fill("It rained.")
    press(mei, "Save")
    expect(mei.locator("article")).to_have_text("It rained.")
    mei.go_back()
    mei.wait_for_selector("body[data-connection=live]")
    expect(mei.locator("textarea")).to_have_value("")
