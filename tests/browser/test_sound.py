"""Sound at the table, in real players."""

from playwright.sync_api import expect

from tests.browser.acts import dialog, logged, press
from tests.sounds import add_sound, tone

NOTE_EACH_START = """
window.started = [];
addEventListener("play", ({ target }) => started.push(target.id), true);
"""
# A test's browser plays without being asked, so this has it refuse as a phone does.
WAIT_FOR_A_TAP = """
const play = HTMLMediaElement.prototype.play;
let tapped = false;
addEventListener("click", () => tapped = true, true);
HTMLMediaElement.prototype.play = function () {
  return tapped ? play.call(this) : Promise.reject(new DOMException("", "NotAllowedError"));
};
"""


def music_plays(page, plays=True):
    expect(page.locator("#music")).to_have_js_property("paused", not plays)
    if plays:
        expect(page.locator("#music")).to_have_js_property("readyState", 4)


def has_started(page, *player_ids):
    expect(page.locator("html")).to_have_js_property("ownerDocument.defaultView.started", list(player_ids))


def test_the_gm_adds_and_plays_sounds_and_a_phone_follows_after_one_tap(live_cast, visit):
    table, stage = f"{live_cast.campaign}table/", f"{live_cast.campaign}stage/"
    gm, phone = visit(table, live_cast.gm), visit(table, live_cast.mei, phone=True)
    phone.evaluate(f"() => {{ {NOTE_EACH_START} {WAIT_FOR_A_TAP} }}")
    assert not gm.evaluate("performance.getEntriesByType('resource').some(({ name }) => name.includes('/sound'))")

    rain = add_sound(live_cast, seconds=120)
    gm.get_by_label("Menu").click()
    press(gm, "Sounds")
    dialog(gm).get_by_label("Add an MP3").set_input_files({"name": "鐘.mp3", "mimeType": "", "buffer": tone("mp3")})
    expect(dialog(gm)).to_contain_text("![[鐘.mp3]]")
    press(dialog(gm), "Close")
    gm.get_by_label("Sound", exact=True).click()
    press(gm, "Loop: Rain")
    press(phone, "Tap for sound")
    has_started(phone, "music")
    press(gm, "Play once: 鐘")
    has_started(phone, "music", "sound-once")

    # Neither an undo, nor what was played during an outage, nor the reconnection starts anything.
    live_cast.gm.do(stage, "play_sound", sound=rain, once=True)
    has_started(phone, "music", "sound-once", "sound-once")
    live_cast.undo()
    expect(phone.locator("#sound")).to_have_attribute("data-number", "1")
    phone.context.set_offline(True)
    expect(phone.locator("body")).to_have_attribute("data-connection", "lost")
    live_cast.gm.do(stage, "play_sound", sound=rain, once=True)
    phone.context.set_offline(False)
    live_cast.gm.do(live_cast.campaign, "say", text="Back again")
    logged(phone, "Back again")
    expect(phone.locator("#sound")).to_have_attribute("data-number", "2")
    expect(phone.locator("#sound-once")).to_have_js_property("paused", True)
    assert phone.evaluate("started") == ["music", "sound-once", "sound-once"]

    live_cast.gm.do(stage, "play_sound")
    music_plays(phone, False)


def test_one_tab_plays_at_a_time_and_the_shared_screen_has_its_own_settings(live_cast, visit):
    live_cast.gm.do(f"{live_cast.campaign}stage/", "play_sound", sound=add_sound(live_cast, seconds=5))
    table = visit(f"{live_cast.campaign}table/", live_cast.gm)
    table.get_by_label("Sound", exact=True).click()
    music_plays(table)
    screen = table.context.new_page()
    screen.goto(f"/{live_cast.campaign}screen/")
    screen.get_by_label("Sound", exact=True).click()
    expect(screen.get_by_text("Another tab is playing")).to_be_visible()
    music_plays(screen, False)

    table.get_by_label("Volume").fill("50")
    table.get_by_label("Mute this screen").check()
    music_plays(table, False)
    music_plays(screen)
    table.reload()
    expect(table.locator("#music")).to_have_js_property("volume", 0.25)
    expect(table.get_by_label("Mute this screen")).to_be_checked()
    screen.reload()
    expect(screen.get_by_label("Volume")).to_have_value("70")
    expect(screen.get_by_label("Mute this screen")).not_to_be_checked()
