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
    """A combatant's actions, their guard, and the manoeuvres that they are caught up in."""

    flat_footed: bool = True
    """Everyone is flat-footed until their first turn begins."""
    spent: Annotated[tuple[Action, ...], Lasts.TO_NEXT_TURN] = ()
    """They have used these actions of their turn."""
    owes_swift: bool = False
    """A reaction has used the swift action of their next turn in advance."""
    aim: int = 0
    """They have built up this bonus by aiming."""
    posture: Literal["all_out", "full_defence"] | None = None
    """An all-out attack lasts until their next turn, and full defence until their next standard action."""
    parried: Annotated[int, Lasts.TO_NEXT_TURN] = 0
    """They have used this many of their defence successes."""
    attacks_suffered: Annotated[int, Lasts.A_ROUND] = 0
    parry: int | None = None
    """They use this many defence successes against each attack. None means all that are left."""
    resolute: bool = False
    """They will spend willpower against the next attack."""
    blocking: Annotated[int, Lasts.TO_NEXT_TURN] = 0
    """A block adds this much to their defence."""
    charged: Annotated[int, Lasts.TO_NEXT_TURN] = 0
    """Having charged takes this much from their defence."""
    prone: bool = False
    held_by: Key | None = None
    """This is the id of whoever holds them in a grapple."""
    grip: int = 0
    """The holder won that grapple by this much."""
    feinted: Key | None = None
    """This is the id of whoever they have fooled with a feint. It lasts to the end of round `feint_ends`."""
    feint_ends: int = 0


class InfinityEncounter(Encounter):
    """An encounter that may open with a surprise round."""

    combatants: tuple[InfinityCombatant, ...] = ()
    instigator: Key | None = None
    """This is the id of whoever springs a surprise. If there is one, round 1 is a surprise round."""
    aware: tuple[Key, ...] = ()
    """These characters saw the surprise coming."""

    @property
    def is_surprise(self) -> bool:
        return self.instigator is not None and self.round == 1

    def with_only(self, combatants: tuple[Combatant, ...]) -> Self:
        """Returns the encounter with just these combatants. A surprise is called off if its instigator is gone."""
        fight = super().with_only(combatants)
        if self.instigator and fight.find(self.instigator) is None:
            return fight.but(instigator=None, aware=())
        return fight


InfinityPlay = Play[InfinityCharacter, InfinityRuleset, InfinityEncounter]
