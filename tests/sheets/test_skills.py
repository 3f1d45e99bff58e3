"""Alpha's skills on their way through house rules, pages, files and the vault."""

import pytest

from tests.cast import STATS, Cast, at

LOCKS = {"name": "開鎖", "stat": "DEX"}


def set_rules(cast, **rules):
    cast.gm.patch(f"campaigns/{cast.id}/ruleset/", **rules)


def picks_locks(person, character):
    return person.do(at(character), "check", skill="locks", faces=[3, 9, 20])["total"] == 11


@pytest.fixture
def hero(cast):
    set_rules(cast, skills={"locks": LOCKS})
    return cast.make({"archetype": "scholar", "stats": STATS, "skills": {"locks": 2}}, by=cast.mei)


def test_a_campaign_without_skills_shows_its_players_none(cast):
    hero = cast.hero(cast.mei)
    for path in (f"characters/{hero}/", f"campaigns/{cast.id}/rules/"):
        assert "Skills" not in cast.mei.page(path)


def test_a_removed_skill_stays_on_the_sheet_and_the_log_names_it(cast, hero):
    cast.gm.do(f"campaigns/{cast.id}/", "call_check", skill="locks")
    set_rules(cast, skills={"locks": None})
    assert "開鎖" in cast.mei.page(f"characters/{hero}/")
    assert "開鎖" in cast.mei.page(f"campaigns/{cast.id}/table/")
    assert cast.mei.do(at(hero), "answer_call", faces=[3, 9, 20])["total"] == 11
    cast.mei.patch(at(hero), sheet={"skills": {"locks": 3}})
    assert any("開鎖" in line and "→" in line for line in cast.said())


def test_the_preview_shows_whom_a_skills_new_stat_would_change(cast, hero):
    cast.hero(cast.jun)
    preview = cast.gm.post(f"campaigns/{cast.id}/ruleset/preview/", skills={"locks": {"stat": "PHY"}})
    (changed,) = preview["characters"]
    assert changed["changes"] == [{"name": "開鎖", "before": 6, "after": 7}]


def test_a_foe_brings_its_ranks_to_a_fight(cast, hero):
    set_rules(cast, foes={"thief": {"name": "Thief", "sheet": {"stats": STATS, "skills": {"locks": 2}}}})
    cast.prepare(hero)
    (thief,) = cast.step("add_foes", foe="thief")["characters"]
    assert picks_locks(cast.gm, thief)


def test_a_skill_whose_adding_is_undone_still_rolls(cast):
    set_rules(cast, skills={"locks": LOCKS})
    added_at = cast.revision
    hero = cast.make({"stats": STATS, "skills": {"locks": 2}}, by=cast.mei)
    cast.undo(revision=added_at)
    assert cast.gm.get(f"campaigns/{cast.id}/ruleset/")["skills"] == {}
    assert picks_locks(cast.mei, hero)


def test_a_skill_goes_through_the_vault_to_a_campaign_without_it(cast, hero):
    kept = cast.mei.post(f"{at(hero)}keep/")["id"]
    assert picks_locks(cast.mei, kept)
    brought = cast.mei.post(f"vault/{kept}/bring/", campaign=Cast().id)
    assert "開鎖" in brought["differences"][0]
    assert picks_locks(cast.mei, brought["character"])

    namesake = Cast()
    set_rules(namesake, skills={"picking": LOCKS})
    brought = cast.mei.post(f"vault/{kept}/bring/", campaign=namesake.id)
    assert brought["differences"] == []
    assert cast.mei.do(at(brought["character"]), "check", skill="picking", faces=[3, 9, 20])["total"] == 11


@pytest.mark.parametrize("form", ["json", "csv", "ccfolia", "udonarium"])
def test_a_skill_goes_in_a_file_to_a_campaign_without_it(cast, hero, form):
    file = cast.mei.request("get", f"{at(hero)}export/{form}/").getvalue()
    (arrived,) = cast.mei.upload(f"campaigns/{Cast().id}/imports/", file).json()["characters"]
    assert picks_locks(cast.mei, arrived["id"])


def test_starting_gear_must_be_in_the_library_but_may_leave_it(cast):
    path = f"campaigns/{cast.id}/ruleset/"
    for kit in ({"starting_items": ["nope"]}, {"skills": {"nope": 1}}):
        assert cast.gm.refused(path, "patch", archetypes={"scholar": kit}) == (400, "unknown_choice")
    set_rules(cast, archetypes={"scholar": {"starting_items": ["rope", "lantern"]}})
    set_rules(cast, items={"rope": None})
    assert len(cast.mei.get(at(cast.hero(cast.mei)))["sheet"]["items"]) == 1
