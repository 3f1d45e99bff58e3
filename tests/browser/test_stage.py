"""An evening that is mostly talk."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.acts import booked, choose, closed, compose, dialog, logged, press, start_demo, tab
from tests.pictures import picture

NOTES = """The bell rings.

Whoever listens: [[Instinct check 5]]. Then give them [[The letter]].

| 1d2 | Rumour |
|---|---|
| 1-2 | Coal is dear |

- [ ] They have heard it
"""


def box(page):
    return page.get_by_label("Chat or dice")


def say(page, text):
    box(page).fill(text)
    press(page, "Send")
    expect(box(page)).to_have_value("")


def line(page, text):
    return page.locator("#live-log .entry", has_text=text)


def test_a_gm_and_two_phones_play_a_scene_a_fight_and_export_the_replay(live_cast, visit, tmp_path):
    cast = live_cast
    hero, other, mayor = cast.hero(cast.mei, "千代"), cast.hero(cast.jun, "阿岳"), cast.foe("Mayor")
    cast.gm.post(f"{cast.campaign}pages/", title="The letter", kind="handout", body="You are the heir.")
    cast.gm.post(f"{cast.campaign}pages/", title="Tonight", body=NOTES)
    cast.prepare(hero, other, cast.foe("Hound"), secret=True)
    gm = visit(f"{cast.campaign}table/", cast.gm)
    mei, jun = (visit(f"{cast.campaign}table/", each, phone=True) for each in (cast.mei, cast.jun))
    # Jun is in the middle of a word for the whole evening.
    box(jun).fill("我說")
    zhuyin = compose(jun, "ㄏㄟ")

    press(gm, "New scene")
    dialog(gm).get_by_label("Title").fill("The square")
    dialog(gm).get_by_label("To be read aloud").fill("Dusk falls.")
    dialog(gm).locator("[type=file]").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": picture()})
    expect(dialog(gm).get_by_role("radio", name="My picture")).to_be_checked()
    dialog(gm).get_by_label("Mayor").check()
    dialog(gm).get_by_label("My notes").select_option(label="Tonight")
    dialog(gm).get_by_label("What follows it").select_option(label="夜襲")
    press(gm, "Save")
    expect(gm.locator("#live-scenes")).to_contain_text("The square")
    assert "square" not in mei.content()
    press(gm, "Put it on")
    expect(mei.locator(".backdrop")).to_have_js_property("naturalWidth", 900)

    notes = gm.locator("#live-notes")
    press(notes, "Read it out")
    logged(mei, "The bell rings.")
    choose(gm.locator("#chat"), "Mayor")
    say(gm, "Four hundred.")
    expect(line(mei, "Four hundred.").locator(".speaker")).to_have_text("Mayor")
    say(mei, "Fiev hundred.")
    press(line(mei, "Fiev"), "About this line")
    dialog(mei).get_by_label("What was said").fill("**Five** hundred.")
    press(mei, "Save")
    closed(mei)
    expect(line(gm, "Five hundred.")).to_contain_text(re.compile(r"千代\s*edited"))

    mei.get_by_label("Who hears it").select_option(label="Whisper to jun")
    box(mei).fill("He lies.")
    mei.reload()
    press(mei, "Send")
    expect(jun).to_have_title(re.compile(r"^\(1\)"))
    expect(jun.locator("[data-opens=whisper] b")).to_have_text("1")

    press(notes, "Instinct check 5")
    dialog(gm).get_by_label("千代").check()
    press(gm, "Ask for it")
    expect(gm.locator("#live-call")).to_contain_text("千代")
    press(mei.locator("#live-call"), "Roll")
    expect(gm.locator("#live-call")).not_to_contain_text("千代")

    press(notes, "Hand out: The letter")
    dialog(gm).get_by_label("mei").check()
    press(dialog(gm), "Hand out")
    closed(gm)
    mei.locator("#toast").get_by_role("link", name="The GM opens “The letter”").click()
    expect(mei.locator("#live-notes article")).to_have_text("You are the heir.")
    assert "letter" not in jun.content()

    notes.get_by_role("checkbox").click()
    expect(notes.get_by_role("checkbox")).to_be_checked()
    press(notes, "1d2")
    press(line(gm, "Coal is dear"), "About this line")
    press(dialog(gm), "Read it out")
    logged(jun, "Coal is dear")

    press(gm, "Start the fight")
    expect(mei.locator("main")).to_have_attribute("data-view", "play")
    press(gm, "End the fight")
    press(gm, "Back to the scene")
    expect(mei.locator(".backdrop")).to_be_visible()
    logged(jun, "Back to the scene")

    zhuyin.send("Input.insertText", {"text": "黑"})
    expect(box(jun)).to_be_focused()
    expect(box(jun)).to_have_value("我說黑")
    press(jun, "Send")
    logged(gm, "我說黑")

    gm.get_by_role("link", name="Replay").click()
    with gm.expect_download() as saved:
        press(gm, "Export the replay")
    saved.value.save_as(tmp_path / "replay.html")
    gm.goto((tmp_path / "replay.html").as_uri())
    told = "The square.*Dusk falls.*The bell rings.*Mayor.*Five hundred.*Instinct.*Coal is dear.*Round 1.*我說黑"
    expect(gm.locator("main")).to_contain_text(re.compile(told, re.DOTALL))
    assert not re.search(f"Fiev|He lies|The letter|is created|{mayor}", gm.content())


def test_the_conversation_follows_the_newest_line_unless_the_reader_has_gone_back(live_cast, visit):
    cast = live_cast
    for number in range(70):
        (cast.gm, cast.jun)[number % 2].do(cast.campaign, "say", text=f"line {number}.")
    cast.mei.post(f"{cast.campaign}read/", revision=cast.revision)
    mei = visit(f"{cast.campaign}table/", cast.mei, phone=True)
    expect(line(mei, "line 69.")).to_be_in_viewport()
    line(mei, "line 40.").scroll_into_view_if_needed()
    expect(line(mei, "line 10.")).to_be_attached()
    top = line(mei, "line 40.").bounding_box()["y"]
    cast.jun.do(cast.campaign, "say", text="new\nand long")
    expect(mei.locator("[data-opens=main] b")).to_have_text("1")
    for pane in ("roster", "log"):
        mei.locator(f"[data-shows={pane}]").click()
    expect(line(mei, "line 40.")).to_be_in_viewport()
    assert line(mei, "line 40.").bounding_box()["y"] == pytest.approx(top, abs=2)
    press(mei, "To the newest line")
    expect(line(mei, "and long")).to_be_in_viewport()
    expect(mei.locator("[data-opens=main] b")).to_be_hidden()


def test_typing_shows_until_it_becomes_a_whisper_and_unread_marks_reach_other_pages(live_cast, visit):
    cast = live_cast
    mei, jun = (visit(f"{cast.campaign}table/", each) for each in (cast.mei, cast.jun))
    gm = visit(f"{cast.campaign}journal/", cast.gm)
    expect(mei.locator("#here summary")).to_have_text("3 here")
    box(jun).fill("So")
    expect(mei.locator("#typing")).to_have_text("jun typing…")
    jun.get_by_label("Who hears it").select_option("secret")
    expect(mei.locator("#typing")).to_be_empty()
    tab(jun, "Story")
    jun.get_by_role("button", name="Send").click()
    expect(gm.locator("nav [data-unread]")).to_have_text("1")
    assert cast.said(cast.mei) == []


def test_the_tab_of_whispers_answers_whoever_whispered_last(live_cast, visit):
    cast = live_cast
    cast.jun.do(cast.campaign, "say", text="psst", to=[cast.mei.user.id])
    mei = visit(f"{cast.campaign}table/", cast.mei, phone=True)
    box(mei).fill("begun in the open")
    tab(mei, "Whispers")
    say(mei, "what?")
    logged(mei, "what?")
    assert (cast.said(cast.jun)[-1], cast.said(cast.spectator)) == ("(whispers to jun) what?", [])


def test_the_composer_completes_a_roll_and_keeps_a_line_that_is_too_long(live_cast, visit):
    live_cast.hero(live_cast.mei)
    mei = visit(f"{live_cast.campaign}table/", live_cast.mei)
    box(mei).fill("inst")
    expect(mei.locator("#palette").get_by_role("button")).to_have_text(["/check Instinct 4"])
    mei.keyboard.press("Tab")
    mei.keyboard.press("Enter")
    expect(line(mei, "Instinct").locator(".die")).to_have_count(3)
    box(mei).fill("字" * 2001)
    mei.keyboard.press("Enter")
    expect(mei.locator("#chat .error")).to_be_visible()
    expect(box(mei)).to_have_value("字" * 2001)


@pytest.mark.parametrize(
    ("system", "road"), [("alpha", "Nothing"), ("alpha", "[[Rats on the line]]"), ("infinity", None), ("arcana", None)]
)
def test_a_demos_first_attack_or_contest_is_within_six_clicks(live_cast, visit, system, road):
    gm = visit("", live_cast.gm)
    start_demo(gm, system)
    expect(gm.locator(".backdrop")).to_be_visible()
    if road:
        pages = live_cast.gm.get(f"{gm.locator('body').get_attribute('data-campaign').lstrip('/')}pages/")["results"]
        table = next(each["id"] for each in pages if each["title"] == "On the railway")
        live_cast.gm.patch(f"pages/{table}/", body=f"| 1d6 | On the railway |\n|---|---|\n| 1-6 | {road} |")
        press(gm, "To the route")
        press(gm, "Set off")
        if road == "Nothing":
            press(gm.locator(".strip"), "Put on")
        expect(gm.locator(".next")).to_contain_text("Start the fight")
    gm.locator(".next").click()
    if system == "arcana":
        gm.locator("#live-panel details[open] .pick").first.click()
    press(gm, "Lay them face down" if system == "arcana" else "Roll the attack")
    booked(gm, "face down" if system == "arcana" else "attacks")
