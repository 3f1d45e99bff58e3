import pytest
from playwright.sync_api import expect

from tests.browser.acts import booked, choose, closed, dialog, edit_sheet, logged, press, sheet_tab, unfold, use_tool
from tests.cast import Cast, at


@pytest.fixture
def film(transactional_db):
    return Cast("infinity")


def care(page, name):
    page.locator(".care summary").click()
    press(page.locator(".care"), name)


def take(page, preview, **damage):
    press(page, "Take damage")
    for wound, amount in damage.items():
        dialog(page).locator(f"[name={wound}]").fill(str(amount))
    expect(dialog(page).locator(".notation")).to_have_text(preview)
    press(page, "Apply")
    expect(page.locator("#track")).to_have_text(preview)


def test_from_point_buy_through_the_worked_example_to_the_lord_gods_bill(film, visit):
    mei = visit(f"{film.campaign}characters/new/", film.mei, phone=True)
    mei.get_by_role("radiogroup", name="Stamina").get_by_label("5").check()
    expect(mei.locator(".creation-preview")).to_contain_text("Points left: 4 (1 free")
    press(mei, "Name")
    mei.get_by_label("Character's name").fill("小蘭")
    press(mei, "Finish")
    expect(mei.locator("#track")).to_have_text("10P")
    edit_sheet(mei)
    press(mei, "Details and overrides")
    dialog(mei).get_by_label("Size").fill("15")
    mei.keyboard.press("Enter")
    expect(mei.locator("#track")).to_have_text("20P")
    press(mei, "Close")
    edit_sheet(mei)

    take(mei, "8P 3B 4L 5A", B=3, L=4, A=5)
    take(mei, "4B 6L 10A", B=10, L=5)
    sheet_tab(mei, "Story")
    unfold(mei.locator("#live-log .entry", has_text="4B 6L 10A"), "Step by step")
    expect(mei.locator("#live-log details[open]")).to_contain_text("9B 6L 5A")
    press(mei, "A round passes")
    expect(mei.locator("#track")).to_have_text("3B 6L 11A")

    jun = visit(at(film.make({"skills": {"medicine": 1}}, film.jun, "醫師")), film.jun, phone=True)
    expect(jun.locator(".call.urgent")).to_contain_text("小蘭")
    care(jun, "Treat someone")
    unfold(dialog(jun), "Real dice")
    dialog(jun).locator("[name=faces]").fill("8 2")
    press(dialog(jun), "Roll")
    expect(jun.locator(".call.urgent")).to_have_count(0)

    gm = visit(mei.url, film.gm)
    press(gm, "Award")
    dialog(gm).get_by_label("Side plots, points and XP").fill("D+3000")
    press(dialog(gm), "Award")
    closed(gm)
    care(mei, "repair")
    expect(dialog(mei).locator(".notation")).to_have_text("2200")
    press(mei, "Pay and be repaired")
    expect(mei.locator("#track")).to_have_text("20P")
    expect(gm.locator("#balance")).to_have_text("D+800")
    booked(gm, "2200")


def test_a_track_that_has_outgrown_its_boxes_is_a_number_and_still_takes_damage(film, visit):
    page = visit(at(film.make({"health_max": 200}, film.mei)), film.mei, phone=True)
    expect(page.locator(".boxes > button")).to_have_text(["200P"])
    press(page, "200P")
    expect(page.locator("#track")).to_have_text("199P 1B")
    take(page, "198P 2B", B=1)


def test_every_box_of_a_long_track_shows_and_works(film, visit):
    size = 40
    page = visit(at(film.make({"health_max": size}, film.mei)), film.mei, phone=True)
    boxes = page.locator(".boxes > button")
    expect(boxes).to_have_count(size)
    assert boxes.evaluate_all("all => all.every(box => box.getBoundingClientRect().right <= innerWidth)")
    boxes.last.click()
    expect(page.locator("#track")).to_have_text(f"{size - 1}P 1B")


def test_the_party_rests_a_week_by_the_clock_without_its_dead(film, visit):
    hero, dead = film.make({"wounds": {"A": 1}}, name="小蘭"), film.make({"wounds": {"A": 6}}, name="阿福")
    film.prepare(hero)
    gm = visit(f"{film.campaign}table/", film.gm)
    use_tool(gm, "Rest")
    resting = dialog(gm).locator("form").first
    expect(resting.get_by_label("小蘭")).to_be_checked()
    expect(resting.get_by_label("阿福")).not_to_be_checked()
    choose(resting, "A week")
    expect(resting.get_by_role("status")).to_contain_text("5P 1A → 6P")
    press(resting, "Rest and move the clock")
    closed(gm)
    assert film.gm.get(f"{film.campaign}clock/")["day"] == 8
    assert [film.gm.get(at(key))["derived"]["health"]["status"] for key in (hero, dead)] == ["ok", "dead"]


def test_an_award_is_previewed_and_temporary_hp_is_ended(film, visit):
    gm = visit(at(film.make({"temporary": 30})), film.gm)
    press(gm, "Award")
    dialog(gm).get_by_label("Side plots, points and XP").fill("2000 10XP")
    expect(dialog(gm).get_by_role("status")).to_contain_text("+2,000")
    press(dialog(gm), "Award")
    expect(gm.locator("#balance")).to_have_text("2000+10XP")
    care(gm, "Other harm")
    dialog(gm).get_by_label("Set temporary HP").fill("0")
    gm.keyboard.press("Enter")
    closed(gm)
    expect(gm.locator("[data-key=health]")).not_to_contain_text("Temporary HP")


def test_a_player_pays_for_what_they_can_afford_and_for_a_friend(film, visit):
    hero = film.make({"health_max": 20, "points": 500, "wounds": {"B": 3, "L": 4, "A": 5}}, film.mei)
    friend = film.make({"wounds": {"L": 2}}, film.jun, "醫師")
    mei = visit(at(hero), film.mei, phone=True)
    care(mei, "repair")
    expect(dialog(mei).locator(".notation")).to_have_text("400")
    press(mei, "Pay and be repaired")
    expect(mei.locator("#track")).to_have_text("17P 3A")
    care(mei, "repair")
    dialog(mei).get_by_label("Patient").select_option(friend)
    expect(dialog(mei).get_by_role("status")).to_contain_text("6P")
    press(mei, "Pay and be repaired")
    booked(mei, "The Lord God repairs 醫師")


def test_the_attack_form_offers_all_out_in_melee_and_explains_real_dice(film, visit):
    hero = film.make({"weapons": [{"name": "手槍", "form": "gun"}]}, film.mei)
    film.start(hero, film.foe())
    mei = visit(f"{film.campaign}table/", film.mei, phone=True)
    expect(mei.get_by_label("All-out attack")).to_be_hidden()
    choose(mei, "Unarmed")
    expect(mei.get_by_label("All-out attack")).to_be_visible()
    unfold(mei, "Real dice, modifier")
    expect(mei.locator("form.attack")).to_contain_text("Spare dice at the end are ignored")
    mei.locator("form.attack [name=faces]").fill("2 3 4")
    press(mei, "Roll the attack")
    logged(mei, "gave 3 real dice")


def test_a_gun_at_point_blank_range_loses_its_high_speed(film, visit):
    gun = {"name": "手槍", "form": "gun", "damage": 2, "high_speed": 2}
    hero = film.make({"attributes": {"dexterity": 3}, "skills": {"firearms": 3}, "weapons": [gun]}, film.mei)
    foe = film.make({"attributes": {"dexterity": 3, "perception": 3}}, name="Brute", npc=True)
    film.start(foe, hero)
    film.step("end_turn", character=foe)
    gm = visit(f"{film.campaign}table/", film.gm)
    expect(gm.locator("form.attack")).to_contain_text("7 DP")
    gm.get_by_label("Within 5 m").check()
    expect(gm.locator("form.attack")).to_contain_text("5 DP")


def test_an_open_gene_lock_shows_what_willpower_buys_and_can_be_shifted(film, visit):
    attributes = {"strength": 3, "perception": 2, "intelligence": 2, "resolve": 3}
    hero = film.make({"attributes": attributes, "gene_lock": 2, "gene_practice": 20}, film.mei)
    film.mei.do(at(hero), "open_gene_lock")
    film.start(hero, film.foe())
    mei = visit(f"{film.campaign}table/", film.mei, phone=True)
    expect(mei.get_by_label("Willpower +5")).to_be_visible()
    mei.get_by_role("checkbox", name="More").check()
    press(mei, "Raise another attribute")
    dialog(mei).get_by_label("For a swift action").select_option("dexterity")
    press(dialog(mei), "Apply")
    logged(mei, "gene lock now raises Dexterity")


def test_a_player_chooses_the_condition_that_a_rest_eases(film, visit):
    hero = film.make({"attributes": {"stamina": 5, "resolve": 5, "composure": 5}}, film.mei)
    film.gm.do(at(hero), "afflict", condition="nausea", points=2)
    film.gm.do(at(hero), "afflict", condition="fear", points=3)
    mei = visit(at(hero), film.mei, phone=True)
    press(mei.locator(".care"), "Rest")
    choose(dialog(mei), "Long rest")
    dialog(mei).get_by_label("Eases first").select_option(label="Nausea")
    press(dialog(mei), "Rest")
    closed(mei)
    assert [row["kind"] for row in film.mei.get(at(hero))["sheet"]["conditions"]] == ["fear"]
