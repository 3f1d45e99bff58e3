"""What only a browser shows of keeping secrets and work safe."""

from playwright.sync_api import expect

from tests.browser.acts import closed, dialog, logged, press, tab, unfold
from tests.cast import at


def test_a_draft_and_its_listener_survive_a_reload_and_a_listener_who_leaves(live_cast, visit):
    cast = live_cast
    mei = visit(cast.campaign, cast.mei, phone=True)
    mei.get_by_label("Who hears it").select_option(label="Whisper to jun")
    mei.get_by_label("Chat or dice").fill("I have the key")
    mei.reload()
    expect(mei.get_by_label("Chat or dice")).to_have_value("I have the key")
    expect(mei.get_by_label("Who hears it")).to_have_value(cast.jun.user.id)
    press(mei, "Send")
    logged(mei, "(whispers to jun) I have the key")
    mei.reload()
    expect(mei.get_by_label("Chat or dice")).to_have_value("")
    cast.gm.call("delete", f"{cast.campaign}members/{cast.jun.user.id}/")
    cast.gm.do(cast.campaign, "say", text="jun has gone")
    logged(mei, "jun has gone")
    mei.get_by_label("Chat or dice").fill("It is under the mat")
    press(mei, "Send")
    expect(mei.locator("#chat .error")).to_be_visible()
    assert not any("mat" in line for line in cast.said())


def test_a_journal_draft_outlives_its_page_until_it_is_saved_and_still_notices_a_clash(live_cast, visit):
    cast = live_cast
    page = f"pages/{cast.mei.post(f'{cast.campaign}pages/', title='Diary', body='one')['id']}/"
    mei = visit(f"{page}edit/", cast.mei, phone=True)
    mei.locator("textarea").fill("one and two")
    cast.gm.patch(page, body="one, says the GM")
    again = mei.context.new_page()
    mei.close()
    again.goto(f"/{page}edit/")
    expect(again.locator("textarea")).to_have_value("one and two")
    expect(again.get_by_text("a draft that you had not saved")).to_be_visible()
    press(again, "Save")
    expect(again.locator(".clash textarea")).to_have_value("one, says the GM")
    press(again, "Save mine")
    expect(again.locator("article")).to_have_text("one and two")
    assert again.evaluate("localStorage.length") == 0


def test_signing_out_closes_the_other_window_and_forgets_its_drafts(live_cast, visit):
    table = visit(live_cast.campaign, live_cast.mei)
    table.get_by_label("Chat or dice").fill("a secret")
    other = table.context.new_page()
    other.goto("/account/")
    press(other, "Sign out")
    table.bring_to_front()
    expect(table.get_by_role("heading", name="Sign in")).to_be_visible()
    assert table.evaluate("localStorage.length") == 0


def test_undo_names_its_change_and_leads_away_from_what_it_unmakes(live_cast, visit):
    cast = live_cast
    hero = cast.hero(cast.mei)
    gm, mei = visit(f"{cast.campaign}table/", cast.gm), visit(at(hero), cast.mei, phone=True)
    cast.mei.post(f"{cast.campaign}rolls/", expression="1d6")
    expect(gm.locator(".undo")).to_contain_text("1d6", ignore_case=True)
    gm.keyboard.press("z")
    expect(gm.locator("#live-log li.undone")).to_have_count(1)
    expect(gm.locator(".undo")).to_contain_text("阿明 is created")
    gm.keyboard.press("z")
    expect(mei).to_have_url(f"/{cast.campaign}")
    expect(mei.locator("#toast")).to_contain_text("no longer there")
    tab(gm, "Log")
    press(gm.locator("#live-log [data-channel=game]"), "Redo")
    expect(mei.locator("#live-party")).to_contain_text("阿明")


def test_the_log_goes_back_to_its_newest_line_after_a_rewind(live_cast, visit):
    hero = live_cast.hero()
    for _ in range(25):
        live_cast.gm.do(at(hero), "stress", amount=1)
    gm = visit(f"{live_cast.campaign}table/", live_cast.gm)
    tab(gm, "Log")
    gm.locator("#live-log").get_by_role("button", name="Rewind").nth(1).click()
    assert gm.locator("#lines").evaluate("log => log.scrollTop") < 0
    press(dialog(gm), "Rewind")
    logged(gm, "Undone")
    expect(gm.locator("#live-log .entry").last.locator("div").last).to_be_in_viewport()


def test_a_removed_foe_comes_back_from_the_toast_and_an_error_is_not_under_save(live_cast, visit):
    gm = visit(f"{live_cast.campaign}library/foes/", live_cast.gm, phone=True)
    rat = gm.locator("main li", has_text="Pipe rat")
    press(rat, "Edit")
    unfold(dialog(gm), "Weapons")
    dialog(gm).locator("[name$='weapons.0.damage']").fill("lots")
    press(gm, "Save")
    error = dialog(gm).locator(".error")
    assert error.evaluate("""note => {
        const box = note.getBoundingClientRect();
        return document.elementFromPoint(box.x + 9, box.bottom - 3) === note;
    }""")
    press(dialog(gm), "Remove")
    expect(rat).to_contain_text("Removed")
    press(gm.locator("#toast"), "Undo")
    expect(rat).not_to_contain_text("Removed")


def test_an_import_whose_answer_is_lost_still_opens_its_one_character(live_cast, visit):
    mei = visit(f"{live_cast.campaign}imports/", live_cast.mei, phone=True)
    mei.get_by_label("Or paste it here").fill("name: Ada\nPHY: 9")
    mei.get_by_label("Or paste it here").blur()
    expect(mei.locator("#preview")).to_contain_text("Ada")

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    mei.route("**/imports/", lose_the_answer, times=1)
    mei.locator("button[name=_save]").click()
    mei.wait_for_url("**/characters/*/")
    assert len(live_cast.gm.get(f"{live_cast.campaign}characters/")["results"]) == 1


def test_a_tap_wakes_the_chime(live_cast, visit):
    mei = visit(live_cast.campaign, live_cast.mei, phone=True)
    mei.evaluate("localStorage.setItem('chime', true)")
    mei.reload()
    mei.evaluate("() => { AudioContext.prototype.resume = () => (window.woken = navigator.userActivation.isActive) }")
    mei.get_by_role("heading", name="The story so far", exact=True).tap()
    assert mei.evaluate("window.woken") is True


def test_do_it_anyway_restores_a_secret_version(live_cast, visit):
    page = f"pages/{live_cast.gm.post(f'{live_cast.campaign}pages/', title='Mayor', body='A murderer.')['id']}/"
    live_cast.gm.patch(page, body="Kind.", visibility="table")
    gm = visit(f"{page}history/", live_cast.gm)
    unfold(gm, "Hidden from players")
    press(gm, "Restore this version")
    press(gm, "Do it anyway")
    expect(gm.locator("article")).to_have_text("A murderer.")


def test_a_rewinds_list_catches_up_with_a_change_made_while_it_is_open(live_cast, visit):
    cast, hero = live_cast, live_cast.hero(live_cast.mei)
    for amount in (1, 2):
        cast.gm.do(at(hero), "damage", amount=amount)
    gm = visit(f"{cast.campaign}table/", cast.gm)
    gm.locator("#live-log").get_by_role("button", name="Rewind").first.click()
    expect(dialog(gm).locator(".entry")).to_have_count(2)
    cast.mei.do(at(hero), "damage", amount=3)
    press(dialog(gm), "Rewind")
    expect(dialog(gm).locator(".entry")).to_have_count(3)
    press(dialog(gm), "Rewind")
    closed(gm)
    assert cast.hp(hero) == 18


def test_an_editor_with_unsaved_text_does_not_outlast_its_session(live_cast, visit):
    mei = visit(f"{live_cast.campaign}journal/new/", live_cast.mei, phone=True)
    mei.on("dialog", lambda asked: asked.dismiss())
    mei.locator("textarea").click()
    mei.keyboard.type("my secret")
    live_cast.mei.browser.post("/sign-out/")
    expect(mei.get_by_label("Password")).to_be_visible()
