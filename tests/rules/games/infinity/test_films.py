import pytest

from rules.games.infinity.films import film_of, show_film
from tests.rules.table import MEI, refused


@pytest.fixture
def mission(whole):
    whole.do("begin_film", title="霧港")

    def add(name, reward, done=True, earners=None, **fields):
        key = whole.do("add_mission", name=name, reward=reward, **fields)["mission"]
        whole.do("edit_mission", mission=key, done=done, earners=earners)
        return key

    return add


def test_one_return_pays_each_survivor_for_what_was_done(whole, mission):
    hero, genius, dead = whole.person(by=MEI), whole.person(intelligence=11), whole.person(sheet={"dead": True})
    mission("活到天亮", "D+1000")
    mission("救出船長", "C+500", done=False)
    mission("找到燈", "200", earners=[genius])
    whole.do("return_home")
    assert [whole.balance(each) for each in (hero, genius, dead)] == ["D+1000+10XP", "D+1200+16XP", "0"]
    assert {line.film for line in whole[hero].sheet.ledger.lines} == {"霧港"}
    with refused("no_film"):
        whole.do("return_home")


def test_a_mistyped_mission_is_put_right(whole, mission):
    hero, key = whole.person(), mission("活到天量", "D+100")
    whole.do("edit_mission", mission=key, name="活到天亮", reward="d + 1000")
    with refused("ledger_full"):
        whole.do("edit_mission", mission=key, reward="9999999")
    whole.do("return_home", xp=0)
    assert (whole.balance(hero), film_of(whole.play()).missions[0].name) == ("D+1000", "活到天亮")


def test_a_penalty_takes_no_more_than_there_is(whole, mission):
    hero = whole.person(sheet={"points": 300})
    mission("洩漏主神", "-500")
    whole.do("return_home", xp=0)
    assert whole.balance(hero) == "0"


def test_a_secret_mission_is_told_only_if_it_was_done(whole, mission):
    whole.person(by=MEI)
    mission("做到的", "100", secret=True)
    mission("沒做的", "100", secret=True, done=False)
    assert show_film(film_of(whole.play()), MEI).missions == ()
    whole.do("return_home")
    assert [each.name for each in show_film(film_of(whole.play()), MEI).missions] == ["做到的"]
    assert "沒做的" not in "".join(whole.sentences(MEI))


def test_the_lord_god_sells_and_repairs_only_between_films(whole, mission):
    hero = whole.person("19P 1A", by=MEI, sheet={"points": 1000})
    rope = whole.stock({"name": "繩", "tiers": [{"price": "5"}]})
    for command, fields in (("buy_entry", {"entry": rope}), ("repair", {})):
        with refused("film_is_running"):
            whole.do(command, hero, MEI, **fields)
    whole.do("return_home", xp=0)
    whole.do("buy_entry", hero, MEI, entry=rope)
    whole.do("repair", hero, MEI)
    assert whole.balance(hero) == "795"


def test_nobody_returns_from_the_middle_of_a_fight_and_no_player_ends_a_film(whole, mission):
    whole.start(whole.person(by=MEI), whole.person(npc=True))
    with refused("busy_fighting"):
        whole.do("return_home")
    with refused("gm_only"):
        whole.do("return_home", by=MEI)


def test_a_reward_that_no_ledger_could_hold_is_refused(mission):
    with refused("ledger_full"):
        mission("橫財", "9999999+9999999")
