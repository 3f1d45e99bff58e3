"""These views take the commands that a page's forms post, and open the page's live stream.

The answer to a command holds no new state. What it changed comes through the stream, to its sender as to everyone.
A command's `address` is the kind of state that it is sent to, such as `character`, and `key` is that state's id.
"""

from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import get_language
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRedirect
from pydantic import Field
from pydantic_core import to_json

from campaigns.log.regions import entry_html, views_html
from core import log
from core.live import looking, patches
from core.live.feed import frame_for
from core.live.handoff import marker
from core.live.messages import PageOptions, Subscription
from core.live.origins import is_own_socket
from core.live.pages import FOR_ALL, PAGES
from core.seats import Seat, seat_for_record, seat_in
from core.storage import commands, undo
from core.storage.writes import Receipt
from core.web.bodies import form_body, retry_of
from rules.core.base import Lenient
from rules.core.commands.base import Address, Command
from rules.dice.odds import Odds
from rules.errors import MissingError


def acknowledge(request: HttpRequest, seat: Seat, receipt: Receipt) -> HttpResponse:
    """Returns the answer to a form whose command has been saved. For most commands it is empty."""
    result = receipt.result

    # A form that makes a character or an encounter can ask to open it.
    kind_to_open = request.POST.get("_open")
    if kind_to_open in ("character", "encounter") and kind_to_open in result:
        return HttpResponseClientRedirect(reverse(kind_to_open, args=[result[kind_to_open]]))

    # The log may be off screen, so a roll is shown as a toast, and so is anything that had a price.
    if "success" in result or "total" in result:
        return HttpResponse(entry_html(seat, receipt.revision), headers={"X-Toast": "roll"})
    if result.get("stopped") or result.get("hindered"):
        # A walk that ended early says why.
        return HttpResponse(entry_html(seat, receipt.revision), headers={"X-Toast": "stopped"})
    if "price" in result:
        return HttpResponse(entry_html(seat, receipt.revision, "undo"), headers={"X-Toast": "saved"})
    return HttpResponse(status=204)


def _send(request: HttpRequest, seat: Seat, batch: Sequence[Command]) -> HttpResponse:
    receipt = commands.send(seat, batch, retry_of(request))
    return acknowledge(request, seat, receipt)


@require_POST
def command(request: HttpRequest, campaign_id: str, address: Address = "campaign") -> HttpResponse:
    """Runs a command for the campaign itself, or for a state of which it has only one, such as its clock."""
    seat = seat_in(request, campaign_id)
    parsed = commands.parse(seat, address, form_body(request.POST))
    return _send(request, seat, [parsed])


@require_POST
def command_each(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Runs one command for each of several characters, as a single step to undo."""
    seat = seat_in(request, campaign_id)
    batch = commands.parse_for_each(seat, form_body(request.POST))
    return _send(request, seat, batch)


@require_POST
def command_at(request: HttpRequest, address: Address, key: str) -> HttpResponse:
    """Runs a command for a state that has its own id, such as a character or an encounter."""
    seat = seat_for_record(request, key, address)
    parsed = commands.parse(seat, address, form_body(request.POST), key)
    return _send(request, seat, [parsed])


@require_POST
def preview_at(request: HttpRequest, address: Address, key: str) -> HttpResponse:
    """Shows a command's odds, or the steps that it would take. Nothing is rolled or changed."""
    seat = seat_for_record(request, key, address)
    body = form_body(request.POST)
    # The form is previewed while it is being filled in, and the faces of real dice have no part in the odds.
    body.pop("faces", None)
    preview = commands.preview(seat, commands.parse(seat, address, body, key))
    if isinstance(preview, Odds):
        return render(request, "campaigns/odds.html", {"odds": preview})
    return render(request, "campaigns/working.html", {"working": preview})


@require_POST
def take_back(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Undoes, redoes or rewinds. The answer is a toast of the new log entry, with a Redo button after an undo."""
    seat = seat_in(request, campaign_id)
    undo_request = undo.UndoRequest.model_validate(form_body(request.POST))
    receipt = undo.undo(seat, undo_request, retry_of(request))
    offer: log.Offer | None = "redo" if "undone" in receipt.result else None
    return HttpResponse(entry_html(seat, receipt.revision, offer), headers={"X-Toast": "undo"})


def rewind_dialog(request: HttpRequest, campaign_id: str, revision: int) -> HttpResponse:
    """Shows which entries a rewind to this revision would undo, and which later ones it would leave."""
    seat = seat_in(request, campaign_id)
    to_undo, staying = undo.rewind_lists(seat, revision)
    context = {
        "campaign": campaign_id,
        "revision": revision,
        "seen": to_undo[-1].revision,
        "again": "again" in request.GET,
        "entries": views_html(seat, to_undo),
        "staying": views_html(seat, staying),
    }
    return render(request, "campaigns/rewind.html", context)


class StreamQuery(Lenient):
    """A stream's address says what its page is about, such as a character's id, and for which role it was drawn."""

    subject: str = Field("", alias="of", pattern=r"^[a-z0-9]{0,16}$")
    role: str = Field("", alias="as")


def _poll(seat: Seat, subscription: Subscription) -> HttpResponse:
    """Returns every region of a page once, in the form in which its stream would first send them."""
    frame = frame_for(seat.snapshot, subscription)
    if frame is None:
        raise MissingError
    message = to_json({"revision": frame.revision, "regions": patches.between({}, frame.regions)})
    return HttpResponse(message, content_type="application/json")


@require_GET
@never_cache
def stream(request: HttpRequest, campaign_id: str, page: str) -> HttpResponse:
    """Opens a page's WebSocket. Where that does not get through, the page asks now and then with `poll`."""
    is_socket = is_own_socket(request)
    if not is_socket and "poll" not in request.GET:
        raise MissingError
    seat = seat_in(request, campaign_id)
    query = StreamQuery.model_validate(request.GET.dict())
    # A page drawn for another role has the wrong frame around its regions, and must be loaded again.
    if page not in PAGES or query.role != seat.role:
        raise MissingError

    subscription = Subscription(
        campaign=campaign_id,
        user=seat.user.id,
        role=seat.role,
        language=get_language(),
        page=page,
        subject=query.subject,
        options=PageOptions.from_query(request.GET.dict()),
        name=seat.user.name,
        for_all=page in FOR_ALL,
        session=request.session.session_key,
        password_stamp=seat.user.get_session_auth_hash(),
    )
    if is_socket:
        # The server sees this marker and takes the connection over, so that an open socket holds no thread.
        return marker(subscription)
    if not request.GET.get("hidden"):
        looking.note_poll(subscription)
    return _poll(seat, subscription)
