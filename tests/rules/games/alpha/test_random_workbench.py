"""Random changes of the rules, with random play between them."""

from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from rules.core.base import merged
from rules.core.updates import offers, pruning
from rules.errors import RuleError
from tests.cast import STATS
from tests.rules.table import MEI, Table

FORMULA = st.sampled_from(["10+VIT", "VIT/(AGI-AGI)", "VIT*VIT*VIT*VIT", "0-VIT"])
SKILL = st.sampled_from([None, {"name": "Locks", "stat": "DEX"}, {"name": "Picks", "stat": "PHY"}])
WEAPON = st.fixed_dictionaries({"range": st.integers(1, 9)})
CHANGE = st.one_of(
    st.fixed_dictionaries({"formulas": st.dictionaries(st.sampled_from(["HP", "ST", "MOV"]), FORMULA)}),
    st.fixed_dictionaries({"skills": st.fixed_dictionaries({"locks": SKILL})}),
    st.fixed_dictionaries({"weapons": st.fixed_dictionaries({"revolver": WEAPON})}),
)
COMMAND = st.sampled_from(["check", "take", "decline", "update_holders"])


def play(table, hero, row, command):
    if command == "check":
        table.do("check", hero, by=MEI, skill="locks")
    elif command == "update_holders":
        table.do("update_holders", library="weapons", entry="revolver")
    else:
        table.do("take_update", hero, by=MEI, row=row, entry="revolver", accept=command == "take")


@given(steps=st.lists(st.tuples(CHANGE, COMMAND), max_size=10))
def test_a_sheet_keeps_its_rank_and_what_its_player_changed_and_pruning_changes_no_offer(steps):
    table = Table(skills={"locks": {"name": "Locks", "stat": "DEX"}})
    hero = table.make({"archetype": "scholar", "stats": STATS, "skills": {"locks": 2}}, by=MEI)
    row = table.do("add_row", hero, by=MEI, rows="weapons", template="revolver", values={"name": "Betsy"})["row"]
    for change, command in steps:
        old = table.ruleset
        new = old.model_validate(merged(old.model_dump(mode="json"), change)).following(old)
        table.ruleset = pruning.without_unheld_editions(table.game, new, [table[hero].sheet], [])
        offered = offers.updates_for(table.game, table.ruleset, table[hero], {})
        assert offered == offers.updates_for(table.game, new, table[hero], {})

        with suppress(RuleError):
            play(table, hero, row, command)
        page = table.game.sheet.page(table[hero], table.ruleset)
        assert (len(page.trained_skills), table[hero].sheet.weapons[-1].name) == (1, "Betsy")
        if command != "check":
            assert offers.updates_for(table.game, table.ruleset, table[hero], {}) == []
