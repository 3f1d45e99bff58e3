from playwright.sync_api import expect

from tests.browser.acts import choose, logged, press
from tests.cast import Cast


def tap(page, *cards):
    for card in cards:
        page.get_by_role("checkbox", name=card).tap()


def test_two_phones_fight_a_contest_with_an_overdraw_an_apocrypha_and_a_gospel(transactional_db, visit):
    cast = Cast("arcana")
    mei = visit(f"{cast.campaign}characters/new/", cast.mei, phone=True)
    mei.get_by_label("Character's name").fill("Lan")
    for origin in ("Human", "Detective", "Reckless"):
        choose(mei, origin)
    mei.get_by_label("Melee").fill("1")
    press(mei, "Finish")
    expect(mei.get_by_label("Body", exact=True)).to_have_value("2")
    lan, fang = mei.url.split("/")[-2], cast.make({"traits": {"body": 3}}, cast.jun, "Fang")
    cards = f"{cast.campaign}cards/"
    cast.gm.do(
        cards,
        "deal",
        character=lan,
        main=["swords-9", "cups-2", "wands-1", "swords-apocrypha"],
        reserve=["cups-gospel", "coins-6"],
    )
    cast.gm.do(cards, "deal", character=fang, main=["cups-10", "wands-5"])
    mei.get_by_role("link", name="Your hand").click()
    jun, gm = visit(f"{cast.campaign}table/", cast.jun, phone=True), visit(f"{cast.campaign}table/", cast.gm)

    gm.locator("[name='active.skill']").select_option("melee")
    gm.locator("[name='passive.skill']").select_option("defence")
    gm.get_by_role("checkbox", name="Swords").check()
    press(gm, "Open the contest")
    expect(mei.locator(".call")).to_contain_text("Play your cards")
    tap(mei, "9 of Swords", "2 of Cups", "1 of Wands", "6 of Coins")
    press(mei, "Lay them face down")
    expect(mei.locator(".error")).to_contain_text("main cards: 2")
    tap(mei, "1 of Wands")
    press(mei, "Lay them face down")

    tap(jun, "10 of Cups", "5 of Wands")
    expect(jun.locator("#live-panel .stage .back")).to_have_count(3)
    assert "9 of Swords" not in jun.content()
    expect(gm.get_by_role("button", name="Trigger")).to_have_count(0)
    press(jun, "Trigger Lan's Apocrypha of Swords")
    expect(mei.locator(".call")).to_contain_text("A Gospel can lift your failure")
    press(jun, "Lay them face down")
    press(mei, "Cancel Apocrypha of Swords with Gospel of Cups")
    logged(gm, "failure is lifted")

    press(gm, "Turn the cards over")
    for phone in (mei, jun):
        expect(phone.locator("#live-panel .won")).to_contain_text("Lan wins")
        expect(phone.locator("#live-panel .fate.cancelled b:not(.card b)")).to_have_text(["10", "10"])
    expect(mei.locator(".own .gauge")).to_contain_text("1")
    press(jun, "Draw a card")
    press(jun, "Put it in the main hand")
    expect(gm.locator("#deck")).to_have_text("Deck: 55")
