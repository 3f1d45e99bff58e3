"""These views show the page where notifications are turned on, and the GM's dialog of who is awaited."""

from datetime import timedelta
from pathlib import Path

from django.contrib.auth.decorators import login_not_required
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from campaigns.discord import mentions
from campaigns.notifications import devices, nudges, push
from campaigns.notifications.messages import TOPICS
from core.seats import seat_in, seats
from core.web.bodies import form_body
from core.web.handling import slow
from rules.errors import InvalidError


def page(request: HttpRequest) -> HttpResponse:
    """Shows this device's notifications, the user's other devices, and their mentions on Discord."""
    all_devices = devices.listed(request)
    this_device = None
    for device in all_devices:
        if device.current:
            this_device = device
    context = {
        "topics": TOPICS,
        "public_topics": mentions.PUBLIC_TOPICS,
        "this_device": this_device,
        "other_devices": [device for device in all_devices if not device.current],
        "mentions": [view for view in mentions.mention_views(seats(request)) if view.connected or view.discord_id],
    }
    return render(request, "campaigns/notifications/page.html", context)


@login_not_required
@require_safe
@never_cache
def service_worker(request: HttpRequest) -> HttpResponse:
    """Serves the service worker from the root of the site, since a worker reaches only the paths below its own."""
    location = finders.find("js/notifications/worker.js")
    return HttpResponse(Path(str(location)).read_bytes(), content_type="text/javascript; charset=utf-8")


@require_POST
def push_key(request: HttpRequest) -> HttpResponse:
    """Gives the page the key that its browser needs to subscribe. The first request makes it."""
    return JsonResponse({"key": push.installation_keys().browser_key})


def _form_with_topics(request: HttpRequest) -> dict[str, object]:
    """Returns a form's fields. A form with no box ticked sends no topics, which must not be taken for all of them."""
    fields = form_body(request.POST)
    if "topics" not in fields:
        raise InvalidError("missing", field="topics")
    return fields


@require_POST
def subscribe(request: HttpRequest) -> HttpResponse:
    devices.subscribe(request, devices.NewDevice.model_validate(_form_with_topics(request)))
    return HttpResponseClientRefresh()


@require_POST
def remove_device(request: HttpRequest, device_id: str) -> HttpResponse:
    devices.remove(request, device_id)
    return HttpResponseClientRefresh()


@slow
@require_POST
def test_device(request: HttpRequest, device_id: str) -> HttpResponse:
    devices.send_test(request, device_id)
    return HttpResponse(_("Sent. It should appear in a moment."), headers={"X-Toast": "saved"})


@require_POST
def mention(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Turns the user's mentions in a campaign's channel on or off, as the form says."""
    seat = seat_in(request, campaign_id)
    if "_off" in request.POST:
        mentions.stop(seat)
    else:
        mentions.ask(seat, mentions.NewMention.model_validate(_form_with_topics(request)))
    return HttpResponseClientRefresh()


def awaited_dialog(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Shows the GM whom the table is waiting for, with buttons to nudge them or to act for them."""
    seat = seat_in(request, campaign_id)
    a_minute_ago = timezone.now() - timedelta(minutes=1)
    context = {"campaign": seat.campaign, "players": nudges.awaited_players(seat), "a_minute_ago": a_minute_ago}
    return render(request, "campaigns/notifications/awaited.html", context)


@slow
@require_POST
def nudge(request: HttpRequest, campaign_id: str, user_id: str) -> HttpResponse:
    """Nudges a player, and answers with how far that got."""
    outcome = nudges.nudge(seat_in(request, campaign_id), user_id)
    return render(request, "campaigns/notifications/awaited.html#outcome", {"nudge": outcome})
