"""The kinds of undoable state. An app declares one on a proxy of `Record`, and all the rest follows from that.

    class Board(Record):
        objects: ClassVar[Declared] = Declared(Kind("board", BoardState, path="boards", shelf=lambda board: "boards"))

It is then stored, undone, exported and imported, and commands whose `address` is its name get their routes.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db import models

from rules.core.base import Frozen
from rules.core.game import Game

SINGLE = "single"
"""The shelf of every kind of which a campaign has just one."""


@dataclass(frozen=True)
class Kind:
    name: str
    state: type[Frozen]
    in_game: Callable[[Game], type[Frozen]] | None = None
    """Where each game has its own subclass of the state."""
    collection: Callable[[Any], str] | None = None
    """The list that a state is found in. Without this, a campaign has one state of the kind, and it needs no id."""
    near: tuple[str, ...] = ()
    """Those of its shelves that nearly every request needs, and that are therefore read together."""
    path: str | None = None
    """Its commands go to `PATH/ID/`, or for a single to `campaigns/ID/PATH/`. None if its app routes them."""
    images: Callable[[Any], Iterable[str | None]] = lambda state: ()
    """The images that go into the campaign's file with it."""
    with_fights: Callable[[Any, Mapping[str, Any]], Mapping[str, Frozen]] | None = None
    """Given a snapshot and some encounters, the states that are loaded whenever those are."""
    lends: Callable[[Any], Mapping[str, Frozen]] | None = None
    """Given a snapshot, what else the commands that are addressed to it work with."""
    fight: Callable[[Any], str | None] = lambda state: None
    """The encounter that a state is rewound with."""

    @property
    def single(self) -> bool:
        return self.collection is None

    def model(self, game: Game) -> type[Frozen]:
        return self.in_game(game) if self.in_game else self.state


KINDS: dict[str, Kind] = {}


class Declared(models.Manager[Any]):
    def __init__(self, kind: Kind) -> None:
        super().__init__()
        self.kind = KINDS[kind.name] = kind

    def get_queryset(self) -> models.QuerySet[Any]:
        return super().get_queryset().filter(kind=self.kind.name)
