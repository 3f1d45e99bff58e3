import pytest
from playwright.sync_api import expect

from tests.browser.acts import answered, choose, closed, dialog, logged, press, sheet_tab, unfold
from tests.cast import Cast, at
from tests.entries import CRANE, HOUND, PISTOL, TIDES, page

SHEET = {"skills": {"intimidation": 1}, "attributes": {"stamina": 3}, "plots": {"D": 1, "C": 2}, "points": 3300}


@pytest.fixture
def team(transactional_db):
    return Cast("infinity")


def count_taps(phone):
    taps = []
    phone.expose_function("tapped", lambda: taps.append(1))
    listen = "addEventListener('pointerdown', () => tapped(), true)"
    phone.add_init_script(listen)
    phone.evaluate(listen)
    return taps


def test_from_a_pasted_bloodline_through_a_film_to_being_paid(team, visit):
    hero = team.make(SHEET, team.mei, "小蘭")
    gm = visit(f"{team.campaign}catalogue/", team.gm)
    press(gm, "Paste entries")
    dialog(gm).locator("textarea").fill(page(TIDES, CRANE, PISTOL))
    expect(dialog(gm).locator(".read > li")).to_have_count(3)
    dialog(gm).get_by_label("纸鹤引路").uncheck()
    press(gm, "Add those ticked")
    expect(gm.locator(".wares > li")).to_have_count(2)

    mei = visit(at(hero), team.mei, phone=True)
    taps = count_taps(mei)
    sheet_tab(mei, "Gear")
    mei.locator("[data-key=ledger]").get_by_role("link", name="Catalogue").tap()
    for offer in ("潮汐血統 D+600", "潮汐血統 C+1200", "霜鴉短銃 C+1500"):
        before = mei.locator("#balance").text_content()
        with answered(mei):
            press(mei, f"Buy {offer}")
        expect(mei.locator("#balance")).not_to_have_text(before)
    expect(mei.locator("#balance")).to_have_text("0")
    mei.get_by_role("link", name="小蘭").tap()
    expect(mei.locator("[data-key=powers] li")).to_have_count(8)
    expect(mei.locator("[data-key=weapons]")).to_contain_text("霜鴉短銃")
    assert 4 <= len(taps) <= 15

    gm.locator("main").get_by_role("link", name="The film").click()
    gm.get_by_label("The next film").fill("霧港")
    press(gm, "Begin the film")
    gm.get_by_label("Mission").fill("活到天亮")
    gm.get_by_label("Reward").fill("D+1000")
    press(gm, "Add the mission")

    foe = team.make({"attributes": {"resolve": 40}}, name="船長", npc=True)
    team.start(hero, foe)
    mei.goto(f"/{team.campaign}table/")
    choose(mei, "Powers")
    choose(mei, "退潮之聲")
    powers = mei.locator("form.powers")
    expect(powers.get_by_role("figure")).to_contain_text("Will save")
    unfold(powers, "real dice")
    powers.locator("[name=faces]").fill("8 2 2 2")
    press(powers, "Use")
    logged(mei, "船長 shrugs off 退潮之聲")
    assert [pool["current"] for pool in team.mei.get(at(hero))["derived"]["energies"].values()] == [6]

    team.gm.do(at(hero), "afflict", condition="dazzled", points=2)
    team.gm.do(at(hero), "damage", L=5)
    offer = mei.locator(".call", has_text="gene lock")
    unfold(offer, "Real dice")
    offer.locator("[name=faces]").fill("10")
    press(offer, "Roll")
    logged(mei, "opens")
    mei.goto(f"/{at(hero)}")
    expect(mei.locator("[data-key=conditions]")).to_contain_text("Dazzled")

    team.step("finish")
    team.step("close")
    with answered(gm):
        gm.get_by_label("活到天亮").check()
    expect(gm.get_by_label("活到天亮")).to_be_checked()
    press(gm, "Return to the Lord God")
    expect(dialog(gm)).to_contain_text("0 → D+1000+10XP")
    press(gm, "Pay everyone")
    closed(gm)
    expect(mei.locator("#balance")).to_have_text("D+1000+10XP")
    press(mei, "By film")
    expect(dialog(mei)).to_contain_text("活到天亮")


def test_a_player_proposes_by_the_form_and_is_offered_the_gms_later_edit(team, visit):
    hero = team.make({"points": 100}, team.mei)
    mei = visit(f"{team.campaign}catalogue/", team.mei, phone=True)
    press(mei, "Propose one")
    dialog(mei).locator("[name=name]").fill("幸運繩")
    dialog(mei).get_by_label("Price", exact=True).first.fill("50")
    press(mei, "Propose it")
    closed(mei)

    gm = visit(f"{team.campaign}catalogue/", team.gm)
    press(gm, "Accept")
    expect(gm.locator(".wares")).not_to_contain_text("Proposed")
    mei.reload()
    press(mei, "Buy 幸運繩")
    expect(mei.locator("#balance")).to_have_text("50")
    mei.goto(f"/{at(hero)}")

    press(gm, "幸運繩")
    press(dialog(gm), "Edit")
    dialog(gm).locator("[name=name]").fill("紅繩")
    press(gm, "Save")
    press(mei, "Take the new")
    expect(mei.locator("[data-key=holdings]")).to_contain_text("紅繩")


def test_a_stat_block_is_pasted_into_the_library(team, visit):
    gm = visit(f"{team.campaign}library/foes/", team.gm)
    press(gm, "Paste stat blocks")
    dialog(gm).locator("textarea").fill(HOUND)
    expect(dialog(gm).locator(".read")).to_contain_text("Dexterity 5")
    press(gm, "Add those ticked")
    expect(gm.locator("main")).to_contain_text("鐘樓獵犬")


def test_an_open_catalogue_follows_a_new_price_and_the_film(team, visit):
    team.make({"points": 100}, team.mei)
    catalogue = f"{team.campaign}catalogue/"
    [rope] = team.gm.post(catalogue, text="幸運繩\n價格：10分")["entries"]
    mei = visit(catalogue, team.mei, phone=True)
    expect(mei.get_by_role("button", name="Buy 幸運繩 10")).to_be_visible()
    team.gm.patch(f"{catalogue}{rope['id']}/", tiers=[{"price": "60"}])
    press(mei, "Buy 幸運繩 60")
    expect(mei.locator("#balance")).to_have_text("40")
    team.gm.do(f"{team.campaign}film/", "begin_film", title="霧港")
    expect(mei.locator("#results")).to_contain_text("sells and repairs nothing")


def test_a_dialog_that_was_opened_before_the_price_changed_buys_nothing(team, visit):
    hero = team.make({"points": 100}, team.mei)
    catalogue = f"{team.campaign}catalogue/"
    [rope] = team.gm.post(catalogue, text="幸運繩\n價格：10分")["entries"]
    mei = visit(catalogue, team.mei, phone=True)
    mei.locator(".wares button.bare").tap()
    buy = dialog(mei).get_by_role("button", name="Buy 幸運繩 10")
    expect(buy).to_be_visible()
    team.gm.patch(f"{catalogue}{rope['id']}/", tiers=[{"price": "60"}])
    buy.tap()
    expect(mei.get_by_text("The price of 幸運繩 is now 60")).to_be_visible()
    assert team.mei.get(at(hero))["sheet"]["points"] == 100
