"""Flags that run out. A field says how long it lasts, and whatever moves time on puts it back to its default."""

from enum import Enum, auto
from functools import cache
from typing import Any, TypeVar

from rules.core.base import Frozen

State = TypeVar("State", bound=Frozen)


class Lasts(Enum):
    """Goes in a field's annotation: `awake: Annotated[bool, Lasts.A_ROUND] = False`."""

    A_ROUND = auto()
    """On a character, it also ends when they enter or leave a fight, and when the clock moves."""
    TO_NEXT_TURN = auto()
    """For a combatant: until their own next turn begins, or is skipped."""


@cache
def defaults(kind: type[Frozen], lifetime: Lasts) -> dict[str, Any]:
    return {name: field.default for name, field in kind.model_fields.items() if lifetime in field.metadata}


def lapsed(state: State, lifetime: Lasts) -> State:
    """The state once everything with this lifetime has run out."""
    fresh = defaults(type(state), lifetime)
    return state.but(**fresh) if fresh else state
