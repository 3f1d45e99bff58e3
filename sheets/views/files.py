"""Importing and exporting on the pages, and a sheet seen by its link."""

import base64

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from accounts.addresses import shareable
from campaigns.regions import render_framed
from core.seats import Seat, seat_at, seat_in
from core.web.bodies import retry_of, uploaded
from rules.characters import Viewer
from rules.views.characters import glance
from sheets import notes, queries, sharing
from sheets.import_export import decoding, exporting, hktrpg, importing
from sheets.views.growth import own_fields


def link_address(request: HttpRequest, seat: Seat, key: str) -> str | None:
    link = sharing.current(seat, key)
    return shareable(request, reverse("shared_sheet", args=[link.code])) if link else None


def export_dialog(request: HttpRequest, key: str) -> HttpResponse:
    seat = seat_at(request, key, "character")
    character = queries.readable_character(seat.snapshot, key, seat.viewer)
    written, mine = exporting.export_for_viewer(seat, character), seat.viewer.controls(character)
    context = {"key": key, "texts": {name: write(written) for name, write in exporting.PASTED.items()}, "mine": mine}
    context["hktrpg_lines"] = hktrpg.lines(written)
    return render(request, "sheets/export.html", context | {"address": mine and link_address(request, seat, key)})


def export(request: HttpRequest, key: str, form: str) -> HttpResponse:
    return exporting.character_file(seat_at(request, key, "character"), key, form)


def export_party(request: HttpRequest, campaign_id: str, form: str) -> HttpResponse:
    return exporting.party_file(seat_in(request, campaign_id), form)


def import_characters(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id).as_player()
    if request.method != "POST":
        return render_framed(
            request, seat, "sheets/import.html", tab="characters", encodings=decoding.ENCODINGS.values()
        )
    retry = retry_of(request)
    content = uploaded(request).read() if "file" in request.FILES else request.POST.get("text", "")
    preview = "_save" not in request.POST
    imported = importing.import_characters(
        seat, content, "npc" in request.POST, preview, retry, request.POST.get("encoding")
    )
    if preview:
        return render(request, "sheets/import.html#preview", {"imported": imported})
    only, *others = imported.characters
    return HttpResponseClientRedirect(
        reverse("characters", args=[campaign_id]) if others else reverse("character", args=[only.id])
    )


@require_POST
def link(request: HttpRequest, key: str) -> HttpResponse:
    seat = seat_at(request, key, "character")
    (sharing.revoke if "revoke" in request.POST else sharing.share)(seat, key)
    return render(request, "sheets/export.html#link", {"key": key, "address": link_address(request, seat, key)})


@login_not_required
@never_cache
def shared_sheet(request: HttpRequest, code: str) -> HttpResponse:
    seat, character = sharing.follow(code)
    game, ruleset, anyone = seat.campaign.game, seat.snapshot.ruleset, Viewer()
    character, portrait = character.but(exposure="open"), exporting.portrait_of(character)
    context = {
        "glance": glance(game, character, ruleset, anyone, {}),
        "sheet": character.sheet,
        "page": game.sheet.page(character, ruleset),
        "own_values": own_fields(character, ruleset),
        "notes": notes.readable(anyone, character).values(),
        "portrait": portrait and base64.b64encode(portrait).decode(),
        "system": game.id,
    }
    response = render(request, "sheets/shared.html", context)
    response["X-Robots-Tag"] = "noindex"
    return response
