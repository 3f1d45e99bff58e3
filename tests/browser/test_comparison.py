"""A GM tries a change on the Compare page, plays it against a foe, and saves it."""

from playwright.sync_api import expect


def test_a_change_is_tried_played_stopped_and_saved(visit, cast):
    page = visit(f"{cast.campaign}compare/", cast.gm, phone=True)
    health = page.locator("[data-chart=derived-HP]")
    expect(health).to_contain_text("19.0")
    expect(page.locator("#how-made")).to_contain_text("no dice of their own: Engine-smith")

    page.locator("[hx-vals*=formulas]").click()
    page.fill("[name='formulas.HP']", "{NOPE}")
    page.get_by_role("button", name="Try this change").click()
    expect(page.locator("[name='formulas.HP']")).to_have_attribute("aria-invalid", "true")
    page.fill("[name='formulas.HP']", "10+{VIT}")
    page.get_by_role("button", name="Try this change").click()
    expect(health.locator(".strip.changed").last).to_contain_text("21.0")
    page.reload()
    expect(page.locator("#unsaved-changes")).to_contain_text("Formulas")
    expect(health.locator(".strip.changed").last).to_contain_text("21.0")
    assert cast.gm.get(f"{cast.campaign}ruleset/")["formulas"]["HP"] == "5+{VIT}"
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    # The second batch is never answered, so the run cannot end before it is stopped.
    page.route("**/fights/", lambda route: "tally" in route.request.post_data or route.continue_())
    page.get_by_label("Against a foe").first.check()
    page.select_option("[name=fights]", "2000")
    page.get_by_role("button", name="Play it out").click()
    expect(page.locator("#next-batch.htmx-request progress")).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("button", name="Play the rest")).to_be_focused()
    with page.expect_request("**/fights/") as resumed:
        page.get_by_role("button", name="Play the rest").click()
    # With a key, the server would take this for a repeat of the batch that was abandoned.
    assert "idempotency-key" not in resumed.value.headers
    expect(page.locator("#duels .strip.changed").first).to_contain_text("%")

    with page.expect_navigation():
        page.get_by_role("button", name="Save as house rules").click()
    expect(page.locator("#unsaved-changes")).to_have_count(0)
    expect(health).to_contain_text("24.0")
    assert cast.gm.get(f"{cast.campaign}ruleset/")["formulas"]["HP"] == "10+{VIT}"
