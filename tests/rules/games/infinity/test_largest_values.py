"""Whatever a sheet may hold can be shown, and whatever is played with it can be stored."""

from contextlib import suppress

import pytest

from rules.characters import GM
from rules.core.base import MILLION
from rules.errors import RuleError
from rules.games.infinity.sheet.traits import ATTRIBUTES, SKILLS
from tests.rules.table import MEI

WEAPON = {"id": "bomb", "name": "bomb", "damage": 999, "modifier": 999, "again": 8, "rider": {"condition": "fatigue"}}
POWER = {
    "id": "doom",
    "name": "doom",
    "attribute": "intelligence",
    "potency": 999,
    "against": "will_save",
    "deals": "A",
    "condition": "pain",
    "per_success": True,
    "effect": {"name": "doomed", "until": {"minutes": MILLION}},
}
BOON = {"name": "boon", "adjust": dict.fromkeys(ATTRIBUTES, 999), "modifiers": {"all": 999}, "successes": {"all": 999}}
LARGEST = {
    "attributes": dict.fromkeys(ATTRIBUTES, 999),
    "skills": dict.fromkeys(SKILLS, 15),
    "size": 999,
    "xp": 10,
    "gene_lock": 2,
    "gene_practice": 999,
    "weapons": [WEAPON],
    "powers": [POWER],
    "holdings": [BOON] * 8,
}
SMALLEST = {
    "attributes": dict.fromkeys(ATTRIBUTES, 0) | {"stamina": 1},
    "size": 0,
    "weapons": [WEAPON],
    "powers": [POWER],
}


def deeds(foe):
    return [
        ("attack", {"target": foe, "weapon": "bomb", "willpower": True, "modifier": 999}),
        ("attack", {"target": foe, "weapon": "bomb", "called_shot": "ribs", "charge": 999}),
        ("manoeuvre", {"target": foe, "kind": "grapple"}),
        ("use_power", {"power": "doom", "targets": [foe]}),
        ("check", {"attribute": "strength", "modifier": 999, "dc": 999}),
        ("open_gene_lock", {}),
        ("damage", {"B": MILLION, "L": MILLION}),
        ("damage", {"A": MILLION}),
        ("afflict", {"condition": "pain", "points": MILLION, "resist": True}),
        ("afflict", {"condition": "fatigue", "points": MILLION}),
    ]


def check_whole(table):
    """Every state loads again from its JSON, and the fight can be shown to each viewer."""
    for state in (*table.world.characters.values(), *table.world.encounters.values()):
        stored = state.model_dump_json()
        assert type(state).model_validate_json(stored).model_dump_json() == stored
    for viewer in (GM, MEI):
        assert table.view(viewer).round == 1
        table.panel(viewer)


@pytest.mark.parametrize("theirs", [LARGEST, SMALLEST], ids=["largest", "smallest"])
@pytest.mark.parametrize("own", [LARGEST, SMALLEST], ids=["largest", "smallest"])
def test_each_deed_is_played_or_refused_by_name(whole, own, theirs):
    hero, foe = whole.make(own, MEI), whole.make(theirs, npc=True)
    whole.start(hero, foe)
    check_whole(whole)
    start = whole.world
    for command, fields in deeds(foe):
        whole.world = start
        with suppress(RuleError):
            whole.do(command, hero, **fields)
            whole.do(command, hero, **fields)
        check_whole(whole)


def test_a_pool_too_large_for_odds_says_so_and_is_still_rolled(whole):
    hero = whole.person(strength=5, skills={"weaponry": 3}, sheet={"weapons": [WEAPON]})
    foe = whole.person(npc=True)
    whole.start(hero, foe)
    odds = whole.preview("attack", hero, target=foe, weapon="bomb")
    assert (odds.dice, odds.chance) == ("2006 DP =", None)
    whole.do("attack", hero, target=foe, weapon="bomb")
    assert whole.status(foe) == "dead"
