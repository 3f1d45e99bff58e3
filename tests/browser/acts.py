"""What a person does on a page."""

from contextlib import contextmanager

from playwright.sync_api import expect

NOTE_THE_ANSWER = """() => {
  const root = document.documentElement;
  root.removeAttribute("data-answered");
  document.addEventListener("sent", () => root.setAttribute("data-answered", ""), { once: true });
}"""


def press(scope, name):
    scope.get_by_role("button", name=name).first.click()


def use_tool(gm, name):
    """Presses a button in the GM's menu of tools."""
    gm.locator(".toolbox > summary").click()
    press(gm.locator(".toolbox"), name)


def choose(scope, name):
    scope.get_by_role("radio", name=name).first.check()


def unfold(scope, summary):
    scope.locator("summary", has_text=summary).first.click()


def dialog(page):
    expect(page.locator("dialog")).to_be_visible()
    return page.locator("dialog")


def closed(page):
    expect(page.locator("dialog")).to_be_hidden()


@contextmanager
def answered(page):
    """Waits until the page has the answer to the command that the block sends. Its live update may come sooner."""
    page.evaluate(NOTE_THE_ANSWER)
    yield
    expect(page.locator("html")).to_have_attribute("data-answered", "")


def start_demo(page, system):
    """Starts a demo from the home page of someone who already has a campaign."""
    press(page, "New campaign")
    unfold(dialog(page), "Try a demo")
    page.locator(f"button[hx-vals*=opening][hx-vals*={system}]").click()


def logged(page, text):
    expect(page.locator("#live-log")).to_contain_text(text)


def booked(page, text):
    """As `logged`, for the tab of bookkeeping, even in a pane that a phone is not showing."""
    page.locator("[data-opens=game]").dispatch_event("click")
    logged(page, text)


def tab(page, name):
    page.locator(".channels").get_by_role("button", name=name).click()


def compose(page, text):
    """Leaves `text` in an input method, not yet confirmed."""
    session = page.context.new_cdp_session(page)
    session.send("Input.imeSetComposition", {"text": text, "selectionStart": len(text), "selectionEnd": len(text)})
    return session


def edit_sheet(page):
    """Turns a sheet's Edit mode on, or off again."""
    page.locator("#edit-sheet").click()


def sheet_tab(page, name):
    page.locator(".sheet-tabs").get_by_role("button", name=name).click()


def sheet_menu(page, name):
    page.locator(".sheet-tools summary").click()
    press(page.locator(".sheet-tools"), name)


def open_gauge(page, gauge_id):
    page.locator(f".sheet-gauge.{gauge_id} summary").click()
