"""What a 無限恐怖 fight adds to an encounter."""

from typing import Annotated, Literal, Self

from rules.core.base import Key
from rules.core.play import Play
from rules.core.time.lifetimes import Lasts
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.tracker.state import Combatant, Encounter

Action = Literal["standard", "move", "swift"]
ACTIONS: tuple[Action, ...] = ("standard", "move", "swift")


class InfinityCombatant(Combatant):
    flat_footed: bool = True
    spent: Annotated[tuple[Action, ...], Lasts.TO_NEXT_TURN] = ()
    owes_swift: bool = False
    aim: int = 0
    posture: Literal["all_out", "full_defence"] | None = None
    """An all-out attack lasts until their next turn, and full defence until their next standard action."""
    parried: Annotated[int, Lasts.TO_NEXT_TURN] = 0
    """Defence successes used."""
    attacks_suffered: Annotated[int, Lasts.A_ROUND] = 0
    parry: int | None = None
    """How many to declare against each attack; by default, all that are left."""
    resolute: bool = False
    """Willpower is to be spent against the next attack."""
    blocking: Annotated[int, Lasts.TO_NEXT_TURN] = 0
    charged: Annotated[int, Lasts.TO_NEXT_TURN] = 0
    prone: bool = False
    held_by: Key | None = None
    grip: int = 0
    """By how much that grapple was won."""
    feinted: Key | None = None
    """Whom they have fooled, until the end of the round in `feint_ends`."""
    feint_ends: int = 0


class InfinityEncounter(Encounter):
    combatants: tuple[InfinityCombatant, ...] = ()
    instigator: Key | None = None
    """With one, round 1 is a surprise round."""
    aware: tuple[Key, ...] = ()

    @property
    def is_surprise(self) -> bool:
        return self.instigator is not None and self.round == 1

    def with_only(self, combatants: tuple[Combatant, ...]) -> Self:
        """A surprise is called off if whoever was to spring it is gone."""
        fight = super().with_only(combatants)
        if self.instigator and fight.find(self.instigator) is None:
            return fight.but(instigator=None, aware=())
        return fight


InfinityPlay = Play[InfinityCharacter, InfinityRuleset, InfinityEncounter]
