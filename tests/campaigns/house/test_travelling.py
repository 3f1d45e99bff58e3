"""Formulas, skills and what an archetype starts with go wherever the house rules go."""

import pytest

from tests.cast import STATS, Cast, at
from tests.table.adventures.exported import moved, zip_of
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
    """An adventure has only the entries that it uses, so one of its NPCs is a scholar."""
    cast.make({"archetype": "scholar", "stats": STATS}, name="Abbot", npc=True)
    start_from(cast, zip_of(cast.gm, cast.campaign), [])
    return cast.campaign


def in_the_campaigns_file(cast):
    return moved(cast.gm, cast.campaign)


def new_scholar(gm, campaign):
    """Returns the HP, the ranks and the weapons that a new scholar has in a campaign."""
    sheet = {"archetype": "scholar", "stats": STATS}
    scholar = gm.get(at(gm.post("characters/", campaign=campaign.split("/")[1], name="Wren", sheet=sheet)["id"]))
    weapons = [weapon["name"] for weapon in scholar["sheet"]["weapons"]]
    return scholar["derived"]["hp"]["max"], scholar["sheet"]["skills"], weapons


@pytest.mark.parametrize("carry", [in_a_pack, in_an_adventure, in_the_campaigns_file])
def test_a_new_character_is_the_same_wherever_the_rules_have_gone(cast, carry):
    cast.gm.patch(f"{cast.campaign}ruleset/", **RULES)
    assert new_scholar(cast.gm, carry(cast)) == (50 + STATS["VIT"] + 3, {"locks": 2}, ["Sling"])
