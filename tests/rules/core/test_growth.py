import pytest

from rules.games.alpha.creation import AlphaDraft
from rules.games.alpha.ruleset import starter
from tests.rules.table import JUN, MEI, Table, refused

OWN = {
    "hunger": {"name": "飽食", "starts_at": 8},
    "fame": {"name": "名聲", "shown_as": "own_number"},
    "oath": {"name": "誓言", "shown_as": "own_text"},
}


@pytest.fixture
def table():
    return Table(own_values=OWN)


@pytest.mark.parametrize("key", starter().abilities)
def test_every_shipped_ability_can_be_used(table, key):
    hero = table.hero(MEI)
    table.do("use_ability", hero, MEI, ability=table.do("add_row", hero, rows="abilities", template=key)["row"])
    ability = starter().abilities[key]
    assert ("checked" in table.codes, bool(table.effects(hero))) == (bool(ability.rolls), bool(ability.effect))


def test_a_new_daywalker_starts_with_its_abilities(table):
    sheet = AlphaDraft(archetype="sparrow").rolled(table.play()).finished(table.ruleset)
    assert [each.name.hant for each in sheet.abilities] == ["飛行", "攀爬", "懾人的容貌與歌喉"]


@pytest.mark.parametrize("system", ["alpha", "arcana"])
def test_uses_run_out_and_come_back_at_dawn(system):
    table = Table(system, own_values=OWN)
    hero = table.hero(MEI) if system == "alpha" else table.make({}, MEI)
    row = table.do("add_row", hero, rows="abilities", values={"name": "吼", "uses": 1, "rolls": "1d6+{飽食}"})["row"]
    assert table.do("use_ability", hero, MEI, ability=row, faces=[3])["total"] == 11
    table.do("advance", hours=11)
    with refused("ability_is_spent"):
        table.do("use_ability", hero, MEI, ability=row)
    table.do("advance", hours=1)
    table.do("use_ability", hero, MEI, ability=row)


def test_a_player_puts_an_effect_on_another_only_in_their_fight(table):
    hero, other, lurker = table.hero(MEI), table.hero(JUN), table.hero(npc=True)
    venom = table.do("add_row", hero, rows="abilities", template="venom")["row"]
    with refused("effect_needs_the_gm"):
        table.do("use_ability", hero, MEI, ability=venom, target=other)
    table.start(hero, other, lurker, hidden=[lurker])
    table.declare()
    poisoned = table.do("add_row", other, rows="abilities", template="venom")["row"]
    with refused("not_active"):
        table.do("use_ability", other, JUN, ability=poisoned, target=hero)
    deadly = {"name": "即死", "effect": {"name": "死", "adjust": {"HP": -99}}}
    own = table.do("add_row", hero, MEI, rows="abilities", values=deadly)["row"]
    with refused("effect_needs_the_gm"):
        table.do("use_ability", hero, MEI, ability=own, target=other)
    table.do("use_ability", hero, MEI, ability=venom, target=other)
    assert table.effects(other) == ["Poisoned"]
    with refused("not_found"):
        table.do("use_ability", hero, MEI, ability=venom, target=lurker)


def test_chat_changes_a_campaigns_own_gauge_within_its_bounds(table):
    hero = table.hero(MEI)
    for line in (":飽食+5", ":名聲-3"):
        table.do("say", hero, MEI, text=line)
    assert table[hero].sheet.own_numbers == {"hunger": 10, "fame": -3}


def test_a_change_is_recorded_with_its_reason(table):
    hero = table.hero(MEI, PHY=12)
    sheet = {"stats": {"PHY": 13}, "own_numbers": {"hunger": 9}}
    table.do("improve", hero, MEI, sheet=sheet, ability="climbing", reason="搬了一冬的煤")
    [line] = table[hero].growth
    assert sorted(each.hant for each in line.changes) == sorted(["體力 12 → 13", "飽食 8 → 9", "習得攀爬"])
    assert (line.reason, table[hero].sheet.stats.PHY, table.codes) == ("搬了一冬的煤", 13, ["improved"])


@pytest.mark.parametrize(("typed", "value"), [("3", 3), ("＋１", 9), ("-2", 6), ("-20", 0), ("15", 10)])
def test_a_sign_changes_a_gauge_and_a_bare_number_sets_it(table, typed, value):
    hero = table.hero(MEI)
    table.do("set_own_gauge", hero, MEI, gauge="hunger", to=typed)
    assert table[hero].sheet.own_numbers == {"hunger": value}
    with refused("not_a_number"):
        table.do("set_own_gauge", hero, MEI, gauge="hunger", to="many")
