"""Asking for a check, in each game."""

import pytest

from tests.cast import Cast, at

TERMS = {
    "alpha": {"stat": "INS", "difficulty": 5},
    "infinity": {"attribute": "perception", "skill": "investigation", "dc": 2},
    "arcana": {"skill": "acting", "values": [7]},
}


@pytest.fixture(params=TERMS)
def table(db, request):
    cast = Cast(request.param)
    cast.one, cast.other = cast.hero(cast.mei, "甲"), cast.hero(cast.jun, "乙")
    cast.ask = lambda **more: cast.gm.do(cast.campaign, "call_check", **TERMS[cast.system], **more)
    return cast


def calls_of(cast, person):
    return person.page(f"{cast.campaign}table/").partition('id="live-call"')[2].partition('class="panes"')[0]


def test_several_checks_wait_and_the_gm_sees_who_has_yet_to_answer(table):
    table.ask(why="a noise")
    table.ask(why="a smell", characters=[table.other])
    assert [word in calls_of(table, table.mei) for word in ("a noise", "a smell")] == [True, False]
    assert [word in calls_of(table, table.jun) for word in ("a noise", "a smell")] == [True, True]
    assert "success" in table.mei.do(at(table.one), "answer_call")
    assert table.log(table.jun)[-1]["events"][0]["values"]["comment"] == "a noise"
    assert [name in calls_of(table, table.gm) for name in "甲乙"] == [False, True]
    assert table.mei.refused(f"{at(table.one)}commands/", type="answer_call") == (409, "nothing_called")
    table.undo()
    assert "a noise" in calls_of(table, table.mei)


def test_a_private_check_and_its_answer_are_between_one_player_and_the_gm(table):
    before = table.log(table.jun)
    table.ask(characters=[table.one], private=True)
    table.mei.do(at(table.one), "answer_call")
    assert table.log(table.jun) == before
    assert len(table.log(table.mei)) == len(before) + 2


def test_a_player_passes_and_ten_calls_are_the_most(table):
    for _ in range(10):
        table.ask()
    refusal = table.gm.refused(f"{table.campaign}commands/", type="call_check", **TERMS[table.system])
    assert refusal == (409, "too_many_calls")
    table.mei.do(at(table.one), "answer_call", roll=False)
    assert table.said()[-1] == "甲 passes on the check"


def test_every_line_of_the_palette_can_be_sent(table):
    here = f"campaigns/{table.gm.post('campaigns/', system=table.system, demo=True)['id']}/"
    hero = table.gm.get(f"{here}characters/")["results"][0]["id"]
    for language in ("en", "zh-Hant"):
        lines = table.gm.request("get", f"{at(hero)}palette/", **{"Accept-Language": language}).json()["results"]
        assert len(lines) > 1
        for line in lines:
            table.gm.do(here, "say", text=line["text"], character=hero)
            assert table.gm.get(f"{here}log/")["results"][-1]["events"][0]["code"] in ("checked", "rolled"), line


def test_willpower_adds_three_dice_to_an_answer(db):
    cast = Cast("infinity")
    hero = cast.make({"attributes": {"perception": 2}}, cast.mei)
    cast.gm.do(cast.campaign, "call_check", attribute="perception", dc=5)
    assert cast.mei.do(at(hero), "answer_call", willpower=True, faces=[8] * 5)["success"]


@pytest.mark.parametrize(("card", "success"), [("cups-9", True), ("cups-2", False)])
def test_in_arcana_a_call_is_answered_from_the_hand_and_leaves_the_table_as_it_was(db, card, success):
    cast = Cast("arcana")
    hero, cards = cast.make({"skills": {"acting": 1}}, cast.mei), f"{cast.campaign}cards/"
    cast.gm.do(cards, "deal", character=hero, main=[card])
    cast.gm.do(cast.campaign, "call_check", skill="acting", values=[7])
    assert f'value="{card}"' in cast.mei.page(f"{cards}answer/{hero}/")
    assert cast.mei.do(at(hero), "answer_call", main=[card])["success"] is success
    after = cast.mei.get(cards)
    assert (after["contest"], after["hands"][hero]["main"]) == (None, [])
