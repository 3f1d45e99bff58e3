"""The forms in which the rules state a number, a condition or a piece of working, whoever is to read it."""

from typing import Literal

from pydantic import Field

from rules.base import View
from rules.effects import Term
from rules.text import Name, Text


class Breakdown(View):
    name: Name
    formula: Name | None = None
    terms: tuple[Term, ...]
    total: int


class Meter(View):
    current: int
    max: int


class Value(View):
    id: str
    name: Text
    value: int
    changed: bool
    """An effect or an override has moved it."""


class Step(View):
    label: Name
    shows: str


class Working(View):
    """What a command without dice would do, step by step."""

    steps: tuple[Step, ...]
    result: str
    caption: Name


class Health(View):
    """A word for how a character is doing, which is all that players learn of a foe's health."""

    id: str
    name: Text
    level: Literal["well", "hurt", "grave"]
    urgent: bool = Field(False, description="It gets worse unless someone acts.")
    gone: bool = Field(False, description="Dead or destroyed.")


class Gauge(View):
    id: str
    name: Text
    value: int
    signed: bool = Field(False, description="It runs from minus `most` to `most`.")
    most: int
    warning: Text | None = None
    text: str | None = Field(None, description="Written instead of value and most.")
    parts: dict[str, int] = Field({}, description="The kinds of point that fill it, in order.")


class Call(View):
    """Something that the table is waiting for a player to do."""

    what: Text
    who: Name
