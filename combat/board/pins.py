"""This module puts pins on the table page: their layer, the ways to other maps, their tool and the GM's dialog."""

from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.journal import markup, reading
from campaigns.journal.saving import save_page
from campaigns.journal.schemas import NewPage
from campaigns.journal.writing import blank_page
from combat.board.queries import map_summaries, readable_pages, require_map_at
from core.live.parts import EMPTY, Part
from core.live.renderer import Renderer
from core.seats import Seat, seat_for_record
from core.storage import commands
from core.storage.snapshot import Snapshot
from core.storage.writes import Receipt, Result, Retry, Write, run_write
from core.web.bodies import form_body, retry_of
from rules.board import pins, ways_out
from rules.board.cells import Cell
from rules.board.state import Board
from rules.errors import MissingError
from rules.views.pins import PinView, show_pins
from rules.views.visible_map import MapAddress, VisibleMap

TEMPLATE = "combat/board/pins.html"


class Offer(NamedTuple):
    """One of a player's characters may take this way out."""

    pin: str
    title: str
    character: str
    name: str
    followers: int


def _map_names(snapshot: Snapshot, map_ids: list[str]) -> dict[str, str]:
    """Returns the names of these maps by their ids, without any that is gone or archived."""
    boards = snapshot.load(map_ids, Board).values()
    return {board.id: board.name for board in boards if board.in_use and board.name and not board.archived}


def layer(renderer: Renderer, visible_map: VisibleMap, whole: bool) -> Part:
    """Returns the drawing of a map's pins."""
    return renderer.render(f"{TEMPLATE}#layer", pins=show_pins(visible_map.board_state, whole))


def _offers(visible_map: VisibleMap) -> list[Offer]:
    """Returns the ways out that a player's characters stand on or beside."""
    board_state = visible_map.board_state
    if visible_map.viewer.gm or visible_map.encounter or board_state.placement.held:
        return []
    offers = []
    for member_id in ways_out.party_on(visible_map.play, board_state):
        member = visible_map.play[member_id]
        if not visible_map.viewer.controls(member):
            continue
        for pin in pins.visible_pins(board_state, whole=False):
            if pin.way_out and ways_out.is_beside(board_state, member_id, pin.cell):
                followers = ways_out.followers_of(visible_map.play, board_state, member_id)
                offers.append(Offer(pin.id, pin.title, member_id, member.name, len(followers)))
    return offers


def ways(renderer: Renderer, visible_map: VisibleMap) -> Part:
    """Returns the buttons that take a way out, and those that turn the page to where others of the party are."""
    map_id = visible_map.board_state.board.id
    stage = renderer.snapshot.stage_in(renderer.viewer.group)
    other_ids = []
    if not visible_map.encounter:
        other_ids = [shown_id for shown_id in stage.maps if shown_id != map_id]
    offers = _offers(visible_map)
    if not offers and not other_ids:
        return EMPTY
    return renderer.render(
        f"{TEMPLATE}#ways",
        map=map_id,
        offers=offers,
        several=len({offer.character for offer in offers}) > 1,
        others=_map_names(renderer.snapshot, other_ids),
    )


def pins_at(seat: Seat, visible_map: VisibleMap, cell: Cell | None, whole: bool) -> list[PinView]:
    """Returns the pins that the viewer sees on a cell. Through the players' eyes, the GM is offered no page."""
    board_state = visible_map.board_state
    if not any(pin.cell == cell for pin in pins.visible_pins(board_state, whole)):
        return []
    is_using_players_eyes = seat.viewer.gm and not whole
    pages = set() if is_using_players_eyes else readable_pages(seat, board_state.board)
    return [pin for pin in show_pins(board_state, whole, pages) if pin.cell == cell]


def picked_context(seat: Seat, visible_map: VisibleMap, cell: Cell, whole: bool) -> dict[str, Any]:
    """Returns the pins on a picked cell. For the GM, each comes with the maps to which it leads or could lead."""
    rows = []
    map_id = visible_map.board_state.board.id
    for pin in pins_at(seat, visible_map, cell, whole):
        far_name = None
        if pin.leads_to:
            far_name = _map_names(seat.snapshot, [pin.leads_to.map]).get(pin.leads_to.map)
        choices = []
        if whole and pin.kind == "way_out" and not far_name:
            choices = [summary for summary in map_summaries(seat.snapshot, seat.viewer) if summary.id != map_id]
        rows.append({"pin": pin, "far_name": far_name, "choices": choices})
    return {"pinned": rows, "whole": whole, "map": map_id}


def loose_ends(snapshot: Snapshot, map_id: str) -> list[dict[str, Any]]:
    """Returns the ways out of the other maps that lead nowhere."""
    boards = {board.id: board for board in snapshot.collection("maps")}
    ends = []
    for board in boards.values():
        for pin in board.pins:
            leads_somewhere = pin.leads_to is not None and pin.leads_to.map in boards
            if pin.way_out and not leads_somewhere and board.id != map_id:
                ends.append({"map": board.id, "map_name": board.name, "pin": pin.id, "title": pin.title})
    return ends


def _save_with_new_page(seat: Seat, at: MapAddress, fields: dict[str, Any], retry: Retry | None) -> Receipt:
    """Makes a journal page under a pin's title, and saves the pin with it, as one write."""
    new_page = NewPage.model_validate({"title": fields.get("title"), "body": fields.pop("body")})
    markup.check_cost(new_page.body or "")

    def work(write: Write) -> Result:
        page = save_page(write.seat, blank_page(write.seat), new_page)
        edit = commands.parse(write.seat, at.kind, fields | {"page": page.id}, at.id)
        return commands.perform(write, [edit])

    return run_write(seat, work, retry)


def dialog(request: HttpRequest, address: str, key: str) -> HttpResponse:
    """Shows the GM a pin's settings. A POST saves them, and makes the pin's page if a text is given for one."""
    seat = seat_for_record(request, key, address)
    # What is secret must be a 404 for a player, so it is looked up before the role is checked.
    board = require_map_at(seat, address, key).board_state.board
    seat.require_gm()
    at = MapAddress(address, key)
    if request.method == "POST":
        fields = form_body(request.POST) | {"type": "edit_pin"}
        if "body" in fields:
            _save_with_new_page(seat, at, fields, retry_of(request))
        else:
            commands.send(seat, [commands.parse(seat, address, fields, key)], retry_of(request))
        return HttpResponse(status=204)

    pin = next((pin for pin in board.pins if pin.id == request.GET.get("pin")), None)
    if pin is None:
        raise MissingError
    pages = dict(reading.visible_pages(seat.campaign, seat.viewer).values_list("id", "title"))
    context = {"at": at, "pin": pin, "pages": list(pages.items()), "has_page": pin.page in pages}
    return render(request, f"{TEMPLATE}#dialog", context)
