"""What a board adds to the table page. Its layers are the rows of one region, from the picture up."""

from typing import Any, NamedTuple

from django.urls import reverse

from campaigns.regions import SummaryInputs, summary_from, summary_inputs
from combat.board import pictures, pins, shapes
from core.live.parts import EMPTY, Part, Regions, Rows
from core.live.renderer import Renderer, Views
from rules.board import footprints
from rules.board.board_state import BoardState
from rules.board.cells import Cell
from rules.board.segments import Line
from rules.board.standing import is_standing
from rules.board.state import Board
from rules.characters import Viewer
from rules.views import board as board_views
from rules.views import explorers
from rules.views.board import DoorView, Survey
from rules.views.visible_encounter import VisibleEncounter
from rules.views.visible_map import MapAddress, VisibleMap

LAYERS = "combat/board/layers.html"
PANE = "combat/board/pane.html"
NO_BOARD: Regions = {"board": EMPTY, "map": {}, "ways": EMPTY, "turn": EMPTY}

# Throughout this module, `whole` is true for the GM's own view, and false for what the party knows.


def _picture_views(at: MapAddress, state: BoardState, whole: bool, group_id: str | None) -> Views:
    tiles = []
    for tile in pictures.tiles(state, whole):
        query = {"v": tile.version}
        if not whole:
            query["eyes"] = "1"
        if group_id:
            query["group"] = group_id
        address = reverse(f"{at.kind}_tile", args=[at.id, tile.number], query=query)
        tiles.append((tile.number, address, tile.box))
    return {"tiles": tiles, "picture": state.board.picture}


def _door_style(door: DoorView) -> str:
    if door.open:
        return "open"
    if door.secret:
        return "secret"
    if door.locked:
        return "locked"
    return "shut"


def _door_paths(survey: Survey) -> dict[str, str]:
    """Returns one SVG path for the doors of each style."""
    lines: dict[str, list[Line]] = {}
    for door in survey.doors:
        line = shapes.open_door(door.line) if door.open else door.line
        lines.setdefault(_door_style(door), []).append(line)
    return {style: shapes.strokes(its_lines) for style, its_lines in lines.items()}


def _terrain_views(state: BoardState, whole: bool) -> Views:
    survey = Survey(state, whole)
    lights = []
    for light in survey.lights:
        radius_in_cells = round(light.radius / state.board.metres + 1, 1)
        lights.append((*light.position, radius_in_cells))
    return {
        "rough": shapes.area(survey.rough),
        "cover": shapes.area(survey.cover),
        "dark": shapes.area(survey.in_sight & ~survey.lit),
        "lit": shapes.area(survey.lit) if state.board.dark else "",
        "remembered": shapes.area(state.known & ~state.in_sight),
        "unknown": shapes.area(state.everywhere & ~state.known),
        "painted": shapes.area(state.board.covered & state.everywhere) if whole else "",
        "doors": _door_paths(survey),
        "lights": lights,
        "whole": whole,
    }


def _all_walls_views(board: Board) -> Views:
    return {"walls": shapes.strokes(board.walls), "windows": shapes.strokes(board.windows)}


def _known_walls_views(state: BoardState) -> Views:
    survey = Survey(state, whole=False)
    return {"walls": shapes.strokes(survey.walls), "windows": shapes.strokes(survey.windows)}


def _walls(renderer: Renderer, state: BoardState, whole: bool) -> Part:
    if whole:
        return renderer.render_from(f"{LAYERS}#walls", _all_walls_views, state.board)
    return renderer.render_from(f"{LAYERS}#walls", _known_walls_views, state)


class TokenStatus(NamedTuple):
    cell: Cell
    size: int
    mine: bool
    current: bool
    out: bool
    unseen: bool
    friend: bool
    peaceful: bool


def _token_views(status: TokenStatus, *inputs: *SummaryInputs) -> Views:
    return {"glance": summary_from(*inputs), **status._asdict()}


def _tokens(renderer: Renderer, visible_map: VisibleMap, whole: bool) -> Rows:
    """Returns a layer for each token that is seen."""
    reader = renderer
    if renderer.viewer.gm and not whole:
        # The GM can still drag a token, but it tells no more than it does on the shared screen.
        reader = Renderer(renderer.snapshot, Viewer(language=renderer.viewer.language, group=visible_map.play.group))

    awaited = visible_map.awaited(whole)
    rows = {}
    for character_id, cell in visible_map.tokens(whole).items():
        character = visible_map.play[character_id]
        status = TokenStatus(
            cell=cell,
            size=visible_map.board_state.size_of(character_id),
            mine=renderer.viewer.controls(character),
            current=character_id == awaited,
            out=not is_standing(visible_map.play, character_id),
            unseen=not visible_map.board_state.shows(character_id) or not visible_map.is_public(character_id),
            friend=visible_map.is_friend(character_id),
            peaceful=visible_map.is_peaceful(character_id),
        )
        inputs = summary_inputs(reader, character)
        rows[character_id] = renderer.render_from(f"{LAYERS}#token", _token_views, status, *inputs)
    return rows


def _reach(renderer: Renderer, visible_map: VisibleMap, mover: str) -> Part:
    """Returns the cells that the mover can reach, at the game's easier pace and beyond it."""
    easy_places, most_places = visible_map.reach()
    size = visible_map.board_state.size_of(mover)
    easy = footprints.covered_from(easy_places, size)
    most = footprints.covered_from(most_places, size)
    return renderer.render(f"{LAYERS}#reach", easy=shapes.area(easy), most=shapes.area(most & ~easy))


def _turn(renderer: Renderer, encounter: VisibleEncounter, state: BoardState, mover: str) -> Part:
    """Returns the line below the board for whoever may move: how far, and the buttons for doors and a lantern."""
    easy, most = encounter.tracker.movement.paces(encounter.play, mover)
    doors = []
    if encounter.active:
        doors = board_views.doors_beside(state, state.area_of(mover), renderer.viewer.gm)
    return renderer.render(
        f"{PANE}#turn",
        encounter=encounter.fight.id,
        mover=mover,
        active=encounter.active is not None,
        easy=easy,
        most=most,
        doors=doors,
        dark=state.board.dark,
        lantern=state.placement.tokens[mover].light,
    )


def _waiting(renderer: Renderer, visible_map: VisibleMap, whole: bool) -> Part:
    """Returns the line below the board for a viewer who may move nobody now."""
    play = visible_map.play
    own_combatants = visible_map.encounter.own if visible_map.encounter else []
    unplaced = []
    for combatant in own_combatants:
        character_id = combatant.character
        if visible_map.knows(character_id, whole) and character_id not in visible_map.board_state.tokens:
            unplaced.append(play[character_id].name)
    awaited = visible_map.awaited(whole)
    return renderer.render(f"{PANE}#waiting", unplaced=unplaced, awaited=play[awaited].name if awaited else None)


def _exploring(renderer: Renderer, visible_map: VisibleMap) -> Part:
    """Returns the line below a map that is being explored: the GM's hold, or what a player's tokens can do."""
    state = visible_map.board_state
    own_ids = [] if renderer.viewer.gm else explorers.own_token_ids(visible_map)
    others = [key for key in visible_map.tokens(whole=False) if key in state.party and key not in own_ids]
    return renderer.render(
        "combat/board/exploring.html#bar",
        map=state.board.id,
        held=state.placement.held,
        dark=state.board.dark,
        walkers=[explorers.show_walker(visible_map, character_id) for character_id in own_ids],
        has_company=bool(others),
    )


def _frame(renderer: Renderer, visible_map: VisibleMap) -> Part:
    board = visible_map.board_state.board
    encounter = visible_map.encounter
    is_private = renderer.viewer.gm and not visible_map.is_shown
    return renderer.render(
        f"{PANE}#frame",
        at=visible_map.address,
        map=board.id,
        size=(board.width, board.height),
        edition=board.edition,
        lasting=visible_map.board_state.placement.encounter is None,
        aligns=board.picture is not None,
        preparing=encounter.fight.phase == "preparation" if encounter else is_private,
    )


def board_regions(renderer: Renderer, visible_map: VisibleMap | None, actions: Any = None) -> Regions:
    """Returns a map's board. In a fight, `actions` is the game's panel, whose targets are labelled on it."""
    if visible_map is None:
        return NO_BOARD
    state = visible_map.board_state
    encounter = visible_map.encounter
    board = state.board
    whole = renderer.viewer.gm and not renderer.options.eyes
    mover = None
    if whole or not renderer.viewer.gm:
        mover = visible_map.mover()

    layers: Rows = {"floor": renderer.render(f"{LAYERS}#floor", width=board.width, height=board.height)}
    if board.picture:
        inputs = (visible_map.address, state, whole, renderer.viewer.group)
        layers["picture"] = renderer.render_from(f"{LAYERS}#picture", _picture_views, *inputs)
    layers["grid"] = renderer.render(f"{LAYERS}#grid", width=board.width, height=board.height)
    layers["terrain"] = renderer.render_from(f"{LAYERS}#terrain", _terrain_views, state, whole)
    if mover:
        layers["reach"] = _reach(renderer, visible_map, mover)
    layers["walls"] = _walls(renderer, state, whole)
    layers["pins"] = pins.layer(renderer, visible_map, whole)
    layers |= _tokens(renderer, visible_map, whole)
    if mover and encounter and encounter.active:
        layers["aims"] = renderer.render(f"{LAYERS}#aims", acting=actions.acting)

    if mover and encounter:
        below = _turn(renderer, encounter, state, mover)
    elif explorers.is_explored(visible_map):
        below = _exploring(renderer, visible_map)
    else:
        below = _waiting(renderer, visible_map, whole)
    ways = pins.ways(renderer, visible_map)
    return {"board": _frame(renderer, visible_map), "map": layers, "ways": ways, "turn": below}
