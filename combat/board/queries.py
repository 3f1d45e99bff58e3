"""These queries find a campaign's maps, as far as a viewer may know of them."""

from pydantic import Field

from campaigns import queries
from campaigns.journal import reading
from combat.board import loading
from core.seats import Seat
from core.storage.memo import once_a_revision
from core.storage.snapshot import Snapshot
from rules.board import maps
from rules.board.standing import board_state_for
from rules.board.state import Board
from rules.characters import Character, Viewer
from rules.core.base import View
from rules.errors import MissingError
from rules.tracker.state import Encounter
from rules.views.visible_map import VisibleMap, map_of_encounter


class MapSummary(View):
    """This is a map as a list shows it."""

    id: str
    name: str
    lasting: bool = Field(True, description="This is false for a board that was laid for one encounter.")


@once_a_revision
def visible_map(snapshot: Snapshot, map_id: str, viewer: Viewer) -> VisibleMap:
    """Returns a map as a viewer sees it. Raises MissingError if there is none, or the viewer is not shown it."""
    play = snapshot.on_map(map_id, viewer)
    stored = maps.find_map(play, map_id)
    if stored is None or not stored.board.in_use or not maps.is_open_to_viewer(play, stored):
        raise MissingError
    return VisibleMap(play, board_state_for(play, stored))


def map_at(seat: Seat, address: str, key: str) -> VisibleMap | None:
    """Returns the map that a URL names, by its own id or by an encounter's. An encounter may have none.

    Raises MissingError if the map or the encounter is a secret from the viewer.
    """
    if address == "board":
        return visible_map(seat.snapshot, key, seat.viewer)
    return map_of_encounter(queries.visible_encounter(seat.snapshot, key, seat.viewer))


def require_map_at(seat: Seat, address: str, key: str) -> VisibleMap:
    """Returns the map that a URL names. Raises MissingError if there is none that the viewer may see."""
    found = map_at(seat, address, key)
    if found is None:
        raise MissingError
    return found


def readable_pages(seat: Seat, board: Board) -> set[str]:
    """Returns the ids of those pinned pages that the viewer may read. An archived or deleted one is not among them."""
    pinned_ids = [pin.page for pin in board.pins if pin.page]
    pages = reading.visible_pages(seat.campaign, seat.viewer).filter(id__in=pinned_ids)
    return set(pages.values_list("id", flat=True))


def _names_of_quick_maps(snapshot: Snapshot) -> dict[str, str]:
    """Returns the name of each quick map's encounter, by the map's id."""
    placements = loading.quick_placements(snapshot, with_closed=True)
    encounters = snapshot.load([placement.encounter or "" for placement in placements], Encounter)
    names = {}
    for placement in placements:
        if placement.encounter in encounters:
            names[placement.board] = encounters[placement.encounter].name
    return names


def maps_on_stage(snapshot: Snapshot, viewer: Viewer) -> list[str]:
    """Returns the ids of the maps that the stage shows a viewer, with any on which a character of theirs is hiding."""
    stage = snapshot.stage_in(viewer.group)
    characters = snapshot.load(stage.whereabouts, Character).values()
    return stage.maps_with([character.id for character in characters if viewer.controls(character)])


def _shown_boards(snapshot: Snapshot, viewer: Viewer) -> list[Board]:
    """Returns the boards of the map on the stage, and of the maps under the open encounters that are no secret."""
    map_ids = maps_on_stage(snapshot, viewer)
    map_ids += loading.map_ids_of(snapshot, queries.encounters(snapshot, viewer))
    return list(snapshot.load(map_ids, Board).values())


def map_summaries(snapshot: Snapshot, viewer: Viewer, archived: bool = False) -> list[MapSummary]:
    """Returns the maps in use, or else the `archived` ones, to the GM. Anyone else gets those that are being shown."""
    if not viewer.gm:
        boards = [] if archived else _shown_boards(snapshot, viewer)
    elif archived:
        boards = snapshot.collection("old_maps")
    else:
        boards = snapshot.collection("maps") + snapshot.collection("boards")
    quick_names = _names_of_quick_maps(snapshot)
    summaries = []
    for board in boards:
        name = board.name or quick_names.get(board.id)
        if board.in_use and name:
            summaries.append(MapSummary(id=board.id, name=name, lasting=board.name is not None))
    return summaries
