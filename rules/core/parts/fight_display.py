"""The part of a tracker that says what the table page shows of a fight."""

from collections.abc import Mapping
from typing import Any, ClassVar, Generic, NamedTuple

from pydantic import Field

from rules.board.board_state import BoardState
from rules.core.base import View
from rules.core.play import C, E, Play, R
from rules.core.text import Name


class Tag(View):
    """A short note on a combatant's row. `static/css/states.css` has the icons."""

    name: Name
    kind: str = "plain"
    icon: str | None = Field(None, description="This icon stands for the name where there is no room for it.")
    figure: int | None = Field(None, description="This number is shown beside the icon.")
    term: str | None = Field(None, description="This is the id of the game term that explains the note.")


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


class Surroundings(NamedTuple):
    """This is what the viewer knows of the rest of a fight. It is worked out once for all the rows."""

    standing: Mapping[str, str]
    """These are the names, by id, of all the combatants who can act and whom the viewer knows of."""
    board_state: BoardState | None = None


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

    def tags(self, play: Play[C, R, E], combatant: Any, around: Surroundings) -> list[Tag]:
        """Returns the notes on the row of a combatant, which is of the game's own class."""
        return []

    def term_for(self, character: C, ruleset: R, name: Name) -> str | None:
        """Returns the id of the term that explains an effect or a mark of this name, if a library has one."""
        for key, effect in ruleset.effects.items():
            if effect.name == name:
                return f"effects.{key}"
        return None
