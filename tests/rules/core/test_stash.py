from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from rules.errors import RuleError
from tests.rules.table import JUN, MEI, Table, refused


def everything(table):
    rows = [
        row.model_dump() for each in table.world.characters.values() for row in (*each.sheet.items, *each.sheet.weapons)
    ]
    held = Counter(money=table.world.stash.money + sum(each.sheet.money for each in table.world.characters.values()))
    for row in [*rows, *(each.values for each in table.world.stash.goods)]:
        held[str(row | {"id": None, "count": None})] += row.get("count", 1)
    return held


@given(
    st.lists(
        st.tuples(st.sampled_from(["deposit", "withdraw"]), st.integers(0, 1), st.integers(0, 3), st.integers(0, 6))
    )
)
def test_no_sequence_of_moves_loses_or_doubles_anything(moves):
    table = Table()
    people = [table.hero(), table.hero()]
    for each in people:
        table.do("edit", each, sheet={"money": 7, "items": [{"name": "煤", "count": 5}]})
        table.do("add_row", each, rows="weapons", template="scalder", values={"fired": 1})
    before = everything(table)
    for kind, who, which, count in moves:
        sheet = table[people[who]].sheet
        rows = [row.id for row in (table.world.stash.goods if kind == "withdraw" else (*sheet.items, *sheet.weapons))]
        thing = {"row": rows[which], "count": count or None} if which < len(rows) else {"money": count + 1}
        try:
            table.do(kind, people[who], **thing)
        except RuleError as error:
            assert error.code == "not_enough"  # noqa: PT017
        assert everything(table) == before


def test_like_things_stack_and_the_second_of_two_takers_is_refused():
    table = Table()
    mine, theirs = table.hero(MEI), table.hero(JUN)
    for _ in range(2):
        table.do("stock", by=MEI, name="煤", count=2)
    (coal,) = table.world.stash.goods
    with refused("not_yours"):
        table.do("withdraw", theirs, MEI, row=coal.id)
    table.do("withdraw", mine, MEI, row=coal.id)
    with refused("not_in_stash"):
        table.do("withdraw", theirs, JUN, row=coal.id)
    assert [(row.name, row.count) for row in table[mine].sheet.items] == [("煤", 4)]


def test_an_item_that_has_run_out_cannot_be_stowed():
    table = Table()
    hero = table.hero()
    row = table.do("add_row", hero, rows="items", values={"name": "煤", "count": 0})["row"]
    with refused("not_enough"):
        table.do("deposit", hero, row=row)
