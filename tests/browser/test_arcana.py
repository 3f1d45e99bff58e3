import pytest
from playwright.sync_api import expect

from tests.browser.acts import answered, choose, logged, press, unfold
from tests.cast import Cast, at


@pytest.fixture
def cast(transactional_db):
    cast = Cast("arcana")
    cast.cards = f"{cast.campaign}cards/"
    return cast


def open_contest(cast, character, **more):
    active = {"character": character, "skill": "melee"}
    cast.gm.do(cast.cards, "contest", active=active, passive={"values": [5]}, **more)


def tap(page, *cards):
    for card in cards:
        page.get_by_role("checkbox", name=card).tap()


def test_two_phones_fight_a_contest_with_an_overdraw_an_apocrypha_and_a_gospel(cast, visit):
    mei = visit(f"{cast.campaign}characters/new/", cast.mei, phone=True)
    for origin in ("Human", "Detective", "Reckless"):
        choose(mei, origin)
    press(mei, "Next step")
    unfold(mei.locator(".creation-step"), "Body")
    choose(mei.get_by_role("radiogroup", name="Melee"), "1")
    press(mei, "Name")
    mei.get_by_label("Character's name").fill("Lan")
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
    mei.get_by_role("link", name="Play cards at the table").click()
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
    with answered(jun):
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


def test_a_second_n_after_the_reveal_leaves_the_result_on_the_table(cast, visit):
    hero = cast.hero(cast.mei)
    cast.gm.do(cast.cards, "deal", character=hero, main=["cups-9"])
    open_contest(cast, hero)
    cast.gm.do(cast.cards, "play", character=hero, main=["cups-9"])
    gm = visit(f"{cast.campaign}table/", cast.gm)
    gm.keyboard.press("n")
    expect(gm.locator(".won:visible")).to_contain_text("阿明 wins")
    sent = []
    gm.on("request", lambda request: request.method == "POST" and sent.append(request.post_data))
    gm.keyboard.press("n")
    press(gm, "Next time unit")
    expect(gm.locator(".strip")).to_contain_text("Time unit 2")
    assert sent == ["type=advance_time"]


def test_two_hands_are_named_and_a_gospels_answer_needs_no_scrolling(cast, visit):
    lan, fang = cast.hero(cast.mei, "Lan"), cast.hero(cast.mei, "Fang")
    cast.gm.do(cast.cards, "deal", character=lan, main=["cups-1", "cups-2"], reserve=["cups-3"])
    cast.gm.do(cast.cards, "deal", character=fang, main=["swords-apocrypha", "wands-4"], reserve=["cups-gospel"])
    phone = visit(f"{cast.campaign}table/", cast.mei, phone=True)
    assert sorted(phone.locator("#live-panel [data-key=actions] h3").all_text_contents()) == ["Fang", "Lan"]
    open_contest(cast, fang, suits=["swords"])
    cast.gm.do(cast.cards, "trigger", card="swords-apocrypha")
    expect(phone.locator(".call")).to_contain_text("A Gospel can lift your failure")
    expect(phone.get_by_role("button", name="Cancel Apocrypha of Swords")).to_be_in_viewport(ratio=1)


def test_the_spades_and_hearts_apocrypha_are_upright_and_differ_in_colour(cast, visit):
    cast.gm.patch(f"{cast.campaign}ruleset/", playing_card_suits=True)
    cast.gm.do(cast.cards, "deal", character=cast.hero(cast.mei), main=["swords-apocrypha", "cups-apocrypha"])
    phone = visit(f"{cast.campaign}table/", cast.mei, phone=True)
    spade, heart = (phone.locator(f"#live-panel .apocrypha.{suit} svg") for suit in ("spades", "hearts"))
    for symbol in (spade, heart):
        expect(symbol).to_have_css("rotate", "none")
    expect(spade).not_to_have_css("color", heart.evaluate("symbol => getComputedStyle(symbol).color"))


def test_a_new_sheet_prints_on_one_page(cast, visit):
    page = visit(at(cast.hero(cast.mei)), cast.mei, locale="zh-TW")
    assert b"/Count 1\n" in page.pdf(format="A4")


def test_a_contest_is_shown_beside_a_map_on_a_laptop(cast, visit):
    open_contest(cast, cast.make({}, cast.mei, "Lan"))
    map_id = cast.gm.post(f"{cast.campaign}maps/", name="Tower")["id"]
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=map_id)
    mei = visit(f"{cast.campaign}table/", cast.mei)
    expect(mei.locator("#map")).to_be_visible()
    expect(mei.locator("#live-panel .stage")).to_be_visible()
