"""A form whose reply is lost finds out what happened, and says so."""

from playwright.sync_api import expect

from tests.browser.acts import closed, dialog, press, use_tool
from tests.browser.links import SlowLink, lose_replies

CHECKS = "**/sent/*/"


def deal_damage(cast, visit, spoil_the_link):
    hero = cast.hero(cast.mei)
    cast.start(hero, cast.foe())
    gm = visit(f"{cast.campaign}table/", cast.gm)
    use_tool(gm, "Damage")
    dialog(gm).get_by_label("阿明").check()
    dialog(gm).locator("[name=amount]").fill("3")
    full_health = cast.hp(hero)
    spoil_the_link(gm)
    checks = SlowLink(gm, CHECKS)
    dialog(gm).locator("button.primary").first.click()
    expect(dialog(gm)).to_contain_text("Checking")
    return gm, checks, lambda: full_health - cast.hp(hero)


def test_a_command_that_was_saved_ends_as_if_its_reply_had_come(live_cast, visit):
    gm, checks, damage_taken = deal_damage(live_cast, visit, lambda page: lose_replies(page, "**/each/", times=1))
    checks.recover()
    closed(gm)
    assert damage_taken() == 3


def test_a_command_that_never_arrived_says_so_and_can_be_sent_again(live_cast, visit):
    def drop_the_request(page):
        page.route("**/each/", lambda route: route.abort(), times=1)

    gm, checks, damage_taken = deal_damage(live_cast, visit, drop_the_request)
    checks.recover()
    expect(dialog(gm).get_by_role("alert")).to_contain_text("Not saved")
    assert damage_taken() == 0
    dialog(gm).locator("button.primary").first.click()
    closed(gm)
    assert damage_taken() == 3


def test_the_truth_is_told_after_a_reload_too(live_cast, visit):
    gm, _, damage_taken = deal_damage(live_cast, visit, lambda page: lose_replies(page, "**/each/", times=1))
    # The link recovers only once the old page is gone, or that page would get the answer.
    address = gm.url
    gm.goto("about:blank")
    gm.route(CHECKS, lambda route: route.continue_())
    gm.goto(address)
    expect(gm.locator("#toast")).to_have_text("Your last change was saved.")
    assert damage_taken() == 3


def test_a_new_page_that_is_saved_again_after_a_reload_is_one_page(live_cast, visit):
    cast = live_cast
    gm = visit(f"{cast.campaign}journal/new/", cast.gm)
    gm.on("dialog", lambda question: question.accept())
    gm.get_by_label("Title").fill("Diary")
    gm.locator("textarea").fill("It rained.")
    gm.route(CHECKS, lambda route: route.abort())
    lose_replies(gm, "**/journal/new/", times=1)
    with gm.expect_event("requestfailed"):
        press(gm, "Save")
    gm.reload()
    expect(gm.locator("textarea")).to_have_value("It rained.")
    press(gm, "Save")
    expect(gm.locator("article")).to_have_text("It rained.")
    assert [page["title"] for page in cast.gm.get(f"{cast.campaign}pages/")["results"]] == ["Diary"]
