"""A term opens its explanation over whatever is on the page, and the Rules page is searched as one types."""

from playwright.sync_api import expect

from tests.browser.axe import serious_violations


def test_a_term_opens_by_keyboard_and_escape_gives_the_focus_back(live_cast, visit):
    page = visit(f"{live_cast.campaign}reference/", live_cast.mei, phone=True)
    term = page.get_by_role("button", name="foresight")
    term.press("Enter")
    explanation = page.get_by_role("dialog", name="Foresight")
    expect(explanation).to_contain_text("declares a stance first")
    assert serious_violations(page) == []
    page.keyboard.press("Escape")
    expect(explanation).to_have_count(0)
    expect(term).to_be_focused()
    term.click()
    explanation.get_by_role("link").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Make a character")
    assert serious_violations(page) == []


def test_a_term_in_a_dialog_has_its_characters_working_and_leaves_the_dialog_open(live_cast, visit):
    hero = live_cast.hero(live_cast.mei, INS=21)
    page = visit(f"{live_cast.campaign}reference/", live_cast.mei)
    form = f'<p data-character="{hero}"><input aria-label="Why"><button class="term" data-term="FRS">Tap</button></p>'
    page.locator("#dialog-body").evaluate("(body, form) => (body.innerHTML = form, body.parentNode.showModal())", form)
    page.get_by_label("Why").fill("half a thought")
    explanation = page.get_by_role("dialog", name="Foresight")
    for close in (lambda: page.keyboard.press("Escape"), explanation.get_by_label("Close").click):
        page.get_by_role("button", name="Tap").click()
        expect(explanation).to_contain_text("Foresight is Instinct 21")
        close()
        expect(explanation).to_have_count(0)
        expect(page.get_by_label("Why")).to_be_visible()
        expect(page.get_by_label("Why")).to_have_value("half a thought")


def test_the_rules_are_searched_as_one_types(live_cast, visit):
    page = visit(f"{live_cast.campaign}reference/", live_cast.mei)
    search = page.get_by_role("searchbox")
    search.fill("黑血")
    expect(page.get_by_role("term").first).to_have_text("Black blood")
    expect(search).to_be_focused()
    search.fill("")
    expect(page.get_by_role("heading", name="Take the middle die")).to_be_visible()
