from playwright.sync_api import expect

from tests.browser.acts import choose, logged
from tests.browser.pointing import on_screen
from tests.combat.board.maps import lay
from tests.nginx import nginx


def test_behind_an_nginx_that_buffers_a_change_and_a_ping_arrive_without_polling(live_cast, site, tmp_path, visit):
    cast = live_cast
    lay(cast)
    with nginx(site, tmp_path) as proxy:
        gm, jun = (visit(f"{proxy}/healthz", each, ignore_https_errors=True) for each in (cast.gm, cast.jun))
        for page in (gm, jun):
            # No poll is answered, so all that the page learns comes by its socket.
            page.route("**/live/**", lambda route: route.abort())
            page.goto(f"{proxy}/{cast.fight}")
        expect(jun.locator("#here summary")).to_have_text("2 here")
        gm.get_by_label("Chat or dice").fill("through the proxy")
        gm.get_by_label("Chat or dice").press("Enter")
        logged(jun, "through the proxy")
        choose(gm, "Ping")
        gm.mouse.click(*on_screen(gm, 4.5, 3.5))
        expect(jun.locator("#map .ping")).to_contain_text("gm")
