"""The part of a game that lets a GM compare its archetypes, which are the kinds of character that a player picks."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from typing import ClassVar, Generic, Literal

from pydantic import Field

from rules.characters import Sheet
from rules.core.base import View
from rules.core.play import AnyPlay, R
from rules.core.text import Name, Text
from rules.dice.distributions import Calculator, Distribution


class Measure(View):
    """This is something that every new character has, and that gets a chart."""

    id: str
    name: Name
    kind: Literal["derived", "stat", "check"] = Field(description="A check's value is 1 for success and 0 for failure.")


class Comparison(ABC, Generic[R]):
    """A game that has this part has a Compare page. It must also have a tracker with a forecast."""

    library: ClassVar[str]
    """This library of the ruleset holds the archetypes."""
    adjustable: ClassVar[tuple[str, ...]] = ()
    """The GM can try changes to these other fields of the ruleset."""

    @abstractmethod
    def measures(self, ruleset: R) -> list[Measure]:
        """Returns what is charted, in order."""

    @abstractmethod
    def distribution(self, ruleset: R, key: str, measure: Measure, calculator: Calculator) -> Distribution | None:
        """Returns the exact chance of each value for a new character of an archetype, or None if they have no value.

        Raises a `RuleError` if the archetype's rules can lead to no legal character.
        """

    @abstractmethod
    def newcomer(self, play: AnyPlay, key: str, seed: str) -> Sheet:
        """Returns the sheet of a new character of an archetype, ready to fight. The same seed gives the same sheet."""

    def fighting_kind(self, ruleset: R, key: str) -> Hashable:
        """Returns a value that is equal for archetypes whose new characters fight alike. One of them plays for all."""
        return key

    @abstractmethod
    def notes(self, ruleset: R) -> list[Text]:
        """Returns the sentences that say how the characters in the charts are made."""
