"""Where a page's forms are posted. What they change comes back through the stream, for the sender as for everyone."""

from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import get_language
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRedirect
from pydantic import BaseModel, Field

from campaigns.log.regions import entry_html, views_html
from core import log
from core.live import patches
from core.live.feed import frame_for
from core.live.handoff import marker
from core.live.messages import DEFAULT_CHANNELS, PageOptions, Subscription
from core.live.pages import FOR_ALL, PAGES
from core.seats import Seat, seat_for_record, seat_in
from core.storage import commands, undo
from core.storage.writes import Receipt
from core.web.bodies import form_body, retry_of
from rules.core.commands.base import Address, Command
from rules.dice.odds import Odds
from rules.errors import MissingError


def acknowledge(request: HttpRequest, seat: Seat, receipt: Receipt) -> HttpResponse:
    """Opens what was made if the form asks for that, and shows a roll at once, as the log may be off screen."""
    opening = request.POST.get("_open")
    if opening in ("character", "encounter") and opening in receipt.result:
        return HttpResponseClientRedirect(reverse(opening, args=[receipt.result[opening]]))
    if "success" in receipt.result or "total" in receipt.result:
        return HttpResponse(entry_html(seat, receipt.revision), headers={"X-Toast": "roll"})
    if "price" in receipt.result:
        return HttpResponse(entry_html(seat, receipt.revision, "undo"), headers={"X-Toast": "saved"})
    return HttpResponse(status=204)


def _send(request: HttpRequest, seat: Seat, wanted: Sequence[Command]) -> HttpResponse:
    return acknowledge(request, seat, commands.send(seat, wanted, retry_of(request)))


@require_POST
def command(request: HttpRequest, campaign_id: str, address: Address = "campaign") -> HttpResponse:
    seat = seat_in(request, campaign_id)
    return _send(request, seat, [commands.parse(seat, address, form_body(request.POST))])


@require_POST
def command_each(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    return _send(request, seat, commands.parse_for_each(seat, form_body(request.POST)))


@require_POST
def command_at(request: HttpRequest, address: Address, key: str) -> HttpResponse:
    seat = seat_for_record(request, key, address)
    return _send(request, seat, [commands.parse(seat, address, form_body(request.POST), key)])


@require_POST
def preview_at(request: HttpRequest, address: Address, key: str) -> HttpResponse:
    seat, body = seat_for_record(request, key, address), form_body(request.POST)
    body.pop("faces", None)
    preview = commands.preview(seat, commands.parse(seat, address, body, key))
    name = "odds" if isinstance(preview, Odds) else "working"
    return render(request, f"campaigns/{name}.html", {name: preview})


@require_POST
def take_back(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Answers with its own entry, which the page shows as a toast with the way back."""
    seat = seat_in(request, campaign_id)
    receipt = undo.undo(seat, undo.UndoRequest.model_validate(form_body(request.POST)), retry_of(request))
    offer: log.Offer | None = "redo" if "undone" in receipt.result else None
    return HttpResponse(entry_html(seat, receipt.revision, offer), headers={"X-Toast": "undo"})


def rewind(request: HttpRequest, campaign_id: str, revision: int) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    taken, staying = undo.rewind_lists(seat, revision)
    context = {
        "campaign": campaign_id,
        "revision": revision,
        "seen": taken[-1].revision,
        "again": "again" in request.GET,
        "entries": views_html(seat, taken),
        "staying": views_html(seat, staying),
    }
    return render(request, "campaigns/rewind.html", context)


class StreamQuery(BaseModel):
    subject: str = Field("", alias="of", pattern=r"^[a-z0-9]{0,16}$")
    role: str = Field("", alias="as")


def _wishes(request: HttpRequest) -> PageOptions:
    given = {name: value for name in PageOptions.model_fields if (value := request.GET.get(name))}
    return PageOptions.model_validate(given | {"channels": given.get("channels", "").split() or DEFAULT_CHANNELS})


@require_GET
@never_cache
def stream(request: HttpRequest, campaign_id: str, page: str) -> HttpResponse:
    """A page's stream or, with `poll`, the same regions once, for where streams do not get through."""
    seat, query = seat_in(request, campaign_id), StreamQuery.model_validate(request.GET.dict())
    # A page drawn for another role has the wrong frame around its regions, and must be loaded again.
    if page not in PAGES or query.role != seat.role:
        raise MissingError
    wanted = Subscription(
        campaign=campaign_id,
        user=seat.user.id,
        role=seat.role,
        language=get_language(),
        page=page,
        subject=query.subject,
        options=_wishes(request),
        name=seat.user.name,
        for_all=page in FOR_ALL,
        session=request.session.session_key,
        password_stamp=seat.user.get_session_auth_hash(),
    )
    if "poll" not in request.GET:
        return marker(wanted)
    frame = frame_for(seat.snapshot, wanted)
    if frame is None:
        raise MissingError
    return JsonResponse({"revision": frame.revision, "regions": patches.between({}, frame.regions)})
