"""Formulas, skills and what an archetype starts with go wherever the house rules go."""

import pytest

from tests.cast import STATS, Cast, at
from tests.table.adventures.exported import head, moved, zip_of
from tests.table.adventures.test_arriving_whole import start_from

KIT = {"hp_bonus": 3, "stress_bonus": 2, "starting_weapons": ["sling"], "skills": {"locks": 2}}
RULES = {
    "formulas": {"HP": "50+VIT"},
    "skills": {"locks": {"name": "Locks", "stat": "DEX"}},
    "weapons": {"sling": {"name": "Sling", "damage": "1d4"}},
    "archetypes": {"scholar": KIT},
}


def in_a_pack(cast):
    pack = cast.gm.get(f"{cast.campaign}house-rules/")
    campaign = Cast().campaign
    cast.gm.post(f"{campaign}house-rules/", **pack)
    return campaign


def in_an_adventure(cast):
    start_from(cast, zip_of(cast.gm, cast.campaign), [])
    return cast.campaign


def in_the_campaigns_file(cast):
    return moved(cast.gm, cast.campaign)


def new_scholar(gm, campaign):
    """Returns the HP, the ranks and the weapons that a new scholar has in a campaign."""
    sheet = {"archetype": "scholar", "stats": STATS}
    scholar = gm.get(at(gm.post("characters/", campaign=campaign.split("/")[1], name="Wren", sheet=sheet)["id"]))
    weapons = [weapon["name"] for weapon in scholar["sheet"]["weapons"]]
    skills = gm.get(f"{campaign}ruleset/")["skills"]
    ranks = {skills[key]["name"]: rank for key, rank in scholar["sheet"]["skills"].items()}
    return scholar["derived"]["hp"]["max"], ranks, weapons


@pytest.mark.parametrize("carry", [in_a_pack, in_an_adventure, in_the_campaigns_file])
def test_a_new_character_is_the_same_wherever_the_rules_have_gone(cast, carry):
    cast.gm.patch(f"{cast.campaign}ruleset/", **RULES)
    assert new_scholar(cast.gm, carry(cast)) == (50 + STATS["VIT"] + 3, {"Locks": 2}, ["Sling"])


def test_a_whole_adventure_has_the_library_as_the_gm_left_it_and_a_part_has_what_it_uses(cast):
    unused = {"archetypes": {"monk": {"name": "Monk"}, "scholar": None}, "foes": {"rat": None}}
    cast.gm.patch(f"{cast.campaign}ruleset/", **RULES | unused)
    page = cast.gm.post(f"{cast.campaign}pages/", title="Inn")["id"]
    assert head(cast, f"?only={page}")["house_rules"].keys().isdisjoint({"archetypes", "skills", "weapons", "foes"})

    brought = start_from(cast, zip_of(cast.gm, cast.campaign), [])
    cast.gm.post(f"{cast.campaign}adventures/{brought['id']}/share/", part="library")
    rules = cast.gm.get(f"{cast.campaign}ruleset/")
    names = [entry["name"] for section in ("archetypes", "skills", "weapons") for entry in rules[section].values()]
    assert [name for name in names if isinstance(name, str)] == ["Monk", "Locks", "Sling"]
    assert ("scholar" in rules["archetypes"], "rat" in rules["foes"]) == (False, False)
