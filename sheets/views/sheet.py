"""Serves the list of characters and the sheet, and takes what the sheet posts."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from campaigns import images
from campaigns.views.play import acknowledge
from core.live.pages import render_live
from core.seats import Seat, seat_for_record, seat_in
from core.storage import commands
from core.web.bodies import form_body, retry_of
from core.web.handling import Pool, takes_upload
from rules.errors import MissingError, RuleError
from sheets import editing, notes
from sheets.regions import characters_page, sheet_page


def character_list(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the party and the NPCs. With `?archive`, it shows the archived characters instead."""
    seat = seat_in(request, campaign_id)
    subject = "archive" if "archive" in request.GET else ""
    return render_live(request, seat, characters_page, "sheets/list.html", subject, tab="characters")


def sheet(request: HttpRequest, key: str) -> HttpResponse:
    seat = seat_for_record(request, key, "character")
    character = seat.snapshot.character(key, seat.viewer)
    context = {"tab": "sheet", "name": character.name, "character_id": character.id}
    return render_live(request, seat, sheet_page, "sheets/sheet.html", key, **context)


@require_POST
def send_command(request: HttpRequest, key: str) -> HttpResponse:
    """Carries out the command that a form has posted for a character."""
    seat = seat_for_record(request, key, "character")
    command = commands.parse(seat, "character", form_body(request.POST), key)
    receipt = editing.send(seat, command, retry_of(request))
    return acknowledge(request, seat, receipt)


def _render_clash(request: HttpRequest, seat: Seat, character_id: str, kind: notes.Kind) -> HttpResponse:
    """Returns the text that someone else has saved, for the page to show beside the writer's own."""
    character = seat.snapshot.character(character_id, seat.viewer)
    saved_note = notes.readable(seat.snapshot, seat.viewer, character)[kind]
    response = render(request, "campaigns/clash.html", {"theirs": saved_note.text}, status=409)
    response["X-Version"] = saved_note.version
    return response


@require_POST
def save_note(request: HttpRequest, key: str, kind: notes.Kind) -> HttpResponse:
    """Saves one of a sheet's texts. The header `X-Version` gives the version that the next save must name."""
    seat = seat_for_record(request, key, "character")
    if kind not in notes.KINDS:
        raise MissingError
    fields = {kind: request.POST.get("text", ""), f"{kind}_version": request.POST.get("version")}
    patch = editing.Patch.model_validate(fields)
    try:
        receipt = editing.apply_patch(seat, key, patch)
    except RuleError as error:
        if error.code != "stale_text":
            raise
        return _render_clash(request, seat, key, kind)
    return HttpResponse(status=204, headers={"X-Version": receipt.result[kind]})


@takes_upload(settings.LARGEST_IMAGE, Pool.PICTURES)
def portrait(request: HttpRequest, key: str) -> HttpResponse:
    """Returns a character's portrait. A post replaces it, or removes it if no file is sent."""
    seat = seat_for_record(request, key, "character")
    if request.method != "POST":
        character = seat.snapshot.character(key, seat.viewer)
        return images.serve(seat.campaign, character.portrait)
    editing.set_portrait(seat, key, request.FILES.get("file"), retry_of(request))
    return HttpResponse(status=204)
