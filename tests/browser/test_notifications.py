import json

from playwright.sync_api import expect

from tests.browser.axe import serious_violations
from tests.cast import Cast

# A browser would subscribe at its maker's service, which no test may reach. The service worker is the real one.
SUBSCRIBE_AT_THE_STAND_IN = """
Notification.requestPermission = async () => "granted";
PushManager.prototype.getSubscription = async () => null;
PushManager.prototype.subscribe = async () => ({ toJSON: () => (%s) });
"""


def test_a_player_turns_notifications_on_and_the_gm_nudges_them_and_acts_for_them(live_cast, visit, push_service):
    cast, subscriber = live_cast, push_service.subscriber()
    cast.start(cast.hero(cast.mei), cast.foe())

    phone = visit("", cast.mei, phone=True)
    expect(phone.locator("#waiting")).to_contain_text("Your turn")
    phone.add_init_script(SUBSCRIBE_AT_THE_STAND_IN % json.dumps(subscriber.subscription))
    phone.locator("#waiting").get_by_role("link", name="Notifications").click()
    phone.get_by_label("Someone whispers to me").uncheck()
    phone.get_by_role("button", name="Turn on notifications").click()
    expect(phone.locator("#push-state")).to_have_text("Notifications are on")
    expect(phone.get_by_label("Someone whispers to me")).not_to_be_checked()
    phone.get_by_role("button", name="Send a test").click()
    expect(phone.locator("#toast")).to_contain_text("Sent.")
    assert serious_violations(phone) == []

    gm = visit(f"{cast.campaign}table/", cast.gm)
    gm.get_by_label("Menu", exact=True).click()
    gm.get_by_role("button", name="Who is awaited").click()
    dialog = gm.locator("#dialog")
    dialog.get_by_role("button", name="Nudge").click()
    expect(dialog).to_contain_text("A notification is on its way")
    assert subscriber.texts == ["Notifications work on this device.", "The GM is waiting for you.\nYour turn · 阿明"]
    dialog.get_by_label("Close").click()

    visit(f"{cast.campaign}table/", cast.mei)
    expect(gm.locator("#here")).to_contain_text("mei")
    gm.reload()
    gm.locator(".toolbox > summary").click()
    gm.get_by_role("button", name="Who is awaited").click()
    expect(dialog).to_contain_text("At the table")
    dialog.get_by_role("button", name="End the turn").click()
    expect(dialog).to_be_hidden()
    assert cast.mei.get("me/waiting/")["results"] == []

    phone.add_init_script("delete window.PushManager; navigator.standalone = false;")
    phone.get_by_role("button", name="Turn off").click()
    expect(phone.locator("#push-state")).to_have_text("Notifications are off")
    expect(phone.get_by_text("Add to Home Screen")).to_be_visible()
    expect(phone.get_by_role("button", name="Turn on notifications")).to_be_hidden()


def test_acting_for_a_player_turns_to_their_group_and_unfolds_their_cards(live_cast, visit):
    cast = Cast("arcana")
    scout = cast.hero(cast.mei)
    cast.hero(cast.jun, "Jin")
    group = cast.gm.do(cast.campaign, "split", name="地窖", characters=[scout])["group"]
    contest = {"active": {"character": scout, "skill": "melee"}, "passive": {"values": [5]}}
    cast.gm.post(f"{cast.campaign}cards/commands/?group={group}", type="contest", **contest)

    gm = visit(f"{cast.campaign}table/", cast.gm)
    expect(gm.locator("#live-groups [aria-pressed=true]")).not_to_have_attribute("data-group", group)
    gm.get_by_label("Menu", exact=True).click()
    gm.locator(".top").get_by_role("button", name="Who is awaited").click()
    gm.get_by_role("link", name="Act for them").click()
    expect(gm.locator("#live-groups [aria-pressed=true]")).to_have_attribute("data-group", group)
    expect(gm.locator(f'details[data-key="{scout}"] .hand').first).to_be_in_viewport()
