from playwright.sync_api import expect

from tests.browser.acts import dialog, press
from tests.cast import at


def test_an_edit_is_seen_as_it_is_typed_and_then_taken_by_its_holder(live_cast, visit):
    cast = live_cast
    hero = cast.hero(cast.mei)
    cast.mei.do(at(hero), "add_row", rows="weapons", template="sabre", values={"name": "Betsy"})
    player = visit(at(hero), cast.mei, phone=True)
    gm = visit(f"{cast.campaign}library/weapons/", cast.gm)
    revision = cast.revision

    press(gm.locator("main li", has_text="Cavalry sabre"), "Edit")
    preview = dialog(gm).get_by_role("region", name="Before you save")
    expect(preview).to_have_text("No character changes.")
    expect(gm.locator(".htmx-settling")).to_have_count(0)
    dialog(gm).locator("[name='weapons.sabre.damage']").fill("1d2")
    expect(preview).to_contain_text("Betsy · Damage 1d8+2 → 1d2")
    assert cast.revision == revision
    press(dialog(gm), "Save")
    expect(gm.locator("main")).to_contain_text("Yet to take the edit: 阿明")

    offer = player.locator("#live-updates")
    expect(offer).to_contain_text("The GM has edited Betsy.")
    press(offer, "Take the new one")
    expect(offer.get_by_role("button")).to_have_count(0)
    assert cast.gm.get(at(hero))["sheet"]["weapons"][-1]["damage"] == "1d2"
