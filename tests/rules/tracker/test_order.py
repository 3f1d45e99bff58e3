from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.rules.table import JUN, MEI, Table, refused


def test_removing_the_active_combatant_who_is_last_ends_the_round(table, trio):
    a, b, c = trio
    table.end_turns(a, b)
    table.do("leave", c)
    assert (table.view().phase, table.view().round, table.view().active) == ("round_end", 1, None)


@pytest.mark.parametrize("moved", [0, 1, 2])
@pytest.mark.parametrize("total", [30, 10, -5])
def test_editing_an_initiative_in_mid_turn_changes_no_turn_and_ticks_no_effect(table, trio, moved, total):
    a, b, c = trio
    table.end_turns(a)
    for anchor in trio:
        table.do("add_effect", a, name="x", until={"slot": anchor, "count": 2})
    before = table[a].effects
    table.do("set_initiative", trio[moved], total=total)
    assert (table.view().active, table[a].effects) == (b, before)
    table.end_turns(b, c)
    assert table.view().phase == "round_end"


def test_someone_marked_out_is_skipped_in_both_orders(table, trio):
    a, b, c = trio
    table.end_turns(a, b, c)
    table.do("mark_out", a)
    table.do("next_round")
    assert a not in table.view().to_declare
    table.declare()
    assert table.view().active == b


@pytest.mark.parametrize(("ended", "acts"), [(1, True), (2, False)])
def test_a_latecomer_takes_their_place_and_acts_only_if_it_has_not_passed(table, trio, ended, acts):
    a, b, c = trio
    table.end_turns(*trio[:ended])
    late = table.hero()
    table.do("join", late, side="party", faces=[6, 6, 6])
    assert (table.view().order, table.view().active) == ((a, b, late, c), trio[ended])
    table.end_turns(trio[ended])
    assert (table.view().active == late) is acts


def test_a_latecomer_during_stances_declares_as_usual(table):
    table.start(table.hero())
    late = table.hero()
    table.do("join", late, side="party")
    assert late in table.view().to_declare


def test_ties_go_to_agility_then_instinct_as_they_stood_at_the_roll(table):
    slow, keen, quick = table.hero(AGI=12, INS=20), table.hero(AGI=12, INS=21), table.hero(AGI=14, INS=4)
    table.prepare(slow, keen, quick)
    for character in (slow, keen, quick):
        table.do("initiative", character, faces=[10] * 3)
    table.do("edit", slow, sheet={"stats": {"AGI": 30}})
    table.do("start")
    assert table.view().order == (quick, keen, slow)


def test_a_complete_tie_is_rolled_off_fairly_and_then_remembered():
    orders = Counter()
    for seed in range(120):
        table = Table(seed=seed)
        tied = [table.hero(MEI) for _ in range(3)]
        table.start(*tied, totals=(10, 10, 10))
        order = table.view().order
        table.declare()
        table.end_turns(*order)
        table.next_round()
        assert table.view().order == table.view(MEI).order == order
        orders[tuple(map(tied.index, order))] += 1
    assert len(orders) == 6
    assert max(orders.values()) < 35


@pytest.mark.parametrize(
    ("freely", "totals", "sides", "allowed"),
    [
        (False, (9, 9, 5), "aab", True),
        (False, (9, 8, 5), "aab", False),
        (True, (9, 8, 5), "aab", True),
        (True, (9, 5, 8), "aab", False),
        (True, (9, 9, 5), "aba", False),
    ],
)
def test_allies_trade_places_when_tied_or_by_house_rule_when_no_foe_is_between(freely, totals, sides, allowed):
    table = Table(allies_swap_freely=freely)
    a, b, c = table.hero(MEI, AGI=15), table.hero(JUN), table.hero()
    table.start(a, b, c, totals=totals, sides=sides)
    if allowed:
        table.do("swap", a, by=MEI, ally=b)
        assert table.view().order == (b, a, c)
    else:
        with refused("cannot_swap"):
            table.do("swap", a, by=MEI, ally=b)


def test_delayers_still_waiting_act_last_in_order_and_cannot_delay_again(table, trio):
    a, b, c = trio
    table.do("delay", a)
    table.do("delay", b)
    table.end_turns(c)
    with refused("already_delayed"):
        table.do("delay", a)
    table.end_turns(a, b)
    table.next_round()
    assert (table.view().order, table.view().active) == (trio, a)


def test_not_even_force_ends_a_turn_twice(table, trio):
    table.end_turns(trio[0])
    with refused("not_active"):
        table.do("end_turn", trio[0], force=True)


def test_a_character_may_be_prepared_for_two_fights_but_run_in_one(table, trio):
    first = table.encounter
    table.prepare(trio[0])
    second = table.encounter
    with refused("in_another_fight"):
        table.do("start")
    table.encounter = first
    table.do("finish")
    table.encounter = second
    table.do("start")
    assert table.view().phase == "stance"


def test_foes_come_in_numbers_that_do_not_betray_the_hidden_ones_and_are_archived_on_closing(table):
    table.prepare()
    unseen = table.do("add_foes", foe="rat", count=3, hidden=True)["characters"]
    seen = table.do("add_foes", foe="rat", count=2)["characters"]
    table.do("hide", unseen[2], hidden=False)
    assert {row.character.name for row in table.view(MEI).combatants} == {"Pipe rat 1", "Pipe rat 2", "Pipe rat 3"}
    table.do("finish")
    table.do("close")
    assert all(table[each].archived for each in seen)


MEDDLING = st.tuples(
    st.sampled_from(["set_initiative", "leave_and_return", "delay", "end_turn"]), st.integers(0, 2), st.integers(0, 20)
)


@given(st.lists(MEDDLING, max_size=8))
def test_no_meddling_makes_a_place_come_up_twice_or_not_at_all(meddling):
    table = Table()
    trio = table.hero(), table.hero(), table.hero()
    table.start(*trio)
    for anchor in trio:
        table.do("add_effect", trio[0], name="x", until={"slot": anchor, "count": 5})
    table.declare()
    for kind, who, total in meddling:
        view = table.view()
        if kind == "set_initiative":
            table.do(kind, trio[who], total=total)
        elif kind == "leave_and_return":
            table.do("leave", trio[who])
            table.do("join", trio[who], side="back")
        elif view.active and (kind == "end_turn" or view.current.may_delay):
            table.do(kind, view.active)
    while table.view().active:
        table.end_turns(table.view().active)
    assert [effect.until.count for effect in table[trio[0]].effects] == [4, 4, 4]
