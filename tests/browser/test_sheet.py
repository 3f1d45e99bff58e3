import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.acts import choose, closed, dialog, logged, press, unfold
from tests.cast import at


@pytest.fixture
def hero(live_cast):
    return live_cast.hero(live_cast.mei)


def test_a_field_saves_itself_or_says_beside_itself_why_not(live_cast, hero, visit):
    page = visit(at(hero), live_cast.mei, phone=True)
    vitality = page.get_by_role("textbox", name="Vitality")
    vitality.fill("lots")
    vitality.blur()
    expect(page.locator(".stat .error")).to_have_text("Enter a whole number.")
    expect(vitality).to_have_value("lots")
    vitality.fill("２０")
    vitality.blur()
    expect(page.locator(".gauge.hp")).to_contain_text("25/25")
    expect(page.locator("#announce")).to_have_text("Saved.")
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
    logged(page, "renamed")
    notes.blur()
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(page.locator(".clash textarea")).to_have_value("theirs")
    press(page, choice)
    expect(page.locator(".clash")).to_be_hidden()
    expect(notes).to_have_value(kept)
    expect(page.locator("[data-key=notes] .print-only")).to_have_text(kept)


def test_a_check_shows_its_odds_first_and_an_effect_shows_in_the_breakdown(live_cast, hero, visit):
    page = visit(at(hero), live_cast.mei, phone=True)
    press(page, "Add an effect")
    choose(dialog(page), "My own")
    dialog(page).get_by_label("Name", exact=True).fill("Sprain")
    unfold(page, "Adjustments")
    page.locator("[name='adjust.PHY']").fill("-5")
    press(page, "Add the effect")
    closed(page)
    press(page, "Physique → 12")
    expect(dialog(page).get_by_role("row", name="Sprain")).to_contain_text("−5")
    page.keyboard.press("Escape")
    press(page, "Roll Physique +4")
    expect(page.locator(".odds strong")).to_have_text("50%")
    page.get_by_label("Difficulty (4").fill("3")
    expect(page.locator(".odds strong")).to_have_text("57.5%")
    press(dialog(page), "Roll")
    expect(page.locator("#toast")).to_contain_text("Physique check")


def test_creation_rolls_only_when_asked_and_survives_a_reload(live_cast, visit):
    page = visit(f"{live_cast.campaign}characters/new/", live_cast.mei, phone=True)
    choose(page, "Hunter")
    choose(page, "Dexterity")
    press(page, "Roll the stats")
    expect(page.get_by_text("Which one gets −6?")).to_be_visible()
    scores = page.locator(".score").all_text_contents()
    with page.expect_response("**/characters/new/"):
        page.get_by_label("Weapon").select_option("sabre")
    page.reload()
    expect(page.locator(".score")).to_have_text(scores)
    expect(page.get_by_role("radio", name="Hunter")).to_be_checked()


def test_a_called_check_reaches_a_player_on_any_page(live_cast, hero, visit):
    gm, phone = visit(f"{live_cast.campaign}table/", live_cast.gm), visit(at(hero), live_cast.mei, phone=True)
    press(gm, "Party check")
    press(gm, "Ask each player to roll")
    press(phone.locator("#live-call"), "Roll")
    logged(gm, "Instinct check")


@pytest.mark.parametrize("scheme", ["dark", "light"])
def test_no_page_has_a_serious_accessibility_fault_or_overflows_a_phone(live_cast, hero, visit, scheme):
    live_cast.start(hero, live_cast.foe("名字很長" * 10))
    page = visit("", live_cast.mei, phone=True, color_scheme=scheme, locale="zh-TW")
    parts = ("", "table/", "members/", "characters/new/")
    for path in ("", "account/", at(hero), *(live_cast.campaign + part for part in parts)):
        page.goto(f"/{path}")
        found = Axe().run(page).response["violations"]
        assert [
            (path, each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")
        ] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
