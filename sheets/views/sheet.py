"""The list of characters, and the sheet."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString
from django.views.decorators.http import require_POST

from campaigns import images
from campaigns.journal import reading
from campaigns.live.log_regions import log_regions
from campaigns.live.pages import Regions, frame_regions, live_page, render_live
from campaigns.live.pieces import piece
from campaigns.membership.seats import seat_at, seat_in
from campaigns.shown import glances, shelf_glances
from campaigns.storage import commands
from campaigns.storage.snapshot import Snapshot
from campaigns.views.play import acknowledge
from campaigns.web.bodies import form_body, retry_of
from rules.characters import Viewer
from rules.errors import MissingError, RuleError
from sheets import editing, notes


@live_page
def characters_page(snapshot: Snapshot, viewer: Viewer, subject: str) -> Regions:
    shared = {"campaign": snapshot.campaign.id, "gm": viewer.gm, "plays": viewer.plays}
    return frame_regions(snapshot, viewer) | {
        shelf: piece("campaigns/glances.html#list", glances=shelf_glances(snapshot, shelf, viewer), **shared)
        for shelf in (["archive"] if subject else ["party", "npcs"])
    }


def character_list(request: HttpRequest, campaign_id: str) -> HttpResponse:
    subject = "archive" if "archive" in request.GET else ""
    return render_live(
        request, seat_in(request, campaign_id), characters_page, "sheets/list.html", subject, tab="characters"
    )


@live_page
def sheet_page(snapshot: Snapshot, viewer: Viewer, key: str) -> Regions:
    character, game = snapshot.character(key, viewer), snapshot.game
    (glance,) = glances(snapshot, [character], viewer)
    shared = {
        "glance": glance,
        "editable": glance.mine and not glance.archived,
        "gm": viewer.gm,
        "system": game.id,
        "campaign": snapshot.campaign.id,
    }
    body = SafeString()
    if viewer.reads(character):
        page = game.sheet_page(character, snapshot.ruleset)
        body = piece(f"games/{game.id}/sheet.html", sheet=character.sheet, page=page, **shared)
    player = snapshot.players.get(character.owner or "")
    return frame_regions(snapshot, viewer) | {
        "head": piece("sheets/sheet.html#head", player=player, plays=viewer.plays, readable=bool(body), **shared),
        "body": body,
        "notes": piece(
            "sheets/notes.html#notes",
            notes=list(notes.readable(viewer, character).values()),
            key=key,
            editable=glance.mine,
        ),
        "backlinks": piece(
            "campaigns/journal/index.html#backlinks", pages=reading.backlinks(snapshot.campaign, viewer, character.name)
        ),
        **log_regions(snapshot, viewer, key),
    }


def sheet(request: HttpRequest, key: str) -> HttpResponse:
    seat = seat_at(request, key, "character")
    character = seat.snapshot.character(key, seat.viewer)
    return render_live(request, seat, sheet_page, "sheets/sheet.html", key, tab="sheet", name=character.name)


@require_POST
def command(request: HttpRequest, key: str) -> HttpResponse:
    seat = seat_at(request, key, "character")
    wanted = commands.parse(seat, "character", form_body(request.POST), key)
    return acknowledge(request, seat, editing.send(seat, wanted, retry_of(request)))


@require_POST
def save_note(request: HttpRequest, key: str, kind: notes.Kind) -> HttpResponse:
    """A clash is answered with the other text, to be shown beside the writer's own."""
    seat = seat_at(request, key, "character")
    if kind not in notes.KINDS:
        raise MissingError
    wanted = editing.Patch.model_validate(
        {kind: request.POST.get("text", ""), f"{kind}_version": request.POST.get("version")}
    )
    try:
        return HttpResponse(status=204, headers={"X-Version": editing.patch(seat, key, wanted).result[kind]})
    except RuleError as error:
        if error.code != "stale_text":
            raise
    theirs = notes.readable(seat.viewer, seat.snapshot.character(key, seat.viewer))[kind]
    clash = render(request, "campaigns/clash.html", {"theirs": theirs.text}, status=409)
    clash["X-Version"] = theirs.version
    return clash


def portrait(request: HttpRequest, key: str) -> HttpResponse:
    seat = seat_at(request, key, "character")
    if request.method != "POST":
        return images.serve(seat.campaign, seat.snapshot.character(key, seat.viewer).portrait)
    editing.set_portrait(seat, key, request.FILES.get("file"), retry_of(request))
    return HttpResponse(status=204)
