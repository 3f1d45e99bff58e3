"""Serves the pages that import and export characters, and the sheet that a shared link shows."""

import base64

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from campaigns.regions import render_framed
from core.seats import seat_for_record, seat_in
from core.web.bodies import retry_of, uploaded
from core.web.handling import Pool, slow, takes_upload
from rules.characters import Character, Viewer
from sheets import notes, sharing
from sheets.access import readable_character
from sheets.import_export import decoding, exporting, hktrpg, importing
from sheets.regions import body_views


@slow
def export_dialog(request: HttpRequest, key: str) -> HttpResponse:
    """Shows the ways to export a character. Its player and the GM also get its shared link."""
    seat = seat_for_record(request, key, "character")
    character = readable_character(seat.snapshot, key, seat.viewer)
    exported = exporting.export_for_viewer(seat, character)
    may_share = seat.viewer.controls(character)
    context = {
        "key": key,
        "texts": {name: to_text(exported) for name, to_text in exporting.PASTED.items()},
        "mine": may_share,
        "hktrpg_lines": hktrpg.lines(exported),
        "address": sharing.link_address(request, seat, key) if may_share else None,
    }
    return render(request, "sheets/export.html", context)


@slow
def export(request: HttpRequest, key: str, form: str) -> HttpResponse:
    """Returns a character as a file. `form` names the file's format."""
    seat = seat_for_record(request, key, "character")
    return exporting.character_file(seat, key, form)


@slow
def export_party(request: HttpRequest, campaign_id: str, form: str) -> HttpResponse:
    """Returns the party as one spreadsheet. `form` names the file's format."""
    seat = seat_in(request, campaign_id)
    return exporting.party_file(seat, form)


def _file_or_pasted_text(request: HttpRequest) -> bytes | str:
    if "file" in request.FILES:
        return uploaded(request).read()
    return request.POST.get("text", "")


@takes_upload(settings.LARGEST_UPLOAD, Pool.SLOW, leaves_garbage=True)
@slow
def import_characters(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the page for importing. A post is only previewed, unless it comes from the button named `_save`."""
    seat = seat_in(request, campaign_id).require_player()
    if request.method != "POST":
        encodings = decoding.ENCODINGS.values()
        return render_framed(request, seat, "sheets/import.html", tab="characters", encodings=encodings)

    retry = retry_of(request)
    content = _file_or_pasted_text(request)
    as_npcs = "npc" in request.POST
    is_preview = "_save" not in request.POST
    encoding = request.POST.get("encoding")
    imported = importing.import_characters(seat, content, as_npcs, is_preview, retry, encoding)

    if is_preview:
        return render(request, "sheets/import.html#preview", {"imported": imported})
    if len(imported.characters) > 1:
        return HttpResponseClientRedirect(reverse("characters", args=[campaign_id]))
    return HttpResponseClientRedirect(reverse("character", args=[imported.characters[0].id]))


@require_POST
def link(request: HttpRequest, key: str) -> HttpResponse:
    """Makes or revokes a character's shared link, and draws that part of the export dialog again."""
    seat = seat_for_record(request, key, "character")
    if "revoke" in request.POST:
        sharing.revoke(seat, key)
    else:
        sharing.share(seat, key)
    address = sharing.link_address(request, seat, key)
    return render(request, "sheets/export.html#link", {"key": key, "address": address})


def _portrait_as_base64(character: Character) -> str | None:
    """Returns the portrait as text to embed in a page, since a visitor could not fetch it from its usual address."""
    portrait = exporting.portrait_of(character)
    if not portrait:
        return None
    return base64.b64encode(portrait).decode()


@login_not_required
@never_cache
def shared_sheet(request: HttpRequest, code: str) -> HttpResponse:
    """Shows a read-only sheet to anyone who has its link."""
    seat, character = sharing.follow(code)
    game = seat.campaign.game

    # The visitor sees what any member would see of a sheet that is open to all. That leaves out the private notes.
    # The record of growth tells of the campaign's story, so it is left out too.
    visitor = Viewer()
    open_character = character.but(exposure="open")
    views = body_views(None, game.id, seat.snapshot.ruleset, open_character, visitor, {})
    body_context = {
        **views,
        "growth": (),
        "has_older_growth": False,
        "portrait": _portrait_as_base64(character),
        "shared": True,
        "system": game.id,
    }
    notes_context = {"notes": notes.readable(seat.snapshot, visitor, open_character).values()}
    regions = {
        "body": render_to_string("sheets/body.html", body_context),
        "notes": render_to_string("sheets/notes.html#notes", notes_context),
    }
    response = render(request, "sheets/shared.html", {"name": character.name, "system": game.id, "regions": regions})
    response["X-Robots-Tag"] = "noindex"
    return response
