"""The chat box on a bad connection, and in two tabs."""

from datetime import datetime, timedelta

from playwright.sync_api import expect

from tests.browser.acts import logged, press, tab
from tests.browser.links import SlowLink, lose_replies
from tests.waiting import eventually


def box(page):
    return page.get_by_label("Chat or dice")


def audience(page):
    return page.get_by_label("Who hears it")


def send(page, text):
    box(page).fill(text)
    page.locator("#chat .send").click()


def waiting_lines(page):
    return page.locator("#outbox > li")


def second_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    other.wait_for_selector("body[data-connection=live]")
    return other


def rolls(cast):
    return [entry for entry in cast.log() if entry["events"][0]["code"] == "rolled"]


def test_each_line_goes_in_order_as_it_was_when_send_was_pressed(live_cast, visit):
    cast = live_cast
    mei = visit(cast.campaign, cast.mei)
    link = SlowLink(mei, "**/say/")
    audience(mei).select_option(label="Whisper to jun")
    send(mei, "I have the key")
    send(mei, "It is under the mat")
    audience(mei).select_option("main")
    send(mei, "Nice weather")
    send(mei, "Nice weather")
    box(mei).fill("half a thought")
    link.recover()
    expect(mei.locator("#live-log").get_by_text("Nice weather")).to_have_count(2)
    assert cast.said(cast.spectator) == ["Nice weather", "Nice weather"]
    assert cast.said(cast.jun)[:2] == ["(whispers to jun) I have the key", "(whispers to jun) It is under the mat"]
    expect(box(mei)).to_have_value("half a thought")
    expect(waiting_lines(mei)).to_have_count(0)


def test_a_line_that_waits_is_shown_with_its_audience_and_the_box_is_free(live_cast, visit):
    mei = visit(live_cast.campaign, live_cast.mei, phone=True)
    SlowLink(mei, "**/say/")
    audience(mei).select_option(label="Whisper to jun")
    send(mei, "<b>psst</b>")
    expect(box(mei)).to_have_value("")
    expect(waiting_lines(mei)).to_contain_text("Whisper to jun")
    expect(waiting_lines(mei)).to_contain_text("<b>psst</b>")


def test_each_tab_keeps_its_own_draft_and_audience(live_cast, visit):
    cast = live_cast
    first = visit(cast.campaign, cast.mei)
    audience(first).select_option(label="Whisper to jun")
    box(first).fill("I have the key")
    second = second_tab(first)
    expect(box(second)).to_have_value("")
    tab(second, "Asides")
    send(second, "tea?")
    logged(second, "tea?")
    first.bring_to_front()
    first.reload()
    expect(box(first)).to_have_value("I have the key")
    expect(audience(first)).to_have_value(cast.jun.user.id)


def test_a_new_tab_takes_up_the_draft_of_one_that_was_closed(live_cast, visit):
    cast = live_cast
    first = visit(cast.campaign, cast.mei)
    audience(first).select_option(label="Whisper to jun")
    box(first).fill("I have the key")
    second = first.context.new_page()
    first.goto("about:blank")
    second.goto(f"/{cast.campaign}")
    expect(box(second)).to_have_value("I have the key")
    expect(audience(second)).to_have_value(cast.jun.user.id)


def test_each_tab_keeps_its_own_speaker(live_cast, visit):
    live_cast.foe("Lurker")
    first = visit(f"{live_cast.campaign}table/", live_cast.gm)
    box(first).fill("The door creaks.")
    second_tab(first).locator("#chat").get_by_role("radio", name="Lurker").check()
    first.bring_to_front()
    first.reload()
    expect(box(first)).to_have_value("The door creaks.")
    expect(first.get_by_role("radio", name="Narrator")).to_be_checked()


def test_a_roll_whose_reply_is_lost_is_made_once_across_a_reload(live_cast, visit):
    mei = visit(live_cast.campaign, live_cast.mei)
    mei.route("**/sent/*/", lambda route: route.abort())
    lose_replies(mei, "**/say/")
    send(mei, "1d20")
    logged(mei, "1d20")
    mei.unroute_all(behavior="wait")
    mei.reload()
    expect(box(mei)).to_have_value("")
    expect(waiting_lines(mei)).to_have_count(0)
    assert len(rolls(live_cast)) == 1


def test_a_line_that_never_left_is_sent_after_a_reload(live_cast, visit):
    mei = visit(live_cast.campaign, live_cast.mei)
    mei.route("**/say/", lambda route: route.abort())
    audience(mei).select_option("secret")
    send(mei, "I pick his pocket")
    audience(mei).select_option("main")
    mei.reload()
    mei.unroute_all()
    logged(mei, "I pick his pocket")
    assert (live_cast.said(), live_cast.said(live_cast.jun)) == (["I pick his pocket"], [])


def test_the_same_roll_after_a_lost_reply_is_a_second_roll(live_cast, visit):
    mei = visit(live_cast.campaign, live_cast.mei)
    lose_replies(mei, "**/say/", times=1)
    send(mei, "1d20")
    logged(mei, "1d20")
    send(mei, "1d20")
    expect(mei.locator("#live-log .die")).to_have_count(2)
    assert len(rolls(live_cast)) == 2


def test_a_line_is_settled_by_its_arrival_when_no_reply_ever_comes(live_cast, visit):
    mei = visit(live_cast.campaign, live_cast.mei)
    mei.route("**/say/", lambda route: route.fetch())
    send(mei, "one")
    send(mei, "two")
    logged(mei, "two")
    expect(waiting_lines(mei)).to_have_count(0)
    assert live_cast.said() == ["one", "two"]


def test_another_tab_sends_what_a_closed_tab_left_waiting(live_cast, visit):
    first = visit(live_cast.campaign, live_cast.mei)
    second = second_tab(first)
    first.route("**/say/", lambda route: route.abort())
    send(first, "one")
    send(first, "two")
    first.close()
    logged(second, "two")
    assert live_cast.said() == ["one", "two"]


def test_a_refused_whisper_waits_without_touching_the_next_line_and_comes_back_as_a_whisper(live_cast, visit):
    cast = live_cast
    mei = visit(cast.campaign, cast.mei)
    link = SlowLink(mei, "**/say/")
    audience(mei).select_option(label="Whisper to jun")
    send(mei, "2d6!!")
    audience(mei).select_option("main")
    box(mei).fill("Good evening")
    link.recover()
    expect(waiting_lines(mei).get_by_role("alert")).to_be_visible()
    expect(box(mei)).to_have_value("Good evening")
    expect(waiting_lines(mei).get_by_role("button", name="Edit")).to_be_disabled()
    mei.locator("#chat .send").click()
    eventually(lambda: cast.said() == ["Good evening"])
    press(waiting_lines(mei), "Edit")
    expect(box(mei)).to_have_value("2d6!!")
    expect(audience(mei)).to_have_value(cast.jun.user.id)
    expect(waiting_lines(mei)).to_have_count(0)


def test_the_narrator_rolls_a_secret_roll_in_secret(live_cast, visit):
    gm = visit(f"{live_cast.campaign}table/", live_cast.gm)
    expect(gm.get_by_role("radio", name="Narrator")).to_be_checked()
    send(gm, "S1d100 is the butler lying")
    logged(gm, "is the butler lying")
    assert live_cast.said(live_cast.mei) == []
    assert len(rolls(live_cast)) == 1


def test_a_line_that_has_waited_for_long_is_sent_only_if_its_writer_still_wants_it(live_cast, visit):
    mei = visit(live_cast.campaign, live_cast.mei)
    mei.route("**/say/", lambda route: route.abort())
    send(mei, "last week")
    mei.clock.set_fixed_time(datetime.now() + timedelta(days=7))
    expect(mei.locator("#outbox")).to_contain_text("Not sent")
    mei.unroute("**/say/")
    assert live_cast.said() == []
    mei.get_by_role("button", name="Try again").click()
    logged(mei, "last week")
