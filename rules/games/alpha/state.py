"""What an Alpha fight adds to an encounter."""

from typing import Literal, Self

from pydantic import Field

from rules.board.state import StoredCell
from rules.core.base import Frozen, Key, Level
from rules.core.play import Play
from rules.games.alpha.ruleset import AlphaRuleset
from rules.games.alpha.sheet import AlphaCharacter, Weapon
from rules.tracker.state import Combatant, Encounter

ActionKind = Literal["main", "minor", "move"]


class Declaration(Frozen):
    stance: Key
    movement: Literal["full", "careful", "other"] | None = Field(None, description="Full, if the stance allows.")
    speed: Level | None = Field(None, description="For `other`: flight, a mount, a vehicle.")
    locations: tuple[Key, ...] | None = Field(None, max_length=30, description="The hit-location order.")


class AlphaCombatant(Combatant):
    declared: Declaration | None = None
    queued: Declaration | None = None
    """Private, and declared by itself when due."""
    last: Declaration | None = None
    spent: tuple[ActionKind | Literal["overwatch"], ...] = ()

    def for_new_round(self) -> Self:
        return super().for_new_round().but(declared=None, last=self.declared or self.last, spent=())


class Offer(Frozen):
    """A reaction that someone may take. Nobody waits for it."""

    kind: Literal["overwatch", "opportunity"]
    character: Key
    target: Key
    fresh: bool = True
    """It outlasts the turn it arose in by one more, so that a quick GM does not sweep it away."""
    cell: StoredCell | None = None
    """On a board, where the target was when this was earned."""

    def takes(self, weapon: Weapon) -> bool:
        return weapon.ranged == (self.kind == "overwatch")


class AlphaEncounter(Encounter):
    """Each round opens with everyone declaring a stance."""

    declaration_phase = "stance"

    combatants: tuple[AlphaCombatant, ...] = ()
    engaged: tuple[tuple[Key, Key], ...] = ()
    offers: tuple[Offer, ...] = ()

    def with_only(self, combatants: tuple[Combatant, ...]) -> Self:
        """Nobody stays engaged with someone who is gone."""
        fight = super().with_only(combatants)
        engaged = tuple((one, other) for one, other in self.engaged if fight.find(one) and fight.find(other))
        return fight.but(engaged=engaged)

    def engaged_with(self, character: str) -> list[str]:
        return [other for pair in self.engaged if character in pair for other in pair if other != character]


AlphaPlay = Play[AlphaCharacter, AlphaRuleset, AlphaEncounter]
