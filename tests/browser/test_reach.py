"""The members page follows the tunnel."""

from playwright.sync_api import expect

from tests.campaigns.membership.test_reach import share_at


def test_the_verdict_and_the_links_follow_the_tunnel_without_a_reload(live_cast, visit, monkeypatch):
    share_at(monkeypatch, "a.example", is_up=False)
    gm = visit(f"{live_cast.campaign}members/", live_cast.gm)
    expect(gm.locator("#reach")).to_contain_text("do not work from outside")

    share_at(monkeypatch, "b.example")
    expect(gm.locator("#reach")).to_contain_text("work from anywhere", timeout=20_000)
    link = gm.locator(f"#link-{live_cast.code}")
    expect(link).to_have_value(f"https://b.example/join/{live_cast.code}/?openExternalBrowser=1")
