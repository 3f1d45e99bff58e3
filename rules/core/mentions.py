"""Finds the characters that a command names.

A command gives the type `CharacterId` to each field that holds a character's id. Those characters are then loaded,
and checked against what the sender may see, before the command runs. So no command can forget to do either.
"""

from collections.abc import Iterator
from typing import Annotated

from pydantic import AfterValidator, BaseModel

from rules.core.base import Key


class Mention(str):
    """A character's id. It is an ordinary string, and its type only tells it apart from other strings."""


CharacterId = Annotated[Key, AfterValidator(Mention)]
"""The type of a field that holds a character's id. Validation turns the id into a `Mention`."""


def mentions(value: object) -> Iterator[str]:
    """Yields every character's id in a value, however deep it lies within models and tuples."""
    if isinstance(value, Mention):
        yield str(value)
    elif isinstance(value, BaseModel):
        for field_value in value.__dict__.values():
            yield from mentions(field_value)
    elif isinstance(value, tuple):
        for item in value:
            yield from mentions(item)
