from playwright.sync_api import expect

from tests.browser.acts import press
from tests.table.adventures.exported import files_in


def test_a_gm_ticks_a_part_and_downloads_it(live_cast, visit):
    cast = live_cast
    for title, body in (("The well", "See [[Lore]]."), ("Lore", ""), ("Unrelated", "")):
        cast.gm.post(f"{cast.campaign}pages/", title=title, body=body)
    gm = visit(f"{cast.campaign}adventure/export/", cast.gm, phone=True)
    gm.get_by_label("Title").fill("舊井")
    gm.get_by_label("What I tick").check()
    gm.get_by_label("The well").check()
    with gm.expect_download() as saved:
        press(gm, "Export the adventure")
    expect(gm.locator("#export-status")).to_have_text("The adventure is among your downloads.")
    assert saved.value.suggested_filename == "舊井.zip"
    assert list(files_in(saved.value.path().read_bytes())) == ["adventure.json", "pages/Lore.md", "pages/The well.md"]
