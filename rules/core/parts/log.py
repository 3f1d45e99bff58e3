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
        "deposited",
        "withdrew",
        "own_supply_used",
        "own_supply_ran_out",
    }
)
"""The codes of the events that leave a character changed. Each game adds its own."""


@dataclass(frozen=True)
class LogRules:
    """This part lists events by their codes."""

    story: frozenset[str] = STORY
    """These events belong in the main channel and in the replay. All others are bookkeeping."""
    highlights: tuple[str, ...] = ("turn_began",)
    """These events roll no dice, and are still worth sending to Discord."""
    personal: frozenset[str] = PERSONAL
    """These events are told to a player who was away, if they befell that player's `character`."""
