import pytest

from tests.rules.table import JUN, MEI, refused


def test_the_log_gives_the_hp_that_really_changed(table):
    hero = table.hero(MEI)
    table.do("damage", hero, amount=5)
    table.do("heal", hero, amount=99)
    assert table.sentences(JUN) == ["x is healed for 5"]
    table.do("damage", hero, amount=99)
    assert table.sentences(JUN)[0] == "x takes 18 damage"


def test_the_summary_counts_the_hp_that_was_really_lost(table, trio):
    attacker, target, _ = trio
    table.do("attack", attacker, target=target, stat="PHY", damage="99", faces=[12] * 3)
    table.do("finish")
    tallies = {row.character.id: row.tally for row in table.view().combatants}
    assert (tallies[attacker].dealt, tallies[target].taken) == (18, 18)


@pytest.mark.parametrize("vitality", [13, 40])
def test_what_really_changed_does_not_give_a_closed_sheets_hp_away(table, vitality):
    hero, foe = table.hero(MEI), table.hero(npc=True, VIT=vitality)
    table.start(hero, foe)
    table.declare()
    table.do("attack", hero, target=foe, stat="PHY", damage="99", faces=[12] * 3)
    assert "x takes 99 damage" in table.sentences(MEI)
    table.do("heal", foe, amount=99)
    assert table.sentences(MEI) == ["x is healed"]
    assert not MEI.among(table.events[0].detail_readers)
    table.do("finish")
    assert [row.tally and row.tally.dealt for row in table.view(MEI).combatants] == [99, None]


def test_a_partys_rest_does_not_put_a_fallen_foe_back_on_its_feet(table):
    hero, foe = table.hero(MEI), table.hero(npc=True)
    for character in (hero, foe):
        table.do("damage", character, amount=99)
    table.do("advance", minutes=8 * 60, rest=True)
    assert (table.derived(hero).hp.current, table.derived(foe).hp.current) == (4, 0)


@pytest.mark.parametrize(
    ("gauge", "by", "values"),
    [("hp", -3, [10, 0, 0]), ("hp", 99, [18, 0, 0]), ("stress", 4, [13, 4, 0]), ("corruption", -2, [13, 0, -2])],
)
def test_a_gauge_can_be_moved_by_its_id(table, gauge, by, values):
    hero = table.hero(MEI)
    table.do("damage", hero, amount=5)
    play = table.play(MEI)
    table.game.sheet.change_gauge(play, hero, gauge, by)
    assert [shown.value for shown in table.game.sheet.gauges(play[hero], table.ruleset)] == values


def test_nobody_moves_anothers_gauge_or_one_that_is_not_there(table):
    hero = table.hero(MEI)
    with refused("not_yours"):
        table.game.sheet.change_gauge(table.play(JUN), hero, "hp", -3)
    with refused("gauge_not_by_chat"):
        table.game.sheet.change_gauge(table.play(MEI), hero, "strain", 1)
