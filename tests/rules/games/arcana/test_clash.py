import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.games.arcana.clash import Value, clash


def values(written):
    return [Value(card="cups-gospel") if each == "G" else Value(value=int(each)) for each in written.split()]


def result(active, passive, spending=False, **failures):
    return clash({"active": values(active), "passive": values(passive)}, failures, spending)


@pytest.mark.parametrize(
    ("active", "passive", "winner", "reason"),
    [
        ("12", "11 11 11", "active", "value_left"),
        ("10 2", "10", "active", "value_left"),
        ("10 7", "10 7", "passive", "none_left"),
        ("10 10", "10 9", "active", "value_left"),
        ("", "", "passive", "none_left"),
        ("-1", "", "active", "value_left"),
        ("G", "20", "active", "gospel"),
        ("G 3", "G 4", "passive", "value_left"),
        ("G G", "G 14", "active", "gospel"),
    ],
)
def test_who_wins(active, passive, winner, reason):
    found = result(active, passive)
    assert (found.winner, found.reason, found.critical) == (winner, reason, reason == "gospel")


def test_each_value_is_told_its_fate():
    found = result("3 10 8", "10 5")
    assert [(each.value, each.fate) for each in found.active] == [(10, "cancelled"), (8, "left"), (3, "left")]
    assert [each.fate for each in found.passive] == ["cancelled", "removed"]


def test_a_failure_beats_a_gospel_and_two_failures_go_to_the_passive_side():
    assert clash({"active": values("1"), "passive": values("G")}, {"passive": "triggered"}).winner == "active"
    both = clash({"active": values("G"), "passive": []}, {"active": "given_up", "passive": "triggered"})
    assert (both.winner, both.critical) == ("passive", False)


@pytest.mark.parametrize(("active", "passive", "winner"), [("12", "11 11 11", "passive"), ("12 3", "11", "active")])
def test_with_the_option_a_value_is_spent_on_the_one_it_removes(active, passive, winner):
    assert result(active, passive, spending=True).winner == winner


@given(*[st.lists(st.integers(1, 6), max_size=7)] * 2)
def test_the_winner_is_whoever_sorts_higher_from_the_top_down(active, passive):
    found = result(" ".join(map(str, active)), " ".join(map(str, passive)))
    assert (found.winner == "active") == (sorted(active, reverse=True) > sorted(passive, reverse=True))
