"""The part for effects: what a blessing, a poison or the like can do to a character."""

from collections.abc import Mapping
from typing import ClassVar, Generic, Literal

from rules.core.effects import Effect, EffectBody
from rules.core.play import AnyPlay, R
from rules.core.text import Name

Moment = Literal["round_end", "place", "expiry"]
"""An effect may fire at the end of a round, at its holder's place in the order, or as it runs out."""


class EffectRules(Generic[R]):
    """This part gives effects their meaning. By default, an effect is only a name that lasts for some time."""

    effect_type: ClassVar[type[Effect]] = Effect

    def adjustable(self, ruleset: R) -> Mapping[str, Name]:
        """Returns the values that an effect's `adjust` may name, by id."""
        return {}

    def describe(self, effect: EffectBody) -> list[Name]:
        """Returns a short phrase for each thing that the game's own fields of an effect do."""
        return []

    def fire(self, play: AnyPlay, character_id: str, effect: Effect, moment: Moment) -> None:
        """Lets an effect do whatever it does to its holder at this moment."""
