"""By screen reader, by keyboard, and on the narrowest phone."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from rules.registry import GAMES
from tests.browser.acts import booked, closed, dialog, logged
from tests.cast import at

OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


def faults(page, where, scope=None):
    violations = Axe().run(page, scope).response["violations"]
    serious = [
        (where, each["id"], each["nodes"][0]["html"][:120])
        for each in violations
        if each["impact"] in ("serious", "critical")
    ]
    return serious + [(where, "wider than the screen")] * (page.evaluate(OVERFLOW) > 0)


def dialog_faults(page, opened):
    found = []
    for button in page.locator("[aria-haspopup=dialog]").all():
        kind = re.sub(r"\b[a-z2-9]{16}\b|\?.*|(breakdown|library|lines)/.*", r"\1", button.get_attribute("hx-get"))
        if kind not in opened:
            opened.add(kind)
            button.dispatch_event("click")
            dialog(page)
            found += faults(page, kind, "dialog")
            page.keyboard.press("Escape")
            closed(page)
    return found


@pytest.mark.parametrize(
    ("system", "theme", "phone"), list(zip(GAMES, ["dark", "light", "light"], [False, True, False], strict=True))
)
def test_axe_finds_nothing_serious_on_any_page_or_dialog(live_cast, visit, system, theme, phone):
    gm, mei = live_cast.gm, live_cast.mei
    here = f"campaigns/{gm.post('campaigns/', system=system, demo=True)['id']}/"
    code, hero = gm.post(f"{here}invites/")["code"], gm.get(f"{here}characters/")["results"][0]["id"]
    mei.post(f"invites/{code}/accept/")
    mei.do(at(hero), "claim")
    mei.patch(at(hero), name="名" * 40)
    written = f"pages/{gm.get(f'{here}pages/')['results'][-1]['id']}/"
    parts = ["", "table/", "screen/", "characters/new/", "rules/", "library/effects/"]
    paths = [at(hero), *(here + part for part in parts)]
    if system == "alpha":
        parts = [
            "characters/",
            "members/",
            "log/",
            "stash/",
            "journal/",
            "journal/new/",
            "search/?q=a",
            "imports/",
            "settings/",
        ]
        paths += ["", "account/", "tokens/", written, f"{written}history/", *(here + part for part in parts)]
    page, found, opened = visit("", gm, phone, color_scheme=theme), [], set()
    for path in paths:
        page.goto(f"/{path}")
        found += faults(page, path) + dialog_faults(page, opened)
    player = visit(f"{here}table/", mei, phone=True, color_scheme="light" if theme == "dark" else "dark")
    found += faults(player, "a player's table")
    stranger = visit("sign-in/", phone=True, color_scheme=theme)
    for path in (
        "/sign-in/",
        f"/join/{code}/",
        "/join/spent/",
        "/nothing/",
        mei.post(f"{at(hero)}link/")["url"].removeprefix("http://testserver"),
    ):
        stranger.goto(path)
        found += faults(stranger, path)
    assert found == []


def tab_to(page, name):
    for _ in range(80):
        page.keyboard.press("Tab")
        if name in page.evaluate("document.activeElement.matches('button') ? document.activeElement.innerText : ''"):
            return page.keyboard.press("Enter")
    pytest.fail(f"Tab never reaches {name}")


def test_a_whole_round_is_run_by_keyboard(live_cast, visit):
    hero, foe = live_cast.hero(live_cast.mei, AGI=99, INS=1, RSN=1), live_cast.foe(VIT=99)
    live_cast.prepare(hero, foe)
    gm, mei = (visit(f"{live_cast.campaign}table/", each) for each in (live_cast.gm, live_cast.mei))
    gm.keyboard.press("n")
    expect(mei.locator(".call")).to_contain_text("Your declaration")
    tab_to(mei, "Declare")
    expect(gm.locator("#live-title")).to_have_text("Brute declares")
    gm.keyboard.press("n")
    expect(mei.locator(".call")).to_contain_text("Your turn")
    tab_to(mei, "Roll")
    logged(mei, "attacks Brute")
    tab_to(mei, "End the turn")
    expect(gm.locator("#live-title")).to_have_text("Brute's turn")
    gm.keyboard.press("r")
    logged(gm, "Brute attacks")
    for next_step in ("End of round 1", "Round 2"):
        gm.keyboard.press("n")
        booked(gm, next_step)
