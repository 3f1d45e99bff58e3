import pytest

from rules.games.arcana.ruleset import starter
from tests.rules.table import MEI, refused


def test_there_are_59_skills_under_six_traits():
    ruleset = starter()
    assert [sum(skill.trait == of for skill in ruleset.skills.values()) for of in ruleset.traits] == [
        11,
        15,
        8,
        9,
        8,
        8,
    ]
    assert sum(skill.per_field for skill in ruleset.skills.values()) == 6


def test_race_class_and_tendency_add_up_to_the_traits_and_direct_entry_stands(cards):
    hero = cards.make({"race": "beastkin", "category": "soldier", "tendency": "reckless", "traits": {"reason": 4}})
    assert cards.derived(hero).traits == {"reason": 4, "sense": 2, "society": 1, "will": 3, "body": 5, "craft": 2}
    cards.do("edit", hero, sheet={"race": "human"})
    assert cards.derived(hero).traits["body"] == 3


@pytest.mark.parametrize(
    ("sheet", "code"),
    [
        ({"traits": {"body": 6}}, "trait_range"),
        ({"skills": {"flying": 1}}, "unknown_choice"),
        ({"race": "x"}, "unknown_choice"),
    ],
)
def test_a_sheet_keeps_to_the_campaigns_content(cards, sheet, code):
    with refused(code):
        cards.make(sheet)


def test_a_player_can_take_strain_but_only_the_gm_clears_it(cards):
    cards.do("strain", cards.a, by=MEI, amount=2)
    for command, fields in [("strain", {"amount": -1}), ("edit", {"sheet": {"strain": None}})]:
        with refused("gm_clears_strain"):
            cards.do(command, cards.a, by=MEI, **fields)
    cards.do("strain", cards.a, amount=-1)
    assert cards[cards.a].sheet.strain == 1


def test_moving_the_strain_gauge_keeps_to_the_same_rule(cards):
    play = cards.play(MEI)
    cards.game.sheet.change_gauge(play, cards.a, "strain", 2)
    assert play[cards.a].sheet.strain == 2
    with refused("gm_clears_strain"):
        cards.game.sheet.change_gauge(play, cards.a, "strain", -1)
