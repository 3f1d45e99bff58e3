from playwright.sync_api import expect

from tests.browser.acts import press
from tests.table.adventures.test_bringing import adventure


def choose(page, content):
    file = {"name": "well.zip", "mimeType": "application/zip", "buffer": content}
    page.get_by_label("Choose an adventure").set_input_files(file)


def test_a_gm_previews_an_adventure_brings_it_in_and_takes_it_out(live_cast, visit):
    cast = live_cast
    cast.gm.post(f"{cast.campaign}pages/", title="Clue", body="Ours")
    gm = visit(f"{cast.campaign}adventures/", cast.gm, phone=True)
    dialog = gm.get_by_role("dialog")
    choose(gm, adventure())
    expect(dialog).to_contain_text("Clue → Clue (2)")
    expect(dialog.get_by_label("Open its route")).not_to_be_checked()
    dialog.get_by_label("Offer the ready-made characters").check()
    press(dialog, "Bring it in")
    expect(gm.locator("#adventure-list")).to_contain_text("Open its route")
    expect(gm.get_by_label("Choose an adventure")).to_have_value("")
    with gm.expect_navigation():
        dialog.get_by_role("link", name="Adventures").click()
    expect(gm.get_by_role("button", name="Open its route")).to_be_visible()
    (wren,) = cast.mei.get(f"{cast.campaign}characters/")["results"]
    cast.mei.do(f"characters/{wren['id']}/", "claim")

    press(gm, "Take it out")
    expect(dialog.get_by_role("listitem")).to_have_text(["Wren In use"])
    press(dialog, "Take it out")
    expect(gm.get_by_text("In this campaign")).to_have_count(0)
    assert [page["title"] for page in cast.gm.get(f"{cast.campaign}pages/")["results"]] == ["Clue"]
