"""The list of characters, and the sheet."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from campaigns import images
from campaigns.journal import reading
from campaigns.log.regions import log_regions
from campaigns.regions import SummaryInputs, frame_regions, glance_rows, or_nobody, summary_from, summary_inputs
from campaigns.views.play import acknowledge
from core.live.pages import live_page, render_live
from core.live.parts import EMPTY, Regions
from core.live.renderer import Renderer, Views
from core.seats import seat_at, seat_in
from core.storage import commands
from core.web.bodies import form_body, retry_of
from rules.characters import Character
from rules.core.parts.catalogue import CatalogueEntry, Update, may_see
from rules.errors import MissingError, RuleError
from rules.registry import GAMES
from sheets import editing, notes, private_notes
from sheets.views.growth import own_fields


@live_page
def characters_page(drawing: Renderer, subject: str) -> Regions:
    regions = frame_regions(drawing)
    for collection in ["archive"] if subject else ["party", "npcs"]:
        regions[collection] = or_nobody(drawing, glance_rows(drawing, drawing.snapshot.collection(collection)))
    return regions


def character_list(request: HttpRequest, campaign_id: str) -> HttpResponse:
    subject = "archive" if "archive" in request.GET else ""
    return render_live(
        request, seat_in(request, campaign_id), characters_page, "sheets/list.html", subject, tab="characters"
    )


def _updates(drawing: Renderer, character: Character) -> tuple[Update, ...]:
    catalogue = drawing.snapshot.game.catalogue
    if catalogue is None:
        return ()
    wares = drawing.snapshot.load(catalogue.owned(character), CatalogueEntry)
    known = {key: ware for key, ware in wares.items() if may_see(drawing.viewer, ware)}
    return catalogue.updates(character, known, drawing.snapshot.ruleset)


def _head_views(player: str | None, *inputs: *SummaryInputs) -> Views:
    _system, _ruleset, character, viewer, _timing_names = inputs
    return {
        "glance": summary_from(*inputs),
        "editable": viewer.controls(character) and not character.archived,
        "player": player,
        "readable": viewer.reads(character),
    }


def _body_views(*inputs: *SummaryInputs) -> Views:
    system, ruleset, character, _viewer, _timing_names = inputs
    return {
        **_head_views(None, *inputs),
        "sheet": character.sheet,
        "page": GAMES[system].sheet.page(character, ruleset),
        "own_values": own_fields(character, ruleset),
        "growth": character.growth,
        "has_older_growth": "growth" in character.volumes,
    }


@live_page
def sheet_page(drawing: Renderer, key: str) -> Regions:
    snapshot, viewer = drawing.snapshot, drawing.viewer
    character = snapshot.character(key, viewer)
    mine = viewer.controls(character)
    player, texts = snapshot.players.get(character.owner or ""), notes.readable(viewer, character)
    inputs = summary_inputs(drawing, character)
    body = EMPTY
    if viewer.reads(character):
        body = drawing.render_from(f"games/{snapshot.game.id}/sheet.html", _body_views, *inputs)

    return frame_regions(drawing) | {
        "head": drawing.render_from("sheets/sheet.html#head", _head_views, player, *inputs),
        "updates": drawing.render(
            "sheets/sheet.html#updates", key=key, updates=_updates(drawing, character) if mine else ()
        ),
        "body": body,
        "notes": drawing.render(
            "sheets/notes.html#notes",
            notes=tuple(texts.values()),
            earlier=private_notes.earlier(snapshot, viewer, character),
            key=key,
            editable=mine,
        ),
        "backlinks": drawing.render(
            "campaigns/journal/index.html#backlinks",
            pages=tuple(reading.backlinks(snapshot.campaign, viewer, character.name)),
        ),
        **log_regions(drawing, key),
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
