"""The part of a tracker that says what the table page shows of a fight."""

from typing import ClassVar, Generic

from rules.core.base import View
from rules.core.play import C, E, Play, R
from rules.core.text import Name


class Tag(View):
    """A short note on a combatant's row."""

    name: Name
    kind: str = "plain"


class OtherCombatant(View):
    """Someone whom an action could be aimed at."""

    id: str
    name: str


class PlainActing(View):
    """The character whose actions a panel offers."""

    id: str
    others: tuple[OtherCombatant, ...]
    # The board reads these two of every game's `acting`, to offer an attack on a token.
    may_attack: bool = False
    targets: tuple[View, ...] = ()


class PlainPanel(View):
    """A panel that says only whom the viewer may act for now, and who else they can see in the fight."""

    acting: PlainActing | None = None


class FightDisplay(Generic[C, R, E]):
    """This part builds the panel of actions, and the tags on each combatant's row."""

    harm_dialog: ClassVar[str | None] = None
    """This is the one of the sheet's `group_dialogs` that deals damage. The board offers it for an area."""

    def panel(self, play: Play[C, R, E], character_id: str | None = None) -> View:
        """Returns the viewer's legal actions or, for the GM, all that one character could be made to do."""
        acting_id = character_id or play.fight.active
        if acting_id is None or not play.by.controls(play[acting_id]):
            return PlainPanel()
        others = []
        for combatant in play.fight.combatants:
            other = play[combatant.character]
            if other.id != acting_id and not combatant.left and play.is_known(other.id):
                others.append(OtherCombatant(id=other.id, name=other.name))
        return PlainPanel(acting=PlainActing(id=acting_id, others=tuple(others)))

    def tags(self, play: Play[C, R, E], character: C) -> list[Tag]:
        """Returns the notes on a character's row.

        A row is drawn again only when what it reads has changed. So its tags may read only the character, its
        combatant, its `company`, the phase, whether it is active, and whether the viewer reads or controls it.
        """
        return []

    def company(self, play: Play[C, R, E], character_id: str) -> tuple[str, ...]:
        """Returns the ids of the others whom a character's tags mention.

        The tags may read their names, whether they can act, and whether the viewer sees them.
        """
        return ()

    def has_offers(self, play: Play[C, R, E]) -> bool:
        """Returns whether the viewer may be offered an action out of turn. If not, their panel has only their plans."""
        return False
