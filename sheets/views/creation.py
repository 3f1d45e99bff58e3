"""Serves the page for creating a character. It is one form, which is posted whole at every change and drawn again."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from core.seats import Seat, seat_in
from core.web.bodies import form_body, retry_of
from rules.core.creation import Draft, DraftRoll
from sheets import drafts


def _render_draft(request: HttpRequest, seat: Seat, template: str, draft: Draft, faces: object = None) -> HttpResponse:
    """Renders the page or its form. `faces` is what the player has typed for real dice and not yet used."""
    context = {
        "seat": seat,
        "campaign": seat.campaign,
        "tab": "characters",
        "system": seat.campaign.system,
        "draft": draft,
        "faces": faces or "",
        "page": draft.page(seat.snapshot.ruleset),
    }
    return render(request, template, context)


def _finish(request: HttpRequest, seat: Seat) -> HttpResponse:
    """Turns the draft into a character, and sends the browser to its sheet."""
    receipt = drafts.finish(seat, retry_of(request))
    # If the browser sent this request twice, the second creates no character. But `create` has just saved its form
    # as a new draft, which must not be left behind.
    drafts.discard(seat)
    return HttpResponseClientRedirect(reverse("character", args=[receipt.result["character"]]))


def create(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the member's draft, or saves the posted form to it. The field `_step` says which button was pressed."""
    seat = seat_in(request, campaign_id)
    if request.method != "POST":
        return _render_draft(request, seat, "sheets/create.html", drafts.load(seat))

    step = request.POST.get("_step")
    if step == "discard":
        drafts.discard(seat)
        return HttpResponseClientRefresh()

    choices = form_body(request.POST)
    faces = choices.pop("faces", None)
    draft = drafts.edit(seat, choices)
    if step == "finish":
        return _finish(request, seat)
    if step == "roll":
        draft = drafts.roll(seat, DraftRoll(faces=faces), retry_of(request))
        faces = None
    return _render_draft(request, seat, "sheets/create.html#form", draft, faces)
