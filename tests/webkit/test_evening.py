from selenium.webdriver import Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By

from tests.browser.pointing import TO_SCREEN
from tests.cast import at
from tests.combat.board.maps import lay
from tests.waiting import eventually

RECORD_ERRORS = "window.errors = []; addEventListener('error', (event) => errors.push(event.message))"
ON_SCREEN = f"return ({TO_SCREEN})(arguments)"
COUNT_ANSWERS = "window.answers = 0; document.addEventListener('sent', () => answers++)"


def find(page, selector):
    return page.find_element(By.CSS_SELECTOR, selector)


def press(page, name):
    def shown():
        buttons = page.find_elements(By.XPATH, f"//button[contains(., '{name}')]")
        return next((each for each in buttons if each.is_displayed()), None)

    eventually(shown)
    page.execute_script("arguments[0].scrollIntoView({block: 'center'})", shown())
    shown().click()


def click_cell(page, x, y):
    actions = ActionBuilder(page)
    actions.pointer_action.move_to_location(*map(round, page.execute_script(ON_SCREEN, x + 0.5, y + 0.5))).click()
    actions.perform()


def go(page, address):
    page.get(address)
    find(page, "body[data-connection=live]")
    page.execute_script(RECORD_ERRORS)
    page.execute_script(COUNT_ANSWERS)


def check_sound(page):
    overflow = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
    assert page.execute_script(f"return [errors, {overflow}]") == [[], 0]


def test_a_player_talks_in_a_scene_moves_attacks_and_edits_their_sheet(live_cast, site, webkit):
    cast, page = live_cast, webkit
    page.get(f"{site}/sign-in/")
    page.add_cookie({"name": "alpha_session", "value": cast.mei.browser.session.session_key, "path": "/"})
    go(page, f"{site}/{cast.campaign}table/")
    # Only the socket says who is here.
    find(page, "#here:not([hidden])")
    scene = cast.gm.post(f"{cast.campaign}scenes/", title="灰燼鎮", backdrop="town")["id"]
    cast.gm.do(f"{cast.campaign}stage/", "show", scene=scene)
    find(page, ".backdrop")
    find(page, "#chat textarea").send_keys("Who goes there?", Keys.ENTER)
    eventually(lambda: "Who goes there?" in find(page, "#live-log").text)
    check_sound(page)

    hero, foe = lay(cast)
    cast.gm.do(f"{cast.campaign}stage/", "turn_to_play")
    go(page, f"{site}/{cast.campaign}table/")
    press(page, "Board")
    press(page, "Open the door")
    find(page, f'#map .token[data-key="{foe}"]')
    click_cell(page, 7, 4)
    find(page, "#picked button")
    assert find(page, "#map").rect["height"] == find(page, "main").rect["height"]
    press(page, "Move here")
    find(page, f'#map .token[data-key="{hero}"][x="7"]')
    # The answer to a move clears the pick, and may come after the token has moved.
    eventually(lambda: page.execute_script("return answers") == 2)
    click_cell(page, 9, 4)
    press(page, "Attack…")
    press(page, "Roll the attack")
    eventually(lambda: any("阿明 attacks Brute" in line for line in cast.said()))
    check_sound(page)

    go(page, f"{site}/{at(hero)}")
    find(page, "#edit-sheet").click()
    field = find(page, 'input[name^="sheet.stats.PHY"]')
    field.send_keys(Keys.END, Keys.BACKSPACE, "2", Keys.TAB)
    eventually(lambda: cast.gm.get(at(hero))["sheet"]["stats"]["PHY"] == 12)
    check_sound(page)
