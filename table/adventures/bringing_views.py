"""These pages list a campaign's adventures, bring one in, and take one out.

A view whose `campaign_id` is optional also serves an upload that is to start a new campaign.
"""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET, require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRedirect, reswap, retarget

from accounts.models import User
from accounts.sessions import signed_in
from campaigns.membership import new_campaigns
from campaigns.regions import render_framed
from core.seats import Seat, seat_in
from core.web.bodies import form_body, retry_of, uploaded
from core.web.handling import Pool, admit_upload, long_import, slow, takes_upload
from rules.registry import GAMES
from table.adventures import listing, sharing, starting, taking_out, uploads
from table.adventures.arrivals import find_arrival
from table.adventures.bringing import Brought

DIALOGS = "table/adventures/bringing.html"
COUNT_LABELS = {
    "pages": _("Pages"),
    "scenes": _("Scenes"),
    "maps": _("Maps"),
    "encounters": _("Encounters"),
    "npcs": _("NPCs"),
    "characters": _("Ready-made characters"),
    "places": _("Places"),
    "library": _("Library entries"),
    "catalogue": _("Catalogue entries"),
    "pictures": _("Images"),
    "sounds": _("Sounds"),
}
SHARING_LABELS = {
    "characters": _("Offer the ready-made characters"),
    "library": _("Add its entries to the library"),
    "route": _("Open its route"),
    "catalogue": _("Open its catalogue entries"),
    "film": _("Begin its next film"),
}
REASON_LABELS = {
    "changed": _("Changed since"),
    "shown": _("Shown to the players"),
    "in_use": _("In use"),
}


def sender_of(request: HttpRequest, campaign_id: str | None) -> tuple[User, Seat | None]:
    """Returns a GM with their seat or, without a campaign, someone who may start one."""
    if campaign_id:
        seat = seat_in(request, campaign_id).require_gm()
        return seat.user, seat
    user = signed_in(request)
    new_campaigns.check_may_host(user)
    return user, None


def _upload_path(campaign_id: str | None, upload_id: str) -> str:
    return reverse("adventure_upload", args=[campaign_id, upload_id] if campaign_id else [upload_id])


@require_GET
def adventures(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    rows = []
    for adventure in listing.adventures_in(seat, "picture"):
        rows.append((adventure, [(part, SHARING_LABELS[part]) for part in adventure.waiting]))
    return render_framed(request, seat, "table/adventures/list.html", adventures=rows)


@takes_upload(settings.LARGEST_CAMPAIGN, Pool.CAMPAIGN_IMPORT, checks_sender_first=True)
@require_POST
def preview(request: HttpRequest, campaign_id: str | None = None) -> HttpResponse:
    """Takes a file, and shows what it would add."""
    user, seat = sender_of(request, campaign_id)
    admit_upload(request)
    shown = uploads.preview(user, seat, uploaded(request))
    # A first group needs some parts in order to begin. The library and the films would give the story away.
    has_players = seat is not None and len(seat.stored.members) > len(seat.stored.gm_ids)
    ticked_parts = () if has_players else starting.SHARED_WITH_A_NEW_GROUP
    context = {
        "preview": shown,
        "path": _upload_path(campaign_id, shown.upload),
        "is_new": seat is None,
        "games": GAMES.values(),
        "counts": [(COUNT_LABELS[sort], count) for sort, count in shown.adds if count],
        "parts": [(part, SHARING_LABELS[part], part in ticked_parts) for part in shown.parts],
    }
    return render(request, f"{DIALOGS}#preview", context)


def _render_brought(request: HttpRequest, brought: Brought) -> HttpResponse:
    return retarget(render(request, f"{DIALOGS}#brought", {"brought": brought}), "#dialog-body")


@require_GET
def progress(request: HttpRequest, upload_id: str, campaign_id: str | None = None) -> HttpResponse:
    """Shows how far an import has come. It also tells of the end, in case the import's own answer was lost."""
    state = uploads.state_of(uploads.find(*sender_of(request, campaign_id), upload_id))
    if state.brought:
        return _render_brought(request, state.brought)
    context = {"percent": state.percent, "path": _upload_path(campaign_id, upload_id)}
    return render(request, f"{DIALOGS}#progress", context)


@slow
@require_GET
def cover(request: HttpRequest, upload_id: str, campaign_id: str | None = None) -> HttpResponse:
    upload = uploads.find(*sender_of(request, campaign_id), upload_id)
    return HttpResponse(uploads.cover_of(upload), content_type="image/webp")


@long_import
@require_POST
def bring(request: HttpRequest, upload_id: str, campaign_id: str | None = None) -> HttpResponse:
    user, seat = sender_of(request, campaign_id)
    choices = uploads.Choices.model_validate(form_body(request.POST))
    return _render_brought(request, uploads.bring(uploads.find(user, seat, upload_id), seat, choices))


@slow
@require_POST
def share(request: HttpRequest, campaign_id: str, arrival_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id).require_gm()
    sharing.share(seat, arrival_id, sharing.Sharing.model_validate(form_body(request.POST)).part, retry_of(request))
    return HttpResponseClientRedirect(reverse("adventures", args=[campaign_id]))


@slow
@require_http_methods(["GET", "POST"])
def take_out(request: HttpRequest, campaign_id: str, arrival_id: str) -> HttpResponse:
    """Shows what taking an adventure out would leave, or takes it out."""
    seat = seat_in(request, campaign_id).require_gm()
    if request.method == "POST":
        taking_out.take_out(seat, arrival_id, taking_out.TakingOut(**form_body(request.POST)), retry_of(request))
        return HttpResponseClientRedirect(reverse("adventures", args=[campaign_id]))
    removal = taking_out.preview(seat, arrival_id, taking_out.TakingOut())
    context = {
        "campaign": seat.campaign,
        "adventure": find_arrival(seat.stored, arrival_id),
        "removed": removal.removed,
        "staying": [(thing.name, REASON_LABELS[thing.reason]) for thing in removal.staying],
        "can_force": any(thing.reason != "in_use" for thing in removal.staying),
    }
    return render(request, f"{DIALOGS}#take_out", context)


@long_import
@require_POST
def run_again(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id).require_gm()
    # A session that is limited to one campaign may not start another.
    signed_in(request)
    brought = starting.run_again(seat, starting.AnotherGroup(**form_body(request.POST)), retry_of(request))
    if brought.warnings:
        dialog = render(request, f"{DIALOGS}#run_again", {"brought": brought})
        return reswap(retarget(dialog, "#dialog-body"), "innerHTML")
    return HttpResponseClientRedirect(reverse("campaign", args=[brought.campaign]))
