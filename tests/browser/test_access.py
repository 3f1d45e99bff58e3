"""By screen reader, by keyboard, and on the narrowest phone."""

import io
import json
import re
from urllib.parse import urljoin

import pytest
from PIL import Image
from playwright.sync_api import expect

from accounts.models import User
from rules.registry import GAMES
from tests.browser.acts import booked, closed, dialog, logged
from tests.browser.axe import serious_violations
from tests.cast import at

OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


def faults(page, where, scope=None):
    violations = serious_violations(page, scope)
    serious = [(where, violation["id"], violation["nodes"][0]["html"][:120]) for violation in violations]
    return serious + [(where, "wider than the screen")] * (page.evaluate(OVERFLOW) > 0)


def dialog_faults(page, opened):
    found = []
    for button in page.locator("[aria-haspopup=dialog]").all():
        kind = re.sub(r"\b[a-z2-9]{16}\b|\?.*|(library|lines)/.*", r"\1", button.get_attribute("hx-get"))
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


def test_axe_finds_a_button_without_a_name_on_a_page_that_it_has_seen_before(visit):
    page = visit("sign-in/")
    assert faults(page, "sign-in") == []
    page.evaluate("document.querySelector('main').append(document.createElement('button'))")
    assert ("sign-in", "button-name", "<button></button>") in faults(page, "sign-in")


def newer_pages(cast, system):
    """The pages of a demo as it opens, and the sheet of a character that was kept from it."""
    here = f"campaigns/{cast.gm.post('campaigns/', system=system, demo=True, opening=True)['id']}/"
    cast.mei.post(f"invites/{cast.gm.post(f'{here}invites/')['code']}/accept/")
    hero = cast.gm.get(f"{here}characters/")["results"][0]["id"]
    cast.mei.do(at(hero), "claim")
    parts = ["table/", "storage/"]
    if system == "alpha":
        cast.gm.do(f"{here}stage/", "show_route")
        parts += [f"route/places/{cast.gm.get(f'{here}route/')['at']}/market/"]
    if system == "infinity":
        parts += ["catalogue/", "film/"]
    return [here + part for part in parts], at(cast.mei.post(f"{at(hero)}keep/")["id"])


@pytest.mark.parametrize(("system", "theme", "width"), [("alpha", "light", 768), ("infinity", "dark", 360)])
def test_nor_on_the_stage_the_route_the_catalogue_or_a_persons_own_pages(live_cast, visit, system, theme, width):
    User.objects.filter(id=live_cast.mei.user.id).update(owner=True)
    paths, own = newer_pages(live_cast, system)
    found, opened = [], set()
    for person, theirs in ((live_cast.gm, paths), (live_cast.mei, ["", own, "server/"])):
        page = visit("", person, color_scheme=theme)
        page.set_viewport_size({"width": width, "height": 800})
        for path in theirs:
            page.goto(f"/{path}")
            found += faults(page, path) + dialog_faults(page, opened)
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


def test_the_site_can_sit_on_a_home_screen(visit):
    page = visit("sign-in/", phone=True)
    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert (manifest["errors"], manifest["manifest"]["display"]) == ([], "kStandalone")
    assert page.request.get(manifest["url"]).headers["content-type"] == "application/manifest+json"
    for icon in json.loads(manifest["data"])["icons"]:
        picture = Image.open(io.BytesIO(page.request.get(urljoin(manifest["url"], icon["src"])).body()))
        assert "{}x{}".format(*picture.size) == icon["sizes"]
