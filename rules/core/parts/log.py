"""The part for the log: which of a game's events matter to someone who follows the story."""

from dataclasses import dataclass

from rules.core.channels import STORY

PERSONAL = frozenset(
    {
        # Harm and effects
        "trap_sprung",
        "effect_added",
        "effect_edited",
        "effect_removed",
        "effect_expired",
        # Growth and other changes to the sheet
        "improved",
        "edited",
        # Goods
        "row_added",
        "row_edited",
        "row_removed",
        "update_offered",
        "update_applied",
        "took_update",
        "deposited",
        "withdrew",
        "own_supply_used",
        "own_supply_ran_out",
    }
)
"""The codes of the events that leave a character changed. Each game adds its own."""

EDITS = frozenset(
    {
        # Characters
        *("renamed", "edited", "improved", "row_added", "row_edited", "row_removed", "released"),
        *("effect_added", "effect_edited", "effect_removed"),
        *("portrait_changed", "look_changed", "size_set", "dark_sight_set"),
        # Encounters
        *("joined", "left", "scene_set", "zone_set", "initiative_set", "hid", "stopped_hiding"),
        # Maps
        *("board_changed", "tokens_placed", "lit_up", "light_out", "is_no_foe", "is_a_foe"),
        # The route
        *("place_added", "place_removed", "party_is_at", "vehicle_set", "on_foot"),
        *("supply_for_each", "supply_for_all", "supply_removed"),
        # What an adventure has brought
        *("adventure_characters_shared", "adventure_route_shared"),
    }
)
"""The codes of the events with which a GM prepares something. A game may add its own."""


@dataclass(frozen=True)
class LogRules:
    """This part lists events by their codes."""

    story: frozenset[str] = STORY
    """These events belong in the main channel and in the replay. All others are bookkeeping."""
    highlights: tuple[str, ...] = ("turn_began",)
    """These events roll no dice, and are still worth sending to Discord."""
    personal: frozenset[str] = PERSONAL
    """These events are told to a player who was away, if they befell that player's `character`."""
    edits: frozenset[str] = EDITS
    """Outside a fight, a change that has only these events is preparation, which an adventure keeps."""
