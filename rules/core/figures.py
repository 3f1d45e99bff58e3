"""The forms in which the rules state a number, a condition or a piece of working, whoever is to read it."""

from typing import Literal

from pydantic import Field

from rules.core.base import View
from rules.core.calls import Called
from rules.core.effects import Term
from rules.core.text import COMMON_WORDS, Language, Name, Text, say
from rules.dice.odds import Odds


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


class Chance(View):
    what: Text
    odds: float | None
    take: str = Field(description="The type of the character's command that takes it.")
    let_go: str


class CalledCheck(View):
    check: Name
    odds: Odds | None = Field(description="Null where it is answered with cards.")
    id: str | None = None
    why: str = ""
    private: bool = False
    later: tuple["CalledCheck", ...] = ()

    @classmethod
    def of(cls, called: Called, check: Name, odds: Odds | None) -> "CalledCheck":
        return cls(id=called.id, why=called.why, private=called.private, check=check, odds=odds)

    @staticmethod
    def oldest(waiting: list["CalledCheck"]) -> "CalledCheck | None":
        """With those called after it."""
        return waiting[0].model_copy(update={"later": tuple(waiting[1:])}) if waiting else None

    @property
    def waiting(self) -> tuple["CalledCheck", ...]:
        return (self, *self.later)


class PaletteLine(View):
    name: str
    text: str = Field(description="Send it with `say`.")

    @classmethod
    def checking(cls, name: Name, against: int | None, language: Language) -> "PaletteLine":
        words = [say(COMMON_WORDS["check_command"], language), say(name, language)]
        return cls(name=words[1], text=" ".join(words if against is None else [*words, str(against)]))

    @classmethod
    def rolling(cls, name: Name, formula: str, language: Language) -> "PaletteLine":
        return cls(name=say(name, language), text=f"{formula} {say(name, language)}")
