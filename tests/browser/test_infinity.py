import pytest
from playwright.sync_api import expect

from tests.browser.acts import closed, dialog, logged, press, unfold
from tests.cast import Cast, at


@pytest.fixture
def film(transactional_db):
    return Cast("infinity")


def take(page, preview, **damage):
    press(page, "Take damage")
    for wound, amount in damage.items():
        dialog(page).locator(f"[name={wound}]").fill(str(amount))
    expect(dialog(page).locator(".notation")).to_have_text(preview)
    press(page, "Apply")
    expect(page.locator("#track")).to_have_text(preview)


def test_from_point_buy_through_the_worked_example_to_the_lord_gods_bill(film, visit):
    mei = visit(f"{film.campaign}characters/new/", film.mei, phone=True)
    mei.get_by_label("Character's name").fill("小蘭")
    mei.get_by_label("Stamina").select_option("5")
    expect(mei.locator("[data-key=attributes] header")).to_contain_text("2/3")
    press(mei, "Finish")
    expect(mei.locator("#track")).to_have_text("10P")
    press(mei, "Details and overrides")
    dialog(mei).get_by_label("Size").fill("15")
    mei.keyboard.press("Enter")
    expect(mei.locator("#track")).to_have_text("20P")
    press(mei, "Close")

    take(mei, "8P 3B 4L 5A", B=3, L=4, A=5)
    take(mei, "4B 6L 10A", B=10, L=5)
    unfold(mei.locator("#live-log"), "Step by step")
    expect(mei.locator("#live-log details[open]")).to_contain_text("9B 6L 5A")
    press(mei, "A round passes")
    expect(mei.locator("#track")).to_have_text("3B 6L 11A")

    jun = visit(at(film.make({"skills": {"medicine": 1}}, film.jun, "醫師")), film.jun, phone=True)
    expect(jun.locator(".call.urgent")).to_contain_text("小蘭")
    press(jun, "Treat someone")
    unfold(dialog(jun), "Real dice")
    dialog(jun).locator("[name=faces]").fill("8 2")
    press(dialog(jun), "Roll")
    expect(jun.locator(".call.urgent")).to_have_count(0)

    gm = visit(mei.url, film.gm)
    press(gm, "Award")
    dialog(gm).get_by_label("Side plots, points and XP").fill("D+3000")
    press(dialog(gm), "Award")
    closed(gm)
    press(mei, "repair")
    expect(dialog(mei).locator(".notation")).to_have_text("2200")
    press(mei, "Pay and be repaired")
    expect(mei.locator("#track")).to_have_text("20P")
    expect(gm.locator("#balance")).to_have_text("D+800")
    logged(gm, "2200")


@pytest.mark.parametrize("size", [20, 200])
def test_every_box_of_a_long_track_shows_and_works(film, visit, size):
    page = visit(at(film.make({"health_max": size}, film.mei)), film.mei, phone=True)
    boxes = page.locator(".boxes > button")
    expect(boxes).to_have_count(size)
    assert boxes.evaluate_all("all => all.every(box => box.getBoundingClientRect().right <= innerWidth)")
    boxes.last.click()
    expect(page.locator("#track")).to_have_text(f"{size - 1}P 1B")
