"""What a 無限恐怖 fight adds to an encounter."""

from typing import Literal, Self

from rules.infinity.ruleset import InfinityRuleset
from rules.infinity.sheet import InfinityCharacter
from rules.play import Play
from rules.tracker.state import Combatant, Encounter

Action = Literal["standard", "move", "swift"]
ACTIONS: tuple[Action, ...] = ("standard", "move", "swift")


class InfinityCombatant(Combatant):
    flat_footed: bool = True
    spent: tuple[Action, ...] = ()
    owes_swift: bool = False
    aim: int = 0
    posture: Literal["all_out", "full_defence"] | None = None
    """Lasts until their next turn."""
    parried: int = 0
    """Defence successes used this round."""
    parry: int | None = None
    """How many to declare against each attack; by default, all that are left."""
    resolute: bool = False
    """Willpower is to be spent against the next attack."""

    def for_new_round(self) -> Self:
        return super().for_new_round().but(parried=0)


class InfinityEncounter(Encounter):
    combatants: tuple[InfinityCombatant, ...] = ()


InfinityPlay = Play[InfinityCharacter, InfinityRuleset, InfinityEncounter]
