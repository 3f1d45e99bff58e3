"""These views serve the GM's dialogs for making a map, naming it, and putting tokens on it."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from campaigns import sounds
from combat.board import upload_notes, uploads
from combat.board.queries import map_summaries, visible_map
from combat.queries import library_foes
from core.seats import Seat, seat_for_record, seat_in
from core.storage import commands
from core.web.bodies import form_body, retry_of, uploaded
from core.web.handling import Pool, takes_upload
from rules.board import maps
from rules.board.cells import Cell
from rules.board.fields import CellInput
from rules.board.map_commands import CreateMap, MapPlan
from rules.board.movement import check_on_board
from rules.core.base import Lenient
from rules.tracker.state import Encounter
from rules.views.visible_map import MapAddress, VisibleMap

DIALOGS = "combat/board/maps.html"


class Spot(Lenient):
    """This is the cell that a dialog is opened for."""

    cell: CellInput = (0, 0)


def _create_map(request: HttpRequest, seat: Seat) -> HttpResponse:
    """Makes a map from the dialog's form, and turns the GM's table to it. Warnings about its file are shown first."""
    plan = MapPlan.model_validate(form_body(request.POST))
    if "file" in request.FILES:
        loaded = uploads.load_map(seat, plan, uploaded(request), uploads.MapOptions(), retry_of(request))
        map_id = loaded.result["map"]
        warnings = loaded.warnings
    else:
        created = commands.send(seat, [CreateMap(**dict(plan))], retry_of(request))
        map_id = created.result["map"]
        warnings = []

    if warnings:
        return upload_notes.answer(request, MapAddress("board", map_id), warnings, is_new=True)
    return HttpResponseClientRedirect(reverse("table", args=[seat.campaign.id], query={"view": map_id}))


@takes_upload(settings.LARGEST_MAP, Pool.PICTURES)
def new_map(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows or saves the form for a new map. It also lists the archived maps, and the boards of encounters."""
    seat = seat_in(request, campaign_id).require_gm()
    if request.method == "POST":
        return _create_map(request, seat)

    archived = map_summaries(seat.snapshot, seat.viewer, archived=True)
    quick = [summary for summary in map_summaries(seat.snapshot, seat.viewer) if not summary.lasting]
    context = {"campaign": campaign_id, "archived": archived[::-1], "quick": quick[::-1]}
    return render(request, f"{DIALOGS}#new", context)


def edit_map(request: HttpRequest, key: str) -> HttpResponse:
    """Shows the GM the form that renames a map, sets its music or archives it."""
    seat = seat_for_record(request, key, "board")
    # What is secret must be a 404 for a player, so it is looked up before the role is checked.
    board = visible_map(seat.snapshot, key, seat.viewer).board_state.board
    seat.require_gm()
    return render(request, f"{DIALOGS}#edit", {"board": board, "sounds": sounds.playable(seat.campaign)})


def _likely_encounter(found: VisibleMap, encounters: list[Encounter], cell: Cell) -> str | None:
    """Returns the id of the fight on a map, or else of an encounter that has an NPC within sight of a cell."""
    for encounter in encounters:
        if encounter.running:
            return encounter.id
    board_state = found.board_state
    for encounter in reversed(encounters):
        for combatant in encounter.combatants:
            character_id = combatant.character
            if found.play[character_id].npc and board_state.is_in(character_id, board_state.field_of_view(cell)):
                return encounter.id
    return None


def add_tokens(request: HttpRequest, key: str) -> HttpResponse:
    """Shows the GM the foes and the characters that can be put on the cell in the query."""
    seat = seat_for_record(request, key, "board")
    found = visible_map(seat.snapshot, key, seat.viewer)
    seat.require_gm()
    cell = Spot.model_validate(request.GET.dict()).cell
    check_on_board(found.board_state, cell, "cell")

    characters = [*reversed(seat.snapshot.collection("npcs")), *seat.snapshot.collection("party")]
    encounters = [encounter for encounter in maps.open_encounters_on(found.play, key) if encounter.phase != "wrap_up"]
    context = {
        "system": seat.campaign.system,
        "map": key,
        "cell": cell,
        "absent": [character for character in characters if character.id not in found.board_state.tokens],
        "encounters": [(encounter.id, encounter.name) for encounter in encounters],
        "likely": _likely_encounter(found, encounters, cell),
    }
    if seat.campaign.game.tracker:
        context |= library_foes(seat.snapshot)
    return render(request, f"{DIALOGS}#tokens", context)
