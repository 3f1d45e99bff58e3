"""What a board adds to the table page. Its layers are rows of one region, from the picture up."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.urls import reverse

from combat.board import pictures, shapes
from core.live.messages import Part, Regions, Rows
from core.live.parts import Renderer
from rules.board.board_state import BoardState
from rules.board.segments import Line
from rules.characters import Viewer
from rules.views import board as shown
from rules.views.characters import glance, glance_reads
from rules.views.encounters import VisibleEncounter

LAYERS = "combat/board/layers.html"
NO_BOARD: Regions = {"board": b"", "map": {}, "turn": b""}
SHARED_SCREEN = Viewer()


def _picture(encounter: str, ground: BoardState, whole: bool) -> dict[str, Any]:
    found = []
    for tile in pictures.tiles(ground, whole):
        query = {"v": tile.version} if whole else {"v": tile.version, "eyes": "1"}
        found.append((tile.number, reverse("board_tile", args=[encounter, tile.number], query=query), tile.box))
    return {"tiles": found, "picture": ground.board.picture}


def _terrain(ground: BoardState, whole: bool) -> dict[str, Any]:
    survey = shown.Survey(ground, whole)
    doors: dict[str, list[Line]] = {}
    for door in survey.doors:
        kind = "open" if door.open else "secret" if door.secret else "locked" if door.locked else "shut"
        doors.setdefault(kind, []).append(shapes.swung(door.line) if door.open else door.line)
    return {
        "rough": shapes.area(survey.rough),
        "cover": shapes.area(survey.cover),
        "dark": shapes.area(survey.in_sight & ~survey.lit),
        "lit": shapes.area(survey.lit) if ground.board.dark else "",
        "remembered": shapes.area(ground.known & ~ground.in_sight),
        "unknown": shapes.area(ground.everywhere & ~ground.known),
        "painted": shapes.area(ground.board.covered & ground.everywhere) if whole else "",
        "doors": {kind: shapes.strokes(lines) for kind, lines in doors.items()},
        "lights": [(*light.cell, round(light.radius / ground.board.metres + 1, 1)) for light in survey.lights],
        "whole": whole,
    }


def _walls(drawing: Renderer, ground: BoardState, whole: bool) -> Part:
    reads = ground.board.fingerprint if whole else ground.key
    return drawing.shared(
        f"{LAYERS}#walls", (whole, reads), lambda: {"walls": shapes.strokes(shown.Survey(ground, whole).walls)}
    )


def _token(drawing: Renderer, sight: VisibleEncounter, ground: BoardState, key: str, whole: bool) -> Part:
    play, character = sight.play, sight.play[key]
    viewer = sight.viewer
    if viewer.gm and not whole:
        # The GM can still drag the token, but it tells no more than it does on the shared screen.
        viewer = SHARED_SCREEN
    state = {
        "cell": ground.tokens[key],
        "mine": sight.viewer.controls(character),
        "current": shown.awaited(sight, whole) == key,
        "out": not sight.is_standing(key),
        "unseen": not ground.shows(key) or play.known_to(key) is not None,
        "friend": not character.npc or sight.fight.place_of(key).side == "party",
    }

    def views() -> dict[str, Any]:
        return state | {"glance": glance(play.game, character, play.ruleset, viewer, sight.names)}

    audience = viewer.reads(character), viewer.controls(character)
    return drawing.shared(f"{LAYERS}#token", (glance_reads(character, sight.names), audience, *state.values()), views)


def _tokens(drawing: Renderer, sight: VisibleEncounter, ground: BoardState, whole: bool) -> Rows:
    rows = {}
    for key in shown.tokens(sight, ground, whole):
        rows[key] = _token(drawing, sight, ground, key, whole)
    return rows


def _reach(sight: VisibleEncounter, ground: BoardState) -> dict[str, Any]:
    easy, most = shown.reach(sight, ground)
    return {"easy": shapes.area(easy), "most": shapes.area(most & ~easy)}


def _turn(sight: VisibleEncounter, ground: BoardState, mover: str) -> dict[str, Any]:
    easy, most = sight.tracker.paces(sight.play, mover)
    return {
        "encounter": sight.fight.id,
        "mover": mover,
        "active": sight.active is not None,
        "easy": easy,
        "most": most,
        "doors": shown.doors_beside(ground, ground.tokens[mover], sight.viewer.gm) if sight.active else [],
        "dark": ground.board.dark,
        "lantern": ground.placement.tokens[mover].light,
    }


def _frame(drawing: Renderer, sight: VisibleEncounter, ground: BoardState) -> Part:
    board, picture = ground.board, ground.board.picture
    return drawing.part(
        "combat/board/pane.html#frame",
        encounter=sight.fight.id,
        size=(board.width, board.height),
        edition=board.edition,
        aligns=picture is not None,
        preparing=sight.fight.phase == "preparation",
    )


def board_regions(drawing: Renderer, sight: VisibleEncounter, panel: Callable[[], Any]) -> Regions:
    """`panel` gives the viewer's actions, whose targets are labelled on the board."""
    ground = sight.ground
    if ground is None:
        return NO_BOARD
    whole, board = drawing.viewer.gm and not drawing.options.eyes, ground.board
    layers: Rows = {"floor": drawing.part(f"{LAYERS}#floor", width=board.width, height=board.height)}
    if board.picture:
        layers["picture"] = drawing.shared(
            f"{LAYERS}#picture", (whole, ground.key), partial(_picture, sight.fight.id, ground, whole)
        )
    layers["grid"] = drawing.part(f"{LAYERS}#grid", width=board.width, height=board.height)
    layers["terrain"] = drawing.shared(f"{LAYERS}#terrain", (whole, ground.key), partial(_terrain, ground, whole))
    mover = shown.mover(sight, ground) if whole or not drawing.viewer.gm else None
    if mover:
        layers["reach"] = drawing.shared(f"{LAYERS}#reach", sight.everything(), partial(_reach, sight, ground))
    layers["walls"] = _walls(drawing, ground, whole)
    layers |= _tokens(drawing, sight, ground, whole)
    if mover and sight.active:
        layers["aims"] = drawing.private(f"{LAYERS}#aims", sight.everything(), lambda: {"acting": panel().acting})
    if mover:
        turn = drawing.shared("combat/board/pane.html#turn", sight.everything(), partial(_turn, sight, ground, mover))
    else:
        names = shown.names(sight, whole)
        own = [combatant.character for combatant in sight.own]
        unplaced = tuple(names[key] for key in own if key in names and key not in ground.tokens)
        awaited = shown.awaited(sight, whole)
        turn = drawing.part("combat/board/pane.html#waiting", unplaced=unplaced, awaited=awaited and names[awaited])
    return {"board": _frame(drawing, sight, ground), "map": layers, "turn": turn}
