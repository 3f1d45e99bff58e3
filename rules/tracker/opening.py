"""An encounter as it was when its fight began. It is kept so that the encounter can be used again."""

from typing import Any, Generic

from rules.board.placement import Placement
from rules.board.standing import board_state_of
from rules.board.state import Board
from rules.core.base import Frozen, Key
from rules.core.game import Game
from rules.core.play import C, E, Play
from rules.tracker import order


class Opening(Frozen, Generic[C, E]):
    """A copy of an encounter, its library foes and its board.

    It is stored apart from the encounter, because the encounter is saved again with every blow.
    """

    id: Key
    encounter: E
    foes: tuple[C, ...] = ()
    """These are the foes from the library. The campaign's own characters live on, so they are not copied."""
    board: Board | None = None
    placement: Placement | None = None

    def images(self) -> list[str | None]:
        """Returns the ids of the images that it uses. A foe without a portrait gives None."""
        image_ids = [foe.portrait for foe in self.foes]
        if self.board and self.board.picture:
            image_ids += self.board.picture.tiles
        return image_ids


def opening_type(game: Game) -> type[Opening]:
    """Returns the class of opening that holds this game's characters and encounters."""
    assert game.tracker
    # The type checker does not allow type arguments that are only known at run time.
    generic: Any = Opening
    chosen: type[Opening] = generic[game.character_type, game.tracker.encounter_type]
    return chosen


def opening_now(play: Play) -> Opening:
    """Returns the encounter as it stands, with its library foes and its board."""
    combatants = tuple(order.present(play))
    foes = []
    for combatant in combatants:
        character = play[combatant.character]
        # An extra is a foe that was made from the library for this fight alone.
        if character.extra:
            foes.append(character)
    board_state = board_state_of(play)
    return opening_type(play.game)(
        id=play.dice.new_id(),
        encounter=play.fight.with_only(combatants),
        foes=tuple(foes),
        board=board_state.board if board_state else None,
        placement=board_state.placement_with_trails() if board_state else None,
    )


def keep_opening(play: Play) -> None:
    """Stores the encounter as it stands. This is done once, as its preparation ends."""
    opening = opening_now(play)
    play.others[opening.id] = opening


def kept_opening(play: Play) -> Opening | None:
    """Returns the stored opening of the encounter in play, or None if none was kept."""
    for state in play.others.values():
        if isinstance(state, Opening) and state.encounter.id == play.fight.id:
            return state
    return None
