"""A GM who runs an evening from its notes gets back to their place with one tap."""

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize("phone", [False, True])
def test_one_tap_leads_from_a_map_to_the_paragraph_that_was_being_read(live_cast, visit, phone):
    cast = live_cast
    body = "\n\n".join(f"Step {number}." for number in range(80))
    page = cast.gm.post(f"{cast.campaign}pages/", title="Tonight", body=body)["id"]
    scene = cast.gm.post(f"{cast.campaign}scenes/", title="Square", notes=page)["id"]
    cellar = cast.gm.post(f"{cast.campaign}maps/", name="Cellar")["id"]
    cast.gm.do(f"{cast.campaign}stage/", "show", scene=scene)
    gm = visit(f"{cast.campaign}table/", cast.gm, phone=phone)
    if phone:
        gm.locator(".tabs [data-shows=panel]").click()
    step = gm.locator("#live-notes p", has_text="Step 50.")
    expect(step).to_be_visible()
    step.evaluate("step => step.scrollIntoView({ block: 'center' })")
    expect(step).to_be_in_viewport()
    # Two frames later, the browser has told the page of the scroll.
    gm.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=cellar)
    expect(gm.locator("main[data-exploring]")).to_be_attached()
    expect(step).to_have_count(0)
    gm.locator(".tabs" if phone else "#actions").get_by_role("button", name="Notes").click()
    expect(step).to_be_in_viewport()

    later = cast.gm.post(f"{cast.campaign}pages/", title="Later", body=body.replace("Step", "Turn"))["id"]
    inn = cast.gm.post(f"{cast.campaign}scenes/", title="Inn", notes=later)["id"]
    cast.gm.do(f"{cast.campaign}stage/", "show", scene=inn)
    beginning = gm.locator("#live-notes p", has_text="Turn 0.")
    expect(beginning).to_be_attached()
    if not phone:
        expect(beginning).to_be_in_viewport()
