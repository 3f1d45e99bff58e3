import pytest
from playwright.sync_api import expect

from tests.browser.acts import booked, choose, closed, dialog, edit_sheet, logged, open_gauge, press, unfold, use_tool
from tests.browser.axe import serious_violations
from tests.cast import Cast, at


@pytest.fixture
def hero(live_cast):
    return live_cast.hero(live_cast.mei)


def test_a_field_saves_itself_or_says_beside_itself_why_not(live_cast, hero, visit):
    page = visit(at(hero), live_cast.mei, phone=True)
    edit_sheet(page)
    vitality = page.get_by_role("textbox", name="Vitality")
    vitality.fill("lots")
    vitality.blur()
    expect(page.locator(".stat .error")).to_have_text("Enter a whole number.")
    expect(vitality).to_have_value("lots")
    vitality.fill("２０")
    vitality.blur()
    expect(page.locator(".gauge.hp")).to_contain_text("25/25")
    expect(page.locator("#announce")).to_have_text("Saved.")
    open_gauge(page, "hp")
    page.get_by_label("Change HP").fill("-5")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Change HP")).to_have_value("")
    page.get_by_label("Change HP").blur()
    expect(page.locator(".gauge.hp")).to_contain_text("20/25")
    assert sum("takes 5 damage" in line for line in live_cast.said()) == 1


@pytest.mark.parametrize(("choice", "kept"), [("Save mine", "mine"), ("Take theirs", "theirs")])
def test_a_clash_of_notes_shows_both_texts(live_cast, hero, visit, choice, kept):
    page = visit(at(hero), live_cast.mei)
    held = []
    page.route("**/notes/notes/", held.append, times=1)
    notes = page.get_by_label("Private notes")
    notes.fill("mine")
    live_cast.gm.patch(at(hero), notes="theirs", name="renamed")
    booked(page, "renamed")
    notes.blur()
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(page.locator(".clash textarea")).to_have_value("theirs")
    press(page, choice)
    expect(page.locator(".clash")).to_be_hidden()
    expect(notes).to_have_value(kept)
    expect(page.locator("[data-key=notes] .print-only")).to_have_text(kept)


def test_a_check_shows_its_odds_first_and_counts_an_effect(live_cast, hero, visit):
    page = visit(at(hero), live_cast.mei, phone=True)
    press(page, "Add an effect")
    choose(dialog(page), "My own")
    dialog(page).get_by_label("Name", exact=True).fill("Sprain")
    unfold(page, "Adjustments")
    page.locator("[name='adjust.PHY']").fill("-5")
    press(page, "Add the effect")
    closed(page)
    choose(page, "Physique 17 → 12 +4")
    expect(page.locator(".roller .odds strong")).to_have_text("50%")
    press(page, "More options")
    page.get_by_label("Difficulty (4").fill("3")
    expect(dialog(page).locator(".odds strong")).to_have_text("57.5%")
    press(dialog(page), "Roll")
    expect(page.locator("#toast")).to_contain_text("Physique check")


def test_creation_rolls_only_when_asked_and_survives_a_reload(live_cast, visit):
    page = visit(f"{live_cast.campaign}characters/new/", live_cast.mei, phone=True)
    choose(page, "Hunter")
    press(page, "Next step")
    choose(page, "Dexterity")
    press(page, "Roll the stats")
    expect(page.get_by_text("Which one gets −6?")).to_be_visible()
    scores = page.locator(".creation-score b").all_text_contents()
    press(page, "Next step")
    expect(page.get_by_role("radiogroup", name="Weapon")).to_be_visible()
    with page.expect_response("**/characters/new/"):
        choose(page, "Cavalry sabre")
    page.reload()
    expect(page.get_by_role("radio", name="Cavalry sabre")).to_be_checked()
    press(page, "Previous step")
    expect(page.locator(".creation-score b")).to_have_text(scores)
    press(page, "Archetype")
    expect(page.get_by_role("radio", name="Hunter")).to_be_checked()


def test_a_called_check_reaches_a_player_on_any_page(live_cast, hero, visit):
    gm, phone = visit(f"{live_cast.campaign}table/", live_cast.gm), visit(at(hero), live_cast.mei, phone=True)
    use_tool(gm, "Ask for a check")
    press(gm, "Ask for it")
    press(phone.locator("#live-call"), "Roll")
    logged(gm, "Instinct check")


@pytest.mark.parametrize("scheme", ["dark", "light"])
def test_no_page_has_a_serious_accessibility_fault_or_overflows_a_phone(live_cast, hero, visit, scheme):
    live_cast.start(hero, live_cast.foe("名字很長" * 10))
    page = visit("", live_cast.mei, phone=True, color_scheme=scheme, locale="zh-TW")
    parts = ("", "table/", "members/", "characters/new/")
    for path in ("", "account/", at(hero), *(live_cast.campaign + part for part in parts)):
        page.goto(f"/{path}")
        assert [(path, violation["id"], violation["nodes"][0]["html"]) for violation in serious_violations(page)] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path


def test_real_dice_in_creation_outlast_other_choices_and_enter_rolls_them(live_cast, visit):
    page = visit(f"{live_cast.campaign}characters/new/", live_cast.mei, phone=True)
    choose(page, "Hunter")
    press(page, "Next step")
    choose(page, "Dexterity")
    unfold(page, "Real dice")
    faces, typed = page.get_by_label("Type all 33 faces"), " ".join("2" * 32)
    faces.fill(typed)
    press(page, "Next step")
    choose(page, "Cavalry sabre")
    press(page, "Previous step")
    unfold(page, "Real dice")
    faces.press("Enter")
    expect(page.locator(".error")).to_contain_text("32")
    expect(faces).to_have_value(typed)
    faces.fill(f"{typed} 2")
    faces.press("Enter")
    expect(page.locator(".creation-score b")).to_have_text(["8", "8", "19", "8", "8", "8", "8", "16", "10"])


def test_one_button_adds_a_weapon_of_ones_own_or_one_from_the_library(live_cast, hero, visit):
    page = visit(at(hero), live_cast.mei, phone=True)
    edit_sheet(page)
    press(page, "Add Weapons")
    choose(dialog(page), "My own")
    dialog(page).get_by_label("Name", exact=True).fill("祖傳大鎚")
    dialog(page).locator("[name^='values.damage']").fill("2d8")
    expect(dialog(page).get_by_role("button", name="Add")).to_have_count(1)
    press(dialog(page), "Add")
    closed(page)
    press(page, "Add Weapons")
    choose(dialog(page), "Cavalry sabre")
    press(dialog(page), "Add")
    expect(page.locator("[data-key=weapons] li b")).to_have_text(["祖傳大鎚", "Cavalry sabre"])


def test_an_emptied_field_is_refused_and_an_edit_that_would_kill_asks_first(transactional_db, visit):
    cast = Cast("infinity")
    hero = cast.make({"attributes": {"stamina": 4}}, cast.mei)
    cast.gm.do(at(hero), "damage", A=7)
    page = visit(at(hero), cast.mei, phone=True)
    edit_sheet(page)
    stamina = page.get_by_role("textbox", name="Stamina")
    stamina.fill("")
    stamina.blur()
    expect(page.locator(".error")).to_have_text("This is required.")
    stamina.fill("1")
    stamina.blur()
    expect(page.locator(".error")).to_contain_text("Dead")
    assert cast.gm.get(at(hero))["sheet"]["attributes"]["stamina"] == 4
    press(page, "Do it anyway")
    booked(page, "Stamina 4 → 1")


def test_two_called_checks_both_wait_on_the_players_page(live_cast, hero, visit):
    phone = visit(at(hero), live_cast.mei, phone=True)
    for stat in ("INS", "RSN"):
        live_cast.gm.do(live_cast.campaign, "call_check", stat=stat)
    calls = phone.locator("#live-call form")
    expect(calls).to_have_count(2)
    press(calls.last, "Roll")
    logged(phone, "Reason check")
    expect(calls).to_contain_text(["Instinct"])
