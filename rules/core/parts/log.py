"""The part for the log: which of a game's events matter to someone who follows the story."""

from dataclasses import dataclass

from rules.core.channels import STORY


@dataclass(frozen=True)
class LogRules:
    """This part lists events by their codes."""

    story: frozenset[str] = STORY
    """These events belong in the main channel and in the replay. All others are bookkeeping."""
    highlights: tuple[str, ...] = ("turn_began",)
    """These events roll no dice, and are still worth sending to Discord."""
