"""The creation page. It is one form, posted whole at every change and drawn again."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from core.seats import seat_in
from core.web.bodies import form_body, retry_of
from rules.core.creation import DraftRoll
from sheets import drafts


def create(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat, step = seat_in(request, campaign_id), request.POST.get("_step")
    if step == "discard":
        drafts.discard(seat)
        return HttpResponseClientRefresh()
    body = form_body(request.POST)
    faces = body.pop("faces", None)
    draft = drafts.edit(seat, body) if request.method == "POST" else drafts.load(seat)
    if step == "roll":
        draft = drafts.roll(seat, DraftRoll(faces=faces), retry_of(request))
        faces = None
    if step == "finish":
        made = drafts.finish(seat, retry_of(request)).result["character"]
        # A repeated request makes nobody, but its form has just been saved as a draft again.
        drafts.discard(seat)
        return HttpResponseClientRedirect(reverse("character", args=[made]))
    context = {
        "seat": seat,
        "campaign": seat.campaign,
        "tab": "characters",
        "system": seat.campaign.system,
        "draft": draft,
        "faces": faces or "",
        "page": draft.page(seat.snapshot.ruleset),
    }
    return render(request, "sheets/create.html#form" if request.method == "POST" else "sheets/create.html", context)
