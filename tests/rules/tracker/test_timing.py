import pytest

from tests.rules.table import MEI


def test_an_effect_anchored_on_the_second_of_two_tied_outlasts_the_firsts_turn(table):
    first, second = table.hero(AGI=14), table.hero(AGI=13)
    table.start(first, second, totals=(10, 10))
    table.do("add_effect", first, name="ward", until={"slot": second})
    table.declare()
    assert table.effects(first) == ["ward"]
    table.end_turns(first)
    assert table.effects(first) == []


@pytest.mark.parametrize("anchor_does", [None, "mark_out", "leave"])
def test_an_effect_ends_at_its_anchors_place_whatever_became_of_them_and_is_logged(table, trio, anchor_does):
    a, b, c = trio
    table.end_turns(a, b)
    table.do("add_effect", a, name="ward", until={"slot": c})
    table.do(anchor_does or "end_turn", c)
    table.next_round()
    table.end_turns(a)
    assert table.effects(a) == ["ward"]
    table.end_turns(b)
    assert table.effects(a) == []
    assert "effect_expired" in table.codes


def test_a_delayers_return_does_not_tick_their_place_again(table, trio):
    a, b, _ = trio
    table.do("add_effect", b, name="ward", until={"slot": a})
    table.do("delay", a)
    table.do("resume", a)
    table.end_turns(b)
    assert (table.view().active, table.effects(b)) == (a, ["ward"])


def test_an_effect_fires_at_each_end_of_round_including_its_last(table, trio):
    a = trio[0]
    table.do("add_effect", a, name="fire", fire={"damage": "2", "stress": "1"}, until={"round_end": 2})
    for _ in range(3):
        table.end_turns(*trio)
        table.next_round()
    assert (table.derived(a).hp.current, table.derived(a).stress.current, table.effects(a)) == (14, 2, [])


def test_wrap_up_ends_what_the_fight_timed_and_fires_what_waits_for_it(table, trio):
    a, b, _ = trio
    table.do("add_effect", a, name="crash", until={"wrap_up": True}, fire={"when": "expiry", "damage": "3"})
    for name, until in {
        "rounds": {"round_end": 9},
        "place": {"slot": b},
        "hour": {"minutes": 60},
        "ever": None,
    }.items():
        table.do("add_effect", a, name=name, until=until)
    table.do("finish")
    assert (table.effects(a), table.derived(a).hp.current) == (["hour", "ever"], 15)


def test_an_effect_timed_by_a_hidden_foe_does_not_name_it(table):
    hero, foe = table.hero(MEI), table.hero(npc=True)
    table.start(hero, foe, hidden=[foe])
    table.do("add_effect", hero, name="dread", until={"slot": foe})
    assert table.view(MEI).combatants[0].character.effects[0].lasts.en == "for a while"
