"""What an Alpha effect can do besides adjusting and modifying: replace a check, trigger on one, or fire."""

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
CheckName = Literal[Stat, "attack", "initiative", "luck"]
Face = Annotated[int, Field(ge=1, le=20), Typed]


class Throw(Frozen):
    """Some dice, of which one counts."""

    count: Annotated[int, Field(ge=1, le=9), Typed] = 3
    keep: Literal["median", "highest", "lowest"] = "median"

    @model_validator(mode="after")
    def _has_a_median(self) -> Self:
        if self.keep == "median" and self.count % 2 == 0:
            raise PydanticCustomError("even_median", "no median", {"count": self.count})
        return self

    @property
    def rank(self) -> int:
        return {"lowest": 1, "median": (self.count + 1) // 2, "highest": self.count}[self.keep]

    def notation(self, sides: int) -> str:
        suffix = {"median": "M", "highest": "KH1", "lowest": "KL1"}[self.keep]
        return f"{self.count}D{sides}{suffix if self.count > 1 else ''}"


class Replacement(Frozen):
    check: CheckName
    stat: Stat | Literal["luck"] | None = Field(None, description="The stat to use instead, or luck for a stat check.")
    throw: Throw | None = Field(None, description="The dice to use instead.")

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if not (self.stat or self.throw) or (self.stat == "luck" and self.check not in STATS):
            raise PydanticCustomError("bad_replacement", "nothing to replace")
        return self


class Trigger(Frozen):
    """Something more that a success sets off, when the natural die is `at` or above."""

    at: Face
    name: Name


class CheckTrigger(Trigger):
    check: CheckName


class Fire(Frozen):
    when: Literal["round_end", "place", "expiry"] = "round_end"
    damage: Formula | None = None
    heal: Formula | None = None
    stress: Formula | None = None


class AlphaEffectBody(EffectBody):
    replace: Replacement | None = None
    trigger: CheckTrigger | None = None
    fire: Fire | None = None


class AlphaEffect(Effect, AlphaEffectBody):
    pass
