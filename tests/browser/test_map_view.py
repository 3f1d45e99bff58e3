"""Which part of a map is in view."""

from playwright.sync_api import expect


def test_a_fights_map_is_where_it_was_after_a_look_at_the_stage(live_cast, visit):
    demo = {"system": "alpha", "demo": True}
    reply = live_cast.gm.request("post", "campaigns/", demo, **{"Accept-Language": "zh-TW"})
    gm = visit(f"campaigns/{reply.json()['id']}/table/", live_cast.gm, locale="zh-TW")
    active_token = gm.locator("#map .token.current")
    expect(gm.locator("#map[viewBox]")).to_be_visible()

    gm.get_by_role("button", name="舞台").click()
    expect(active_token).to_have_count(0)
    gm.get_by_role("button", name="戰況").click()
    expect(active_token).to_be_visible()
    token, clearing = active_token.bounding_box(), gm.locator("#clearing").bounding_box()
    for start, size in (("x", "width"), ("y", "height")):
        assert clearing[start] + token[size] < token[start] < clearing[start] + clearing[size] - token[size]
