"""From a server that has never been used to the end of a fight."""

import re

from playwright.sync_api import expect

from accounts import links
from tests.browser.acts import booked, choose, closed, dialog, press, unfold


def join_and_roll(visit, invitation, name, archetype, weapon):
    phone = visit(invitation, phone=True, locale="zh-TW")
    phone.get_by_label("在桌上使用的名字").fill(f"{name}的玩家")
    press(phone, "加入")
    phone.get_by_role("link", name="建立角色").click()
    choose(phone, archetype)
    press(phone, "下一步")
    press(phone, "擲骰決定素質")
    expect(phone.locator(".creation-values")).to_contain_text("耐久")
    expect(phone.locator(".creation-values")).not_to_contain_text("≈")
    press(phone, "下一步")
    choose(phone, weapon)
    press(phone, "命名")
    phone.get_by_label("角色名字").fill(name)
    phone.get_by_role("button", name="完成", exact=True).click()
    expect(phone.locator("#live-body")).to_contain_text(weapon)
    phone.get_by_role("link", name="桌面").click()
    return phone


def roll_initiative(phone, face):
    panel = phone.locator("#live-panel")
    unfold(panel, "實體骰")
    panel.get_by_label("依序輸入骰值").fill(f"{face} {face} {face}")
    press(panel, "擲先攻")
    expect(panel.get_by_role("button", name="擲先攻")).to_be_hidden()


def attack(phone, faces):
    expect(phone.locator("#live-call")).to_contain_text("輪到你了")
    expect(phone).to_have_title(re.compile("^● 輪到你了"))
    panel = phone.locator("#live-panel")
    choose(panel, "Mad porter 1")
    unfold(panel, "實體骰")
    panel.locator(".attack [name=faces]").fill(faces)
    press(panel, "擲骰攻擊")
    expect(phone.locator("#toast")).to_contain_text("攻擊Mad porter 1")
    expect(panel.get_by_role("button", name="擲骰攻擊")).to_be_hidden()


def gm_ends_turn_of(gm, name):
    expect(gm.locator("#live-title")).to_have_text(f"{name}'s turn")
    press(gm, "End the turn")


def test_a_gm_and_two_players_fight_two_rounds_with_an_undo_and_never_reload(visit):
    gm = visit(links.issue_first_start_link())
    gm.get_by_label("User name").fill("gm")
    gm.get_by_label("Password").fill("a long phrase")
    press(gm, "Make the account")
    press(gm, "New campaign")
    gm.get_by_label("Campaign name").fill("篝火之夜")
    press(gm, "Start the campaign")
    gm.get_by_role("link", name="Invite players").click()
    press(gm, "Make a link")
    invitation = gm.get_by_label("Link", exact=True).input_value()
    mei = join_and_roll(visit, invitation, "千代", "學者", "騎兵軍刀")
    jun = join_and_roll(visit, invitation, "阿岳", "孤兒", "蒸氣轉輪銃")
    expect(gm.locator("#live-members")).to_contain_text("阿岳的玩家")

    gm.get_by_role("link", name="Table").click()
    press(gm, "New encounter")
    dialog(gm).get_by_label("Name").fill("車站")
    press(gm, "Make the encounter")
    gm.wait_for_url("**/encounters/*/")
    loads = []
    for page in (gm, mei, jun):
        page.wait_for_load_state()
        page.on("load", loads.append)

    press(gm, "Add foes or characters")
    choose(dialog(gm), "Mad porter")
    press(gm, "Add the foes")
    closed(gm)
    press(gm.locator(".panes"), "Mad porter 1")
    dialog(gm).get_by_label("Initiative").fill("-5")
    gm.keyboard.press("Enter")
    booked(gm, "initiative to -5")
    gm.keyboard.press("Escape")
    roll_initiative(mei, 20)
    roll_initiative(jun, 5)
    press(gm, "Start the fight")

    expect(gm.locator(".phases [aria-current]")).to_have_text("Stances")
    unfold(gm, "Queue a stance for all foes")
    press(gm, "Queue it for all foes")
    for phone in (mei, jun):
        choose(phone, "強攻")
        press(phone.locator("#live-panel"), re.compile("^(宣言|提早宣言)$"))
    porter = gm.locator(".combatant", has_text="Mad porter 1").last
    attack(mei, "13 13 13 4")
    expect(porter).to_contain_text("18/22")
    press(mei, "結束回合")
    attack(jun, "19 19 19 3")
    expect(porter).to_contain_text("12/22")

    gm.keyboard.press("z")
    expect(porter).to_contain_text("18/22")
    attack(jun, "1 1 1")
    press(jun, "結束回合")
    gm_ends_turn_of(gm, "Mad porter 1")
    press(gm, "Next round")

    for phone in (mei, jun):
        press(phone, "同上一輪：強攻")
    expect(gm.locator("#live-title")).to_have_text("Mad porter 1 declares")
    gm.keyboard.press("n")
    attack(mei, "14 14 14 8")
    expect(porter).to_contain_text("Leg wound")
    press(mei, "結束回合")
    gm_ends_turn_of(gm, "阿岳")
    gm_ends_turn_of(gm, "Mad porter 1")
    booked(jun, "第 2 輪終了")

    press(gm, "End the fight")
    for page in (gm, mei, jun):
        expect(page.locator("#live-panel tr", has_text="千代")).to_contain_text(re.compile(r"2/2\s*12"))
    expect(porter).not_to_contain_text("Leg wound")
    expect(
        mei.locator(".combatant", has=mei.get_by_role("link", name="Mad porter 1", include_hidden=True)).locator(
            ".gauge"
        )
    ).to_have_count(0)
    assert loads == []
