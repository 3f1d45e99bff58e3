"""Having a character made, through the API."""

import pytest

from tests.cast import Cast


@pytest.mark.parametrize("system", ["alpha", "infinity", "arcana"])
def test_a_suggested_draft_can_be_finished_at_once(db, system):
    cast = Cast(system)
    draft = f"{cast.campaign}draft/"
    cast.mei.patch(draft, name="千代")
    assert cast.mei.post(f"{draft}suggest/")["draft"]["name"] == "千代"
    another = cast.mei.post(f"{draft}suggest/", start_over=True)
    assert all(step["done"] for step in another["steps"])
    assert cast.mei.post(f"{draft}finish/")["name"] == another["draft"]["name"] != "千代"


def test_the_table_sees_each_roll_of_a_suggestion_but_not_an_npcs(cast):
    draft = f"{cast.campaign}draft/"
    cast.mei.post(f"{draft}suggest/")
    seen = cast.said(cast.jun)
    assert "Stats rolled" in seen[0]
    cast.gm.patch(draft, npc=True)
    assert cast.gm.post(f"{draft}suggest/", start_over=True)["draft"]["npc"]
    assert cast.said(cast.jun) == seen


def test_a_refused_suggestion_leaves_the_draft_as_it_was(cast):
    draft = f"{cast.campaign}draft/"
    cast.gm.patch(f"{cast.campaign}ruleset/", dice={"BLESS": "1d6+1000"})
    before = cast.mei.patch(draft, name="千代")
    assert cast.mei.refused(f"{draft}suggest/") == (400, "scores_out_of_range")
    assert cast.mei.get(draft) == before
