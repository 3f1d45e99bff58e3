"""Pages on networks that get in the way."""

import pytest
from playwright.sync_api import expect

from core.live import looking
from tests.browser.acts import booked, logged
from tests.cast import at
from tests.waiting import eventually

SET_HIDDEN = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
# A test can then block new sockets, and make the open ones fall silent as a phone's do in its sleep.
NETWORK = """
window.sockets = [];
window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(window.blocked ? address.replace("/live/", "/blocked/") : address);
    sockets.push(this);
    this.addEventListener("message", (event) => this.silent && event.stopImmediatePropagation());
  }
};
// Polls are counted as they are asked for, and as they are dealt with.
window.polls = 0;
window.settled = 0;
const ask = fetch;
window.fetch = async (address, options) => {
  if (!String(address).endsWith("&poll")) return ask(address, options);
  polls++;
  const reply = await ask(address, { ...options, signal: undefined });
  const frame = await reply.json();
  return { status: reply.status, json: () => (settled++, frame) };
};
"""


@pytest.fixture
def mei(live_cast, visit):
    page = visit("healthz", live_cast.mei)
    page.add_init_script(NETWORK)
    return page


def open_table(page, cast):
    page.goto(f"/{cast.campaign}table/")
    expect(page.locator("#here summary")).to_have_text("1 here")


def test_where_sockets_are_blocked_a_page_polls_thriftily_and_then_goes_back_to_one(live_cast, mei):
    cast = live_cast
    hero = cast.hero(cast.mei)
    mei.add_init_script("window.blocked = true")
    mei.clock.install()
    mei.goto(f"/{cast.campaign}table/")
    cast.gm.do(cast.campaign, "say", text="still here")
    logged(mei, "still here")
    cast.gm.do(at(hero), "damage", amount=1)
    booked(mei, "阿明")
    assert looking.users(cast.id) == {cast.mei.user.id}

    def pass_minutes(minutes):
        for _ in range(minutes * 12):
            mei.clock.run_for(5000)
            eventually(lambda: mei.evaluate("polls === settled"))

    pass_minutes(1)
    polls, sockets = mei.evaluate("[polls, sockets.length]")
    began = mei.evaluate("Date.now()")
    pass_minutes(2)
    minutes = (mei.evaluate("Date.now()") - began) / 60_000
    assert 1 <= mei.evaluate("polls") - polls <= 4 * minutes + 2
    assert mei.evaluate("sockets.length") - sockets <= 3

    mei.evaluate("window.blocked = false")
    mei.clock.fast_forward("06:00")
    expect(mei.locator("#here summary")).to_have_text("1 here")


def test_a_hidden_tab_still_follows_and_one_that_wakes_with_a_dead_socket_catches_up(live_cast, mei):
    cast = live_cast
    open_table(mei, cast)
    mei.evaluate(SET_HIDDEN, True)
    expect(mei.locator("#here")).to_be_hidden()
    cast.gm.do(cast.campaign, "say", text="while hidden")
    logged(mei, "while hidden")

    mei.evaluate("sockets.forEach((socket) => socket.silent = true)")
    cast.gm.do(cast.campaign, "say", text="while asleep")
    mei.evaluate(SET_HIDDEN, False)
    logged(mei, "while asleep")
    expect(mei.locator("#here summary")).to_have_text("1 here")
