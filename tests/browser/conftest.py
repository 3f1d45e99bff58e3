import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import CHROMIUM

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--no-proxy-server"]
LAPTOP = {"viewport": {"width": 1440, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}

# Playwright is quicker than any person, in two ways that a page would notice.
HUMAN_PACE = """
// It would use a control before the page's scripts have run. It waits for one that is inside something disabled.
new MutationObserver((_, observer) => {
  document.documentElement.setAttribute("aria-disabled", "true");
  observer.disconnect();
}).observe(document, { childList: true });
addEventListener("DOMContentLoaded", () => document.documentElement.removeAttribute("aria-disabled"));

// Its next tap can come so soon that the page takes it for half of a double tap, so each is dated a second later.
let delay = 0;
addEventListener("click", (click) => {
  if (!click.isTrusted) return;
  delay += 1000;
  Object.defineProperty(click, "timeStamp", { value: click.timeStamp + delay });
}, true);
"""

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def visit(chromium, site):
    """Opens a path in a browser of its own. A script error or a breach of the CSP on any page fails the test."""
    contexts, faults = [], []

    def open_page(path, person=None, phone=False, **options):
        contexts.append(context := chromium.new_context(base_url=site, **(PHONE if phone else LAPTOP), **options))
        context.set_default_timeout(15_000)
        context.add_init_script(HUMAN_PACE)
        if person:
            context.add_cookies([{"name": "alpha_session", "value": person.browser.session.session_key, "url": site}])
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.goto(path if "://" in path else f"/{path.lstrip('/')}")
        if page.locator("body[data-socket]").count():
            page.wait_for_selector("body[data-connection=live]")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
