"""The questions that keep a GM from publishing a secret by a slip."""

from playwright.sync_api import expect

from tests.browser.acts import dialog, logged, press


def test_the_picker_asks_what_a_link_to_a_secret_should_show(live_cast, visit):
    live_cast.gm.post(f"{live_cast.campaign}pages/", title="Vampire")
    live_cast.gm.post(f"{live_cast.campaign}pages/", title="Inn", visibility="table")
    gm = visit(f"{live_cast.campaign}journal/new/", live_cast.gm)
    picker, text = gm.get_by_label("Link to a page"), gm.get_by_label("Text, in Markdown")

    def pick(title):
        picker.fill(title[:3].lower())
        gm.locator("#links").get_by_role("button", name=title).click()

    gm.once("dialog", lambda question: question.accept("a priest"))
    pick("Vampire")
    expect(text).to_have_value("[[Vampire|a priest]]")

    gm.once("dialog", lambda question: question.dismiss())
    pick("Vampire")
    pick("Inn")
    expect(text).to_have_value("[[Vampire|a priest]][[Inn]]")

    text.fill("the man at [[Inn]]")
    text.select_text()
    pick("Vampire")
    expect(text).to_have_value("[[Vampire|the man at ［［Inn］］]]")


def test_showing_a_secret_page_from_the_dialog_asks_first_and_can_be_taken_back(live_cast, visit):
    page = live_cast.gm.post(f"{live_cast.campaign}pages/", title="Forgery", body="It is you.")["id"]
    gm = visit(f"pages/{page}/", live_cast.gm)
    mei = visit(f"{live_cast.campaign}table/", live_cast.mei, phone=True)
    press(gm, "Hand out")

    asked = []
    gm.once("dialog", lambda question: (asked.append(question.message), question.dismiss()))
    press(dialog(gm), "Show to the table")
    assert asked == ["This page is secret. Open it to the players?"]
    assert live_cast.gm.get(f"pages/{page}/")["visibility"] == "gm"

    gm.once("dialog", lambda question: question.accept())
    press(dialog(gm), "Show to the table")
    expect(mei.locator(".handout")).to_contain_text("It is you.")
    logged(mei, "Forgery")

    press(gm.locator(".handout"), "Make the page secret")
    expect(mei.locator("body")).not_to_contain_text("Forgery")
    expect(gm.locator("#live-article")).to_contain_text("For the GM alone")
