"""Works out which tokens one viewer can see on a map, whether a fight is being played there or the party explores it.

In this module, `whole` asks for the GM's view of the whole board. Without it, even the GM gets the party's view.
"""

from typing import NamedTuple

from rules.board import maps, movement, standing
from rules.board.board_state import BoardState
from rules.board.cells import Cell, Cells
from rules.board.out_of_sight import is_out_of_sight
from rules.core.groups.witnesses import witness_of
from rules.core.play import Play
from rules.views.visible_encounter import VisibleEncounter


class MapAddress(NamedTuple):
    """This says where a map's commands are sent: to the `encounter` that is played on it, or to the `board` itself."""

    kind: str
    id: str

    @property
    def do(self) -> str:
        """Returns the name of the route that a page posts those commands to."""
        return f"{self.kind}_do"


class VisibleMap:
    """A map as far as one viewer can see it. `encounter` is the one that is being played there, if any is."""

    def __init__(self, play: Play, board_state: BoardState, encounter: VisibleEncounter | None = None) -> None:
        self.play = play
        self.viewer = play.by
        self.board_state = standing.own_view(play, board_state)
        self.encounter = encounter

    @property
    def address(self) -> MapAddress:
        if self.encounter:
            return MapAddress("encounter", self.encounter.fight.id)
        return MapAddress("board", self.board_state.board.id)

    @property
    def is_shown(self) -> bool:
        """Returns whether the players may look at this map."""
        stored = maps.find_map(self.play, self.board_state.board.id)
        return stored is not None and maps.is_shown(self.play, stored)

    def as_the_table_sees_it(self) -> BoardState:
        """Returns the board without what only some groups see, if the viewer is a GM who addresses them all."""
        play = self.play
        if not play.is_for_every_group:
            return self.board_state
        table = witness_of(play, play.stored_world(), None)
        stored = maps.find_map(table, self.board_state.board.id)
        assert stored
        return standing.board_state_for(table, stored)

    def is_public(self, character_id: str) -> bool:
        """Returns whether everyone at the table may know that a character is here."""
        return standing.token_known_to(self.play, self.board_state, character_id) is None

    def knows(self, character_id: str, whole: bool) -> bool:
        """Returns whether this view may name a character who is on the map or in its encounter."""
        if self.viewer.gm and not whole:
            return self.is_public(character_id)
        return self.viewer.among(standing.token_known_to(self.play, self.board_state, character_id))

    def tokens(self, whole: bool) -> dict[str, Cell]:
        """Returns where the tokens stand: all of them in the GM's `whole` view, or else those that the party sees."""
        cells_by_id = {}
        for character_id, cell in self.board_state.tokens.items():
            if whole or (self.board_state.shows(character_id) and self.knows(character_id, whole)):
                cells_by_id[character_id] = cell
        return cells_by_id

    def is_friend(self, character_id: str) -> bool:
        """Returns whether a token is drawn as one of the party's side."""
        if not self.play[character_id].npc:
            return True
        combatant = self.encounter.fight.find(character_id) if self.encounter else None
        if combatant is None:
            return character_id in self.board_state.party
        return combatant.side == "party"

    def is_peaceful(self, character_id: str) -> bool:
        """Returns whether a token is drawn as a bystander. In a fight, its side counts instead."""
        is_fighting = self.encounter is not None and self.encounter.fight.find(character_id) is not None
        return self.board_state.placement.tokens[character_id].peaceful and not is_fighting

    def awaited(self, whole: bool) -> str | None:
        """Returns whom a fight is waiting for. Unless the view is `whole`, even the GM learns only what players do."""
        if self.encounter is None or self.encounter.current is None:
            return None
        character_id = self.encounter.current.character
        if whole or not self.viewer.gm:
            return character_id
        # Players are never told which foe is declaring, because that would give its foresight away.
        if character_id == self.encounter.due and self.play[character_id].npc:
            return None
        if is_out_of_sight(self.board_state, self.play[character_id]):
            return None
        return character_id if self.is_public(character_id) else None

    def mover(self) -> str | None:
        """Returns the id of whoever is to act or to declare, if they have a token and the viewer may move it."""
        if self.encounter is None or self.encounter.current is None:
            return None
        character_id = self.encounter.current.character
        if character_id in self.board_state.tokens and self.viewer.controls(self.play[character_id]):
            return character_id
        return None

    def reach(self) -> tuple[Cells, Cells]:
        """Returns the cells that the `mover` can reach at the game's easier pace, and those within reach at all."""
        mover_id = self.mover()
        if self.encounter is None or mover_id is None:
            return 0, 0
        easy_metres, most_metres = self.encounter.tracker.movement.paces(self.play, mover_id)
        reachable = movement.reach(self.play, self.board_state, mover_id, most_metres)
        return reachable.within(easy_metres), reachable.within(most_metres)


def map_of_encounter(encounter: VisibleEncounter) -> VisibleMap | None:
    """Returns the map under an encounter, or None if it has none."""
    if encounter.board_state is None:
        return None
    return VisibleMap(encounter.play, encounter.board_state, encounter)
