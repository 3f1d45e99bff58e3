"""The GM's page for a campaign's name, its export, its Discord channel and its ending."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from campaigns.discord import settings as discord
from campaigns.membership import campaign_bin, campaign_details
from campaigns.regions import render_framed
from core.seats import seat_in, seat_in_the_bin
from core.web.bodies import form_body


def page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    return render_framed(request, seat, "campaigns/settings.html", webhook=discord.webhook_view(seat))


def webhook(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id).as_gm()
    if "_off" in request.POST:
        discord.disconnect(seat)
    elif "talk" in request.POST:
        discord.set_options(seat, discord.Options.model_validate(form_body(request.POST)))
    elif request.method == "POST":
        discord.connect(seat, discord.NewWebhook.model_validate(form_body(request.POST)).url)
    return render(
        request, "campaigns/settings.html#state", {"campaign": seat.campaign, "webhook": discord.webhook_view(seat)}
    )


@require_POST
def archive(request: HttpRequest, campaign_id: str) -> HttpResponse:
    campaign_details.edit(
        seat_in(request, campaign_id).as_gm(), campaign_details.CampaignEdit.model_validate(form_body(request.POST))
    )
    return HttpResponseClientRedirect(reverse("home"))


@require_POST
def delete(request: HttpRequest, campaign_id: str) -> HttpResponse:
    campaign_bin.put_in_the_bin(seat_in(request, campaign_id))
    return HttpResponseClientRedirect(reverse("home"))


@require_POST
def restore(request: HttpRequest, campaign_id: str) -> HttpResponse:
    campaign_bin.restore(seat_in_the_bin(request, campaign=campaign_id))
    return HttpResponseClientRedirect(reverse("campaign", args=[campaign_id]))
