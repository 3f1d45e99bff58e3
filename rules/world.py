"""The part of a campaign that one command can reach, and what comes of applying the command."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from rules.characters import Character
from rules.core.base import Frozen
from rules.core.events import Event, Readers
from rules.core.goods.stash import Stash
from rules.core.time.clock import Clock
from rules.tracker.state import Encounter

SINGLES = ("clock", "stash")
"""Every campaign has exactly one of each of these states, so they are fields of a world."""


@dataclass(frozen=True)
class World:
    """The states that a command works on. A command makes a new world, and never changes this one."""

    characters: Mapping[str, Character] = field(default_factory=dict)
    encounters: Mapping[str, Encounter] = field(default_factory=dict)
    clock: Clock = field(default_factory=Clock)
    players: Mapping[str, str] = field(default_factory=dict)
    """These are the names of the members who may own a character, by user id."""
    stash: Stash = field(default_factory=Stash)
    others: Mapping[str, Frozen] = field(default_factory=dict)
    """Every other state is here: by its id or, where a campaign has just one, by the name of its kind."""
    gms: Collection[str] = ()
    """These are the user ids of the GMs."""
    spectators: Collection[str] = ()

    @classmethod
    def of(
        cls,
        parts: Mapping[str, Any],
        players: Mapping[str, str],
        gms: Collection[str] = (),
        spectators: Collection[str] = (),
    ) -> "World":
        """Returns the world that is made of these states. It is the reverse of `parts`."""
        characters = {}
        encounters = {}
        singles = {}
        others = {}
        for key, state in parts.items():
            if isinstance(state, Character):
                characters[key] = state
            elif isinstance(state, Encounter):
                encounters[key] = state
            elif key in SINGLES:
                singles[key] = state
            else:
                others[key] = state
        return cls(characters, encounters, players=players, others=others, gms=gms, spectators=spectators, **singles)

    def with_parts(self, parts: Mapping[str, Any]) -> "World":
        """Returns a world with the same members, and these states in place of its own."""
        return World.of(parts, self.players, self.gms, self.spectators)

    def known_to(self, character: Character) -> Readers:
        """Returns who may know of a character. One who lies in ambush in a fight is known only to their owner."""
        fight = self.encounters.get(character.encounter or "")
        if fight is None:
            return character.known_to
        return fight.visible_to(character)

    def parts(self) -> dict[str, Frozen]:
        """Returns every state by its key. Each one is stored and undone as a unit."""
        return {**self.characters, **self.encounters, **self.others, "clock": self.clock, "stash": self.stash}


@dataclass(frozen=True)
class Outcome:
    """Everything that came of a command."""

    world: World
    events: tuple[Event, ...]
    result: dict[str, Any]
    """This is the answer to the sender. It holds only what the sender may know."""
    relied_on: frozenset[str]
    """These states did not change, but must not be undone from under this command."""
    dice: tuple[tuple[int, int], ...]
    """These are the sides and the face of every die, whether it was rolled or entered."""
    entered: bool
    """The sender typed in the faces of real dice."""
    revealing: bool
    """Dice were rolled or something came to light, so only the GM may undo the command."""
