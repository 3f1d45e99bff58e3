from playwright.sync_api import expect

from accounts.models import User
from tests.browser.acts import dialog, press, sheet_menu
from tests.cast import Cast, at


def seated(page):
    return page.url.split("/")[-2]


def test_a_guest_makes_a_character_alone_and_plays_it_at_two_tables(visit):
    first, second = Cast("infinity"), Cast("infinity")
    second.gm.patch(second.campaign, name="第二桌")
    User.objects.filter(id=first.mei.user.id).update(guest=True)
    mei = visit("", first.mei, phone=True)
    press(mei, "Make a character")
    press(dialog(mei), "Terror Infinity")
    press(mei, "Make one for me")
    mei.get_by_label("Character's name").fill("旅人")
    press(mei, "Finish")

    press(mei, "Bring to a table")
    press(dialog(mei), "篝火之夜")
    expect(mei.get_by_text("Played by mei")).to_be_visible()
    at_the_table = seated(mei)
    first.gm.patch(at(at_the_table), name="老兵")
    sheet_menu(mei, "Portrait and more")
    press(dialog(mei), "Keep it among my own characters")
    mei.wait_for_url(lambda url: at_the_table not in url)

    sheet_menu(mei, "Earlier versions")
    expect(dialog(mei)).to_contain_text("Before 篝火之夜")
    mei.keyboard.press("Escape")
    press(mei, "Bring to a table")
    press(dialog(mei), "第二桌")
    expect(mei.get_by_text("Played by mei")).to_be_visible()
    assert [each["name"] for each in second.gm.get(f"{second.campaign}characters/")["results"]] == ["老兵"]
