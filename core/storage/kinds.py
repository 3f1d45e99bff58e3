"""The kinds of undoable state, such as characters, encounters and the clock.

An app declares a kind once, on a proxy of `Record`:

    class Ship(Record):
        objects: ClassVar[KindManager] = KindManager(
            Kind("ship", ShipState, collection=lambda ship: "fleet", path="ships")
        )

Ships are then stored, undone, exported and imported. The commands whose `address` is "ship" get their URLs too.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db import models

from rules.core.base import Frozen
from rules.core.game import Game

SINGLE = "single"
"""This collection holds the states of which a campaign has just one, such as its clock."""


def collection_on(map_id: str) -> str:
    """Returns the name of the collection that holds a map's trails and, if it is a lasting map, its placement."""
    return f"on:{map_id}"


@dataclass(frozen=True)
class Kind:
    """Tells the storage all that it needs to know about one kind of state."""

    name: str
    state: type[Frozen]
    """This is the class of the states."""
    in_game: Callable[[Game], type[Frozen]] | None = None
    """Returns a game's own subclass of `state`, for a kind of which each game has one."""
    collection: Callable[[Any], str] | None = None
    """Returns the name of the list that a state is found in, such as "party" or "archive".

    Without this, a campaign has just one state of the kind, and that state needs no id.
    """
    preloaded: tuple[str, ...] = ()
    """Nearly every request needs these collections, so they are read in one query with those of the other kinds."""
    path: str | None = None
    """Commands are sent to `PATH/ID/`, or for a single to `campaigns/ID/PATH/`. With None, the app routes them."""
    images: Callable[[Any], Iterable[str | None]] = lambda state: ()
    """Returns the ids of the images that a state uses. They go into the campaign's file with it."""
    companions: Callable[[Any, Mapping[str, Frozen]], Mapping[str, Frozen]] | None = None
    """Takes a snapshot and the states of a world, and returns the states that must be loaded whenever those are."""
    extra_states: Callable[[Any], Mapping[str, Frozen]] | None = None
    """Takes a snapshot, and returns the further states that every command which is sent to this kind works with."""
    rewound_with: Callable[[Any, Any], list[str]] | None = None
    """Takes a snapshot and a state, and returns the keys of the records that a rewind takes together with it."""
    for_file: Callable[[Any], Iterable[Any]] | None = None
    """Takes a snapshot, and returns the states that the campaign's file gets in place of the stored ones."""
    check_imported: Callable[[Any], object] | None = None
    """Takes the snapshot of a campaign that is being imported, and raises an error if these states are damaged."""
    subject_field: str | None = None
    """A state is deleted when the character that this field names is erased."""

    @property
    def single(self) -> bool:
        """Whether a campaign has just one state of this kind."""
        return self.collection is None

    def model(self, game: Game) -> type[Frozen]:
        """Returns the class that reads this kind's stored JSON in a campaign of this game."""
        if self.in_game is None:
            return self.state
        return self.in_game(game)


KINDS: dict[str, Kind] = {}
"""Every declared kind is here, by its name. It is filled as Django loads the apps' models."""


class KindManager(models.Manager[Any]):
    """Finds the records of one kind. Creating the manager is what adds the kind to `KINDS`."""

    def __init__(self, kind: Kind) -> None:
        super().__init__()
        self.kind = kind
        KINDS[kind.name] = kind

    def get_queryset(self) -> models.QuerySet[Any]:
        return super().get_queryset().filter(kind=self.kind.name)
