"""The part of a campaign that one command can reach, and what comes of applying it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rules.base import Frozen
from rules.characters import Character
from rules.clock import Clock
from rules.events import Event, Readers
from rules.stash import Stash
from rules.tracker.state import Encounter

SINGLES = ("clock", "stash", "cards")
"""The parts of which a campaign has one. Each goes by its name."""


@dataclass(frozen=True)
class World:
    characters: Mapping[str, Character] = field(default_factory=dict)
    encounters: Mapping[str, Encounter] = field(default_factory=dict)
    clock: Clock = field(default_factory=Clock)
    players: Mapping[str, str] = field(default_factory=dict)
    """The names of the members who may own a character, by user id."""
    cards: Frozen | None = None
    stash: Stash = field(default_factory=Stash)

    def known_to(self, character: Character) -> Readers:
        fight = self.encounters.get(character.encounter or "")
        return fight.visible_to(character) if fight else character.known_to

    def parts(self) -> dict[str, Frozen]:
        """Everything that is stored and undone as a unit, by its key."""
        return {
            **self.characters,
            **self.encounters,
            **{name: part for name in SINGLES if (part := getattr(self, name))},
        }


@dataclass(frozen=True)
class Outcome:
    world: World
    events: tuple[Event, ...]
    result: dict[str, Any]
    """The sender's answer, holding only what the sender may know."""
    relied_on: frozenset[str]
    """Unchanged parts that must not be undone from under this command."""
    dice: tuple[tuple[int, int], ...]
    """Sides and face of every die, rolled or entered."""
    entered: bool
    revealing: bool
    """Dice were rolled or something came to light, so only the GM may undo it."""
