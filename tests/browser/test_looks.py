"""Each game's look, and names that have no spaces."""

import pytest

from rules.registry import GAMES
from tests.browser.axe import serious_violations
from tests.browser.test_access import OVERFLOW
from tests.cast import at

GROUND = "getComputedStyle(document.body).backgroundColor"
LONG_NAME = "W" * 80


def test_the_six_looks_differ_and_each_has_enough_contrast(live_cast, visit):
    page = visit("", live_cast.gm)
    grounds = set()
    for system in GAMES:
        page.goto(f"/campaigns/{live_cast.gm.post('campaigns/', system=system, demo=True)['id']}/table/")
        for theme in ("dark", "light"):
            page.emulate_media(media="screen", color_scheme=theme)
            grounds.add(page.evaluate(GROUND))
            assert serious_violations(page) == [], (system, theme)
    assert len(grounds) == 6


@pytest.mark.parametrize("system", GAMES)
def test_a_long_name_with_no_spaces_makes_no_page_scroll_sideways(live_cast, visit, system):
    gm = live_cast.gm
    here = f"campaigns/{gm.post('campaigns/', system=system, demo=True)['id']}/"
    gm.patch(here, name=LONG_NAME)
    characters = [row["id"] for row in gm.get(f"{here}characters/")["results"]]
    for character in characters:
        gm.patch(at(character), name=LONG_NAME)
    gm.do(here, "say", text=LONG_NAME, character=characters[0])
    written = gm.post(f"{here}pages/", title=LONG_NAME, body=LONG_NAME, tags=[LONG_NAME[:30]])["id"]
    parts = ["", "table/", "screen/", "characters/", "members/", "log/", "stash/", "journal/", "search/?q=WWW"]
    page = visit("", gm, phone=True)
    too_wide = []
    for path in ["", at(characters[0]), f"pages/{written}/", *(here + part for part in parts)]:
        page.goto(f"/{path}")
        if page.evaluate(OVERFLOW) > 0:
            too_wide.append(path)
    assert too_wide == []
