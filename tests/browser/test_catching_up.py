"""Coming back to the talk, and lines that quote and carry pictures."""

from datetime import UTC, datetime

from playwright.sync_api import expect

from campaigns.models import Image
from core.models import Entry
from tests.browser.acts import press, tab
from tests.browser.test_outbox import box, send, waiting_lines
from tests.campaigns.log.test_talk import say
from tests.cast import at
from tests.pictures import picture
from tests.waiting import eventually


def line(page, revision):
    return page.locator(f'#live-log > [data-key="{revision}"]')


def fill_the_log(cast, count):
    """Copies the newest entry, since the chat's rate limit would refuse so many lines."""
    entry = Entry.objects.filter(campaign=cast.id).latest("revision")
    campaign = entry.campaign
    for _ in range(count):
        entry.pk = None
        entry.revision += 1
        entry.save()
    campaign.revision = entry.revision
    campaign.save()


def test_the_talk_opens_where_one_left_it_and_another_device_knows_what_was_read(live_cast, visit):
    cast = live_cast
    hero = cast.hero(cast.mei)
    cast.mei.post(f"{cast.campaign}read/", revision=say(cast, cast.gm, "old"))
    first = say(cast, cast.gm, "The first new line")
    Entry.objects.filter(campaign=cast.id, revision=first).update(at=datetime(2026, 3, 1, 17, 5, tzinfo=UTC))
    say(cast, cast.gm, "more")
    fill_the_log(cast, 320)
    cast.gm.do(at(hero), "damage", amount=2)
    whisper = say(cast, cast.jun, "psst", to=[cast.mei.user.id])
    last = say(cast, cast.jun, "The last line", quote=first)

    mei = visit(f"{cast.campaign}table/", cast.mei, timezone_id="Asia/Taipei", locale="en-GB")
    expect(line(mei, first)).to_be_in_viewport()
    expect(mei.get_by_text("New from here")).to_be_in_viewport()
    expect(mei.locator(".account")).to_contain_text("阿明 takes 2 damage")
    expect(line(mei, first)).to_have_attribute("data-day", "Monday, March 2, 2026")
    assert line(mei, first).locator("time").get_attribute("data-time").startswith("1:05")
    expect(line(mei, last)).to_have_count(0)

    mei.locator("#later").evaluate("later => later.scrollIntoView()")
    expect(line(mei, last)).to_have_count(1)
    press(mei, "To the newest line")
    expect(line(mei, last)).to_be_in_viewport()
    expect(mei.locator("[data-opens=main] b")).to_be_hidden()
    line(mei, last).locator(".quote").click()
    expect(line(mei, first)).to_be_in_viewport()

    mei.locator(".top").get_by_role("link", name="Journal").click()
    eventually(lambda: cast.mei.get(f"{cast.campaign}unread/") == {"count": 1, "first": whisper})
    phone = visit(f"{cast.campaign}table/", cast.mei, phone=True)
    expect(phone.locator(".tabs [data-unread]")).to_have_text("1")
    tab(phone, "Whispers")
    expect(phone.get_by_text("New from here")).to_be_visible()
    expect(phone.locator(".tabs [data-unread]")).to_be_hidden()


def test_a_phone_that_opens_on_a_fight_marks_the_new_lines_beside_the_actions_and_in_the_talk(live_cast, visit):
    cast = live_cast
    hero = cast.hero(cast.mei)
    cast.start(cast.foe(), hero)
    cast.mei.post(f"{cast.campaign}read/", revision=say(cast, cast.gm, "old"))
    first = say(cast, cast.gm, "The first new line")
    cast.gm.do(at(hero), "damage", amount=2)

    phone = visit(f"{cast.campaign}table/", cast.mei, phone=True)
    expect(phone.get_by_text("New from here")).to_be_in_viewport()
    expect(phone.locator(".tabs [data-unread]")).to_be_hidden()
    phone.locator(".tabs [data-shows=log]").click()
    expect(phone.locator(".account")).to_be_in_viewport()
    expect(phone.locator(".catching-up + li")).to_have_attribute("data-key", str(first))


def test_a_quote_and_a_picture_outlast_reloads_a_lost_connection_and_a_refusal(live_cast, visit):
    cast = live_cast
    original = say(cast, cast.jun, "What does it look like?")
    mei = visit(f"{cast.campaign}table/", cast.mei, phone=True)
    press(line(mei, original), "Quote this line")
    with mei.expect_file_chooser() as choosing:
        press(mei, "Attach an image")
    choosing.value.set_files({"name": "map.png", "mimeType": "image/png", "buffer": picture()})
    expect(mei.locator("#carried canvas")).to_be_visible()
    mei.reload()
    expect(mei.locator("#carried")).to_contain_text("jun What does it look like?")
    expect(mei.locator("#carried canvas")).to_be_visible()

    mei.route("**/say/", lambda route: route.abort())
    send(mei, "1d6")
    expect(waiting_lines(mei)).to_have_count(1)
    expect(mei.locator("#carried")).to_be_hidden()
    mei.reload()
    mei.unroute("**/say/")
    expect(mei.locator("#chat .error")).to_contain_text("A picture goes with talk.")
    expect(box(mei)).to_have_value("1d6")

    send(mei, "")
    expect(mei.locator(".attached img")).to_have_js_property("naturalWidth", 900)
    expect(mei.locator(".quote")).to_contain_text("What does it look like?")
    expect(waiting_lines(mei)).to_have_count(0)
    assert Image.objects.count() == 1


def test_a_short_talk_beside_a_map_opens_on_the_new_line_and_other_pages_learn_that_it_was_read(live_cast, visit):
    cast = live_cast
    cast.start(cast.hero(cast.mei), cast.foe())
    cast.step("set_board", width=8, height=8)
    for number in range(4):
        say(cast, cast.gm, f"old {number}")
    first = say(cast, cast.jun, "The new line")
    for number in range(4):
        say(cast, cast.gm, f"later {number}")
    phone = visit(f"{cast.campaign}members/", cast.gm, phone=True)
    badge = phone.locator("[data-unread]").first
    expect(badge).to_have_text("1")

    laptop = visit("healthz", cast.gm)
    laptop.set_viewport_size({"width": 1280, "height": 760})
    laptop.goto(f"/{cast.campaign}table/")
    expect(line(laptop, first).get_by_text("The new line")).to_be_in_viewport(ratio=0.5)
    expect(laptop.locator("#newest")).to_be_visible()
    overlap = "lines.getBoundingClientRect().bottom - newest.getBoundingClientRect().top"
    assert laptop.evaluate(overlap) < 1
    press(laptop, "To the newest line")
    expect(laptop.locator("[data-opens=main] b")).to_be_hidden()
    second_tab = laptop.context.new_page()
    second_tab.goto(f"/{cast.campaign}members/")
    second_tab.wait_for_selector("body[data-connection=live]")
    expect(second_tab.locator("[data-unread]").first).to_have_text("")
    laptop.locator(".top").get_by_role("link", name="Journal").click()
    expect(badge).to_have_text("")
