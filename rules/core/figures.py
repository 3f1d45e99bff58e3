"""The small views in which every game presents its numbers, such as a gauge, a state of health or a calculation.

The rules build these whoever is to read them. The code that shows one decides whether a viewer may see it.
"""

from typing import Literal

from pydantic import Field

from rules.core.base import View
from rules.core.calls import Called
from rules.core.effects import Term
from rules.core.text import COMMON_WORDS, Language, Name, Text, say
from rules.dice.odds import Odds


class Breakdown(View):
    """A derived value, with the terms that add up to it."""

    name: Name
    formula: Name | None = None
    terms: tuple[Term, ...]
    total: int


class Meter(View):
    """A number with its maximum, such as hit points."""

    current: int
    max: int


class Value(View):
    """A named number on a sheet."""

    id: str
    name: Text
    value: int
    changed: bool
    """Whether an effect or an override has changed it."""


class Step(View):
    """One line of a preview: a label, and the number or text that stands beside it."""

    label: Name
    shows: str


class Working(View):
    """The preview of a command that rolls no dice. It shows step by step what the command would do."""

    steps: tuple[Step, ...]
    result: str
    caption: Name


class Health(View):
    """A word for how a character is doing. It is all that players learn of a foe's health."""

    id: str
    name: Text
    level: Literal["well", "hurt", "grave"]
    urgent: bool = Field(False, description="The character gets worse unless someone acts.")
    gone: bool = Field(False, description="The character is dead or destroyed.")


class Gauge(View):
    """A number that goes up and down in play, and is shown as a bar."""

    id: str
    name: Text
    value: int
    signed: bool = Field(False, description="The gauge runs from minus `most` to `most`, instead of from 0.")
    most: int
    warning: Text | None = None
    text: str | None = Field(None, description="If it is set, this text is shown instead of `value` and `most`.")
    parts: dict[str, int] = Field({}, description="How many points of each kind fill the gauge, in order.")


class Call(View):
    """Something that the table is waiting for a player to do."""

    what: Text
    who: Name
    character: str
    private: bool = Field(False, description="It follows from a secret, such as a card in the hand.")


class Chance(View):
    """An opportunity that a character's player may take or let go."""

    what: Text
    odds: float | None
    take: str = Field(description="The type of the character's command that takes the chance.")
    let_go: str
    """The type of the command that lets it go."""


class CalledCheck(View):
    """A check that the GM has called for, as it is shown to the player who has to answer it."""

    check: Name
    odds: Odds | None = Field(description="The odds are null in a game whose checks are answered with cards.")
    id: str | None = None
    why: str = ""
    private: bool = False
    later: tuple["CalledCheck", ...] = ()
    """The checks that were called after this one, and that also wait for an answer."""

    @classmethod
    def of(cls, called: Called, check: Name, odds: Odds | None) -> "CalledCheck":
        """Returns the view of a stored call, with the name and the odds that its game has worked out."""
        return cls(id=called.id, why=called.why, private=called.private, check=check, odds=odds)

    @staticmethod
    def oldest(waiting: list["CalledCheck"]) -> "CalledCheck | None":
        """Returns the first of the checks, with all the others in its `later`. Returns None if there are none."""
        if not waiting:
            return None
        return waiting[0].model_copy(update={"later": tuple(waiting[1:])})

    @property
    def waiting(self) -> tuple["CalledCheck", ...]:
        """This check and the later ones, oldest first."""
        return (self, *self.later)


class PaletteLine(View):
    """A ready-made chat line that makes one of a character's rolls."""

    name: str
    text: str = Field(description="Send this text with the `say` command to make the roll.")

    @classmethod
    def checking(cls, name: Name, against: int | None, language: Language) -> "PaletteLine":
        """Returns the line for a check, such as `/check Instinct 5`. `against` is the number at its end, if any."""
        chat_command = say(COMMON_WORDS["check_command"], language)
        check_name = say(name, language)
        text = f"{chat_command} {check_name}"
        if against is not None:
            text += f" {against}"
        return cls(name=check_name, text=text)

    @classmethod
    def rolling(cls, name: Name, formula: str, language: Language) -> "PaletteLine":
        """Returns the line that rolls a dice formula, with the name as its comment."""
        roll_name = say(name, language)
        return cls(name=roll_name, text=f"{formula} {roll_name}")
