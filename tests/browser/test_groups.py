"""The GM splits the party, plays with each group in turn, and brings it together again."""

from playwright.sync_api import expect

from tests.browser.pointing import centre
from tests.browser.test_board import stands
from tests.combat.board.maps import ROOM


def test_the_gm_drags_a_scout_away_speaks_to_each_group_and_lets_them_share(live_cast, visit):
    cast = live_cast
    scout = cast.hero(cast.mei, "Scout")
    cast.hero(cast.jun, "Guard")
    cast.hero(name="Porter")
    gm, mei, jun = (visit(f"{cast.campaign}table/", person) for person in (cast.gm, cast.mei, cast.jun))
    bar, dialog, box = gm.locator("#live-groups"), gm.locator("#dialog"), gm.locator("#chat textarea")
    chosen, audience = bar.locator("[aria-pressed=true]"), gm.locator("#chat option[value=main]")

    with gm.expect_response("**/groups.js") as script:
        gm.locator(".toolbox > summary").click()
        gm.get_by_role("button", name="Split the party").click()
    gm.evaluate("address => import(address).then(() => {})", script.value.url)
    expect(dialog.locator(".arranging")).to_have_css("display", "grid")
    dialog.locator(".mover", has_text="Scout").drag_to(dialog.locator("#split"))
    expect(dialog.locator("#split .mover")).to_contain_text("Scout")
    dialog.get_by_label("A new group").fill("Cellar")
    dialog.get_by_role("button", name="Split off").click()
    expect(chosen).to_contain_text("Cellar")
    expect(audience).to_have_text("To: Cellar")
    expect(dialog).to_be_hidden()

    # A tick and a button do what dragging does.
    bar.get_by_role("button", name="Arrange").click()
    dialog.get_by_label("Porter").check()
    cellar = dialog.get_by_role("region", name="Cellar")
    cellar.get_by_role("button", name="Move to this group").click()
    expect(cellar).to_contain_text("Porter")
    gm.keyboard.press("Escape")
    expect(dialog).to_be_hidden()
    expect(mei.locator("#live-groups .names")).to_have_text("ScoutPorter")

    jun.locator("#chat textarea").fill("Anyone there?")
    jun.keyboard.press("Enter")
    expect(bar.get_by_role("button", name="The rest")).to_contain_text("Waiting: 1")
    expect(gm.locator("#live-log")).not_to_contain_text("Anyone there?")

    # A line that is held up keeps its group, and a draft waits for its own.
    gm.route("**/say/", lambda route: route.abort())
    box.fill("It is dark")
    box.press("Enter")
    expect(gm.locator("#outbox")).to_contain_text("To: Cellar")
    box.fill("Half a thought")
    box.blur()
    gm.keyboard.press("1")
    expect(gm.locator("#live-log")).to_contain_text("Anyone there?")
    expect(box).to_have_value("")
    gm.unroute("**/say/")
    expect(mei.locator("#live-log")).to_contain_text("It is dark")
    assert "It is dark" not in cast.said(cast.jun)
    gm.keyboard.press("2")
    expect(box).to_have_value("Half a thought")

    # The page's other buttons act in the chosen group too, even after a reload.
    cast.gm.post(f"{cast.campaign}scenes/", title="Vault")
    cast.jun.do(cast.campaign, "say", text="Still here")
    # A page saves the marks of the one before it, and neither has read the other group's line.
    for _ in range(2):
        gm.reload()
        expect(chosen).to_contain_text("Cellar")
    gm.get_by_role("button", name="Put it on").click()
    expect(mei.locator("#live-strip")).to_contain_text("Vault")
    assert cast.jun.get(f"{cast.campaign}stage/")["scene"] is None
    assert cast.gm.get(f"{cast.campaign}unread/")["count"] > 0

    # A pick on a map is answered for the group that the GM has turned to.
    map_id = cast.gm.post(f"{cast.campaign}maps/", name="Tunnels")["id"]
    cast.gm.do(f"maps/{map_id}/", "set_board", **ROOM)
    gm.get_by_role("listitem").filter(has_text="Tunnels").get_by_role("button", name="Put it on").click()
    expect(gm.get_by_text("Pick the cell where the party arrives.")).to_be_visible()
    gm.mouse.click(*centre(gm, (2, 4)))
    gm.get_by_role("button", name="Put the party here").click()
    stands(mei, scout, (2, 4))

    bar.get_by_role("button", name="Rejoin").click()
    dialog.get_by_label("Yes.").check()
    dialog.get_by_role("button", name="Rejoin").click()
    expect(jun.locator("#live-log")).to_contain_text("It is dark")
    expect(audience).to_have_text("To everyone")
    expect(mei.locator("#live-groups")).to_be_empty()
