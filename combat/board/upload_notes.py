"""This module answers a page that has uploaded a map. It shows the GM whatever they should check."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import reswap, retarget

from combat.board import shapes
from combat.board.queries import require_map_at
from core.seats import seat_for_record
from rules.views.visible_map import MapAddress


def answer(request: HttpRequest, at: MapAddress, warnings: list[str], is_new: bool = False) -> HttpResponse:
    """Returns a dialog with an upload's warnings and a plan of its open doors, or an empty answer if all is well.

    If the map `is_new`, the GM's table is not turned to it yet, and the dialog's buttons do that.
    """
    if not warnings:
        return HttpResponse(status=204)
    # The seat that made the upload has read the campaign as it was before.
    seat = seat_for_record(request, at.id, at.kind)
    board = require_map_at(seat, at.kind, at.id).board_state.board
    shut_doors = [door.line for door in board.doors if not door.open]
    context = {
        "at": at,
        "board": board,
        "is_new": is_new,
        "warnings": warnings,
        "walls": shapes.strokes([*board.walls, *shut_doors]),
        "open_doors": shapes.strokes(door.line for door in board.open_doors),
    }
    response = render(request, "combat/board/loaded.html", context)
    return reswap(retarget(response, "#dialog-body"), "innerHTML")
