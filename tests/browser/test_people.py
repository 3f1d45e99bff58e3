"""Removing a member, handing notes over, a campaign's missing pictures, and the vault's bin."""

from playwright.sync_api import expect

from tests.browser.acts import dialog, press, sheet_menu, sheet_tab, unfold
from tests.campaigns.transfer.test_nothing_dropped import without_images
from tests.cast import at
from tests.pictures import picture
from tests.sheets.import_export.test_moving import exported, repacked


def test_the_gm_who_removes_a_member_is_shown_the_new_invitations(visit, live_cast):
    cast = live_cast
    gm = visit(f"{cast.campaign}members/", cast.gm)
    gm.on("dialog", lambda question: question.accept())
    press(gm.locator("#live-members li", has_text="mei"), "Remove")
    expect(gm.locator("#invitations")).to_contain_text("no longer work")
    codes = [invitation["code"] for invitation in cast.gm.get(f"{cast.campaign}invites/")["results"]]
    assert cast.code not in codes
    for code in codes:
        expect(gm.locator(f"#invitations input[value*='{code}']")).to_be_visible()


def test_private_notes_reach_the_next_player_when_the_gm_hands_them_over(visit, live_cast):
    cast = live_cast
    hero = cast.hero(cast.mei)
    cast.mei.patch(at(hero), notes="my diary")
    cast.gm.call("delete", f"{cast.campaign}members/{cast.mei.user.id}/")
    gm, jun = visit(at(hero), cast.gm), visit(at(hero), cast.jun, phone=True)
    press(jun, "Play this character")
    sheet_tab(jun, "Story")
    for page in (jun, gm):
        expect(page.get_by_role("textbox", name="Private notes")).to_have_value("")
    gm.on("dialog", lambda question: question.accept())
    press(gm, "Hand them to the present player")
    expect(jun.get_by_role("textbox", name="Private notes")).to_have_value("my diary")


def test_an_import_names_its_missing_pictures_before_it_opens(visit, live_cast):
    cast = live_cast
    image = cast.gm.upload(f"{cast.campaign}images/", picture()).json()
    cast.gm.post(f"{cast.campaign}pages/", title="地圖", body=image["markdown"])
    content = repacked(exported(cast.gm, cast.campaign), without_images)
    gm = visit("", cast.gm)
    press(gm, "New campaign")
    unfold(dialog(gm), "Import a campaign")
    file = {"name": "c.zip", "mimeType": "application/zip", "buffer": content}
    dialog(gm).locator("details", has_text="Import a campaign").locator("input[type=file]").set_input_files(file)
    expect(dialog(gm)).to_contain_text(f"images/{image['id']}.webp")
    dialog(gm).get_by_role("link", name="Open the campaign").click()
    expect(gm.get_by_role("link", name="Members").first).to_be_visible()


def test_a_vaults_character_that_goes_to_the_bin_leaves_the_list_of_the_others(visit, live_cast):
    mei = live_cast.mei
    own = mei.post("vault/", system="arcana", name="旅人")
    mei.do(at(own["id"]), "archive")
    page = visit(at(own["id"]), mei, phone=True)
    # The stream says that the character has gone before the button's own answer arrives.
    page.route("**/storage/", lambda route: route.fetch())
    sheet_menu(page, "Portrait and more")
    press(dialog(page), "To the bin")
    page.wait_for_url(lambda url: own["id"] not in url)
    assert page.url.endswith(f"/campaigns/{own['campaign']}/characters/")
