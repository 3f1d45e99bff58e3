"""Finds the characters that a command names, so that they are loaded and checked without each command asking."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import AfterValidator, BaseModel

from rules.core.base import Key


class Mention(str):
    """A character's id, told apart from other strings by its type."""


CharacterId = Annotated[Key, AfterValidator(Mention)]


def mentions(value: object) -> Iterator[str]:
    if isinstance(value, Mention):
        yield str(value)
    elif isinstance(value, BaseModel):
        yield from mentions(tuple(value.__dict__.values()))
    elif isinstance(value, tuple):
        for item in value:
            yield from mentions(item)
