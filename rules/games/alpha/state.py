"""This module defines what an Alpha fight stores, beyond what every game's encounter does."""

from typing import Literal, Self

from pydantic import Field

from rules.board.stored import StoredCell
from rules.core.base import Frozen, Key, Level
from rules.core.play import Play
from rules.core.remembered import remembered
from rules.games.alpha.ruleset import AlphaRuleset
from rules.games.alpha.sheet import AlphaCharacter, Weapon
from rules.tracker import order
from rules.tracker.state import Combatant, Encounter

ActionKind = Literal["main", "minor", "move"]
ReactionKind = Literal["overwatch", "opportunity"]


class Declaration(Frozen):
    """A declaration is a combatant's stance for one round, with a way of moving and an order of hit locations."""

    stance: Key
    movement: Literal["full", "careful", "other"] | None = Field(
        None, description="The default is full movement, or careful if the stance allows nothing else."
    )
    speed: Level | None = Field(
        None, description="This is the speed of `other` movement, such as flight, a mount or a vehicle."
    )
    locations: tuple[Key, ...] | None = Field(
        None, max_length=30, description="A hit lands on the first of these locations whose threshold it meets."
    )


class AlphaCombatant(Combatant):
    """A combatant has a declaration for the round, and a record of the actions that they have spent in it."""

    declared: Declaration | None = None
    queued: Declaration | None = None
    """This one is private. It is declared automatically when the combatant is due."""
    last: Declaration | None = None
    """This is the latest declaration from an earlier round."""
    spent: tuple[ActionKind | Literal["overwatch"], ...] = ()

    def for_new_round(self) -> Self:
        combatant = super().for_new_round()
        return combatant.but(declared=None, last=self.declared or self.last, spent=())


class Offer(Frozen):
    """An offer is a reaction that `character` may take against `target`. The fight does not wait for it."""

    kind: ReactionKind
    character: Key
    target: Key
    fresh: bool = True
    """An offer made in this turn lasts through the next one too, so that a quick GM does not sweep it away."""
    cell: StoredCell | None = None
    """On a board, this is where the target was when the reaction was earned."""

    def matches(self, kind: ReactionKind, character_id: str, target_id: str) -> bool:
        return self.kind == kind and self.character == character_id and self.target == target_id

    def allows(self, weapon: Weapon) -> bool:
        """Returns whether a weapon suits the reaction. Overwatch needs a ranged one, and an opportunity a melee one."""
        if self.kind == "overwatch":
            return weapon.ranged
        return not weapon.ranged


class AlphaEncounter(Encounter):
    """Each round of an Alpha fight opens with everyone declaring a stance."""

    declaration_phase = "stance"

    combatants: tuple[AlphaCombatant, ...] = ()
    engaged: tuple[tuple[Key, Key], ...] = ()
    """These pairs of characters are in melee with each other. On a board, their cells decide that instead."""
    offers: tuple[Offer, ...] = ()

    def with_only(self, combatants: tuple[Combatant, ...]) -> Self:
        """Returns the encounter with just these combatants. Nobody stays engaged with someone who is gone."""
        fight = super().with_only(combatants)
        engaged = []
        for one_id, other_id in self.engaged:
            if fight.find(one_id) and fight.find(other_id):
                engaged.append((one_id, other_id))
        return fight.but(engaged=tuple(engaged))

    def engaged_with(self, character_id: str) -> list[str]:
        """Returns the ids of those who are paired with a character in `engaged`."""
        return list(_engagements_by_character(self).get(character_id, ()))


@remembered
def _engagements_by_character(fight: AlphaEncounter) -> dict[str, list[str]]:
    engagements: dict[str, list[str]] = {}
    for one_id, other_id in fight.engaged:
        engagements.setdefault(one_id, []).append(other_id)
        engagements.setdefault(other_id, []).append(one_id)
    return engagements


AlphaPlay = Play[AlphaCharacter, AlphaRuleset, AlphaEncounter]


def combatant_of(play: AlphaPlay, character_id: str) -> AlphaCombatant:
    """Returns a character's place in the fight. Raises RuleError if they are not in it, or have left."""
    combatant: AlphaCombatant = order.combatant(play, character_id)
    return combatant
