"""What a board adds to the table page. Its layers are the rows of one region, from the picture up."""

from typing import Any, NamedTuple

from django.urls import reverse

from campaigns.regions import SummaryInputs, summary_from, summary_inputs
from combat.board import pictures, shapes
from core.live.parts import EMPTY, Part, Regions, Rows
from core.live.renderer import Renderer, Views
from rules.board.board_state import BoardState
from rules.board.cells import Cell
from rules.board.segments import Line
from rules.board.state import Board
from rules.characters import Viewer
from rules.views import board as board_views
from rules.views.board import DoorView, Survey
from rules.views.visible_encounter import VisibleEncounter

LAYERS = "combat/board/layers.html"
PANE = "combat/board/pane.html"
NO_BOARD: Regions = {"board": EMPTY, "map": {}, "turn": EMPTY}

# Throughout this module, `whole` is true for the GM's own view, and false for what the party knows.


def _picture_views(encounter_id: str, state: BoardState, whole: bool) -> Views:
    tiles = []
    for tile in pictures.tiles(state, whole):
        query = {"v": tile.version}
        if not whole:
            query["eyes"] = "1"
        address = reverse("board_tile", args=[encounter_id, tile.number], query=query)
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
        lights.append((*light.cell, radius_in_cells))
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
    return {"walls": shapes.strokes(board.walls)}


def _known_walls_views(state: BoardState) -> Views:
    return {"walls": shapes.strokes(Survey(state, whole=False).walls)}


def _walls(renderer: Renderer, state: BoardState, whole: bool) -> Part:
    if whole:
        return renderer.render_from(f"{LAYERS}#walls", _all_walls_views, state.board)
    return renderer.render_from(f"{LAYERS}#walls", _known_walls_views, state)


class TokenStatus(NamedTuple):
    cell: Cell
    mine: bool
    current: bool
    out: bool
    unseen: bool
    friend: bool


def _token_views(status: TokenStatus, *inputs: *SummaryInputs) -> Views:
    return {"glance": summary_from(*inputs), **status._asdict()}


def _tokens(renderer: Renderer, encounter: VisibleEncounter, state: BoardState, whole: bool) -> Rows:
    """Returns a layer for each token that is seen."""
    reader = renderer
    if renderer.viewer.gm and not whole:
        # The GM can still drag a token, but it tells no more than it does on the shared screen.
        reader = Renderer(renderer.snapshot, Viewer(language=renderer.viewer.language))

    awaited = board_views.awaited(encounter, whole)
    rows = {}
    for character_id, cell in board_views.tokens(encounter, state, whole).items():
        character = encounter.play[character_id]
        status = TokenStatus(
            cell=cell,
            mine=renderer.viewer.controls(character),
            current=character_id == awaited,
            out=not encounter.is_standing(character_id),
            unseen=not state.shows(character_id) or encounter.play.known_to(character_id) is not None,
            friend=not character.npc or encounter.fight.place_of(character_id).side == "party",
        )
        inputs = summary_inputs(reader, character)
        rows[character_id] = renderer.render_from(f"{LAYERS}#token", _token_views, status, *inputs)
    return rows


def _reach(renderer: Renderer, encounter: VisibleEncounter, state: BoardState) -> Part:
    """Returns the cells that the mover can reach, at the game's easier pace and beyond it."""
    easy, most = board_views.reach(encounter, state)
    return renderer.render(f"{LAYERS}#reach", easy=shapes.area(easy), most=shapes.area(most & ~easy))


def _turn(renderer: Renderer, encounter: VisibleEncounter, state: BoardState, mover: str) -> Part:
    """Returns the line below the board for whoever may move: how far, and the buttons for doors and a lantern."""
    easy, most = encounter.tracker.movement.paces(encounter.play, mover)
    doors = []
    if encounter.active:
        doors = board_views.doors_beside(state, state.tokens[mover], renderer.viewer.gm)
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


def _waiting(renderer: Renderer, encounter: VisibleEncounter, state: BoardState, whole: bool) -> Part:
    """Returns the line below the board for a viewer who may move nobody now."""
    names = board_views.names(encounter, whole)
    unplaced = []
    for combatant in encounter.own:
        if combatant.character in names and combatant.character not in state.tokens:
            unplaced.append(names[combatant.character])
    awaited = board_views.awaited(encounter, whole)
    return renderer.render(f"{PANE}#waiting", unplaced=unplaced, awaited=names[awaited] if awaited else None)


def _frame(renderer: Renderer, encounter: VisibleEncounter, board: Board) -> Part:
    return renderer.render(
        f"{PANE}#frame",
        encounter=encounter.fight.id,
        size=(board.width, board.height),
        edition=board.edition,
        aligns=board.picture is not None,
        preparing=encounter.fight.phase == "preparation",
    )


def board_regions(renderer: Renderer, encounter: VisibleEncounter, actions: Any) -> Regions:
    """Returns an encounter's board. `actions` is the game's panel, whose targets are labelled on it."""
    state = encounter.board_state
    if state is None:
        return NO_BOARD
    board = state.board
    whole = renderer.viewer.gm and not renderer.options.eyes
    mover = None
    if whole or not renderer.viewer.gm:
        mover = board_views.mover(encounter, state)

    layers: Rows = {"floor": renderer.render(f"{LAYERS}#floor", width=board.width, height=board.height)}
    if board.picture:
        layers["picture"] = renderer.render_from(f"{LAYERS}#picture", _picture_views, encounter.fight.id, state, whole)
    layers["grid"] = renderer.render(f"{LAYERS}#grid", width=board.width, height=board.height)
    layers["terrain"] = renderer.render_from(f"{LAYERS}#terrain", _terrain_views, state, whole)
    if mover:
        layers["reach"] = _reach(renderer, encounter, state)
    layers["walls"] = _walls(renderer, state, whole)
    layers |= _tokens(renderer, encounter, state, whole)
    if mover and encounter.active:
        layers["aims"] = renderer.render(f"{LAYERS}#aims", acting=actions.acting)

    if mover:
        below = _turn(renderer, encounter, state, mover)
    else:
        below = _waiting(renderer, encounter, state, whole)
    return {"board": _frame(renderer, encounter, board), "map": layers, "turn": below}
