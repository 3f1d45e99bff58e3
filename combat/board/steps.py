"""What a map that is being prepared or explored puts in the strip above the table: its name and the GM's next step."""

from core.live.parts import Part
from core.live.renderer import Renderer
from core.seats import Seat
from core.storage.snapshot import Snapshot
from rules.board import maps, waiting
from rules.board.ways_out import party_on
from rules.characters import Character
from rules.views.visible_map import VisibleMap

MAPS = "combat/board/maps.html"


def awaits_party(snapshot: Snapshot, visible_map: VisibleMap) -> bool:
    """Returns whether a map is shown for exploring, and the GM has yet to put any of the party on it."""
    board_state = visible_map.board_state
    if visible_map.encounter or not maps.is_on_stage(visible_map.play, board_state.board.id):
        return False
    return not party_on(visible_map.play, board_state) and bool(snapshot.collection("party"))


def latecomers(seat: Seat, visible_map: VisibleMap) -> list[Character]:
    """Returns those of the GM's chosen group who have no token on a map that is shown for exploring."""
    board_state = visible_map.board_state
    if visible_map.encounter or not maps.is_on_stage(visible_map.play, board_state.board.id):
        return []
    groups = seat.snapshot.groups
    party: list[Character] = seat.snapshot.collection("party")
    members = [member for member in party if seat.viewer.group in (None, groups.of_character(member))]
    return [member for member in members if member.id not in board_state.tokens]


def map_strip(renderer: Renderer, visible_map: VisibleMap) -> Part:
    """Returns a map's name, with a warning for the GM if the players are not shown it."""
    board = visible_map.board_state.board
    is_private = not maps.is_visited(visible_map.play, board.id) and not visible_map.is_shown
    return renderer.render(f"{MAPS}#strip", map=board.id, name=board.name or "", private=is_private)


def map_step(renderer: Renderer, visible_map: VisibleMap) -> Part | None:
    """Returns the GM's next step on a map, or None while the party is only exploring it."""
    board = visible_map.board_state.board
    if board.archived:
        return renderer.render(f"{MAPS}#steps", step="bring_back", map=board.id)
    if not maps.is_on_stage(visible_map.play, board.id):
        return renderer.render(f"{MAPS}#steps", step="show", map=board.id)
    if awaits_party(renderer.snapshot, visible_map):
        return renderer.render(f"{MAPS}#steps", step="place")

    if maps.is_fought_on(visible_map.play, board.id):
        return None
    met = waiting.met_encounters(visible_map.play, visible_map.board_state)
    if met:
        return renderer.render(f"{MAPS}#steps", step="start", encounter=met[0].id, name=met[0].name)
    if visible_map.play.game.tracker and waiting.loose_foes(visible_map.play, visible_map.board_state):
        return renderer.render(f"{MAPS}#steps", step="fight", map=board.id)
    return None
