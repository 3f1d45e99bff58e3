"""This module names Alpha's stats, and says what its effects can do.

In every game, an effect can adjust a value or modify a check. In Alpha it can also replace a check's stat or dice, add
a trigger to a check, or fire by itself to harm or heal its holder.
"""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator
from pydantic_core import PydanticCustomError

from rules.core.base import Frozen, Typed
from rules.core.effects import Effect, EffectBody
from rules.core.text import Name
from rules.dice.rolling import Formula

Stat = Literal["PHY", "AGI", "DEX", "VIT", "MND", "RSN", "SOC", "INS", "BLESS"]
STATS: tuple[Stat, ...] = get_args(Stat)
USUAL_STAT = 14
"""This is the average of the 4d6 on which most stats are rolled."""
CheckName = Literal[Stat, "attack", "initiative", "luck"]
Face = Annotated[int, Field(ge=1, le=20), Typed]
"""This is a number that a d20 can show."""
KeptDie = Literal["median", "highest", "lowest"]

KEPT_DIE_NOTATION = {"median": "M", "highest": "KH1", "lowest": "KL1"}


class Throw(Frozen):
    """A throw says how many dice a check rolls, and which one of them counts."""

    count: Annotated[int, Field(ge=1, le=9), Typed] = 3
    keep: KeptDie = "median"

    @model_validator(mode="after")
    def _has_a_median(self) -> Self:
        if self.keep == "median" and self.count % 2 == 0:
            raise PydanticCustomError("even_median", "no median", {"count": self.count})
        return self

    @property
    def rank(self) -> int:
        """Returns the position of the die that counts, where the lowest die is 1."""
        if self.keep == "median":
            return (self.count + 1) // 2
        if self.keep == "highest":
            return self.count
        return 1

    def notation(self, sides: int) -> str:
        """Returns the throw as players write it, such as "3D20M" or "1D100"."""
        dice = f"{self.count}D{sides}"
        if self.count == 1:
            return dice
        return dice + KEPT_DIE_NOTATION[self.keep]


class Replacement(Frozen):
    """A replacement makes the named check use another stat, other dice, or both."""

    check: CheckName
    stat: Stat | Literal["luck"] | None = Field(
        None, description="The check uses this stat instead. Only a stat's own check can become `luck`."
    )
    throw: Throw | None = Field(None, description="The check uses these dice instead.")

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        replaces_nothing = self.stat is None and self.throw is None
        cannot_become_luck = self.stat == "luck" and self.check not in STATS
        if replaces_nothing or cannot_become_luck:
            raise PydanticCustomError("bad_replacement", "nothing to replace")
        return self


class Trigger(Frozen):
    """A trigger is something more that a success sets off, if the die that counts shows `at` or more."""

    at: Face
    name: Name


class CheckTrigger(Trigger):
    """This trigger applies whenever the effect's holder makes the named check."""

    check: CheckName


class Fire(Frozen):
    """This says when an effect acts by itself, and what it then rolls.

    It can act at the end of each round, whenever its holder's place in the order comes up, or once as it expires.
    """

    when: Literal["round_end", "place", "expiry"] = "round_end"
    damage: Formula | None = None
    heal: Formula | None = None
    stress: Formula | None = None

    def formulas(self) -> dict[str, str]:
        """Returns the formulas that are set, by the name of their field, in the order in which they are rolled."""
        formulas = {"damage": self.damage, "heal": self.heal, "stress": self.stress}
        return {kind: formula for kind, formula in formulas.items() if formula}


class AlphaEffectBody(EffectBody):
    """This is what an effect does, whether it is in the library, in a command or on a character."""

    replace: Replacement | None = None
    trigger: CheckTrigger | None = None
    fire: Fire | None = None


class AlphaEffect(Effect, AlphaEffectBody):
    """This is an effect on a character."""
