"""The targets that a panel offers for an attack."""

from typing import NamedTuple, TypeVar

from pydantic import Field

from rules.board import targeting
from rules.board.cells import Cell
from rules.core.base import View
from rules.core.play import Play
from rules.core.text import Name
from rules.dice.odds import Odds
from rules.tracker import order
from rules.tracker.state import Combatant

AnyCombatant = TypeVar("AnyCombatant", bound=Combatant)


class TargetOption(View):
    """Someone who can be attacked, with the chance to hit them if the viewer may know it."""

    id: str
    name: str
    ally: bool
    out: bool
    zone: str | None
    health: Name
    chance: float | None
    cell: Cell | None = None
    metres: float | None = Field(None, description="On a board, the target is this far from the attacker.")
    notes: tuple[Name, ...] = ()

    @property
    def threat(self) -> bool:
        """Returns whether this is a foe who can still act. Only such a target is offered for a single tap."""
        return not (self.ally or self.out)


class _SortKey(NamedTuple):
    """Targets are sorted by these fields in turn. False comes before True."""

    is_ally: bool
    is_out: bool
    is_obstructed: bool
    metres: float


def target_option(play: Play, attacker: Combatant, target: Combatant, odds: Odds) -> TargetOption:
    """Returns a target with the chance to hit that these odds give."""
    return target_at(play, attacker, target, odds.chance)


def target_at(play: Play, attacker: Combatant, target: Combatant, chance: float | None) -> TargetOption:
    """Returns a target with this chance to hit and, on a board, with where it stands."""
    character = play[target.character].as_seen_by(play.by)
    cell = None
    metres = None
    notes: tuple[Name, ...] = ()
    aim = targeting.aim(play, attacker.character, target.character)
    if aim:
        notes = aim.notes
        # There is no cell for a token that the viewer cannot see, and the distance would give it away.
        if aim.cell:
            cell = aim.cell
            metres = aim.metres
    return TargetOption(
        id=character.id,
        name=character.name,
        ally=target.side == attacker.side,
        out=order.is_out(play, target) if play.by.gm else order.seems_out(play, target),
        zone=target.zone,
        health=play.game.sheet.health(character, play.ruleset).name,
        chance=chance,
        cell=cell,
        metres=metres,
        notes=notes,
    )


def nearest_first(play: Play, attacker: Combatant, others: list[AnyCombatant]) -> list[AnyCombatant]:
    """Returns the possible targets with the likeliest first, leaving out those whose tokens the viewer cannot see.

    Without a board, it returns them all in the order that they came in.
    """
    targets = []
    sort_keys = {}
    for other in others:
        aim = targeting.aim(play, attacker.character, other.character)
        if aim is None:
            return others
        if aim.cell or play.by.gm:
            targets.append(other)
            sort_keys[other.character] = _SortKey(
                is_ally=other.side == attacker.side,
                is_out=order.is_out(play, other),
                is_obstructed=not aim.clear,
                metres=aim.metres,
            )
    return sorted(targets, key=lambda target: sort_keys[target.character])
