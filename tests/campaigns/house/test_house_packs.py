"""Moving house rules between campaigns, and resetting them."""

import pytest

from core.models import Campaign
from rules.registry import GAMES
from tests.cast import Cast


def rules_of(cast):
    return cast.gm.get(f"{cast.campaign}ruleset/")


def change(cast, **patch):
    cast.gm.patch(f"{cast.campaign}ruleset/", **patch)


def send_pack(source, target):
    target.gm.post(f"{target.campaign}house-rules/", **source.gm.get(f"{source.campaign}house-rules/"))


@pytest.mark.parametrize(
    ("system", "switch"),
    [("alpha", {"survival": {"doses_are_counted": False}}), ("infinity", {"chapters": {"genes": False}})],
)
def test_a_starting_rule_that_is_switched_off_stays_off_in_the_other_campaign(db, system, switch):
    source, target = Cast(system), Cast(system)
    change(source, **switch)
    send_pack(source, target)
    assert rules_of(target) == rules_of(source)


def test_an_updated_pack_takes_back_all_that_the_older_one_brought(db):
    source, target = Cast(), Cast()
    shipped = rules_of(source)
    rat, scholar = shipped["foes"]["rat"], shipped["archetypes"]["scholar"]
    change(source, foes={"boss": rat, "pup": rat}, archetypes={"sage": scholar}, stances={"dash": None})
    change(source, weapons={"knife": {"damage": "2d10"}}, daylight={"dawn": 4})
    send_pack(source, target)
    source.gm.call("delete", f"{source.campaign}house-rules/?section=stances")
    change(source, foes={"boss": {"sheet": {"weapons": []}}, "pup": None}, archetypes={"sage": None})
    change(source, weapons=shipped["weapons"], daylight=shipped["daylight"])
    before = rules_of(target)
    send_pack(source, target)
    assert rules_of(target)["foes"]["boss"]["sheet"]["weapons"] == []
    assert rules_of(target) == rules_of(source)
    target.undo(revision=target.revision)
    assert rules_of(target) == before


def test_a_pack_leaves_the_entries_that_a_campaign_added_by_itself(db):
    source, target = Cast(), Cast()
    change(source, items={"rope2": {"name": "長繩"}})
    change(target, items={"watch": {"name": "懷錶"}})
    send_pack(source, target)
    assert {"rope2", "watch"} <= rules_of(target)["items"].keys()


def test_a_pack_whose_effect_names_a_removed_skill_is_taken(db):
    source, target = Cast("arcana"), Cast("arcana")
    change(source, skills={"dance": {"name": "舞蹈", "trait": "body"}})
    change(source, effects={"tipsy": {"name": "微醺", "adjust": {"debate": -1, "dance": 1}}})
    change(source, skills={"debate": None, "dance": None})
    send_pack(source, target)
    assert rules_of(target) == rules_of(source)


def test_a_pack_with_an_unusable_roll_is_refused(cast):
    pack = cast.gm.get(f"{cast.campaign}house-rules/") | {"rules": {"abilities": {"flight": {"rolls": "up"}}}}
    assert cast.gm.refused(f"{cast.campaign}house-rules/", **pack) == (400, "not_a_roll")


def test_no_reset_switches_a_chapter_on_or_off(db):
    cast = Cast("infinity")
    Campaign.objects.filter(id=cast.id).update(house_rules='{"chapters": {"genes": true}, "prices": {"feat": 9}}')
    chapters = rules_of(cast)["chapters"]
    assert cast.gm.submit(f"{cast.campaign}rules/reset/", {"numbers": "1"}).status_code == 200
    for query in ("", "?section=chapters", "?section=chapters&key=morals"):
        cast.gm.call("delete", f"{cast.campaign}house-rules/{query}")
    assert (rules_of(cast)["chapters"], rules_of(cast)["prices"]["feat"]) == (chapters, 3)


def test_a_pack_whose_roll_names_a_removed_gauge_is_taken(db):
    source, target = Cast(), Cast()
    change(source, own_values={"food": {"name": "飽食"}}, abilities={"eat": {"name": "吃", "rolls": "1d6+{飽食}"}})
    change(source, own_values={"food": None})
    send_pack(source, target)
    assert rules_of(target) == rules_of(source)


@pytest.mark.parametrize("system", GAMES)
def test_a_pack_that_is_sent_twice_or_sent_back_changes_nothing(db, system):
    source, target = Cast(system), Cast(system)
    first_item = next(iter(rules_of(source)["items"]))
    change(source, items={first_item: None, "watch": {"name": "懷錶"}}, own_values={"food": {"name": "飽食"}})
    wanted = rules_of(source)
    send_pack(source, target)
    send_pack(source, target)
    send_pack(target, source)
    assert rules_of(source) == rules_of(target) == wanted
