"""What a person does on a page."""

from playwright.sync_api import expect


def press(scope, name):
    scope.get_by_role("button", name=name).first.click()


def choose(scope, name):
    scope.get_by_role("radio", name=name).first.check()


def unfold(scope, summary):
    scope.locator("summary", has_text=summary).first.click()


def dialog(page):
    expect(page.locator("dialog")).to_be_visible()
    return page.locator("dialog")


def closed(page):
    expect(page.locator("dialog")).to_be_hidden()


def logged(page, text):
    expect(page.locator("#live-log")).to_contain_text(text)
