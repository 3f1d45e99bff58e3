"""Holds the example requests that the API's schema shows. An upper-case word, such as HERO, stands for an id."""

from typing import Any

ALPHA_STATS = {"PHY": 17, "AGI": 14, "DEX": 12, "VIT": 13, "MND": 10, "RSN": 9, "SOC": 11, "INS": 16, "BLESS": 18}

EXAMPLES: dict[str, dict[str, dict[str, Any]]] = {
    "create_campaign": {"A demo": {"system": "alpha", "demo": True}},
    "create_character": {
        "Alpha": {"campaign": "CAMPAIGN", "name": "阿明", "sheet": {"archetype": "scholar", "stats": ALPHA_STATS}},
        "無限恐怖": {
            "campaign": "CAMPAIGN",
            "name": "小蘭",
            "sheet": {"attributes": {"stamina": 3}, "skills": {"brawl": 2}},
        },
        "Arcana": {"campaign": "CAMPAIGN", "name": "沈嵐", "sheet": {"traits": {"reason": 4}, "skills": {"law": 1}}},
    },
    "roll": {"With real dice": {"expression": "3d20m+4>=11 jump", "faces": [7, 7, 19]}},
    "command_campaign": {"Chat": {"type": "say", "text": "Who goes there?", "alias": "Guard"}},
    "command_character": {
        "Alpha: a check": {"type": "check", "stat": "AGI", "difficulty": 4},
        "無限恐怖: mixed damage": {"type": "damage", "B": 10, "L": 5},
        "A timed effect": {"type": "add_effect", "name": "Blessed", "until": {"minutes": 60}},
    },
    "command_encounter": {
        "Three foes": {"type": "add_foes", "foe": "rat", "count": 3},
        "An attack": {"type": "attack", "character": "HERO", "target": "FOE", "weapon": "unarmed"},
    },
    "command_cards": {
        "A contest": {
            "type": "contest",
            "active": {"character": "HERO", "skill": "melee"},
            "passive": {"values": [10, 7]},
        },
        "An overdraw": {"type": "play", "character": "HERO", "main": ["swords-9"], "reserve": ["cups-3"]},
    },
    "command_clock": {"Alpha: sleep until dusk": {"type": "advance", "until": "dusk", "shelter": "suit", "rest": True}},
    "command_stash": {"Loot": {"type": "stock", "name": "Coal", "count": 12}},
    "create_page": {"With a secret": {"title": "The inn", "body": "Warm. :::gm A trap. :::", "visibility": "table"}},
    "edit_ruleset": {"A new stance": {"stances": {"berserk": {"name": "Berserk", "attack": 4, "incoming_attack": 6}}}},
    "forecast": {"Repeatable": {"fights": 1000, "seed": 1}},
}
"""Each operation's id leads to its examples, and each example's title leads to its body."""
