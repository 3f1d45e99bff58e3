import json

from playwright.sync_api import expect

from tests.browser.acts import dialog, press, sheet_menu
from tests.cast import at


def test_pasted_cells_are_previewed_mended_and_imported_on_a_phone(live_cast, visit):
    page = visit(f"{live_cast.campaign}imports/", live_cast.mei, phone=True)
    page.get_by_label("Or paste it here").fill("姓名\t體力\t年齡\n小美\t很高\t19")
    expect(page.locator(".error")).to_contain_text("Row 2, column B")
    page.get_by_label("Or paste it here").fill("姓名\t體力\t年齡\n小美\t17\t19")
    expect(page.locator("#preview")).to_contain_text("kept in its notes: 年齡")
    assert live_cast.state() == {}
    press(page, "Import")
    expect(page.get_by_label("Private notes")).to_have_value("年齡: 19")


def test_copy_for_ccfolia_works_where_there_is_no_clipboard_api(live_cast, visit):
    page = visit(at(live_cast.hero(live_cast.mei)), live_cast.mei)
    page.evaluate("delete Navigator.prototype.clipboard")
    sheet_menu(page, "Export")
    press(dialog(page), "Copy for CCFOLIA")
    press(dialog(page), "Close")
    page.get_by_label("Chat or dice").evaluate("box => box.removeAttribute('maxlength')")
    page.get_by_label("Chat or dice").press("ControlOrMeta+V")
    assert json.loads(page.get_by_label("Chat or dice").input_value())["data"]["name"] == "阿明"


def test_nothing_of_a_long_chinese_sheet_is_cut_off_in_print(live_cast, visit):
    hero = live_cast.hero(live_cast.mei, name="長" * 80)
    items = [{"name": "蒸氣" * 40, "note": "很重" * 200}] * 30
    live_cast.mei.patch(at(hero), background="很久很久以前，" * 3000 + "完", sheet={"items": items})
    page = visit(at(hero), live_cast.mei)
    page.set_viewport_size({"width": 703, "height": 1032})
    page.emulate_media(media="print")
    clipped = """[...document.querySelectorAll("main *")]
    .filter((each) => each.checkVisibility() && !each.closest(".unseen, svg") && (
        each.getBoundingClientRect().right > innerWidth + 1 ||
        getComputedStyle(each).overflow !== "visible" &&
        (each.scrollHeight > each.clientHeight + 2 || each.scrollWidth > each.clientWidth + 2)
    )).map((each) => each.outerHTML.slice(0, 80))"""
    assert page.evaluate(clipped) == []
    expect(page.locator(".print-only", has_text="完")).to_be_visible()
    assert page.pdf(prefer_css_page_size=True).count(b"/Type /Page\n") > 8


def test_the_preview_of_a_big5_file_shows_its_text_and_fits_a_phone(live_cast, visit):
    page = visit(f"{live_cast.campaign}imports/", live_cast.mei, phone=True)
    content = "姓名,體力,武器,物品\n許功蓋,17,司爐斧、祖傳大鎚,銀懷錶\n".encode("cp950")
    page.get_by_label("A file").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": content})
    for words in ("許功蓋", "Stoker's axe", "銀懷錶", "kept in the notes: 祖傳大鎚"):
        expect(page.locator("#preview")).to_contain_text(words)
    expect(page.locator("#preview").get_by_text("銀懷錶")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
