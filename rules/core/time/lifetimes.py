"""Fields that reset themselves after a while, such as a flag that holds for one round.

A field's annotation says how long its value lasts. Whatever moves time on then puts every such field back to its
default, so no rule has to remember to clear its own flags.
"""

from enum import Enum, auto
from functools import cache
from typing import Any, TypeVar

from rules.core.base import Frozen

State = TypeVar("State", bound=Frozen)


class Lasts(Enum):
    """How long a field keeps its value. It goes in the annotation: `awake: Annotated[bool, Lasts.A_ROUND] = False`."""

    A_ROUND = auto()
    """It lasts until the round ends. On a character, entering or leaving a fight and moving the clock end it too."""
    TO_NEXT_TURN = auto()
    """It lasts until the combatant's own next turn begins, or is skipped."""


@cache
def defaults(kind: type[Frozen], lifetime: Lasts) -> dict[str, Any]:
    """Returns the default of each of a model's fields that has this lifetime, by the field's name."""
    default_values = {}
    for name, field in kind.model_fields.items():
        if lifetime in field.metadata:
            default_values[name] = field.default
    return default_values


def lapsed(state: State, lifetime: Lasts) -> State:
    """Returns the state with every field that has this lifetime put back to its default."""
    default_values = defaults(type(state), lifetime)
    if not default_values:
        return state
    return state.but(**default_values)
