import json

from playwright.sync_api import expect

from tests.browser.acts import dialog, edit_sheet, press, sheet_menu, unfold
from tests.cast import at


def test_an_unclear_encoding_is_chosen_in_the_preview(live_cast, visit):
    page = visit(f"{live_cast.campaign}imports/", live_cast.mei, phone=True)
    content = "name,PHY,AGI\n阿明,9,9\n".encode("gbk")
    page.get_by_label("A file").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": content})
    expect(page.locator("label:has([name=encoding]) + .error")).to_contain_text("GBK (“阿明”)")
    page.get_by_label("The file's encoding").select_option("GBK")
    expect(page.locator("#preview b").first).to_have_text("阿明")
    press(page, "Import")
    expect(page.locator(".gauge.corruption")).to_be_visible()
    edit_sheet(page)
    press(page, "Archetype and overrides")
    dialog(page).get_by_label("An Old Human").uncheck()
    expect(page.locator(".gauge.corruption")).to_have_count(0)


def test_a_faulty_gauge_is_refused_beside_each_field_in_turn(live_cast, visit):
    page = visit(f"{live_cast.campaign}library/own_values/", live_cast.gm)
    press(page, "Add one")
    dialog(page).get_by_label("Name").fill("HP")
    dialog(page).get_by_label("Starts at").fill("11")
    press(dialog(page), "Save")
    expect(page.locator("label:has([name$='.name']) + .error")).to_contain_text("already called “HP”")
    dialog(page).get_by_label("Name").fill("Hunger")
    press(dialog(page), "Save")
    expect(page.locator("label:has([name$='.starts_at']) + .error")).to_contain_text("its maximum, 10")


def test_the_further_lines_for_hktrpg_can_each_be_copied(live_cast, visit):
    hero = live_cast.hero(live_cast.mei)
    live_cast.mei.patch(at(hero), background="久" * 600 + "完")
    page = visit(at(hero), live_cast.mei, phone=True)
    sheet_menu(page, "Export")
    unfold(dialog(page), "HKTRPG needs these lines too")
    expect(dialog(page).get_by_label("Copy 1")).to_have_value(".char edit name[阿明]~ notes[Background2:完;]~")


def test_a_pack_that_is_refused_says_why(live_cast, visit):
    pack = live_cast.gm.get(f"{live_cast.campaign}house-rules/") | {"rules": {"abilities": {"flight": {"rolls": "up"}}}}
    page = visit(f"{live_cast.campaign}rules/", live_cast.gm)
    file = {"name": "a.json", "mimeType": "application/json", "buffer": json.dumps(pack).encode()}
    page.get_by_label("Lay a pack over these rules").set_input_files(file)
    expect(page.get_by_text("“up” cannot be rolled")).to_be_visible()
