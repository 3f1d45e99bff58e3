"""The GM's page for a campaign's name, its export and its Discord channel."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.discord import settings as discord
from campaigns.live.pages import render_framed
from campaigns.membership.seats import seat_in
from campaigns.web.bodies import form_body


def page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id)
    return render_framed(request, seat, "campaigns/settings.html", webhook=discord.show(seat))


def webhook(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seat = seat_in(request, campaign_id).as_gm()
    if "_off" in request.POST:
        discord.disconnect(seat)
    elif "talk" in request.POST:
        discord.set_options(seat, discord.Options.model_validate(form_body(request.POST)))
    elif request.method == "POST":
        discord.connect(seat, discord.NewWebhook.model_validate(form_body(request.POST)).url)
    return render(request, "campaigns/settings.html#state", {"campaign": seat.campaign, "webhook": discord.show(seat)})
