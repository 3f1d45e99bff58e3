"""These commands let the party walk about a map outside any fight. Walking costs nothing, and takes no turn."""

from typing import Literal

from rules.board import maps, movement, paths
from rules.board.base import MapCommand
from rules.board.board_state import BoardState
from rules.board.fields import CellInput
from rules.board.movement import Route, Way
from rules.board.standing import is_standing, require_board_state
from rules.core.mentions import CharacterId
from rules.core.play import Play


def check_may_explore(play: Play, board_state: BoardState) -> None:
    """Raises RuleError if a fight is running on the map, or if a player must keep still. The GM may force the first."""
    map_id = board_state.board.id
    for encounter in maps.open_encounters_on(play, map_id):
        play.require_unless_forced(not encounter.running, "fight_on_map")
    if not play.by.gm:
        play.require_unless_forced(maps.is_on_stage(play, map_id), "not_exploring")
        play.require_unless_forced(not board_state.placement.held, "held_still")


def _steps_to_first_sighting(play: Play, board_state: BoardState, walker_id: str, route: Route) -> int | None:
    """Returns after how many steps a foe who is now out of the party's sight comes into it, or None if none does."""
    foes = 0
    for character_id in board_state.tokens:
        is_foe = character_id not in board_state.party and is_standing(play, character_id)
        if is_foe and character_id not in board_state.hidden and not board_state.shows(character_id):
            foes |= board_state.area_of(character_id)
    if not foes:
        return None

    for steps, cell in enumerate(route.cells):
        if board_state.seen_along(walker_id, [cell]) & foes:
            return steps
    return None


class Explore(MapCommand):
    """Moves a token any distance by a known way. The move stops at the first cell from which a new foe is in sight."""

    type: Literal["move"] = "move"
    character: CharacterId
    to: CellInput

    def _plan(self, play: Play) -> Route:
        board_state = require_board_state(play)
        check_may_explore(play, board_state)
        return movement.plan_route(play, self.character, self.to, board_state.to_metres(paths.LONGEST))

    def preview(self, play: Play) -> Way:
        route = self._plan(play)
        return Way(cells=route.cells, metres=route.metres, allowance=route.metres, warnings=())

    def run(self, play: Play) -> None:
        planned = self._plan(play)
        board_state = require_board_state(play)
        walked = movement.walkable_part(play, self.character, planned)

        stopped = None
        if self.character in board_state.party:
            steps = _steps_to_first_sighting(play, board_state, self.character, walked)
            if steps is not None:
                stopped = "foe"
                planned = walked = walked.first_steps(steps)
        movement.walk(play, self.character, walked, planned)
        play.result["stopped"] = "trap" if walked.traps else stopped


class Hold(MapCommand):
    """Holds every player's token still, or lets them go on."""

    gm_only = True
    type: Literal["hold"] = "hold"
    held: bool = True

    def run(self, play: Play) -> None:
        placement = require_board_state(play).placement
        play.others[placement.id] = placement.but(held=self.held)
        play.emit("held_still" if self.held else "let_go_on")


COMMANDS = (Explore, Hold)
