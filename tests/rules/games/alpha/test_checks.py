from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest

from rules.core.commands.calls import MOST_CALLS
from rules.dice.odds import ranked
from tests.rules.table import JUN, MEI, refused


def test_the_odds_of_each_median_match_a_count_of_all_8000_rolls():
    counted = Counter(sorted(faces)[1] for faces in product(range(1, 21), repeat=3))
    assert counted == {k: 6 * (k - 1) * (20 - k) + 58 for k in range(1, 21)}
    assert ranked(3, 20, 2) == {k: Fraction(ways, 8000) for k, ways in counted.items()}


@pytest.mark.parametrize(("count", "rank"), [(1, 1), (2, 2), (3, 1), (3, 3), (5, 3)])
def test_the_odds_of_other_throws_agree_with_icepool(count, rank):
    die = icepool.d20.pool(count)[rank - 1]
    assert ranked(count, 20, rank) == {face: die.probability(face) for face in range(1, 21)}


@pytest.mark.parametrize(
    ("net", "wins"), list(enumerate([4000, 4598, 5184, 5746, 6272, 6750, 7168, 7514, 7776, 7942, 8000]))
)
def test_a_one_sided_check_has_the_published_odds(table, net, wins):
    assert table.preview("check", table.hero(PHY=15), stat="PHY", difficulty=5 - net).chance == wins / 8000


@pytest.mark.parametrize(("lead", "chance"), [(0, 0.5), (1, 0.5633), (5, 0.7869)])
def test_an_opposed_check_has_the_published_odds(table, lead, chance):
    a, b = table.hero(), table.hero()
    odds = table.preview("opposed", a, stat="PHY", modifier=lead, opponent=b, opponent_stat="PHY")
    assert round(odds.chance, 4) == chance


@pytest.mark.parametrize(
    ("difficulty", "faces", "total", "success"),
    [
        (4, [3, 10, 10], 11, True),
        (5, [10, 19, 2], 10, False),
        (-20, [1, 1, 1], 26, True),
        (30, [20, 20, 20], -5, False),
    ],
)
def test_eleven_or_more_succeeds_and_there_are_no_criticals(table, difficulty, faces, total, success):
    result = table.do("check", table.hero(), stat="PHY", difficulty=difficulty, faces=faces)
    assert (result["total"], result["success"]) == (total, success)


def test_an_opposed_tie_is_rolled_again(table):
    a, b = table.hero(PHY=17), table.hero(AGI=14)
    faces = [10] * 3 + [11] * 3 + [5] * 3 + [9] * 3
    result = table.do("opposed", a, stat="PHY", opponent=b, opponent_stat="AGI", faces=faces)
    assert result == {"total": 10, "opponent_total": 13, "success": False}


def test_luck_is_at_or_under_three_times_bless_with_its_modifiers(table):
    hero = table.hero(BLESS=18)
    assert [table.do("luck", hero, faces=[face])["success"] for face in (54, 55)] == [True, False]
    table.do("add_effect", hero, name="charm", modifiers={"luck": 10})
    assert table.preview("luck", hero).chance == 0.64


def test_an_opponents_adjustment_counts_against_you_but_their_modifier_does_not(table):
    a, b = table.hero(), table.hero(AGI=14)
    check = {"stat": "PHY", "opponent": b, "opponent_stat": "AGI", "faces": [10] * 3}
    table.do("add_effect", b, name="shoes", modifiers={"AGI": 5})
    assert table.do("check", a, **check)["total"] == 11
    table.do("add_effect", b, name="haste", adjust={"AGI": 1})
    assert table.do("check", a, **check)["total"] == 10


def test_an_extra_trigger_needs_a_success_and_the_natural_median(table):
    hero = table.hero()
    table.do("add_effect", hero, name="knack", trigger={"check": "PHY", "at": 15, "name": "topples"})

    def triggered(median, **terms):
        return table.do(
            "check", hero, stat="PHY", faces=[median] * 3, triggers=[{"at": 18, "name": "breaks"}], **terms
        )["triggered"]

    assert triggered(14, modifier=10) == []
    assert triggered(15) == ["topples"]
    assert triggered(18) == ["topples", "breaks"]
    assert triggered(18, difficulty=20) == []


@pytest.mark.parametrize(
    ("replace", "faces", "total", "success"),
    [
        ({"stat": "RSN"}, [10, 10, 10], 9, False),
        ({"throw": {"keep": "highest"}}, [1, 2, 15], 16, True),
        ({"throw": {"count": 2, "keep": "lowest"}}, [20, 3], 4, False),
        ({"stat": "luck"}, [54], None, True),
    ],
)
def test_an_effect_replaces_a_checks_stat_dice_or_method(table, replace, faces, total, success):
    hero = table.hero()
    table.do("add_effect", hero, name="x", replace={"check": "PHY", **replace})
    result = table.do("check", hero, stat="PHY", faces=faces)
    assert (result["total"], result["success"]) == (total, success)
    assert table.do("check", hero, stat="DEX", faces=[1, 10, 20])["total"] == 10


def test_a_called_check_waits_for_each_player_and_leaves_npcs_out(table):
    a, b, foe = table.hero(MEI), table.hero(JUN), table.hero(npc=True)
    table.do("call_check", stat="INS", difficulty=6)
    assert table[foe].called is None
    assert table.do("answer_call", a, by=MEI, faces=[12] * 3)["total"] == 11
    with refused("nothing_called"):
        table.do("answer_call", a, by=MEI)
    assert table[b].called.stat == "INS"


def test_a_secret_call_is_rolled_at_once_for_the_gm_alone(table):
    party = {table.hero(MEI), table.hero(JUN)}
    assert table.do("call_check", stat="INS", secret=True)["rolls"].keys() == party
    assert not any(MEI.among(event.readers) for event in table.events)


def test_a_second_called_check_waits_behind_the_first(table):
    hero = table.hero(MEI)
    table.do("call_check", stat="INS", difficulty=6)
    table.do("call_check", stat="RSN", difficulty=2)
    assert [asked.check.en for asked in table.game.checks.prompt(table[hero], table.ruleset).waiting] == [
        "Instinct",
        "Reason",
    ]
    assert [table.do("answer_call", hero, by=MEI, faces=[12] * 3)["total"] for _ in range(2)] == [11, 13]
    assert table.game.checks.prompt(table[hero], table.ruleset) is None


def test_answering_one_call_twice_does_not_roll_the_other(table):
    hero = table.hero(MEI)
    table.do("call_check", stat="INS")
    table.do("call_check", stat="RSN")
    second = table[hero].calls[1].id
    table.do("answer_call", hero, by=MEI, call=second)
    with refused("nothing_called"):
        table.do("answer_call", hero, call=second)
    assert [call.stat for call in table[hero].calls] == ["INS"]


def test_only_so_many_calls_can_wait(table):
    table.hero(MEI)
    for _ in range(MOST_CALLS):
        table.do("call_check", stat="INS")
    with refused("too_many_calls"):
        table.do("call_check", stat="INS")


def test_a_call_stored_without_an_id_can_still_be_answered(table):
    hero = table.hero(MEI)
    stored = table[hero].model_dump(exclude={"called_later"}) | {"called": {"stat": "INS", "difficulty": 6}}
    table.world.characters[hero] = table.game.character_type.model_validate(stored)
    asked = table.game.checks.prompt(table[hero], table.ruleset)
    assert table.do("answer_call", hero, by=MEI, call=asked.id, faces=[12] * 3)["total"] == 11


@pytest.mark.parametrize(
    ("typed", "rolled"),
    [("54", 54), ("00", 100), ("100", 100), ("5 4", 54), ("50 4", 54), ("00 7", 7), ("0 0", 100), ("3 10", 30)],
)
def test_luck_takes_a_d100_or_two_d10(table, typed, rolled):
    table.do("luck", table.hero(), faces=typed)
    assert [die["face"] for die in table.events[0].values["dice"]] == [rolled]


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("10 5", "unclear_tens"),
        ("55 4", "impossible_face"),
        ("5 11", "impossible_face"),
        ("101", "impossible_face"),
        ("1 2 3", "too_many_faces"),
    ],
)
def test_luck_refuses_faces_that_it_would_have_to_guess_at(table, typed, code):
    with refused(code):
        table.do("luck", table.hero(), faces=typed)


def test_a_called_luck_check_takes_two_d10_too(table):
    hero = table.hero(MEI, BLESS=18)
    table.do("call_check", stat="luck")
    assert table.do("answer_call", hero, by=MEI, faces="5 4")["success"] is True
