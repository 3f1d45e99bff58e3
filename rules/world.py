"""The part of a campaign that one command can reach, and what comes of applying it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rules.characters import Character
from rules.core.base import Frozen
from rules.core.events import Event, Readers
from rules.core.goods.stash import Stash
from rules.core.time.clock import Clock
from rules.tracker.state import Encounter

SINGLES = ("clock", "stash", "cards")
"""The parts of which a campaign has one, and which are fields of a world. Any further kind is among its `others`."""


@dataclass(frozen=True)
class World:
    characters: Mapping[str, Character] = field(default_factory=dict)
    encounters: Mapping[str, Encounter] = field(default_factory=dict)
    clock: Clock = field(default_factory=Clock)
    players: Mapping[str, str] = field(default_factory=dict)
    """The names of the members who may own a character, by user id."""
    cards: Frozen | None = None
    stash: Stash = field(default_factory=Stash)
    others: Mapping[str, Frozen] = field(default_factory=dict)
    """By id or, where a campaign has just one, by the name of its kind."""

    @classmethod
    def of(cls, parts: Mapping[str, Any], players: Mapping[str, str]) -> "World":
        """The reverse of `parts`."""
        characters, encounters, singles, others = {}, {}, {}, {}
        for key, state in parts.items():
            if isinstance(state, Character):
                characters[key] = state
            elif isinstance(state, Encounter):
                encounters[key] = state
            elif key in SINGLES:
                singles[key] = state
            else:
                others[key] = state
        return cls(characters, encounters, players=players, others=others, **singles)

    def known_to(self, character: Character) -> Readers:
        fight = self.encounters.get(character.encounter or "")
        return fight.visible_to(character) if fight else character.known_to

    def parts(self) -> dict[str, Frozen]:
        """Everything that is stored and undone as a unit, by its key."""
        return {
            **self.characters,
            **self.encounters,
            **self.others,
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
